"""Reads an order back in the order language: parsing these words gives the same order again."""

import re
from collections.abc import Iterable

from operational.doctrine.names import counted, plural, singular
from operational.doctrine.orders import (
    AVENUES,
    POWERS,
    TASKS,
    BuildOrder,
    Comparison,
    LimitOrder,
    PostureOrder,
    StandingOrder,
    TaskOrder,
    When,
    parts_of,
)

TICKS_A_SECOND = 25
_ANCHORS = {"our_base": "our base", "enemy_base": "the enemy base", "ally_base": "our ally's base"}
_STANCES = {
    "attack": "attack with everything",
    "press": "keep attacking, wave after wave",
    "hold": "hold position",
    "come_home": "bring the army home and keep it there",
}
_POWERS = {"recon": "the spy plane", "paratroopers": "paratroopers", "shield": "the Iron Curtain"}
_VERBS = {"gather": "gather at", "expand": "expand to"}


def describe(order: StandingOrder) -> str:
    """Describe an order, in lower case with no stop, as in "raid the ore near the enemy base with 4 light tanks"."""
    if isinstance(order, LimitOrder):
        words = _limit(order)
    elif isinstance(order, BuildOrder):
        words = "build " + ", then ".join(counted(item.of, item.count) for item in order.items)
    elif isinstance(order, PostureOrder):
        words = _posture(order)
    else:
        words = _task(order)
    if order.after:
        words += f", after order {order.after}"
    if isinstance(order, TaskOrder) and order.together_with:
        words += f", together with order {order.together_with}"
    if order.when:
        timed = [(one.gauge, one.sign) for one in order.when.comparisons] == [("tick", ">=")]
        words += (
            f" {'from' if isinstance(order, LimitOrder) else 'at'} {condition(order.when)}"
            if timed
            else f" when {condition(order.when)}"
        )
    return f"{words} until {condition(order.until)}" if order.until else words


def clock(tick: float) -> str:
    minutes, seconds = divmod(round(tick / TICKS_A_SECOND), 60)
    return f"{minutes}:{seconds:02}"


def _exact_clock(tick: float) -> str:
    ticks = round(tick)
    fraction = ticks % TICKS_A_SECOND
    return clock(ticks - fraction) + (f".{100 * fraction // TICKS_A_SECOND:02}" if fraction else "")


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def place(name: str) -> str:
    feature, anchor = parts_of(name)
    anchor = _ANCHORS.get(anchor) or (f"cell {anchor}" if anchor[:1].isdigit() else f"the {anchor}")
    return f"the {feature} near {anchor}" if feature else anchor


def condition(when: When) -> str:
    return _joined((_comparison(one, len(when.comparisons) == 1) for one in when.comparisons), when.any)


def _joined(parts: Iterable[str], either: bool = False) -> str:
    *most, last = list(parts) or [""]
    return f"{', '.join(most)} {'or' if either else 'and'} {last}" if most else last


def many(names: Iterable[str], either: bool = False) -> str:
    """Join names into a list.

    Alternatives get no commas, since "half the tanks, Yaks or MiGs" could be read as two groups.
    """
    return " or ".join(map(plural, names)) if either else _joined(map(plural, names))


def _some(names: tuple[str, ...], count: int, otherwise: str = "units") -> str:
    otherwise = otherwise.removesuffix("s") if count == 1 else otherwise
    return counted(names[0], count) if len(names) == 1 else f"{count} {many(names, either=True) or otherwise}"


def _comparison(one: Comparison, alone: bool) -> str:
    more, value = one.sign == ">=", f"{one.value:,.10g}"
    bound = "at least" if more else "under"
    at = f" at {place(one.where)}" if one.where else ""
    if one.gauge == "tick":
        time = _exact_clock(one.value)
        return time if more and alone else f"it is {'past' if more else 'before'} {time}"
    if one.gauge == "money":
        return f"we have {bound} {value} credits"
    if one.gauge == "odds":
        return f"the odds are {bound} {value} to 1{at}"
    if one.gauge in ("order_done", "order_failed"):
        done, undone = ("is done", "is not done") if one.gauge == "order_done" else ("has failed", "has not failed")
        return f"order {one.order} {done if more else undone}"
    if one.gauge.endswith("_value"):
        whose = "our" if one.gauge == "our_value" else "their"
        return f"{whose} {many(one.of) or 'forces'}{at} are worth {bound} {value} credits"
    some = f"{'at least' if more else 'fewer than'} {_some(one.of, round(one.value))}"
    if one.value == 1 and (one.gauge != "our_count" or not more):
        some = f"{'' if more else 'no '}{many(one.of, either=True) or 'units'}"
    if one.gauge == "intruders":
        return f"our base is attacked by {some}"
    subject = {"our_count": "we have", "enemy_count": "the enemy has", "enemy_seen": "the enemy has shown"}[one.gauge]
    return f"{subject} {some}{' present' * bool(at)}{at}"


