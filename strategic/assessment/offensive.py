"""Tracks the doctrine's offensive: what its region is worth, and how much of that has been taken."""

import numpy as np

from battlefield.arrays import Places, centre_of
from battlefield.field import Battlefield
from battlefield.region_value import ORE_VALUE_SHARE, SITE_CREDITS
from operational.doctrine.model import Offensive
from operational.reports import OffensiveStatus

HOLDING_CELLS = 5.0  # Cells within which our units hold a place, if no enemy is within twice that.
_CONTEST_TICKS = 200  # An enemy seen this lately still contests a place.


class OffensiveTracker:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self.region = 0
        self.status: OffensiveStatus | None = None
        self.prizes: Places = np.zeros(0, complex)
        """The places that the offensive still has to take."""
        self._offensive: Offensive | None = None
        self._listed: dict[tuple[str, int], tuple[complex, float]] = {}
        self._taken: set[tuple[str, int]] = set()

    @property
    def under_way(self) -> bool:
        return len(self.prizes) > 0

    def follow(self, offensive: Offensive | None, best: int | None, start: complex) -> None:
        """List the region's prizes as they become known, and pick the nearest that are worth enough.

        `best` is the region for an offensive that names none.
        """
        field, self.prizes = self._field, np.zeros(0, complex)
        if offensive != self._offensive:
            region = field.regions.named(offensive.region) if offensive else None
            region = best if region is None else region
            if offensive and region is None:
                return
            self._offensive, self.region = offensive, region or 0
            self._listed, self._taken, self.status = {}, set(), None
        if not offensive or (self.status and self.status.outcome != "under_way"):
            return
        self._list_prizes()
        total = sum(worth for _, worth in self._listed.values())
        taken = sum(self._listed[key][1] for key in self._listed if key in self._taken)
        left = [prize for key, prize in self._listed.items() if key not in self._taken]
        left.sort(key=lambda prize: abs(prize[0] - start))
        gains = taken + np.cumsum([0, *(worth for _, worth in left)])[:-1]
        self.prizes = np.array([place for place, _ in left], complex)[gains < offensive.share * total]
        self.status = OffensiveStatus(
            field.regions.all[self.region].name,
            taken / total,
            offensive.share,
            offensive.deadline,
            "won" if not len(self.prizes) else "overdue" if field.tick > offensive.deadline else "under_way",
        )

    def _list_prizes(self) -> None:
        field, catalogue, sites = self._field, self._field.catalogue, self._field.terrain.info.sites
        ground = [("centre", 0, field.regions.all[self.region].centre, SITE_CREDITS)]
        ground += [
            ("ore", n, ore.centre, ORE_VALUE_SHARE * field.ore_left(ore)) for n, ore in enumerate(field.ore_fields)
        ]
        ground += [("site", n, centre_of(site.x, site.y), SITE_CREDITS) for n, site in enumerate(sites)]
        army = field.everyone.having(catalogue.armed | catalogue.vital)
        rivals = field.recent(_CONTEST_TICKS).having(catalogue.armed)
        for sort, number, place, worth in ground:
            if field.regions.of_cell[field.land.index(place)] == self.region:
                self._listed.setdefault((sort, number), (place, worth))
                if len(army.within(HOLDING_CELLS, place)) and not len(rivals.within(2 * HOLDING_CELLS, place)):
                    self._taken.add((sort, number))
        buildings = field.enemies.having(catalogue.fixed & ~catalogue.of("wall", "mine"))
        buildings = buildings[field.regions.at(buildings.pos) == self.region]
        for number, place, kind in zip(buildings.ids, buildings.pos.tolist(), buildings.kind.tolist(), strict=True):
            self._listed["building", number] = (place, float(catalogue.cost[kind]))
        self._taken |= {key for key in self._listed if key[0] == "building" and key[1] not in buildings.id}
