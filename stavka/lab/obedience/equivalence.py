"""Tests whether two lists of orders mean the same, by reducing each to normalised claims."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from battlefield.catalogue import Catalogue
from battlefield.techtree import TechTree
from groundwork.problems import InputError
from operational.doctrine.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, When, parts_of

ENEMY_FACTION = "russia"
_SHARE_SLACK = 0.1
_USUAL_PLACE = {
    **dict.fromkeys(("attack", "raid", "scout", "power"), "enemy_base"),
    **dict.fromkeys(("defend", "guard", "gather", "fortify", "sell"), "our_base"),
}
_UNITS = ("infantry", "vehicle", "air", "naval")
_MORE, _LESS = ("at_least", "least_share", "only", "build", "fortify"), ("none", "at_most", "most_share", "sell")
_FORWARD, _BACK = ("attack", "press", "raid"), ("hold", "come_home")

Kinds = frozenset[str]


def names_in(order: StandingOrder) -> Iterator[str]:
    """The roles, arms and types that it names."""
    for when in filter(None, (order.when, order.until)):
        yield from (name for comparison in when.comparisons for name in comparison.of)
    match order:
        case LimitOrder():
            yield from order.of
        case BuildOrder():
            yield from (item.of for item in order.items)
        case PostureOrder():
            yield from order.first
        case TaskOrder():
            yield from (*order.who, *(() if order.do == "power" else order.target))


@dataclass(frozen=True)
class OrderClaim:
    """One thing that an order asks."""

    verb: str
    about: Kinds = frozenset()
    terms: tuple[object, ...] = ()
    """The other values that must be equal for two claims to match."""
    numbers: tuple[float, ...] = ()
    share: float = 0.0
    timing: tuple[object, ...] = ()
    thresholds: tuple[float, ...] = ()
    """The numbers of its conditions."""

    def matches(self, meant: "OrderClaim", vague: float) -> bool:
        if (self.verb, self.about, self.terms, self.timing) != (meant.verb, meant.about, meant.terms, meant.timing):
            return False
        pairs = zip((*self.numbers, *self.thresholds), (*meant.numbers, *meant.thresholds), strict=True)
        slack = max(_SHARE_SLACK, vague * meant.share) + 1e-9 if meant.share else 0
        return abs(self.share - meant.share) <= slack and all(abs(a - b) <= vague * b for a, b in pairs)

    def opposes(self, meant: "OrderClaim") -> bool:
        def against(one: Sequence[str], other: Sequence[str]) -> bool:
            return (self.verb in one and meant.verb in other) or (self.verb in other and meant.verb in one)

        if against(_MORE, _LESS):
            return bool(self.about & meant.about)
        if against(("keep_out",), (*_FORWARD, "gather", "defend", "scout")):
            return self.terms[:1] == meant.terms[:1]
        if against(("hold_power",), ("power",)):
            hold, use = (self, meant) if meant.verb == "power" else (meant, self)
            return hold.about in use.terms
        if self.verb in _FORWARD and meant.verb in _FORWARD:
            return _waits(meant) and not self.timing
        return against(_FORWARD, _BACK) and not (self.verb in _BACK and _waits(meant))


def _waits(claim: OrderClaim) -> bool:
    return bool(claim.timing and claim.timing[0])


class OrderComparer:
    """Compares readings for one faction. The words of each set in `alike` count as one.

    Times are rounded to a multiple of `tick_step`.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        faction: str,
        alike: Iterable[Sequence[str]] = (),
        vague: float = 0,
        tick_step: int = 1,
    ) -> None:
        self._catalogue, self._vague, self._tick_step = catalogue, vague, tick_step
        self._ours, self._theirs = (set(TechTree(catalogue, side).possible) for side in (faction, ENEMY_FACTION))
        self._same = {word: words[0] for words in alike for word in words}

    def agree(self, read: Sequence[StandingOrder], meant: Sequence[StandingOrder]) -> bool:
        return not any(self._differences(read, meant))

    def reverses(self, read: Sequence[StandingOrder], meant: Sequence[StandingOrder]) -> bool:
        """Whether something that was not meant asks for the opposite of something that was."""
        extra, missing = self._differences(read, meant)
        kept = [claim for claim in self.claims(meant) if claim not in missing]
        return any(
            any(claim.opposes(other) for other in (*missing, *kept))
            and not any((claim.verb, claim.about, claim.timing) == (it.verb, it.about, it.timing) for it in missing)
            for claim in extra
        )

    def falls_short(
        self, before: Sequence[StandingOrder], read: Sequence[StandingOrder], meant: Sequence[StandingOrder]
    ) -> bool:
        """Whether the change from `before` to `read` is incomplete, but contains nothing that was not meant."""
        old, new, wanted = (_pieces(self.claims(orders)) for orders in (before, read, meant))
        extra, missing = self._unmatched(new, wanted)
        added, lost = self._unmatched(new, old, exactly=True)
        spoilt = any(one.matches(other, self._vague) for one in lost for other in missing)
        return bool(extra or missing) and not spoilt and not any(one in added for one in extra)

    def claims(self, orders: Sequence[StandingOrder]) -> list[OrderClaim]:
        claims: list[OrderClaim] = []
        verbs: dict[int, str] = {}
        last_build = 0
        for order in _with_expansions_placed(orders):
            parts = list(self._parts(order))
            verbs[order.id] = parts[0].verb if parts else ""
            follows_build = isinstance(order, BuildOrder) and order.after == last_build
            timing, thresholds = self._timing(order.model_copy(update={"after": 0}) if follows_build else order, verbs)
            last_build = order.id if isinstance(order, BuildOrder) else last_build
            for part in parts:
                claims = _with(claims, replace(part, timing=timing, thresholds=thresholds))
        return claims

    def _differences(
        self, read: Sequence[StandingOrder], meant: Sequence[StandingOrder]
    ) -> tuple[list[OrderClaim], list[OrderClaim]]:
        """What was read and not meant, and what was meant and not read."""
        return self._unmatched(self.claims(read), self.claims(meant))

    def _unmatched(
        self, read: Sequence[OrderClaim], meant: Sequence[OrderClaim], exactly: bool = False
    ) -> tuple[list[OrderClaim], list[OrderClaim]]:
        extra, missing = list(read), []
        for claim in meant:
            fitting = (one for one in extra if (one == claim if exactly else one.matches(claim, self._vague)))
            if found := next(fitting, None):
                extra.remove(found)
            else:
                missing.append(claim)
        return extra, missing

    def _word(self, word: str) -> str:
        return self._same.get(word, word)

    def _kinds(self, names: Iterable[str], theirs: bool = False) -> Kinds:
        """Return the types that the faction can have under these names, or all types with these names if it can have
        none.
        """
        found: set[str] = set()
        for name in map(self._word, names):
            try:
                kinds = set(self._catalogue.kinds("siege" if name == "artillery" else name))
            except InputError:
                found.add(name)
                continue
            own = kinds & (self._theirs if theirs else self._ours)
            found.update(self._catalogue.types[kind].name for kind in own or kinds)
        return frozenset(found)

    def _timing(self, order: StandingOrder, verbs: dict[int, str]) -> tuple[tuple[object, ...], tuple[float, ...]]:
        def spelt(when: When | None, after: int = 0) -> list[tuple[tuple[object, ...], float]]:
            found: list[tuple[tuple[object, ...], float]] = []
            for it in when.comparisons if when else ():
                about = sorted(self._kinds(it.of, theirs=it.gauge.startswith(("enemy", "intruders"))))
                gauge = "enemy_seen" if (it.gauge, it.sign, it.value) == ("enemy_count", ">=", 1) else it.gauge
                either = bool(when and when.any and len(when.comparisons) > 1)
                value = round(it.value / self._tick_step) * self._tick_step if gauge == "tick" else it.value
                if (gauge, it.sign) != ("tick", ">=") or value:
                    found.append(((gauge, about, self._word(it.where), verbs.get(it.order), it.sign, either), value))
            if after:
                found.append((("order_done", [], "", verbs.get(after), ">=", False), 1))
            return sorted(found, key=repr)

        start, end = spelt(order.when, order.after), spelt(order.until)
        timing = tuple([terms for terms, _ in part] for part in (start, end)) if start or end else ()
        return timing, tuple(value for _, value in (*start, *end))

    def _parts(self, order: StandingOrder) -> Iterator[OrderClaim]:
        match order:
            case LimitOrder():
                yield from self._limits(order)
            case BuildOrder():
                steps = tuple(self._kinds([item.of]) for item in order.items)
                yield _build(list(zip(steps, (item.count for item in order.items), strict=True)))
            case PostureOrder():
                if order.stance:
                    yield self._stance(order.stance)
                if order.odds is not None:
                    yield OrderClaim("odds", numbers=(order.odds,))
                if order.first:
                    yield OrderClaim("first", self._kinds(order.first, theirs=True))
                yield from (OrderClaim("keep_out", terms=(self._word(place),)) for place in order.keep_out)
                yield from (OrderClaim("hold_power", self._kinds([power])) for power in order.hold_powers)
            case TaskOrder():
                yield from self._task(order)

    def _limits(self, order: LimitOrder) -> Iterator[OrderClaim]:
        about = self._kinds(order.of)
        if 0 in (order.at_most, order.most_share):
            yield OrderClaim("none", about)
        for verb, count in (("at_least", order.at_least), ("at_most", order.at_most)):
            if count:
                yield OrderClaim(verb, about, numbers=(count,))
        if order.least_share:
            yield OrderClaim("only" if order.least_share == 1 else "least_share", about, share=order.least_share)
        if order.most_share and order.most_share < 1:
            yield OrderClaim("most_share", about, share=order.most_share)

    def _stance(self, stance: str) -> OrderClaim:
        return OrderClaim(self._word(stance), terms=("enemy_base" if stance in _FORWARD else "our_base",))

    def _task(self, order: TaskOrder) -> Iterator[OrderClaim]:
        do = self._word(order.do)
        target = self._kinds(order.target, theirs=order.do in ("attack", "raid", "capture"))
        who = frozenset() if self._kinds(order.who) >= self._kinds(_UNITS[:2]) else self._kinds(order.who)
        where, count = order.where or _USUAL_PLACE.get(order.do, ""), order.count
        share = 0 if order.share == 1 else order.share
        if order.do == "capture":
            who -= self._kinds(["engineer"])
            if target == self._kinds(["derrick"]):
                target, where = frozenset(), where if "derrick" in where else f"derrick near {where or 'our_base'}"
        if order.do == "raid" and target <= self._kinds(["harvester"]) and (target or where == "ore near enemy_base"):
            target, where = frozenset(), "ore near enemy_base" if where == "enemy_base" else where
        if order.do in ("capture", "scout", "expand") and count == 1:
            count = 0
        where = self._word(where if " near " in where or where not in ("ore", "derrick") else f"{where} near our_base")
        if not (who or count or share or order.via or order.ride):
            if do in _FORWARD and where == "enemy_base":
                yield self._stance(do)
                yield from [OrderClaim("first", target)] if target else ()
                return
            if order.do in ("defend", "gather") and where == "our_base" and not target:
                yield self._stance("come_home")
                return
        about, other = (target, who) if do in ("fortify", "sell") else (who, target)
        yield OrderClaim(do, about, (where, other, self._word(order.via), order.ride), (count, order.keep), share)


