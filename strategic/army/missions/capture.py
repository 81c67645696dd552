"""Engineers capture derricks and tech buildings on our side of the map, by transport if the doctrine allows."""

from collections import Counter
from dataclasses import dataclass
from dataclasses import field as default

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Mask, Places, centre_of, clearance
from bridge.commands import Capture, Move
from strategic.army.gauges import armed_foes, cells_to_go, danger
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.skills.boarding import board, carriers, riders_aboard, riders_waiting, set_down
from strategic.army.skills.march import Retreat, flee, slip, slip_to_the_objective, still_fleeing
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import RUNNING, SUCCESS, Progress, do, done_if, first_of, gauge, holds, when

_WALK_FACTOR = 1.1  # The enemy's walk is taken to be this many times the straight line.
_REACHABLE_CELLS, _SAME_SITE_CELLS = 2.5, 1.5
"""How near land must come to a site, and how near to a site a building must be to count as that site."""
_ENGINEER_URGENCY, _TRANSPORT_URGENCY = 0.8, 0.7  # High, but too low to have prerequisites built.
_LAST_STRETCH_CELLS, _WALKING_CELLS, _NEARLY_THERE_CELLS = 8, 5, 3
"""The distances from his site at which an engineer stops avoiding enemies, leaves his transport, and stops fleeing."""
_GIVING_UP_TICKS = 100  # An engineer flees for this long before he is given another site.
_RECRUIT_TICKS = 96  # It bids only this often, because sites seldom change hands.
_SAME_WAY_CELLS = 12  # A site lies beyond a place if going by that place adds fewer cells than this to the walk.


class _GivenUp(dict[complex, int]):
    """For each site, the last tick at which it was found destroyed or guarded."""


@dataclass
class _Losses:
    sent: dict[int, tuple[complex, complex]] = default(default_factory=dict)
    """For each engineer on his way, his site and his last position."""
    by_site: Counter[complex] = default(default_factory=Counter)


def _guarded(army: Army, places: Places) -> Mask:
    """Whether a known enemy could shoot an engineer at each place."""
    field, kind = army.field, army.field.tech.nearest("engineer")
    return np.zeros(len(places), bool) if kind is None else field.threats.at(field.danger, places, kind) > 0


def _sites(army: Army) -> list[complex]:
    """The sites worth capturing, nearest first: not ours, near enough, unguarded and not given up."""
    field, catalogue, assessment = army.field, army.field.catalogue, army.assessment
    worthwhile = catalogue.of("derrick", *["tech_site"] * army.policy.opens("capture_priority", "capture_transport"))
    sites = [site for site in field.terrain.info.sites if site.type in catalogue.kind]
    places = np.array([centre_of(site.x, site.y) for site in sites if worthwhile[catalogue.kind[site.type]]], complex)
    if not len(places):
        return []
    ours = field.land.distances(assessment.home, places)
    theirs = clearance(places, np.append(assessment.geography.enemy_spawns, assessment.enemy)) * _WALK_FACTOR
    fit = ours < (ours + theirs) * army.policy.scaled_by("capture_priority", "detachments.capture_reach").value
    fit &= field.land.standoff(places, field.land.zone_at(assessment.home)) < _REACHABLE_CELLS
    fit &= clearance(places, field.friends.having(catalogue.of("derrick", "tech_site")).pos) > _SAME_SITE_CELLS
    fit &= assessment.hazards.open_to_us(places) & ~_guarded(army, places)
    since, given_up = field.tick - army.config.detachments.capture_retry_ticks, army.notes(_GivenUp)
    nearest_first = places[fit][np.argsort(ours[fit], kind="stable")].tolist()
    losses, most = army.notes(_Losses).by_site, army.config.detachments.capture_losses
    return [place for place in nearest_first if given_up.get(place, NEVER) < since and losses[place] < most]


