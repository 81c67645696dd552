import pytest

from bridge.match import AGENT, MatchSpec, Seat
from stavka.lab.obedience.landmarks import Landmarks
from stavka.lab.obedience.run import open_engine, usual_map
from stavka.match.skirmish import survey


@pytest.fixture(scope="session")
def landmarks():
    """Our base is at 14,14 and theirs at 57,57, so the left is the north-east."""
    seats = (Seat(AGENT, "england", 1, 1), Seat("normal", "russia", 2, 2))
    return Landmarks(survey(MatchSpec(usual_map(None), 1, seats), open_engine(None)), 57.5 + 57.5j)
