"""What the army is to take next, and where to look when nothing is known."""

from typing import TYPE_CHECKING

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Floats, Mask, Places, centre_of, gaps
from battlefield.worth import ORE_WORTH, SITE_WORTH, survey
from operational.dispatches import OffensiveStatus
from operational.doctrine import Offensive

if TYPE_CHECKING:
    from strategic.post import Post
    from strategic.squad import Squad

_SEARCH_GRAIN = 4
_HOLDING = 5.0
"""Cells within which our units hold an ore field or a tech building."""


class Objectives:
    def __init__(self, post: "Post") -> None:
        self._post, self._field = post, post.field
        self.region: int | None = None
        """Where the army is to attack."""
        self.status: OffensiveStatus | None = None
        self.prizes: Places = np.zeros(0, complex)
        """What the doctrine's offensive has still to take."""
        self._offensive: Offensive | None = None
        self._offensive_region = 0
        self._listed: dict[tuple[str, int], tuple[complex, float]] = {}
        self._taken: set[tuple[str, int]] = set()
        self._enemy_ground: dict[int, complex] = {}
        """Where enemy buildings have stood, by id."""

    def renew(self) -> None:
        bases = self._field.enemy_bases
        self._enemy_ground.update(zip(bases.ids, bases.pos.tolist(), strict=True))
        self.region = self._best_region()
        self._follow_offensive()

    def _best_region(self) -> int | None:
        post, field, catalogue = self._post, self._field, self._field.catalogue
        regions = field.regions
        candidates = np.unique(regions.at(np.concatenate((field.enemy_bases.pos, self.unexplored_spawns()))))
        if len(candidates) < 2:
            return int(candidates[0]) if len(candidates) else None
        weights, found = post.config.offensive, survey(field)
        main = max(post.roster.of("assault"), key=lambda squad: squad.value, default=None)
        army = main.value if main else found.our_army.sum()
        guns = field.value(field.units.having(catalogue.indirect))
        scores = (
            (1 + found.enemy_buildings / 3000) ** weights.presence
            * np.minimum((army + 500) / (found.enemy_army + found.enemy_defences + 500), 3) ** weights.odds
            / (1 + found.enemy_defences / (2000 + guns)) ** weights.defences
            * (1 + np.minimum(found.our_buildings, found.enemy_army) / 2000) ** weights.at_risk
            / (1 + field.land.distances(main.centre if main else post.situation.rally, regions.centres) / 20)
            ** weights.distance
        )
        if self.region is not None:
            scores[self.region] *= self._post.config.offensive.loyalty
        return int(candidates[scores[candidates].argmax()])

    def unexplored_spawns(self) -> Places:
        spawns = self._post.situation.enemy_spawns
        return spawns[~self._field.explored(spawns)]

    def _follow_offensive(self) -> None:
        """List the region's prizes as they become known, and pick the nearest that are worth enough."""
        field, offensive = self._field, self._post.brief.doctrine.offensive
        if offensive != self._offensive:
            region = field.regions.named(offensive.region) if offensive else None
            region = self.region if region is None else region
            if offensive and region is None:
                return
            self._offensive, self._offensive_region = offensive, region or 0
            self._listed, self._taken, self.status = {}, set(), None
        self.prizes = np.zeros(0, complex)
        if not offensive or (self.status and self.status.outcome != "under_way"):
            return
        self._list_prizes(self._offensive_region)
        total = sum(worth for _, worth in self._listed.values())
        taken = sum(self._listed[key][1] for key in self._listed if key in self._taken)
        start = self._post.situation.rally
        left = sorted(
            (prize for key, prize in self._listed.items() if key not in self._taken),
            key=lambda prize: abs(prize[0] - start),
        )
        gains = taken + np.cumsum([0, *(worth for _, worth in left)])[:-1]
        self.prizes = np.array([place for place, _ in left], complex)[gains < offensive.share * total]
        name = field.regions.all[self._offensive_region].name
        won, late = not len(self.prizes), field.tick > offensive.deadline
        outcome = "won" if won else "overdue" if late else "under_way"
        self.status = OffensiveStatus(name, taken / total, offensive.share, offensive.deadline, outcome)  # type: ignore[arg-type]

    def _list_prizes(self, region: int) -> None:
        field, catalogue = self._field, self._field.catalogue
        ground = [("centre", 0, field.regions.all[region].centre, SITE_WORTH)]
        ground += [("ore", n, ore.centre, ORE_WORTH * field.ore_left(ore)) for n, ore in enumerate(field.ore_fields)]
        ground += [
            ("site", n, centre_of(site.x, site.y), SITE_WORTH) for n, site in enumerate(field.terrain.info.sites)
        ]
        army, rivals = (
            field.everyone.having(catalogue.armed | catalogue.vital),
            field.recent(200).having(catalogue.armed),
        )
        for sort, number, place, worth in ground:
            if field.regions.of_cell[field.land.index(place)] == region:
                self._listed.setdefault((sort, number), (place, worth))
                if len(army.within(_HOLDING, place)) and not len(rivals.within(2 * _HOLDING, place)):
                    self._taken.add((sort, number))
        buildings = field.enemies.having(catalogue.fixed & ~catalogue.of("wall", "mine"))
        buildings = buildings[field.regions.at(buildings.pos) == region]
        for number, place, kind in zip(buildings.ids, buildings.pos.tolist(), buildings.kind.tolist(), strict=True):
            self._listed["building", number] = (place, float(catalogue.cost[kind]))
        self._taken |= {key for key in self._listed if key[0] == "building" and key[1] not in buildings.id}

    def standoff(self, squad: "Squad", places: Places) -> Floats:
        """How near to each place the squad can get."""
        surface = squad.surface
        return np.abs(surface.places(surface.shore(surface.zone_at(squad.centre))[surface.indices(places)]) - places)

    def within_reach(self, squad: "Squad", targets: Actors) -> Mask:
        """Whether the squad has a weapon for each target, and can get near enough to use it."""
        catalogue = self._field.catalogue
        reach = catalogue.reach[np.unique(squad.units.kind)][:, targets.kind].max(axis=0)
        return (reach > 0) & (self.standoff(squad, targets.pos) <= reach + catalogue.radius[targets.kind] - 0.5)

    def for_squad(self, squad: "Squad") -> complex | None:
        """The offensive's nearest prize, or else the nearest known building or possible base in the chosen region."""
        field = self._field
        places = self.prizes[self.standoff(squad, self.prizes) < _HOLDING]
        if not len(places):
            bases, spawns = field.enemy_bases, self.unexplored_spawns()
            places = np.concatenate(
                (bases.pos[self.within_reach(squad, bases)], spawns[self.standoff(squad, spawns) < 3])
            )
            chosen = (field.regions.at(places) == self.region) | (np.abs(places - squad.centre) < 20)
            places = places[chosen] if chosen.any() else places
        if not len(places):
            return None
        away = np.abs(places - squad.centre)
        if squad.objective is not None:
            away = away - 4 * (np.abs(places - squad.objective) < 1)
        return complex(places[away.argmin()])

    def unsearched(self, squad: "Squad") -> complex:
        """The place most worth a look: long unseen, near the squad and the enemy's old ground, and nobody else's."""
        post, field, surface = self._post, self._field, squad.surface
        y, x = np.mgrid[1 : surface.height : _SEARCH_GRAIN, 1 : surface.width : _SEARCH_GRAIN]
        cells = np.unique(surface.shore(surface.zone_at(squad.centre))[(y * surface.width + x).ravel()])
        places = surface.places(cells)
        seen = field.memory.last_seen[cells]
        stale = np.where(seen < 0, 4000, np.minimum(field.tick - seen, 3000)) + 1.0
        haunts = np.array([*self._enemy_ground.values(), *post.situation.enemy_spawns] or [post.situation.enemy])
        others = [other.objective for other in post.roster.squads if other is not squad and other.objective is not None]
        crowded = gaps(places, np.array(others, complex)).min(axis=1, initial=99) < 8
        scores = (
            stale**2
            / (6 + np.abs(places - squad.centre))
            / (5 + gaps(places, haunts).min(axis=1)) ** 2
            / (1 + 9 * crowded)
        )
        best = np.argsort(-scores, kind="stable")[:3]
        return complex(places[post.random.choices(best.tolist(), scores[best].tolist())[0]])
