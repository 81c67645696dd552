"""What the staff remembers between matches, and what it concludes. Nothing here reads or writes a file."""
