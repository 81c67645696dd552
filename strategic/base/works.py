"""The production queues: wishes go in, the treasury picks among them, and finished buildings are placed."""

from typing import TYPE_CHECKING

import numpy as np

from bridge.commands import CancelProduction, PlaceBuilding, Produce
from bridge.rules import Cell
from strategic.base.placement import Placer
from strategic.treasury import Treasury, Wish, shares

if TYPE_CHECKING:
    from strategic.post import Post

_ORDER_TICKS = 18
"""Long enough for an order to show in a state."""
_LEAD_TICKS = 30
"""The next unit is queued this long before the last is done."""
_BACK_OFF_TICKS = 600
_UNLOCK_TICKS = 90
"""Long enough for a new building to unlock what it offers."""
_PATIENCE_TICKS = 400
"""How long a finished building waits for room before it is given up."""


class Works:
    def __init__(self, post: "Post") -> None:
        self._post, self._field = post, post.field
        self.treasury = Treasury(post.field)
        self.placer = Placer(post)
        self._wishes: dict[str, Wish] = {}
        self._barred: dict[int, int] = {}
        """By kind, the tick until which it is not tried again."""
        self._placing: dict[str, Cell] = {}
        self._waiting: dict[str, int] = {}
        self._awaited: dict[int, int] = {}
        self._yield = 0.0

    def free(self, name: str) -> bool:
        """Whether a queue can take a wish now."""
        queue = self._field.queues.get(name)
        if not queue or name in self._wishes or self._post.since(f"queued {name}") < _ORDER_TICKS:
            return False
        if len(queue.items) != 1 or not self._field.hello.protocol or queue.items[0] not in self._field.catalogue.kind:
            return not queue.items
        actor = self._field.catalogue.types[self._field.catalogue.kind[queue.items[0]]]
        return actor.domain != "fixed" and actor.build_ticks * (1 - queue.current_progress / 100) < _LEAD_TICKS

    def buildable(self, kind: int) -> bool:
        actor = self._field.catalogue.types[kind]
        queue = self._field.queues.get(actor.queue)
        if actor.limit and self._field.counts[kind] + self.queued(kind) >= actor.limit:
            return False
        return queue is not None and actor.name in queue.buildable and self._barred.get(kind, 0) <= self._field.tick

    def queued(self, kind: int) -> int:
        actor = self._field.catalogue.types[kind]
        return self._field.queues[actor.queue].items.count(actor.name) if actor.queue in self._field.queues else 0

    def coming(self, role: str) -> int:
        """How many we have in a role, with those in a queue."""
        return self._field.count(role) + sum(self.queued(kind) for kind in self._field.tech.kinds(role))

    def wish(self, kind: int, account: str, urgent: bool = False) -> bool:
        """Ask for one, if it can be started now."""
        queue = self._field.catalogue.types[kind].queue
        if not self.free(queue) or not self.buildable(kind):
            return False
        self._wishes[queue] = Wish(kind, account, urgent)
        return True

    def missing_for(self, kind: int) -> int | None:
        return self._field.tech.next_step(kind, np.flatnonzero(self._field.counts).tolist())

    def build(self, kind: int, account: str, urgent: bool = False) -> bool:
        """Ask for a building, or first for what it needs: its prerequisites, and power."""
        field = self._field
        step = self.missing_for(kind)
        step = kind if step is None else step
        actor, player = field.catalogue.types[step], field.state.player
        if actor.queue not in field.queues or self._barred.get(step, 0) > field.tick:
            return False
        if not self.buildable(step):
            return field.tick - self._awaited.setdefault(step, field.tick) < _UNLOCK_TICKS
        self._awaited.pop(step, None)
        if (
            actor.power < 0
            and player.power_provided - player.power_drained + actor.power < self._post.config.construction.spare_power
        ):
            return self.build_power(account, urgent)
        if actor.on_water and not self.placer.spot(step):
            self._barred[step] = field.tick + _BACK_OFF_TICKS
            return self.placer.berth_to_reach() is not None and self.build_power(account, urgent)
        return self.wish(step, account, urgent)

    def build_power(self, account: str, urgent: bool) -> bool:
        return any(self.wish(kind, account, urgent) for kind in reversed(self._field.tech.kinds("power")))

    def refinery_yield(self, kind: int) -> float:
        if self._post.due("prospected", 250):
            self._yield = self.placer.refinery_yield(kind)
        return self._yield

    def settle(self) -> bool:
        post, wishes, self._wishes = self._post, list(self._wishes.values()), {}
        if not wishes:
            return False
        share = shares(post.brief, post.situation.arms, post.situation.alarm)
        for wish in self.treasury.settle(wishes, share, post.config.treasury.horizon_ticks):
            actor = self._field.catalogue.types[wish.kind]
            post.orders.send(Produce(queue=actor.queue, item=actor.name))
            post.mark(f"queued {actor.queue}")
        return True

    def place(self) -> bool:
        """Put down whatever is finished. An item that is still there afterwards did not fit, and goes elsewhere."""
        field, post, acted = self._field, self._post, False
        for name, queue in field.queues.items():
            kind = field.catalogue.kind.get(queue.current_item)
            finished = queue.done if queue.done is not None else queue.current_progress >= 100
            if kind is None or not finished or not field.catalogue.fixed[kind]:
                self._placing.pop(name, None)
                self._waiting.pop(name, None)
            elif post.due(f"placed {name}", _ORDER_TICKS):
                acted = True
                self._place(name, kind)
        return acted

    def _place(self, queue: str, kind: int) -> None:
        item, tick = self._field.catalogue.types[kind].name, self._field.tick
        if queue in self._placing:
            self.placer.shun(self._placing.pop(queue))
        if spot := self.placer.spot(kind):
            self._placing[queue] = spot
            self._post.marks.pop("prospected", None)
            self._post.orders.send(PlaceBuilding(queue=queue, item=item, x=spot[0], y=spot[1]))
        elif tick - self._waiting.setdefault(queue, tick) > _PATIENCE_TICKS:
            self._barred[kind] = tick + 5 * _BACK_OFF_TICKS
            self._post.orders.send(CancelProduction(queue=queue, item=item))

    def note_refusals(self) -> None:
        for refusal in self._field.state.refusals:
            if refusal.command == Produce.type and refusal.subject in self._field.catalogue.kind:
                self._barred[self._field.catalogue.kind[refusal.subject]] = self._field.tick + _BACK_OFF_TICKS
