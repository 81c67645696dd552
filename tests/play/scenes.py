"""Scenarios that the arena cannot play. The real engine plays them, and their first states are kept for CI.

python -m tests.play.scenes OPENRA_DIR [SCENE...]    records them again
"""

import gzip
import sys
from contextlib import closing
from pathlib import Path

from bridge.framing import decode, payload_of
from bridge.rules import bundled_catalogue
from tests.play.battle import BOLD, EAGER, QUIET, Battle, base, battle, many
from tests.support import ours, theirs

RECORDED = Path(__file__).parent / "recorded"
AIRY = QUIET | {"air_weight": 0.5}
OUTPOST = [theirs("weap", 55, 27), theirs("powr", 59, 27), theirs("barr", 59, 31)]
SPOTTER = ours("camera", 57, 29)

SCENES = {
    "nuke": (
        [*base("mslo"), *OUTPOST, SPOTTER, theirs("stek", 36, 17), ours("dome", 33, 13)],
        {"doctrine": QUIET | {"superweapon_priority": 1}, "charged": True, "ticks": 600},
    ),
    "airfield": (
        [*base("dome", "afld.ukraine"), *OUTPOST, SPOTTER],
        {"doctrine": AIRY, "faction": "ukraine", "charged": True, "ticks": 1400},
    ),
    "iron curtain": (
        [*base("iron"), *many(0, "3tnk", 2, 28, 22), *many(1, "2tnk", 2, 34, 21)],
        {"doctrine": QUIET, "charged": True, "ticks": 300},
    ),
    "chronosphere": (
        [*base("pdox", allied=True), *many(0, "2tnk", 3, 50, 29), *OUTPOST, *many(0, "2tnk", 2, 24, 21, tick=120)],
        {"doctrine": BOLD, "config": EAGER, "faction": "england", "charged": True, "ticks": 400},
    ),
    "capture": ([], {"map": "agenda", "doctrine": {"capture_priority": 0.2}, "cash": 5000, "ticks": 3000}),
    "apc assault": (
        [ours("apc", 24, 20), *many(0, "e3", 5, 24, 21), *many(0, "e1", 2, 22, 18)],
        {"doctrine": QUIET | {"transport_assault": 0.2, "preferred_infantry": ["rocket_soldier"]}, "ticks": 1700},
    ),
    "landing": (
        [ours("lst", 18, 62), *many(0, "2tnk", 5, 28, 62), theirs("powr", 70, 87), ours("camera", 69, 87)],
        {"map": "bombardment-islands", "their_spawn": 4, "doctrine": QUIET, "ticks": 2400},
    ),
    "tanya": (
        [ours("e7", 26, 20), theirs("weap", 30, 19), *many(1, "e1", 3, 28, 23)],
        {"doctrine": QUIET, "faction": "england", "ticks": 600},
    ),
    "demolition truck": ([ours("dtrk", 30, 20), *OUTPOST, SPOTTER], {"doctrine": QUIET, "ticks": 900}),
    "minelayer": (
        [*base("fix"), ours("mnly", 26, 20)],
        {"doctrine": QUIET | {"ground_defense_priority": 0.8}, "ticks": 900},
    ),
}
KEPT_TICKS = {
    "capture": 3000,
    "apc assault": 1000,
    "airfield": 900,
    "demolition truck": 600,
    "minelayer": 600,
    "landing": 1100,
}
# A boat rests at the beach for a single state before it is told to unload.
KEPT_EVERY = {"landing": 1}


def played(engine, name):
    actors, options = SCENES[name]
    return battle(engine, *actors, **options)


def replayed(name):
    """What the commander says to the recorded states, which of course do not heed it."""
    options = SCENES[name][1]
    hello, *states = map(
        decode, gzip.decompress((RECORDED / f"{name.replace(' ', '-')}.jsonl.gz").read_bytes()).splitlines()
    )
    agent = Battle(options["doctrine"], options.get("config"))
    agent.hello(hello.model_copy(update={"catalogue": bundled_catalogue()}))
    for state in states:
        agent.step(state)
    return agent


if __name__ == "__main__":
    from bridge.openra.host import OpenRA

    RECORDED.mkdir(exist_ok=True)
    with closing(OpenRA(Path(sys.argv[1]))) as openra:
        for scene in sys.argv[2:] or SCENES:
            fight = played(openra, scene)
            thinned = fight.states[:: KEPT_EVERY.get(scene, 4)]
            kept = [state for state in thinned if state.tick <= KEPT_TICKS.get(scene, 300)]
            lines = map(payload_of, [fight.greeting.model_copy(update={"catalogue": [], "terrain": None}), *kept])
            (RECORDED / f"{scene.replace(' ', '-')}.jsonl.gz").write_bytes(gzip.compress(b"\n".join(lines), mtime=0))
