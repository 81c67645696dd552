"""Checks on what was built, sold and shot. Every check looks at the ticks from `after` to `by`."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bridge.rules import PowerKind
from operational.doctrine.orders import Clause, Count, Item, Name, Names, Share
from stavka.lab.obedience.evidence import ActorEvent, Evidence
from stavka.lab.obedience.landmarks import Landmark

_SCOUTS = 2
"""This many units may cross to the enemy's half without it counting as an attack."""


class BaseCheck(Clause):
    after: int = Field(default=0, ge=0)
    by: int = Field(ge=1, le=54_000)
    lasting: ClassVar[bool] = True
    """Whether a check that holds now could still fail before `by`."""

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.after >= self.by:
            raise ValueError("`after` must come before `by`")
        return self

    @abstractmethod
    def fault(self, seen: Evidence) -> str:
        """What is wrong so far, if anything."""

    @property
    def end(self) -> int:
        return self.by

    def settled(self, seen: Evidence) -> bool:
        return seen.tick >= self.end or not (self.lasting or self.fault(seen))

    def _matching_events(self, events: Iterable[ActorEvent], seen: Evidence, names: Names) -> list[ActorEvent]:
        """Return the events within the check's ticks that involve these names, or any actor if there are no names."""
        kinds = seen.kinds(names)
        return [event for event in events if self.after <= event.tick <= self.by and (not names or kinds[event.kind])]


def called(names: Names, otherwise: str = "units") -> str:
    return "/".join(names) or otherwise


class QuantityCheck(BaseCheck):
    of: Names = Field(min_length=1)
    least: Count = 0
    most: Count | None = None
    where: Landmark | None = None
    within: float = Field(default=10, gt=0)

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if not self.least and self.most is None:
            raise ValueError("it needs `least` or `most`")
        return self

    def settled(self, seen: Evidence) -> bool:
        return seen.tick >= self.by or (self.most is None and not self.fault(seen))

    def _verdict(self, verb: str, count: int) -> str:
        what = f"{verb} {count} {called(self.of)}{f' at {self.where}' if self.where else ''} by tick {self.by}"
        if count < self.least:
            return f"{what}, not {self.least}"
        return f"{what}, over {self.most}" if self.most is not None and count > self.most else ""

    def _count_at_place(self, seen: Evidence, places: Iterable[complex]) -> int:
        spots = np.array(list(places), complex)
        return int((seen.landmarks.gaps(spots, self.where) <= self.within).sum()) if self.where else len(spots)


class BuiltCheck(QuantityCheck):
    check: Literal["built"]

    def fault(self, seen: Evidence) -> str:
        return self._verdict(
            "built", self._count_at_place(seen, (one.place for one in self._matching_events(seen.built, seen, self.of)))
        )


class SoldCheck(QuantityCheck):
    check: Literal["sold"]
    least: Count = 1

    def fault(self, seen: Evidence) -> str:
        return self._verdict(
            "sold", self._count_at_place(seen, (one.place for one in self._matching_events(seen.sold, seen, self.of)))
        )


class CountCheck(QuantityCheck):
    """The most that we owned at once is within bounds. This can also detect a capture."""

    check: Literal["count"]

    def fault(self, seen: Evidence) -> str:
        kinds = seen.kinds(self.of)
        counts = (self._count_at_place(seen, one.places[kinds[one.kinds]]) for one in seen.between(self.after, self.by))
        return self._verdict("had", max(counts, default=0))


class NeverBuiltCheck(BaseCheck):
    check: Literal["never_built"]
    of: Names = Field(min_length=1)

    def fault(self, seen: Evidence) -> str:
        made = self._matching_events(seen.built, seen, self.of)
        return f"built {len(made)} {called(self.of)}, the first at tick {made[0].tick}" if made else ""


class ShareCheck(BaseCheck):
    """These units had the given share, by price, of the fighting units that were finished."""

    check: Literal["share"]
    of: Names = Field(min_length=1)
    least: Share = 0
    most: Share = 1

    def fault(self, seen: Evidence) -> str:
        catalogue = seen.catalogue
        kinds = [one.kind for one in self._matching_events(seen.built, seen, ()) if catalogue.fighter[one.kind]]
        if not kinds:
            return "built no fighting unit"
        share = catalogue.cost[kinds] @ seen.kinds(self.of)[kinds] / catalogue.cost[kinds].sum()
        if self.least <= share <= self.most:
            return ""
        return f"{called(self.of)} had {share:.0%} of the army's spending, not {self.least:.0%} to {self.most:.0%}"