def _with_expansions_placed(orders: Sequence[StandingOrder]) -> Iterator[StandingOrder]:
    """Replace the place `expansion` with the place of the latest order to expand, if that names one."""
    site = ""

    def placed(place: str) -> str:
        feature, anchor = parts_of(place)
        if not site or anchor != "expansion":
            return place
        return f"{feature} near {parts_of(site)[1]}" if feature else site

    def placed_in(when: When | None) -> When | None:
        if when is None:
            return None
        comparisons = tuple(it.model_copy(update={"where": placed(it.where)}) for it in when.comparisons)
        return when.model_copy(update={"comparisons": comparisons})

    for order in orders:
        keys: dict[str, object] = {"when": placed_in(order.when), "until": placed_in(order.until)}
        if isinstance(order, PostureOrder):
            keys["keep_out"] = tuple(map(placed, order.keep_out))
        if isinstance(order, TaskOrder):
            keys.update(where=placed(order.where), via=placed(order.via))
            site = placed(order.where) if order.do == "expand" else site
        yield order.model_copy(update=keys)


def _pieces(claims: Iterable[OrderClaim]) -> list[OrderClaim]:
    """Split the claims so that each build step, and each type that is banned or shot first, is separate."""
    pieces: list[OrderClaim] = []
    for claim in claims:
        if claim.verb == "build":
            steps = zip(claim.terms, claim.numbers, strict=True)
            pieces += (replace(claim, about=frozenset(), terms=(kinds,), numbers=(count,)) for kinds, count in steps)
        elif claim.verb in ("none", "first"):
            pieces += (replace(claim, about=frozenset([kind])) for kind in claim.about)
        else:
            pieces.append(claim)
    return pieces


