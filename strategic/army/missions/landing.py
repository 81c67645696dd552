"""Sea landings, for maps with no land route. Landing craft load at our shore, and cross together as a convoy."""

from dataclasses import dataclass
from dataclasses import field as default

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, CARGO, IDLE
from battlefield.arrays import Mask, Places, clearance
from bridge.commands import Move, Unload
from strategic.army.gauges import age, count, disband
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.boarding import Ride, boarding, carriers, empty_seats, load
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.army.tree import line_units
from strategic.base.wants import UNLOCKING
from strategic.policy import Policy, branch_name
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Gauge,
    Progress,
    do,
    done_if,
    first_of,
    gauge,
    holds,
    side_by_side,
    when,
)

_OFFSHORE_CELLS = 7  # Loaded craft wait this far out, clear of those that are loading.
_QUAY_CELLS = 12.0  # The furthest that a berth is from the best one.
_AT_BERTH_CELLS, _TOUCHING_CELLS = 5, 1.2
"""How near to its berth, and to the land, a craft must be to load or unload."""
_TROOPS_PER_CRAFT = 4  # One more craft is ordered for each this many units in the reserve.
_DETOUR_PER_SAFE_CELL = 12  # The extra travel, in cells, that is worth landing one cell further from the enemy.
_UNLOAD_TRIES = 2  # A berth at which unloading has failed more often is given up.
_SPOTTER_URGENCY = 1.5  # An aircraft to find the enemy's island is more urgent than the landing craft.


@dataclass
class Crossing:
    berths: list[complex] = default(default_factory=list)
    """Where the craft are to touch land."""
    turns: dict[int, int] = default(default_factory=dict)
    """Each boat's index in `berths`, by id, so that it keeps its berth when others leave."""
    sailing: bool = False


def _berths(shore: Places, best: complex, boats: int) -> list[complex]:
    """A berth for each boat: the best cell of the shore, and others near it with room between."""
    berths: list[complex] = []
    for place in shore[np.argsort(np.abs(shore - best), kind="stable")].tolist():
        if all(abs(place - other) >= 2 for other in berths):
            berths.append(place)
        if len(berths) == boats or abs(place - best) > _QUAY_CELLS:
            break
    return berths


def _join(army: Army, mission: str, boats: list[int]) -> Progress:
    """Add the boats to a squad of this mission that has not begun to load or to sail, or else to a new one."""
    idle = (one for one in army.roster.of(mission) if not boarding.read(one) and not one.notes(Crossing).sailing)
    return done_if(army.roster.bid(next(idle, mission), boats))


def ask_for_craft(army: Army) -> Progress:
    loaded = int((army.field.units.having(army.field.catalogue.of("landing_craft")).column(CARGO) > 0).sum())
    wanted = loaded + 1 + army.assessment.deployment.reserve // _TROOPS_PER_CRAFT
    army.request("landing_craft", min(army.config.detachments.landing_craft, wanted), UNLOCKING, "landing")
    return SUCCESS


def ask_for_a_spotter(army: Army) -> Progress:
    army.request("basic_aircraft", 1, _SPOTTER_URGENCY, "landing")
    return SUCCESS


def take_in_craft(army: Army) -> Progress:
    return _join(army, "landing", army.roster.free("landing_craft").ids)


def muster(policy: Policy) -> Behaviour:
    return side_by_side(
        "landings",
        when(holds(Gauge[Army]("a quay", lambda army: army.assessment.geography.quay is not None)), do(ask_for_craft)),
        when(
            holds(Gauge[Army]("island in doubt", lambda army: army.assessment.geography.island_in_doubt)),
            do(ask_for_a_spotter),
        ),
        when(count("landing_craft") > 0, do(take_in_craft)),
    )


def _moor(squad: Squad) -> Mask:
    """Send each boat to its berth. Return, by boat, whether it has stopped there."""
    boats, crossing, land, moored = carriers(squad), squad.notes(Crossing), squad.field.land, []
    for boat, place, activity in zip(boats.ids, boats.pos.tolist(), boats.column(ACTIVITY).tolist(), strict=True):
        berth = crossing.berths[crossing.turns.setdefault(boat, len(crossing.turns)) % len(crossing.berths)]
        there = (
            abs(place - berth) < _AT_BERTH_CELLS
            and abs(land.snap(place, land.zone_at(berth)) - place) < _TOUCHING_CELLS
        )
        moored.append(there and (activity == IDLE or squad.orders.told(boat) is Unload))
        if not moored[-1]:
            squad.orders.go([boat], Move, berth)
    return np.array(moored, bool)