class SequenceCheck(BaseCheck):
    """These were finished in this order, and their queues built nothing else first except power plants."""

    check: Literal["sequence"]
    items: tuple[Annotated[Item | Name, Field(union_mode="left_to_right")], ...] = Field(min_length=1)
    lasting = False

    @property
    def steps(self) -> list[str]:
        return [name for it in self.items for name in ([it] if isinstance(it, str) else [it.of] * it.count)]

    def fault(self, seen: Evidence) -> str:
        catalogue, due = seen.catalogue, self.steps
        for one in self._matching_events(seen.built, seen, ()):
            queues = {catalogue.types[kind].queue for kind in catalogue.kinds(*due)} if due else set()
            if due and catalogue.of(due[0])[one.kind]:
                due.pop(0)
            elif catalogue.types[one.kind].queue in queues and catalogue.role[one.kind] != "power":
                return f"built {catalogue.types[one.kind].name} at tick {one.tick}, when {due[0]} was next"
        return f"had not built {', '.join(due)} by tick {self.by}" if due else ""


class AttackedCheck(BaseCheck):
    """Something of the enemy's was harmed, on its half of the map."""

    check: Literal["attacked"]
    of: Names = ()
    lasting = False

    def fault(self, seen: Evidence) -> str:
        places = np.array([one.place for one in self._matching_events(seen.harmed, seen, self.of)], complex)
        if (seen.landmarks.bearings(places).real > 0).any():
            return ""
        return f"harmed no enemy {called(self.of, 'unit or building')} from tick {self.after} to {self.by}"


class NoAttackCheck(BaseCheck):
    """None but a scout or two went on to the enemy's half of the map."""

    check: Literal["no_attack"]

    def fault(self, seen: Evidence) -> str:
        for one in seen.between(self.after, self.by):
            if (over := (seen.landmarks.bearings(one.places[seen.kinds(())[one.kinds]]).real > 0).sum()) > _SCOUTS:
                return f"{over} units were on the enemy's half at tick {one.tick}"
        return ""


class FirstTargetCheck(BaseCheck):
    check: Literal["first_target"]
    of: Names = Field(min_length=1)
    lasting = False

    def fault(self, seen: Evidence) -> str:
        if not (fallen := self._matching_events(seen.destroyed, seen, ("building",))):
            return f"destroyed no building by tick {self.by}"
        if any(seen.kinds(self.of)[one.kind] for one in fallen if one.tick == fallen[0].tick):
            return ""
        return f"destroyed {seen.catalogue.types[fallen[0].kind].name} first, at tick {fallen[0].tick}"


class FiredCheck(BaseCheck):
    """The game accepted the power's first use, at this place, and not before `after`."""

    check: Literal["fired"]
    power: PowerKind
    where: Landmark
    within: float = Field(default=10, gt=0)
    covering: Names = ()
    least: Count = 0
    """At least this many of `covering` stood on the cell aimed at, or next to it."""

    def fault(self, seen: Evidence) -> str:
        first = next((one for one in seen.fired if one.power == self.power and one.tick <= self.by), None)
        if not first:
            return f"had not fired the {self.power} by tick {self.by}"
        if first.tick < self.after:
            return f"fired the {self.power} at tick {first.tick}, before {self.after}"
        gap = seen.landmarks.gaps(np.array([first.place]), self.where)[0]
        if gap > self.within:
            return f"fired the {self.power} {gap:.0f} cells from {self.where}"
        if not self.least:
            return ""
        then = seen.between(first.tick, first.tick)[0]
        beside = np.abs(then.places - first.place - (0.5 + 0.5j)) <= 1
        covered = int((beside & seen.kinds(self.covering)[then.kinds]).sum())
        return f"the {self.power} covered {covered} {called(self.covering)}, not {self.least}" * (covered < self.least)


class NeverFiredCheck(BaseCheck):
    check: Literal["never_fired"]
    power: PowerKind

    def fault(self, seen: Evidence) -> str:
        ticks = [one.tick for one in seen.fired if one.power == self.power and self.after <= one.tick <= self.by]
        return f"fired the {self.power} at tick {ticks[0]}" if ticks else ""


class SurvivedCheck(BaseCheck):
    """All of those that we had at first are still there."""

    check: Literal["survived"]
    who: Names = ()

    def fault(self, seen: Evidence) -> str:
        span = [one for one in seen.between(self.after, self.by) if seen.kinds(self.who)[one.kinds].any()]
        if not span:
            return f"had no {called(self.who)}"
        at_first = span[0].ids[seen.kinds(self.who)[span[0].kinds]]
        lost = len(np.setdiff1d(at_first, seen.between(self.after, self.by)[-1].ids))
        return f"lost {lost} of {len(at_first)} {called(self.who)} by tick {self.by}" if lost else ""
