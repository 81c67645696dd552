"""Engineers take the tech buildings on our side of the map, riding there if the doctrine provides."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import centre_of
from bridge.commands import Capture, Move
from strategic.brief import Brief
from strategic.missions.drill import armed_foes
from strategic.missions.march import flee, slip
from strategic.missions.registry import Mission, register
from strategic.missions.riding import board, carriers, riders_aboard, riders_waiting, set_down
from strategic.missions.scout import danger, still_fleeing
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, gauge, holds, when


def _sites(post: Post) -> list[complex]:
    """Those that are not ours, lie near enough, and have not lately proved gone or guarded. Nearest first."""
    field, catalogue, situation = post.field, post.field.catalogue, post.situation
    keen = post.brief.opens("capture_priority", "capture_transport")
    known = [
        (catalogue.kind[site.type], centre_of(site.x, site.y))
        for site in field.terrain.info.sites
        if site.type in catalogue.kind
    ]
    places = np.array(
        [
            place
            for kind, place in known
            if catalogue.role[kind] == "derrick" or (keen and catalogue.role[kind] == "tech_site")
        ],
        complex,
    )
    if not len(places):
        return []
    zone = field.land.zone_at(situation.home)
    ours = field.land.distances(situation.home, places)
    theirs = np.abs(places[:, None] - np.append(situation.enemy_spawns, situation.enemy)).min(axis=1) * 1.1
    share = ours / (ours + theirs)
    held = (field.buildings + field.allies).having(catalogue.of("derrick", "tech_site"))
    return [
        complex(places[index])
        for index in np.argsort(ours, kind="stable")
        if share[index] < post.brief.by("capture_priority", "detachments.capture_reach").value
        and abs(field.land.snap(places[index], zone) - places[index]) < 2.5
        and not len(held.within(1.5, places[index]))
        and post.since(f"gave up {places[index]}") > post.config.detachments.capture_retry_ticks
    ]


def recruit(post: Post) -> None:
    roster, squads = post.roster, post.roster.of("capture")
    sites = _sites(post)
    untaken = [site for site in sites if all(squad.objective != site for squad in squads)]
    for engineer, site in zip(roster.free("engineer").ids, untaken, strict=False):
        squad = roster.form("capture", [engineer])
        squad.objective = site
        if (
            post.brief.opens("capture_priority", "capture_transport")
            and abs(site - squad.centre) > post.config.detachments.ride_cells
        ):
            roster.assign(roster.free("apc", "ranger").ids[:1], squad)
    if sites and post.brief.opens("capture_priority", "capture") and not post.situation.alarm:
        post.request("engineer", min(len(sites), post.config.detachments.engineers), 0.8, "capture")
        if (
            post.brief.opens("capture_priority", "capture_transport")
            and abs(sites[-1] - post.situation.home) > post.config.detachments.ride_cells
        ):
            post.request("apc", 1, 0.7, "capture")


def give_up(squad: Squad) -> None:
    squad.post.mark(f"gave up {squad.objective}")
    flee(squad)
    if squad.phase_ticks > 100:
        squad.post.roster.disband(squad)


def take_the_building(squad: Squad) -> None:
    field, post = squad.field, squad.post
    assert squad.objective is not None
    post.roster.release(carriers(squad).ids)
    if not len(squad.units):
        return
    seen = [
        actor
        for actor in (*field.state.capturables, *field.state.enemies)
        if centre_of(actor.x, actor.y) == squad.objective
    ]
    if seen:
        post.orders.tell(squad.units.ids, Capture, target_id=seen[0].id)
    elif field.memory.visible[field.land.index(squad.objective)]:
        post.mark(f"gave up {squad.objective}")
        post.roster.disband(squad)
    elif abs(squad.objective - squad.centre) < 8:
        post.orders.go(squad.units.ids, Move, field.land.snap(squad.objective, field.land.zone_at(squad.centre)))
    else:
        slip(squad, squad.objective)


@gauge
def cells_to_go(squad: Squad) -> float:
    assert squad.objective is not None
    return abs(squad.objective - squad.centre)


def drive(squad: Squad) -> None:
    assert squad.objective is not None
    slip(squad, squad.objective)


def capture_tree(brief: Brief) -> Behaviour:
    return first_of(
        "capture",
        when(holds(riders_aboard), first_of("ride", when(cells_to_go > 5, do(drive)), do(set_down))),
        when(holds(riders_waiting), cells_to_go > brief.config.detachments.ride_cells / 2, do(board)),
        when(holds(still_fleeing), do(give_up)),
        when(armed_foes > 0, danger > 0, cells_to_go > 3, do(give_up)),
        do(take_the_building),
    )


register(
    Mission(
        "capture",
        capture_tree,
        recruit,
        lambda brief: brief.opens("capture_priority", "capture"),
        ("engineer",),
        30,
        every=96,
    )
)
