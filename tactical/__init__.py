"""What each unit of a fight does: one scorer picks its manoeuvre, its tile and its target."""

from tactical import manoeuvres, terms

__all__ = ["manoeuvres", "terms"]
