"""A briefing as an observation: the situation report in numbers, and in the words that a model is given."""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, get_args

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory

from battlefield.vocabulary import ROLE_NAMES, ROLES
from bridge.match import FACTIONS
from operational.doctrine.model import ARMY_ARMS, Stance
from operational.records import EventKind
from operational.situation.assessment import Situation
from operational.situation.events import PHASES
from operational.staff.briefing import Briefing
from operational.staff.llm.situation_report import situation_report
from stavka.env.actions import ACTIONS, action_of

Observation = dict[str, Any]
_Measure = Callable[[Situation], float]

_LETTERS = string.digits + string.ascii_letters + string.punctuation + " \n"
_MAX_REPORT_CHARACTERS = 10_000
_QUEUES = ("Building", "Defense", "Infantry", "Vehicle", "Aircraft", "Ship")
_HOLDERS = ("ours", "enemy", "contested")
_EVENTS = tuple(kind for kind in get_args(EventKind) if kind != "notice")
_CREDITS, _COUNT = 5000, 5
_HALF_SCALE = {
    "tick": 12_000,
    "opponents": 1,
    "money": _CREDITS,
    "income": 5,
    "power_provided": 500,
    "power_drained": 500,
    "enemy_army": _CREDITS,
    "destroyed": _CREDITS,
    "lost": _CREDITS,
    "enemy_buildings_destroyed": _COUNT,
}
"""For each quantity, the amount that is scaled to 0.5."""


def _scaled(amount: float, half: float) -> float:
    return max(0, amount) / (max(0, amount) + half)


def _measures() -> Iterator[tuple[str, _Measure]]:
    def amount(name: str, half: float, read: _Measure) -> tuple[str, _Measure]:
        return name, lambda now: _scaled(read(now), half)

    def one_of(key: str, option: str) -> tuple[str, _Measure]:
        return f"{key}.{option}", lambda now: getattr(now, key) == option

    def by_arm(arm: str) -> Iterator[tuple[str, _Measure]]:
        yield amount(f"army.{arm}", _CREDITS, lambda now: now.army[arm])
        yield amount(f"destroyed.{arm}", _CREDITS, lambda now: now.exchanges[arm].destroyed)
        yield amount(f"lost.{arm}", _CREDITS, lambda now: now.exchanges[arm].lost)

    def count(name: str, role: str, *keys: str) -> tuple[str, _Measure]:
        return amount(f"{name}.{role}", _COUNT, lambda now: sum(getattr(now, key).get(role, 0) for key in keys))

    def queue(name: str) -> tuple[str, _Measure]:
        return f"queue.{name.lower()}", lambda now: bool(now.queues.get(name))

    def held(holder: str) -> tuple[str, _Measure]:
        def share(now: Situation) -> float:
            worth = sum(region.worth for region in now.regions if region.holder == holder)
            return worth / (sum(region.worth for region in now.regions) or 1)

        return f"regions.{holder}", share

    yield from (amount(key, half, attrgetter(key)) for key, half in _HALF_SCALE.items())
    yield from ((key, attrgetter(key)) for key in ("economy_in_crisis", "land_route", "water_share"))
    yield amount("army", _CREDITS, lambda now: sum(now.army.values()))
    for key, options in (("phase", PHASES), ("faction", FACTIONS), ("enemy_stance", get_args(Stance))):
        yield from (one_of(key, option) for option in options)
    yield from (measure for arm in ARMY_ARMS for measure in by_arm(arm))
    yield from (count("ours", role, "units", "buildings") for role in ROLE_NAMES)
    yield from (count("enemy", role, "enemy_units", "enemy_buildings") for role in ROLE_NAMES)
    yield from (count("ever_seen", role, "enemies_ever_seen") for arm in ARMY_ARMS for role in ROLES[arm])
    yield from map(queue, _QUEUES)
    yield from map(held, _HOLDERS)
    yield amount("enemy_defences", _CREDITS, lambda now: sum(region.defences for region in now.regions))
    yield amount("avenues", 1, lambda now: len(now.avenues))
    yield amount("distance", 100, lambda now: min((avenue.cells for avenue in now.avenues), default=0))
    yield "offensive.under_way", lambda now: bool(now.offensive and now.offensive.outcome == "under_way")
    yield "offensive.taken", lambda now: now.offensive.taken if now.offensive else 0


_MEASURES = dict(_measures())
NUMBERS = (*_MEASURES, *(f"event.{kind}" for kind in _EVENTS), *(f"doctrine.{name}" for name in ACTIONS))
"""The name of each of an observation's numbers."""


def observation_of(briefing: Briefing) -> Observation:
    now = briefing.situation
    measured = [measure(now) if now else 0 for measure in _MEASURES.values()]
    events = [bool(briefing.happened(kind)) for kind in _EVENTS]
    numbers = np.array([*measured, *events, *action_of(briefing.doctrine)], np.float32).clip(0, 1)
    report = re.sub(r"[^ -~\n]", lambda odd: ascii(odd[0])[1:-1], situation_report(briefing))
    return {"numbers": numbers, "report": report[:_MAX_REPORT_CHARACTERS]}


def observation_space() -> spaces.Dict:
    numbers = spaces.Box(0, 1, (len(NUMBERS),), np.float32)
    return spaces.Dict({"numbers": numbers, "report": _Report(_MAX_REPORT_CHARACTERS, charset=_LETTERS)})


class _Report(spaces.Text):
    """`AsyncVectorEnv` decodes a plain `Text` from shared memory once, at its start, and so never sees a report."""


class _SharedReports(Sequence[str]):
    """Decodes whenever it is read. A copy, which is what a vector environment hands out, is a plain tuple."""

    def __init__(self, decode: Callable[[], tuple[str, ...]]) -> None:
        self._decode = decode

    def __getitem__(self, index: Any) -> Any:
        return self._decode()[index]

    def __len__(self) -> int:
        return len(self._decode())

    def __deepcopy__(self, _: object) -> tuple[str, ...]:
        return self._decode()


@read_from_shared_memory.register(_Report)
def _read_reports(space: _Report, shared_memory: Any, n: int = 1) -> _SharedReports:
    return _SharedReports(lambda: tuple(read_from_shared_memory.dispatch(spaces.Text)(space, shared_memory, n)))
