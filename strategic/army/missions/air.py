"""The built-in aircraft missions: attack wings, air support for the ground army, and rearming."""

from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, AMMO, RESUPPLY, Actors
from battlefield.arrays import nearest, toward
from bridge.commands import Move
from strategic.army.gauges import become, count, danger, each, offensive_under_way, size, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.flight import Sortie, fly, rearm, send_home, short_of_ammo, strike
from strategic.army.squad import Army, Squad, Stint
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    Gauge,
    Progress,
    Threshold,
    do,
    done_if,
    first_of,
    holds,
    side_by_side,
    when,
)

_ROLES = ("basic_aircraft", "advanced_aircraft")
_SIGHTING_TICKS, _CALL_SIGHTING_TICKS = 100, 50  # A unit seen this lately is still worth the flight.
_CALL_CELLS = 12  # A call for support is answered by attacking enemies this near to it.
_DEFEND_RISK_FACTOR, _HELP_RISK_FACTOR, _FINISH_RISK_FACTOR = 1.5, 2.0, 3.0
"""How many times the usual risk is accepted to defend the base, to answer a call, and to finish the enemy."""
_DRIFT_CELLS = 5  # Aircraft that cover an attack move on once it has gone this far.
_LAST_BUILDINGS = 2  # With no more enemy buildings known than this, the match is nearly won.


class _Search(Stint):
    pass


def assign_aircraft(army: Army) -> Progress:
    """Send empty aircraft to rearm, and armed ones to a waiting wing or to air support.

    Aircraft that another mission has won are left alone. That mission rearms them itself.
    """
    field, roster, acted = army.field, army.roster, False
    planes = field.units.having(field.catalogue.of(*_ROLES))
    columns = (planes.id, planes.column(AMMO), short_of_ammo(field, planes), planes.column(ACTIVITY))
    for plane, left, short, activity in zip(*(column.tolist() for column in columns), strict=True):
        mission = roster.owner[plane].mission if plane in roster.owner else "rearm"
        if mission not in ("air", "air support", "rearm"):
            continue
        if left == 0 or (short and activity == RESUPPLY):
            acted |= roster.join("rearm", [plane]) is not None
        elif mission == "rearm" and not (short and field.count("airfield")):
            held = sum(len(squad.members) for squad in roster.of("air support"))
            kept = bool(roster.of("assault")) and held < int(len(planes) * army.config.offensive.held_back)
            mission = "air support" if kept else "air"
            waiting = [wing for wing in roster.of(mission) if not wing.amid(Sortie)]
            acted |= roster.bid(waiting[0] if waiting else mission, [plane], Claim.OUTRIGHT) is not None
    return done_if(acted)


def muster(policy: Policy) -> Behaviour:
    released = when(squads("assault") < 1, become("air"))
    return when(count(*_ROLES) > 0, side_by_side("air force", do(assign_aircraft), each("air support")(released)))


def _targets(squad: Squad) -> Actors:
    return squad.field.recent(_SIGHTING_TICKS).having(~squad.field.catalogue.of("wall", "mine"))


def _main_assault(squad: Squad) -> Squad | None:
    return max(squad.army.roster.of("assault"), key=lambda one: one.value, default=None)


def cover_the_attack(squad: Squad) -> Progress:
    """Wait just behind the attack. From there, the enemies that it meets are a short and safe flight away."""
    if not (assault := _main_assault(squad)) or short_of_ammo(squad.field, squad.units).any():
        return FAILURE
    post = toward(assault.centre, squad.army.assessment.home, squad.config.offensive.behind_cells)
    steady = squad.objective is not None and abs(squad.objective - post) < _DRIFT_CELLS
    flying = fly(squad, squad.objective if steady and squad.objective else post)
    _merge_waiting_wings(squad)
    return flying


def _merge_waiting_wings(squad: Squad) -> None:
    for other in squad.army.roster.of(squad.mission):
        if other.number < squad.number and not other.amid(Stint):
            squad.join(other)


def strike_anything(squad: Squad) -> Progress:
    far_ahead = squad.army.assessment.threats.odds_at_home >= squad.config.assault.odds_to_hurry
    nearly_won = len(squad.field.enemy_bases) <= _LAST_BUILDINGS or (far_ahead and _main_assault(squad))
    return strike(squad, _targets(squad), _FINISH_RISK_FACTOR if nearly_won else 1)


