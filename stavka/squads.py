"""The public parts from which a squad behaviour of one's own is made."""

from py_trees.behaviour import Behaviour

from strategic.brief import Brief
from strategic.missions import Mission, register
from strategic.missions.drill import engage, in_contact, odds
from strategic.missions.march import flee, gather, slip
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, gauge, holds, when

__all__ = [
    "Behaviour",
    "Brief",
    "Mission",
    "Post",
    "Squad",
    "do",
    "engage",
    "first_of",
    "flee",
    "gather",
    "gauge",
    "holds",
    "in_contact",
    "odds",
    "register",
    "slip",
    "when",
]
