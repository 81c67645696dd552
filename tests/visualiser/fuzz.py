"""Feeds spoilt recordings to the reader and the viewer, under caps on time and memory. Only `InputError` may come out.

python -m tests.visualiser.fuzz FILE CASES [SEED]
"""

import copy
import json
import random
import resource
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from groundwork.problems import InputError
from stavka.after_action import review
from stavka.recording import Recording, container
from stavka.recording.schema import encoded
from stavka.visualiser.viewer import Query, Viewer
from tests.visualiser.matches import packed, records_of

CASE_SECONDS = 5
SPARE_BYTES = 1 << 30
ODD_VALUES = [None, True, -1, 0, 1, 2**31, 2**32 - 1, 10**30, 1e308, "NaN", "", "x" * 9999, [], [[]], {}, {"": {}}]


def spoil_bytes(data, draw):
    data = bytearray(data)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(data) + 1)
        end = draw.choice([at, at + 1, at + 4, at + 500, len(data)])
        data[at:end] = draw.choice([b"", draw.randbytes(1), b"\xff" * 4, bytes(500), data[:300]])
    return bytes(data)


def spoil_value(content, draw):
    while True:
        key = draw.choice(list(content) if isinstance(content, dict) else range(len(content)))
        if not (isinstance(content[key], dict | list) and content[key] and draw.random() < 0.85):
            break
        content = content[key]
    if draw.random() < 0.2:
        del content[key]
    else:
        content[key] = content[key] * 2 if draw.random() < 0.2 and isinstance(content[key], list | int) else odd(draw)


def odd(draw):
    return copy.deepcopy(draw.choice(ODD_VALUES))


def spoilt(data, records, draw):
    """Most cases get fresh checksums, so that they reach the code behind them."""
    how = draw.choice(["bytes", "value", "value", "value", "arrays", "order"])
    if how == "bytes":
        return spoil_bytes(data, draw)
    records, at = list(records), draw.choice([0, draw.randrange(len(records)), draw.randrange(len(records))])
    kind, content, arrays = records[at]
    if how == "value":
        content = json.loads(json.dumps(content))
        spoil_value(content, draw)
    elif how == "arrays":
        start = draw.randrange(len(arrays) + 1)
        arrays = arrays[:start] + draw.randbytes(8) + arrays[start + 8 :]
    records[at] = [kind, content, arrays]
    if how == "order":
        records[at : at + draw.randint(0, 2)] = draw.sample(records, draw.randint(0, 2))
    return packed(records)


def bombs(records):
    header, most = packed(records[:1]), container.MOST_RECORD_BYTES
    runs = b'{"ticks":[],"events":[' + b"{}," * (most // 3 - 20) + b"{}]}"
    yield header + container.pack(container.NOTES, bytes(8 * most))
    yield header + container.pack(container.NOTES, runs) * 200
    yield header + container.pack(container.NOTES, b'{"events":[{"a":' + b"[" * 1_000_000)
    yield header + container.pack(container.NOTES, b"{}") * 20_000
    frame = {"rows": [2**32 - 1] * 4, "squads": [], "orders": [], "ore": [], "readings": []}
    yield packed([records[0], [container.FRAMES, [frame], b"\n"], [container.NOTES, {"ticks": [1]}, b""]])


def exercise(path, draw):
    with Recording(path) as recording:
        viewer = Viewer(recording)
        for tick in recording.ticks[:: max(1, len(recording.ticks) // 6)]:
            units = [abs(unit) for unit in recording.moment(tick).actors["units"].ids]
            query = Query(tick=tick, unit=draw.choice(units or [0]), threat=True, avenues=True)
            for topic in Viewer.TOPICS if tick == recording.ticks[0] else ("fights", "moment"):
                encoded(viewer.answer(topic, query))
        for plan in recording.notes["plans"][:6]:
            encoded(viewer.answer("swap", Query(tick=plan["tick"])))
        str(review(recording))
        return "part" if recording.damage or not recording.result else "whole"


def main(source, cases, seed=0):
    data = Path(source).read_bytes()
    records, outcomes = records_of(data), Counter()
    exercise(source, random.Random(0))
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_BYTES, used + SPARE_BYTES))
    extremes = list(bombs(records))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "case.stavka"
        for case in range(-len(extremes), int(cases)):
            draw = random.Random(f"{seed}/{case}")
            path.write_bytes(extremes[case] if case < 0 else spoilt(data, records, draw))
            print(f"\rcase {case}", end=" ", file=sys.stderr)
            signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)  # Counts CPU time, and ends the process.
            try:
                outcomes[exercise(path, draw)] += 1
            except InputError:
                outcomes["refused"] += 1
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(*sys.argv[1:])
