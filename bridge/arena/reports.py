"""The messages for one player, holding only what its team sees."""

import base64
from typing import Any

import numpy as np

from bridge.arena import powers
from bridge.arena.kinds import Array
from bridge.arena.world import ATTACK, IDLE, NEUTRAL, Side, World
from bridge.messages import SUBCELLS, Accounts, CoarseMap, GameEnd, GameState, Hello, Party, Refusal, Result, Unit
from bridge.tables import Columns, LazyActors

ZONES = 32
GROUPS = ("buildings", "enemies", "allies", "capturables")
ACTIVITIES = ("idle", "move", "attack_move", "attack", "attack", "harvest", "resupply", "enter", "other", "other")


class Reports:
    def __init__(self, world: World, side: Side) -> None:
        self.world, self.side = world, side
        self._told_ore = world.ground.ore.copy()
        self._words = [*ACTIVITIES, *(kind.name for kind in world.kinds.types)]

    def hello(self) -> Hello:
        world, side = self.world, self.side
        home = (int(side.home.real), int(side.home.imag))
        return Hello(
            player=side.name,
            faction=side.faction,
            protocol=1,
            terrain=self._terrain(),
            opponents=[
                Party(player=s.name, handicap=s.handicap, bot=s.bot) for s in world.players if s.team != side.team
            ],
            allies=[
                Party(player=s.name, faction=s.faction, handicap=s.handicap)
                for s in world.players
                if s.team == side.team and s != side
            ],
            map=world.ground.info.model_copy(update={"home": home, "explored": self._bitmap(world.explored)}),
            catalogue=world.kinds.catalogue,
            handicap=side.handicap,
            lobby=world.rules.told(),
            granted=world.rules.granted,
        )

    def state(self, refusals: list[Refusal]) -> GameState:
        world, side, ground = self.world, self.side, self.world.ground
        changed = np.flatnonzero((ground.ore != self._told_ore) & world.visible[side.team])
        self._told_ore[changed] = ground.ore[changed]
        queues = [
            {
                "type": queue,
                "items": line.items,
                "buildable": side.buildable[queue],
                "currentItem": line.items[0] if line.items else "",
                "currentProgress": int(line.progress * 100),
                "done": line.progress >= 1 if line.items else None,
                "paused": line.paused,
            }
            for queue, line in side.lines.items()
            if queue in side.buildable
        ]
        support = [
            {
                "key": key,
                "ready": powers.ready(side, charge),
                "remainingTicks": charge.remaining,
                "totalTicks": charge.power.charge_ticks,
            }
            for key, charge in side.powers.items()
        ]
        units, others = self._actors()
        state = GameState.model_validate(
            {
                "tick": world.tick,
                "player": self._player(),
                "mapWidth": ground.width,
                "mapHeight": ground.height,
                "productionQueues": queues,
                "supportPowers": support,
                "ore": np.array([changed % ground.width, changed // ground.width, ground.ore[changed]]).T.tolist(),
                "refusals": refusals,
                "visible": self._bitmap(world.visible),
                **others,
            }
        )
        return state.model_copy(update={"units": units})

    def end(self, result: Result) -> GameEnd:
        standing = [self.side] if result == "win" else [s for s in self.world.players if not s.lost]
        winner = "" if result == "timeout" or not standing else standing[0].name
        return GameEnd(winner=winner, result=result, tick=self.world.tick, player=self._player())

    def _actors(self) -> tuple[LazyActors[Unit], dict[str, list[dict[str, Any]]]]:
        """Return our units, and the lists of other actors."""
        world, side, actors, kinds = self.world, self.side, self.world.actors, self.world.kinds
        seen = world.seen[side.team]
        rows = np.flatnonzero(seen[actors.id])
        fixed = kinds.fixed[actors.kind]
        place = np.where(fixed, actors.place - kinds.body[actors.kind] / 2, actors.place) * SUBCELLS
        order = np.where((actors.order == IDLE) & actors.engaged, ATTACK, actors.order)
        target = np.where(actors.order == ATTACK, actors.target, actors.aim)
        target = target * seen[target]
        columns = (actors.id, actors.kind, actors.owner, place.real, place.imag, actors.hp, actors.repairing)
        table: Array = np.array([*columns, order, target, actors.reload, actors.ammo])[:, rows].astype(int)
        lists: dict[str, list[dict[str, Any]]] = {name: [] for name in GROUPS}
        mine = (table[2] == side.index) & ~fixed[rows]
        for actor, index, owner, px, py, hp, repairing, *_ in table[:, ~mine].T.tolist():
            kind = kinds.types[index]
            told = {
                "id": actor,
                "type": kind.name,
                "x": px // SUBCELLS,
                "y": py // SUBCELLS,
                "hp": hp,
                "maxHp": kind.hp,
            }
            if kind.domain != "fixed":
                told["px"], told["py"] = px, py
            if owner != side.index:
                told["owner"], told["cost"] = world.sides[owner].name, kind.cost
                if kind.capturable_as and not kind.cost:
                    lists["capturables"].append(told)
                if world.sides[owner].team == NEUTRAL:
                    continue
                group = "allies" if world.sides[owner].team == side.team else "enemies"
                if kind.footprint and group == "enemies":
                    side.remembered[actor] = actors.place[world.row[actor]]
            else:
                group, told["repairing"] = "buildings", bool(repairing) or None
            lists[group].append(told)
        return self._units(table[:, mine]), lists

    def _units(self, table: Array) -> LazyActors[Unit]:
        ids, kind, _, px, py, hp, _, doing, aim, reload, ammo = table
        kinds, cargo = self.world.kinds, self.world.cargo
        aboard = [(row, int(rider["id"])) for row, unit in enumerate(ids.tolist()) for rider in cargo.get(unit, ())]
        riders = np.bincount([row for row, _ in aboard], minlength=len(ids))
        where = (px // SUBCELLS, py // SUBCELLS, hp, kinds.hp[kind], px, py)
        work = (doing == IDLE, riders, doing, aim, reload, np.where(kinds.ammo[kind], ammo, -1))
        rows = np.array([ids, len(ACTIVITIES) + kind, *where, *work], np.int64).T
        return LazyActors.over(Columns(rows, self._words, aboard), Unit)

    def _player(self) -> Accounts:
        side, kinds = self.side, self.world.kinds
        owned = self.world.holdings(side)
        short = "Critical" if side.provided <= side.drained // 2 else "Low"
        return Accounts.model_validate(
            {"earned": 0, "kills_cost": 0, "deaths_cost": 0, **side.tally}
            | {
                "name": side.name,
                "cash": side.cash,
                "resources": side.ore,
                "resource_capacity": side.storage,
                "power_provided": side.provided,
                "power_drained": side.drained,
                "power_state": "Normal" if side.provided >= side.drained else short,
                "army_value": int((kinds.cost * kinds.armed * ~kinds.fixed)[owned].sum()),
                "assets_value": int(kinds.cost[owned].sum()),
            }
        )

    def _bitmap(self, by_team: Array) -> str:
        return base64.b64encode(np.packbits(by_team[self.side.team]).tobytes()).decode()

    def _terrain(self) -> CoarseMap:
        ground = self.world.ground
        width, height = -(-ground.width // ZONES), -(-ground.height // ZONES)
        zone = (ground.middle.imag // height * ZONES + ground.middle.real // width).astype(int)
        cells = np.maximum(np.bincount(zone, minlength=ZONES**2), 1)
        water, rock = (2 * np.bincount(zone, ground.letters == letter, ZONES**2) >= cells for letter in "~#")
        return CoarseMap(
            cols=ZONES, rows=ZONES, cell_w=width, cell_h=height, grid=np.where(water, 1, 2 * rock).tolist()
        )
