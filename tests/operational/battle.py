"""A battle told by hand: tests place and remove actors, and a real `Battlefield` and `Operations` see the states."""

import base64
import itertools
import json
from functools import cache

import numpy as np

from battlefield.field import Battlefield
from bridge.arena.engine import Arena
from bridge.match import AGENT, MatchSpec, Seat
from bridge.messages import Accounts, Building, Foreign, GameState, Power, Unit
from operational.config import OperationalConfig, default_config
from operational.doctrine.model import SEED_DOCTRINE
from operational.operations import Operations
from operational.reports import Explanation, StatusReport
from operational.staff import OfflineStaff

STEP = 24


def configured(**sections):
    table = default_config().model_dump()
    return OperationalConfig.model_validate({name: table[name] | sections.get(name, {}) for name in table})


def reply(**changes):
    """What a well-behaved model would write."""
    doctrine = SEED_DOCTRINE.model_dump(mode="json") | {"name": "from the model", "aggression": 0.83} | changes
    return json.dumps({"rationale": doctrine.pop("rationale"), "doctrine": doctrine})


@cache
def _hello():
    heard = []

    class Listener:
        hello = heard.append

        def step(self, state):
            return []

        def end(self, end):
            pass

    seats = (Seat(AGENT, "russia", 1, 1), Seat("normal", "england", 2, 2))
    Arena().play(MatchSpec(next(iter(Arena().maps())), 1, seats, max_ticks=6), {0: Listener()})
    from bridge.rules import bundled_catalogue

    return heard[0].model_copy(update={"catalogue": bundled_catalogue()})


class Battle:
    def __init__(self, staff=None, config=None, **options):
        self.field = Battlefield(_hello())
        self.operations = Operations(config or default_config(), staff or OfflineStaff(), **options)
        self.operations.start()
        self.tick, self.earned, self.income, self.money = 0, 0, 6.0, 500
        self.ours, self.theirs, self.ready, self.offensive = {}, {}, [], None
        self.reports, self.explanation = (), Explanation()
        self.front = complex(self.field.other_spawns[0])
        self._ids = itertools.count(1)
        self._all_in_sight = base64.b64encode(np.packbits(np.ones(self.field.land.passable.size, bool))).decode()

    def _place(self, model, into, name, count, at, **more):
        catalogue, at = self.field.catalogue, self.front if at is None else at
        kind = catalogue.kind[name]
        model, hp = model or (Building if catalogue.fixed[kind] else Unit), int(catalogue.hp[kind])
        ids = list(itertools.islice(self._ids, count))
        for id in ids:
            into[id] = model(id=id, type=name, x=int(at.real), y=int(at.imag), hp=hp // 2, max_hp=hp, **more)
        return ids

    def add(self, name, count=1, at=None):
        return self._place(None, self.ours, name, count, at)

    def enemy(self, name, count=1, at=None):
        return self._place(Foreign, self.theirs, name, count, at, owner=self.field.hello.opponents[0].player)

    def kill(self, ids):
        for id in ids:
            self.ours.pop(id, None)
            self.theirs.pop(id, None)

    def bleed(self, name, count, waves=4, victims=None):
        """Lose `count` of ours in each of several waves, each destroying `victims` first."""
        for _ in range(waves):
            wave, prey = self.add(name, count), self.enemy(*victims) if victims else []
            self.run(96).kill(prey)
            self.run(96).kill(wave)
        return self.run(480)

    def run(self, ticks):
        for _ in range(ticks // STEP):
            self.tick += STEP
            self.earned += round(self.income * STEP)
            self.field.update(
                GameState(
                    tick=self.tick,
                    player=Accounts(cash=self.money, earned=self.earned),
                    map_width=self.field.hello.map.width,
                    map_height=self.field.hello.map.height,
                    units=[actor for actor in self.ours.values() if isinstance(actor, Unit)],
                    buildings=[actor for actor in self.ours.values() if isinstance(actor, Building)],
                    enemies=list(self.theirs.values()),
                    support_powers=[Power(key=key, ready=True) for key in self.ready],
                    visible=self._all_in_sight,
                )
            )
            status = StatusReport(self.offensive, orders=self.reports, explanation=lambda: self.explanation)
            self.operations.update(self.field, status)
        return self

    @property
    def doctrine(self):
        return self.operations.doctrine

    def events(self, kind):
        return [event for event in self.operations.events if event.kind == kind]
