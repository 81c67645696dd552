"""The parts of a task, as a clause gives them."""

import itertools
from collections.abc import Iterator
from typing import Any

from operational.grammar.effects import Give, task
from operational.grammar.frame import Slots
from operational.grammar.lexicon import amounts
from operational.grammar.phrases import Noun, Spot
from operational.grammar.segment import FIGHTING
from operational.grammar.sorts import WORKERS, named
from operational.grammar.tokens import Unsure
from operational.names import covers

_WARDS = ("harvester", "mcv", "building", "defence")
"""What cannot be the one who fights."""


class Parts:
    """Who goes, against or for what, where and by which way."""

    def __init__(self, frame: Slots, hostile: bool) -> None:
        self.who: list[Noun] = []
        self.targets: list[Noun] = []
        role = "who"
        for noun in frame.nouns:
            if any(noun is one for one in frame.subjects):
                role = "target" if noun.owner == "their" or (noun.names and covers(_WARDS, noun.names)) else "who"
            elif noun.prep == "with" or (hostile and noun.owner == "our") or (not noun.names and noun.owner != "their"):
                role = "who"
            elif noun.prep or noun.owner or noun is frame.objects[0]:
                role = "target"
            (self.who if role == "who" else self.targets).append(noun)
            if noun.amount in ("no", "no_more", "fewer") or (role == "who" and noun.owner == "their"):
                raise Unsure
        self.target = named(self.targets)
        self.ways = [spot for spot in frame.spots if self._is_way(spot, frame)]
        self.goals = [spot for spot in frame.spots if not any(spot is way for way in self.ways)]
        self.ride = "ride" in frame.marks
        self.shared = "each" not in frame.marks and any(noun.prep == "with" for noun in self.who)
        if len(self.goals) == 2 and self.goals[1].avenue and frame.verb in FIGHTING and not self.goals[0].avenue:
            self.ways.append(self.goals.pop())
        kept_back = frame.excepted and not (self.who and covers(WORKERS, named(frame.excepted) or ("tank",)))
        if kept_back or "without" in frame.marks or any(spot.prep in ("away", "off") for spot in frame.spots):
            raise Unsure

    @staticmethod
    def _is_way(spot: Spot, frame: Slots) -> bool:
        if frame.verb in ("defend", "hold", "fortify", "gather", "expand", "keep") and len(frame.spots) == 1:
            return False
        if frame.verb not in (*FIGHTING, "send", "go") and len(frame.spots) == 1 and not spot.way:
            return False
        if (
            spot.prep in ("via", "from")
            or (spot.way and len(frame.spots) > 1 and spot is frame.spots[0])
            or (spot.avenue and spot.prep in ("up", "down", "around"))
        ):
            return True
        return (
            bool(spot.avenue)
            and (
                spot.way
                or (
                    (spot.avenue != "middle" or frame.word.startswith("push"))
                    and (frame.verb in FIGHTING or not spot.prep)
                )
            )
        ) or (frame.verb == "flank" and not spot.anchor.endswith("base"))

    @property
    def everyone(self) -> bool:
        return all(not (noun.names or noun.count or noun.share or noun.amount in ("rest", "some")) for noun in self.who)

    def tasks(self, do: str, base: str, default: str = "", **more: Any) -> Iterator[Give]:
        """One for each place and way, and for each noun that has its own number."""
        counted = [noun for noun in self.who if noun.count or noun.share or noun.amount in ("a", "another", "some")]
        rest = [noun for noun in self.who if noun.names and not any(noun is one for one in counted)]
        parties: list[dict[str, Any]] = [
            {
                "who": noun.names,
                "share": noun.share,
                "count": 0
                if noun.share
                else noun.count or (amounts()["counts"]["some_units"] if noun.amount == "some" else 1),
            }
            for noun in counted
        ]
        if len(counted) == 1 and rest and counted[0] is self.who[0] and not counted[0].names:
            parties[0]["who"] = named(rest)
        elif rest or not parties:
            parties.append({"who": named(rest)})
        ways = [way.avenue or way.place(base) for way in self.ways] or [""]
        goals = [goal.place(base) for goal in self.goals] or [default]
        split = len(ways) * len(goals) if do in ("attack", "defend", "gather") else 1
        for party in parties:
            if split > 1 and not (party.get("count") or party.get("share")):
                party["share"] = round(1 / split, 2)
            elif split > 1 and self.shared:
                party["share"] = round(party["share"] / split, 2)
            for index, (where, via) in enumerate(itertools.product(goals, ways)):
                fields = party | {"where": where, "via": via, "target": self.target, "ride": self.ride}
                if self.shared and party.get("count", 0) >= split > 1:
                    fields["count"] = len(range(index, party["count"], split))
                yield task(do, **fields | more)
