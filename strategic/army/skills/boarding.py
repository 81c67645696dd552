"""Boarding and leaving transports. Passengers stay members of their squad."""

from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from battlefield.actors import CARGO, Actors
from bridge.commands import EnterTransport, Unload
from strategic.army.squad import Squad
from strategic.trees.nodes import RUNNING, SUCCESS, Gauge, Progress, gauge

_CARRIERS = ("apc", "ranger", "landing_craft")


@dataclass
class Ride:
    boarding_since: int | None = None
    """None once boarding is over, or if it has not begun."""
    tickets: dict[int, int] = default(default_factory=dict)
    """By rider, the transport that it is to board."""


def carriers(squad: Squad) -> Actors:
    """Landing craft if it has any, for they can carry the others."""
    boats = squad.units.having(squad.field.catalogue.of("landing_craft"))
    return boats if len(boats) else squad.units.having(squad.field.catalogue.of(*_CARRIERS))


def riders(squad: Squad) -> Actors:
    """Those not aboard."""
    return squad.units[~np.isin(squad.units.id, carriers(squad).id)]


def empty_seats(squad: Squad) -> list[int]:
    """A transport's id for each."""
    transports, types = carriers(squad), squad.field.catalogue.types
    rows = zip(transports.ids, transports.kind.tolist(), transports.column(CARGO).tolist(), strict=True)
    return [transport for transport, kind, cargo in rows for _ in range(types[kind].seats - cargo)]


boarding = Gauge[Squad]("boarding", lambda squad: squad.notes(Ride).boarding_since is not None)


@gauge
def riders_aboard(squad: Squad) -> float:
    return int(carriers(squad).column(CARGO).sum())


@gauge
def riders_waiting(squad: Squad) -> float:
    return min(len(riders(squad)), len(empty_seats(squad)))


def board(squad: Squad) -> Progress:
    """Each rider keeps the seat that it was given."""
    tickets, seats, unseated = squad.notes(Ride).tickets, empty_seats(squad), []
    for rider in riders(squad).ids:
        if (seat := tickets.get(rider)) in seats:
            seats.remove(seat)
        else:
            tickets.pop(rider, None)
            unseated.append(rider)
    tickets.update(zip(unseated, seats, strict=False))
    for rider in riders(squad).ids:
        if rider in tickets:
            squad.orders.tell([rider], EnterTransport, transport_id=tickets[rider])
    return RUNNING


def load(squad: Squad) -> Progress:
    """It is done when all are aboard or the time is up. Whoever is not aboard then is left behind."""
    ride = squad.notes(Ride)
    waited = squad.field.tick - (ride.boarding_since or 0)
    if riders_waiting.read(squad) and waited < squad.config.detachments.boarding_ticks:
        return board(squad)
    squad.army.roster.release(riders(squad).ids)
    ride.boarding_since = None
    return SUCCESS


def set_down(squad: Squad) -> Progress:
    transports = carriers(squad)
    squad.orders.tell(transports.id[transports.column(CARGO) > 0].tolist(), Unload)
    return RUNNING
