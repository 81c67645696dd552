"""Divides income among the accounts by the doctrine's shares, so that cheap items do not starve dear ones."""

from collections import Counter
from typing import NamedTuple

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from bridge.messages import PERCENT
from operational.doctrine.model import ARMY_ARMS
from strategic.policy import Policy

ACCOUNTS = ("economy", *ARMY_ARMS, "defence", "tech", "special")
_LEAST_SHARE = 0.02  # Even an account that the doctrine ignores is paid in the end.
_NEW_PLAN_SHARE = 0.15  # An arm whose share moves by more than this is not held to its earlier spending.
_MOST_SAVED_CREDITS = 1500  # The most that an account saves up while it wants nothing, in credits at a share of 1.


class Purchase(NamedTuple):
    kind: int
    account: str
    pressing: bool = False
    copies: int = 1
    ahead_of: tuple[str, ...] = ()
    """The accounts that, until this is paid for, may spend only cash that it does not need."""


def shares(policy: Policy, arms: dict[str, float], alarm: bool) -> dict[str, float]:
    """Each account's share of the spending. `arms` holds the weights of the arms that are to be built."""
    doctrine, config = policy.doctrine, policy.config.treasury
    boost = {"produce": "army", "expand": "economy", "upgrade": "tech"}[doctrine.stance]
    army = config.stance if boost == "army" else 1.0
    others = {
        "economy": policy.scaled_by("economy_priority", "treasury.economy").value,
        "tech": config.tech * max(doctrine.tech_priority, doctrine.superweapon_priority),
        "special": config.special,
    }
    result = {
        name: share * (config.stance if name == boost else 1) * (config.alarm if alarm else 1)
        for name, share in others.items()
    }
    result["defence"] = config.defence * max(doctrine.ground_defense_priority, doctrine.air_defense_priority)
    result |= {arm: army * arms.get(arm, 0) / (sum(arms.values()) or 1) for arm in ARMY_ARMS}
    return {account: max(share, _LEAST_SHARE) for account, share in result.items()}


class Treasury:
    """Each account has a debt: what it has spent, divided by its share. The one with the least is served first."""

    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self.spent: Counter[str] = Counter()
        """By account, the credits spent in this match."""
        self._leads = dict.fromkeys(ARMY_ARMS, 0.0)
        self._shares = self._first_shares = dict.fromkeys(ARMY_ARMS, 0.0)
        """Each arm's share of the army's money: now, and when the leads were last at zero."""
        self._debt = dict.fromkeys(ACCOUNTS, 0.0)
        self._clock = 0.0
        """The highest debt at which anything has been granted."""
        self._paying: dict[str, str] = {}
        """By queue, the account of its last item."""
        self._ahead_of: dict[str, tuple[str, ...]] = {}
        """By queue, the accounts that its last item is paid before."""

    def settle(self, asked: list[Purchase], share: dict[str, float], horizon: int) -> list[Purchase]:
        """Choose which of these purchases start now."""
        field, catalogue = self._field, self._field.catalogue
        busy = {name: queue for name, queue in field.queues.items() if queue.items and name in self._paying}
        slack = field.money + field.income * horizon
        for queue in busy.values():
            if queue.items[0] in catalogue.kind:
                slack -= self._outlay(catalogue.kind[queue.items[0]], 1 - queue.current_progress / PERCENT, horizon)

        running = [self._debt[self._paying[name]] for name in busy]
        for purchase in asked:
            self._debt[purchase.account] = max(self._debt[purchase.account], self._clock - _MOST_SAVED_CREDITS)

        granted, deferred = [], {account for name in busy for account in self._ahead_of[name]}
        for purchase in sorted(asked, key=lambda one: (not one.pressing, self._debt[one.account])):
            account = purchase.account
            debt, outlay = self._debt[account], self._outlay(purchase.kind, 1, horizon)
            if account in deferred:
                affordable = slack - field.income * horizon >= catalogue.cost[purchase.kind]
            else:
                affordable = slack >= outlay or debt <= min(running, default=debt)
            if purchase.pressing or affordable:
                deferred.update(purchase.ahead_of)
                granted.append(purchase)
                self._book(purchase, share[account])
                running.append(self._debt[account])
                self._clock = max(self._clock, debt)
            slack -= outlay
        return granted

    def _book(self, purchase: Purchase, share: float) -> None:
        """Charge a purchase to its account. An arm pays for its factories, but they do not count toward its lead."""
        catalogue, (kind, account, _, copies, ahead_of) = self._field.catalogue, purchase
        actor = catalogue.types[kind]
        self._ahead_of[actor.queue] = ahead_of
        self._paying[actor.queue], cost = account, copies * actor.cost
        self._debt[account] += cost / share
        self.spent["factories" if account in ARMY_ARMS and catalogue.fixed[kind] else account] += cost
        if catalogue.fighter[kind] or (account in ARMY_ARMS and not catalogue.fixed[kind]):
            for arm in ARMY_ARMS:
                self._leads[arm] += cost * ((arm == ARMS[catalogue.arm[kind]]) - self._shares[arm])
        elif account in ARMY_ARMS:
            self._leads[account] = max(0.0, self._leads[account])

    def weigh(self, arms: dict[str, float]) -> None:
        """Set the arms' weights. If they have changed much, each arm's lead starts again from zero."""
        self._shares = {arm: arms.get(arm, 0) / (sum(arms.values()) or 1) for arm in ARMY_ARMS}
        if any(abs(self._shares[arm] - self._first_shares[arm]) > _NEW_PLAN_SHARE for arm in ARMY_ARMS):
            self._first_shares, self._leads = self._shares, dict.fromkeys(ARMY_ARMS, 0.0)

    def lead(self, arm: str) -> float:
        """The credits by which an arm is ahead of its share. A new factory settles what the arm was behind."""
        return self._leads[arm]

    def _outlay(self, kind: int, left: float, horizon: int) -> float:
        """The credits that an item will cost within the horizon."""
        actor = self._field.catalogue.types[kind]
        return actor.cost * min(left, horizon / max(1, actor.build_ticks))
