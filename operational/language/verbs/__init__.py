"""What one clause asks for, by itself. Each function registered with `@verb` is a verb of `words.toml`."""