def _count_losses(army: Army) -> None:
    """An engineer who died on his way counts against his site, and against every other that lies beyond that place.

    His killer is often out of sight, so the loss is all that we know of it.
    """
    field, land, home, losses = army.field, army.field.land, army.assessment.home, army.notes(_Losses)
    ours = field.buildings.pos - field.catalogue.offset[field.buildings.kind] + centre_of(0, 0)
    for unit, (site, place) in losses.sent.items():
        if unit in field.row or unit in field.aboard or site in ours:
            continue
        sites = np.array([centre_of(one.x, one.y) for one in field.terrain.info.sites], complex)
        detours = land.distances(home, np.array([place])) + land.distances(place, sites) - land.distances(home, sites)
        at_home = abs(place - home) < army.config.defence.radius
        for blocked in () if at_home else {site, *sites[detours < _SAME_WAY_CELLS].tolist()}:
            losses.by_site[blocked] += 1
            army.notes(_GivenUp)[blocked] = field.tick
    losses.sent = {}


def _track_engineers(army: Army) -> None:
    field, engineer, sent = army.field, army.field.catalogue.of("engineer"), army.notes(_Losses).sent
    for squad in army.roster.of("capture"):
        if squad.objective is not None and len(squad.units):
            riders = [unit for unit in squad.members if unit in field.aboard and engineer[field.aboard[unit]]]
            sent |= dict.fromkeys((*squad.units.having(engineer).ids, *riders), (squad.objective, squad.centre))


def send_engineers(army: Army) -> Progress:
    _count_losses(army)
    roster, config, sites = army.roster, army.config.detachments, _sites(army)
    rides = army.policy.opens("capture_priority", "capture_transport")
    untaken = [site for site in sites if all(squad.objective != site for squad in roster.of("capture"))]
    for engineer, site in zip(roster.free("engineer").ids, untaken, strict=False):
        squad = roster.form("capture", [engineer])
        squad.objective = site
        if rides and abs(site - squad.centre) > config.ride_cells:
            roster.bid(squad, roster.free("apc", "ranger", exact=True).ids, most=1)
    _track_engineers(army)
    if sites and army.policy.opens("capture_priority", "capture") and not army.assessment.alarm:
        army.request("engineer", min(len(sites), config.engineers), _ENGINEER_URGENCY, "capture")
        if rides and abs(sites[-1] - army.assessment.home) > config.ride_cells:
            army.request("apc", 1, _TRANSPORT_URGENCY, "capture")
    return done_if(sites)


@gauge
def site_guarded(squad: Squad) -> float:
    return squad.objective is not None and _guarded(squad.army, np.array([squad.objective]))[0]


def _mark_given_up(squad: Squad) -> None:
    assert squad.objective is not None
    squad.army.notes(_GivenUp)[squad.objective] = squad.field.tick


def give_up(squad: Squad) -> Progress:
    _mark_given_up(squad)
    flee(squad)
    return squad.disband() if squad.amid(Retreat) and not squad.amid(Retreat, _GIVING_UP_TICKS) else RUNNING


def take_the_building(squad: Squad) -> Progress:
    field, site = squad.field, squad.objective
    assert site is not None
    squad.army.roster.release(carriers(squad).ids)
    if not len(squad.units):
        return SUCCESS
    if seen := [one for one in (*field.state.capturables, *field.state.enemies) if centre_of(one.x, one.y) == site]:
        squad.orders.tell(squad.units.ids, Capture, target_id=seen[0].id)
    elif field.sees(site):
        _mark_given_up(squad)
        return squad.disband()
    elif abs(site - squad.centre) < _LAST_STRETCH_CELLS:
        squad.orders.go(squad.units.ids, Move, field.land.snap(site, field.land.zone_at(squad.centre)))
    else:
        slip(squad, site)
    return RUNNING


def capture_tree(policy: Policy) -> Behaviour:
    ride = first_of("ride", when(cells_to_go > _WALKING_CELLS, do(slip_to_the_objective, "drive")), do(set_down))
    return first_of(
        "capture",
        when(holds(riders_aboard), ride),
        when(holds(riders_waiting), cells_to_go > policy.setting("detachments.ride_cells").times(0.5), do(board)),
        when(holds(still_fleeing), do(give_up)),
        when(holds(site_guarded), cells_to_go > _NEARLY_THERE_CELLS, do(give_up)),
        when(armed_foes > 0, danger > 0, cells_to_go > _NEARLY_THERE_CELLS, do(give_up)),
        do(take_the_building),
    )


_captures = opened_by("capture_priority", "capture")
register(
    Mission(
        "capture", capture_tree, send_engineers, _captures, ("engineer",), rank=30, every=_RECRUIT_TICKS, reach="home"
    )
)
