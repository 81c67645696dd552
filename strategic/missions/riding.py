"""Boarding and leaving transports. Riders stay members of their squad while aboard."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import CARGO, Actors
from bridge.commands import EnterTransport, Unload
from strategic.squad import Squad
from strategic.tree import Gauge, gauge, holds

_CARRIERS = ("apc", "ranger", "landing_craft")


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


@gauge
def riders_aboard(squad: Squad) -> float:
    return int(carriers(squad).column(CARGO).sum())


@gauge
def riders_waiting(squad: Squad) -> float:
    return min(len(riders(squad)), len(empty_seats(squad)))


class _Tickets(dict[int, int]):
    """By rider, the transport that it is to board."""


def board(squad: Squad) -> None:
    """Each rider keeps the seat that it was given."""
    tickets, seats, unseated = squad.notes(_Tickets), empty_seats(squad), []
    for rider in riders(squad).ids:
        if (seat := tickets.get(rider)) in seats:
            seats.remove(seat)
        else:
            tickets.pop(rider, None)
            unseated.append(rider)
    tickets.update(zip(unseated, seats, strict=False))
    for rider in riders(squad).ids:
        if rider in tickets:
            squad.post.orders.tell([rider], EnterTransport, transport_id=tickets[rider])


def set_down(squad: Squad) -> None:
    transports = carriers(squad)
    squad.post.orders.tell(transports.id[transports.column(CARGO) > 0].tolist(), Unload)


def stage(name: str) -> Behaviour:
    return holds(Gauge[Squad](name, lambda squad: squad.phase == name))


def load(squad: Squad) -> None:
    if riders_waiting.read(squad) and squad.phase_ticks < squad.config.detachments.boarding_ticks:
        board(squad)
    else:
        squad.post.roster.release(riders(squad).ids)
        squad.enter("under way")
