"""An order in short plain English, as a staff officer would read it back."""

from collections.abc import Iterable

from operational.names import counted, plural, singular
from operational.orders import (
    AVENUES,
    POWERS,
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
_VERBS = {"gather": "gather at", "expand": "expand to", "sell": "sell"}


def describe(order: StandingOrder) -> str:
    """In lower case and without a full stop, such as "raid the ore near the enemy base with 4 light tanks"."""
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
    return _joined(map(plural, names), either)


def _some(names: tuple[str, ...], count: int, otherwise: str = "units") -> str:
    otherwise = otherwise.removesuffix("s") if count == 1 else otherwise
    return counted(names[0], count) if len(names) == 1 else f"{count} {many(names) or otherwise}"


def _comparison(one: Comparison, alone: bool) -> str:
    more, value = one.sign == ">=", f"{one.value:,.10g}"
    bound = "at least" if more else "under"
    at = f" at {place(one.where)}" if one.where else ""
    if one.gauge == "tick":
        return clock(one.value) if more and alone else f"it is {'past' if more else 'before'} {clock(one.value)}"
    if one.gauge == "money":
        return f"we have {bound} {value} credits"
    if one.gauge == "odds":
        return f"the odds are {bound} {value} to 1"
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
        return f"the enemy has {some} at our base"
    subject = {"our_count": "we have", "enemy_count": "the enemy has", "enemy_seen": "the enemy has shown"}[one.gauge]
    return f"{subject} {some}{at}"


def _limit(order: LimitOrder) -> str:
    if order.at_most == 0 or order.most_share == 0:
        return f"build no {many(order.of, either=True)}"
    parts = []
    if order.at_least is not None and order.at_least == order.at_most:
        parts.append(f"keep exactly {_some(order.of, order.at_least)}")
    else:
        if order.at_least is not None:
            parts.append(f"keep at least {_some(order.of, order.at_least)}")
        if order.at_most is not None:
            parts.append(f"have at most {_some(order.of, order.at_most)}")
    if order.least_share == 1:
        parts.append(f"build only {many(order.of)}")
    elif order.least_share is not None:
        parts.append(f"spend at least {order.least_share:.0%} of the army's budget on {many(order.of)}")
    if order.most_share is not None:
        parts.append(f"spend at most {order.most_share:.0%} of the army's budget on {many(order.of)}")
    return _joined(parts)


def _posture(order: PostureOrder) -> str:
    parts = [_STANCES[order.stance]] if order.stance else []
    if order.odds is not None:
        parts.append(f"fight only at odds of {order.odds:g} to 1 or better" if order.odds else "never retreat")
    if order.first:
        parts.append(f"shoot {many(order.first)} first")
    if order.keep_out:
        parts.append(f"keep out of {_joined(map(place, order.keep_out))}")
    return "; ".join(parts)


def _task(order: TaskOrder) -> str:
    where, target = place(order.where) if order.where else "", many(order.target)
    at = f" at {where}" if where else ""
    counts_buildings = order.do in ("fortify", "sell")
    if counts_buildings and order.count:
        target = _some(order.target, order.count, "defences" if order.do == "fortify" else "buildings")
    if order.do == "power":
        powers = (
            _POWERS.get(name, f"the {name}") if name in POWERS else f"the {singular(name)}" for name in order.target
        )
        words = f"use {_joined(powers) or 'the support powers'}{f' on {where}' if where else ''}"
    elif order.do == "fortify":
        words = f"fortify {where or 'our base'}{f' with {target}' if target else ''}"
    elif target and not (order.target == ("derrick",) and order.where.startswith("derrick")):
        whose = {"attack": "their ", "raid": "their ", "sell": "" if order.count else "our "}.get(order.do, "the ")
        words = f"{order.do.replace('_', ' ')} {whose}{target}{at}"
    else:
        words = f"{_VERBS.get(order.do, order.do.replace('_', ' '))} {where}" if where else order.do.replace("_", " ")
    if order.share:
        words += f" with {order.share:.0%} of the {many(order.who) or 'army'}"
    elif order.count and not counts_buildings:
        words += f" with {_some(order.who, order.count)}"
    elif order.who:
        words += f" with {many(order.who)}"
    if order.ride:
        words += ", in transports"
    if order.via:
        words += f", by the {order.via}" if order.via in AVENUES else f", by way of {place(order.via)}"
    return words
