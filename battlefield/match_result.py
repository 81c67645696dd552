"""Infers who won, for a game that ends without saying."""

from battlefield.field import Battlefield
from bridge.messages import Result

_LAST_TICKS = 500
"""The game runs on for a moment after it is decided."""
_DYING_HEALTH_SHARE = 0.25  # A last building under this share of its health was about to fall.


def apparent_result(field: Battlefield) -> Result | None:
    """A side has lost when its last building has just fallen, or was falling. None if the game was simply left."""
    catalogue = field.catalogue
    for ours, bases in ((True, field.everyone.having(catalogue.vital)), (False, field.enemy_bases)):
        fallen = any(
            dead.ours == ours and catalogue.vital[dead.kind] and field.tick - dead.tick < _LAST_TICKS
            for dead in field.memory.casualties
        )
        if (fallen or len(bases)) and (bases.hp < _DYING_HEALTH_SHARE * catalogue.hp[bases.kind]).all():
            return "loss" if ours else "win"
    return None
