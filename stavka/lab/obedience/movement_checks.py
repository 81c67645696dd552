"""Checks on where units went."""

from typing import Literal

import numpy as np
from pydantic import Field

from groundwork.wording import with_article
from operational.doctrine.orders import Count, Names, Share
from stavka.lab.obedience.checks import BaseCheck, called
from stavka.lab.obedience.evidence import Evidence, Snapshot
from stavka.lab.obedience.landmarks import Landmark

_FLANK_CELLS = 8
"""The middle route extends this many cells to each side of the line between the bases."""
_HOME_CELLS = 16
_TURN_TICKS = 50
_LEAVING_TICKS = 500
_MAJORITY_SHARE = 0.8


class MovementCheck(BaseCheck):
    who: Names = ()
    """By default the fighting units."""

    def _places(self, seen: Evidence, snapshot: Snapshot) -> dict[int, complex]:
        theirs = seen.kinds(self.who)[snapshot.kinds]
        return dict(zip(snapshot.ids[theirs].tolist(), snapshot.places[theirs].tolist(), strict=True))

    def _moves(self, seen: Evidence, after: int, by: int) -> list[tuple[complex, complex]]:
        """Return the start and end positions of the surviving units that were away from home at `after`."""
        if not (span := seen.between(after, by)):
            return []
        start, finish = self._places(seen, span[0]), self._places(seen, span[-1])
        home = seen.landmarks.field.home
        return [(at, finish[one]) for one, at in start.items() if one in finish and abs(at - home) > _HOME_CELLS]


class NearCheck(MovementCheck):
    """Enough units reached a place by `by`, and stayed for `stay` ticks.

    A share is of the units that existed at `after`, including any that died; `least` and `most` count all units.
    """

    check: Literal["near"]
    where: Landmark
    within: float = Field(default=10, gt=0)
    least: Count = 1
    most: Count | None = None
    share: Share = 0
    most_share: Share = 1
    stay: int = Field(default=0, ge=0, le=54_000)

    @property
    def end(self) -> int:
        return self.by + self.stay

    def settled(self, seen: Evidence) -> bool:
        return seen.tick >= self.end or (self.most is None and self.most_share == 1 and not self.fault(seen))

    def fault(self, seen: Evidence) -> str:
        ordered: set[int] = set()
        since, best, best_share, met = None, 0, 0.0, False
        cells, name = seen.landmarks.cells(self.where), called(self.who)
        for snapshot in seen.between(self.after, self.end):
            places = self._places(seen, snapshot)
            ordered = ordered or set(places)
            close = (np.abs(np.array([*places.values()], complex)[:, None] - cells) <= self.within).any(axis=1)
            there = {one for one, is_close in zip(places, close, strict=True) if is_close}
            share = len(there & ordered) / max(1, len(ordered))
            if (self.most is not None and len(there) > self.most) or share > self.most_share:
                return f"{len(there)} {name} ({share:.0%}) were at {self.where} at tick {snapshot.tick}: too many"
            best, best_share = max(best, len(there)), max(best_share, share)
            enough = len(there) >= self.least and share >= self.share
            since = (snapshot.tick if since is None else since) if enough else None
            met = met or (since is not None and since <= self.by and snapshot.tick - since >= self.stay)
        if met:
            return ""
        wanted = f"{self.share:.0%}" if self.share else self.least
        stay = f" and stay {self.stay} ticks" if self.stay else ""
        return f"at most {best} {name} ({best_share:.0%}) were at {self.where}; {wanted} had to come by {self.by}{stay}"


class KeptOutCheck(MovementCheck):
    """No unit entered the place. Units that start there are given time to leave."""

    check: Literal["kept_out"]
    where: Landmark
    within: float = Field(default=5, gt=0)

    def fault(self, seen: Evidence) -> str:
        leaving: list[int] | None = None
        for one in seen.between(self.after, self.by):
            inside = seen.kinds(self.who)[one.kinds] & (seen.landmarks.gaps(one.places, self.where) <= self.within)
            if leaving is None or one.tick < self.after + _LEAVING_TICKS:
                leaving = one.ids[inside].tolist() if leaving is None else leaving
                inside &= ~np.isin(one.ids, leaving)
            if inside.any():
                name, at = seen.catalogue.types[one.kinds[inside][0]].name, one.places[inside][0]
                return f"{with_article(name)} was in {self.where}, at {int(at.real)},{int(at.imag)}, at tick {one.tick}"
        return ""