def embark(squad: Squad) -> Progress:
    """Fill the craft that have arrived with the most expensive units of the reserve."""
    army, field, crossing = squad.army, squad.field, squad.notes(Crossing)
    if (quay := army.assessment.geography.quay) is None:
        return FAILURE
    if not crossing.berths:
        crossing.berths = _berths(army.assessment.geography.beaches(quay), quay, squad.config.detachments.landing_craft)
    boats, spare = carriers(squad)[_moor(squad)], line_units(army)
    if len(boats) and (filled := len(spare) // field.catalogue.types[boats.kind[0]].seats):
        loading = army.roster.form("landing", boats.ids[:filled])
        loading.notes(Ride).boarding_since = field.tick
        most_expensive = spare.id[np.argsort(-field.catalogue.cost[spare.kind], kind="stable")].tolist()
        army.roster.bid(loading, most_expensive, Claim.SPARE, len(empty_seats(loading)))
    return RUNNING


def cast_off(squad: Squad) -> Progress:
    """Move the loaded boats to a convoy. Passengers have no squad until they land, and empty boats are freed."""
    boats = carriers(squad)
    squad.disband()
    _join(squad.army, "convoy", boats.id[boats.column(CARGO) > 0].tolist())
    return SUCCESS


def landing_tree(policy: Policy) -> Behaviour:
    afloat = Gauge[Squad]("landing craft", lambda one: one.field.catalogue.of("landing_craft")[one.units.kind].sum())
    return first_of("landing", when(afloat < 1, disband()), when(holds(boarding), do(load), do(cast_off)), do(embark))


def _troops_ashore(army: Army) -> list[Squad]:
    zone_at = army.field.land.zone_at
    return [
        squad for squad in army.roster.of("assault", "hunt") if zone_at(squad.centre) == zone_at(army.assessment.enemy)
    ]


@gauge
def craft_awaited(squad: Squad) -> float:
    """How many more craft the convoy waits for. Half a convoy is enough once our troops hold the far shore."""
    army = squad.army
    holding = sum(troops.value for troops in _troops_ashore(army)) > army.force_plan.attack_size / 2
    wanted = squad.config.detachments.landing_craft / (1 + holding)
    return (wanted if army.field.count("shipyard") else min(wanted, army.field.count("landing_craft"))) - len(
        squad.units
    )


@gauge
def island_being_sought(squad: Squad) -> float:
    return squad.army.assessment.geography.island_in_doubt and (
        squad.field.count("air") or not squad.army.policy.forbids("air")
    )


def wait_offshore(squad: Squad) -> Progress:
    assessment, shallows = squad.army.assessment, squad.field.terrain.shallows
    if squad.objective is None:
        squad.objective = shallows.ahead(assessment.geography.quay or squad.centre, assessment.enemy, _OFFSHORE_CELLS)
    return gather(squad, squad.objective, Move)


def _beachhead(squad: Squad, shore: Places) -> complex:
    """Where to land: away from the enemy, with a short crossing, and near our landed troops or else the target."""
    army, field = squad.army, squad.field
    enemies = np.append(field.enemies.having(field.catalogue.armed | field.catalogue.fixed).pos, army.assessment.enemy)
    landed = max(_troops_ashore(army), key=lambda troops: troops.value, default=None)
    safety = clearance(shore, enemies).clip(max=squad.config.detachments.safe_beach)
    crossing = field.terrain.shallows.distances(squad.centre, shore)
    walk = field.land.distances(landed.centre if landed else army.assessment.enemy, shore)
    return complex(shore[(_DETOUR_PER_SAFE_CELL * safety - crossing - walk).argmax()])


def sail_and_land(squad: Squad) -> Progress:
    """Cross and unload. Each boat is released to fetch more troops as soon as it is empty."""
    assessment, boats, crossing = squad.army.assessment, carriers(squad), squad.notes(Crossing)
    if not crossing.berths:
        if not len(shore := assessment.geography.beaches(assessment.enemy)):
            return FAILURE
        squad.objective = _beachhead(squad, shore)
        squad.army.reports.note_landing(squad.objective)
        crossing.berths, crossing.sailing = _berths(shore, squad.objective, len(boats)), True
    loaded = boats.column(CARGO) > 0
    squad.orders.tell(boats.id[_moor(squad) & loaded].tolist(), Unload)
    if any(squad.orders.failures(boat) > _UNLOAD_TRIES for boat in boats.id[loaded].tolist()):
        del crossing.berths[:1]
    squad.army.roster.release(boats.id[~loaded].tolist())
    return RUNNING


def convoy_tree(policy: Policy) -> Behaviour:
    patience = policy.setting("detachments.convoy_ticks")
    return first_of(
        "convoy",
        do(wait_offshore, branch_name(policy.restraint[1])) if policy.restraint else None,
        when(holds(Gauge[Squad]("sailing", lambda squad: squad.notes(Crossing).sailing)), do(sail_and_land)),
        when(holds(island_being_sought), age < patience.times(2), do(wait_offshore)),
        when(craft_awaited > 0, age <= patience, do(wait_offshore)),
        do(sail_and_land),
    )


register(Mission("landing", landing_tree, muster=muster, rank=46, reach="home"))
register(Mission("convoy", convoy_tree, rank=47, reach="home"))
