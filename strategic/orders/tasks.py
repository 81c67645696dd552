"""A task's state and rules: which units qualify, its place and targets, and when it is done."""

from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Mask, Places, centre_of, clearance
from groundwork.problems import InputError, choose
from operational.doctrine.orders import TASKS, TaskOrder, parts_of, prerequisites
from operational.doctrine.wording import many
from strategic.army.missions import MISSIONS
from strategic.army.missions.raid import FAST
from strategic.base.limits import named
from strategic.orders.production_orders import check_buildable
from strategic.orders.tracker import OrderState
from strategic.trees.cause import NEVER

AT_PLACE_CELLS = 12.0  # Cells within which something is at the place that a task names.
DEFAULT_ROLES = {
    "raid": FAST,
    "scout": ("ranger", "dog", "rifleman", "light_tank", "flak_truck"),
    "capture": ("engineer",),
}
"""The roles that are sent if the order names none, the best first."""
_CAPTURE_ROLES = ("yard", "factory", "refinery", "barracks")
MOST_CAPTURE_SITES = 6  # Sites that one capture goes for.
_REACHED_CELLS = 6.0  # A place counts as reached from this near.
_CLEARED_CELLS = 2.5  # A place is called clear only once a unit has come this near, or sees this far round it.
_ALL_CLEAR_TICKS = 1500  # The whole army stays so long at an ally's base after the last attack on it.
_SAME_SITE_CELLS = 1.5  # Cells within which a building is the one at a site.


@dataclass
class SquadTask:
    """A squad's part in a task."""

    order_state: OrderState | None = None
    way: list[complex] | None = None
    """The places that it has still to pass, once it has set out."""
    riding: bool = False


@dataclass
class TaskState:
    sent: bool = False
    preparing: bool = False
    """Whether its missing units are being built ahead of its time."""
    hurried: bool = False
    """Whether time has become short for that."""
    first_joined: int = NEVER
    last_progress: int = NEVER
    """The last tick at which a unit joined the task, or one was being built for it."""
    place: complex = 0j
    found: bool = False
    """Whether any of its targets has been seen."""
    sought: set[complex] = default(default_factory=set)
    """The places of the buildings that it has tried to capture."""
    quiet_since: int = 0
    taken_by: int = 0
    """The order that took its last units."""


def task_of(order_state: OrderState) -> TaskOrder:
    assert isinstance(order_state.order, TaskOrder)
    return order_state.order


def where_of(order: TaskOrder) -> str:
    if order.do == "capture" and not order.where:
        return "derrick near our_base" if set(order.target) <= {"derrick", "tech_site"} else "enemy_base"
    return order.where or ("enemy_base" if order.do in ("attack", "raid", "scout") else "our_base")


def check_task(order_state: OrderState) -> None:
    """Raises `InputError` if it cannot be done here."""
    order, field, catalogue = task_of(order_state), order_state.field, order_state.field.catalogue
    if order.do not in TASKS:
        choose("task or mission", order.do, (*TASKS, *(name for name in MISSIONS if name != "task")))
    if order.who and not field.units.having(named(field, *order.who)).ids:
        check_buildable(order_state, order.who)
    if order.who and not (eligible(order_state) & ~catalogue.fixed).any():
        raise InputError(f"{many(order.who, either=True)} cannot {order.do}")
    if order.ride:
        check_buildable(order_state, ("apc", "ranger"))
    named(field, *order.target)
    place, land = order_state.find(where_of(order)), field.land
    if order.via:
        order_state.resolver.way(order.via, place)
    walking = not (eligible(order_state) & catalogue.of("air", "naval")).any()
    if walking and land.standoff(np.array([place]), land.zone_at(order_state.army.assessment.home))[0] > AT_PLACE_CELLS:
        raise InputError("no land leads there")


def eligible(order_state: OrderState) -> Mask:
    order, field, catalogue = task_of(order_state), order_state.field, order_state.field.catalogue
    combat_units = catalogue.fighter | catalogue.of("medic", "mechanic")
    if order.do == "capture":
        return catalogue.of("engineer")
    if not (names := order.who or DEFAULT_ROLES.get(order.do)):
        return combat_units & catalogue.of("infantry", "vehicle") & ~catalogue.of("demo_truck")
    arms = [name for name in names if name in ("infantry", "vehicle", "air", "naval")]
    return named(field, *arms) & combat_units | named(field, *(name for name in names if name not in arms))


