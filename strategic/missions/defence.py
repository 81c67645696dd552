"""Guards, drafted in proportion to an attack on the base, and harvester escorts."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import nearest, toward
from strategic.brief import Brief
from strategic.missions.drill import engage, flush_out, in_contact, odds, shot_from_the_dark
from strategic.missions.march import gather
from strategic.missions.registry import Mission, register
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, gauge, holds, when

_MOST_RAIDS = 3
_AT_HAND = ("reserve", "escort", "battery", "eviction")


def _raids(post: Post) -> list[Actors]:
    """Those on the ground, nearest to home first."""
    field = post.field
    left = post.situation.intruders.having(field.catalogue.of("infantry", "vehicle"))
    left = left[field.land.zones_at(left.pos) == field.land.zone_at(post.situation.home)]
    raids: list[Actors] = []
    while len(left) and len(raids) < _MOST_RAIDS:
        together = np.abs(left.pos - left.pos[nearest(left.pos, post.situation.home)]) < post.config.defence.raid_cells
        raids.append(left[together])
        left = left[~together]
    least = round(post.brief.by("ground_defense_priority", "defence.intruders").value)
    hurt = field.everyone[field.everyone.hp < field.catalogue.hp[field.everyone.kind]].having(~field.catalogue.armed)
    return [raid for raid in raids if len(raid) >= least or len(hurt.within(7, raid.pos[0]))]


def _draft(post: Post, guard: Squad, raid: Actors) -> None:
    """The nearest at hand, until the odds are good. The army is called back only if the base is outmatched."""
    field, config, roster = post.field, post.config.defence, post.roster
    place = complex(raid.pos[0])
    raid = (
        field.recent(300)
        .within(post.config.defence.raid_cells + 4, place)
        .having(field.catalogue.of("infantry", "vehicle"))
    )
    towers = field.buildings.within(7, place)
    if field.odds(guard.units + towers, raid) >= config.odds:
        return
    pool = roster.free("infantry", "vehicle", drawing_on=_AT_HAND).having(field.catalogue.armed)
    pool = pool[np.argsort(np.abs(pool.pos - place), kind="stable")]
    taken = 2
    while taken < len(pool) and field.odds(guard.units + towers + pool[list(range(taken))], raid) < config.odds:
        taken += 1 + taken // 2
    roster.assign(pool.ids[:taken], guard)
    for squad in sorted(roster.of("reinforcement", "assault"), key=lambda squad: abs(squad.centre - place)):
        near = abs(squad.centre - place) < (
            config.recall_cells if squad.mission == "assault" else config.recall_cells / 2
        )
        busy = squad.mission == "assault" and len(squad.foes.having(field.catalogue.fixed)) > 0
        worth_it = field.value(raid) > 0.2 * squad.value
        if near and worth_it and not busy and field.odds(guard.units + towers, raid) < config.recall_odds:
            roster.assign(list(squad.members), guard)


def recruit_guards(post: Post) -> None:
    roster = post.roster
    spare = roster.of("guard")
    for raid in _raids(post) if len(post.situation.intruders) else []:
        place = complex(raid.pos[nearest(raid.pos, post.situation.home)])
        guard = min(spare, key=lambda squad: abs(squad.centre - place), default=None)
        if guard:
            spare.remove(guard)
        guard = guard or roster.form("guard", [])
        guard.objective, guard.phase_tick = place, post.field.tick
        _draft(post, guard, raid)
    for guard in spare:
        if guard.phase_ticks > post.config.defence.stand_down_ticks * (4 if guard.intent else 1):
            roster.join("reserve", list(guard.members))


@gauge
def cells_from_cover(squad: Squad) -> float:
    buildings = squad.field.buildings.having(squad.field.catalogue.vital)
    return float(np.abs(buildings.pos - squad.centre).min(initial=0 if not len(buildings) else np.inf))


def fall_back_on_the_base(squad: Squad) -> None:
    gather(squad, squad.field.land.snap(toward(squad.post.situation.home, squad.centre, 4)))


def defend(squad: Squad) -> None:
    assert squad.objective is not None
    if squad.waypoint is None or abs(squad.waypoint - squad.objective) > 4:
        squad.waypoint = squad.field.land.snap(squad.objective, squad.field.land.zone_at(squad.centre))
    gather(squad, squad.waypoint)


def guard_tree(brief: Brief) -> Behaviour:
    return first_of(
        "guard",
        when(
            holds(in_contact),
            odds < brief.setting("defence.cover_odds"),
            cells_from_cover > 7,
            do(fall_back_on_the_base),
        ),
        when(holds(in_contact), do(engage)),
        when(holds(shot_from_the_dark), do(flush_out)),
        do(defend),
    )


def recruit_escort(post: Post) -> None:
    have = sum(len(squad.members) for squad in post.roster.of("escort"))
    spare = post.roster.free("infantry", "vehicle").having(post.field.catalogue.armed & ~post.field.catalogue.indirect)
    wanted = post.config.defence.escort
    if post.field.count("harvester") and len(spare) > wanted:
        post.roster.join("escort", spare.ids[: max(0, wanted - have)])


def shadow_the_most_exposed_harvester(squad: Squad) -> None:
    field, situation = squad.field, squad.post.situation
    harvesters = field.units.having(field.catalogue.of("harvester"))
    if not len(harvesters) or not squad.post.brief.opens("ground_defense_priority", "escort"):
        squad.post.roster.disband(squad)
        return
    place = field.land.snap(
        toward(complex(harvesters.pos[nearest(harvesters.pos, situation.enemy)]), situation.enemy, 3)
    )
    if squad.objective is None or abs(place - squad.objective) > 6:
        squad.objective = place
    gather(squad, squad.objective)


def escort_tree(brief: Brief) -> Behaviour:
    return first_of(
        "escort",
        when(holds(in_contact), odds > brief.setting("defence.cover_odds"), do(engage)),
        do(shadow_the_most_exposed_harvester),
    )


register(Mission("guard", guard_tree, recruit_guards, rank=10))
register(
    Mission(
        "escort", escort_tree, recruit_escort, lambda brief: brief.opens("ground_defense_priority", "escort"), rank=60
    )
)
