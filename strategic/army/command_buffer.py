"""Collects a step's commands, drops repeats, and sends the rest in groups, most urgent first, with their causes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from battlefield.actors import ACTIVITY, IDLE
from battlefield.arrays import cell_of
from battlefield.field import Battlefield
from bridge.commands import CellOrder, Command, Order, Stop
from strategic.army.apm_limit import ApmLimit
from strategic.config.general import RateConfig
from strategic.trees.cause import NEVER, Cause, Trace

ROUTINE, COMBAT, ESCAPE = range(3)
_MOST_DOUBLINGS = 5  # An order without effect is still repeated now and then: the way may clear.


class UnitCommand(NamedTuple):
    order: type[Order]
    fields: tuple[tuple[str, Any], ...]


class SentCommand(NamedTuple):
    command: Command
    causes: tuple[Cause, ...]
    """One for each of its `actor_ids`, or one in all."""


class _Last(NamedTuple):
    told: UnitCommand
    tick: int
    failures: int
    """How many times in a row it had no effect."""


class CommandBuffer:
    def __init__(self, field: Battlefield, trace: Trace) -> None:
        self._field, self._trace = field, trace
        self._direct: list[SentCommand] = []
        self._wanted: dict[int, tuple[int, UnitCommand, Cause]] = {}
        self._last: dict[int, _Last] = {}
        self.apm_limit = ApmLimit()
        self.scarce = False
        """Whether commands are rationed, so that a whole squad must share one."""
        self.delayed = NEVER
        """The last tick at which a command had to wait for its turn."""

    def cause(self, detail: object = None) -> Cause:
        """The cause for a command that is given now."""
        return self._trace.cause(detail)

    def send(self, command: Command, cause: Cause | None = None) -> None:
        """Send a command as it is, without grouping it or dropping repeats."""
        self._direct.append(SentCommand(command, (cause or self._trace.cause(),)))

    def tell(
        self,
        units: Iterable[int],
        order: type[Order],
        urgency: int = ROUTINE,
        cause: Cause | None = None,
        **fields: Any,
    ) -> None:
        """Give these units a command. It may be called at every step, as repeats are dropped."""
        wish = (urgency, UnitCommand(order, tuple(fields.items())), cause or self._trace.cause())
        for unit in units:
            self._wanted[unit] = wish

    def go(
        self,
        units: Iterable[int],
        order: type[CellOrder],
        place: complex,
        urgency: int = ROUTINE,
        cause: Cause | None = None,
    ) -> None:
        x, y = cell_of(place)
        self.tell(units, order, urgency, cause, x=x, y=y)

    def failures(self, unit: int) -> int:
        """How many times in a row the unit was given the same command and stayed idle."""
        return self._last[unit].failures if unit in self._last else 0

    def told(self, unit: int) -> type[Order] | None:
        return self._last[unit].told.order if unit in self._last else None

    def bound_for(self, unit: int) -> tuple[complex, int]:
        """The cell that the unit's last command named, and the ticks since that command."""
        last = self._last[unit]
        (_, x), (_, y) = last.told.fields
        return complex(x + 0.5, y + 0.5), self._field.tick - last.tick

    def forget(self, unit: int) -> None:
        self._last.pop(unit, None)

    def flush(self, attention: RateConfig) -> list[SentCommand]:
        """The commands to send now.

        Those from `send` go first, and are kept for later if the rate limit is reached. Those from `tell` are then
        dropped, since the trees will give them again.
        """
        field, self.scarce = self._field, attention.rationed
        left = self.apm_limit.left(field.tick, attention)
        at_once = min(left, len(self._direct))
        sent, self._direct = self._direct[:at_once], self._direct[at_once:]
        self.delayed = field.tick if self._direct else self.delayed
        groups: dict[tuple[int, UnitCommand], dict[int, Cause]] = {}
        for unit, (urgency, told, cause) in self._wanted.items():
            last = self._last.get(unit)
            if unit not in field.row:
                continue
            if last and last.told == told:
                waited = field.tick - last.tick >= attention.retry_ticks << min(last.failures, _MOST_DOUBLINGS)
                if not waited or (field.units.table[field.row[unit], ACTIVITY] == IDLE) == (told.order is Stop):
                    continue
            groups.setdefault((urgency, told), {})[unit] = cause
        ranked = sorted(groups.items(), key=lambda group: (-group[0][0], -len(group[1])))
        for (_, told), units in ranked[: min(attention.orders_per_decision, left - at_once)]:
            sent.append(SentCommand(told.order(actor_ids=tuple(units), **dict(told.fields)), tuple(units.values())))
            for unit in units:
                last = self._last.get(unit)
                self._last[unit] = _Last(told, field.tick, last.failures + 1 if last and last.told == told else 0)
        if len(self._last) > 2 * len(field.row):
            self._last = {unit: last for unit, last in self._last.items() if unit in field.row}
        self._wanted = {}
        self.apm_limit.spend(field.tick, len(sent))
        return sent
