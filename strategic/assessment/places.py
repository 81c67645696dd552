"""Resolves the places that orders name to positions on the map."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from battlefield.actors import Actors
from battlefield.arrays import Mask, Places, centre_of, clearance, gaps, middle, nearest
from battlefield.field import Battlefield
from groundwork.problems import InputError, suggestion
from operational.doctrine.orders import AVENUES, BASES, parts_of

_COMPASS = {"north": -1j, "south": 1j, "west": -1, "east": 1, "centre": 0}
_COMPASS_POINT_SHARE = 1 / 3  # A point of the compass lies this share of the map from its middle.
_SIDE_CELLS = 8  # Cells from the straight line at which a way counts as being on that side.
_SWEEP_SHARE, _LEAST_SWEEP_CELLS = 0.3, 14
"""With no avenue on that side, a flank swings out by this share of the distance, and by at least this many cells."""
_WAYPOINT_SHARES = (0.35, 0.5, 0.65)
"""Where a route's waypoints lie along it. With only one, a wide column would cut the corner through the middle."""
_PLACE_RADIUS_CELLS, _BASE_RADIUS_CELLS = 10, 20  # Cells that count as part of each.
_HOME_CELLS = 17  # The first yard builds no further away than this.
_BRIDGE_CODE, _SPAN_CELLS = 3, 5  # How the coarse map marks a bridge, and the square within which it has water.


@dataclass
class OrderedSites:
    """The building sites that orders have chosen. Only the orders' tree writes to it."""

    expansion: complex | None = None
    """The site of the latest order to expand."""
    next_yard: complex | None = None
    """Where an order wants the next construction yard."""


