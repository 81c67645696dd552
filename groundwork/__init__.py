"""What every layer is built on: the error for bad input, readers of files, and the parts of a config."""
