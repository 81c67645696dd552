"""Turns who goes, where and by which way into tasks."""

import itertools
from collections.abc import Iterator
from typing import Any

from operational.doctrine.names import besides, covers
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Group, Groups
from operational.language.phrases.places import Place, Places
from operational.language.phrases.vocabulary import noun
from operational.language.verbs.effects import Effect, amount, order


def are(groups: Groups, *names: str) -> bool:
    return bool(groups) and all(group.nouns and covers(names, group.names) for group in groups)


def whole_army(who: Groups) -> bool:
    return all(not group.nouns and not group.measured and group.degree != "some" for group in who)


def names_of(groups: Groups, *owners: str) -> tuple[str, ...]:
    """Of things that are named without an amount, and with none but these owners."""
    require(all(group.owner in ("", *owners) and group.count in (None, 1) and not group.share for group in groups))
    require(all(group.degree in ("", "only") and not (group.excepted or group.keep or group.bound) for group in groups))
    return tuple(dict.fromkeys(name for group in groups for name in group.names))


def tasks(do: str, who: Groups, where: Places, via: Places = (), each: str = "", **keys: Any) -> list[Effect]:
    """One for each party, place and way. Unless "each" is said, a party is split between the places or the ways."""
    require(len(where) <= 1 or len(via) <= 1)
    require(where or not via or do in ("raid", "capture"))
    routes = list(itertools.product(where or [Place()], via or [Place()]))
    return [
        order("task", do=do, where=place.name, via=way.avenue or way.name, **keys, **party | part)
        for party in _parties(who)
        for (place, way), part in zip(routes, _parts(party, len(routes), do, bool(each)), strict=True)
    ]


def _parts(party: dict[str, Any], ways: int, do: str, each: bool) -> list[dict[str, Any]]:
    count, share = party.get("count", 0), party.get("share", 0)
    if count >= ways and not each:
        return [{"count": (count + ways - 1 - index) // ways} for index in range(ways)]
    if ways > 1 and not count and not (each and share) and do in ("attack", "defend", "gather"):
        return [{"share": round((share or 1) / ways, 2)}] * ways
    return [{}] * ways


def _parties(who: Groups) -> Iterator[dict[str, Any]]:
    """The `who`, `count` and `share` of each task. Units that are named without an amount go as one party."""
    uncounted: tuple[str, ...] = ()
    for group in who:
        require(not are((group,), "harvester"))
        require(group.owner in ("", "our", "my") and not any(one.fixed for one in group.nouns))
        require(group.degree in ("", "only", "some") and not group.keep and group.bound in ("", "exactly", "at_least"))
        require((group.upper or not group.level) and 0 not in (group.count, group.share))
        if (count := _count(group)) or group.share:
            yield {"who": _names(group), "count": count, "share": group.share or 0}
        else:
            uncounted += _names(group)
    if uncounted or whole_army(who):
        yield {"who": uncounted}


def _count(group: Group) -> int:
    if group.degree == "some" and not group.count:
        return int(amount("counts", "troops"))
    just_one = bool(group.nouns) and not (group.plural or group.definite or group.share or group.owner)
    return group.count or int(just_one)


def _names(group: Group) -> tuple[str, ...]:
    if not group.excepted:
        return group.names
    whole = group.names or ("infantry", "vehicle")
    left = besides(whole, [one.name for one in group.excepted])
    require(left)
    return tuple(name for name in left if name in whole or noun(name).kind == "troops")
