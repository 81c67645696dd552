"""Headquarters' reading of the battlefield, renewed a few times a second."""

from typing import TYPE_CHECKING

import numpy as np

from battlefield.actors import NOBODY
from battlefield.arrays import Places, gaps, middle, nearest
from strategic.treasury import ARM_WEIGHTS

if TYPE_CHECKING:
    from strategic.post import Post

_INTRUDER_MEMORY = 150
_LEAST_SEA = 120
_MARCH_TICKS = 1500


class Situation:
    def __init__(self, post: "Post") -> None:
        self._post = post
        self.home = self.rally = self.enemy = post.field.home
        self.enemy_spawns: Places = post.field.other_spawns
        self.intruders = NOBODY
        """Armed enemies near our buildings or harvesters."""
        self.alarm = False
        """Whether the intruders outmatch what we have near them."""
        self.cut_off = False
        """Whether no enemy can be reached by land."""
        self.island_in_doubt = False
        """Whether, besides, none has been found, and there is more than one island that it may be on."""
        self.sea_zone = 0
        """The water that joins our base to the enemy's, if any does."""
        self.neighbour: complex | None = None
        """The spawn point next door, while an enemy is or may be there."""
        self.quay: complex | None = None
        """The beach where troops embark, while no land leads to the enemy."""
        self.beachhead: complex | None = None
        """Where troops were last sent ashore."""
        self.arms: dict[str, float] = {}
        """The weights of the arms that are of use here."""

    def renew(self) -> None:
        post, field = self._post, self._post.field
        self._find_intruders()
        if not post.due("survey", 120):
            return
        yards = field.buildings.having(field.catalogue.of("yard", "barracks", "factory"))
        if len(yards) and not len(yards.within(20, self.home)):
            self.home = middle(yards.pos)
        self.enemy_spawns = field.enemy_spawns()
        bases = field.enemy_bases.having(field.catalogue.fixed)
        places = np.concatenate((self.enemy_spawns, bases.pos))
        if len(places):
            self.enemy = complex(places[nearest(places, self.home)])
        elif self.enemy == field.home:
            self.enemy = complex(field.land.width, field.land.height) - field.home
        zone = field.land.zone_at(self.home)
        ashore = np.abs(field.land.places(field.land.shore(zone)[field.land.indices(places)]) - places) < 12
        self.cut_off = bool(len(places) and not ashore.any())
        self.island_in_doubt = self.cut_off and not len(bases) and len(set(field.land.zones_at(places).tolist())) > 1
        self.sea_zone = self._shared_water(places)
        self._find_neighbour()
        self._place_quay()
        self._place_rally()
        self._weigh_arms()

    @property
    def rivals(self) -> int:
        """The opponents whose home base still stands, as far as we know."""
        return max(1, min(self._post.field.opponents, len(self.enemy_spawns)))

    @property
    def army_needed(self) -> float:
        """Credits that an attack waits for. An offensive with a deadline cannot wait as long."""
        post, config = self._post, self._post.config
        needed = post.brief.by("aggression", "assault.army").value
        if post.field.tick < config.assault.massing_ticks or post.tally.first_attack_tick:
            needed *= 1 + config.assault.army_per_opponent * (self.rivals - 1)
        if post.objectives.status and len(post.objectives.prizes):
            needed *= np.clip(
                (post.objectives.status.deadline - post.field.tick - _MARCH_TICKS) / (2 * _MARCH_TICKS), 0, 1
            )
        return min(needed, 0.7 * config.attention.army_cap)

    @property
    def awaiting_superweapon(self) -> bool:
        """A doctrine that stakes this much on the nuke holds its base until that has fallen."""
        post = self._post
        if (
            post.brief.doctrine.superweapon_priority < post.config.assault.await_superweapon
            or post.tally.powers_used["nuke"]
        ):
            return False
        types = post.field.catalogue.types
        exists = any(types[kind].powers[0].kind == "nuke" for kind in post.field.tech.kinds("superweapon"))
        return exists and post.field.tick < post.config.assault.last_wait_tick and not post.brief.doctrine.offensive

    def _find_intruders(self) -> None:
        post, field, catalogue = self._post, self._post.field, self._post.field.catalogue
        enemies = field.recent(_INTRUDER_MEMORY)
        enemies = enemies.having((catalogue.armed | catalogue.of("engineer", "demo_truck")) & ~catalogue.fixed)
        assets = field.everyone.having(catalogue.vital | catalogue.of("harvester", "defence"))
        assets = assets[
            gaps(assets.pos, np.append(field.buildings.pos, self.home)).min(axis=1)
            < self._post.config.defence.our_ground
        ]
        radius = np.maximum(post.config.defence.radius, catalogue.range[enemies.kind] + 1)
        self.intruders = enemies[gaps(enemies.pos, assets.pos).min(axis=1, initial=np.inf) < radius]
        ground = self.intruders.having(catalogue.of("infantry", "vehicle"))
        self.alarm = (
            len(ground) > 2
            and field.odds(field.everyone.within(30, middle(ground.pos)), ground) < post.config.defence.alarm_odds
        )

    def _find_neighbour(self) -> None:
        land, spawns = self._post.field.land, self.enemy_spawns
        spawns = spawns[land.zones_at(spawns) == land.zone_at(self.home)]
        walks = land.distances(self.home, spawns)
        near = walks.min(initial=np.inf) <= self._post.config.neighbour.cells
        self.neighbour = complex(spawns[walks.argmin()]) if near else None

    def _shared_water(self, enemies: Places) -> int:
        sea, reach = self._post.field.terrain.sea, self._post.config.detachments.naval_reach
        sizes = np.bincount(sea.zone)
        for zone in np.argsort(-sizes, kind="stable").tolist():
            if zone and sizes[zone] >= _LEAST_SEA and len(enemies):
                places = np.append(enemies, self.home)
                away = np.abs(sea.places(sea.shore(zone)[sea.indices(places)]) - places)
                if away[-1] < reach and away[:-1].min() < reach * (2 if self.cut_off else 1):
                    return int(zone)
        return 0

    def rear(self, place: complex) -> complex:
        """Where troops at this place fall back to: home or, overseas, the beach where they landed."""
        land = self._post.field.land
        if self.beachhead is not None and land.zone_at(place) == land.zone_at(self.beachhead):
            return self.beachhead
        return self.home

    def beaches(self, island: complex) -> Places:
        """Where landing craft on our shared water can touch the land of this place."""
        terrain = self._post.field.terrain
        afloat = terrain.shallows.zone == terrain.shallows.zone_at(terrain.sea.snap(self.home, self.sea_zone))
        ashore = terrain.land.zone == terrain.land.zone_at(island)
        return terrain.land.places(np.flatnonzero(terrain.beach.ravel() & ashore & afloat))

    def _place_quay(self) -> None:
        """Chosen once, since craft and troops that follow it about the coast never meet."""
        if not self.cut_off or not self.sea_zone:
            self.quay = None
        elif self.quay is None and len(shore := self.beaches(self.home)):
            walk = self._post.field.land.distances(self.home, shore)
            self.quay = complex(shore[(walk + np.abs(shore - self.enemy) / 2).argmin()])

    def _place_rally(self) -> None:
        """On the way to the enemy or by the quay, clear of our own doors and of the ore."""
        field, land = self._post.field, self._post.field.land
        zone = land.zone_at(self.home)
        way = land.follow(land.field(self.enemy, zone)[1], self.home)
        spot = land.place(way[min(self._post.config.assault.rally_cells, len(way) * 2 // 5)])
        if self.quay is not None:
            spot = land.ahead(self.quay, self.home, 5)
        steps = np.arange(-6, 7)
        cells = land.indices((spot + steps[:, None] + 1j * steps).ravel())
        cells = cells[land.zone[cells] == zone]
        places = land.places(cells)
        room = np.minimum(gaps(places, field.buildings.pos).min(axis=1, initial=6), 6) + np.minimum(
            land.clearance[cells], 3
        )
        room -= 2 * (field.ore.flat[cells] > 0) + 8 * field.under_towers(places)
        best = complex(places[(room - 0.4 * np.abs(places - spot)).argmax()])
        if abs(best - self.rally) > 3:
            self.rally = best

    def _weigh_arms(self) -> None:
        """An arm that is of no use here gives its budget to the others."""
        brief = self._post.brief
        self.arms = {arm: brief.weight(field).value for arm, field in ARM_WEIGHTS.items() if brief.opens(field, "arm")}
        if self.cut_off:
            self._weigh_for_the_sea()
        if not self.sea_zone:
            self.arms.pop("naval", None)
            if self.cut_off:
                self.arms["air"] = max(self.arms.get("air", 0), sum(self.arms.values()))
        if not self.arms:
            self.arms = {"infantry": 1.0}

    def _weigh_for_the_sea(self) -> None:
        """Troops are of use only as fast as they can be shipped. The rest goes to what flies or floats."""
        post, config = self._post, self._post.config.detachments
        least = {
            "infantry": config.overseas_infantry,
            "vehicle": config.overseas_vehicles,
            "naval": config.overseas_navy,
        }
        craft = post.field.tech.nearest("landing_craft")
        seats = 0 if craft is None else config.landing_craft * post.field.catalogue.types[craft].seats
        if sum(len(squad.units) for squad in post.roster.of("reserve")) > 2 * seats and not self.alarm:
            self.arms.pop("infantry", None)
            del least["infantry"]
            least["air"] = config.overseas_air
        self.arms |= {arm: max(self.arms.get(arm, 0), weight) for arm, weight in least.items()}
