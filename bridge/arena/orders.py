"""Carries out one player's commands, allowing only what a person could click."""

import numpy as np

from bridge import commands as c
from bridge.arena import errands, powers, production, upkeep
from bridge.arena.kinds import AIR, LAND, Array
from bridge.arena.world import (
    ATTACK,
    ATTACK_MOVE,
    ENTER,
    HARVEST,
    IDLE,
    MOVE,
    RESUPPLY,
    SHELL,
    STANCES,
    UNLOAD,
    Side,
    World,
)
from bridge.messages import Refusal

MOST_REFUSALS, MOST_QUEUED, SEARCH_RADIUS = 100, 999, 20
NOT_MODELLED = "the arena does not model that"
NOT_TAKEN = "it does not take that order"
UNKNOWN_TARGET = "no such target in sight"
"""Hidden, dead and nonexistent targets get the same message, so that a refusal reveals nothing."""


class Refused(Exception):
    """A command was refused. The message is sent to the agent."""


class Console:
    def __init__(self, world: World, side: Side) -> None:
        self.world, self.side = world, side
        self.refusals: list[Refusal] = []
        self._later: dict[int, list[c.Order]] = {}

    def obey(self, command: c.Command) -> None:
        try:
            if isinstance(command, c.QueueCommand):
                self._queue(command)
            elif isinstance(command, c.RepairBuilding):
                row = self._only(self._own(command.actor_id), self.world.kinds.can["self_repair"])
                self.world.actors.repairing[row] ^= True
            elif isinstance(command, c.SupportPower):
                self._support(command)
            elif isinstance(command, c.Order):
                self._order(command, self._own(*command.actor_ids))
            elif not isinstance(command, c.Ack | c.Configure):
                raise Refused(NOT_MODELLED)
        except Refused as refused:
            subject = next((getattr(command, k) for k in ("actor_id", "item", "power_key") if hasattr(command, k)), "")
            if len(self.refusals) < MOST_REFUSALS:
                self.refusals.append(Refusal(command=command.type, reason=str(refused), subject=str(subject)))

    def resume(self) -> None:
        """Give each unit that has fallen idle the next of its queued orders."""
        for actor, waiting in list(self._later.items()):
            row = self.world.row[actor]
            if row < 0 or not waiting:
                del self._later[actor]
            elif self.world.actors.order[row] == IDLE:
                del self._later[actor]
                self.obey(waiting[0].model_copy(update={"actor_ids": (actor,), "queued": False}))
                self._later[actor] = waiting[1:]

    def _support(self, command: c.SupportPower) -> None:
        charge = self.side.powers.get(command.power_key)
        if not charge or not powers.ready(self.side, charge):
            raise Refused("that power is not ready")
        place = source = self._place(command.x, command.y)
        if charge.power.kind == "chronoshift":
            if command.from_x is None or command.from_y is None:
                raise Refused("a chronoshift needs from_x and from_y")
            source = self._place(command.from_x, command.from_y)
        powers.use(self.world, self.side, charge, place, source)

    def _queue(self, command: c.QueueCommand) -> None:
        world, side, item = self.world, self.side, command.item
        if command.queue not in side.buildable:
            raise Refused("no such queue is working")
        line = side.lines[command.queue]
        if isinstance(command, c.Produce):
            if item not in side.buildable[command.queue]:
                raise Refused("that cannot be built now")
            index = world.kinds.index[item]
            built = int((world.holdings(side) == index).sum())
            limit = world.kinds.types[index].limit
            if (space := (limit - built if limit else MOST_QUEUED) - line.items.count(item)) <= 0:
                raise Refused("no more of those can be built")
            line.items += [item] * min(max(command.count, 1), space)
        elif item not in line.items:
            raise Refused("that is not in the queue")
        elif isinstance(command, c.CancelProduction):
            production.cancel(side, line, item, max(command.count, 1))
        elif isinstance(command, c.PauseProduction):
            line.paused = command.paused if item == line.items[0] else line.paused
        elif isinstance(command, c.PlaceBuilding):
            if item != line.items[0] or line.progress < 1:
                raise Refused("that is not ready to place")
            if (corner := self._site(command)) is None:
                side.cash += line.paid
            else:
                world.create(side, item, corner)
            production.finish(line)

    def _site(self, command: c.PlaceBuilding) -> complex | None:
        world = self.world
        corners = world.ground.middle[production.room(world, self.side, command.item)] - 0.5 - 0.5j
        if command.x is not None:
            if (corner := self._place(command.x, command.y or 0) - 0.5 - 0.5j) not in corners:
                raise Refused("it does not fit there")
            return corner
        if command.hint_x and command.hint_y:
            hint = self._place(command.hint_x, command.hint_y) - 0.5 - 0.5j
        else:
            hint = world.corner(world.own(self.side, world.kinds.building)).mean()
        corners = corners[abs(corners - hint) <= SEARCH_RADIUS]
        return complex(corners[np.argmin(abs(corners - hint))]) if corners.size else None

    def _order(self, command: c.Order, rows: Array) -> None:
        world, actors, kinds = self.world, self.world.actors, self.world.kinds
        match command:
            case c.SetStance():
                actors.stance[self._only(rows, kinds.armed)] = STANCES.index(command.stance)
            case c.SetRally():
                factories = self._only(rows, kinds.column(lambda t: bool(t.produces and t.doors)))
                actors.goal[factories] = self._place(command.x, command.y)
            case c.SetPrimary():
                actors.primary[self._only(rows, kinds.column(lambda t: bool(t.produces)))] = world.tick + 1
            case c.Sell():
                rows = self._only(rows, kinds.building)
                self.side.cash += int((kinds.cost[actors.kind] * actors.hp // (2 * kinds.hp[actors.kind]))[rows].sum())
                world.remove(rows)
            case _:
                if command.queued or isinstance(command, c.Deploy | c.Capture):
                    for actor in actors.id[rows[actors.order[rows] != IDLE]].tolist():
                        self._later.setdefault(actor, []).append(command)
                    rows = rows[actors.order[rows] == IDLE]
                if rows.size:
                    ids = actors.id[rows].tolist()
                    self._task(command, rows)
                    for actor in ids:
                        self._later.pop(actor, None)
        if self.side.stale:
            production.take_stock(world)

    def _task(self, command: c.Order, rows: Array) -> None:
        """Replace what these actors are doing."""
        world, actors, kinds = self.world, self.world.actors, self.world.kinds
        match command:
            case c.Move() | c.AttackMove():
                rows = self._only(rows, ~kinds.fixed)
                slack = float(np.sqrt((kinds.elbow_room[actors.kind[rows[1:]]] ** 2).sum())) + 0.1
                order = MOVE if isinstance(command, c.Move) else ATTACK_MOVE
                world.send(rows, order, self._place(command.x, command.y), slack=slack)
                actors.assault[rows] = isinstance(command, c.AttackMove) and command.assault
            case c.Attack():
                self._attack(self._only(rows, kinds.armed), command.target_id)
            case c.ForceFire():
                world.send(self._only(rows, kinds.ground_weapon > 0), SHELL, self._place(command.x, command.y))
            case c.Harvest():
                rows = self._only(rows, kinds.can["harvest"])
                world.send(rows, HARVEST, self._place(command.x, command.y))
                actors.patch[rows] = actors.goal[rows]
            case c.Stop():
                world.send(rows, IDLE, actors.goal[rows])
            case c.Scatter():
                rows = self._only(rows, kinds.domain < AIR)
                aside = actors.place[rows] + 1j ** world.rng.integers(4, size=rows.size)
                world.send(rows, MOVE, world.ground.middle[world.ground.cell(aside)])
            case c.ReturnToBase():
                upkeep.resupply(world, self._only(rows, kinds.ammo > 0))
            case c.RepairUnit():
                (depot,) = self._only(self._own(command.repair_building_id), kinds.can["repair_units"])
                afloat = kinds.types[actors.kind[depot]].on_water
                rows = self._only(rows, ~kinds.fixed & ~kinds.on_foot & (np.isin(kinds.domain, (LAND, AIR)) != afloat))
                world.send(rows, RESUPPLY, actors.place[depot], actors.id[depot], slack=1.0)
            case c.Deploy():
                for actor in actors.id[self._only(rows, kinds.column(lambda t: bool(t.transforms_into)))].tolist():
                    self._deploy(int(world.row[actor]))
            case c.Capture():
                self._break_in(self._only(rows, kinds.can["capture"]), command.target_id, kinds.capturable)
            case c.Demolish():
                soft = kinds.column(lambda t: "C4" in t.target_types)
                self._break_in(self._only(rows, kinds.can["demolish"]), command.target_id, soft)
            case c.EnterTransport():
                (transport,) = self._own(command.transport_id)
                rows = self._only(rows, kinds.carries[actors.kind[transport]])
                world.send(rows, ENTER, actors.place[transport], command.transport_id)
            case c.Unload():
                rows = self._only(rows, kinds.seats > 0)
                world.send(rows, UNLOAD, actors.place[rows])
            case c.PlaceMinefield():
                ends = self._place(command.start_x, command.start_y), self._place(command.end_x, command.end_y)
                errands.plan_minefield(world, self._only(rows, kinds.can["lay_mines"]), *ends)
            case _:
                raise Refused(NOT_MODELLED)

    def _in_sight(self, target: int) -> int:
        """Return the row of a visible actor, or -1."""
        world = self.world
        return int(world.row[target]) if 0 < target < world.seen.shape[1] and world.seen[self.side.team, target] else -1

    def _break_in(self, rows: Array, target: int, kinds: Array) -> None:
        actors = self.world.actors
        if (building := self._in_sight(target)) < 0:
            raise Refused(UNKNOWN_TARGET)
        if actors.team[building] == self.side.team or not kinds[actors.kind[building]]:
            raise Refused("that cannot be entered")
        self.world.send(rows, ENTER, actors.place[building], target)

    def _attack(self, rows: Array, target: int) -> None:
        world, actors, kinds = self.world, self.world.actors, self.world.kinds
        if (victim := self._in_sight(target)) >= 0:
            if not world.hostile(self.side.team)[victim]:
                raise Refused("that is not an enemy")
            world.send(self._only(rows, kinds.weapon[:, actors.kind[victim]] > 0), ATTACK, actors.place[victim], target)
        elif target in self.side.remembered:
            rows, place = self._only(rows, ~kinds.fixed), self.side.remembered[target]
            indirect = kinds.column(lambda t: t.indirect)[actors.kind[rows]]
            world.send(rows[indirect], SHELL, place)
            world.send(rows[~indirect], ATTACK_MOVE, place)
            actors.assault[rows] = True
        else:
            raise Refused(UNKNOWN_TARGET)

    def _deploy(self, row: int) -> None:
        world, actors = self.world, self.world.actors
        kind = world.kinds.types[actors.kind[row]]
        cell = int(world.ground.cell(actors.place[row] - 1 - 1j))
        if not production.room(world, self.side, kind.transforms_into, row)[cell]:
            raise Refused("it does not fit there")
        world.create(self.side, kind.transforms_into, world.ground.middle[cell] - 0.5 - 0.5j, actors.hp[row] / kind.hp)
        world.remove(np.array([row]))

    def _own(self, *ids: int) -> Array:
        rows = self.world.row[sorted({i for i in ids if 0 < i < len(self.world.row)})]
        actors = self.world.actors
        ours: Array = rows[
            (rows >= 0) & (actors.owner[rows] == self.side.index) & ~self.world.kinds.unseen[actors.kind[rows]]
        ]
        if not ours.size:
            raise Refused("no such actor of ours")
        return ours

    def _only(self, rows: Array, kinds: Array) -> Array:
        able: Array = rows[kinds[self.world.actors.kind[rows]]]
        if not able.size:
            raise Refused(NOT_TAKEN)
        return able

    def _place(self, x: int, y: int) -> complex:
        """The middle of this cell, or of the nearest playable one."""
        info = self.world.ground.info
        if not (0 <= x < info.width and 0 <= y < info.height):
            raise Refused("that cell is off the map")
        left, top, right, bottom = info.bounds
        return complex(min(max(x, left), right - 1) + 0.5, min(max(y, top), bottom - 1) + 0.5)
