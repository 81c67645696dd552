"""Lets an agent that is written for our protocol play through a mod that speaks only the base one."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import cache

from bridge import commands as c
from bridge.match import FACTIONS, Agent
from bridge.messages import Actor, CoarseMap, GameEnd, GameState, Hello, Queue, Refusal
from bridge.rules import ActorType, Cell, MapInfo, bundled_catalogue

LIMITS = (
    "It sends no rules, so the bundled catalogue is used: changed rules are not noticed.",
    "Its map is 32 by 32 zones, without ore, spawn points or fog: routes and building sites are rough.",
    "It does not show allies, ammunition, or what a unit is doing.",
    "It cannot sell, power down, scatter, set stances, demolish, infiltrate, pause production or chronoshift.",
    "It cannot cancel work in progress. Stop, guard and force-fire become moves.",
    "Its first revision cannot repair vehicles or lay mines. Nor does it say who won: the last buildings seen tell.",
)
"""What the base mod cannot do, to say at start-up."""

SETTLE_TICKS = 20
"""A unit may still look idle for this long after an order."""
_CANNOT = "the base mod cannot do that"
_GROUND = {1: "~", 2: "#", 3: ":"}
_ONE_BY_ONE = (c.Move, c.Harvest, c.SetRally, c.Attack, c.Capture, c.Deploy, c.Unload, c.EnterTransport)
_LATER_ONLY = (c.RepairUnit, c.PlaceMinefield)


class BaseCommand(c.Command):
    """A command in the base protocol's format."""

    name: str
    data: dict[str, int | str | list[int]]

    def on_wire(self) -> tuple[str, str]:
        return self.name, json.dumps(self.data, separators=(",", ":"))


