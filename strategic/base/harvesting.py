"""Orders for harvesters."""

import numpy as np

from battlefield.actors import ACTIVITY, IDLE
from battlefield.arrays import gaps
from battlefield.regions import OreField
from bridge.commands import Harvest, Move
from strategic.base.economy import safe_fields
from strategic.orders import ESCAPE
from strategic.post import Post

_LOAD = 500
_MOVING_TICKS = 1500
"""For which a harvester sent to another field counts as working there."""


class Harvesting:
    """The game's harvesters find ore on their own. These are the cases where they do not."""

    def __init__(self) -> None:
        self._stood: dict[int, tuple[complex, int]] = {}
        self._fled: dict[int, int] = {}
        self._sent: dict[int, tuple[complex, int]] = {}

    def flee(self, post: Post) -> bool:
        """Hurt, under fire and with no help near: back to the base, then to other ore."""
        field, catalogue = post.field, post.field.catalogue
        if not len(post.situation.intruders):
            return False
        harvesters = field.units.having(catalogue.of("harvester"))
        hurt = harvesters[harvesters.hp < post.config.economy.flee_health * catalogue.hp[harvesters.kind]]
        for unit, place in zip(hurt.ids, hurt.pos.tolist(), strict=True):
            raiders = post.situation.intruders.within(6, place)
            if (
                len(raiders)
                and abs(place - post.situation.home) > 8
                and field.odds(field.everyone.within(10, place), raiders) < post.config.economy.flee_odds
            ):
                post.orders.go([unit], Move, field.land.snap(post.situation.home + 3j), ESCAPE)
                self._fled[unit] = field.tick
        return bool(self._fled)

    def resume(self, post: Post) -> bool:
        """Send the idle and the stalled to the nearest safe field that has ore."""
        field, acted = post.field, False
        harvesters = field.units.having(field.catalogue.of("harvester"))
        self._fled = {
            unit: tick for unit, tick in self._fled.items() if field.tick - tick < post.config.economy.flee_ticks
        }
        stood, self._stood = self._stood, {}
        for unit, place, activity in zip(
            harvesters.ids, harvesters.pos.tolist(), harvesters.column(ACTIVITY).tolist(), strict=True
        ):
            was, since = stood.get(unit, (place, field.tick))
            since = since if was == place else field.tick
            limit = 36 if activity == IDLE else post.config.economy.stalled_ticks
            if field.tick - since > limit and unit not in self._fled:
                since, acted = field.tick, True
                post.orders.forget(unit)
                post.orders.go([unit], Harvest, _fresh_ore(post, place))
            self._stood[unit] = (place, since)
        return acted

    def move_on(self, post: Post) -> bool:
        """The game's harvesters wait for a bare field to grow. Send one of them to a field with ore to spare."""
        field = post.field
        harvesters, fields = field.units.having(field.catalogue.of("harvester")), safe_fields(post)
        if not len(harvesters) or not fields:
            return False
        self._sent = {unit: sent for unit, sent in self._sent.items() if field.tick - sent[1] < _MOVING_TICKS}
        bound = [self._sent.get(unit, (at,))[0] for unit, at in zip(harvesters.ids, harvesters.pos, strict=True)]
        cells = field.land.shore()[field.land.indices(np.array(bound))]
        worked = np.argmin([ore.distance[cells] for ore in fields], axis=0)
        crowd, left = np.bincount(worked, minlength=len(fields)), np.array([field.ore_left(ore) for ore in fields])
        spare = left / (crowd + 1) > post.config.economy.loads_to_move * _LOAD
        starved = ((crowd > 1) & (left < crowd * _LOAD))[worked] & ~np.isin(harvesters.id, [*self._sent, *self._fled])
        if not spare.any() or not starved.any():
            return False
        row = int(starved.argmax())
        place = _best_ore(post, complex(harvesters.pos[row]), [fields[index] for index in np.flatnonzero(spare)])
        refineries = field.buildings.having(field.catalogue.of("refinery"))
        if not len(refineries.within(2 * post.config.economy.worked_cells, place)):
            return False
        self._sent[harvesters.ids[row]] = (place, field.tick)
        post.orders.go([harvesters.ids[row]], Harvest, place)
        return True


def _fresh_ore(post: Post, place: complex) -> complex:
    fields = [ore for ore in safe_fields(post) if post.field.ore_left(ore) > _LOAD]
    if not fields:
        return post.field.land.snap(place + complex(post.random.uniform(-12, 12), post.random.uniform(-12, 12)))
    return _best_ore(post, place, fields)


def _best_ore(post: Post, place: complex, fields: list[OreField]) -> complex:
    """The near edge of the field that has most for the length of the trip."""
    field, land = post.field, post.field.land
    refineries = field.buildings.having(field.catalogue.of("refinery"))
    docks = land.shore()[land.indices(np.append(refineries.pos + 1j, place))]
    best = max(
        fields,
        key=lambda ore: (
            min(field.ore_left(ore), 8000)
            / (8 + ore.distance[docks[:-1]].min(initial=ore.distance[docks[-1]] + 50)) ** 2
        ),
    )
    cells = land.places(best.cells[field.ore.flat[best.cells] > 0])
    return complex(cells[gaps(cells, land.places(docks)).min(axis=1).argmin()])
