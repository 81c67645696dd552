"""Assessments of the battlefield: the enemy's strength, objectives, hazards, places and allies."""