def _limit(order: LimitOrder) -> str:
    if order.at_most == 0 or order.most_share == 0:
        return f"build no {many(order.of, either=True)}"
    parts = []
    least, most = order.at_least, order.at_most
    if least is not None and most is not None:
        bound = "exactly" if least == most else f"between {least} and"
        parts.append(f"keep {bound} {_some(order.of, most)}")
    elif least is not None:
        parts.append(f"keep at least {_some(order.of, least)}")
    elif most is not None:
        parts.append(f"have at most {_some(order.of, most)}")
    low, high = order.least_share, order.most_share
    if low == 1:
        parts.append(f"build only {many(order.of)}")
    elif low is not None and high is not None:
        parts.append(f"spend between {_percent(low)} and {_percent(high)} of the army's budget on {many(order.of)}")
    elif low is not None or high is not None:
        bound = f"at least {_percent(low)}" if low is not None else f"at most {_percent(high or 0)}"
        parts.append(f"spend {bound} of the army's budget on {many(order.of)}")
    return _join_parts(parts)


def _posture(order: PostureOrder) -> str:
    parts = [_STANCES[order.stance]] if order.stance else []
    if order.odds is not None:
        parts.append(f"fight only at odds of {order.odds:g} to 1 or better" if order.odds else "never retreat")
    if order.first:
        parts.append(f"shoot {many(order.first)} first")
    if order.keep_out:
        parts.append(f"keep out of {_joined(map(place, order.keep_out))}")
    if order.hold_powers:
        parts.append(f"hold back {_joined(map(_power, order.hold_powers))}")
    return _join_parts(parts)


def _join_parts(parts: list[str]) -> str:
    """Join the parts of one order, as in "hold position, shooting artillery first"."""
    first, *rest = parts
    return ", ".join([first, *(re.sub(r"^((?:never )?\w+)", r"\1ing", part) for part in rest)])


def _power(name: str) -> str:
    return _POWERS.get(name, f"the {name}") if name in POWERS else f"the {singular(name)}"


def _task(order: TaskOrder) -> str:
    words = _task_action(order)
    if order.share:
        words += f" with {_percent(order.share)} of the {many(order.who, either=True) or 'army'}"
    elif order.count and order.do not in ("fortify", "sell"):
        words += f" with {_some(order.who, order.count)}"
    elif order.who:
        words += f" with {many(order.who)}"
    elif order.do == "attack" and order.where in ("", "enemy_base") and not (order.target or order.via or order.ride):
        words += " as one squad"
    if order.ride:
        words += ", in transports"
    if order.via:
        words += f", by the {order.via}" if order.via in AVENUES else f", by way of {place(order.via)}"
    return words


def _task_action(order: TaskOrder) -> str:
    """What a task does, and where."""
    where, target = place(order.where) if order.where else "", many(order.target)
    at = f" at {where}" if where else ""
    if order.do in ("fortify", "sell") and order.count:
        target = _some(order.target, order.count, "defences" if order.do == "fortify" else "buildings")
    if order.do == "power":
        return f"use {_joined(map(_power, order.target or ('nuke',)))}{f' on {where}' if where else ''}"
    if order.do == "fortify":
        return f"fortify {where or 'our base'}{f' with {target}' if target else ''}"
    if order.do == "sell":
        return f"sell {'' if order.count else 'our '}{target}{f' except {order.keep}' if order.keep else ''}{at}"
    if order.do not in TASKS:
        return f"run the {order.do.replace('_', ' ')} mission{at}"
    if target and not (order.target == ("derrick",) and order.where.startswith("derrick")):
        return f"{order.do} {'their' if order.do in ('attack', 'raid') else 'the'} {target}{at}"
    return f"{_VERBS.get(order.do, order.do)} {where}" if where else order.do
