"""The doctrine's orders: each compiles to a branch that bears its words, and reports how it stands."""
