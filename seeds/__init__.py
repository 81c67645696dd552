"""Bundled data that every layer may read."""
