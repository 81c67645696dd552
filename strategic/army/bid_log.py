"""Keeps the outcome of each mission's latest bid for units, so that `stavka why` can say why a bid lost."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from strategic.trees.cause import ARMY, ORDERS, Trace


class Holding(NamedTuple):
    """The mission of a unit's squad, that squad's hold, and the order that it carries out. A unit may have none."""

    mission: str = ""
    hold: float = 0
    order: int = 0


@dataclass(slots=True)
class Holder:
    """A mission whose squads kept units from a bid, because the bid did not exceed its hold."""

    mission: str
    hold: float
    units: int
    order: int = 0
    """The id of the order that those squads carry out, or 0."""


@dataclass(slots=True)
class Bid:
    tick: int
    node: str
    mission: str
    """Empty if the node only searched with `Roster.free`, found nothing, and so made no bid."""
    roles: tuple[str, ...]
    """What it searched for with `Roster.free` just before, if anything."""
    worth: float
    least: int = 1
    most: int | None = None
    available: int = 0
    """How many of the units that it named could be had, up to `most`. It wins them if they are at least `least`."""
    holders: tuple[Holder, ...] = ()
    already_its_own: int = 0
    left_out: int = 0
    """Free units of those roles that it did not name. These three are filled in only if the bid fell short."""

    @property
    def won(self) -> int:
        return self.available if self.available >= self.least else 0

    @property
    def fell_short(self) -> bool:
        return self.won < (self.least if self.most is None else self.most)


@dataclass(slots=True)
class Takeover:
    """A bid that took units from another mission's squad."""

    tick: int
    loser: str
    hold: float
    winner: str
    worth: float
    units: int


class _Search(NamedTuple):
    tick: int
    node: str
    roles: tuple[str, ...]
    worth: float
    units: list[int]
    found: bool


class BidLog:
    """It affects no decision."""

    def __init__(self, trace: Trace, holding_of: Callable[[int, float], Holding]) -> None:
        self._trace, self._holding_of = trace, holding_of
        self.bids: dict[str, Bid] = {}
        """The latest for each mission and set of roles."""
        self.takeovers: dict[str, Takeover] = {}
        """The latest for each mission that lost units."""
        self._searches: list[_Search] = []
        """Those of the running node that no bid has followed yet."""

    def note_search(self, roles: tuple[str, ...], worth: float, units: list[int], found: bool) -> None:
        """`units` are all that have these roles, and `found` is whether any of them was free."""
        if self._searches and self._searches[0].node != self._trace.node:
            self.close_searches()
        self._searches.append(_Search(self._trace.tick, self._trace.node, roles, worth, units, found))

    def close_searches(self) -> None:
        """Log the searches that found nothing and led to no bid."""
        for tick, node, roles, worth, units, found in self._searches:
            if found:
                self.bids.pop(f"{node} {roles}", None)
            else:
                bid = self.bids[f"{node} {roles}"] = Bid(tick, node, "", roles, worth)
                self._explain(bid, units)
        self._searches.clear()

    def note_bid(
        self, mission: str, named: Sequence[int], available: list[int], worth: float, least: int, most: int | None
    ) -> None:
        """Call it before the units move."""
        trace = self._trace
        if self._searches and self._searches[0].node != trace.node:
            self.close_searches()
        searches, self._searches = self._searches, []
        if not (len(named) or searches or trace.owner in (ARMY, ORDERS)):
            return  # A squad had no members to hand over.
        roles = tuple(role for search in searches for role in search.roles)
        # A search at a lower worth has already dropped the units that only the bid's worth would have won.
        worth = min([worth, *(search.worth for search in searches)])
        bidder = trace.node if trace.owner == ORDERS else mission  # Each order's bids are kept apart.
        bid = self.bids[f"{bidder} {mission} {roles}"] = Bid(trace.tick, trace.node, mission, roles, worth, least, most)
        bid.available = len(available)
        for search in searches:
            self.bids.pop(f"{search.node} {search.roles}", None)
        if bid.fell_short:
            self._explain(bid, {*named, *(unit for search in searches for unit in search.units)}.difference(available))
        for (loser, hold, order), units in self._holdings(available, worth).items() if bid.won else ():
            if loser and (order or loser != mission):
                self.takeovers[loser] = Takeover(trace.tick, loser, hold, mission, worth, units)

    def _holdings(self, units: Iterable[int], worth: float) -> Counter[Holding]:
        return Counter(self._holding_of(unit, worth) for unit in units)

    def _explain(self, bid: Bid, missed: set[int] | list[int]) -> None:
        holders = []
        for (mission, hold, order), units in sorted(self._holdings(missed, bid.worth).items()):
            if mission and mission == bid.mission and not order:
                bid.already_its_own = units
            elif mission and hold >= bid.worth:
                holders.append(Holder(mission, hold, units, order))
            else:
                bid.left_out += units
        bid.holders = tuple(holders)
