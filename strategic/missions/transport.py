"""Assaults that ride: infantry in APCs into the enemy base, and landings where no land leads there."""

import math

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, CARGO, IDLE
from battlefield.arrays import Places, gaps
from bridge.commands import Move, Unload
from strategic.base.mix import preferred
from strategic.brief import Brief
from strategic.missions.army import line_units
from strategic.missions.drill import armed_foes, health, slip
from strategic.missions.registry import Mission, register
from strategic.missions.riding import board, carriers, empty_seats, riders, riders_aboard, riders_waiting, set_down
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import Gauge, do, first_of, gauge, holds, when

_MOST_APCS = 3
_LANDING_TICKS = 500


def stage(name: str) -> Behaviour:
    return holds(Gauge[Squad](name, lambda squad: squad.phase == name))


def _apcs_wanted(post: Post) -> int:
    return math.ceil(post.brief.doctrine.transport_assault * _MOST_APCS)


def recruit_riders(post: Post) -> None:
    field, roster = post.field, post.roster
    kind = field.tech.nearest("apc")
    if kind is None or post.situation.cut_off or roster.of("mounted"):
        return
    post.request("apc", _apcs_wanted(post), 1.0, "mounted", "vehicle")
    transports = roster.free(field.catalogue.role[kind]).ids[: _apcs_wanted(post)]
    soldiers = roster.free("infantry").having(field.catalogue.armed)
    seats = len(transports) * field.catalogue.types[kind].seats
    if len(transports) == _apcs_wanted(post) and len(soldiers) >= seats:
        liked = field.catalogue.of(*preferred(post.brief, "infantry")[:2] or ["rocket_soldier"])
        best = soldiers.id[np.argsort(~liked[soldiers.kind], kind="stable")[:seats]].tolist()
        roster.form("mounted", transports + best).enter("boarding")


def load(squad: Squad) -> None:
    if riders_waiting.read(squad) and squad.phase_ticks < squad.config.detachments.boarding_ticks:
        board(squad)
    else:
        squad.post.roster.release(riders(squad).ids)
        squad.enter("under way")


@gauge
def cells_to_the_enemy(squad: Squad) -> float:
    squad.objective = squad.post.objectives.for_squad(squad) or squad.post.situation.enemy
    return abs(squad.objective - squad.centre)


def ride_in(squad: Squad) -> None:
    assert squad.objective is not None
    slip(squad, squad.objective)


def dismount(squad: Squad) -> None:
    squad.enter("dismounting")
    set_down(squad)
    if not riders_aboard.read(squad) or squad.phase_ticks > _LANDING_TICKS:
        squad.become("assault")


def mounted_tree(brief: Brief) -> Behaviour:
    return first_of(
        "mounted",
        when(stage("boarding"), do(load)),
        when(stage("dismounting"), do(dismount)),
        when(cells_to_the_enemy < 7, do(dismount)),
        when(armed_foes > 0, health < 0.6, do(dismount)),
        do(ride_in),
    )


def beaches(post: Post, island: complex) -> Places:
    """Where landing craft on our shared water can touch the land of this place."""
    terrain = post.field.terrain
    afloat = terrain.shallows.zone_at(terrain.sea.snap(post.situation.home, post.situation.sea_zone))
    usable = (
        terrain.beach.ravel() & (terrain.land.zone == terrain.land.zone_at(island)) & (terrain.shallows.zone == afloat)
    )
    return terrain.land.places(np.flatnonzero(usable))


def _berths(shore: Places, scores: np.ndarray, boats: int) -> list[complex]:
    """The best cell, and others near it with room between."""
    order = np.argsort(np.abs(shore - shore[scores.argmax()]), kind="stable")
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
    """Take on the dearest units of the reserve, once there are enough for a beachhead or one already stands."""
    post, field = squad.post, squad.field
    shore = beaches(post, post.situation.home)
    if not len(shore):
        return
    scores = -field.land.distances(post.situation.rally, shore) - 0.3 * np.abs(shore - post.situation.enemy)
    moored = _moor(squad, _berths(shore, scores, len(carriers(squad))))
    if squad.phase != "boarding":
        spare = post.roster.free("infantry", "vehicle").having(line_units(field.catalogue))
        enough = field.value(spare) >= post.situation.army_needed or post.roster.of("assault", "hunt")
        if not (moored.any() and enough and len(spare) >= len(empty_seats(squad))):
            return
        squad.enter("boarding")
        post.roster.assign(
            spare.id[np.argsort(-field.catalogue.cost[spare.kind], kind="stable")][: len(empty_seats(squad))].tolist(),
            squad,
        )
        squad.berths = []
    load(squad)


def sail_and_land(squad: Squad) -> None:
    """At the beachhead if there is one, or else at the nearest beach that is out of the enemy's way."""
    post, field = squad.post, squad.field
    post.roster.release(riders(squad).ids)
    if not squad.berths:
        shore = beaches(post, post.situation.enemy)
        if not len(shore):
            return
        rivals = np.append(
            field.enemies.having(field.catalogue.armed | field.catalogue.fixed).pos, post.situation.enemy
        )
        ashore = [other.centre for other in post.roster.of("assault", "hunt")]
        scores = (
            4 * np.minimum(gaps(shore, rivals).min(axis=1), squad.config.detachments.safe_beach)
            - np.abs(shore - squad.centre) / 2
        )
        squad.berths = _berths(shore, scores - (np.abs(shore - ashore[0]) if ashore else 0), len(carriers(squad)))
    boats = carriers(squad)
    ready = boats[_moor(squad, squad.berths) & (boats.column(CARGO) > 0)]
    post.orders.tell(ready.ids, Unload)
    if any(post.orders.failures(boat) > 2 for boat in boats.id[boats.column(CARGO) > 0].tolist()):
        squad.berths = squad.berths[1:]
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


register(
    Mission(
        "mounted",
        mounted_tree,
        recruit_riders,
        lambda brief: brief.opens("transport_assault", "transport_assault"),
        rank=45,
    )
)
register(Mission("landing", landing_tree, recruit_landing, rank=46))
