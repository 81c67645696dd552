"""Selects from the memory what matters for one match, and chooses the opening and precautions."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from operational.config import OperationalConfig
from operational.memory.bandit import Arm, Attempt, worths
from operational.memory.entries import Choices, MapKind, MemoryEntry, Recollection
from operational.memory.expectation import WeightedMatch, expected, traits, usual_returns
from operational.memory.precautions import called_for
from operational.memory.repertoire import repertoire

_MAX_MATCHES = 40
"""The most matches against this opponent that are used. Older ones would have almost no weight."""
_MAX_OTHER_MATCHES = 200
_MIN_WEIGHT = 1e-6


@dataclass(frozen=True)
class MatchContext:
    """The match that is about to begin."""

    opponent: str
    engine: str
    ground: MapKind
    cells: int = 0
    edge: float = 1
    seed: int = 1

    def is_against(self, entry: MemoryEntry) -> bool:
        return _rival(entry) == _rival(self)


def _rival(of: MemoryEntry | MatchContext) -> tuple[str, str]:
    return of.engine, of.opponent.casefold()


def recall(entries: Sequence[MemoryEntry], context: MatchContext, config: OperationalConfig) -> Recollection:
    """`entries` are oldest first. The result depends only on the arguments."""
    memory, theirs = config.memory, [entry for entry in entries if context.is_against(entry)]
    past, encounters = [], [(entry.encounter, entry.ground) for entry in theirs if entry.encounter][-_MAX_MATCHES:]
    for age, (encounter, ground) in enumerate(reversed(encounters)):
        weight = memory.recency**age * (1 if ground == context.ground else memory.other_ground)
        past.append(
            WeightedMatch(encounter, max(_MIN_WEIGHT, weight * (memory.won if encounter.result == "win" else 1)))
        )
    relevant = sorted(theirs, key=lambda entry: entry.ground == context.ground)[::-1]
    known = Recollection(
        results=tuple(encounter.result for encounter, _ in encounters if encounter.result != "error"),
        edge=context.edge,
        enemy=expected(past, context.cells, memory),
        returns=usual_returns(past),
        lessons=tuple(dict.fromkeys(entry.lesson for entry in relevant if entry.lesson))[: memory.lessons],
    )
    return known.model_copy(update={"course": _choose(entries, known, context, config)})


def _choose(
    entries: Sequence[MemoryEntry], known: Recollection, now: MatchContext, config: OperationalConfig
) -> Choices:
    """The opening with the highest sampled value, and the precautions that apply and have a positive one."""
    offered, bandit, seen = repertoire(), config.bandit, traits(known.enemy, config.memory)
    arms = {name: Arm(opening_rule.against(seen)) for name, opening_rule in offered.openings.items()}
    arms |= {name: Arm(one.against(seen), bandit.precaution) for name, one in offered.precautions.items()}
    past = _attempts(entries, now, arms, config)
    draw = random.Random(f"{now.seed}/{sum(entry.encounter is not None for entry in entries if now.is_against(entry))}")
    curiosity = bandit.curiosity * any(one.rival == _rival(now) for one in past)
    worth = worths(arms, past, _rival(now), now.ground, bandit, curiosity, draw)
    last = next((one.encounter for one in reversed(entries) if one.encounter and now.is_against(one)), None)
    if last and last.result == "win" and last.course and last.course.opening in worth:
        worth[last.course.opening] += bandit.loyalty
    useful = [name for name in called_for(known, config) if worth[name] > 0]
    courses = (
        Choices(opening=opening, precautions=tuple(name for name in useful if name not in opening_rule.without))
        for opening, opening_rule in offered.openings.items()
    )
    return max(courses, key=lambda course: sum(worth[name] for name in (course.opening, *course.precautions)))


def _attempts(
    entries: Sequence[MemoryEntry], now: MatchContext, arms: dict[str, Arm], config: OperationalConfig
) -> list[Attempt]:
    """The matches in which the offline staff made all the choices, the latest first."""
    prospects = {**repertoire().openings, **repertoire().precautions}
    attempts: list[Attempt] = []
    ages: Counter[object] = Counter()
    room = {True: _MAX_MATCHES, False: _MAX_OTHER_MATCHES}
    for entry in reversed(entries):
        encounter, ours, rival = entry.encounter, now.is_against(entry), _rival(entry)
        if not (
            encounter
            and encounter.course
            and encounter.course.opening in arms
            and encounter.result != "error"
            and room[ours]
        ):
            continue
        seen = traits(encounter.enemy, config.memory)
        made = [name for name in (encounter.course.opening, *encounter.course.precautions) if name in arms]
        choices = {name: arms[name].prior if ours else prospects[name].against(seen) for name in made}
        margin = encounter.margin - config.bandit.timeout * (encounter.result == "timeout")
        weight = max(_MIN_WEIGHT, config.bandit.recency ** ages[rival])
        attempts.append(
            Attempt(choices, margin, weight, rival, (encounter.edge, round(encounter.level)), entry.ground, entry.map)
        )
        ages[rival] += 1
        room[ours] -= 1
    return attempts
