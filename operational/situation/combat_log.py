"""A log of the recent fighting: what each arm lost, to whom, and what it destroyed."""

from collections import Counter, deque
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from operational.doctrine.model import ARMY_ARMS

UNSEEN = "unseen"


class Entry(NamedTuple):
    tick: int
    ours: bool
    role: str
    arm: str
    fighter: bool
    value: float
    killer_role: str
    killer_arm: str


class Sample(NamedTuple):
    tick: int
    army: float
    destroyed: float
    lost: float
    """These two are totals since the start of the match."""


@dataclass(frozen=True)
class Exchange:
    """One arm's recent fighting, in credits."""

    lost: float = 0.0
    destroyed: float = 0.0
    killers: tuple[tuple[str, float], ...] = ()
    """The credits lost to each enemy role, the largest first."""
    killer_arm: str = ""
    ticks: int = 0
    """The time from its first loss to its last."""


class CombatLog:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque()
        self.samples: deque[Sample] = deque()
        self.now = Sample(-1, 0, 0, 0)
        self.fielded: dict[str, int] = {}
        """By arm, the tick of its first fighter."""

    def update(self, field: Battlefield, window: int) -> list[Entry]:
        """Log the casualties since the last update, and return them."""
        catalogue, player = field.catalogue, field.state.player
        fighters = catalogue.armed & ~catalogue.fixed
        fresh = [
            Entry(
                tick,
                ours,
                catalogue.role[kind],
                ARMS[catalogue.arm[kind]],
                bool(fighters[kind]),
                float(catalogue.cost[kind]),
                catalogue.role[killer] if killer >= 0 else UNSEEN,
                ARMS[catalogue.arm[killer]] if killer >= 0 else "",
            )
            for tick, ours, kind, _, killer in takewhile(
                lambda casualty: casualty.tick > self.now.tick, reversed(field.memory.casualties)
            )
        ][::-1]
        self.now = Sample(field.tick, field.army_value, *field.memory.score(player))
        for arm in ARMY_ARMS:
            if arm not in self.fielded and field.counts @ (fighters & catalogue.of(arm)):
                self.fielded[arm] = field.tick
        self.entries.extend(fresh)
        self.samples.append(self.now)
        for kept in (self.entries, self.samples):
            while kept and kept[0].tick < field.tick - window:
                kept.popleft()
        return fresh

    def totals(self, since: int = -1) -> tuple[float, float]:
        """Credits lately destroyed and lost, by all arms."""
        then = next((sample for sample in self.samples if sample.tick >= since), self.now)
        return self.now.destroyed - then.destroyed, self.now.lost - then.lost

    def exchange(self, arm: str, since: int = -1) -> Exchange:
        """One arm's recent fighting.

        The game's score includes unseen kills, which are shared out as the seen ones are.
        """
        recent = [entry for entry in self.entries if entry.tick > since]
        kills = [entry for entry in recent if not entry.ours and entry.killer_arm]
        seen = sum(entry.value for entry in kills)
        part = sum(entry.value for entry in kills if entry.killer_arm == arm) / (seen or 1)
        losses = [entry for entry in recent if entry.ours and entry.fighter and entry.arm == arm]
        roles: Counter[str] = Counter()
        arms: Counter[str] = Counter()
        for entry in losses:
            roles[entry.killer_role] += round(entry.value)
            arms[entry.killer_arm] += round(entry.value)
        return Exchange(
            lost=roles.total(),
            destroyed=part * max(seen, self.totals(since)[0]),
            killers=tuple(roles.most_common()),
            killer_arm=next((name for name, _ in arms.most_common() if name), ""),
            ticks=losses[-1].tick - losses[0].tick if losses else 0,
        )

    def exchanges(self) -> dict[str, Exchange]:
        return {arm: self.exchange(arm) for arm in ARMY_ARMS}
