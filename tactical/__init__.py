"""Scores targets and tiles for each unit in contact."""
