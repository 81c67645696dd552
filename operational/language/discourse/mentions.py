"""Finds what "it", "them", "there" and "my" refer to."""

import re
from dataclasses import dataclass, replace
from functools import cache

from bridge.rules import bundled_catalogue
from operational.doctrine.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, parts_of
from operational.language.discourse.traits import deed
from operational.language.phrases.fields import Fields, Unclear, values, without
from operational.language.phrases.groups import Group, Groups
from operational.language.phrases.places import SAME_FEATURE, Place
from operational.language.phrases.steps import Clause, Remark
from operational.language.phrases.timing import Timing
from operational.language.phrases.vocabulary import noun, vocabulary

_HOSTILE = ("attack", "strike", "pursue", "flank", "raid", "capture", "take", "shoot", "scout", "use_power", "send")


@dataclass
class Mentions:
    """What the line has named so far. Until it names something, the latest order's units and place stand in."""

    from_ally: bool = False
    units: Groups = ()
    """Ours."""
    things: Groups = ()
    """The last that this line named, whoever's they are."""
    foes: Groups = ()
    """What "hit them" means, if not the enemy as a whole."""
    place: Place | None = None
    place_is_last: bool = False
    powers: tuple[str, ...] = ()

    def recall(self, order: StandingOrder) -> None:
        match order:
            case TaskOrder():
                nouns = tuple(map(noun, order.who))
                self.units = (Group(nouns, order.count or None, order.share or None, definite=True),)
                self.powers = order.target if deed(order) == "power" else ()
                self._at(_place(order.where or "expansion" * (order.do == "expand")))
            case PostureOrder():
                self.powers = order.hold_powers
                self._at(_place(order.keep_out[0]) if len(order.keep_out) == 1 else None)
            case BuildOrder():
                self.units = tuple(Group((noun(item.of),), item.count) for item in order.items)
            case LimitOrder():
                self.units = (Group(tuple(map(noun, order.of)), definite=True),)

    def hear(self, remark: Remark) -> None:
        """A remark is not parsed, so it can be referred to only if it names just one thing, or one place."""
        nouns, compass, features, powers = (
            vocabulary().found(terminal, remark.text) for terminal in ("NOUN", "COMPASS", "FEATURE", "POWER")
        )
        theirs = bool(re.match(r"(?:\S+ )?(?:their|they|he|his|enemy)", remark.text))
        self.things = (Group(nouns, owner="their" * theirs, definite=True),) if len(nouns) == 1 else ()
        self.units, self.powers = () if theirs else self.things, powers
        self.foes = tuple(one for one in self.things if theirs and (one.fixed or "harvester" in one.names))
        anchor = "".join(compass) or "enemy_base" * (theirs and (bool(features) or "base" in remark.text.split()))
        clear = len(compass) <= 1 and len(features) <= 1 and (anchor or features)
        self._at(Place(anchor, "".join(features)) if clear else None)
        self.place_is_last &= not nouns

    def note(self, timing: Timing) -> None:
        """What a condition names can be referred to: "if we have under 4 harvesters, build 2 more"."""
        for test in timing.tests:
            self.powers = (test.power,) if test.power else self.powers
            if test.of and test.of.nouns:
                theirs = test.gauge.startswith("enemy")
                self.things = (Group(test.of.nouns, owner="their" * theirs, definite=True),)
                self.units, self.foes = (self.units, self.things) if theirs else (self.things, self.foes)
            if test.where or test.gauge == "intruders":
                self._at(test.where or Place("our_base"))

    def bind(self, clause: Clause) -> Clause:
        """The clause, with what it refers to in place of each reference. It then counts as said."""
        fields: Fields = ()
        for name, value in clause.fields:
            if name == "what" and value.pronoun and values(fields, "what"):  # "At least 4 tanks, at most 8".
                if not value.bound:
                    raise Unclear
                self.things = (values(fields, "what")[-1],)
            fields += self._bound(clause.verb, name, value)
        helps = clause.has("ally") or clause.verb == "help"
        if self.from_ally and helps and not (values(fields, "where") or values(fields, "target")):
            fields = (*without(fields, "ally"), ("where", Place("ally_base")))
        places = values(fields, "where") or [Place("expansion")] * (clause.verb == "expand")
        self.place, self.place_is_last = places[-1] if places else self.place, bool(places)
        built = tuple(values(fields, "what"))
        self.powers = tuple(values(fields, "power")) or _powers_of(built) or self.powers
        self.units = tuple(values(fields, "who")) or built or self.units
        self.things = tuple(values(fields, "target")) or built or self.things
        return replace(clause, fields=fields)

    def counted(self, group: Group) -> Group:
        """In a condition: "when we have ten"."""
        return _filled(group, self.units)[0] if group.pronoun else group

    def located(self, place: Place) -> Place:
        if place.anchor == "my_base":
            return replace(place, anchor="ally_base" if self.from_ally else "our_base")
        if place.anchor != "there" and place.feature != SAME_FEATURE:
            return place
        if not self.place or (place.feature == SAME_FEATURE and not self.place.feature):
            raise Unclear
        anchor = self.place.anchor if place.anchor == "there" else place.anchor
        return Place(anchor, self.place.feature if place.feature in ("", SAME_FEATURE) else place.feature)

    def _at(self, place: Place | None) -> None:
        self.place, self.place_is_last = place, place is not None

    def _bound(self, verb: str, name: str, value: object) -> Fields:
        match value:
            case Place():
                return ((name, self.located(value)),)
            case Group(pronoun="", owner="my") if self.from_ally:
                return ((name, replace(value, owner="ally")),)
            case Group(pronoun="it" | "them" | "elided"):
                return self._referent(verb, name, value)
            case True if name == "power":
                if len(self.powers) != 1:
                    raise Unclear
                return ((name, self.powers[0]),)
        return ((name, value),)

    def _referent(self, verb: str, name: str, group: Group) -> Fields:
        aimed = name == "target" or (verb, name) == ("use_power", "who")
        if aimed and group.pronoun == "it" and self.place_is_last:
            return (("where", self.place),)
        if aimed and verb in _HOSTILE and group.pronoun == "them":
            return tuple((name, one) for one in self.foes) or (("enemy", "yes"),)
        if aimed and verb in _HOSTILE:
            return tuple((name, one) for one in _filled(group, tuple(it for it in self.things if it.owner == "their")))
        earlier = (self.things if aimed or name == "what" else ()) or self.units
        return tuple((name, one) for one in _filled(group, earlier, with_amounts=name == "who"))


def _filled(group: Group, earlier: Groups, with_amounts: bool = False) -> list[Group]:
    """A pronoun, with the nouns of what it refers to. "Send them" also takes over how many they are."""
    if not earlier or (len(earlier) > 1 and group.measured):
        raise Unclear
    filled = [replace(group, nouns=one.nouns, army=one.army, owner=one.owner, pronoun="") for one in earlier]
    if group.measured or not with_amounts:
        return filled
    return [
        replace(
            new,
            definite=True,
            count=None if old.bound or old.level else old.count,
            share=None if old.nouns else old.share,
        )
        for old, new in zip(earlier, filled, strict=True)
    ]


def _place(name: str) -> Place | None:
    feature, anchor = parts_of(name)
    return Place(anchor, feature) if name else None


def _powers_of(built: Groups) -> tuple[str, ...]:
    """In "build a missile silo, but don't fire it", "it" is the nuke."""
    return tuple(_powers()[name] for group in built for name in group.names if name in _powers())


@cache
def _powers() -> dict[str, str]:
    return {actor.name: actor.powers[0].kind for actor in bundled_catalogue() if len(actor.powers) == 1}
