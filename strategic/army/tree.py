"""The ground army's branch of the army's tree: when squads launch, split, merge, hunt and return."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import clearance
from battlefield.avenues import MOST_AVENUES
from strategic.army.counters import counters
from strategic.army.gauges import (
    age,
    become,
    cells_from_the_rally_point,
    cut_off,
    disband,
    each,
    join,
    size,
    squads,
)
from strategic.army.missions.assault import Shortfall, credits_wanted, searching, strong_enough
from strategic.army.roster import Claim
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    SUCCESS,
    Gauge,
    Progress,
    Threshold,
    all_of,
    do,
    first_of,
    gauge,
    holds,
    side_by_side,
    unless,
    when,
)

AT_HOME_CELLS = 25.0  # Cells from our buildings within which a unit belongs to the reserve.
_INLAND_CELLS = 4  # Cells inland at which troops wait for the next wave.
_AVENUE_END_CELLS = 15  # All avenues share this many cells at each end, so enemies there are not counted.
_BUSY_AVENUE_CREDITS = 5000  # This many credits of enemy on an avenue make it as urgent as the direct one.
_WAYPOINT_SHARE = 0.55  # A side avenue is passed at this share of its length.
_GARRISON_CELLS = 15  # Enemies this near to a building defend it.


def line_units(army: Army, worth: float = Claim.SPARE) -> Actors:
    """The ground fighters and their healers that a bid of this worth would get."""
    catalogue = army.field.catalogue
    return army.roster.free("infantry", "vehicle", worth=worth).having(
        catalogue.armed | catalogue.of("medic", "mechanic")
    )


def assign_new_units(army: Army) -> Progress:
    """Units without a squad go to the reserve or, if dropped or landed far from home, fight where they are."""
    field, roster, assessment = army.field, army.roster, army.assessment
    without_squad = field.units.kind[[field.row[unit] for unit in field.row.keys() - roster.owner.keys()]]
    if field.catalogue.of("harvester")[without_squad].all():  # The usual case, which is much quicker to check.
        return FAILURE
    if not len(loose := line_units(army, Claim.RESERVE)):
        return FAILURE
    ashore = field.land.zones_at(loose.pos) == field.land.zone_at(assessment.home)
    home = ashore & (clearance(loose.pos, np.append(field.buildings.pos, assessment.home)) < AT_HOME_CELLS)
    roster.join("reserve", loose.id[home].tolist(), Claim.RESERVE)
    for unit in loose.id[~home].tolist():
        squad = roster.form(
            "reinforcement" if roster.of("assault") and not assessment.geography.cut_off else "assault", [unit]
        )
        if assessment.geography.cut_off and not roster.of("hunt"):
            short = squad.notes(Shortfall)
            short.credits, short.since = army.force_plan.attack_size * army.config.detachments.beachhead, field.tick
            short.refuge = field.land.ahead(squad.centre, assessment.enemy, _INLAND_CELLS)
    return SUCCESS


@gauge
def army_strength(reserve: Squad) -> float:
    """The reserve's value in credits, plus that of our aircraft and ships up to as much again."""
    field = reserve.field
    others = field.value(field.units.having(field.catalogue.of("air", "naval") & field.catalogue.armed))
    return reserve.value + min(others, reserve.value)


@gauge
def pressure(reserve: Squad) -> float:
    """The enemy's ground fighters near it, as a share of its own value."""
    field = reserve.field
    near = reserve.foes.having(field.catalogue.of("infantry", "vehicle") & field.catalogue.armed)
    return field.value(near) / max(1, reserve.value)


def _gathered(reserve: Squad) -> Actors:
    return reserve.units.within(reserve.config.assault.joining_cells, reserve.army.assessment.rally)


tick = Gauge[Squad]("tick", lambda squad: squad.field.tick)
credits_gathered = Gauge[Squad]("credits gathered", lambda reserve: reserve.field.value(_gathered(reserve)))
awaiting_the_nuke = Gauge[Squad](
    "awaiting the nuke", lambda squad: squad.army.force_plan.awaiting_nuke, "assault.await_superweapon"
)


