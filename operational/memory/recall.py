"""From all that a memory holds to the little that bears on one match."""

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

_MOST_MATCHES = 40
"""Against this opponent. Older ones would weigh next to nothing."""
_MOST_OTHERS = 200
_LEAST_WEIGHT = 1e-6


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


def recall(entries: Sequence[MemoryEntry], occasion: MatchContext, config: OperationalConfig) -> Recollection:
    """The same entries, oldest first, and the same occasion give the same."""
    memory, theirs = config.memory, [entry for entry in entries if occasion.is_against(entry)]
    past, encounters = [], [(entry.encounter, entry.ground) for entry in theirs if entry.encounter][-_MOST_MATCHES:]
    for age, (encounter, ground) in enumerate(reversed(encounters)):
        weight = memory.recency**age * (1 if ground == occasion.ground else memory.other_ground)
        past.append(
            WeightedMatch(encounter, max(_LEAST_WEIGHT, weight * (memory.won if encounter.result == "win" else 1)))
        )
    apt = sorted(theirs, key=lambda entry: entry.ground == occasion.ground)[::-1]
    known = Recollection(
        results=tuple(encounter.result for encounter, _ in encounters if encounter.result != "error"),
        edge=occasion.edge,
        enemy=expected(past, occasion.cells, memory),
        returns=usual_returns(past),
        lessons=tuple(dict.fromkeys(entry.lesson for entry in apt if entry.lesson))[: memory.lessons],
    )
    return known.model_copy(update={"course": _course(entries, known, occasion, config)})


def _course(
    entries: Sequence[MemoryEntry], known: Recollection, now: MatchContext, config: OperationalConfig
) -> Choices:
    """The opening that is drawn highest, with those of its precautions that are called for and drawn above nothing."""
    offered, bandit, seen = repertoire(), config.bandit, traits(known.enemy, config.memory)
    arms = {name: Arm(gambit.against(seen)) for name, gambit in offered.openings.items()}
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
        Choices(opening=opening, precautions=tuple(name for name in useful if name not in gambit.without))
        for opening, gambit in offered.openings.items()
    )
    return max(courses, key=lambda course: sum(worth[name] for name in (course.opening, *course.precautions)))


def _attempts(
    entries: Sequence[MemoryEntry], now: MatchContext, arms: dict[str, Arm], config: OperationalConfig
) -> list[Attempt]:
    """The decided matches in which the staff had a free hand, the latest first."""
    prospects = {**repertoire().openings, **repertoire().precautions}
    attempts: list[Attempt] = []
    ages: Counter[object] = Counter()
    room = {True: _MOST_MATCHES, False: _MOST_OTHERS}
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
        weight = max(_LEAST_WEIGHT, config.bandit.recency ** ages[rival])
        attempts.append(
            Attempt(choices, margin, weight, rival, (encounter.edge, round(encounter.level)), entry.ground, entry.map)
        )
        ages[rival] += 1
        room[ours] -= 1
    return attempts
