"""The wire protocol, and the two games that use it: OpenRA and the arena."""
