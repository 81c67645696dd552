"""Landings, where no land leads to the enemy."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, CARGO, IDLE
from battlefield.arrays import Places, gaps
from bridge.commands import Move, Unload
from strategic.brief import Brief
from strategic.missions.army import line_units
from strategic.missions.registry import Mission, register
from strategic.missions.riding import carriers, empty_seats, load, riders, riders_aboard, stage
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import Gauge, do, first_of, when


class _Berths(list[complex]):
    """Where the craft are to land."""


def _berths(shore: Places, best: complex, boats: int) -> list[complex]:
    """The best cell, and others near it with room between."""
    order = np.argsort(np.abs(shore - best), kind="stable")
    berths: list[complex] = []
    for place in shore[order].tolist():
        if len(berths) < boats and all(abs(place - other) >= 2 for other in berths):
            berths.append(place)
    return berths


def recruit_landing(post: Post) -> None:
    roster, situation = post.roster, post.situation
    wanted = post.config.detachments.landing_craft
    if situation.cut_off and situation.sea_zone:
        waiting = sum(len(squad.units) for squad in roster.of("reserve"))
        post.request("landing_craft", min(wanted, 1 + waiting // 4), 1.0, "landing")
    if boats := roster.free("landing_craft").ids:
        loading = [squad for squad in roster.of("landing") if squad.phase in ("", "boarding")]
        roster.assign(boats, loading[0]) if loading else roster.form("landing", boats)


def _moor(squad: Squad, berths: list[complex]) -> np.ndarray:
    """Send each boat to its berth. By boat, whether it has come to rest by the shore."""
    boats = carriers(squad)
    moored = []
    for boat, place, activity, berth in zip(
        boats.ids, boats.pos.tolist(), boats.column(ACTIVITY).tolist(), berths * len(boats), strict=False
    ):
        ashore = abs(squad.field.land.snap(place) - place) < 1.2
        moored.append(
            abs(place - berth) < 5 and ashore and (activity == IDLE or squad.post.orders.told(boat) is Unload)
        )
        if not moored[-1]:
            squad.post.orders.go([boat], Move, berth)
    return np.array(moored, bool)


def embark(squad: Squad) -> None:
    """Take on the dearest units of the reserve, once they would fill the craft."""
    post, field = squad.post, squad.field
    if (quay := post.situation.quay) is None:
        return
    moored = _moor(squad, _berths(post.situation.beaches(quay), quay, len(carriers(squad))))
    if squad.phase != "boarding":
        spare = post.roster.free("infantry", "vehicle").having(line_units(field.catalogue))
        if not moored.any() or len(spare) < len(empty_seats(squad)):
            return
        squad.enter("boarding")
        post.roster.assign(
            spare.id[np.argsort(-field.catalogue.cost[spare.kind], kind="stable")][: len(empty_seats(squad))].tolist(),
            squad,
        )
        squad.notes(_Berths).clear()
    load(squad)


def sail_and_land(squad: Squad) -> None:
    """At the beachhead if there is one, or else at the nearest beach that is out of the enemy's way."""
    post, field = squad.post, squad.field
    post.roster.release(riders(squad).ids)
    berths = squad.notes(_Berths)
    if not berths:
        shore = post.situation.beaches(post.situation.enemy)
        if not len(shore):
            return
        rivals = np.append(
            field.enemies.having(field.catalogue.armed | field.catalogue.fixed).pos, post.situation.enemy
        )
        zone = field.land.zone_at(post.situation.enemy)
        ashore = [
            other.centre for other in post.roster.of("assault", "hunt") if field.land.zone_at(other.centre) == zone
        ]
        scores = (
            4 * np.minimum(gaps(shore, rivals).min(axis=1), squad.config.detachments.safe_beach)
            - np.abs(shore - squad.centre) / 2
        )
        scores -= np.abs(shore - ashore[0]) if ashore else 0
        post.situation.beachhead = complex(shore[scores.argmax()])
        berths += _berths(shore, post.situation.beachhead, len(carriers(squad)))
    boats = carriers(squad)
    ready = boats[_moor(squad, berths) & (boats.column(CARGO) > 0)]
    post.orders.tell(ready.ids, Unload)
    if any(post.orders.failures(boat) > 2 for boat in boats.id[boats.column(CARGO) > 0].tolist()):
        del berths[:1]
    if not riders_aboard.read(squad):
        squad.enter("")


def landing_tree(brief: Brief) -> Behaviour:
    afloat = Gauge[Squad](
        "landing craft", lambda squad: squad.field.catalogue.of("landing_craft")[squad.units.kind].sum()
    )
    return first_of(
        "landing",
        when(afloat < 1, do(lambda squad: squad.post.roster.disband(squad), "disband")),
        when(stage("under way"), do(sail_and_land)),
        do(embark),
    )


register(Mission("landing", landing_tree, recruit_landing, rank=46))
