"""The default staff, which needs no model: the order language and rules."""
