"""Who would win a fight."""

import numpy as np

from battlefield.actors import AMMO, Actors
from battlefield.arrays import Floats
from battlefield.catalogue import Catalogue

BEST_ODDS = 20.0


def odds(catalogue: Catalogue, ours: Actors, theirs: Actors) -> float:
    """How many times their force we could meet on even terms, by Lanchester's square law.

    Only armed actors count, with the health and ammunition that they have left.
    """
    their_guns, their_health = _strength(catalogue, theirs)
    if not their_guns.any():
        return BEST_ODDS
    our_guns, our_health = _strength(catalogue, ours)
    we_need = _ticks_to_kill(catalogue, our_guns, their_health)
    they_need = _ticks_to_kill(catalogue, their_guns, our_health)
    if they_need == np.inf:
        return BEST_ODDS if our_guns.any() else 0.0
    return min(BEST_ODDS, float(np.sqrt(they_need / we_need)))


def _strength(catalogue: Catalogue, side: Actors) -> tuple[Floats, Floats]:
    """By kind, how many can shoot and their total health."""
    armed, kinds = catalogue.armed, len(catalogue.types)
    guns = np.bincount(side.kind, side.column(AMMO) != 0, kinds) * armed
    return guns.astype(float), (np.bincount(side.kind, side.hp, kinds) * armed).astype(float)


def _ticks_to_kill(catalogue: Catalogue, guns: Floats, health: Floats) -> float:
    """With all fire on one kind after another, leaving out those that cannot be hit."""
    victims = np.flatnonzero(health)
    fire = guns @ catalogue.dps[:, victims]
    hit = fire > 0
    return float((health[victims[hit]] / fire[hit]).sum()) if hit.any() else np.inf
