"""Carries out the doctrine's orders. Each compiles to a branch that is named for it, and reports its status."""
