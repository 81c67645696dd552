"""Everything that the commander knows about the match, updated from each state."""

from collections import deque
from functools import cached_property
from typing import NamedTuple

import numpy as np

from battlefield.actors import ACTIVITY, CARGO, ENTER, HURT, NOBODY, OWNER, SEEN, ActorReader, Actors
from battlefield.arrays import Floats, Ints, Mask, Places, centre_of, clearance, gaps
from battlefield.avenues import Avenue, find_avenues
from battlefield.catalogue import Catalogue
from battlefield.footprints import Footprints
from battlefield.forecast import Forecast
from battlefield.handicaps import Handicaps
from battlefield.memory import Memory
from battlefield.regions import OreField, Regions, ore_fields
from battlefield.techtree import TechTree
from battlefield.terrain import Terrain
from battlefield.threat import Grids, Threats
from bridge.lobby import OFF
from bridge.messages import Accounts, GameState, Hello, Queue

_INCOME_TICKS = 1200  # Income is averaged over about two trips of a harvester.
_HARVESTER_INCOME = 0.6
"""Credits a tick, assumed where the game does not say what was earned."""
_HEAT_HALF_LIFE_TICKS = 1000  # Ticks in which a sighting loses half its weight.
_HEAT_INTERVAL_TICKS = 48  # Heat and income change too slowly to be worth updating more often.
_BASE_RADIUS_CELLS = 22  # A building this near to a spawn point shows that it is held.
_ALLY_RADIUS_CELLS = 8  # An allied building this near to one shows that no enemy started there.
_TOWER_CLEARANCE_CELLS = 3  # Cells beyond the reach of a tower into which our units would still stray.


class Beacon(NamedTuple):
    place: complex
    tick: int


def _record_damage(before: Actors, now: Actors, tick: int) -> None:
    if len(before) and len(now):
        rows = before.rows_of(now.id)
        now.table[:, HURT] = np.where(now.hp < before.hp[rows], tick, before.table[rows, HURT]) * (
            before.id[rows] == now.id
        )


