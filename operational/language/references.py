"""Finds what "it", "them", "there", "my" and "the raid" refer to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.rules import bundled_catalogue
from operational.language.clauses import Remark
from operational.language.fields import Fields, Unclear, values
from operational.language.phrases import SAME_FEATURE, Group, Place, Reference
from operational.language.timing import Timing
from operational.language.verbs import Clause
from operational.language.vocabulary import any_of, noun, vocabulary
from operational.names import covers, overlap
from operational.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, parts_of

_HOSTILE = ("attack", "strike", "pursue", "flank", "raid", "capture", "take", "shoot", "scout", "use_power", "send")
_DEEDS = {"defend": ("defend", "guard"), "attack": ("attack", "press"), "retreat": ("come_home", "hold")}


def names_in(order: StandingOrder) -> tuple[str, ...]:
    match order:
        case LimitOrder():
            return order.of
        case BuildOrder():
            return tuple(item.of for item in order.items)
        case PostureOrder():
            return order.first
        case TaskOrder():
            return (*order.who, *order.target)


def matching(reference: Reference, orders: Sequence[StandingOrder]) -> list[StandingOrder]:
    """The orders that these words could mean, oldest first."""

    def matches(order: StandingOrder) -> bool:
        deed = order.do if isinstance(order, TaskOrder) else getattr(order, "stance", order.kind)
        places = [getattr(order, "where", ""), getattr(order, "via", ""), *getattr(order, "keep_out", ())]
        return (
            (not reference.ids or order.id in reference.ids)
            and (not reference.deed or deed in _DEEDS.get(reference.deed, [reference.deed]))
            and (not reference.names or overlap((*names_in(order), parts_of(places[0])[0]), reference.names))
            and (not reference.place or Place(reference.place).name in [Place(parts_of(it)[1]).name for it in places])
        )

    return [order for order in orders if matches(order)]


@dataclass
class Mentions:
    """What the line has named so far. Until it names something, the last order's units and place stand in."""

    from_ally: bool = False
    units: tuple[Group, ...] = ()
    """Ours."""
    things: tuple[Group, ...] = ()
    """The last that were named in this line, whoever's they are."""
    place: Place | None = None
    place_is_last: bool = False
    powers: tuple[str, ...] = ()
    clause: Clause | None = None

    def recall(self, order: StandingOrder) -> None:
        self.powers = getattr(order, "hold_powers", ()) or (order.target if getattr(order, "do", "") == "power" else ())
        if isinstance(order, TaskOrder):
            nouns = tuple(noun(name) for name in order.who)
            self.units = (Group(nouns, order.count or None, order.share or None, definite=True),)
            feature, anchor = parts_of(order.where)
            self.place = Place(anchor, feature) if anchor else Place("expansion") if order.do == "expand" else None
            self.place_is_last = bool(self.place)
        elif isinstance(order, PostureOrder) and len(order.keep_out) == 1:
            self.place = Place(*parts_of(order.keep_out[0])[::-1])
        elif isinstance(order, BuildOrder):
            self.units = tuple(Group((noun(item.of),), item.count) for item in order.items)
        elif isinstance(order, LimitOrder):
            self.units = (Group(tuple(map(noun, order.of)), definite=True),)

    def hear(self, remark: Remark) -> None:
        """A remark is not parsed, so it can be referred to only if it names just one thing, or one place."""

        def found(terminal: str) -> list[str]:
            phrases = re.findall(rf"(?<!\S){any_of(vocabulary().phrases[terminal])}", remark.text)
            return list(dict.fromkeys(phrase.strip() for phrase in phrases))

        nouns = tuple(vocabulary().meaning("NOUN", phrase) for phrase in found("NOUN"))
        theirs = re.match(r"(?:\S+ )?(?:their|they|he|his|enemy)", remark.text)
        self.things = (Group(nouns, owner="their" if theirs else "", definite=True),) if len(nouns) == 1 else ()
        self.units = () if theirs else self.things
        compass, features = (
            [vocabulary().meaning(name, one) for one in found(name)] for name in ("COMPASS", "FEATURE")
        )
        anchor = "".join(compass) or ("enemy_base" if theirs and (features or "base" in remark.text.split()) else "")
        clear = len(compass) <= 1 and len(features) <= 1 and (anchor or features)
        self.place = Place(anchor, "".join(features)) if clear else None
        self.place_is_last = bool(clear and not nouns)
        self.powers = tuple(vocabulary().meaning("POWER", phrase) for phrase in found("POWER"))

    def bind(self, clause: Clause) -> Clause:
        """The clause, with what it refers to in place of each reference. It then counts as said."""
        fields = tuple(bound for name, value in clause.fields for bound in self._bound(clause.verb, name, value))
        clause = self.clause = replace(clause, fields=self._for_speaker(clause.verb, fields))
        for name, value in reversed(clause.fields):
            if name == "where":
                self.place, self.place_is_last = value, True
                break
        else:
            self.place, self.place_is_last = (
                (Place("expansion"), True) if clause.verb == "expand" else (self.place, False)
            )
        built = [name for group in values(clause.fields, "what") for name in group.names]
        self.powers = tuple(values(clause.fields, "power")) or _powers_of(built) or self.powers
        self.units = tuple(values(clause.fields, "who") or values(clause.fields, "what")) or self.units
        self.things = tuple(values(clause.fields, "target") or values(clause.fields, "what")) or self.things
        return clause

    def note(self, timing: Timing) -> None:
        """What a condition names can be referred to: "if we have under 4 harvesters, build 2 more"."""
        for test in (test for one in (timing.when, timing.until, timing.unless) if one for test in one.tests):
            if test.gauge == "charged":
                self.powers = (test.power,)
            if test.of and test.of.nouns:
                theirs = test.gauge.startswith("enemy")
                self.things = (Group(test.of.nouns, owner="their" * theirs, definite=True),)
                self.units = self.units if theirs else self.things
            if test.where:
                self.place, self.place_is_last = test.where, True
            elif test.gauge == "intruders":
                self.place, self.place_is_last = Place("our_base"), True

    def counted(self, group: Group) -> Group:
        """In a condition: "when we have ten"."""
        return self._filled(group, self.units)[0] if group.pronoun else group

    def _bound(self, verb: str, name: str, value: object) -> Fields:
        if name == "power" and value is True:
            _require_clear(len(self.powers) == 1)
            return ((name, self.powers[0]),)
        if isinstance(value, Place) and value.feature == SAME_FEATURE:
            _require_clear(self.place and self.place.feature)
            return ((name, replace(value, feature=self.place.feature if self.place else "")),)
        if isinstance(value, Place) and value.anchor == "there":
            _require_clear(self.place)
            return ((name, self.place),)
        if not (isinstance(value, Group) and value.pronoun):
            return ((name, value),)
        aimed = name == "target" or (verb == "use_power" and name == "who")
        if aimed and value.pronoun == "it" and self.place_is_last:
            return (("where", self.place),)
        if aimed and verb in _HOSTILE:
            prey = [one for one in self.things if one.owner == "their" and (value.pronoun == "it" or _is_prey(one))]
            _require_clear(prey or value.pronoun == "them")
            return tuple((name, one) for one in prey) or (("enemy", "yes"),)
        earlier = self.things if aimed or name == "what" else self.units
        return tuple((name, one) for one in self._filled(value, earlier or self.units, counts=name == "who"))

    def _filled(self, group: Group, earlier: tuple[Group, ...], counts: bool = False) -> list[Group]:
        _require_clear(earlier and (len(earlier) == 1 or not group.measured))
        return [
            replace(group, nouns=one.nouns, army=one.army, pronoun="", definite=not group.measured and counts)
            if group.measured or not counts
            else Group(one.nouns, None if one.bound or one.level else one.count, one.share if one.army else None, army=one.army, definite=True)
            for one in earlier
        ]  # fmt: skip

    def _for_speaker(self, verb: str, fields: Fields) -> Fields:
        """An ally's "my base" and "me" are the ally's."""
        base = "ally_base" if self.from_ally else "our_base"
        if (
            self.from_ally
            and (values(fields, "ally") or verb == "help")
            and not (values(fields, "where") or values(fields, "target"))
        ):
            fields = (*(one for one in fields if one[0] != "ally"), ("where", Place(base)))

        def owned(value: object) -> object:
            if isinstance(value, Place) and value.anchor == "my_base":
                return replace(value, anchor=base)
            if isinstance(value, Group) and value.owner == "my" and self.from_ally:
                return replace(value, owner="ally")
            return value

        return tuple((name, owned(value)) for name, value in fields)


def _require_clear(referent: object) -> None:
    if not referent:
        raise Unclear("It is not clear what that refers to.")


def _powers_of(names: list[str]) -> tuple[str, ...]:
    types = (
        [actor for actor in bundled_catalogue() if actor.name in names]
        if covers(["superweapon"], names) and names
        else []
    )
    return tuple(dict.fromkeys(power.kind for actor in types for power in actor.powers))


def _is_prey(group: Group) -> bool:
    """Whether "hit them" means these rather than the enemy as a whole."""
    return group.fixed or "harvester" in group.names
