"""The after-action report, and its text for a person or a model."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

from battlefield.vocabulary import ROLES
from bridge.messages import Result
from groundwork.problems import plain
from operational.doctrine.wording import clock
from operational.match_text import FOR_MODELS, FOR_PEOPLE, MAX_ROLES, MatchText
from operational.memory.entries import OpponentProfile, Returns
from operational.order_log import WHOSE
from operational.records import OrderRecord

_MAX_BUILDINGS = 6
_MAX_LINE_CHARACTERS = 400
_REPORTED_BUILDINGS = ("barracks", "factory", "airfield", "shipyard", "radar", "tech", "superweapon", *ROLES["defence"])
_ENDINGS = {
    "waiting": "was still waiting",
    "under_way": "stood to the end",
    "done": "was done at {}",
    "failed": "failed at {}",
    "impossible": "proved impossible at {}",
    "withdrawn": "was withdrawn at {}",
}


class TurningPoint(BaseModel):
    """A period in which one side clearly won the fighting."""

    start: int
    end: int
    region: str
    destroyed: int
    lost: int
    buildings: dict[str, int]
    """The key buildings that the losing side lost, by role."""


class AfterAction(BaseModel):
    """The report on one match; `str` gives it as text. Apart from the totals, it has only what our side saw."""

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
    """How many there were in all. `enemy` has the first, and the most damaging of the others."""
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
    lines = [head, *_battle(report, FOR_PEOPLE), *(orders or ["No orders were given."])]
    return "\n".join("  " * line.startswith("  ") + plain(line, _MAX_LINE_CHARACTERS) for line in lines)


def for_a_model(report: AfterAction) -> str:
    """The same report in ticks. It leaves out all text that a player or a map's author could have written."""
    return "\n".join([f"Result: {report.result} at tick {report.ticks}.", *_battle(report, FOR_MODELS)])


def _battle(report: AfterAction, text: MatchText) -> Iterator[str]:
    totals = f"We destroyed {report.destroyed:,} credits and lost {report.lost:,}."
    if not report.result:
        yield totals
    elif report.our_first_attack is None:
        yield f"{totals} Our army never set out."
    else:
        yield f"{totals} Our army set out at {text.time(report.our_first_attack)}."
    if report.enemy.first_seen:
        yield from _sightings(report.enemy, text)
        yield f"Attacks on our base or our ore trucks: {report.attacks or 'none'}."
    else:
        yield "The enemy was never seen."
    yield from text.attacks(report.enemy, report.first_attack_region)
    yield from text.enemy_army(report.enemy)
    yield "Turning points:" if report.turning_points else "No fight turned the battle."
    yield from (f"  {_turning_point(point, text)}" for point in report.turning_points)
    if report.destroyed or report.lost:
        yield from text.returns(report.returns)


def _sightings(enemy: OpponentProfile, text: MatchText) -> Iterator[str]:
    seen = enemy.first_seen
    units = [role for role in seen if role in enemy.massed and role not in _REPORTED_BUILDINGS][:MAX_ROLES]
    buildings = [role for role in seen if role in _REPORTED_BUILDINGS][:_MAX_BUILDINGS]
    for title, roles in (("Their first units seen", units), ("Their buildings seen", buildings)):
        if roles:
            yield f"{title}: {', '.join(f'{text.singular(role)} at {text.time(seen[role])}' for role in roles)}."


def _turning_point(point: TurningPoint, text: MatchText) -> str:
    ours = point.destroyed >= point.lost
    line = f"{text.time(point.start)} to {text.time(point.end)}{f', in the {point.region}' * bool(point.region)}, "
    line += f"{'our' if ours else 'their'} way: we destroyed {point.destroyed:,} and lost {point.lost:,}."
    return f"{line} {'They' if ours else 'We'} lost {text.counts(point.buildings)}." if point.buildings else line


def _ending(order: OrderRecord) -> str:
    ending = _ENDINGS[order.status].format(clock(order.since))
    why = f": {order.reason.rstrip('.')}" if order.reason and order.status != "under_way" else ""
    return f"{WHOSE[order.by]} {order.id} ({order.meaning or order.text}) {ending}{why}."
