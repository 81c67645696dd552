"""The army: the roster, squads, their missions and skills, and the commands that they send."""
