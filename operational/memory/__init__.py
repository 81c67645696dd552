"""What the staff keeps from one match to the next, and what it makes of that. Nothing here reads or writes a file."""