class PlaceResolver:
    """Finds named places. One that does not exist raises `InputError`.

    `enemy` is the nearest known enemy position, `spawns` are the enemy's possible bases, and `expansion` is the site of
    the latest order to expand.
    """

    def __init__(
        self, field: Battlefield, home: complex, enemy: complex, spawns: Places, expansion: complex | None = None
    ) -> None:
        near = spawns[np.abs(spawns - enemy) < _BASE_RADIUS_CELLS]
        self._field, self._home, self._ordered_expansion = field, home, expansion
        self._enemy = complex(near[nearest(near, enemy)]) if len(near) else enemy

    def find(self, place: str) -> complex:
        return complex(self.find_all(place)[0])

    def find_all(self, place: str) -> Places:
        """Every match for a feature such as ore, the nearest first; or the one position of any other place."""
        feature, anchor = parts_of(place)
        if not feature:
            return np.array([self._anchor(anchor)])
        if not len(found := self._features(feature)):
            raise InputError(f"this map has no {feature}")
        near = self._point(anchor) or self._anchor(anchor)
        return found[np.argsort(np.abs(found - near), kind="stable")]

    def area(self, place: str) -> Mask:
        """A mask of the place's cells, by flat index. A compass point covers its ninth of the map, except our base."""
        field = self._field
        if parts_of(place)[1] == "expansion" and self._expansion() is None:
            return np.zeros(field.land.passable.size, bool)  # It has been lost since the order was checked.
        cells, region = field.land.places(np.arange(field.land.passable.size)), field.regions.named(place)
        centres = np.append(field.enemy_spawns() if place == "enemy_base" else [], self.find(place))
        near = clearance(cells, centres) <= (_BASE_RADIUS_CELLS if place in BASES else _PLACE_RADIUS_CELLS)
        if (point := self._point(place)) is not None:
            left, top, right, bottom = field.terrain.info.bounds
            ninth = np.maximum(abs((cells - point).real) / (right - left), abs((cells - point).imag) / (bottom - top))
            near |= (ninth <= _COMPASS_POINT_SHARE / 2) & (abs(cells - self._home) > _PLACE_RADIUS_CELLS)
        return near if region is None else near | (field.regions.of_cell == region)

    def way(self, via: str, goal: complex) -> list[complex]:
        """The places to pass, in order, on the way from our base to a goal."""
        if via not in AVENUES:
            return [self.find(via)]
        land, axis, side = self._field.land, goal - self._home, AVENUES.index(via) - 1
        ahead = axis / abs(axis) if axis else 1
        avenues = self._field.avenues(goal)
        off = ((np.array([avenue.at(0.5) for avenue in avenues], complex) - self._home) / ahead).imag
        fitting = off * side >= _SIDE_CELLS if side else np.abs(off) < _SIDE_CELLS
        if fitting.any():
            avenue = avenues[np.flatnonzero(fitting)[(off[fitting] * side).argmax()]]
            return [avenue.at(share) for share in _WAYPOINT_SHARES]
        sweep = 1j * ahead * side * max(_LEAST_SWEEP_CELLS, _SWEEP_SHARE * abs(axis))
        return [land.snap(self._home + share * axis + sweep, land.zone_at(self._home)) for share in _WAYPOINT_SHARES]

    def _point(self, name: str) -> complex | None:
        """The position of a compass point such as `north-east`, or None for any other name."""
        parts = name.replace("north", "north-").replace("south", "south-").replace("--", "-").strip("-").split("-")
        if not set(parts) <= _COMPASS.keys():
            return None
        left, top, right, bottom = self._field.terrain.info.bounds
        way = complex(sum(_COMPASS[part] for part in parts)) * _COMPASS_POINT_SHARE
        return complex((left + right) / 2 + way.real * (right - left), (top + bottom) / 2 + way.imag * (bottom - top))

    def _anchor(self, name: str) -> complex:
        field = self._field
        if name in ("our_base", "enemy_base"):
            return self._home if name == "our_base" else self._enemy
        if name == "ally_base":
            if not len(allies := field.allies.having(field.catalogue.vital)):
                raise InputError("we have no ally with a base")
            return middle(allies.within(_BASE_RADIUS_CELLS, self._hardest_pressed(allies)).pos)
        if name == "expansion":
            if (site := self._expansion()) is None:
                raise InputError("we have no expansion")
            return site
        if name == "beacon":
            if field.beacon is None:
                raise InputError("no ally has placed a beacon")
            return field.land.snap(field.beacon.place)
        if name in AVENUES:
            return self.way(name, self._enemy)[len(_WAYPOINT_SHARES) // 2]
        if (region := field.regions.named(name)) is not None:
            return field.regions.all[region].centre
        if (point := self._point(name)) is not None:
            return field.land.snap(point)
        x, comma, y = name.partition(",")
        left, top, right, bottom = field.terrain.info.bounds
        if not (comma and x.isdecimal() and y.isdecimal()):
            raise InputError(
                f"this map has no place {name!r}. {suggestion(name, (one.name for one in field.regions.all))}"
            )
        if not (left <= int(x) < right and top <= int(y) < bottom):
            raise InputError(f"{name} is off the map, which runs from {left},{top} to {right - 1},{bottom - 1}")
        return centre_of(int(x), int(y))

    def _expansion(self) -> complex | None:
        """The ordered site, or else our newest yard or refinery away from home."""
        if self._ordered_expansion is not None:
            return self._ordered_expansion
        works = self._field.buildings.having(self._field.catalogue.of("yard", "refinery"))
        away = works[np.abs(works.pos - self._home) > _HOME_CELLS]
        return complex(away.pos[away.id.argmax()]) if len(away) else None

    def _hardest_pressed(self, buildings: Actors) -> complex:
        """The allied building with the most enemies near it, or else the nearest."""
        field = self._field
        foes = field.enemies.having(field.catalogue.fighter)
        pressure = (gaps(buildings.pos, foes.pos) < _BASE_RADIUS_CELLS) @ field.catalogue.cost[foes.kind]
        return complex(buildings.pos[np.lexsort((np.abs(buildings.pos - self._home), -pressure))[0]])

    def _features(self, feature: str) -> Places:
        field, catalogue = self._field, self._field.catalogue
        if feature == "ore":
            return np.array([ore.centre for ore in field.ore_fields], complex)
        if feature == "choke":
            return np.array([choke.place for choke in field.regions.chokepoints], complex)
        if feature == "derrick":
            sites = [site for site in field.terrain.info.sites if site.type in catalogue.kind]
            derricks = [site for site in sites if catalogue.of("derrick")[catalogue.kind[site.type]]]
            return np.array([centre_of(site.x, site.y) for site in derricks], complex)
        return self._bridges()

    def _bridges(self) -> Places:
        """The bridges.

        Only the coarse map marks them, so each is the land in a marked patch with most water round it.
        """
        coarse, terrain = self._field.hello.terrain, self._field.terrain
        if not coarse or len(coarse.grid) != coarse.rows * coarse.cols:
            return np.zeros(0, complex)
        patches, count = ndimage.label(np.reshape(coarse.grid, (coarse.rows, coarse.cols)) == _BRIDGE_CODE)
        y, x = np.nonzero(terrain.land.passable)
        patch = patches[(y // coarse.cell_h).clip(max=coarse.rows - 1), (x // coarse.cell_w).clip(max=coarse.cols - 1)]
        wet = ndimage.uniform_filter((~terrain.land.passable).astype(float), _SPAN_CELLS)[y, x]
        best = [int((wet * (patch == number)).argmax()) for number in range(1, count + 1) if (patch == number).any()]
        return np.array([centre_of(x[cell], y[cell]) for cell in best], complex)
