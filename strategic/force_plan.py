"""How large an attack must be, how large the army may grow, and the weight of each arm.

The army's tree works these figures out step by step (`strategic.army.force_planning`). Squads and the base read them.
"""

import operator
from collections.abc import Callable
from typing import Literal, NamedTuple

from operational.doctrine.model import ARMY_ARMS, Doctrine
from operational.reports import Need
from strategic.trees.cause import Trace

ATTACK_SIZE, ARMY_CAP = "attack size", "army cap"
WEIGHT_OF = {arm: f"{arm} weight" for arm in ARMY_ARMS}
"""The names of the figures."""

Operation = Literal["set to", "times", "at least", "at most"]
_OPERATIONS: dict[Operation, Callable[[float, float], float]] = {
    "set to": lambda _, amount: amount,
    "times": operator.mul,
    "at least": max,
    "at most": min,
}


class Step(NamedTuple):
    """One step in working out a figure."""

    figure: str
    reason: str
    operation: Operation
    amount: float
    source: str
    """The doctrine fields and config keys that set the amount."""
    result: float
    node: str


class ForcePlan:
    def __init__(self, trace: Trace, doctrine: Doctrine) -> None:
        """Until the army's tree has run, the arms have the doctrine's weights."""
        self._trace = trace
        self._figures = {figure: float(getattr(doctrine, f"{arm}_weight")) for arm, figure in WEIGHT_OF.items()}
        self._figures |= {ATTACK_SIZE: 0.0, ARMY_CAP: 0.0}
        self.steps: list[Step] = []
        """How the figures were last worked out."""
        self.early_attack = False
        """Whether the enemy is expected to be so weak that an early attack may end the match."""
        self.awaiting_nuke = False
        """Whether the army stays at home until our first nuke has fallen."""
        self.needs: list[Need] = []
        """The arms that the map calls for and the doctrine forbids."""

    @property
    def attack_size(self) -> float:
        """Credits of army that an attack waits for."""
        return self._figures[ATTACK_SIZE]

    @property
    def army_cap(self) -> float:
        """Credits of army beyond which no more is built."""
        return self._figures[ARMY_CAP]

    @property
    def arms(self) -> dict[str, float]:
        """The weights of the arms that are to be built."""
        return {arm: weight for arm, figure in WEIGHT_OF.items() if (weight := self._figures[figure]) > 0}

    def start_afresh(self) -> None:
        self.steps, self.early_attack, self.awaiting_nuke, self.needs = [], False, False, []

    def apply(self, figure: str, operation: Operation, amount: float, reason: str, source: str = "") -> None:
        self._figures[figure] = result = _OPERATIONS[operation](self._figures[figure], amount)
        self.steps.append(Step(figure, reason, operation, amount, source, result, self._trace.node))
