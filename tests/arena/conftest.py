import pytest

from bridge.arena import Arena
from bridge.match import AGENT, MatchSpec, Placed, Scenario, Seat
from bridge.rules import MapInfo
from tests.arena.agents import Recorder

# Land with a cliff at x = 30 that is open from y = 24, a sea from y = 30, and ore round a mine at 18, 5.
CELLS = [
    "".join("~" if y >= 30 else "#" if (x == 30 and y < 24) or (x, y) == (18, 5) else "." for x in range(60))
    for y in range(40)
]
RANGE = MapInfo(
    name="range",
    width=60,
    height=40,
    bounds=(0, 0, 60, 40),
    cells=CELLS,
    ore=[(x, y, 250) for x in range(16, 21) for y in range(3, 8) if (x, y) != (18, 5)],
    mines=[(18, 5)],
    spawns=[(5, 5), (55, 5), (5, 26)],
    home=(5, 5),
)


@pytest.fixture
def drill():
    """Plays a scenario on a small fixed map, and returns our agent. Actors are (type, x, y) or (type, x, y, health)."""

    def play(
        ours=(),
        theirs=(),
        plan=lambda state: None,
        ticks=300,
        cash=None,
        faction="russia",
        enemy=None,
        neutral=(),
        charged=False,
    ):
        agent = plan if isinstance(plan, Recorder) else Recorder(plan)
        placed = tuple(
            Placed(seat, *actor) for seat, actors in enumerate((neutral, ours, theirs), -1) for actor in actors
        )
        seats = (Seat(AGENT, faction, 1, 1), Seat(AGENT, "england", 2, 2))
        spec = MatchSpec("range", 1, seats, ticks, Scenario(placed, cash, charged))
        agent.outcome = Arena([RANGE]).play(spec, {0: agent, 1: enemy or Recorder()})
        return agent

    return play
