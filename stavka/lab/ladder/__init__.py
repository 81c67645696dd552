"""Plays many matches, stores their results and summarises them."""
