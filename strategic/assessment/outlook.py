"""Headquarters' assessment of the battlefield, updated a few times a second."""

from collections import Counter
from dataclasses import dataclass
from dataclasses import field as default
from typing import NamedTuple

import numpy as np

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import Mask, Places, centre_of, clearance, middle, nearest, square
from battlefield.field import Battlefield
from operational.doctrine.model import ARMY_ARMS
from operational.reports import Need
from strategic.assessment.allies import Allies
from strategic.assessment.enemy_estimate import EnemyEstimate
from strategic.assessment.hazards import Hazards
from strategic.assessment.places import PlaceResolver
from strategic.brief import Brief
from strategic.trees.cause import NEVER

_SURVEY_TICKS = 120  # Bases and coasts change too slowly to be worth reading oftener.
_INTRUDER_MEMORY_TICKS = 150  # Ticks for which a raider that left our sight is taken to be there still.
_BUILDING_RADIUS_CELLS = 3  # Cells from the middle of a building or an ore field to its edge.
_ARMY_SHARE_BEFORE_NUKE = 0.5  # With the enemy's nuke nearly ready, an attack waits for this share of its army.
_LEAST_ALARM_INTRUDERS = 3  # Fewer intruders than this are a nuisance, whatever the odds.
_HELP_CELLS = 30  # Those this near to intruders can come in time.
_HOME_CELLS = 20  # With no factory this near, home moves to those that are left.
_REACHABLE_CELLS = 5  # An enemy is reachable if our land comes this near to it.
_LEAST_SEA_CELLS = 120  # Cells of water under which it is a pond.
_MARCH_TICKS = 1500  # A usual march to the enemy: an offensive stops massing this long before its deadline.
_MOST_SHARE_OF_CAP = 0.7  # An attack waits for at most this share of the army's cap, or it would never come.
_GARRISON_FACTOR = 1.2  # An army that waits for the nuke needs only this many times an attack's worth.
_RALLY_SHARE = 0.4  # The rally point is never further along the way to the enemy than this.
_RECALLED_CELLS = 2  # An army that was called home waits about this far before its yard.
_BEHIND_QUAY_CELLS = 5
_RALLY_SHIFT_CELLS = 15  # The rally point moves up to this many cells to be under our towers.
_TOWER_GROUP_CELLS = 8  # Towers this near to one another cover the same ground.
_BUILDING_ROOM_CELLS, _CLIFF_ROOM_CELLS = 6, 3
"""Cells from buildings, and from cliffs, beyond which more room is no better."""
_ORE_PENALTY_CELLS, _TOWER_PENALTY_CELLS, _PENALTY_PER_CELL = 2, 8, 0.4  # What a rally point loses, in cells of room.
_RALLY_SLACK_CELLS = 3  # It moves only for a spot further off than this, since the whole reserve follows.
_CALL_TICKS = 250  # A call for support goes stale in this long.

SABOTEURS = ("engineer", "demo_truck", "minelayer")
"""They are intruders, though they bear no gun."""


@dataclass
class Tally:
    built: Counter[str] = default(default_factory=Counter)
    spent: Counter[str] = default(default_factory=Counter)
    powers_used: Counter[str] = default(default_factory=Counter)
    first_attack_tick: int | None = None


class Deployment(NamedTuple):
    """As much of the army's doings as the base and the outlook go by."""

    reserve: int = 0
    """Units in it."""
    fronts: tuple[tuple[complex, bool], ...] = ()
    """Where each assault is, and whether it is fighting."""
    focus: complex | None = None
    deadline: int | None = None
    """These two are of the offensive that is under way."""


class Shifted(NamedTuple):
    """Those whom the Chronosphere last sent, and the tick at which it takes them back."""

    units: tuple[int, ...] = ()
    until: int = NEVER


