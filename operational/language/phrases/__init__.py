"""The words of a line, and the phrases that they make: groups of units, places, times and conditions."""
