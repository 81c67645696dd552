"""The tree of the squads that carry out tasks, with one branch for each task."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import centre_of, nearest
from bridge.commands import AttackMove, Capture, CellOrder, Move
from operational.doctrine.orders import TaskOrder
from strategic.army.gauges import armed_foes, cells_to_go, disband, health, in_contact, odds
from strategic.army.missions import Mission, register
from strategic.army.missions.raid import prowl
from strategic.army.roster import Claim
from strategic.army.skills.boarding import boarding, load, riders_aboard, set_down
from strategic.army.skills.breach import breach, walls_in_the_way
from strategic.army.skills.combat import attack, engage
from strategic.army.skills.flight import needs_rearming, rearm, strike
from strategic.army.skills.march import NEAR_CELLS, depth, flee, gather, march, slip, still_fleeing
from strategic.army.squad import Squad
from strategic.base.limits import named
from strategic.orders.tasks import AT_PLACE_CELLS, SquadTask, TaskState, capture_targets, remaining_targets, task_of
from strategic.orders.tracker import OrderState
from strategic.policy import Policy, branch_name
from strategic.trees.nodes import FAILURE, RUNNING, SUCCESS, Gauge, Progress, do, first_of, gauge, holds, unless, when

_VIA_CELLS = 6  # A squad has passed a place on its route once it comes this near.
_DISMOUNT_CELLS = 7  # Riders get out this near to where they are going.
_RETREAT_HEALTH_SHARE = 0.5
"""Ordered raiders ignore the odds until they are under this share of their health."""
_ORDERED_RISK_FACTOR = 3.0  # Aircraft that were told where to strike take this many times the usual risk.


def _order_of(squad: Squad) -> OrderState:
    order_state = squad.notes(SquadTask).order_state
    assert order_state
    return order_state


def _serves(order: TaskOrder) -> Gauge[Squad]:
    def read(squad: Squad) -> float:
        order_state = squad.notes(SquadTask).order_state
        return order_state is not None and order_state.written == order and order_state.active

    return Gauge(f"serves order {order.id}", read)


sent = Gauge[Squad]("has set out", lambda squad: _order_of(squad).notes(TaskState).sent)
flying = Gauge[Squad]("flying", lambda squad: squad.surface is squad.field.terrain.sky)
riding = Gauge[Squad]("riding", lambda squad: squad.notes(SquadTask).riding)


def wait_for_the_rest(squad: Squad) -> Progress:
    surface, assessment = squad.surface, squad.army.assessment
    return gather(squad, surface.snap(assessment.rally, surface.zone_at(squad.centre)))


def _place_to_defend(squad: Squad, order: TaskOrder, place: complex) -> complex:
    """Where to stand: by the most exposed of what is guarded, or at the nearest enemy there."""
    field, assessment = squad.field, squad.army.assessment
    wards = field.friends.having(named(field, *order.target)) if order.do == "guard" else field.friends[[]]
    if len(wards := wards[~np.isin(wards.id, squad.units.id)]):
        place = complex(wards.pos[nearest(wards.pos, place if order.where else assessment.enemy)])
    at_home = place == assessment.rally
    near = assessment.intruders if at_home else field.in_sight.having(field.catalogue.fighter)
    cells = squad.config.defence.pursuit_cells if at_home or order.where == "ally_base" else AT_PLACE_CELLS
    near = near.having(~field.catalogue.of("air", "naval")).within(cells, place)
    return complex(near.pos[nearest(near.pos, place)]) if len(near) and order.do != "gather" else place


def set_objective(squad: Squad) -> Progress:
    """Set the squad's objective: the next place on its ordered route, and after that the task's target."""
    order_state, squad_task = _order_of(squad), squad.notes(SquadTask)
    order, goal = task_of(order_state), order_state.notes(TaskState).place
    if squad_task.way is None:
        zone, way = squad.surface.zone_at(squad.centre), order_state.resolver.way(order.via, goal) if order.via else []
        squad_task.way = [squad.army.assessment.hazards.nearest_open(squad.surface, zone, place) for place in way]
    while squad_task.way and abs(squad_task.way[0] - squad.centre) < max(_VIA_CELLS, depth(squad)):
        del squad_task.way[0]
    if squad_task.way:
        squad.objective = squad_task.way[0]
        return SUCCESS
    if (
        order.do == "attack"
        and len(left := remaining_targets(order_state))
        and len(left := left[squad.army.objectives.within_reach(squad, left)])
    ):
        goal = complex(left.pos[nearest(left.pos, squad.centre)])
    elif order.do == "capture" and len(places := capture_targets(order_state)):
        goal = complex(places[0])
    elif order.do in ("defend", "guard", "gather"):
        goal = _place_to_defend(squad, order, goal)
    if order.do != "raid" and (squad.objective is None or abs(goal - squad.objective) > NEAR_CELLS / 2):
        squad.objective = goal
    return SUCCESS


@gauge
def on_the_way(squad: Squad) -> float:
    """Whether the squad still has to pass a place on its ordered route."""
    return bool(squad.notes(SquadTask).way)


def _go(squad: Squad, order: type[CellOrder] = AttackMove) -> Progress:
    goal = squad.objective or _order_of(squad).notes(TaskState).place
    if flying.read(squad):
        return gather(squad, goal, Move)
    near = abs(goal - squad.centre) < squad.config.assault.line_cells and task_of(_order_of(squad)).do == "attack"
    return march(squad, goal, order, abreast=near and not on_the_way.read(squad))


def go_there(squad: Squad) -> Progress:
    return _go(squad)


def drive_there(squad: Squad) -> Progress:
    return _go(squad, Move)


def get_out(squad: Squad) -> Progress:
    if riders_aboard.read(squad):
        return set_down(squad)
    squad.notes(SquadTask).riding = False
    return FAILURE


def attack_the_targets(squad: Squad) -> Progress:
    order = task_of(_order_of(squad))
    first = order.target if order.do in ("attack", "raid") else ()
    return attack(squad, first or (("harvester",) if order.do == "raid" else ()))


@gauge
def prey_near(squad: Squad) -> float:
    return len(squad.foes.having(named(squad.field, *task_of(_order_of(squad)).target or ("harvester",))))


def prowl_there(squad: Squad) -> Progress:
    order_state = _order_of(squad)
    return prowl(squad, order_state.notes(TaskState).place, task_of(order_state).where not in ("", "enemy_base"))


def give_up(squad: Squad) -> Progress:
    _order_of(squad).report("failed", f"the odds fell to {squad.odds:.1f}")
    return flee(squad)


def strike_there(squad: Squad) -> Progress:
    field, order_state = squad.field, _order_of(squad)
    place = squad.objective or order_state.notes(TaskState).place
    near = field.recent(squad.army.tactics.contact.memory_ticks).within(AT_PLACE_CELLS, place)
    return strike(
        squad, near.having(~field.catalogue.of("wall", "mine")), _ORDERED_RISK_FACTOR, task_of(order_state).target
    )


def send_in_the_engineers(squad: Squad) -> Progress:
    """Send each engineer to a building of his own. It fails while none is known, so that they go and look."""
    field, places = squad.field, capture_targets(_order_of(squad)).tolist()
    if not places or not len(engineers := squad.units.having(field.catalogue.of("engineer"))):
        return FAILURE
    seen = {centre_of(one.x, one.y): one.id for one in (*field.state.enemies, *field.state.capturables)}
    for place in places[: len(engineers)]:
        row = nearest(engineers.pos, place)
        engineer, engineers = [engineers.ids[row]], engineers[np.arange(len(engineers)) != row]
        if place in seen:
            squad.orders.tell(engineer, Capture, target_id=seen[place])
        else:
            squad.orders.go(engineer, Move, field.land.snap(place, field.land.zone_at(squad.centre)))
    return RUNNING


def _work(order: TaskOrder, policy: Policy) -> list[Behaviour | None]:
    beaten = when(holds(in_contact), odds < policy.ordered_odds, do(give_up)) if policy.ordered_odds else None
    match order.do:
        case "attack":
            passing = when(holds(on_the_way), armed_foes < 1, do(go_there))
            fighting = when(holds(in_contact), do(attack_the_targets))
            return [beaten, passing, fighting, when(walls_in_the_way > 0, do(breach)), do(go_there)]
        case "raid":
            nerve = policy.ordered_odds or policy.setting("detachments.raid_odds")
            return [
                when(holds(still_fleeing), do(flee)),
                when(
                    armed_foes > 0,
                    odds < nerve,
                    None if policy.ordered_odds else health < _RETREAT_HEALTH_SHARE,
                    do(flee),
                ),
                when(
                    holds(in_contact),
                    first_of("worth a fight", holds(prey_near), odds >= nerve),
                    do(attack_the_targets),
                ),
                when(holds(on_the_way), do(drive_there)),
                do(prowl_there),
            ]
        case "scout":
            return [do(lambda squad: slip(squad, squad.objective), "slip there")]
        case "capture":
            return [when(unless(on_the_way), do(send_in_the_engineers)), do(drive_there)]
    return [beaten, when(armed_foes > 0, cells_to_go < AT_PLACE_CELLS, do(engage)), do(go_there)]


def _branch(order: TaskOrder, policy: Policy) -> Behaviour:
    ride = first_of(
        "ride",
        when(holds(boarding), do(load)),
        when(
            holds(riders_aboard),
            first_of("not there yet", holds(on_the_way), cells_to_go > _DISMOUNT_CELLS),
            do(drive_there),
        ),
        do(get_out),
    )
    fly = first_of(
        "fly",
        when(holds(needs_rearming), do(rearm)),
        None if order.do in ("scout", "gather") else when(unless(on_the_way), do(strike_there)),
        do(go_there),
    )
    work = first_of(
        "carry it out",
        when(holds(flying), fly),
        when(holds(riding), ride) if order.ride else None,
        *_work(order, policy),
    )
    return first_of(
        branch_name(order),
        when(
            unless(sent), first_of("assemble", when(armed_foes > 0, unless(flying), do(engage)), do(wait_for_the_rest))
        ),
        when(do(set_objective), work),
    )


def task_tree(policy: Policy) -> Behaviour:
    tasks = [order for order in policy.doctrine.orders if isinstance(order, TaskOrder)]
    return first_of("task", *(when(holds(_serves(order)), _branch(order, policy)) for order in tasks), disband())


def _has_tasks(policy: Policy) -> bool:
    return any(isinstance(order, TaskOrder) for order in policy.doctrine.orders)


register(Mission("task", task_tree, gate=_has_tasks, hold=Claim.ORDERED, reach="home"))
