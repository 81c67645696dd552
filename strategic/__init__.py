"""Compiles doctrine into behaviour trees for the base and for each squad."""