def _fronts(reserve: Squad) -> float:
    """How many avenues the doctrine's spread opens, the map has, and the reserve can fill."""
    doctrine = reserve.army.policy.doctrine
    wanted = min(1 + int(doctrine.spread * MOST_AVENUES), len(reserve.units) // doctrine.ground_attack_group_size)
    return min(wanted, len(reserve.field.avenues(reserve.army.objectives.goal))) if wanted > 1 else 1


def _deal(units: Actors, hands: int) -> list[list[int]]:
    """Divide units into groups that each have some of every kind."""
    by_kind: list[int] = units.id[np.argsort(units.kind, kind="stable")].tolist()
    return [by_kind[hand::hands] for hand in range(hands)]


def launch(reserve: Squad) -> Progress:
    reserve.army.roster.bid("assault", _deal(reserve.units, 1)[0])
    return SUCCESS


def split_over_the_avenues(reserve: Squad) -> Progress:
    """Launch several assaults: on the direct avenue, and on those where most enemies have been seen."""
    field, avenues = reserve.field, reserve.field.avenues(reserve.army.objectives.goal)
    seen = [
        field.heat[np.unique(field.regions.at(one.path[_AVENUE_END_CELLS:-_AVENUE_END_CELLS]))].sum() for one in avenues
    ]
    ranked = sorted(range(len(avenues)), key=lambda index: -1 / (1 + index) - seen[index] / _BUSY_AVENUE_CREDITS)
    for index, units in zip(ranked, _deal(reserve.units, int(_fronts(reserve))), strict=False):
        if squad := reserve.army.roster.bid("assault", units):
            squad.route.via = avenues[index].at(_WAYPOINT_SHARE) if index else None
    return SUCCESS


def reinforce(reserve: Squad) -> Progress:
    reserve.army.roster.bid("reinforcement", _gathered(reserve).ids)
    return SUCCESS


def ready_to_launch(policy: Policy) -> Behaviour:
    usual = policy.scaled_by("aggression", "assault.army")
    needed = Gauge[Squad](
        f"army needed ({usual.value:.0f} in a duel)", lambda one: one.army.force_plan.attack_size, usual.source
    )
    return all_of(
        "ready to launch",
        size >= policy.weight("ground_attack_group_size"),
        army_strength >= needed,
        unless(awaiting_the_nuke),
        None if policy.ordered_odds else tick >= policy.setting("assault.first_attack_tick"),
        strong_enough(policy),
    )


allied_push = Gauge[Squad]("an ally's push", lambda squad: squad.field.value(squad.army.assessment.allies.push))
credits_short_together = Gauge[Squad](
    "credits short, with the ally's",
    lambda one: one.army.force_plan.attack_size - army_strength.read(one) - allied_push.read(one),
)


def join_a_push(policy: Policy) -> Behaviour:
    return all_of(
        "join an ally's push",
        allied_push >= policy.setting("allies.push"),
        size >= policy.weight("ground_attack_group_size"),
        credits_short_together <= 0,
        unless(awaiting_the_nuke),
    )


@gauge
def coming_home(reserve: Squad) -> float:
    rally, assaults = reserve.army.assessment.rally, reserve.army.roster.of("assault", "hunt")
    return all(credits_wanted.read(one) and one.notes(Shortfall).refuge == rally for one in assaults)


def _send_forward(policy: Policy) -> Behaviour:
    fronts = Gauge("fronts", _fronts, "spread, ground_attack_group_size")
    launching = first_of("launch", when(fronts > 1, do(split_over_the_avenues)), do(launch, "launch as one"))
    enough = credits_gathered >= policy.setting("assault.reinforcement")
    return when(
        pressure <= policy.setting("assault.pressure"),
        first_of(
            "send forward",
            when(squads("assault", "hunt") < 1, ready_to_launch(policy), launching),
            when(squads("assault", "hunt") < 1, join_a_push(policy), do(launch, "launch beside it")),
            when(squads("assault", "hunt") > 0, unless(coming_home), enough, do(reinforce)),
        ),
    )


def _nearest_senior(squad: Squad) -> Squad | None:
    """The nearest squad to merge into: an assault before a reinforcement, or a larger one.

    Not one on another avenue.
    """

    def standing(one: Squad) -> tuple[bool, float, int]:
        return one.mission == "assault", one.value, -one.number

    def parting(other: Squad) -> bool:
        return squad.mission == "assault" and (squad.route.via is not None or other.route.via is not None)

    others = squad.army.roster.of("assault", "reinforcement")
    seniors = [other for other in others if standing(other) > standing(squad) and not parting(other)]
    return min(seniors, key=lambda other: abs(other.centre - squad.centre), default=None)


@gauge
def cells_to_a_larger_squad(squad: Squad) -> float:
    return abs(senior.centre - squad.centre) if (senior := _nearest_senior(squad)) else np.inf


def merge(squad: Squad) -> Progress:
    return squad.join(senior) if (senior := _nearest_senior(squad)) else FAILURE


def _search_parties(squad: Squad) -> float:
    config = squad.config.assault
    return min(config.hunters - len(squad.army.roster.of("hunt")), len(squad.units) // config.hunter_size)


def fan_out(squad: Squad) -> Progress:
    for units in _deal(squad.units, int(_search_parties(squad))):
        squad.army.roster.bid("hunt", units, Claim.ARMY)
    return SUCCESS


@gauge
def odds_at_its_find(squad: Squad) -> float:
    field = squad.field
    if squad.objective is None or searching.read(squad):
        return np.inf
    return field.odds(
        squad.units, field.enemies.within(_GARRISON_CELLS, squad.objective).having(~field.catalogue.of("air"))
    )


@gauge
def on_our_own_land(squad: Squad) -> float:
    return squad.field.land.zone_at(squad.centre) == squad.field.land.zone_at(squad.army.assessment.home)


def ground_army(policy: Policy) -> Behaviour:
    """The ground army's branch.

    With nothing known to attack, it splits up to search, and regroups if it meets resistance.
    """
    joining = policy.setting("assault.joining_cells")
    parties = Gauge("search parties", _search_parties, "assault.hunters, assault.hunter_size")
    unite = "come together"
    return side_by_side(
        "ground army",
        each("stranded")(when(age > policy.setting("assault.stranded_ticks"), disband())),
        each("assault")(
            when(credits_wanted > 0, cells_from_the_rally_point < joining, join("reserve", "rejoin the reserve")),
            when(holds(searching), parties > Threshold(1), do(fan_out)),
        ),
        when(
            holds(cut_off),
            each("assault", "hunt", "reinforcement")(
                when(holds(on_our_own_land), join("reserve", "recall to be shipped"))
            ),
        ),
        do(assign_new_units),
        each("reinforcement")(when(squads("assault", "hunt") < 1, become("assault", "take over the attack"))),
        None if policy.restraint else when(unless(cut_off), each("reserve")(_send_forward(policy))),
        each("assault", "reinforcement")(when(cells_to_a_larger_squad < joining, do(merge))),
        each("hunt")(
            first_of(
                unite,
                when(credits_wanted > 0, become("assault", unite)),
                when(odds_at_its_find < policy.setting("assault.hunt_odds"), become("assault", unite)),
            )
        ),
        counters(policy),
    )
