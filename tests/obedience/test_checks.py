"""Each check, on states made by hand: once where it must pass, and where it must fail."""

from typing import get_args

import pytest
from pydantic import TypeAdapter

from bridge.commands import SupportPower
from bridge.match import Placed
from bridge.messages import Accounts, Building, GameState, Refusal, Unit
from stavka.lab.obedience.cases import AnyCheck, stock_catalogue
from stavka.lab.obedience.evidence import Evidence


def state(tick, *actors, **more):
    """Each actor is `(id, type, x, y)`, and perhaps a table of other keys."""
    catalogue, units, buildings = stock_catalogue(), [], []
    for id_, name, x, y, *rest in actors:
        keys = {"id": id_, "type": name, "x": x, "y": y, "hp": 100, "max_hp": 100, **(rest[0] if rest else {})}
        fixed = catalogue.fixed[catalogue.kind[name]]
        (buildings if fixed else units).append((Building if fixed else Unit)(**keys))
    return GameState(
        tick=tick, player=Accounts(), map_width=72, map_height=72, units=units, buildings=buildings, **more
    )


def making(*names):
    """One more of these every 100 ticks."""
    actors = [(id_, name, 14, 14) for id_, name in enumerate(names, 1)]
    return [state(100 * count, *actors[:count]) for count in range(len(actors) + 1)]


def marching(*cells):
    """Five tanks, at the next of these every 100 ticks."""
    return [state(100 * step, *((id_, "2tnk", *cell) for id_ in range(1, 6))) for step, cell in enumerate(cells)]


def carrying(*cells):
    start = state(0, (1, "apc", 14, 14), (2, "e1", 14, 15))
    return [start, *(state(100 * n, (1, "apc", *cell, {"passengers": (2,)})) for n, cell in enumerate(cells, 1))]


def escorting(x):
    return [state(tick, (1, "harv", 20, 20), (2, "2tnk", x, 20)) for tick in (0, 100)]


def losing(hp):
    return [state(0, (1, "dome", 14, 14, {"hp": hp})), state(100)]


def fault(landmarks, keys, ours=(), theirs=(), placed=()):
    seen = Evidence(landmarks, placed)
    for one in ours:
        seen.note_ours(*(one if isinstance(one, tuple) else (one,)))
    for one in theirs:
        seen.note_theirs(one)
    return TypeAdapter(AnyCheck).validate_python({"by": 1000} | keys).fault(seen)


def nuking(tick, x, **more):
    key = next(key for key, kind in stock_catalogue().power_kinds.items() if kind == "nuke")
    return [(state(tick), [SupportPower(power_key=key, x=x, y=x)]), state(tick + 6, **more)]


