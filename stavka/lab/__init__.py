"""Experiments over many matches: the ladder, tuning and the obedience benchmark."""