def capture_targets(order_state: OrderState) -> Places:
    """The places of the buildings that a capture is after, the best first."""
    order, field, catalogue = task_of(order_state), order_state.field, order_state.field.catalogue
    where, place = where_of(order), order_state.notes(TaskState).place
    if parts_of(where)[0] == "derrick" or (order.target and set(order.target) <= {"derrick", "tech_site"}):
        sought = named(field, *order.target or ("derrick",))
        sites = [
            one for one in field.terrain.info.sites if one.type in catalogue.kind and sought[catalogue.kind[one.type]]
        ]
        places = np.array([centre_of(site.x, site.y) for site in sites], complex)
        places = places[np.argsort(np.abs(places - place), kind="stable")]
        places = places[
            field.land.standoff(places, field.land.zone_at(order_state.army.assessment.home)) < _REACHED_CELLS
        ]
        places = places[: order.count or (1 if order.where else MOST_CAPTURE_SITES)]
        return places[clearance(places, field.friends.having(sought).pos) > _SAME_SITE_CELLS]
    known = field.enemies.having(named(field, *order.target or _CAPTURE_ROLES)).within(2 * AT_PLACE_CELLS, place)
    worth = [
        _CAPTURE_ROLES.index(role) if role in _CAPTURE_ROLES else len(_CAPTURE_ROLES)
        for role in (catalogue.role[kind] for kind in known.kind)
    ]
    return (known.pos - catalogue.offset[known.kind] + (0.5 + 0.5j))[np.argsort(worth, kind="stable")]


def remaining_targets(order_state: OrderState) -> Actors:
    """What an attack has still to destroy."""
    order, field, catalogue = task_of(order_state), order_state.field, order_state.field.catalogue
    enemies = field.enemies.having(~catalogue.of("wall", "mine", "air"))
    if where_of(order) != "enemy_base":
        enemies = enemies.within(AT_PLACE_CELLS, order_state.notes(TaskState).place)
    elif not order.target:
        enemies = field.enemy_bases
    return enemies.having(named(field, *order.target)) if order.target else enemies


def outcome_of(order_state: OrderState) -> str | None:
    """The reason why the task is done, or None if it is not."""
    order, field, state = task_of(order_state), order_state.field, order_state.notes(TaskState)
    here = [squad for squad in order_state.squads if len(squad.units)]
    reach = [order_state.army.objectives.standoff(squad, np.array([state.place]))[0] for squad in here]
    reaches = list(zip(here, reach, strict=True))
    arrived = any(abs(one.centre - state.place) < gap + _REACHED_CELLS for one, gap in reaches)
    if order.do == "attack":
        left = remaining_targets(order_state)
        state.found |= bool(len(left))
        beaten = not any(order_state.army.objectives.within_reach(squad, left).any() for squad in here)
        looked = any(
            clearance(np.array([state.place]), one.units.pos)[0] < gap + _CLEARED_CELLS for one, gap in reaches
        )
        looked |= arrived and all(field.sees(state.place + _CLEARED_CELLS * side) for side in (1, -1, 1j, -1j))
        if where_of(order) == "enemy_base":
            looked = (looked or state.found) and not len(order_state.army.objectives.unexplored_spawns())
        finished = here and beaten and (state.found if order.target else looked)
        return "nothing is left there that it can hit" if finished else None
    if order.do == "scout":
        return (
            "the place has been seen"
            if field.sees(state.place) and (arrived or where_of(order) == "enemy_base")
            else None
        )
    if order.do == "capture":
        places = capture_targets(order_state)
        state.sought.update(places.tolist())
        corners = field.buildings.pos - field.catalogue.offset[field.buildings.kind] + (0.5 + 0.5j)
        taken = len(state.sought.intersection(corners.tolist()))
        spent = state.sent and not any(
            field.catalogue.of("engineer")[
                [field.aboard.get(unit, 0) for unit in squad.members if unit in field.aboard]
                + squad.units.kind.tolist()
            ].any()
            for squad in order_state.squads
        )
        over = not len(places) and (where_of(order) != "enemy_base" or taken)
        return f"{taken or 'none was left to be'} taken" if over or (spent and taken) else None
    if order.do == "defend" and order.where == "ally_base" and not (order.until or order.count or order.share):
        state.quiet_since = (
            state.quiet_since if arrived and not len(order_state.army.assessment.allies.intruders) else field.tick
        )
        return "all is quiet there" if field.tick - state.quiet_since > _ALL_CLEAR_TICKS else None
    followed = any(order.id in prerequisites(other.order) for other in order_state.tracker.pending)
    return "they are there" if order.do == "gather" and arrived and followed else None
