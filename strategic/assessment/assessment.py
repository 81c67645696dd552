"""Headquarters' assessments of the battlefield, by subject. The trees read them, and only `update` changes them."""

from typing import Final, NamedTuple

import numpy as np

from battlefield.actors import Actors
from battlefield.field import Battlefield
from strategic.assessment.allies import Allies
from strategic.assessment.enemy_estimate import EnemyEstimate
from strategic.assessment.geography import Geography
from strategic.assessment.hazards import Hazards
from strategic.assessment.payoffs import PAYOFF_TICKS, Payoffs
from strategic.assessment.places import OrderedSites, PlaceResolver
from strategic.assessment.rally_point import choose_rally_point
from strategic.assessment.threats import Threats, recent_attackers
from strategic.policy import Policy
from strategic.trees.cause import NEVER

_FIRST_BATTLE_TICK = 10_000  # Units are chosen for a battle at least as large as one at this tick would be.
_SURVEY_TICKS = 120  # Bases and coasts change too slowly to be worth reading more often.


class Deployment(NamedTuple):
    """Where our own army is and what it is doing."""

    reserve: int = 0
    """How many units are in the reserve."""
    fronts: tuple[tuple[complex, bool], ...] = ()
    """Where each assault is, and whether it is fighting."""
    focus: complex | None = None
    """The goal of the offensive that is under way."""
    deadline: int | None = None
    """The deadline of that offensive."""


class Assessment:
    def __init__(self, field: Battlefield, ordered_sites: OrderedSites) -> None:
        self._field, self._ordered_sites = field, ordered_sites
        self._geography, self._threats, self._deployment = Geography.at_start(field), Threats(), Deployment()
        self._rally, self._payoffs = field.home, Payoffs()
        self._last_survey: tuple[int, Policy | None, int] = (NEVER, None, 0)
        self.estimate: Final = EnemyEstimate(field)
        self.hazards: Final = Hazards(field)
        self.allies: Final = Allies(field)

    def update(self, policy: Policy, deployment: Deployment) -> None:
        """Bring the assessments up to date. Those that change slowly are surveyed less often."""
        field, config = self._field, policy.config
        attackers = recent_attackers(field)
        self._deployment = deployment
        self._threats = self._threats.with_intruders(field, attackers, self.home, config.defence)
        tick, earlier_policy, terrain_changes = self._last_survey
        changed = policy is not earlier_policy or terrain_changes != field.terrain.changes
        if changed or field.tick - tick >= _SURVEY_TICKS:
            self._survey(policy)
        self.hazards.watch_their_silos()
        self.allies.update(config, attackers, self.home, np.append(self.geography.enemy_spawns, field.enemy_bases.pos))

    def _survey(self, policy: Policy) -> None:
        field, config = self._field, policy.config
        self._last_survey = (field.tick, policy, field.terrain.changes)
        self._geography = geography = self._geography.updated(config)
        self.hazards.renew([self.resolver.area(place) for order in policy.postures for place in order.keep_out])
        self._rally = choose_rally_point(field, geography, self.hazards, policy, self._rally)
        self.estimate.update(config.estimate, geography.rivals, geography.enemy)
        threats = self._threats.with_towers(field, config.economy)
        self._threats = threats.with_odds(field, self.estimate, geography.cut_off)
        if field.tick - self._payoffs.tick >= PAYOFF_TICKS:
            battle = self.estimate.built_by(_FIRST_BATTLE_TICK, config.estimate) * field.handicaps.worst
            self._payoffs = Payoffs.forecast(field, self.estimate, config.mix.experience, battle)

    @property
    def geography(self) -> Geography:
        return self._geography

    @property
    def threats(self) -> Threats:
        return self._threats

    @property
    def payoffs(self) -> Payoffs:
        return self._payoffs

    @property
    def deployment(self) -> Deployment:
        return self._deployment

    @property
    def rally(self) -> complex:
        """Where new units gather and the reserve waits."""
        return self._rally

    @property
    def resolver(self) -> PlaceResolver:
        """Finds the places that orders name, such as `ore near enemy_base`."""
        geography, expansion = self._geography, self._ordered_sites.expansion
        return PlaceResolver(self._field, geography.home, geography.enemy, geography.enemy_spawns, expansion)

    atlas = resolver  # Its name in the manual of 0.2.0.

    # Shortcuts to the values that are read most often.

    @property
    def home(self) -> complex:
        return self._geography.home

    @property
    def enemy(self) -> complex:
        return self._geography.enemy

    @property
    def intruders(self) -> Actors:
        return self._threats.intruders

    @property
    def alarm(self) -> bool:
        return self._threats.alarm
