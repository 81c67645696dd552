"""The game's production queues: which can take an item, starting one, and placing what is finished."""

from battlefield.field import Battlefield
from bridge.commands import CancelProduction, PlaceBuilding, Produce
from bridge.messages import PERCENT
from bridge.rules import Cell
from strategic.army.command_buffer import CommandBuffer
from strategic.base.placement import Placer
from strategic.base.wants import Verdict
from strategic.trees.cause import NEVER, Cause
from strategic.trees.nodes import Progress, done_if

QUEUES = {"infantry": "Infantry", "vehicle": "Vehicle", "air": "Aircraft", "naval": "Ship"}
FACTORIES = {"infantry": "barracks", "vehicle": "factory", "air": "airfield", "naval": "shipyard"}
ORDER_TICKS = 18  # Long enough for an order to show in a state.
_LEAD_TICKS = 30  # The next unit is queued this long before the last is done.
_BACK_OFF_TICKS = 600  # An item that was refused, or had no site, is tried again after this long.
_PATIENCE_TICKS = 400  # How long a finished building waits for room before it is given up.
_NO_ROOM_TICKS = 3000  # After that, another of its kind is not begun for this long.


class Queues:
    def __init__(self, field: Battlefield, placer: Placer, orders: CommandBuffer) -> None:
        self._field, self._placer, self._orders = field, placer, orders
        self._started: dict[str, tuple[int, Cause]] = {}
        """By queue, the tick and the cause of its last item."""
        self._sites: dict[str, complex | None] = {}
        self._cancelled: dict[str, int] = {}
        self._barred: dict[int, int] = {}
        """By kind, the tick until which it is not tried again."""
        self._placed: dict[str, tuple[int, Cell | None]] = {}
        self._finished: dict[str, int] = {}

    def free(self, name: str) -> bool:
        field = self._field
        queue = field.queues.get(name)
        if not queue or field.tick - self._started.get(name, (NEVER,))[0] < ORDER_TICKS:
            return False
        if len(queue.items) != 1 or not field.hello.protocol or queue.items[0] not in field.catalogue.kind:
            return not queue.items
        actor = field.catalogue.types[field.catalogue.kind[queue.items[0]]]
        return actor.domain != "fixed" and actor.build_ticks * (1 - queue.current_progress / PERCENT) < _LEAD_TICKS

    def barred(self, kind: int) -> bool:
        return self._barred.get(kind, 0) > self._field.tick

    def bar(self, kind: int, ticks: int = _BACK_OFF_TICKS) -> None:
        self._barred[kind] = self._field.tick + ticks

    def offered(self, kind: int) -> bool:
        """Whether the game would start one."""
        actor = self._field.catalogue.types[kind]
        queue = self._field.queues.get(actor.queue)
        if queue is None or actor.name not in queue.buildable or self.barred(kind):
            return False
        return not actor.limit or self.coming(kind) < actor.limit

    def queued(self, kind: int) -> int:
        actor, queues = self._field.catalogue.types[kind], self._field.queues
        return queues[actor.queue].items.count(actor.name) if actor.queue in queues else 0

    def coming(self, kind: int) -> int:
        """How many we have, with those in a queue."""
        return int(self._field.counts[kind]) + self.queued(kind)

    @property
    def power_promised(self) -> int:
        """What the buildings in the queues will drain."""
        catalogue = self._field.catalogue
        items = (item for queue in self._field.queues.values() for item in queue.items if item in catalogue.kind)
        return sum(max(0, -catalogue.types[catalogue.kind[item]].power) for item in items)

    def start(self, kind: int, cause: Cause, near: complex | None = None, count: int = 1) -> None:
        actor = self._field.catalogue.types[kind]
        self._orders.send(Produce(queue=actor.queue, item=actor.name, count=count), cause)
        self._started[actor.queue] = (self._field.tick, cause)
        self._sites[actor.queue] = near

    def queued_before(self, tick: int) -> list[int]:
        """The last kind in each queue that has been given nothing since this tick."""
        field, kinds = self._field, self._field.catalogue.kind
        return [
            kinds[queue.items[-1]]
            for name, queue in field.queues.items()
            if queue.items and queue.items[-1] in kinds and self._started.get(name, (NEVER,))[0] < tick
        ]

    def barely_begun_by_the_base(self, name: str) -> int | None:
        """The building in a queue, if it is less than half done, and neither an order's nor pressing."""
        queue, verdict = self._field.queues.get(name), self._started[name][1].detail if name in self._started else None
        if not queue or not isinstance(verdict, Verdict) or verdict.want.order or verdict.want.pressing:
            return None
        kind = self._field.catalogue.kind.get(queue.current_item)
        early = kind is not None and self._field.catalogue.fixed[kind] and queue.current_progress < PERCENT / 2
        return kind if early else None

    def cancel(self, kind: int) -> None:
        actor, tick = self._field.catalogue.types[kind], self._field.tick
        if tick - self._cancelled.get(actor.queue, NEVER) >= ORDER_TICKS:
            self._cancelled[actor.queue] = tick
            self._orders.send(CancelProduction(queue=actor.queue, item=actor.name))

    def place(self, cause: Cause) -> Progress:
        """Place the finished buildings.

        One that is still in its queue afterwards did not fit, and gets another spot.
        """
        field, acted = self._field, False
        for name, queue in field.queues.items():
            kind = field.catalogue.kind.get(queue.current_item)
            finished = queue.done if queue.done is not None else queue.current_progress >= PERCENT
            if kind is None or not finished or not field.catalogue.fixed[kind]:
                self._placed.pop(name, None)
                self._finished.pop(name, None)
            elif field.tick - self._placed.get(name, (NEVER,))[0] >= ORDER_TICKS:
                acted = True
                self._place(
                    name, kind, cause._replace(detail=self._started[name][1].detail if name in self._started else None)
                )
        return done_if(acted)

    def _place(self, queue: str, kind: int, cause: Cause) -> None:
        item, tick = self._field.catalogue.types[kind].name, self._field.tick
        if refused := self._placed.get(queue, (tick, None))[1]:
            self._placer.shun(refused)
        spot = self._placer.spot(kind, self._sites.get(queue))
        self._placed[queue] = (tick, spot)
        if spot:
            self._orders.send(PlaceBuilding(queue=queue, item=item, x=spot[0], y=spot[1]), cause)
        elif tick - self._finished.setdefault(queue, tick) > _PATIENCE_TICKS:
            self.bar(kind, _NO_ROOM_TICKS)
            self._orders.send(CancelProduction(queue=queue, item=item), cause)

    def note_refusals(self) -> None:
        for refusal in self._field.state.refusals:
            if refusal.command == Produce.type and refusal.subject in self._field.catalogue.kind:
                self.bar(self._field.catalogue.kind[refusal.subject])
