"""Matches from Python: which ready doctrine trades best against Rush?

python examples/match.py [MAX_TICKS]
"""

import sys

import stavka

max_ticks = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000

for doctrine in ("balanced", "armour", "turtle"):
    result = stavka.play(stavka.Match(doctrine=doctrine, opponent="rush", seed=7, max_ticks=max_ticks))
    print(f"{doctrine}: {result.result} at tick {result.ticks}, {result.kills_value} for {result.losses_value}")