class Outlook:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self.tally = Tally()
        self.deployment = Deployment()
        self.home = self.rally = self.enemy = field.home
        self.enemy_spawns: Places = field.other_spawns
        self.intruders = NOBODY
        """Armed enemies near our buildings or harvesters."""
        self.alarm = False
        """Whether the intruders outmatch what we have near them."""
        self.cut_off = False
        """Whether no enemy can be reached by land."""
        self.island_in_doubt = False
        """Whether, besides, none has been found, and there is more than one island that it may be on."""
        self.has_ore = True
        """Whether there is ore, or a mine that makes it, on land that our harvesters could reach."""
        self.sea_zone = 0
        """The water that joins our base to the enemy's, if any does."""
        self.neighbour: complex | None = None
        """The spawn point next door, while an enemy is or may be there."""
        self.quay: complex | None = None
        """The beach where troops embark, while no land leads to the enemy."""
        self.beachhead: complex | None = None
        """Where troops were last sent ashore."""
        self.arms: dict[str, float] = {}
        """The weights of the arms that the doctrine allows and that are of use here."""
        self.needs: list[Need] = []
        """The arms that the ground calls for and the doctrine forbids."""
        self.army_needed = self.army_cap = 0.0
        """Credits of army that an attack waits for, and beyond which no more is built."""
        self.awaiting_superweapon = False
        self.hazards, self.team, self.estimate = Hazards(field), Allies(field), EnemyEstimate(field)
        self.odds_at_home = self.odds_at_home_soon = np.inf
        """Of our towers and whole army against the enemy's presumed army, and against what that will soon be."""
        self.shifted = Shifted()
        self.siege = NOBODY
        """Enemy towers that cover our buildings, or the ore that we work."""
        self.ordered_site: complex | None = None
        """Where an order wants the next yard."""
        self.expansion: complex | None = None
        """The site of the latest order to expand."""
        self._call = (0j, NEVER)
        self._surveyed: tuple[int, Brief | None, int] = (NEVER, None, 0)

    def renew(self, brief: Brief, deployment: Deployment) -> None:
        self.deployment, self._brief, self._config = deployment, brief, brief.config
        catalogue = self._field.catalogue
        lately = self._field.recent(_INTRUDER_MEMORY_TICKS).having(catalogue.fighter | catalogue.of(*SABOTEURS))
        self._find_intruders(lately)
        (surveyed, under, changes), field = self._surveyed, self._field
        if field.tick - surveyed >= _SURVEY_TICKS or brief is not under or changes != field.terrain.changes:
            self._surveyed = (field.tick, brief, field.terrain.changes)
            self._find_the_siege()
            self._find_the_enemy()
            self._find_ore()
            self.hazards.renew([self.atlas.area(place) for order in brief.postures for place in order.keep_out])
            self._place_quay()
            self._place_rally()
            self._weigh_arms()
            self._weigh_the_danger()
        self._size_the_army()
        self.hazards.watch_their_silos()
        self.team.renew(self._config, lately, self.home, np.append(self.enemy_spawns, field.enemy_bases.pos))

    @property
    def rivals(self) -> int:
        """The opponents whose home base still stands, as far as we know."""
        return max(1, min(self._field.opponents, len(self.enemy_spawns)))

    @property
    def call(self) -> complex | None:
        """Where support was last called for, if that was lately."""
        return self._call[0] if self._field.tick - self._call[1] < _CALL_TICKS else None

    @property
    def atlas(self) -> PlaceResolver:
        return PlaceResolver(self._field, self.home, self.enemy, self.enemy_spawns, self.expansion)

    def allied(self, places: Places) -> Mask:
        """Whether each place is on an ally's ground."""
        return self.team.theirs(places, self._config.allies.ground_cells)

    def call_for_support(self, place: complex) -> None:
        self._call = (place, self._field.tick)

    def rear(self, place: complex) -> complex:
        """Where troops at this place fall back to: home or, overseas, the beach where they landed."""
        land = self._field.land
        if self.beachhead is not None and land.zone_at(place) == land.zone_at(self.beachhead):
            return self.beachhead
        return self.home

    def beaches(self, island: complex) -> Places:
        """Where landing craft on our shared water can touch the land of this place."""
        terrain = self._field.terrain
        afloat = terrain.shallows.zone == terrain.shallows.zone_at(terrain.sea.snap(self.home, self.sea_zone))
        ashore = terrain.land.zone == terrain.land.zone_at(island)
        return terrain.land.places(np.flatnonzero(terrain.beach.ravel() & ashore & afloat))

    def _weigh_the_danger(self) -> None:
        field, estimate = self._field, self.estimate
        estimate.renew(self._config.estimate, self.rivals, self.enemy)
        ours = field.everyone.having(field.catalogue.armed & ~field.catalogue.of("naval"))
        self.odds_at_home, self.odds_at_home_soon = (
            np.inf if self.cut_off else field.odds(ours, theirs) for theirs in (estimate.army, estimate.coming)
        )

    def _size_the_army(self) -> None:
        """A doctrine that stakes enough on the nuke holds its base until that has fallen."""
        field, doctrine, assault = self._field, self._brief.doctrine, self._config.assault
        needed, cap = self._brief.by("aggression", "assault.army").value, self._config.attention.army_cap
        needed *= field.handicaps.worst**0.5
        if field.tick < assault.massing_ticks or self.tally.first_attack_tick:
            needed *= 1 + assault.army_per_opponent * (self.rivals - 1)
        if (deadline := self.deployment.deadline) is not None:
            needed *= min(max((deadline - field.tick - _MARCH_TICKS) / (2 * _MARCH_TICKS), 0), 1)
        needed *= _ARMY_SHARE_BEFORE_NUKE if field.ticks_to_their_nuke < 2 * _MARCH_TICKS else 1
        affordable = np.inf if self.has_ore or field.count("derrick") else field.army_value + field.money
        self.army_needed = min(needed, _MOST_SHARE_OF_CAP * min(cap, affordable))
        self.awaiting_superweapon = (
            doctrine.superweapon_priority >= assault.await_superweapon
            and (self.tally.powers_used["nuke"] <= self.hazards.blast_expected)
            and not (doctrine.offensive or field.tick >= assault.last_wait_tick)
            and any(field.catalogue.types[kind].powers[0].kind == "nuke" for kind in field.tech.kinds("superweapon"))
        )
        self.army_cap = min(cap, _GARRISON_FACTOR * self.army_needed) if self.awaiting_superweapon else cap

    def _find_intruders(self, enemies: Actors) -> None:
        field, catalogue, config = self._field, self._field.catalogue, self._config.defence
        self.intruders, self.alarm = enemies, False
        if not len(enemies):
            return
        assets = field.everyone.having(catalogue.vital | catalogue.of("harvester", "defence"))
        assets = assets[clearance(assets.pos, np.append(field.buildings.pos, self.home)) < config.our_ground]
        radius = np.maximum(config.radius, catalogue.range[enemies.kind] + 1)
        self.intruders = enemies[clearance(enemies.pos, assets.pos) < radius]
        ground = self.intruders.having(catalogue.of("infantry", "vehicle"))
        self.alarm = (
            len(ground) >= _LEAST_ALARM_INTRUDERS
            and field.odds(field.friends.within(_HELP_CELLS, middle(ground.pos)), ground) < config.alarm_odds
        )

    def _find_the_siege(self) -> None:
        field, catalogue = self._field, self._field.catalogue
        self.siege = towers = field.enemies.having(catalogue.of("tower"))
        if len(towers):
            fields = np.array([ore.centre for ore in field.ore_fields], complex)
            worked = fields[field.refinery_gaps < self._config.economy.worked_cells]
            ours = np.append(field.buildings.having(catalogue.vital).pos, worked)
            self.siege = towers[clearance(towers.pos, ours) < catalogue.range[towers.kind] + _BUILDING_RADIUS_CELLS]

    def _find_ore(self) -> None:
        """A game that speaks only the base protocol does not report ore, so it is taken to have some."""
        field, land = self._field, self._field.land
        bases = field.buildings.having(field.catalogue.of("yard", "refinery"))
        zones = land.zones_at(np.append(bases.pos, self.home))
        mines = np.array([centre_of(*mine) for mine in field.terrain.info.mines], complex)
        self.has_ore = bool(
            not field.hello.protocol
            or np.isin(land.zones_at(mines), zones).any()
            or field.ore.ravel()[np.isin(land.zone, zones)].sum() >= self._config.economy.least_ore
        )

    def _find_the_enemy(self) -> None:
        field, land = self._field, self._field.land
        yards = field.buildings.having(field.catalogue.of("yard", "barracks", "factory"))
        if len(yards) and not len(yards.within(_HOME_CELLS, self.home)):
            self.home = middle(yards.pos)
        self.enemy_spawns = spawns = field.enemy_spawns()
        bases = field.enemy_bases.having(field.catalogue.fixed)
        if len(ashore := bases.having(~field.catalogue.of("shipyard"))) or len(spawns):
            bases = ashore  # A shipyard may stand off any coast.
        places = np.concatenate((spawns, bases.pos))
        if len(places):
            self.enemy = complex(places[nearest(places, self.home)])
        elif self.enemy == field.home:
            self.enemy = complex(land.width, land.height) - field.home
        zone = land.zone_at(self.home)
        self.cut_off = bool(len(places) and not (land.standoff(places, zone) < _REACHABLE_CELLS).any())
        self.island_in_doubt = self.cut_off and not len(bases) and len(set(land.zones_at(places).tolist())) > 1
        self.sea_zone = self._shared_water(places) if len(places) else 0
        spawns = spawns[land.zones_at(spawns) == zone]
        walks = land.distances(self.home, spawns)
        near = walks.min(initial=np.inf) <= self._config.neighbour.cells
        self.neighbour = complex(spawns[walks.argmin()]) if near else None

    @property
    def home_waters(self) -> list[int]:
        """The seas that come near to our base, the largest first."""
        sea, reach = self._field.terrain.sea, self._config.detachments.naval_reach
        sizes = np.bincount(sea.zone)
        seas = [zone for zone in np.argsort(-sizes, kind="stable").tolist() if zone and sizes[zone] >= _LEAST_SEA_CELLS]
        return [zone for zone in seas if sea.standoff(np.array([self.home]), zone)[0] < reach]

    def _shared_water(self, enemies: Places) -> int:
        sea, reach = self._field.terrain.sea, self._config.detachments.naval_reach * (1 + self.cut_off)
        return next((zone for zone in self.home_waters if sea.standoff(enemies, zone).min() < reach), 0)

    def _place_quay(self) -> None:
        """Chosen once, since craft and troops that follow it about the coast never meet."""
        if not self.cut_off or not self.sea_zone:
            self.quay = None
        elif self.quay is None and len(shore := self.beaches(self.home)):
            walk = self._field.land.distances(self.home, shore)
            self.quay = complex(shore[(walk + np.abs(shore - self.enemy) / 2).argmin()])

    def _place_rally(self) -> None:
        """On the way to the enemy or by the quay, clear of our own doors and of the ore."""
        field, land = self._field, self._field.land
        zone = land.zone_at(self.home)
        way = land.follow(land.field(self.enemy, zone)[1], self.home)
        recalled = self._brief.restraint is not None and self._brief.restraint[0] == "come_home"
        out = _RECALLED_CELLS if recalled else self._config.assault.rally_cells
        spot = land.place(way[min(out, int(len(way) * _RALLY_SHARE))])
        towers = field.buildings.having(field.catalogue.of("tower")).within(_RALLY_SHIFT_CELLS, spot)
        per_cell = _PENALTY_PER_CELL
        if len(towers) and not recalled:
            together = towers.within(_TOWER_GROUP_CELLS, complex(towers.pos[nearest(towers.pos, spot)]))
            spot = land.ahead(middle(together.pos), self.home, self._config.defence.behind_towers)
            per_cell = self._config.defence.tower_pull
        if self.quay is not None:
            spot = land.ahead(self.quay, self.home, _BEHIND_QUAY_CELLS)
        cells = land.indices(square(spot, _BUILDING_ROOM_CELLS))
        cells = cells[land.zone[cells] == zone]
        places = land.places(cells)
        room = clearance(places, field.friends.having(field.catalogue.of("building")).pos).clip(
            max=_BUILDING_ROOM_CELLS
        ) + land.clearance[cells].clip(max=_CLIFF_ROOM_CELLS)
        room -= _ORE_PENALTY_CELLS * (field.ore.flat[cells] > 0) + _TOWER_PENALTY_CELLS * (
            field.under_towers(places) | ~self.hazards.open_to_us(places) | self.hazards.near_mines(places)
        )
        best = complex(places[(room - per_cell * np.abs(places - spot)).argmax()])
        if abs(best - self.rally) > _RALLY_SLACK_CELLS:
            self.rally = best

    def _weigh_arms(self) -> None:
        """An arm that is of no use here gives its budget to the others, and one that the ground calls for gets some."""
        brief = self._brief
        weights = {arm: brief.weight(f"{arm}_weight").value for arm in ARMY_ARMS}
        arms = {arm: weight for arm, weight in weights.items() if brief.opens(f"{arm}_weight", "arm")}
        least = self._least_overseas(arms) if self.cut_off else {}
        if not self.sea_zone:
            arms.pop("naval", None)
            least.pop("naval", None)
            if self.cut_off:
                least["air"] = sum(max(arms.get(arm, 0), least.get(arm, 0)) for arm in ARMY_ARMS)
        self.needs = [Need(arm, "no land leads to the enemy") for arm in least if brief.forbids(arm)]
        arms |= {arm: max(arms.get(arm, 0), weight) for arm, weight in least.items() if not brief.forbids(arm)}
        self.arms = arms or {arm: weights[arm] for arm in ("infantry", "vehicle", "air") if not brief.forbids(arm)}

    def _least_overseas(self, arms: dict[str, float]) -> dict[str, float]:
        """Troops are of use only as fast as they can be shipped. The rest goes to what flies or floats."""
        field, config = self._field, self._config.detachments
        least = {"vehicle": config.overseas_vehicles, "naval": config.overseas_navy}
        afloat = float(self.estimate.shown @ field.catalogue.of("warship") / max(1, self.estimate.shown.sum()))
        least["naval"] = min(1, least["naval"] + config.overseas_escort * round(afloat, 1))
        craft = field.tech.nearest("landing_craft")
        seats = 0 if craft is None else config.landing_craft * field.catalogue.types[craft].seats
        if self.deployment.reserve <= 2 * seats or self.alarm:
            return least | {"infantry": config.overseas_infantry}
        arms.pop("infantry", None)
        return least | {"air": config.overseas_air}