class BaseDialect:
    """Translates between a base-protocol game and an agent. Commands that the game lacks come back as refusals."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._hello: Hello | None = None
        self._begun = False
        self._refusals: list[Refusal] = []
        self._last_seen: dict[int, Cell] = {}
        self._held: defaultdict[str, list[str]] = defaultdict(list)
        """By queue, the items that wait for it to be free."""
        self._waypoints: dict[int, deque[c.Order]] = {}
        self._ordered_at: dict[int, int] = {}

    def hello(self, hello: Hello) -> None:
        self._hello = hello

    def step(self, state: GameState) -> Sequence[c.Command]:
        free = {queue.type for queue in state.production_queues if not queue.items}
        self._complete(state)
        if not self._begun:
            self._begun = True
            self.agent.hello(complete_hello(self._hello, state))
        sent = [base for command in self.agent.step(state) for base in self._translate(command, state)]
        return [*sent, *self._next_waypoints(state), *self._start_held(free)]

    def end(self, end: GameEnd) -> None:
        # Bots of one type share a name, so the winner's name may be ambiguous.
        hello = self._hello
        if end.result is None and end.winner and hello and all(foe.player != hello.player for foe in hello.opponents):
            end.result = "win" if end.winner == hello.player else "loss"
        self.agent.end(end)

    def _complete(self, state: GameState) -> None:
        """Convert a state to our form: drop wrecks and markers, and add costs, finished items and the items that we
        hold back.
        """
        types = _catalogue()
        real = {name for name, kind in types.items() if "wreck" not in kind.abilities}
        state.buildings = [actor for actor in state.buildings if actor.type in real]
        state.units = [actor for actor in state.units if actor.type in real]
        state.enemies = [actor for actor in state.enemies if actor.type in real]
        state.capturables = [
            actor
            for actor in state.capturables
            if actor.type in real and types[actor.type].footprint and not types[actor.type].cost
        ]
        for enemy in state.enemies:
            enemy.cost = types[enemy.type].cost
            if types[enemy.type].footprint:
                self._last_seen[enemy.id] = enemy.x, enemy.y
        buildable = {queue.type: queue.buildable for queue in state.production_queues}
        for name, items in self._held.items():
            items[:] = [item for item in items if item in buildable.get(name, ())]
        for queue in state.production_queues:
            queue.done = queue.current_progress >= 100 if queue.current_item else None
            queue.items += self._held[queue.type]
            queue.current_item = next(iter(queue.items), "")
        state.refusals, self._refusals = self._refusals, []

    def _translate(self, command: c.Command, state: GameState) -> Iterable[c.Command]:
        if isinstance(command, c.QueueCommand):
            queue = next((queue for queue in state.production_queues if queue.type == command.queue), None)
            return self._production(command, queue) if queue else self._refuse(command, "no such queue is working")
        if isinstance(command, c.Order):
            return self._orders(command, state)
        if isinstance(command, c.SupportPower) and command.from_x is not None:
            return self._refuse(command, _CANNOT)
        return [command]

    def _production(self, command: c.QueueCommand, queue: Queue) -> Iterable[c.Command]:
        held, finished = self._held[queue.type], queue.done and queue.current_item == command.item
        match command:
            case c.Produce() if command.item in queue.buildable:
                held += [command.item] * min(max(command.count, 1), 999)
                return []
            case c.Produce():
                return self._refuse(command, "that cannot be built now")
            case c.CancelProduction() if command.item in held:
                for _ in range(min(command.count, held.count(command.item))):
                    held.remove(command.item)
                return []
            case c.CancelProduction() if finished:
                return [command]
            case c.PlaceBuilding(x=int(x), y=int(y)) if finished:
                # The mod ignores a hint with a zero in it.
                return [c.PlaceBuilding(queue=queue.type, item=command.item, hint_x=max(x, 1), hint_y=max(y, 1))]
            case c.PlaceBuilding():
                return [command] if finished else self._refuse(command, "that is not ready to place")
        return self._refuse(command, _CANNOT)

    def _start_held(self, free: set[str]) -> list[c.Command]:
        """Start the held items. The mod accepts items only for an idle queue, but then accepts any number."""
        return [
            c.Produce(queue=queue, item=item, count=count)
            for queue in sorted(free)
            for item, count in Counter(self._held.pop(queue, ())).items()
        ]

    def _orders(self, order: c.Order, state: GameState) -> Iterable[c.Command]:
        """The mod has no waypoints, so a queued order is kept until its unit is idle."""
        if order.queued and not isinstance(order, c.Deploy | c.Capture):
            for actor in order.actor_ids:
                self._waypoints.setdefault(actor, deque()).append(order.model_copy(update={"actor_ids": (actor,)}))
            return []
        given = self._give(order, state)
        if given and not order.queued:
            for actor in order.actor_ids:
                self._waypoints.pop(actor, None)
        return given

    def _next_waypoints(self, state: GameState) -> Iterable[c.Command]:
        idle = {unit.id: unit.idle for unit in state.units}
        self._waypoints = {actor: orders for actor, orders in self._waypoints.items() if orders and actor in idle}
        self._ordered_at = {actor: tick for actor, tick in self._ordered_at.items() if state.tick < tick + SETTLE_TICKS}
        due = [orders for actor, orders in self._waypoints.items() if idle[actor] and actor not in self._ordered_at]
        return [base for orders in due for base in self._give(orders.popleft(), state)]

    def _give(self, order: c.Order, state: GameState) -> list[c.Command]:
        given = self._to_base_commands(order, state)
        if given:
            self._ordered_at |= dict.fromkeys(order.actor_ids, state.tick)
        return given

    def _to_base_commands(self, order: c.Order, state: GameState) -> list[c.Command]:
        later = state.player.earned is not None
        match order:
            case c.AttackMove() | c.ForceFire():
                return [_attack_move(order, order.x, order.y)]
            case c.Stop():
                units = [unit for unit in state.units if unit.id in order.actor_ids]
                return [BaseCommand(name="move", data={"actor_id": u.id, "x": u.x, "y": u.y}) for u in units]
            case c.Guard() if friend := _find(order.target_id, state.units, state.buildings):
                return [_attack_move(order, friend.x, friend.y)]
            case c.Attack() | c.Capture() | c.Guard() if not _find(order.target_id, state.enemies, state.capturables):
                # The mod would let us pick a target through the fog.
                if isinstance(order, c.Attack) and order.target_id in self._last_seen:
                    return [_attack_move(order, *self._last_seen[order.target_id])]
                return self._refuse(order, "no such target in sight")
        if not isinstance(order, _ONE_BY_ONE) and not (later and isinstance(order, _LATER_ONLY)):
            return self._refuse(order, _CANNOT)
        data = order.model_dump(exclude={"actor_ids", "queued"})
        return [BaseCommand(name=order.type, data={"actor_id": actor, **data}) for actor in order.actor_ids]

    def _refuse(self, command: c.Command, reason: str) -> list[c.Command]:
        actors = getattr(command, "actor_ids", ())
        subject = str(*actors) if len(actors) == 1 else getattr(command, "item", getattr(command, "power_key", ""))
        self._refusals.append(Refusal(command=command.type, reason=reason, subject=subject))
        return []


def complete_hello(hello: Hello | None, state: GameState) -> Hello:
    """Fill in the parts of `hello` that the base mod lacks, from the bundled catalogue and the first state."""
    hello = hello or Hello(player=state.player.name, faction=_likeliest_faction(state))
    return hello.model_copy(update={"catalogue": list(_catalogue().values()), "map": _map(hello.terrain, state)})


def _map(terrain: CoarseMap | None, state: GameState) -> MapInfo:
    width, height = state.map_width, state.map_height
    own = [(a.x, a.y) for a in (*state.buildings, *state.units) if 0 <= a.x < width and 0 <= a.y < height]

    def zone(x: int, y: int) -> int | None:
        on_grid = terrain and x // terrain.cell_w < terrain.cols
        return y // terrain.cell_h * terrain.cols + x // terrain.cell_w if terrain and on_grid else None

    ground = {index: _GROUND.get(kind, ".") for index, kind in enumerate(terrain.grid if terrain else ())}
    # A zone can be half rock and still hold our base.
    standing = {zone(x, y) for x, y in own}
    by_zone: dict[int | None, str] = {i: "." if i in standing and kind == "#" else kind for i, kind in ground.items()}
    # The mod does not say how wide the unplayable border is. It is at least a cell.
    cells = [
        "".join(by_zone.get(zone(x, y), ".") if 0 < x < width - 1 and 0 < y < height - 1 else "#" for x in range(width))
        for y in range(height)
    ]
    home = own[0] if own else (width // 2, height // 2)
    return MapInfo(
        name="unknown", width=width, height=height, bounds=(1, 1, width - 1, height - 1), cells=cells, home=home
    )


def _likeliest_faction(state: GameState) -> str:
    """Return the faction that accounts for most of what can be built."""
    types = _catalogue()
    offered = [types[item] for queue in state.production_queues for item in queue.buildable if item in types]
    needs = {need.lstrip("~") for kind in offered for need in kind.prerequisites}
    provisions = [provision for kind in types.values() for provision in kind.provides if provision.name in needs]
    return max(FACTIONS, key=lambda faction: len({p.name for p in provisions if faction in p.factions}))


def _attack_move(order: c.Order, x: int, y: int) -> c.Command:
    return c.AttackMove(actor_ids=order.actor_ids, x=x, y=y)


def _find(actor_id: int, *lists: Sequence[Actor]) -> Actor | None:
    return next((actor for actors in lists for actor in actors if actor.id == actor_id), None)


@cache
def _catalogue() -> dict[str, ActorType]:
    return {kind.name: kind for kind in bundled_catalogue()}
