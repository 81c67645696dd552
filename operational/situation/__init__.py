"""What the staff knows of the battle: an assessment, the recent fighting and the events."""
