"""What is known: the rules, the map, and the enemy as last seen."""
