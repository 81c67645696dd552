"""One purse for all the queues: income is divided by the doctrine's shares, and nothing cheap starves anything dear."""

from collections import Counter
from dataclasses import dataclass

from battlefield.field import Battlefield
from strategic.brief import Brief

ARM_WEIGHTS = {"infantry": "infantry_weight", "vehicle": "vehicle_weight", "air": "air_weight", "naval": "naval_weight"}
ACCOUNTS = ("economy", *ARM_WEIGHTS, "defence", "tech", "special")
_LEAST_SHARE = 0.02
_CREDIT = 1500
"""The most that an account saves up while it wants nothing, in credits at a share of 1."""


@dataclass(frozen=True)
class Wish:
    kind: int
    account: str
    urgent: bool = False


def shares(brief: Brief, arms: dict[str, float], alarm: bool) -> dict[str, float]:
    """By account. `arms` holds the weights of the arms that are of use here."""
    doctrine, config = brief.doctrine, brief.config.treasury
    boost = {"produce": "army", "expand": "economy", "upgrade": "tech"}[doctrine.stance]
    army = config.stance if boost == "army" else 1.0
    others = {
        "economy": brief.by("economy_priority", "treasury.economy").value,
        "tech": config.tech * max(doctrine.tech_priority, doctrine.superweapon_priority),
        "special": config.special,
    }
    result = {
        name: share * (config.stance if name == boost else 1) * (config.alarm if alarm else 1)
        for name, share in others.items()
    }
    result["defence"] = config.defence * max(doctrine.ground_defense_priority, doctrine.air_defense_priority)
    result |= {arm: army * arms.get(arm, 0) / (sum(arms.values()) or 1) for arm in ARM_WEIGHTS}
    return {account: max(share, _LEAST_SHARE) for account, share in result.items()}


class Treasury:
    """Each account has a debt: what it has spent, over its share. The least indebted is served first."""

    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self.spent: Counter[str] = Counter()
        self._army: Counter[str] = Counter()
        self._arms: dict[str, float] = {}
        self._debt = dict.fromkeys(ACCOUNTS, 0.0)
        self._clock = 0.0
        """The highest debt at which anything has been granted."""
        self._paying: dict[str, str] = {}
        """By queue, the account of its last item."""

    def settle(self, wishes: list[Wish], share: dict[str, float], horizon: int) -> list[Wish]:
        """The wishes to start now."""
        field, catalogue = self._field, self._field.catalogue
        busy = {name: queue for name, queue in field.queues.items() if queue.items and name in self._paying}
        slack = field.money + field.income * horizon
        for queue in busy.values():
            if queue.items[0] in catalogue.kind:
                slack -= self._outlay(catalogue.kind[queue.items[0]], 1 - queue.current_progress / 100, horizon)

        running = [self._debt[self._paying[name]] for name in busy]
        for wish in wishes:
            self._debt[wish.account] = max(self._debt[wish.account], self._clock - _CREDIT)

        granted = []
        for wish in sorted(wishes, key=lambda wish: (not wish.urgent, self._debt[wish.account])):
            debt, outlay = self._debt[wish.account], self._outlay(wish.kind, 1, horizon)
            if wish.urgent or slack >= outlay or debt <= min(running, default=debt):
                granted.append(wish)
                actor = catalogue.types[wish.kind]
                self._paying[actor.queue] = wish.account
                self._book(wish)
                self._debt[wish.account] += actor.cost / share[wish.account]
                running.append(self._debt[wish.account])
                self._clock = max(self._clock, debt)
            slack -= outlay
        return granted

    def _book(self, wish: Wish) -> None:
        """An arm's buildings draw on its account, but only its units count as what was spent on it."""
        actor = self._field.catalogue.types[wish.kind]
        for_an_arm = wish.account in ARM_WEIGHTS
        self.spent["factories" if for_an_arm and actor.domain == "fixed" else wish.account] += actor.cost
        if for_an_arm and actor.domain != "fixed":
            self._army[wish.account] += actor.cost

    def lead(self, arm: str, arms: dict[str, float]) -> float:
        """The credits by which an arm is ahead of its share, since the shares last changed."""
        if arms != self._arms:
            self._arms, self._army = arms, Counter()
        return self._army[arm] - self._army.total() * arms.get(arm, 0) / sum(arms.values())

    def _outlay(self, kind: int, left: float, horizon: int) -> float:
        """What an item will draw within the horizon."""
        actor = self._field.catalogue.types[kind]
        return actor.cost * min(left, horizon / max(1, actor.build_ticks))
