"""The after-action report, and its text for a person or a model."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from pydantic import BaseModel, ConfigDict

from battlefield.vocabulary import ROLES
from bridge.messages import Result
from groundwork.problems import plain
from operational.doctrine.names import counted, plural, singular
from operational.doctrine.wording import clock
from operational.memory.entries import Attack, OpponentProfile, Returns
from operational.order_log import WHOSE
from operational.records import OrderRecord

_MOST_ROLES, _MOST_BUILDINGS, _MOST_CHARACTERS = 4, 6, 400
_LEAST_REPORTED_SHARE = 0.04
"""Of what we fielded, the least share that a role must have cost or destroyed."""
_REPORTED_BUILDINGS = ("barracks", "factory", "airfield", "shipyard", "radar", "tech", "superweapon", *ROLES["defence"])
_ENDINGS = {
    "waiting": "was still waiting",
    "under_way": "stood to the end",
    "done": "was done at {}",
    "failed": "failed at {}",
    "impossible": "proved impossible at {}",
    "withdrawn": "was withdrawn at {}",
}

Time = Callable[[int], str]


class TurningPoint(BaseModel):
    """A stretch in which the fighting went one way."""

    start: int
    end: int
    region: str
    destroyed: int
    lost: int
    buildings: dict[str, int]
    """The key ones that its loser lost."""


class AfterAction(BaseModel):
    """The report on one match. It knows what we saw; only the totals are the game's. `str` gives it as text."""

    model_config = ConfigDict(frozen=True)

    result: Result | None
    """None if the recording ends before the match did."""
    ticks: int
    map: str
    opponent: str
    destroyed: int
    lost: int
    enemy: OpponentProfile
    attacks: int
    """In all. `enemy` has the first, and the costliest others."""
    first_attack_region: str
    our_first_attack: int | None
    turning_points: list[TurningPoint]
    returns: Returns
    orders: list[OrderRecord]

    def __str__(self) -> str:
        return as_text(self)


def as_text(report: AfterAction) -> str:
    ending = f"{report.result} at" if report.result else "the recording ends at"
    head = f"After action: {ending} {clock(report.ticks)}, against {report.opponent} on {report.map or 'its map'}."
    orders = ["Orders:", *(f"  {_ending(order)}" for order in report.orders)] if report.orders else []
    lines = [head, *_battle(report, clock), *(orders or ["No orders were given."])]
    return "\n".join("  " * line.startswith("  ") + plain(line, _MOST_CHARACTERS) for line in lines)


def for_a_model(report: AfterAction) -> str:
    """In ticks, and without a word that a player or a map's maker could have written."""
    return "\n".join([f"Result: {report.result} at tick {report.ticks}.", *_battle(report, "tick {}".format)])


def _battle(report: AfterAction, time: Time) -> Iterator[str]:
    enemy = report.enemy
    ours = "Our army never set out" if report.our_first_attack is None else "Our army set out at {}"
    totals = f"We destroyed {report.destroyed:,} credits and lost {report.lost:,}."
    yield f"{totals} {ours.format(time(report.our_first_attack or 0))}." if report.result else totals
    yield from _opening(report, time)
    if enemy.massed:
        yield f"They massed: {_shares(enemy.massed)}, of {sum(enemy.massed.values()):,} credits seen."
    if enemy.killers:
        yield f"We lost most to: {_shares(enemy.killers)}."
    yield "Turning points:" if report.turning_points else "No fight turned the battle."
    yield from (f"  {_turn(point, time)}" for point in report.turning_points)
    yield from _returns(report)


def _opening(report: AfterAction, time: Time) -> Iterator[str]:
    seen, attacks = report.enemy.first_seen, report.enemy.attacks
    if not seen:
        yield "The enemy was never seen."
        return
    for title, roles, most in (
        (
            "Their first units seen",
            [role for role in seen if role in report.enemy.massed.keys() - _REPORTED_BUILDINGS],
            _MOST_ROLES,
        ),
        ("Their buildings seen", [role for role in seen if role in _REPORTED_BUILDINGS], _MOST_BUILDINGS),
    ):
        if roles:
            yield f"{title}: {', '.join(f'{singular(role)} at {time(seen[role])}' for role in roles[:most])}."
    if not attacks:
        yield "They never attacked our base or our ore trucks."
        return
    yield f"Their first attack: {_attack(attacks[0], time, report.first_attack_region)}"
    if (worst := max(attacks, key=lambda attack: attack.harm)) is not attacks[0]:
        yield f"The costliest of their {report.attacks}: {_attack(worst, time)}"


def _attack(attack: Attack, time: Time, region: str = "") -> str:
    target = "our base" if attack.target == "base" else "our ore trucks"
    return (
        f"at {time(attack.tick)}, on {target}{f' by the {region}' * bool(region)}, with {_counts(attack.forces)} "
        f"({attack.worth:,} credits). It cost us {attack.harm:,}."
    )


def _turn(point: TurningPoint, time: Time) -> str:
    ours = point.destroyed >= point.lost
    text = f"{time(point.start)} to {time(point.end)}{f', in the {point.region}' * bool(point.region)}, "
    text += f"{'our' if ours else 'their'} way: we destroyed {point.destroyed:,} and lost {point.lost:,}."
    return f"{text} {'They' if ours else 'We'} lost {_counts(point.buildings)}." if point.buildings else text


def _returns(report: AfterAction) -> Iterator[str]:
    ours = report.returns
    least = _LEAST_REPORTED_SHARE * sum(ours.fielded.values())
    parts: dict[str, list[str]] = {"Paid": [], "Did not pay": []}
    for role, credits in ours.fielded.items() if report.destroyed or report.lost else ():
        destroyed, lost = ours.destroyed.get(role, 0), ours.lost.get(role, 0)
        if max(credits, destroyed) >= least:
            said = (
                f"destroyed {destroyed:,}, lost {lost:,}" if destroyed or lost else f"{credits:,} spent, never fought"
            )
            parts["Paid" if destroyed > lost else "Did not pay"].append(f"{plural(role)} ({said})")
    yield from (f"{title}: {', '.join(roles[:_MOST_ROLES])}." for title, roles in parts.items() if roles)


def _ending(order: OrderRecord) -> str:
    whose = WHOSE[order.by]
    why = f": {order.reason.rstrip('.')}" if order.reason and order.status != "under_way" else ""
    return (
        f"{whose} {order.id} ({order.meaning or order.text}) {_ENDINGS[order.status].format(clock(order.since))}{why}."
    )


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(role, count) for role, count in islice(counts.items(), _MOST_ROLES)) or "nothing known"


def _shares(credits: Mapping[str, int]) -> str:
    total = sum(credits.values()) or 1
    return ", ".join(f"{plural(role)} {amount / total:.0%}" for role, amount in islice(credits.items(), _MOST_ROLES))
