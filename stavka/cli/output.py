"""Prints results to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from bridge.commands import Command
from bridge.messages import GameState
from operational.records import DoctrineChange, Remark
from stavka.after_action import Reviewer
from stavka.match.difficulty import ADAPTIVE
from stavka.match.results import ENGINE_TITLES, MatchResult
from stavka.player import Player
from stavka.util.stdio import PipeClosed

if TYPE_CHECKING:
    from stavka.lab.ladder.summary import Summary

_REFRESH_TICKS = 120
_PIPE_COLUMNS = 160


def printable(text: str) -> str:
    """Remove control characters, with which a map's name or a model's reply could drive the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def progress() -> Progress:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    return Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    )


def show_summary(summary: "Summary", as_json: bool) -> None:
    """Print a ladder's tables and notes. With `as_json` they go to standard error."""
    if as_json and summary.compares_staffs:
        print(json.dumps({"comparison": summary.staffs_as_json()}), flush=True)
    console = Console(stderr=as_json, width=None if Console(stderr=as_json).is_terminal else _PIPE_COLUMNS)
    for _, columns, rows, *_ in summary.tables():
        table = Table(box=None, pad_edge=False)
        for place, column in enumerate(columns):
            table.add_column(Text(printable(column)), justify="right" if place else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        console.print()
        console.print(table)
    print(printable("\n".join(("", summary.heading, *summary.cautions()))), file=sys.stderr if as_json else sys.stdout)


def _lobby(result: MatchResult) -> str:
    """The lobby settings that were not the defaults, in brackets."""
    stated = {"ally": result.ally, "handicap": result.handicap, "opponent handicap": result.opponent_handicap}
    parts = [f"{name} {value}" for name, value in stated.items() if value] + ["free-for-all"] * result.free_for_all
    parts += [f"{name}={value}" for name, value in result.options.items()]
    return f" ({', '.join(parts)})" if parts else ""


def result_line(result: MatchResult) -> str:
    where = ENGINE_TITLES[result.engine]
    text = (
        f"{result.result.capitalize()} at tick {result.ticks:,} as {result.faction or 'an unknown faction'} "
        f"against {result.opponent}, on {result.map} in {where}, seed {result.seed}{_lobby(result)}: "
        f"destroyed {result.kills_value:,} credits and lost {result.losses_value:,}."
    )
    if result.usage.calls:
        text += (
            f" The model had {result.usage.calls} calls and {result.usage.tokens:,} tokens (${result.usage.cost:.4f})."
        )
    if result.faults:
        text += f" Squad trees raised {result.faults} exceptions."
    entrant = "baseline" if result.baseline else result.staff
    return f"{entrant and f'{entrant}: '}{text}\n{result.error}".strip()


def show_result(result: MatchResult, as_json: bool) -> None:
    try:
        if as_json:
            print(json.dumps(result.model_dump(mode="json", include=set(MatchResult.model_fields))), flush=True)
        print(printable(result_line(result)), file=sys.stderr if as_json else sys.stdout, flush=True)
    except PipeClosed:
        say(f"stavka: standard output was closed by its reader, before this result: {result_line(result)}")
        raise


class ProgressPrinter:
    """A watcher that prints doctrine changes and the conversation. Given `max_ticks`, it shows a progress bar."""

    def __init__(self, max_ticks: int | None = None) -> None:
        self._bar = progress() if max_ticks else None
        self._task = self._bar.add_task("", total=max_ticks) if self._bar else None
        self._next_refresh = self._changes = self._remarks = 0
        self._doctrine: str | None = None

    def begin(self, player: Player) -> None:
        match_info = player.match_info
        say(f"Playing {match_info.map or 'a match'} as {player.hello_message.faction} against {match_info.opponent}.")
        if player.setup.difficulty == ADAPTIVE:
            say(f"The adaptive level is {player.level:g}, where easy is 1 and brutal is 4.")
        self._catch_up(player)
        if self._bar:
            self._bar.start()

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        if change or len(player.operations.conversation.remarks) > self._remarks:
            self._catch_up(player)
        if self._bar and self._task is not None and state.tick >= self._next_refresh:
            self._next_refresh = state.tick + _REFRESH_TICKS
            ours = state.player
            kills, losses = player.commander.field.memory.score(ours)
            text = f"army {ours.army_value:,}, destroyed {kills:,}, lost {losses:,}"
            self._bar.update(self._task, completed=state.tick, description=text)

    def finish(self, player: Player, result: MatchResult) -> None:
        if self._bar:
            self._bar.stop()
        self._catch_up(player)

    def _catch_up(self, player: Player) -> None:
        changes, remarks = player.operations.history[self._changes :], player.conversation[self._remarks :]
        self._changes, self._remarks = self._changes + len(changes), self._remarks + len(remarks)
        replies = " ".join(remark.text for remark in remarks if remark.kind == "reply")
        for remark in remarks:
            self._show(remark)
        for change in changes:
            if not (replies and change.doctrine.name == self._doctrine):
                notes = [note for note in change.notes if note not in replies]
                say(" ".join((f"Tick {change.tick:,}: doctrine {change.doctrine.name} ({change.source}).", *notes)))
            self._doctrine = change.doctrine.name

    @staticmethod
    def _show(remark: Remark) -> None:
        """Notices are skipped, because they have already been logged."""
        if remark.kind != "notice":
            say(f"Tick {remark.tick:,}, {'you' if remark.kind == 'line' else 'staff'}: {remark.text}")


class ReportPrinter(Reviewer):
    """A watcher that shows the after-action report."""

    def finish(self, player: Player, result: MatchResult) -> None:
        super().finish(player, result)
        if self.report:
            say(str(self.report))
