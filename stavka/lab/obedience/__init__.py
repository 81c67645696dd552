"""The obedience benchmark: whether a staff reads directives rightly, and whether the game then shows them obeyed."""
