"""A scripted agent for tests on either game.

A story is a generator. Each `yield` answers one state with the commands yielded, and waits for the next:

    def story(game):
        yield Deploy(actor_ids=game.ids("mcv"))
        yield from game.until(lambda: game.own("fact"))

    play(openra, story, ours("3tnk", 20, 14), theirs("e1", 24, 14))
"""

import zipfile
from dataclasses import replace

from bridge.commands import Command
from bridge.match import AGENT, MatchSpec, Placed, Scenario, Seat


class Script:
    """An agent that follows a story, if it has one, and keeps all that it is told."""

    def __init__(self, story=None):
        self.greeting = None
        self.states = []
        self.ending = None
        self.finished = story is None
        self._story = story and story(self)

    def hello(self, hello):
        self.greeting = hello

    def step(self, state):
        self.states.append(state)
        if self.finished:
            return []
        try:
            said = next(self._story)
        except StopIteration:
            self.finished = True
            return []
        return [said] if isinstance(said, Command) else list(said or ())

    def end(self, end):
        self.ending = end

    @property
    def state(self):
        return self.states[-1]

    @property
    def refusals(self):
        return [refusal for state in self.states for refusal in state.refusals]

    @property
    def money(self):
        return self.state.player.cash + self.state.player.resources

    def all_own(self, type):
        return [actor for actor in (*self.state.buildings, *self.state.units) if actor.type == type]

    def own(self, type):
        return next(iter(self.all_own(type)), None)

    def ids(self, type):
        return tuple(actor.id for actor in self.all_own(type))

    def enemy(self, type):
        return next((actor for actor in self.state.enemies if actor.type == type), None)

    def queue(self, type):
        return next((queue for queue in self.state.production_queues if queue.type == type), None)

    def wait(self, ticks):
        end = self.state.tick + ticks
        while self.state.tick < end:
            yield

    def until(self, condition, ticks=None):
        """Wait for `condition()`, for at most `ticks` if given, and return its value."""
        start = self.state.tick
        while not (value := condition()):
            assert ticks is None or self.state.tick - start < ticks, f"not within {ticks} ticks: {self.refusals}"
            yield
        return value


def ours(type, x, y, **more):
    return Placed(0, type, x, y, **more)


def theirs(type, x, y, **more):
    return Placed(1, type, x, y, **more)


def duel(*actors, map="singles", seed=1, ticks=600, faction="russia", opponent=AGENT, cash=None, charged=False, **more):
    """Us on the first spawn point, against an opponent who by default gives no orders."""
    seats = (Seat(AGENT, faction, 1, 1), Seat(opponent, "england", 2, 2))
    return MatchSpec(map, seed, seats, ticks, Scenario(actors, cash, charged), **more)


def edited_map(openra, folder, yaml):
    """Unpack the installed `singles` into a folder, with this added to its `map.yaml`."""
    stock = openra.install.maps["singles"]
    with zipfile.ZipFile(stock.path) as package:
        package.extractall(folder)
    with (folder / "map.yaml").open("a", encoding="utf-8") as file:
        file.write("\n" + yaml)
    return replace(stock, path=folder)


def play(engine, story, *actors, their_story=None, **options):
    """Play a `duel`, check that each story got to its end, and return our script."""
    scripts = {0: Script(story)} | ({1: Script(their_story)} if their_story else {})
    outcome = engine.play(duel(*actors, **options), scripts)
    assert not outcome.error, outcome.error
    for script in scripts.values():
        assert script.finished, (
            f"the story was still waiting at line {script._story.gi_frame.f_lineno}: {script.refusals}"
        )
    return scripts[0]