def strike_the_region(squad: Squad) -> Progress:
    targets = _targets(squad)
    return strike(squad, targets[squad.field.regions.at(targets.pos) == squad.army.objectives.region])


def _fly_to(squad: Squad, place: complex) -> Progress:
    """Fly straight to a place. It fails as soon as the squad is in range of known anti-air."""
    squad.objective = place
    if danger.read(squad):
        return FAILURE
    squad.orders.go(squad.units.ids, Move, place)
    return RUNNING


def patrol_the_region(squad: Squad) -> Progress:
    field, prizes = squad.field, squad.army.objectives.offensive_tracker.prizes
    prizes = prizes[field.threats.at(field.danger, prizes, squad.units.kind[0]) == 0]
    return _fly_to(squad, complex(prizes[nearest(prizes, squad.centre)])) if len(prizes) else FAILURE


def scramble(squad: Squad) -> Progress:
    return strike(squad, squad.army.assessment.intruders, _DEFEND_RISK_FACTOR)


def answer_a_call(squad: Squad) -> Progress:
    if (call := squad.army.reports.support_call) is None:
        return FAILURE
    return strike(squad, squad.field.recent(_CALL_SIGHTING_TICKS).within(_CALL_CELLS, call), _HELP_RISK_FACTOR)


def search(squad: Squad) -> Progress:
    field, objectives, place = squad.field, squad.army.objectives, squad.objective
    if place is None or field.sees(place) or not squad.amid(_Search):
        spawns, others = objectives.unexplored_spawns(), squad.army.roster.squads
        place = complex(spawns[nearest(spawns, squad.centre)]) if len(spawns) else objectives.unsearched(squad, others)
    if flying := _fly_to(squad, place):
        squad.carry_on(_Search(field.tick))
    return flying


def go_home(squad: Squad) -> Progress:
    """Return to base. Aircraft that have fired go to rearm, and waiting wings merge."""
    field, roster, units = squad.field, squad.army.roster, squad.units
    spent = short_of_ammo(field, units) & bool(field.count("airfield"))
    send_home(squad, units[~spent])
    roster.join("rearm", units.id[spent].tolist())
    _merge_waiting_wings(squad)
    return RUNNING


def _scramble(policy: Policy) -> Behaviour:
    least = policy.scaled_by("air_defense_priority", "defence.scramble")
    intruders = Gauge[Squad]("intruders", lambda squad: len(squad.army.assessment.intruders))
    return when(intruders >= Threshold(round(least.value), least.source), do(scramble))


def _group_size(squad: Squad) -> float:
    """The size at which a wing attacks. It is 1 if the wing is already attacking, or no more aircraft are awaited."""
    mopping_up = "air" not in squad.army.force_plan.arms or squad.army.roster.of("hunt")
    return 1 if squad.amid(Sortie) or mopping_up else squad.army.policy.doctrine.air_attack_group_size


def air_tree(policy: Policy) -> Behaviour:
    known = Gauge[Squad]("enemy buildings known", lambda squad: len(squad.field.enemy_bases))
    serve = when(
        holds(offensive_under_way), first_of("serve the offensive", do(strike_the_region), do(patrol_the_region))
    )
    return first_of(
        "air",
        _scramble(policy),
        when(
            size >= Gauge("group size", _group_size, "air_attack_group_size"),
            first_of("attack", serve, do(strike_anything, "strike")),
        ),
        when(known < 1, do(search)),
        do(cover_the_attack),
        do(go_home),
    )


def support_tree(policy: Policy) -> Behaviour:
    return first_of("air support", do(answer_a_call), _scramble(policy), do(cover_the_attack), do(go_home))


_flies = opened_by("air_weight", "arm")
# Like the ground reserve, the wings hold the aircraft that nobody else wants, so any other mission's bid wins them.
register(
    Mission("air", air_tree, gate=_flies, adopts=_ROLES, rank=20, muster=muster, hold=Claim.RESERVE, reach="attack")
)
register(Mission("air support", support_tree, gate=_flies, rank=21, hold=Claim.DETAIL, reach="home"))
register(Mission("rearm", lambda policy: first_of("rearm", do(rearm)), gate=_flies, rank=22, reach="home"))
