"""Shared by every layer: the error for bad input, readers of files, the parts of a config and wording."""
