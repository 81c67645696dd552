"""The base tree and what it works with: queues, placement, the economy, the mix of units, and powers."""
