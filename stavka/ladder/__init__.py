"""Many matches: playing them, keeping their results, and what the results show."""
