"""Builds the report from a running match or from a recording. Both give the same result."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from battlefield.catalogue import Catalogue
from bridge.commands import Command
from bridge.messages import GameState
from groundwork.problems import InputError
from operational.records import DoctrineChange, OrderRecord
from stavka.after_action.analysis import attacks_in, enemy_profile, returns_of, turning_points
from stavka.after_action.battle_log import BattleLog, Score
from stavka.after_action.report import AfterAction
from stavka.match.results import MatchResult
from stavka.player import Player
from stavka.recording import Recording
from stavka.recording.capture import SAMPLE_TICKS
from stavka.recording.schema import workable

_BAD_DATA_ERRORS = (ValueError, LookupError, ArithmeticError)
"""The errors that impossible figures, such as a negative price, can cause."""

log = logging.getLogger(__name__)


class Reviewer:
    """A watcher that has the match's `report` once it has ended, with no need of a recording."""

    def __init__(self) -> None:
        self.report: AfterAction | None = None

    def begin(self, player: Player) -> None:
        catalogue, self.report = player.commander.field.catalogue, None
        self._log, self._sampled = BattleLog(catalogue, catalogue.role), -SAMPLE_TICKS

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        field = player.commander.field
        self._log.take(state.tick, field.units, field.buildings, field.enemies)
        if state.tick - self._sampled >= SAMPLE_TICKS:
            self._sampled = state.tick
            self._log.scores.append(Score(state.tick, *field.memory.score(state.player)))

    def finish(self, player: Player, result: MatchResult) -> None:
        if self.report:
            return
        field = player.commander.field
        regions = [region.name for region in field.regions.all]
        grid = np.reshape(field.regions.of_cell, field.land.passable.shape)
        try:
            self.report = _report(self._log, regions, grid, (result.map, result.opponent), result, result.orders)
        except _BAD_DATA_ERRORS:
            log.warning("There is no after-action report, as the game's figures make no sense.")


def review(recording: Recording | Path | str) -> AfterAction:
    """The report on a recording from any release. If the file is cut off or damaged, the report ends there."""
    if not isinstance(recording, Recording):
        with Recording(recording) as opened:
            return review(opened)
    try:
        with np.errstate(all="ignore"):
            return _reviewed(recording)
    except _BAD_DATA_ERRORS as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{recording.path} is damaged: its rules, map or figures are not those of a match.") from error


def _reviewed(recording: Recording) -> AfterAction:
    header, damage = recording.header, recording.damage
    assert header["hello"].map, "the reader has checked the header"
    battle_log = BattleLog(Catalogue(workable(header["hello"]).catalogue), [kind["role"] for kind in header["kinds"]])
    for at, tick in enumerate(recording.ticks):
        try:
            frames, index = recording.locate(at)
        except InputError as error:
            if not at:
                raise
            damage = str(error)
            break
        actors = frames.actors(index)
        battle_log.take(tick, actors["units"], actors["buildings"], actors["enemies"])
    if damage:
        log.warning("%s The report ends there.", damage)
    result = MatchResult.model_validate(recording.result) if recording.result and not damage else None
    for sample in recording.notes["samples"]:
        due = not battle_log.scores or sample["tick"] - battle_log.scores[-1].tick >= SAMPLE_TICKS
        if due and sample["tick"] <= battle_log.tick:
            battle_log.scores.append(Score(sample["tick"], sample["kills"] or 0, sample["losses"] or 0))
    noted = {note["id"]: OrderRecord(**note, since=note["tick"]) for note in recording.notes["orders"]}
    regions = [region["name"] for region in header["regions"]]
    grid = np.reshape(header["region_of_cell"], (-1, header["hello"].map.width))
    names = header["map"], header["opponent"]
    return _report(battle_log, regions, grid, names, result, result.orders if result else list(noted.values()))


def _report(
    battle_log: BattleLog,
    regions: Sequence[str],
    region_of_cell: np.ndarray,
    names: tuple[str, str],
    result: MatchResult | None,
    orders: list[OrderRecord],
) -> AfterAction:
    def locate(place: complex) -> str:
        y, x = np.clip((int(place.imag), int(place.real)), 0, np.array(region_of_cell.shape) - 1)
        return regions[int(region_of_cell[y, x])]

    if result:
        battle_log.scores.append(Score(result.ticks, result.kills_value, result.losses_value))
    last, attacks = battle_log.scores[-1] if battle_log.scores else Score(0, 0, 0), attacks_in(battle_log)
    return AfterAction(
        result=result.result if result else None,
        ticks=result.ticks if result else battle_log.tick,
        map=names[0],
        opponent=names[1],
        destroyed=round(last.destroyed),
        lost=round(last.lost),
        enemy=enemy_profile(battle_log),
        attacks=len(attacks),
        first_attack_region=locate(attacks[0].place) if attacks else "",
        our_first_attack=result.first_attack_tick if result else None,
        turning_points=turning_points(battle_log, locate),
        returns=returns_of(battle_log),
        orders=orders,
    )
