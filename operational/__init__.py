"""Turns a directive and the state of the battle into doctrine."""
