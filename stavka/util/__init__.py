"""Helpers for the process and its files, which know nothing of the game."""
