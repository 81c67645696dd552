"""The commander that wires the layers, and everything users call."""
