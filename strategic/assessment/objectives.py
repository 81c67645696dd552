"""Chooses the army's next objective, and where to search when no enemy is known."""

import random
from collections.abc import Iterable

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import TINY, Floats, Ints, Mask, Places, clearance, middle
from battlefield.field import Battlefield
from battlefield.region_value import region_values
from strategic.army.roster import BaseSquad
from strategic.assessment.assessment import Assessment
from strategic.assessment.offensive import HOLDING_CELLS, OffensiveTracker
from strategic.policy import Policy

# The scales of a region's score. How much each part matters is its weight in the config.
_BASE_CREDITS, _STRONGPOINT_CREDITS = 3000, 2000
_GARRISON_CELLS = 24  # Enemies this near to the centre of a region defend it.
_HOPELESS_ODDS = 0.1  # Worse odds do not lower the score of a region any further.
_SURE_ODDS, _HALF_SCORE_CELLS = 3, 20  # Odds beyond which a region is no easier; cells that halve its score.
_ON_THE_WAY_CELLS = 20  # A target this near is taken on the way, whatever its region.
_SWITCH_TARGET_CELLS = 4  # Cells by which another target must be nearer for a squad to turn to it.
_REACHED_CELLS = 3  # A place counts as reached from this near.
_SEARCH_SPACING_CELLS = 4  # Cells between the places searched: about a soldier's sight.
_UNSEEN_AGE_TICKS, _MOST_AGE_TICKS = 4000, 3000
"""The age, in ticks, of ground never seen, and the most that other ground counts as."""
_NEAR_SQUAD_CELLS, _NEAR_ENEMY_CELLS = 6, 5
"""Within these distances of the squad, and of where the enemy has been, all places count as equally near."""
_TAKEN_CELLS, _TAKEN_DIVISOR = 8, 10  # A place this near to another squad's scores this many times less.
_SEARCH_CANDIDATES = 3  # The search draws among these, so that groups do not all make the same choice.


