"""The situation report: a briefing as short text for a language model."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from groundwork.files import bounds
from operational.doctrine.model import Doctrine
from operational.doctrine.wording import describe
from operational.match_text import FOR_MODELS
from operational.memory.lessons import lesson_lines
from operational.situation.assessment import Situation
from operational.staff.briefing import Briefing

_LEVELS = ("very low", "low", "medium", "high", "very high")
_LONGEST_LIST = 20
_PIECE = re.compile(rb"[a-z]{1,5}|[^ ]")


def estimate_tokens(text: str) -> int:
    """Overestimate the tokens for any tokenizer: one for up to five letters, and one for every other byte."""
    return len(_PIECE.findall(text.lower().encode(errors="replace")))


def situation_report(briefing: Briefing) -> str:
    """The report. Lists are shortened, and then the last lines dropped, until it fits `model.report_tokens`."""
    lessons = _lessons(briefing)
    limit = briefing.config.model.report_tokens - estimate_tokens(lessons)
    for most in range(_LONGEST_LIST, 0, -1):
        lines = [line for line in _lines(briefing, most) if line]
        if estimate_tokens("\n".join(lines)) <= limit:
            break
    while estimate_tokens("\n".join(lines)) > limit:
        lines.pop()
    return "\n".join(lines) + lessons


def _lessons(briefing: Briefing) -> str:
    """As many lessons from the memory as fit their share of the report, each after a line break."""
    config, text = briefing.config, ""
    lines = lesson_lines(briefing.recalled) if briefing.recalled and briefing.shows_lessons else []
    for line in lines:
        if estimate_tokens(f"{text}\n{line}") <= min(config.memory.lesson_tokens, config.model.report_tokens // 2):
            text += f"\n{line}"
        elif not text:
            break
    return text if text.count("\n") > 1 else ""


def _lines(briefing: Briefing, most: int) -> Iterator[str]:
    def listed(title: str, items: Iterable[str], joint: str = ", ") -> str:
        shown = joint.join(islice(items, most))
        return f"{title}: {shown}." if shown else ""

    yield in_words(briefing.doctrine)
    now = briefing.situation
    if now is None:
        yield "The battle has not begun."
        return
    yield f"Tick {now.tick}, {now.phase} phase. We are {now.faction}. Opponents: {now.opponents}."
    if not briefing.said:  # When there is a line to answer, the question lists the orders in full.
        yield listed("Standing orders", _orders(briefing), "; ")
    yield listed("New events", (event.text for event in reversed(briefing.events)), "; ")
    yield (
        f"Money {now.money}, income {now.income * 1000:.0f} per thousand ticks. "
        f"Power {now.power_provided} made, {now.power_drained} used."
    )
    yield listed("Our army in credits", (f"{arm} {value:.0f}" for arm, value in now.army.items() if value))
    yield from FOR_MODELS.our_forces(now.units, now.buildings, most)
    yield listed("Queues", (f"{name} {_queue(items)}" for name, items in now.queues.items()))
    yield f"Enemy stance: {now.enemy_stance or 'unknown'}. Known enemy army: {now.enemy_army:.0f} credits."
    yield from FOR_MODELS.enemy_forces(now.enemy_units, now.enemy_buildings, most)
    if now.enemies_ever_seen:
        yield f"Enemy fighters seen in all: {FOR_MODELS.counts(now.enemies_ever_seen, most)}."
    for arm, fought in now.exchanges.items():
        if fought.lost or fought.destroyed:
            killers = ", ".join(f"{value:.0f} to {role}" for role, value in fought.killers[: min(most, 3)])
            yield f"Lately our {arm} arm destroyed {fought.destroyed:.0f} credits and lost {killers or 'nothing'}."
    if status := now.offensive:
        yield f"Offensive in {status.region}: {status.outcome}, {status.taken:.0%} taken, due at {status.deadline}."
    yield f"Map: {now.water_share:.0%} water; {'a' if now.land_route else 'no'} land route to the enemy."
    yield listed("Regions (worth, holder)", _regions(now))
    yield listed("Avenues", (f"{way.cells} cells by {' > '.join(way.regions[:most])}" for way in now.avenues), "; ")
    periods = (
        f"{period.name!r} from tick {period.start} destroyed {period.destroyed:.0f} and lost {period.lost:.0f}"
        for period in reversed(briefing.periods)
    )
    yield listed("Doctrines, latest first", periods, "; ")
    earlier = (f"tick {event.tick} {event.text}" for event in reversed(briefing.earlier_events[-4:]))
    yield listed("Earlier events", earlier, "; ")


def _orders(briefing: Briefing) -> Iterator[str]:
    """The orders that are not yet done, the latest first."""
    reports = {report.id: report for report in briefing.reports}
    for order in reversed(briefing.doctrine.orders):
        report = reports.get(order.id)
        if not report or report.status != "done":
            state = ": ".join(filter(None, (report.status, report.reason[:80]))) if report else "waiting"
            yield f"{order.id}, {describe(order)[:160]} ({state})"


def _queue(items: tuple[str, ...]) -> str:
    return "+".join(role for role, _ in Counter(items).most_common(3)) or "idle"


def _regions(now: Situation) -> Iterator[str]:
    for region in sorted(now.regions, key=lambda region: (region.holder == "nobody", -region.worth)):
        yield f"{region.name} ({region.worth:.0f}, {region.holder}{', fortified' if region.defences else ''})"


def in_words(doctrine: Doctrine) -> str:
    """Describe the doctrine with "low" and "high" in place of numbers, which a model would only copy."""
    groups: dict[str, list[str]] = {level: [] for level in (*reversed(_LEVELS), "none")}
    rest = []
    for key, value in doctrine:
        if isinstance(value, int | float):
            limits = bounds(Doctrine.model_fields[key])
            height = (value - limits["ge"]) / (limits["le"] - limits["ge"])
            groups[_LEVELS[min(len(_LEVELS) - 1, int(height * len(_LEVELS)))] if value else "none"].append(key)
        elif isinstance(value, tuple) and value and key != "orders":
            rest.append(f"{key}: {', '.join(value[:3])}")
    levels = [f"{level}: {', '.join(keys)}" for level, keys in groups.items() if keys]
    return f"Doctrine in force, {doctrine.name!r}. {'; '.join([*levels, *rest])}; stance: {doctrine.stance}."
