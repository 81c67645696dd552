"""Searches one layer's settings with Optuna."""