class Objectives:
    def __init__(self, field: Battlefield, assessment: Assessment, draw: random.Random) -> None:
        self._field, self._assessment, self._draw = field, assessment, draw
        self.region: int | None = None
        """Where all arms are to attack: the offensive's region, or else the best."""
        self.offensive_tracker = OffensiveTracker(field)
        self._enemy_ground: dict[int, complex] = {}
        """Where enemy buildings have stood, by id."""

    def update(self, policy: Policy, main: BaseSquad | None) -> None:
        """Choose the region to attack. `main` is the strongest assault."""
        bases = self._field.enemy_bases.having(self._field.catalogue.vital)
        self._enemy_ground.update(zip(bases.ids, bases.pos.tolist(), strict=True))
        best = self._best_region(policy, main)
        self.offensive_tracker.follow(policy.doctrine.offensive, best, self._assessment.rally)
        self.region = self.offensive_tracker.region if self.offensive_tracker.under_way else best

    @property
    def goal(self) -> complex:
        return self._assessment.enemy if self.region is None else self._field.regions.all[self.region].centre

    def _best_region(self, policy: Policy, main: BaseSquad | None) -> int | None:
        field, regions = self._field, self._field.regions
        candidates = np.unique(regions.at(np.concatenate((field.enemy_bases.pos, self.unexplored_spawns()))))
        if len(candidates) < 2:
            return int(candidates[0]) if len(candidates) else None
        weights, found = policy.config.offensive, region_values(field)
        guns = field.value(field.units.having(field.catalogue.indirect))
        odds = self._odds_by_region(candidates, main)
        march = field.land.distances(main.centre if main else self._assessment.rally, regions.centres)
        scores = (
            (1 + found.enemy_buildings / _BASE_CREDITS) ** weights.presence
            * np.minimum(odds, _SURE_ODDS) ** weights.odds
            / (1 + found.enemy_defences / (_STRONGPOINT_CREDITS + guns)) ** weights.defences
            * (1 + np.minimum(found.our_buildings, found.enemy_army) / _STRONGPOINT_CREDITS) ** weights.at_risk
            / (1 + march / _HALF_SCORE_CELLS) ** weights.distance
        )
        if len(push := self._assessment.allies.push):
            near = _HALF_SCORE_CELLS / (_HALF_SCORE_CELLS + np.abs(regions.centres - middle(push.pos)))
            scores *= (1 + near * field.value(push) / _STRONGPOINT_CREDITS) ** weights.allies
        if self.region is not None:
            scores[self.region] *= weights.loyalty
        return int(candidates[scores[candidates].argmax()])

    def _odds_by_region(self, candidates: Ints, main: BaseSquad | None) -> Floats:
        """Of the main assault, or else the whole army, against the enemies known in and near each candidate."""
        field, odds = self._field, np.ones(len(self._field.regions))
        army = main.units if main else field.units.having(field.catalogue.fighter)
        for region in candidates.tolist():
            defenders = field.enemies.within(_GARRISON_CELLS, complex(field.regions.centres[region]))
            odds[region] = max(_HOPELESS_ODDS, field.odds(army, defenders.having(~field.catalogue.of("air"))))
        return odds

    def unexplored_spawns(self) -> Places:
        spawns = self._assessment.geography.enemy_spawns
        return spawns[~self._field.explored(spawns)]

    def standoff(self, squad: BaseSquad, places: Places) -> Floats:
        """How near to each place the squad can get."""
        return squad.surface.standoff(places, squad.surface.zone_at(squad.centre))

    def reachable(self, squad: BaseSquad, places: Places) -> Mask:
        return self.standoff(squad, places) < _REACHED_CELLS

    def within_reach(self, squad: BaseSquad, targets: Actors) -> Mask:
        """Whether the squad has a weapon for each target, and can get near enough to use it."""
        catalogue = self._field.catalogue
        reach = catalogue.reach[np.unique(squad.units.kind)][:, targets.kind].max(axis=0)
        return (reach > 0) & (self.standoff(squad, targets.pos) <= reach + catalogue.radius[targets.kind] - 0.5)

    def prizes_for(self, squad: BaseSquad) -> Places:
        """The offensive's remaining targets that the squad could hold."""
        prizes = self.offensive_tracker.prizes
        return prizes[self.standoff(squad, prizes) < HOLDING_CELLS] if len(prizes) else prizes

    def for_squad(self, squad: BaseSquad, first: tuple[str, ...] = ()) -> complex | None:
        """The nearest priority target, or else target of the offensive, or else building in the chosen region."""
        field, places, open_to_us = self._field, self.prizes_for(squad), self._assessment.hazards.open_to_us
        if first and len(known := field.enemies.having(field.catalogue.of(*first) & ~field.catalogue.of("air"))):
            ordered = known.pos[self.within_reach(squad, known) & open_to_us(known.pos)]
            places = ordered if len(ordered) else places
        if not len(places):
            bases, spawns = field.enemy_bases, self.unexplored_spawns()
            places = np.concatenate((bases.pos[self.within_reach(squad, bases)], spawns[self.reachable(squad, spawns)]))
            places = places[open_to_us(places)]
            chosen = (field.regions.at(places) == self.region) | (np.abs(places - squad.centre) < _ON_THE_WAY_CELLS)
            places = places[chosen] if chosen.any() else places
        if not len(places):
            return None
        away = np.abs(places - squad.centre)
        if squad.objective is not None:
            away = away - _SWITCH_TARGET_CELLS * (np.abs(places - squad.objective) < 1)
        return complex(places[away.argmin()])

    def unsearched(self, squad: BaseSquad, others: Iterable[BaseSquad]) -> complex:
        """Where to search: long unseen, near the squad and where the enemy has been, and not another squad's."""
        field, assessment, surface = self._field, self._assessment, squad.surface
        y, x = np.mgrid[1 : surface.height : _SEARCH_SPACING_CELLS, 1 : surface.width : _SEARCH_SPACING_CELLS]
        cells = np.unique(surface.nearest_cells(surface.zone_at(squad.centre))[(y * surface.width + x).ravel()])
        places, seen = surface.places(cells), field.memory.last_seen[cells]
        stale = np.where(seen < 0, _UNSEEN_AGE_TICKS, np.minimum(field.tick - seen, _MOST_AGE_TICKS)) + 1.0
        enemy_places = np.array(
            [*field.dots] or [*self._enemy_ground.values(), *assessment.geography.enemy_spawns] or [assessment.enemy]
        )
        taken = [other.objective for other in others if other is not squad and other.objective is not None]
        scores = (
            stale**2
            * (assessment.hazards.open_to_us(places) + TINY)
            / (_NEAR_SQUAD_CELLS + np.abs(places - squad.centre))
            / (_NEAR_ENEMY_CELLS + clearance(places, enemy_places)) ** 2
            / np.where(clearance(places, np.array(taken, complex)) < _TAKEN_CELLS, _TAKEN_DIVISOR, 1)
        )
        best = np.argsort(-scores, kind="stable")[:_SEARCH_CANDIDATES]
        return complex(places[self._draw.choices(best.tolist(), scores[best].tolist())[0]])
