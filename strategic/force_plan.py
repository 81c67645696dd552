"""How large an attack must be, how large the army may grow, and of which arms."""

import numpy as np

from battlefield.arrays import Floats
from battlefield.field import Battlefield
from operational.doctrine.model import ARMY_ARMS
from operational.reports import Need
from strategic.army.reports import SquadReports
from strategic.assessment.assessment import Assessment
from strategic.base.power_log import PowerLog
from strategic.policy import Policy

_ARMY_SHARE_BEFORE_NUKE = 0.5  # With the enemy's nuke nearly ready, an attack waits for this share of its army.
_MARCH_TICKS = 1500  # A usual march to the enemy: an offensive stops massing this long before its deadline.
_MOST_SHARE_OF_CAP = 0.7  # An attack waits for at most this share of the army's cap, or it would never come.
_GARRISON_FACTOR = 1.2  # An army that waits for the nuke needs only this many times an attack's worth.


class ForcePlan:
    def __init__(self, field: Battlefield, assessment: Assessment, reports: SquadReports, powers: PowerLog) -> None:
        self._field, self._assessment, self._reports, self._powers = field, assessment, reports, powers
        self.attack_size = 0.0
        """Credits of army that an attack waits for."""
        self.army_cap = 0.0
        """Credits of army beyond which no more is built."""
        self.awaiting_nuke = False
        """Whether the army stays at home until our first nuke has fallen."""
        self.arms: dict[str, float] = {}
        """The weights of the arms that the doctrine allows and that are of use here."""
        self.needs: list[Need] = []
        """The arms that the map calls for and the doctrine forbids."""

    def update(self, policy: Policy, surveyed: bool, shown: Floats) -> None:
        self._policy, self._shown = policy, shown
        if surveyed:
            self._weigh_arms()
        self._size_the_army()

    def _size_the_army(self) -> None:
        """A doctrine that stakes enough on the nuke holds its base until that has fallen."""
        field, doctrine, assault = self._field, self._policy.doctrine, self._policy.config.assault
        needed, cap = self._policy.scaled_by("aggression", "assault.army").value, self._policy.config.attention.army_cap
        needed *= field.handicaps.worst**0.5
        if field.tick < assault.massing_ticks or self._reports.first_attack_tick:
            needed *= 1 + assault.army_per_opponent * (self._assessment.geography.rivals - 1)
        if (deadline := self._assessment.deployment.deadline) is not None:
            needed *= min(max((deadline - field.tick - _MARCH_TICKS) / (2 * _MARCH_TICKS), 0), 1)
        needed *= _ARMY_SHARE_BEFORE_NUKE if field.ticks_to_their_nuke < 2 * _MARCH_TICKS else 1
        affordable = (
            np.inf if self._assessment.geography.has_ore or field.count("derrick") else field.army_value + field.money
        )
        self.attack_size = min(needed, _MOST_SHARE_OF_CAP * min(cap, affordable))
        self.awaiting_nuke = (
            doctrine.superweapon_priority >= assault.await_superweapon
            and (self._powers.used["nuke"] <= self._assessment.hazards.blast_expected)
            and not (doctrine.offensive or field.tick >= assault.last_wait_tick)
            and any(field.catalogue.types[kind].powers[0].kind == "nuke" for kind in field.tech.kinds("superweapon"))
        )
        self.army_cap = min(cap, _GARRISON_FACTOR * self.attack_size) if self.awaiting_nuke else cap

    def _weigh_arms(self) -> None:
        """An arm that is of no use here gives its budget to the others, and one that the ground calls for gets some."""
        policy = self._policy
        weights = {arm: policy.weight(f"{arm}_weight").value for arm in ARMY_ARMS}
        arms = {arm: weight for arm, weight in weights.items() if policy.opens(f"{arm}_weight", "arm")}
        least = self._least_overseas(arms) if self._assessment.geography.cut_off else {}
        if not self._assessment.geography.sea_zone:
            arms.pop("naval", None)
            least.pop("naval", None)
            if self._assessment.geography.cut_off:
                least["air"] = sum(max(arms.get(arm, 0), least.get(arm, 0)) for arm in ARMY_ARMS)
        self.needs = [Need(arm, "no land leads to the enemy") for arm in least if policy.forbids(arm)]
        arms |= {arm: max(arms.get(arm, 0), weight) for arm, weight in least.items() if not policy.forbids(arm)}
        self.arms = arms or {arm: weights[arm] for arm in ("infantry", "vehicle", "air") if not policy.forbids(arm)}

    def _least_overseas(self, arms: dict[str, float]) -> dict[str, float]:
        """Troops are of use only as fast as they can be shipped. The rest goes to what flies or floats."""
        field, config = self._field, self._policy.config.detachments
        least = {"vehicle": config.overseas_vehicles, "naval": config.overseas_navy}
        afloat = float(self._shown @ field.catalogue.of("warship") / max(1, self._shown.sum()))
        least["naval"] = min(1, least["naval"] + config.overseas_escort * round(afloat, 1))
        craft = field.tech.nearest("landing_craft")
        seats = 0 if craft is None else config.landing_craft * field.catalogue.types[craft].seats
        if self._assessment.deployment.reserve <= 2 * seats or self._assessment.alarm:
            return least | {"infantry": config.overseas_infantry}
        arms.pop("infantry", None)
        return least | {"air": config.overseas_air}
