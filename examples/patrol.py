"""A squad written with py_trees' own classes: two riflemen who walk between home and the rally point.

stavka play --plugin examples/patrol.py
"""

from collections.abc import Callable

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Sequence
from py_trees.decorators import SuccessIsRunning

from stavka import squads
from stavka.squads import do, engage, first_of, holds, in_contact, when

ARRIVED_CELLS = 4


class WalkTo(Behaviour):
    """Chooses a place when it starts, and runs until the squad is there."""

    def __init__(self, name: str, choose: Callable[[squads.Squad], complex]) -> None:
        super().__init__(name)
        self.choose = choose

    def initialise(self) -> None:
        self.place = self.choose(squads.context_of(self))

    def update(self) -> Status:
        squad: squads.Squad = squads.context_of(self)
        if abs(squad.centre - self.place) < ARRIVED_CELLS:
            return Status.SUCCESS
        squad.orders.go(squad.units.ids, squads.Move, self.place)
        return Status.RUNNING


def recruit(army: squads.Army) -> None:
    missing = 2 - sum(len(squad.members) for squad in army.roster.of("patrol"))
    army.roster.join("patrol", army.roster.free("rifleman").ids, squads.Claim.SPARE, most=missing)


def tree(policy: squads.Policy) -> Behaviour:
    out = WalkTo("walk out", lambda squad: squad.army.assessment.rally)
    back = WalkTo("walk back", lambda squad: squad.army.assessment.home)
    rounds = SuccessIsRunning("keep walking", Sequence("one round", memory=True, children=[out, back]))
    return first_of("patrol", when(holds(in_contact), do(engage)), rounds)


squads.register(squads.Mission("patrol", tree, recruit, reach="home"))
