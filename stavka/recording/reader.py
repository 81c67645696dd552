"""Opens a recording, whole, cut off or still growing. Only the notes are kept in memory."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, cast

from groundwork.problems import InputError
from stavka.recording import container
from stavka.recording.container import CorruptRecord, Record
from stavka.recording.frames import Frames, Moment, SentCommand
from stavka.recording.schema import HEADER_TYPE, NOTES_TYPE, Header, Node, Notes, Table, TreeStatuses, decoded
from stavka.recording.titles import titles_of

_MOST_SEARCHED_BYTES = 32 << 20
_FREE_NOTE_BYTES = 4 << 20
_MOST_NOTE_BYTES = 64 << 20
_MAX_EXPANSION_RATIO = 50
"""Beyond a fixed allowance, notes may decompress to this many times the file's size. Real notes come to about 1."""


class Recording:
    """An open recording. It is not thread-safe. Raises `InputError` if no part of the file can be shown."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.notes: dict[str, list[Any]] = {key: [] for key in Notes.__annotations__}
        """Every notes record so far, joined."""
        self.ticks: list[int] = self.notes["ticks"]
        self.shapes: list[list[Node]] = self.notes["shapes"]
        self.runs: dict[int, list[TreeStatuses]] = defaultdict(list)
        """Each tree's runs, keyed by the tree's owner."""
        self.damage = ""
        """What is wrong with the file, if it could be read only in part."""
        self._starts: list[int] = []
        self._offsets: list[int] = []
        """For each frames record, its first index in `ticks` and its place in the file."""
        self._offset = len(container.START)
        self._waiting: int | None = None
        self._note_bytes = 0
        self._frames = lru_cache(8)(self._load_frames)
        if not self.path.is_file():
            raise InputError(f"{self.path} {'is not a file' if self.path.exists() else 'does not exist'}.")
        try:
            self._file = self.path.open("rb", buffering=0)
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        try:
            container.check_start(self._file, str(self.path))
            self.header = self._read_header()
            self.refresh()
            if self.damage and not self.ticks:
                raise InputError(self.damage)
        except InputError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    @property
    def result(self) -> Table | None:
        """None while the match goes on, and if the recording was cut off."""
        return self.notes["results"][-1] if self.notes["results"] else None

    @property
    def has_causes(self) -> bool:
        """False for a recording of the first release."""
        return self.header.get("causes", False)

    @cached_property
    def titles(self) -> list[str]:
        """The game's name for each kind of actor."""
        return titles_of(self.header["hello"].catalogue)

    def refresh(self) -> None:
        """Read whatever has been appended to the file since the last call."""
        try:
            while not self.damage and (record := container.read_record(self._file, self._offset)):
                if record.kind == container.FRAMES:
                    self._waiting = self._offset
                elif record.kind == container.NOTES:
                    self._take(self._notes_in(record))
                self._offset = record.end
        except CorruptRecord as damage:
            where = f"after tick {self.ticks[-1]:,}" if self.ticks else "before its first state"
            self.damage = f"{self.path.name} is damaged {where}: {damage}."

    def moment(self, tick: int) -> Moment:
        """Return the last moment at or before this tick, or the first moment if there is none."""
        if not self.ticks:
            raise InputError(f"{self.path.name} holds no state.")
        frames, index = self.locate(max(0, bisect_right(self.ticks, tick) - 1))
        return frames.moment(index)

    def commands(self, tick: int) -> list[SentCommand]:
        """Return the commands of the last state at or before this tick, with their causes."""
        if not (at := bisect_right(self.ticks, tick)):
            return []
        frames, index = self.locate(at - 1)
        return frames.commands(index)

    def last_command(self, actor: int, tick: int, since: int = 0) -> SentCommand | None:
        """Return the last command to this actor in an inclusive range of ticks.

        The search stops early if it would decompress too much.
        """
        searched = 0
        for at in reversed(range(bisect_right(self.ticks, since - 1), bisect_right(self.ticks, tick))):
            frames, index = self.locate(at)
            if found := [commanded for commanded in frames.commands(index) if actor in commanded.actors]:
                return found[-1]
            if index == 0 and (searched := searched + frames.size) > _MOST_SEARCHED_BYTES:
                break
        return None

    def runs_until(self, owner: int, tick: int) -> list[TreeStatuses]:
        runs = self.runs.get(owner, [])
        return runs[: bisect_right(runs, tick, key=lambda run: run["tick"])]

    def last_run(self, owner: int, tick: int) -> TreeStatuses | None:
        runs = self.runs.get(owner, [])
        return runs[at - 1] if (at := bisect_right(runs, tick, key=lambda run: run["tick"])) else None

    def doing(self, owner: int, tick: int) -> str:
        """The name of the first action of a tree that is running."""
        run = self.last_run(owner, tick)
        nodes = zip(self.shapes[run["shape"]], run["statuses"], strict=True) if run else ()
        return next((node["name"] for node, status in nodes if status == "R" and node["type"] == "action"), "")

    def in_force(self, key: str, tick: int) -> Any:
        """Return the last note under `key` that was made by this tick, or None."""
        return next((note for note in reversed(self.notes[key]) if note["tick"] <= tick), None)

    def locate(self, at: int) -> tuple[Frames, int]:
        """Return the record that holds the state at this index of `ticks`, and the state's index in that record."""
        number = bisect_right(self._starts, at) - 1
        return self._frames(number), at - self._starts[number]

    def _read_header(self) -> Header:
        try:
            record = container.read_record(self._file, self._offset)
            if not record:
                raise InputError(f"{self.path} was cut off before the match began, so there is nothing to show.")
            header = decoded(HEADER_TYPE, record.unpacked())
            if not header["hello"].map or len(header["kinds"]) != len(header["hello"].catalogue):
                raise CorruptRecord("its header lacks the map or the rules")
        except CorruptRecord as damage:
            raise InputError(f"{self.path} is damaged at its start: {damage}.") from None
        self._offset = record.end
        return header

    def _notes_in(self, record: Record) -> Notes:
        content = record.unpacked()
        self._note_bytes += len(content)
        if self._note_bytes > min(_MOST_NOTE_BYTES, _FREE_NOTE_BYTES + _MAX_EXPANSION_RATIO * record.end):
            raise CorruptRecord("its notes are too large for a real match")
        return decoded(NOTES_TYPE, content)

    def _take(self, notes: Notes) -> None:
        self._check(notes)
        if notes.get("ticks") and self._waiting is not None:
            self._starts.append(len(self.ticks))
            self._offsets.append(self._waiting)
        self._waiting = None
        for key, entries in cast(Table, notes).items():
            self.notes[key] += entries
        for run in notes.get("runs", []):
            self.runs[run["owner"]].append(run)

    def _check(self, notes: Notes) -> None:
        ticks, fresh = notes.get("ticks", []), notes.get("shapes", [])
        if ticks and (self._waiting is None or any(a >= b for a, b in pairwise(self.ticks[-1:] + ticks))):
            raise CorruptRecord("its states are missing or out of order")
        if not all(min(0, row - 1) <= node["parent"] < row for shape in fresh for row, node in enumerate(shape)):
            raise CorruptRecord("a tree's nodes are out of order")
        known = len(self.shapes)
        used = [run["shape"] for run in notes.get("runs", [])]
        if any(
            n >= known + len(fresh) for n in used + [n for p in notes.get("plans", []) for n in p["shapes"].values()]
        ):
            raise CorruptRecord("a tree's shape is missing")
        for run, number in zip(notes.get("runs", []), used, strict=True):
            if len(run["statuses"]) != len(self.shapes[number] if number < known else fresh[number - known]):
                raise CorruptRecord("a tree's statuses do not fit its shape")

    def _load_frames(self, number: int) -> Frames:
        start, end = [*self._starts[number : number + 2], len(self.ticks)][:2]
        try:
            record = container.read_record(self._file, self._offsets[number])
            if not record:
                raise CorruptRecord("it has become shorter since it was opened")
            return Frames(record.unpacked(), self.ticks[start:end], self.header)
        except CorruptRecord as damage:
            raise InputError(f"{self.path.name} is damaged at tick {self.ticks[start]:,}: {damage}.") from None
