"""Real OpenRA: our C# mod and headless host, and their launcher."""
