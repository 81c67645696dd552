"""Landings, where no land leads to the enemy. Craft load at the quay as they come, and cross together as a convoy."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, CARGO, IDLE
from battlefield.arrays import Mask, Places, gaps
from bridge.commands import Move, Unload
from strategic.brief import Brief
from strategic.missions.army import line_units
from strategic.missions.march import gather
from strategic.missions.registry import Mission, register
from strategic.missions.riding import carriers, empty_seats, load, stage
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import Gauge, do, first_of, gauge, holds, when

_OFFSHORE_CELLS = 7
_AT_THE_QUAY = 12.0


class _Berths(list[complex]):
    """Where the craft are to touch land."""


class _Turns(dict[int, int]):
    """By boat, which berth is its own, so that it keeps it as others leave."""


def _berths(shore: Places, best: complex, boats: int) -> list[complex]:
    """The best cell, and others near it with room between."""
    order = np.argsort(np.abs(shore - best), kind="stable")
    berths: list[complex] = []
    for place in shore[order].tolist():
        if all(abs(place - other) >= 2 for other in berths):
            berths.append(place)
        if len(berths) == boats or abs(place - best) > _AT_THE_QUAY:
            break
    return berths


def _join(post: Post, mission: str, boats: list[int]) -> None:
    """To the squad of this mission that has not begun to board or to sail."""
    if boats:
        idle = [squad for squad in post.roster.of(mission) if not squad.phase]
        post.roster.assign(boats, idle[0]) if idle else post.roster.form(mission, boats)


def recruit_landing(post: Post) -> None:
    roster, situation, config = post.roster, post.situation, post.config.detachments
    if situation.quay is not None:
        waiting = sum(len(squad.units) for squad in roster.of("reserve"))
        loaded = int((post.field.units.having(post.field.catalogue.of("landing_craft")).column(CARGO) > 0).sum())
        post.request("landing_craft", min(config.landing_craft, loaded + 1 + waiting // 4), 1.0, "landing")
    if situation.island_in_doubt:
        post.request("basic_aircraft", 1, 1.5, "landing")
    _join(post, "landing", roster.free("landing_craft").ids)


def _moor(squad: Squad, berths: list[complex]) -> Mask:
    """Send each boat to its berth. By boat, whether it has come to rest by the shore."""
    boats, turns = carriers(squad), squad.notes(_Turns)
    moored = []
    for boat, place, activity in zip(boats.ids, boats.pos.tolist(), boats.column(ACTIVITY).tolist(), strict=True):
        berth = berths[turns.setdefault(boat, len(turns)) % len(berths)]
        ashore = abs(squad.field.land.snap(place, squad.field.land.zone_at(berth)) - place) < 1.2
        moored.append(
            abs(place - berth) < 5 and ashore and (activity == IDLE or squad.post.orders.told(boat) is Unload)
        )
        if not moored[-1]:
            squad.post.orders.go([boat], Move, berth)
    return np.array(moored, bool)


def embark(squad: Squad) -> None:
    """The craft that have come in take on the dearest units of the reserve, as many as those would fill."""
    post, field = squad.post, squad.field
    if (quay := post.situation.quay) is None:
        return
    berths = squad.notes(_Berths)
    if not berths:
        berths += _berths(post.situation.beaches(quay), quay, squad.config.detachments.landing_craft)
    boats = carriers(squad)[_moor(squad, berths)]
    spare = post.roster.free("infantry", "vehicle").having(line_units(field.catalogue))
    if len(boats) and (filled := len(spare) // field.catalogue.types[boats.kind[0]].seats):
        boarding = post.roster.form("landing", boats.ids[:filled])
        boarding.enter("boarding")
        dearest = spare.id[np.argsort(-field.catalogue.cost[spare.kind], kind="stable")]
        post.roster.assign(dearest[: len(empty_seats(boarding))].tolist(), boarding)


def cast_off(squad: Squad) -> None:
    """Riders have no squad until they step ashore. A boat that took on nobody is free to try again."""
    boats = carriers(squad)
    squad.post.roster.disband(squad)
    _join(squad.post, "convoy", boats.id[boats.column(CARGO) > 0].tolist())


def landing_tree(brief: Brief) -> Behaviour:
    afloat = Gauge[Squad](
        "landing craft", lambda squad: squad.field.catalogue.of("landing_craft")[squad.units.kind].sum()
    )
    return first_of(
        "landing",
        when(afloat < 1, do(lambda squad: squad.post.roster.disband(squad), "disband")),
        when(stage("under way"), do(cast_off)),
        when(stage("boarding"), do(load)),
        do(embark),
    )


def _troops_ashore(post: Post) -> list[Squad]:
    zone_at = post.field.land.zone_at
    zone = zone_at(post.situation.enemy)
    return [squad for squad in post.roster.of("assault", "hunt") if zone_at(squad.centre) == zone]


@gauge
def craft_awaited(squad: Squad) -> float:
    """Half a convoy will do once troops hold the far shore, and any number once the rest are overdue."""
    post, config = squad.post, squad.config.detachments
    if squad.phase_ticks > config.convoy_ticks:
        return 0
    holding = sum(troops.value for troops in _troops_ashore(post)) > post.situation.army_needed / 2
    wanted = config.landing_craft / (1 + holding)
    if not post.field.count("shipyard"):
        wanted = min(wanted, post.field.count("landing_craft"))
    return wanted - len(squad.units)


@gauge
def island_in_doubt(squad: Squad) -> float:
    return squad.post.situation.island_in_doubt and squad.phase_ticks < 2 * squad.config.detachments.convoy_ticks


def wait_offshore(squad: Squad) -> None:
    situation = squad.post.situation
    if squad.objective is None:
        squad.objective = squad.field.terrain.shallows.ahead(
            situation.quay or squad.centre, situation.enemy, _OFFSHORE_CELLS
        )
    gather(squad, squad.objective, Move)


def _beachhead(squad: Squad, shore: Places) -> complex:
    """Out of the enemy's way, with a short crossing, and a short walk to our troops or else to the enemy."""
    post, field = squad.post, squad.field
    rivals = np.append(field.enemies.having(field.catalogue.armed | field.catalogue.fixed).pos, post.situation.enemy)
    army = max(_troops_ashore(post), key=lambda troops: troops.value, default=None)
    safety = np.minimum(gaps(shore, rivals).min(axis=1), squad.config.detachments.safe_beach)
    crossing = field.terrain.shallows.distances(squad.centre, shore)
    walk = field.land.distances(army.centre if army else post.situation.enemy, shore)
    return complex(shore[(12 * safety - crossing - walk).argmax()])


def sail_and_land(squad: Squad) -> None:
    """Each boat goes back for more as soon as it is empty."""
    post, boats, berths = squad.post, carriers(squad), squad.notes(_Berths)
    if not berths:
        shore = post.situation.beaches(post.situation.enemy)
        if not len(shore):
            return
        squad.objective = post.situation.beachhead = _beachhead(squad, shore)
        berths += _berths(shore, squad.objective, len(boats))
        squad.enter("sailing")
    laden = boats.column(CARGO) > 0
    post.orders.tell(boats.id[_moor(squad, berths) & laden].tolist(), Unload)
    if any(post.orders.failures(boat) > 2 for boat in boats.id[laden].tolist()):
        del berths[:1]
    post.roster.release(boats.id[~laden].tolist())


def convoy_tree(brief: Brief) -> Behaviour:
    return first_of(
        "convoy",
        when(stage("sailing"), do(sail_and_land)),
        when(holds(island_in_doubt), do(wait_offshore)),
        when(craft_awaited > 0, do(wait_offshore)),
        do(sail_and_land),
    )


register(Mission("landing", landing_tree, recruit_landing, rank=46))
register(Mission("convoy", convoy_tree, rank=47))
