"""Bundled data that every layer may read, and the readers for it."""