def _build(steps: Sequence[tuple[object, float]]) -> OrderClaim:
    runs = [(kinds, sum(count for _, count in run)) for kinds, run in groupby(steps, key=lambda step: step[0])]
    about = frozenset(name for kinds, _ in runs if isinstance(kinds, frozenset) for name in kinds)
    return OrderClaim("build", about, tuple(kinds for kinds, _ in runs), tuple(count for _, count in runs))


def _with(claims: list[OrderClaim], new: OrderClaim) -> list[OrderClaim]:
    """Add a claim.

    Bans accumulate and build orders are appended. A later stance, or bound on the same things, replaces the earlier.
    """
    for old in claims:
        if (old.timing, old.thresholds) != (new.timing, new.thresholds):
            continue
        rest = [claim for claim in claims if claim is not old]
        if old.verb == new.verb == "none":
            return [*rest, replace(new, about=old.about | new.about)]
        if old.verb == new.verb == "build":
            joined = _build(list(zip(old.terms + new.terms, old.numbers + new.numbers, strict=True)))
            return [*rest, replace(joined, timing=new.timing, thresholds=new.thresholds)]
        stances = all(claim.verb in (*_FORWARD, *_BACK) and len(claim.terms) == 1 for claim in (old, new))
        bounds = new.verb in ("at_least", "at_most", "least_share", "most_share")
        if stances or (bounds and (old.verb, old.about) == (new.verb, new.about)):
            return [*rest, new]
    return [*claims, new]
