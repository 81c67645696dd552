"""Reads the memory before a match, and adds the match to it afterwards."""

import logging
import threading
from contextlib import suppress
from datetime import datetime

import numpy as np

from battlefield.field import Battlefield
from bridge.messages import Hello, Party
from groundwork.problems import InputError
from operational.config import MemoryConfig
from operational.memory.entries import Choices, MapKind, MemoryEntry, PastMatch, Recollection
from operational.memory.recall import MatchContext, recall
from operational.staff import OfflineStaff
from stavka.after_action import Reviewer
from stavka.after_action.report import for_a_model
from stavka.match.results import MatchResult
from stavka.memory.file import MemoryFile
from stavka.player import Player

PERSON = "player:"
"""The prefix of a human opponent's name."""

log = logging.getLogger(__name__)


class MatchMemory:
    """With `only_people`, a match against bots alone is played as if there were no memory."""

    def __init__(self, file: MemoryFile, *, only_people: bool = False) -> None:
        self._file, self._only_people = file, only_people
        self.reviewer = Reviewer()
        """The player makes it one of its watchers."""

    def recall(self, player: Player, hello: Hello) -> Recollection | None:
        """What is known of this opponent, or None if no memory is used. A live game names the opponent in its hello."""
        if self._only_people and all(party.bot for party in hello.opponents) and hello.opponents:
            return None
        config, field, opponent = player.config.operational, Battlefield(hello), player.match_info.opponent
        names = opponent.split("+") if opponent else [_name(party) for party in hello.opponents]
        ground, cells = _map_kind(field, config.memory)
        named = MemoryEntry(opponent="+".join(sorted(names)) or "unknown", ground=ground).opponent
        edge = round(field.handicaps.worst, 3)
        self._context = MatchContext(named, player.match_info.engine, ground, cells, edge, player.match_info.seed)
        if player.setup.recalled:
            return player.setup.recalled
        try:
            entries = list(self._file.entries().values())
        except InputError as error:
            log.warning("%s This match is played without the memory.", error)
            return None
        known = recall(entries, self._context, config)
        if player.operations.frozen or not isinstance(player.operations.staff, OfflineStaff):
            return known.model_copy(update={"course": Choices()})
        chosen = "" if player.setup.opening or player.setup.directive else known.course.opening
        return known.model_copy(update={"course": known.course.model_copy(update={"opening": chosen})})

    def keep(self, player: Player, result: MatchResult) -> None:
        """Add the match to the memory, and then the staff's lessons from it. A live game does not wait for those."""
        self.reviewer.finish(player, result)
        report, known, now = self.reviewer.report, player.setup.recalled, self._context
        assert known and player.level is not None
        if not report or (result.result == "error" and not report.enemy.attacks):
            return
        staff_chose = known.course.opening and all(order.by == "staff" for order in result.orders)
        encounter = PastMatch(
            result=result.result,
            ticks=result.ticks,
            margin=round(result.margin, 3),
            edge=now.edge,
            level=player.level,
            cells=now.cells,
            course=known.course if staff_chose and not player.operations.directive else None,
            enemy=report.enemy,
            returns=report.returns,
        )
        when = datetime.now().astimezone().isoformat(timespec="milliseconds")
        entry = MemoryEntry(
            opponent=now.opponent, engine=now.engine, ground=now.ground, map=result.map, seed=now.seed, when=when
        )
        self._file.add(entry.model_copy(update={"encounter": encounter}))

        def learn() -> None:
            for words in player.operations.debrief(for_a_model(report)):
                if (lesson := MemoryEntry.model_validate(dict(entry) | {"lesson": words})).lesson:
                    self._file.add(lesson)

        if result.result == "error" or player.setup.doctrine:
            return
        if player.lockstep:
            with suppress(KeyboardInterrupt):  # It ends the wait for a slow model, and costs no result.
                learn()
        else:
            threading.Thread(target=learn, name="debrief").start()


def _name(party: Party) -> str:
    """The bot's type or the person's name. If the game sends no names, it is the lobby slot."""
    return party.bot or f"{PERSON}{party.name or party.player}"


def _map_kind(field: Battlefield, config: MemoryConfig) -> tuple[MapKind, int]:
    """The kind of map, and the median walk in cells to the other spawn points."""
    land, spawns = field.land, field.other_spawns
    if not len(spawns):
        return "small", 0
    walks = land.field(field.home)[0][land.nearest_cells()[land.indices(spawns)]]
    if not np.isfinite(walks).any():
        return "islands", round(float(np.median(np.abs(spawns - field.home))))
    cells = round(float(np.median(walks[np.isfinite(walks)])))
    return "small" if cells < config.small_cells else "large", cells
