"""Says lines to the offline staff as in a match, and tells what came of them. JSON goes in and comes out.

`benchmarks.reading` runs this as a script on the code of any checkout, so it uses only what every release has.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from typing import Any

from battlefield.field import Battlefield
from bridge.match import AGENT, MatchSpec, Seat
from bridge.messages import Hello
from operational.operations import Operations
from operational.questions import sort_line
from operational.staff.offline import OfflineStaff
from stavka.lab.obedience.case_runner import SEED
from stavka.lab.obedience.equivalence import ENEMY_FACTION
from stavka.lab.obedience.run import open_engine, usual_map
from stavka.match.setup import PlayerSetup
from stavka.match.skirmish import survey

_CONFIG = PlayerSetup().load_config().operational


@cache
def _greeting(faction: str) -> Hello:
    seats = (Seat(AGENT, faction, 1, 1), Seat("normal", ENEMY_FACTION, 2, 2))
    with closing(open_engine(None)) as engine:
        return survey(MatchSpec(usual_map(None), SEED, seats), engine).hello


def dictate(faction: str, texts: Sequence[str]) -> list[dict[str, Any]]:
    """For each line, the reply and the user's orders that then stand. All are said at tick 0."""
    field, outcomes = Battlefield(_greeting(faction)), []
    field.tick = 0
    with closing(Operations(_CONFIG, OfflineStaff())) as operations:
        for text in texts:
            line = operations.say(text)
            operations.update(field)
            reply = line.reply.result(timeout=0)
            topics, said = sort_line(line.text, from_ally=False)
            orders = [order.model_dump(mode="json") for order in operations.doctrine.orders if order.by == "user"]
            outcomes.append({"orders": orders, "reply": reply.text, "admits": bool(reply.unread or topics or not said)})
    return outcomes


if __name__ == "__main__":
    json.dump([dictate(faction, texts) for faction, texts in json.load(sys.stdin)], sys.stdout)
