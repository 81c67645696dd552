"""The wire protocol, and the two games that speak it."""