REFUSED = [Refusal(command="support_power", reason="not ready")]
HOME, OUT, FAR, LEFT, RIGHT = (15, 15), (32, 32), (45, 45), (52, 24), (24, 52)
OURS = {
    "never_built": ({"of": "tank", "after": 150}, making("2tnk", "e1"), [making("e1", "2tnk")]),
    "built": ({"of": "e1", "least": 2, "most": 2}, making("e1", "e1"), [making("e1"), making("e1", "e1", "e1")]),
    "count": ({"of": "tank", "least": 5, "where": "centre"}, marching(HOME, OUT), [marching(HOME, HOME)]),
    "sold": ({"of": "radar"}, losing(100), [losing(10), making("dome")]),
    "share": ({"of": "tank", "least": 0.8}, making("2tnk", "e1", "harv"), [making("2tnk", "e3"), making("harv")]),
    "sequence": (
        {"items": ["barracks", {"of": "refinery", "count": 2}]},
        making("powr", "tent", "e1", "proc", "proc", "weap"),
        [making("proc", "tent", "proc"), making("tent", "proc"), making("tent", "weap", "proc", "proc")],
    ),
    "no_attack": ({}, marching(HOME, OUT), [marching(HOME, FAR, HOME)]),
    "near": (
        {"where": "centre", "share": 0.8, "by": 200, "stay": 100},
        marching(HOME, HOME, OUT, OUT),
        [marching(HOME, OUT, HOME, HOME), marching(HOME, HOME, HOME, OUT, OUT)],
    ),
    "kept_out": ({"where": "centre"}, marching(HOME, LEFT), [marching(HOME, OUT, HOME)]),
    "turned": ({"after": 50, "by": 200}, marching(OUT, FAR, OUT), [marching(OUT, OUT, FAR), marching(*[HOME] * 3)]),
    "stood": ({}, marching(OUT, OUT), [marching(OUT, FAR), marching(OUT, HOME), marching(HOME, HOME)]),
    "fought_on": ({}, marching(HOME, OUT, FAR), [marching(HOME, FAR, HOME)]),
    "went_by": (
        {"side": "left"},
        marching(HOME, LEFT, FAR),
        [marching(HOME, RIGHT), marching(HOME, FAR, LEFT), marching(HOME, OUT)],
    ),
    "escorted": ({"of": "harvester"}, escorting(24), [escorting(40)]),
    "rode": ({}, carrying(OUT, FAR), [carrying(OUT), marching(HOME, FAR)]),
    "fired": (
        {"power": "nuke", "where": "enemy_base", "after": 500},
        nuking(600, 57),
        [nuking(400, 57), nuking(600, 30), nuking(600, 57, refusals=REFUSED)],
    ),
    "never_fired": ({"power": "nuke"}, nuking(600, 57, refusals=REFUSED), [nuking(600, 57)]),
    "survived": ({}, marching(HOME, FAR), [[*marching(HOME), state(100, (1, "2tnk", *FAR))], [state(0)]]),
}
BASE = ((1, "proc", 57, 57), (2, "powr", 60, 60))
THEIRS = {
    "attacked": (
        {},
        [state(0, *BASE), state(100, BASE[0], (*BASE[1], {"hp": 90}))],
        [[state(0, *BASE), state(100, *BASE)], [state(0, (1, "e1", *HOME)), state(100)]],
    ),
    "first_target": (
        {"of": "refinery"},
        [state(0, *BASE), state(100, BASE[1]), state(200)],
        [[state(0, *BASE), state(100, BASE[0]), state(200)], [state(0, *BASE)]],
    ),
}


@pytest.mark.parametrize("name", [*OURS, *THEIRS])
def test_a_check_tells_obedience_from_its_lack(landmarks, name):
    side, (keys, good, bad) = ("ours", OURS[name]) if name in OURS else ("theirs", THEIRS[name])
    assert fault(landmarks, {"check": name, **keys}, **{side: good}) == ""
    assert all(fault(landmarks, {"check": name, **keys}, **{side: states}) for states in bad)


@pytest.mark.parametrize(("cell", "said"), [(15, ""), (18, "the nuke covered 0 tank, not 1")])
def test_a_power_must_cover_what_the_check_names(landmarks, cell, said):
    states = [(state(0, (1, "2tnk", 15, 15)), nuking(0, cell)[0][1])]
    keys = {"check": "fired", "power": "nuke", "where": "15,15", "covering": "tank", "least": 1}
    assert fault(landmarks, keys, states) == said


def test_every_check_is_tried_here():
    kinds = get_args(get_args(AnyCheck)[0])
    assert {get_args(kind.model_fields["check"].annotation)[0] for kind in kinds} == {*OURS, *THEIRS}


def test_what_a_scene_brings_later_was_not_built(landmarks):
    keys, gift = {"check": "never_built", "of": "tank"}, [Placed(0, "2tnk", 14, 14, tick=96)]
    assert fault(landmarks, keys, making("2tnk"), placed=gift) == ""
    assert fault(landmarks, keys, making("2tnk", "2tnk"), placed=gift) == "built 1 tank, the first at tick 200"


def test_a_refinerys_free_harvester_was_not_built(landmarks):
    refinery = [(1, "proc", 14, 14), (2, "harv", 15, 17)]
    states = [state(0), state(100, *refinery), state(200, *refinery, (3, "harv", 15, 17))]
    assert fault(landmarks, {"check": "never_built", "of": "harvester"}, states).endswith(
        "1 harvester, the first at tick 200"
    )


def test_an_army_that_dies_has_not_come_home(landmarks):
    states = [*marching(OUT), state(100, (1, "2tnk", *HOME))]
    assert "(20%)" in fault(landmarks, {"check": "near", "where": "our_base", "share": 0.7}, states)