class Battlefield:
    def __init__(self, hello: Hello) -> None:
        assert hello.map, "the bridge completes a base-protocol hello"
        self.hello = hello
        self.catalogue = Catalogue(hello.catalogue)
        self.tech = TechTree(self.catalogue, hello.faction, hello.granted)
        self.terrain = Terrain(hello.map)
        self.land = self.terrain.land
        self.home = centre_of(*hello.map.home)
        self.ore: Floats = np.zeros(self.land.passable.shape)
        """Credits in each cell, as last seen."""
        self._update_ore(hello.map.ore)
        self.ore_fields: list[OreField] = ore_fields(self.terrain, self.ore)
        self.regions = Regions(self.terrain, self.ore_fields)
        self.memory = Memory(self.catalogue, self.land, hello.map.explored)
        self.handicaps = Handicaps(hello.handicap, [party.handicap for party in hello.opponents])
        self.forecast = Forecast(self.catalogue, self.handicaps)
        self.threats = Threats(self.catalogue, self.land, self.handicaps.worst)
        self.footprints = Footprints(self.catalogue, self.land)
        self.heat: Floats = np.zeros(len(self.regions))
        """By region, the credits of enemy units lately seen there."""
        self.hotspots: Places = self.regions.centres.copy()
        """By region, where enemy units were last seen."""
        self.enemy_kinds_seen: dict[int, int] = {}
        """The kind of every enemy ever seen, by id."""

        self.state = GameState(tick=0, player=Accounts(), map_width=hello.map.width, map_height=hello.map.height)
        self.tick = 0
        self.units = self.buildings = self.enemies = self.allies = NOBODY
        self.row: dict[int, int] = {}
        """By id, the row in `units`."""
        self.aboard: dict[int, int] = {}
        """The kinds of our units inside transports, by id."""
        self.beacon: Beacon | None = None
        """The last that an ally placed."""
        self.queues: dict[str, Queue] = {}
        self.counts: Ints = np.zeros(len(self.catalogue.types), np.int64)
        """By kind, how many we have."""
        self._reader = ActorReader(self.catalogue)
        self._owners = {party.player: index for index, party in enumerate(hello.opponents)}
        self._earnings: deque[tuple[int, int]] = deque()
        self._avenues: dict[int, list[Avenue]] = {}
        self._heat_tick = 0
        self._short_game_off = hello.option("shortgame") == OFF
        self._must_be_destroyed = (self.catalogue.cost > 0) & ~self.catalogue.of("wall", "mine")

    def update(self, state: GameState) -> None:
        previous, before = self.tick, (self.units, self.buildings)
        destroyed = (state.player.kills_cost or 0) - (self.state.player.kills_cost or 0)
        self.state = state
        units, passengers = self._reader.units(state.units, state.tick)
        buildings = self._reader.others(state.buildings, state.tick)
        _record_damage(self.units, units, state.tick)
        _record_damage(self.buildings, buildings, state.tick)
        self.restore(state.tick, units, buildings, self.enemies)
        self.allies = self._reader.others(state.allies, state.tick)
        self.queues = {queue.type: queue for queue in state.production_queues}
        self._update_ore(state.ore)
        if state.ground:
            self.terrain.change(state.ground)
            self._avenues.clear()
        for beacon in state.beacons:
            self.beacon = Beacon(centre_of(beacon.x, beacon.y), state.tick)
        self._record_losses(*before, passengers)
        self.memory.look(state.tick, state.visible, (self.units, self.buildings))
        self.memory.note_crates(state.tick, state.crates)
        in_sight = self._reader.others(state.enemies, state.tick, self._owners)
        self.memory.update(state.tick, previous, in_sight, before[0], destroyed)
        self.enemies = self.memory.enemies
        self.enemy_kinds_seen.update(zip(in_sight.ids, in_sight.kind.tolist(), strict=True))
        kinds = np.concatenate((self.units.kind, self.buildings.kind, np.fromiter(self.aboard.values(), np.int64)))
        self.counts = np.bincount(kinds, minlength=len(self.counts))
        if state.tick - self._heat_tick >= _HEAT_INTERVAL_TICKS:
            self._update_heat(in_sight)
            self._record_earnings(state)

    def restore(self, tick: int, units: Actors, buildings: Actors, enemies: Actors) -> None:
        """Replace the actors. With the tables from a recording, that moment can then be scored again."""
        for name in ("danger", "everyone", "friends", "in_sight", "enemy_bases", "ore_by_field", "refinery_gaps"):
            self.__dict__.pop(name, None)
        self.tick, self.units, self.buildings, self.enemies = tick, units, buildings, enemies
        self.row = dict(zip(units.ids, range(len(units)), strict=True))

    def _update_ore(self, changes: list[tuple[int, int, int]]) -> None:
        for x, y, credits in changes:
            self.ore.flat[self.land.index(complex(x, y))] = credits

    def _record_losses(self, units: Actors, buildings: Actors, listed: set[int]) -> None:
        """Record our units that are gone as casualties, except those that boarded a transport or deployed."""
        self.aboard = {rider: kind for rider, kind in self.aboard.items() if rider in listed}
        gone, fallen = units.without(self.units), buildings.without(self.buildings)
        if not gone and not fallen:
            return
        missing = gone + fallen
        self.aboard |= {
            unit: kind for unit, kind in zip(missing.ids, missing.kind.tolist(), strict=True) if unit in listed
        }
        boarded = np.array([unit in listed for unit in missing.ids]) | (missing.column(ACTIVITY) == ENTER)
        if not self.hello.protocol and len(carriers := self.units[self.units.column(CARGO) > 0]):
            boarded |= np.abs(missing.pos[:, None] - carriers.pos).min(axis=1) < 2
        deployed = self.catalogue.of("mcv")[missing.kind] & (len(self.buildings) > len(buildings))
        self.memory.record(self.tick, missing[~boarded & ~deployed], self.enemies, is_ours=True)

    def _update_heat(self, in_sight: Actors) -> None:
        self.heat *= 0.5 ** ((self.tick - self._heat_tick) / _HEAT_HALF_LIFE_TICKS)
        self._heat_tick = self.tick
        movers = in_sight.having(~self.catalogue.fixed)
        regions = self.regions.at(movers.pos)
        self.heat = np.maximum(self.heat, np.bincount(regions, self.catalogue.cost[movers.kind], len(self.heat)))
        self.hotspots[regions] = movers.pos

    def _record_earnings(self, state: GameState) -> None:
        if state.player.earned is not None:
            self._earnings.append((state.tick, state.player.earned))
            while state.tick - self._earnings[0][0] > _INCOME_TICKS:
                self._earnings.popleft()

    @property
    def money(self) -> int:
        return self.state.player.cash + self.state.player.resources

    @property
    def spare_power(self) -> int:
        return self.state.player.power_provided - self.state.player.power_drained

    @property
    def income(self) -> float:
        """Credits a tick, lately."""
        if len(self._earnings) < 2:
            return _HARVESTER_INCOME * self.count("harvester")
        (then, had), (now, have) = self._earnings[0], self._earnings[-1]
        return (have - had) / max(1, now - then)

    @property
    def opponents(self) -> int:
        return max(1, len(self.hello.opponents))

    @property
    def dots(self) -> Places:
        """Where a satellite shows enemies under the fog."""
        return np.array([centre_of(x, y) for x, y, _ in self.state.dots], complex)

    @property
    def ticks_to_their_nuke(self) -> float:
        nukes = [one for one in self.state.timers if self.catalogue.power_kinds.get(one.key) == "nuke"]
        return min((one.remaining_ticks for one in nukes), default=np.inf)

    def count(self, *roles: str) -> int:
        """How many we have in these roles or arms."""
        return int(self.counts @ self.catalogue.of(*roles))

    def ever_seen(self, by_kind: Mask) -> int:
        """How many enemies of these kinds have been seen in the match."""
        return int(by_kind[list(self.enemy_kinds_seen.values())].sum())

    def value(self, actors: Actors) -> float:
        return float(self.catalogue.cost[actors.kind].sum())

    @property
    def army_value(self) -> float:
        """Credits of all our armed units, with those aboard a transport."""
        return float(self.counts @ (self.catalogue.cost * self.catalogue.fighter))

    def odds(self, ours: Actors, theirs: Actors) -> float:
        return self.forecast.odds(ours, theirs)

    @cached_property
    def everyone(self) -> Actors:
        """Our units and buildings."""
        return self.units + self.buildings

    @cached_property
    def friends(self) -> Actors:
        """Ours and our allies'."""
        return self.everyone + self.allies

    @cached_property
    def in_sight(self) -> Actors:
        return self.enemies[self.enemies.column(SEEN) == self.tick]

    @cached_property
    def danger(self) -> Grids:
        return self.threats.grids(self.enemies)

    def recent(self, ticks: float) -> Actors:
        """Enemy buildings, and the enemy units seen within the last `ticks`."""
        enemies = self.enemies
        return enemies[self.catalogue.fixed[enemies.kind] | (enemies.column(SEEN) >= self.tick - ticks)]

    @cached_property
    def enemy_bases(self) -> Actors:
        """The known buildings, and construction vehicles, that keep an opponent in the game.

        If the lobby's short game is off and those are gone, it is everything else that the opponent has.
        """
        theirs = self.enemies[self.enemies.column(OWNER) >= 0]
        bases = theirs.having(self.catalogue.vital)
        if len(bases) or not self._short_game_off or not self.ever_seen(self.catalogue.vital):
            return bases
        return theirs.having(self._must_be_destroyed)

    def enemy_base_near(self, places: Places) -> Mask:
        """Whether an enemy building is known beside each place."""
        return clearance(places, self.enemy_bases.pos) < _BASE_RADIUS_CELLS

    @property
    def enemy_base_found(self) -> bool:
        return bool(self.enemy_base_near(self.other_spawns).any())

    def under_towers(self, places: Places) -> Mask:
        """Whether each place is within a few steps of the reach of a known enemy tower."""
        towers = self.enemies.having(self.catalogue.of("tower"))
        return (gaps(places, towers.pos) < self.catalogue.range[towers.kind] + _TOWER_CLEARANCE_CELLS).any(axis=1)

    def sees(self, place: complex) -> bool:
        return bool(self.memory.visible[self.land.index(place)])

    def explored(self, places: Places) -> Mask:
        return self.memory.last_seen[self.land.indices(places)] >= 0

    @cached_property
    def other_spawns(self) -> Places:
        spawns = np.array([centre_of(*spawn) for spawn in self.terrain.info.spawns], complex)
        shown = np.array([centre_of(*party.spawn) for party in self.hello.opponents if party.spawn], complex)
        return shown if len(shown) == self.opponents else spawns[np.abs(spawns - self.home) > 1]

    def enemy_spawns(self) -> Places:
        """The spawn points where an opponent is known to be, or else may be."""
        spawns = self.other_spawns
        if len(self.allies):
            allied_bases = self.allies.having(self.catalogue.fixed | self.catalogue.vital)
            spawns = spawns[clearance(spawns, allied_bases.pos) > _ALLY_RADIUS_CELLS]
        bases = self.enemy_bases.having(self.catalogue.fixed)
        held = np.zeros(len(spawns), bool)
        if len(bases) and len(spawns):
            apart = np.abs(bases.pos[:, None] - spawns)
            held[apart.argmin(axis=1)[apart.min(axis=1) < _BASE_RADIUS_CELLS]] = True
        return spawns[held | (~self.explored(spawns) & (held.sum() < self.opponents))]

    def avenues(self, goal: complex) -> list[Avenue]:
        """The routes from our base to the region of `goal`."""
        region = int(self.regions.of_cell[self.land.index(goal)])
        if region not in self._avenues:
            prizes = [field.centre for field in self.ore_fields] + [
                centre_of(s.x, s.y) for s in self.terrain.info.sites
            ]
            self._avenues[region] = find_avenues(
                self.land, self.home, self.regions.all[region].centre, np.array(prizes, complex)
            )
        return self._avenues[region]

    @cached_property
    def ore_by_field(self) -> Floats:
        return np.array([self.ore_left(ore) for ore in self.ore_fields])

    @cached_property
    def refinery_gaps(self) -> Floats:
        """By ore field, the cells to our nearest refinery."""
        centres = np.array([ore.centre for ore in self.ore_fields], complex)
        return clearance(centres, self.buildings.having(self.catalogue.of("refinery")).pos)

    def ore_left(self, field: OreField) -> float:
        return float(self.ore.flat[field.cells].sum())
