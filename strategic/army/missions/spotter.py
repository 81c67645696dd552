"""A large squad sends one unit ahead as a spotter, to see along its route or to see its artillery's target."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import toward
from bridge.commands import Move
from strategic.army.command_buffer import COMBAT
from strategic.army.gauges import each, size
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.squad import Squad
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Gauge,
    Progress,
    do,
    first_of,
    gauge,
    holds,
    side_by_side,
    when,
)

_WANTED_TICKS = 120  # A request for a spotter lasts this long.
_SIGHT_EXPONENT = 6  # The power to which sight counts against price, in the choice of a spotter.
_SIGHT_MARGIN_CELLS = 1.0  # Cells inside its sight at which a spotter stops.


@dataclass
class _Request:
    """A squad's request for a spotter."""

    place: complex = 0j
    asked: int = NEVER
    spotter: Squad | None = None
    served: int = NEVER
    """The last tick at which it had a spotter."""


@dataclass
class _Assignment:
    to: Squad | None = None


def ask_for_eyes(squad: Squad, place: complex) -> None:
    request = squad.notes(_Request)
    request.place, request.asked = place, squad.field.tick


@gauge
def eyes_wanted(squad: Squad) -> float:
    return squad.field.tick - squad.notes(_Request).asked < _WANTED_TICKS and bool(squad.members)


@gauge
def ticks_without_a_spotter(squad: Squad) -> float:
    request = squad.notes(_Request)
    return 0 if request.spotter and request.spotter.members else squad.field.tick - request.served


def detach_a_spotter(squad: Squad) -> Progress:
    """Detach the best spotter, choosing mainly by sight range, and then by low price and nearness."""
    catalogue, request = squad.field.catalogue, squad.notes(_Request)
    units = squad.units.having(~catalogue.indirect & catalogue.armed)
    price = (
        catalogue.cost[units.kind]
        * (np.abs(units.pos - request.place) + 1)
        / catalogue.sight[units.kind] ** _SIGHT_EXPONENT
    )
    request.spotter = squad.army.roster.bid(
        "spotter", units.id[np.argsort(price, kind="stable")].tolist(), Claim.ARMY, 1
    )
    if not request.spotter:
        return FAILURE
    request.spotter.notes(_Assignment).to = squad
    return SUCCESS


def muster(policy: Policy) -> Behaviour:
    due = ticks_without_a_spotter > policy.setting("siege.spotter_ticks")
    return side_by_side(
        "spotters",
        each("assault")(
            when(holds(eyes_wanted), size >= policy.setting("siege.spotter_from"), due, do(detach_a_spotter))
        ),
    )


def _served(spotter: Squad) -> Squad:
    return spotter.notes(_Assignment).to or spotter


def look(spotter: Squad) -> Progress:
    """Watch the requested place from as far away as the spotter can see."""
    request, field, land = _served(spotter).notes(_Request), spotter.field, spotter.surface
    request.served, spotter.objective = field.tick, request.place
    lookout = toward(
        request.place, _served(spotter).centre, field.catalogue.sight[spotter.units.kind[0]] - _SIGHT_MARGIN_CELLS
    )
    if (
        not field.sees(request.place)
        or abs(request.place - spotter.centre) < abs(request.place - lookout) - 2 * _SIGHT_MARGIN_CELLS
    ):
        spotter.orders.go(spotter.units.ids, Move, land.snap(lookout, land.zone_at(spotter.centre)), COMBAT)
    return RUNNING


def rejoin(spotter: Squad) -> Progress:
    served = _served(spotter)
    return spotter.join(served) if served.members and served is not spotter else spotter.disband()


def spotter_tree(policy: Policy) -> Behaviour:
    needed = Gauge[Squad]("eyes wanted", lambda spotter: eyes_wanted.read(_served(spotter)))
    return first_of("spotter", when(holds(needed), do(look)), do(rejoin))


register(Mission("spotter", spotter_tree, muster=muster, rank=95, hold=Claim.LINE, reach="attack"))
