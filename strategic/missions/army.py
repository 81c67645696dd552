"""The life of the ground army: the reserve masses, goes out as assaults, reinforces them in groups, and hunts."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import Mask, gaps
from battlefield.avenues import MOST_AVENUES
from battlefield.catalogue import Catalogue
from strategic.brief import Brief
from strategic.missions.assault import assault, nerve
from strategic.missions.counters import ask_for_counters, ask_for_reach
from strategic.missions.drill import engage, flush_out, in_contact, odds, shot_from_the_dark, size
from strategic.missions.march import flee, gather, march
from strategic.missions.registry import Mission, register
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, holds, when

_AT_HOME = 25.0
_STRANDED_TICKS = 1500


def line_units(catalogue: Catalogue) -> Mask:
    return catalogue.of("infantry", "vehicle") & (catalogue.armed | catalogue.of("medic", "mechanic"))


def take_in(post: Post) -> None:
    """Units without a squad go to the reserve or, if dropped or landed far from home, fight where they are."""
    field, roster = post.field, post.roster
    loose = roster.free("infantry", "vehicle", drawing_on=()).having(line_units(field.catalogue))
    if not len(loose):
        return
    ashore = field.land.zones_at(loose.pos) == field.land.zone_at(post.situation.home)
    home = ashore & (gaps(loose.pos, np.append(field.buildings.pos, post.situation.home)).min(axis=1) < _AT_HOME)
    roster.join("reserve", loose.id[home].tolist())
    for unit in loose.id[~home].tolist():
        squad = roster.form(
            "reinforcement" if roster.of("assault") and not post.situation.cut_off else "assault", [unit]
        )
        if post.situation.cut_off and not roster.of("hunt"):
            squad.needs, squad.refuge = (
                post.situation.army_needed * post.config.detachments.beachhead,
                field.land.ahead(squad.centre, post.situation.enemy, 4),
            )


def _ready(post: Post, reserve: Squad) -> bool:
    field = post.field
    others = field.value(field.units.having(field.catalogue.of("air", "naval") & field.catalogue.armed))
    strong = reserve.value + min(others, reserve.value) >= post.situation.army_needed
    if (
        len(reserve.units) < post.brief.doctrine.ground_attack_group_size
        or not strong
        or post.situation.awaiting_superweapon
    ):
        return False
    met = field.enemies.having(~field.catalogue.fixed & ~field.catalogue.of("air", "naval"))
    return field.odds(reserve.units, met) >= nerve(post.brief).value * post.config.assault.odds_to_launch


def _launch(post: Post, units: Actors) -> None:
    """One squad for each active avenue: the doctrine's spread says how many, and the enemy's presence which."""
    field, doctrine = post.field, post.brief.doctrine
    goal = post.situation.enemy if post.objectives.region is None else field.regions.all[post.objectives.region].centre
    avenues = field.avenues(goal)
    heat = [
        1 / (1 + index) + field.heat[np.unique(field.regions.at(avenue.path[15:-15]))].sum() / 5000
        for index, avenue in enumerate(avenues)
    ]
    wanted = min(1 + int(doctrine.spread * (MOST_AVENUES - 0.01)), len(units) // doctrine.ground_attack_group_size)
    active = sorted(range(len(avenues)), key=lambda index: -heat[index])[:wanted] if wanted > 1 else []
    by_kind = units.id[np.argsort(units.kind, kind="stable")].tolist()
    for turn, index in enumerate(active or [0]):
        squad = post.roster.form("assault", by_kind[turn :: len(active) or 1])
        squad.via = avenues[index].at(0.55) if index else None


def _merge(post: Post) -> None:
    """Squads that meet become one, unless they are on their way to different avenues."""
    roster = post.roster
    squads = sorted(roster.of("assault", "reinforcement"), key=lambda squad: (squad.mission != "assault", -squad.value))
    for index, squad in enumerate(squads):
        for larger in squads[:index]:
            parting = squad.mission == "assault" and (squad.via is not None or larger.via is not None)
            if larger.members and not parting and abs(larger.centre - squad.centre) < post.config.assault.joining_cells:
                roster.assign(list(squad.members), larger)
                break


def _send_forward(post: Post) -> None:
    roster = post.roster
    out = roster.of("assault", "hunt")
    if not out:
        for column in roster.of("reinforcement"):
            column.become("assault")
    for reserve in roster.of("reserve"):
        pressed = post.field.value(reserve.foes.having(line_units(post.field.catalogue))) > reserve.value / 4
        if post.situation.cut_off or pressed:
            continue
        gathered = reserve.units.within(post.config.assault.joining_cells, post.situation.rally)
        if not out and _ready(post, reserve):
            _launch(post, reserve.units)
        elif out and post.field.value(gathered) >= post.config.assault.reinforcement:
            roster.form("reinforcement", gathered.ids)


def _organise_the_hunt(post: Post) -> None:
    """With nothing known to attack, the army fans out. It comes together again for anything that shoots back."""
    roster, field = post.roster, post.field
    for squad in roster.of("assault"):
        groups = min(
            post.config.assault.hunters - len(roster.of("hunt")), len(squad.units) // post.config.assault.hunter_size
        )
        if squad.phase == "hunting" and groups > 1 and squad.intent is None:
            by_kind = squad.units.id[np.argsort(squad.units.kind, kind="stable")].tolist()
            for turn in range(groups):
                roster.form("hunt", by_kind[turn::groups])
    for squad in roster.of("hunt"):
        if squad.phase == "advancing" and squad.objective is not None:
            if field.odds(squad.units, field.enemies.within(15, squad.objective)) < post.config.assault.hunt_odds:
                squad.become("assault")
        elif squad.phase == "withdrawing":
            squad.become("assault")


def _recall_to_be_shipped(post: Post) -> None:
    """With no enemy on our own land, whoever is out on it belongs in the reserve."""
    land = post.field.land
    for squad in post.roster.of("assault", "hunt", "reinforcement"):
        if land.zone_at(squad.centre) == land.zone_at(post.situation.home):
            post.roster.join("reserve", list(squad.members))


def recruit(post: Post) -> None:
    roster = post.roster
    for squad in roster.of("stranded"):
        if squad.phase_ticks > _STRANDED_TICKS:
            roster.disband(squad)
    for squad in roster.of("assault"):
        if squad.needs and abs(squad.centre - post.situation.rally) < post.config.assault.joining_cells:
            roster.join("reserve", list(squad.members))
    if post.situation.cut_off:
        _recall_to_be_shipped(post)
    take_in(post)
    _send_forward(post)
    _merge(post)
    _organise_the_hunt(post)
    ask_for_counters(post)
    ask_for_reach(post)


def reserve_tree(brief: Brief) -> Behaviour:
    def mass_at_the_rally_point(squad: Squad) -> None:
        squad.objective = squad.post.situation.rally
        gather(squad, squad.objective)

    def stand(squad: Squad) -> bool:
        """Shoot what comes near, but do not be drawn away."""
        return abs(squad.centre - squad.post.situation.rally) < _AT_HOME / 2 and engage(squad)

    return first_of(
        "reserve",
        when(holds(in_contact), do(stand)),
        when(holds(shot_from_the_dark), size > 4, do(flush_out)),
        do(mass_at_the_rally_point),
    )


def join_the_assault(squad: Squad) -> bool:
    """The one that lacks most, or else the nearest."""
    squads = squad.post.roster.of("assault") or squad.post.roster.of("hunt")
    if not squads:
        return False
    neediest = max(squads, key=lambda other: (max(0, other.needs - other.value), -abs(other.centre - squad.centre)))
    squad.objective = neediest.centre
    if neediest.mission == "hunt" and abs(neediest.centre - squad.centre) < _AT_HOME:
        squad.become("hunt")
    else:
        march(
            squad,
            neediest.centre
            if squad.heading_for is None or abs(squad.heading_for - neediest.centre) > 7
            else squad.heading_for,
        )
    return True


def reinforcement_tree(brief: Brief) -> Behaviour:
    return first_of(
        "reinforcement",
        when(holds(in_contact), first_of("fight", when(odds < nerve(brief), do(flee)), do(engage))),
        do(join_the_assault),
    )


register(Mission("reserve", reserve_tree, recruit, rank=90))
register(Mission("assault", assault, rank=91))
register(Mission("reinforcement", reinforcement_tree, rank=92))
register(Mission("hunt", lambda brief: assault(brief, "hunt"), rank=93))
register(Mission("stranded", lambda brief: first_of("stranded", when(holds(in_contact), do(engage))), rank=94))