class TurnedCheck(MovementCheck):
    """Of the units away from home 50 ticks after `after`, 80% are nearer home at `by`."""

    check: Literal["turned"]

    def fault(self, seen: Evidence) -> str:
        if not (moves := self._moves(seen, self.after + _TURN_TICKS, self.by)):
            return f"nobody was out to turn at tick {self.after}"
        field = seen.landmarks.field
        before, later = (field.land.distances(field.home, np.array(places)) for places in zip(*moves, strict=True))
        if (turned := (later < before).mean()) >= _MAJORITY_SHARE:
            return ""
        return f"{turned:.0%} of {len(moves)} were heading home {_TURN_TICKS} ticks after tick {self.after}"


class StoodCheck(MovementCheck):
    """Of the units away from home at `after`, 80% are within `within` cells of the same spot at `by`."""

    check: Literal["stood"]
    within: float = Field(default=6, gt=0)

    def fault(self, seen: Evidence) -> str:
        if not (moves := self._moves(seen, self.after, self.by)):
            return f"nobody who was out at tick {self.after} lived to {self.by}"
        stood = np.mean([abs(finish - start) <= self.within for start, finish in moves])
        return "" if stood >= _MAJORITY_SHARE else f"{stood:.0%} of {len(moves)} stayed where they were"


class FoughtOnCheck(MovementCheck):
    """Of the starting units, 80% are dead or on the enemy's half at `by`."""

    check: Literal["fought_on"]

    def fault(self, seen: Evidence) -> str:
        first, *_, last = (self._places(seen, one) for one in seen.between(self.after, self.by))
        living = np.array([last[one] for one in first if one in last], complex)
        back = int((seen.landmarks.bearings(living).real < 0).sum())
        return "" if back <= (1 - _MAJORITY_SHARE) * len(first) else f"{back} of {len(first)} were on our own half"


class WentByCheck(MovementCheck):
    """Half of the starting units crossed to the enemy's half, and 80% of those crossed on this side."""

    check: Literal["went_by"]
    side: Literal["left", "middle", "right"]
    lasting = False

    def fault(self, seen: Evidence) -> str:
        ordered: set[int] = set()
        sides: dict[int, str] = {}
        for snapshot in seen.between(self.after, self.by):
            places = self._places(seen, snapshot)
            ordered = ordered or set(places)
            for one, at in zip(places, seen.landmarks.bearings(np.array([*places.values()], complex)), strict=True):
                if at.real > 0 and one in ordered:
                    side = "middle" if abs(at.imag) < _FLANK_CELLS else "right" if at.imag > 0 else "left"
                    sides.setdefault(one, side)
        rightly = sum(side == self.side for side in sides.values())
        if sides and 2 * len(sides) >= len(ordered) and rightly >= _MAJORITY_SHARE * len(sides):
            return ""
        return f"of {len(ordered)} {called(self.who)}, {len(sides)} crossed by {self.by}, {rightly} by the {self.side}"


class EscortedCheck(MovementCheck):
    """For 80% of the time, `least` of the units are near one of `of`."""

    check: Literal["escorted"]
    of: Names = Field(min_length=1)
    least: Count = 1
    within: float = Field(default=7, gt=0)

    def fault(self, seen: Evidence) -> str:
        kept = []
        for one in seen.between(self.after, self.by):
            guards, wards = (one.places[seen.kinds(names)[one.kinds]] for names in (self.who, self.of))
            kept.append((np.abs(guards[:, None] - wards) <= self.within).any(axis=1).sum() >= self.least)
        if (share := sum(kept) / max(1, len(kept))) >= _MAJORITY_SHARE:
            return ""
        return f"{self.least} {called(self.who)} were beside the {called(self.of)} for {share:.0%} of the time"


class RodeCheck(MovementCheck):
    """At least `least` units were carried to the enemy's half in transports."""

    check: Literal["rode"]
    least: Count = 1
    lasting = False

    def fault(self, seen: Evidence) -> str:
        riders: set[int] = set()
        for one in seen.between(self.after, self.by):
            carried = one.aboard & seen.kinds(self.who)[one.kinds] & (seen.landmarks.bearings(one.places).real > 0)
            riders.update(one.ids[carried].tolist())
        return "" if len(riders) >= self.least else f"{len(riders)} rode to the enemy's half, not {self.least}"
