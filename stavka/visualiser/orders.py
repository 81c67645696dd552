"""Describes each order at a given moment: its status, branch, squads and places."""

from stavka.recording import Recording
from stavka.recording.frames import Moment
from stavka.recording.origins import orders_behind, orders_named, squad_change_of
from stavka.recording.schema import Table


def orders_at(recording: Recording, moment: Moment) -> list[Table]:
    orders: dict[int, Table] = {}
    for note in recording.notes["orders"]:
        if note["tick"] <= moment.tick:
            before = orders.get(note["id"])
            given = before["given"] if before and before["meaning"] == note["meaning"] else note["tick"]
            orders[note["id"]] = note | {"given": given, "places": {}, "squads": [], "branch": None}
    for order_state in moment.dockets:
        if (order := orders.get(order_state["id"])) and not (order["given"] == order["tick"] == moment.tick):
            order["places"] = order_state["places"]
            if order_state["status"] == order["status"]:
                order["reason"] = order_state["reason"]
    for number, squad in _served(recording, moment) if orders else ():
        if number in orders:
            orders[number]["squads"].append(squad)
    for order in orders.values():
        order["branch"] = _branch(recording, order, moment.tick)
    return list(orders.values())


def _served(recording: Recording, moment: Moment) -> list[tuple[int, int]]:
    """Pair each order with the squads that it formed, or that are running its branch."""
    pairs = []
    for squad in (squad["number"] for squad in moment.squads if squad["members"]):
        posting, run = squad_change_of(recording, squad, moment.tick), recording.last_run(squad, moment.tick)
        nodes = zip(recording.shapes[run["shape"]], run["statuses"], strict=True) if run else ()
        running = orders_named(*(node["name"] for node, status in nodes if status == "R"))
        pairs += [(order, squad) for order in {*running, *(orders_behind(posting["cause"]) if posting else ())}]
    return pairs


def _branch(recording: Recording, order: Table, tick: int) -> Table | None:
    """Return the order's node in the tree of orders.

    If it has left the doctrine, use the tree at its last change of status.
    """
    for at in (tick, order["tick"], order["tick"] - 1):
        shapes = (recording.in_force("plans", at) or {"shapes": {}})["shapes"]
        for node in recording.shapes[shapes["orders"]] if "orders" in shapes else ():
            if node["parent"] == 0 and orders_named(node["name"]) == [order["id"]]:
                return {"tick": at, "node": node["id"]}
    return None
