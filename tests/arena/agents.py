"""Scripted agents that play on either engine."""

from collections import Counter

from bridge.commands import AttackMove, Deploy, PlaceBuilding, Produce


class Recorder:
    """Keeps every message, and gives the commands that `plan` returns for each state."""

    def __init__(self, plan=lambda state: None):
        self.plan, self.states = plan, []

    def hello(self, hello):
        self.greeting = hello
        self.types = {kind.name: kind for kind in hello.catalogue}

    def step(self, state):
        self.states.append(state)
        return self.plan(state) or []

    def end(self, end):
        self.ending = end

    @property
    def last(self):
        return self.states[-1]

    @property
    def refusals(self):
        return [refusal.reason for state in self.states for refusal in state.refusals]

    def first_tick(self, condition):
        return next((state.tick for state in self.states if condition(state)), None)


def ids(actors, *types):
    return tuple(actor.id for actor in actors if actor.type in types)


class Builder(Recorder):
    """Deploys, then puts up `buildings` in order, each a name or names joined by `|`. Refineries go by ore."""

    def __init__(self, buildings, plan=lambda state: None):
        super().__init__(plan)
        self.buildings, self.quiet_until = buildings, 0

    def step(self, state):
        commands = super().step(state)
        if state.tick == 6:
            return [Deploy(actor_ids=ids(state.units, "mcv")), *commands]
        queue = next((queue for queue in state.production_queues if queue.type == "Building"), None)
        if queue is None or state.tick < self.quiet_until:
            return commands
        if queue.done:
            commands.append(self.place(queue.current_item, len(state.buildings)))
        elif not queue.items and (item := self.next_item(state, queue)):
            commands.append(Produce(queue="Building", item=item))
        else:
            return commands
        self.quiet_until = state.tick + 12
        return commands

    def next_item(self, state, queue):
        have = Counter(building.type for building in state.buildings)
        for entry in self.buildings:
            names = entry.split("|")
            if standing := next((name for name in names if have[name]), None):
                have[standing] -= 1
            else:
                return next((name for name in names if name in queue.buildable), None)
        return None

    def place(self, item, count):
        home = complex(*self.greeting.map.home)
        hint = home + 4 * 1j ** (count * 0.7)
        if item == "proc":
            hint = min((complex(x, y) for x, y, _ in self.greeting.map.ore), key=lambda ore: abs(ore - hint))
        return PlaceBuilding(queue="Building", item=item, hint_x=int(hint.real), hint_y=int(hint.imag))


class PlainScript(Builder):
    """Builds an economy, trains rifles, rockets and tanks, and attack-moves once the army is worth 12,000."""

    def __init__(self):
        base = "powr proc barr|tent proc powr weap proc powr fix proc powr"
        super().__init__(base.split(), self.wage_war)
        self.known, self.sweeps, self.attacking = {}, 0, False

    def wage_war(self, state):
        self.known |= {foe.id: (foe.x, foe.y) for foe in state.enemies if self.types[foe.type].vital}
        if state.tick % 30:
            return []
        have, commands = Counter(actor.type for actor in state.units + state.buildings), []
        wishes = {
            "Infantry": ["e1" if have["e1"] <= 2 * have["e3"] else "e3"] * (have["proc"] >= 2),
            "Vehicle": ["harv"] if have["harv"] < 7 else ["2tnk", "3tnk"],
        }
        for queue in state.production_queues:
            if not queue.items:
                wanted = [item for item in wishes.get(queue.type, ()) if item in queue.buildable]
                commands += [Produce(queue=queue.type, item=item) for item in wanted]
        army = [unit for unit in state.units if self.types[unit.type].weapons]
        self.attacking = state.player.army_value >= (5000 if self.attacking else 12_000)
        if army and state.tick % 150 == 0 and (goal := self.goal(state, army)):
            commands.append(AttackMove(actor_ids=[unit.id for unit in army], x=goal[0], y=goal[1], assault=True))
        return commands

    def goal(self, state, army):
        board = self.greeting.map
        if not self.attacking:
            near = [(foe.x, foe.y) for foe in state.enemies if abs(complex(foe.x, foe.y) - complex(*board.home)) < 20]
            return near[0] if near else None

        def reached(cell):
            return any(abs(complex(unit.x, unit.y) - complex(*cell)) < 2.5 for unit in army)

        self.known = {building: cell for building, cell in self.known.items() if not reached(cell)}
        if self.known:
            return next(iter(self.known.values()))
        around = [0] + [radius * 1j ** (turn / 2) for radius in (7, 12) for turn in range(8)]
        places = [complex(*spawn) + offset for spawn in board.spawns if spawn != board.home for offset in around]
        places = [(int(p.real), int(p.imag)) for p in places if board.cells[int(p.imag)][int(p.real)] == "."]
        self.sweeps += reached(places[self.sweeps % len(places)])
        return places[self.sweeps % len(places)]


def at(tick, commands):
    """A plan that gives `commands(state)` once."""
    return lambda state: commands(state) if state.tick == tick else []


def one(actors, kind):
    (actor,) = (actor for actor in actors if actor.type == kind)
    return actor


def line(state, name):
    return next(queue for queue in state.production_queues if queue.type == name)
