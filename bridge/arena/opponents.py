"""Opponents in the manner of OpenRA's bots: they build by quota, buy at random, mass a squad and attack-move.

Like those bots, they know where their enemies are through the fog.
"""

from collections import Counter

import numpy as np

from bridge import commands as c
from bridge.arena import production
from bridge.arena.kinds import AIR, DATA, LAND, SEA, Array
from bridge.arena.orders import Console
from bridge.arena.world import IDLE, RESUPPLY
from bridge.rules import ActorType

THINK_TICKS, SQUAD_TICKS, RUSH_TICKS = 30, 90, 600
LEAST_CASH = 500
SQUAD_BONUS = 30
"""A squad waits for up to this many units more than its minimum size."""
BASE_RADIUS, STRAGGLE = 20, 8


class Opponent:
    def __init__(self, name: str, orders: Console) -> None:
        self.manner = DATA["opponents"]["normal"] | DATA["opponents"][name]
        self.orders, self.world, self.side = orders, orders.world, orders.side
        self.side.prospects = True
        self._attackers: list[int] = []
        self._unwanted = {
            kind.name
            for kind in self.world.kinds.types
            if kind.name not in self.manner["buildings"] | self.manner["units"] and kind.power <= 0 and not kind.storage
        }
        self._bonus = self.world.rng.integers(SQUAD_BONUS)

    def think(self) -> None:
        world, side, kinds = self.world, self.side, self.world.kinds
        if world.tick % THINK_TICKS:
            return
        owned = Counter(kinds.types[kind].name for kind in world.actors.kind[world.own(side)].tolist())
        for actor in world.actors.id[world.own(side, kinds.vital & ~kinds.fixed)].tolist():
            self.orders.obey(c.Deploy(actor_ids=(actor,)))
        for queue, names in side.buildable.items():
            line = side.lines[queue]
            options = [kinds.types[kinds.index[name]] for name in names if name not in self._unwanted]
            if line.progress >= 1:
                self._place(queue, line.items[0])
            elif options and not line.items and side.cash + side.ore >= LEAST_CASH:
                options = [
                    kind
                    for kind in options
                    if owned[kind.name] < self.manner["limits"].get(kind.name, np.inf)
                    and world.tick >= self.manner["delays"].get(kind.name, 0)
                ]
                world.rng.shuffle(options)
                if choice := self._building(options, owned) or self._unit(options, owned):
                    self.orders.obey(c.Produce(queue=queue, item=choice.name))
        if world.tick % SQUAD_TICKS == 0 and world.hostile(side.team).any():
            buildings = world.own(side, kinds.can["self_repair"])
            world.actors.repairing[buildings] = (
                world.actors.hp[buildings] < 0.75 * kinds.hp[world.actors.kind[buildings]]
            )
            self._command()
        self.orders.refusals.clear()

    def _count(self, kinds: Array) -> int:
        return self.world.own(self.side, kinds).size

    def _building(self, options: list[ActorType], owned: Counter[str]) -> ActorType | None:
        world, side, kinds = self.world, self.side, self.world.kinds
        options = [kind for kind in options if kind.footprint]
        if not options:
            return None
        built, spare = self._count(kinds.building), side.provided - side.drained
        plant = max((kind for kind in options if kind.power > 0), key=lambda kind: kind.power, default=None)
        reserve = min(60 + 40 * (built // 4), self.manner["spare_power"])
        if plant and spare < reserve:
            return plant
        for kind in options:
            if "refine" in kind.abilities and self._short_of_refineries():
                return kind
            if kind.storage and not kind.free_unit and side.ore > 0.8 * side.storage:
                return kind
        for kind in options:
            wanted = 100 * owned[kind.name] <= self.manner["buildings"].get(kind.name, -1) * built
            if wanted and (not kind.on_water or production.room(world, side, kind.name).any()):
                return plant if spare + kind.power < 0 else kind
        return None

    def _short_of_refineries(self) -> bool:
        """Whether it needs a refinery: it wants one while it has a yard, and two once it has a factory."""
        kinds = self.world.kinds
        yards = kinds.column(lambda t: t.base_radius > 0)
        factories = self._count(kinds.column(lambda t: bool(t.produces)) & ~yards)
        return self._count(yards) > 0 and self._count(kinds.can["refine"]) < 1 + (factories > 0)

    def _unit(self, options: list[ActorType], owned: Counter[str]) -> ActorType | None:
        """A harvester for each refinery, and then anything that is under its share of the army."""
        kinds, shares = self.world.kinds, self.manner["units"]
        options = [kind for kind in options if not kind.footprint]
        if not options or self._short_of_refineries():
            return None
        for kind in options:
            if "harvest" in kind.abilities and self._count(kinds.can["harvest"]) < self._count(kinds.can["refine"]):
                return kind
        army = max(self._count(~kinds.fixed), 1)
        for kind in options:
            has_pad = not kind.rearm_at or sum(owned[pad] for pad in kind.rearm_at) > self._count(kinds.domain == AIR)
            if has_pad and 100 * owned[kind.name] < shares.get(kind.name, 0) * army:
                return kind
        return None

    def _place(self, queue: str, name: str) -> None:
        """Refineries go towards ore, defences towards the enemy, and the rest anywhere near."""
        world, side, ground = self.world, self.side, self.world.ground
        kind = world.kinds.types[world.kinds.index[name]]
        hint = side.home + complex(*world.rng.uniform(-8, 8, 2))
        ore = ground.middle[(ground.ore > 0) & (abs(ground.middle - side.home) < BASE_RADIUS)]
        if "refine" in kind.abilities and ore.size:
            hint = (hint + world.rng.choice(ore)) / 2
        elif kind.weapons:
            away = min((other.home - side.home for other in world.players if other.team != side.team), key=abs)
            hint += 8 * away / abs(away)
        y, x = divmod(int(ground.cell(np.array(hint))), ground.width)
        self.orders.obey(c.PlaceBuilding(queue=queue, item=name, hint_x=max(x, 1), hint_y=max(y, 1)))

    def _command(self) -> None:
        world, side, actors, kinds = self.world, self.side, self.world.actors, self.world.kinds
        army = world.own(side, kinds.armed & ~kinds.fixed)
        domain, sent = kinds.domain[actors.kind[army]], np.isin(actors.id[army], self._attackers)
        waiting, squad = army[(domain == LAND) & ~sent], army[sent]
        if waiting.size >= self.manner["squad"] + (self._bonus if world.tick % RUSH_TICKS else 0):
            self._attackers = actors.id[army[domain == LAND]].tolist()
            self._bonus = world.rng.integers(SQUAD_BONUS)
        elif side.alarm is not None:
            self._attack_move(waiting[abs(actors.place[waiting] - side.alarm) < BASE_RADIUS], side.alarm)
        side.alarm = None
        loaded = (actors.order[army] != RESUPPLY) & (actors.ammo[army] >= 1)
        for group in squad, army[domain == SEA], army[(domain == AIR) & loaded]:
            self._raid(group)
        if (dry := army[(domain == AIR) & ~loaded & (actors.order[army] == IDLE)]).size:
            self.orders.obey(c.ReturnToBase(actor_ids=actors.id[dry].tolist()))

    def _raid(self, rows: Array) -> None:
        """Go for the enemy nearest to the group. Those who are far ahead wait for the rest."""
        actors, kinds = self.world.actors, self.world.kinds
        if not rows.size:
            return
        reachable = (kinds.weapon[actors.kind[rows]] > 0).any(axis=0) & (kinds.domain != AIR) & kinds.prey
        if kinds.domain[actors.kind[rows[0]]] == LAND:
            reachable &= ~kinds.column(lambda t: t.on_water or t.domain == "sea")
        foes = actors.place[self.world.hostile(self.side.team) & reachable[actors.kind]]
        if foes.size:
            goal = foes[np.argmin(abs(foes - actors.place[rows].mean()))]
            distance = abs(actors.place[rows] - goal)
            ahead = (distance < np.median(distance) - STRAGGLE) & (distance > STRAGGLE)
            self._attack_move(rows[~ahead], goal)
            self.orders.obey(c.Stop(actor_ids=actors.id[rows[ahead]].tolist()))

    def _attack_move(self, rows: Array, place: complex) -> None:
        ids = self.world.actors.id[rows].tolist()
        self.orders.obey(c.AttackMove(actor_ids=ids, x=int(place.real), y=int(place.imag), assault=True))
