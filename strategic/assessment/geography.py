"""Where we and the enemy are, and what land and water lie between."""

from dataclasses import dataclass, replace
from dataclasses import field as default

import numpy as np

from battlefield.arrays import Places, centre_of, middle, nearest
from battlefield.field import Battlefield
from strategic.config import StrategicConfig

_HOME_CELLS = 20  # With no factory this near, home moves to those that are left.
_REACHABLE_CELLS = 5  # An enemy is reachable if our land comes this near to it.
_LEAST_SEA_CELLS = 120  # Smaller waters are ponds.


@dataclass(frozen=True, eq=False)
class Geography:
    _field: Battlefield = default(repr=False)
    home: complex
    enemy: complex
    """The nearest enemy building, or spawn point that may be an enemy's."""
    enemy_spawns: Places
    """The spawn points where an enemy is or may be."""
    cut_off: bool = False
    """Whether no enemy can be reached by land."""
    island_in_doubt: bool = False
    """Whether, besides, none has been found, and there is more than one island that it may be on."""
    has_ore: bool = True
    """Whether there is ore, or a mine that makes it, on land that our harvesters could reach."""
    home_waters: tuple[int, ...] = ()
    """The sea zones that come near to our base, the largest first."""
    sea_zone: int = 0
    """The water that joins our base to the enemy's, or 0 if none does."""
    neighbour: complex | None = None
    """The spawn point next door, while an enemy is or may be there."""
    quay: complex | None = None
    """The beach where troops embark, while no land leads to the enemy."""

    @classmethod
    def at_start(cls, field: Battlefield) -> "Geography":
        return cls(field, field.home, field.home, field.other_spawns)

    @property
    def rivals(self) -> int:
        """How many opponents still have their home base, as far as we know."""
        return max(1, min(self._field.opponents, len(self.enemy_spawns)))

    def beaches(self, island: complex) -> Places:
        """Where landing craft on our shared water can touch the land of this place."""
        terrain = self._field.terrain
        afloat = terrain.shallows.zone == terrain.shallows.zone_at(terrain.sea.snap(self.home, self.sea_zone))
        ashore = terrain.land.zone == terrain.land.zone_at(island)
        return terrain.land.places(np.flatnonzero(terrain.beach.ravel() & ashore & afloat))

    def updated(self, config: StrategicConfig) -> "Geography":
        """The geography as it is known now."""
        field, land, reach = self._field, self._field.land, config.detachments.naval_reach
        home, spawns = self._home(), field.enemy_spawns()
        bases = field.enemy_bases.having(field.catalogue.fixed)
        if len(ashore := bases.having(~field.catalogue.of("shipyard"))) or len(spawns):
            bases = ashore  # A shipyard may stand off any coast.
        places = np.concatenate((spawns, bases.pos))
        cut_off = bool(len(places) and not (land.standoff(places, land.zone_at(home)) < _REACHABLE_CELLS).any())
        waters = _waters_near(field, home, reach)
        geography = Geography(
            field,
            home,
            self._nearest_enemy(places, home),
            spawns,
            cut_off=cut_off,
            island_in_doubt=cut_off and not len(bases) and len(set(land.zones_at(places).tolist())) > 1,
            has_ore=_has_ore(field, home, config.economy.least_ore),
            home_waters=waters,
            sea_zone=_shared_water(field, waters, places, reach * (1 + cut_off)),
            neighbour=_spawn_next_door(field, home, spawns, config.neighbour.cells),
        )
        return replace(geography, quay=geography._choose_quay(self.quay))

    def _home(self) -> complex:
        yards = self._field.buildings.having(self._field.catalogue.of("yard", "barracks", "factory"))
        return middle(yards.pos) if len(yards) and not len(yards.within(_HOME_CELLS, self.home)) else self.home

    def _nearest_enemy(self, places: Places, home: complex) -> complex:
        """With no place known, the last one that was, or else the far side of the map."""
        field = self._field
        if len(places):
            return complex(places[nearest(places, home)])
        return complex(field.land.width, field.land.height) - field.home if self.enemy == field.home else self.enemy

    def _choose_quay(self, earlier: complex | None) -> complex | None:
        """An earlier choice stands, since craft and troops that follow a moving quay never meet."""
        if not self.cut_off or not self.sea_zone:
            return None
        if earlier is not None or not len(shore := self.beaches(self.home)):
            return earlier
        walk = self._field.land.distances(self.home, shore)
        return complex(shore[(walk + np.abs(shore - self.enemy) / 2).argmin()])


def _has_ore(field: Battlefield, home: complex, least_credits: int) -> bool:
    """A game that speaks only the base protocol does not report ore, so it is taken to have some."""
    land, bases = field.land, field.buildings.having(field.catalogue.of("yard", "refinery"))
    zones = land.zones_at(np.append(bases.pos, home))
    mines = np.array([centre_of(*mine) for mine in field.terrain.info.mines], complex)
    return bool(
        not field.hello.protocol
        or np.isin(land.zones_at(mines), zones).any()
        or field.ore.ravel()[np.isin(land.zone, zones)].sum() >= least_credits
    )


def _waters_near(field: Battlefield, place: complex, cells: float) -> tuple[int, ...]:
    sea = field.terrain.sea
    sizes = np.bincount(sea.zone)
    seas = [zone for zone in np.argsort(-sizes, kind="stable").tolist() if zone and sizes[zone] >= _LEAST_SEA_CELLS]
    return tuple(zone for zone in seas if sea.standoff(np.array([place]), zone)[0] < cells)


def _shared_water(field: Battlefield, waters: tuple[int, ...], enemies: Places, cells: float) -> int:
    if not len(enemies):
        return 0
    return next((zone for zone in waters if field.terrain.sea.standoff(enemies, zone).min() < cells), 0)


def _spawn_next_door(field: Battlefield, home: complex, spawns: Places, cells: float) -> complex | None:
    land = field.land
    spawns = spawns[land.zones_at(spawns) == land.zone_at(home)]
    walks = land.distances(home, spawns)
    return complex(spawns[walks.argmin()]) if walks.min(initial=np.inf) <= cells else None
