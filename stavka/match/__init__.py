"""One match: its options, running it here or in a worker process, and its result."""
