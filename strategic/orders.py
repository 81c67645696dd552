"""Collects a step's orders, and sends only what is new: like orders together, the urgent first."""

from collections.abc import Iterable
from typing import Any

from battlefield.actors import ACTIVITY, IDLE
from battlefield.arrays import cell_of
from battlefield.field import Battlefield
from bridge.commands import CellOrder, Command, Order, Stop
from strategic.config import Attention

ROUTINE, COMBAT, ESCAPE = range(3)
_MOST_DOUBLINGS = 5

_Key = tuple[type[Order], tuple[tuple[str, Any], ...]]


class Orders:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._direct: list[Command] = []
        self._wanted: dict[int, tuple[int, _Key]] = {}
        self._told: dict[int, tuple[_Key, int, int]] = {}
        """By unit: its last order, the tick of that, and how many times running it had no effect."""

    def send(self, command: Command) -> None:
        """A command that goes out as it is."""
        self._direct.append(command)

    def tell(self, units: Iterable[int], order: type[Order], urgency: int = ROUTINE, **fields: Any) -> None:
        """What these units should be doing. It may be said every step."""
        wish = (urgency, (order, tuple(fields.items())))
        for unit in units:
            self._wanted[unit] = wish

    def go(self, units: Iterable[int], order: type[CellOrder], place: complex, urgency: int = ROUTINE) -> None:
        x, y = cell_of(place)
        self.tell(units, order, urgency, x=x, y=y)

    def failures(self, unit: int) -> int:
        """How many times running the unit was told the same thing and stood idle."""
        return self._told[unit][2] if unit in self._told else 0

    def told(self, unit: int) -> type[Order] | None:
        return self._told[unit][0][0] if unit in self._told else None

    def age(self, unit: int) -> int:
        """Ticks since its last order."""
        return self._field.tick - self._told[unit][1]

    def forget(self, unit: int) -> None:
        self._told.pop(unit, None)

    def flush(self, attention: Attention) -> list[Command]:
        field, commands = self._field, self._direct
        groups: dict[tuple[int, _Key], list[int]] = {}
        for unit, wish in self._wanted.items():
            told = self._told.get(unit)
            if told and told[0] == wish[1]:
                waited = field.tick - told[1] >= attention.retry_ticks << min(told[2], _MOST_DOUBLINGS)
                if not waited or (field.units.table[field.row[unit], ACTIVITY] == IDLE) == (wish[1][0] is Stop):
                    continue
            groups.setdefault(wish, []).append(unit)
        ranked = sorted(groups.items(), key=lambda group: (-group[0][0], -len(group[1])))
        for (_, key), units in ranked[: attention.orders_per_decision]:
            commands.append(key[0](actor_ids=tuple(units), **dict(key[1])))
            for unit in units:
                told = self._told.get(unit)
                self._told[unit] = (key, field.tick, told[2] + 1 if told and told[0] == key else 0)
        if len(self._told) > 2 * len(field.row):
            self._told = {unit: told for unit, told in self._told.items() if unit in field.row}
        self._direct, self._wanted = [], {}
        return commands
