"""Actors sent as a table are the same actors."""

import base64
import copy
import json
import random

import numpy as np
import pytest

from battlefield.actors import ActorReader
from battlefield.catalogue import Catalogue
from bridge import commands as c
from bridge.framing import ProtocolError, decode, payload_of
from tests.bridge.wire import state
from tests.play.maps import TYPES
from tests.support import Script, duel, ours, theirs

SHARED = ("id", "type", "x", "y", "hp", "maxHp", "px", "py")
OURS = (*SHARED, "idle", "cargoCount", "activity", "target", "reload", "ammo")
THEIRS = (*SHARED, "owner", "cost")
WORDS = {"type": ["e1", "apc", "fact", "unheard of"], "activity": ["idle", "attack", ""], "owner": ["a", "b"]}


def table(actors, fields):
    words = [word for choices in WORDS.values() for word in choices]
    rows = [[words.index(one[name]) if name in WORDS else one[name] for name in fields] for one in actors]
    aboard = [[row, rider] for row, one in enumerate(actors) for rider in one.get("passengers", ())]
    return {"rows": base64.b64encode(np.array(rows, "<i4").tobytes()).decode(), "words": words, "passengers": aboard}


def read(**lists):
    return decode(json.dumps(state(**lists)).encode())


@pytest.mark.parametrize("seed", range(20))
def test_a_table_reads_as_the_list_does(seed):
    draw = random.Random(seed)

    def actors(fields):
        numbers = {"idle": [0, 1], "px": [-1, 5000], "maxHp": [0, 9, 9]}
        return [
            {name: draw.choice(WORDS.get(name) or numbers.get(name) or range(99)) for name in fields}
            for _ in range(draw.randrange(9))
        ]

    units = [one | {"passengers": draw.sample(range(99), draw.randrange(3))} for one in actors(OURS)]
    enemies = actors(THEIRS)
    plain = read(units=units, enemies=enemies)
    packed = read(unitTable=table(units, OURS), enemyTable=table(enemies, THEIRS))

    reader = ActorReader(Catalogue(list(TYPES.values())))
    (first, riders), (second, same_riders) = (reader.units(one.units, 6) for one in (packed, plain))
    assert first.ids == [one["id"] for one in units if one["type"] != "unheard of"]
    assert (first.table.tolist(), riders) == (second.table.tolist(), same_riders)
    assert np.array_equal(*(reader.others(one.enemies, 6, {"b": 0}).table for one in (packed, plain)))
    assert len(packed.units) == len(units)
    assert copy.deepcopy(packed) == plain
    assert payload_of(packed) == payload_of(plain)
    assert packed.units[1:] + packed.enemies + [] == plain.units[1:] + plain.enemies


@pytest.mark.parametrize(
    "change", [{"rows": "AAAA"}, {"rows": "A"}, {"words": ["e1"]}, {"passengers": [[1, 5]]}, {"passengers": [[-1, 5]]}]
)
def test_a_table_that_does_not_hold_together_is_refused(change):
    good = table([dict.fromkeys(THEIRS, 0) | {"type": "apc", "owner": "a"}], THEIRS)
    assert read(enemyTable=good).enemies[0].type == "apc"
    with pytest.raises(ProtocolError, match="invalid message"):
        read(enemyTable=good | change)


@pytest.mark.openra
def test_the_mod_tells_the_same_in_tables_as_in_lists(openra):
    def states(tables):
        def plan(game):
            yield c.Configure(tables=tables)
            yield c.EnterTransport(actor_ids=game.ids("e1"), transport_id=game.ids("apc")[0])

        script = Script(plan)
        placed = [ours(name, 16 + n, 14) for n, name in enumerate(("apc", "e1", "e1", "2tnk", "mnly"))]
        assert not openra.play(
            duel(*placed, theirs("2tnk", 24, 14), theirs("silo", 22, 16), ticks=200), {0: script}
        ).error
        return script.states[1:]

    packed, plain = states(True), states(False)
    assert packed == plain
    assert not isinstance(packed[0].units, list) and isinstance(plain[0].units, list)
    assert all(any(getattr(unit, name) for one in plain for unit in one.units) for name in ("passengers", "target"))
    assert any(one.enemies for one in plain)
