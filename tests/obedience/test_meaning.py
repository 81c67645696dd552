import pytest
from pydantic import TypeAdapter

from stavka.lab.obedience.cases import Meant, stock_catalogue
from stavka.lab.obedience.equivalence import OrderComparer


def limit(of, **keys):
    return {"kind": "limit", "of": of, **keys}


def build(*items, **keys):
    return {"kind": "build", "items": items, **keys}


def posture(stance="", **keys):
    return {"kind": "posture", "stance": stance, **keys}


def task(do, **keys):
    return {"kind": "task", "do": do, **keys}


def at(tick):
    return {"comparisons": [{"gauge": "tick", "value": tick}]}


def verdict(read, meant, **latitude):
    interpreter = OrderComparer(stock_catalogue(), "england", **latitude)
    read, meant = (TypeAdapter(Meant).validate_python(orders) for orders in (read, meant))
    return "right" if interpreter.agree(read, meant) else "reversed" if interpreter.reverses(read, meant) else "missed"


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ([limit("2tnk", least_share=0.85, text="words", id=7)], [limit("medium_tank", least_share=0.9)]),
        ([limit("e1", most_share=0), limit("arty", at_most=0)], [limit("rifleman,artillery", at_most=0)]),
        ([limit("proc", at_most=3), limit("proc", at_least=3)], [limit("refinery", at_least=3, at_most=3)]),
        ([build("power"), build("power", "proc", after=1)], [build({"of": "power", "count": 2}, "refinery")]),
        ([task("attack", where="enemy_base", target="proc")], [posture("attack", first="refinery")]),
        ([task("defend", where="our_base")], [posture("come_home")]),
        ([posture("attack"), posture("come_home")], [posture("come_home")]),
        (
            [task("capture", who="e6", count=1, target="oilb", where="west")],
            [task("capture", where="derrick near west")],
        ),
        ([task("gather", id=4), task("raid", id=9, after=4)], [task("gather"), task("raid", after=1)]),
        ([], []),
    ],
)
def test_other_spellings_of_one_meaning_agree(read, meant):
    assert verdict(read, meant) == "right"


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ([], [posture("attack")]),
        ([posture("attack")], []),
        ([limit("tank", least_share=0.9)], [limit("medium_tank", least_share=0.9)]),
        ([limit("tank", least_share=1)], [limit("tank", least_share=0.9)]),
        ([build("refinery", "power")], [build("power", "refinery")]),
        ([build({"of": "e1", "count": 3})], [build({"of": "e1", "count": 4})]),
        ([posture("attack", when=at(1500))], [posture("attack", when=at(3000))]),
        ([task("attack", via="right")], [task("attack", via="left")]),
        ([posture("attack"), limit("air", at_most=0)], [posture("attack")]),
        ([posture("hold")], [posture("attack", when=at(3000))]),
        ([limit("proc", at_least=2, at_most=2)], [limit("proc", at_least=3, at_most=3)]),
    ],
)
def test_a_part_lost_added_or_changed_is_a_miss(read, meant):
    assert verdict(read, meant) == "missed"


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ([limit("tank", at_most=0)], [limit("medium_tank", least_share=0.9)]),
        ([build("e1")], [limit("infantry", most_share=0.1)]),
        ([posture("press")], [posture("come_home")]),
        ([task("defend")], [posture("attack")]),
        ([posture("attack")], [posture("attack", when=at(3000))]),
        ([task("gather", where="centre")], [posture(keep_out=["centre"])]),
        ([build("radar")], [task("sell", target="radar")]),
    ],
)
def test_the_opposite_is_reversed(read, meant):
    assert verdict(read, meant) == "reversed"


def test_vague_wording_is_given_latitude():
    read, meant = [limit("e3", least_share=0.3), posture("press")], [limit("e3", least_share=0.5), posture("attack")]
    assert verdict(read, meant, vague=0.5, alike=[("attack", "press")]) == "right"
    assert verdict(read, meant, vague=0.5) == verdict(read, meant, alike=[("attack", "press")]) == "missed"


def test_held_powers_and_kept_buildings_count():
    held = [posture(hold_powers=["nuke"])]
    assert verdict(held, held) == "right"
    assert verdict([posture(hold_powers=["shield"])], held) == "missed"
    assert verdict([task("power", target="nuke")], held) == "reversed"
    assert verdict([task("sell", target="silo")], [task("sell", target="silo", keep=1)]) == "missed"


def test_the_expansion_is_where_it_was_ordered():
    expand, meant = task("expand", where="east"), task("defend", where="east")
    assert verdict([expand, task("defend", where="expansion", together_with=1)], [expand, meant]) == "right"
    assert verdict([task("defend", where="expansion")], [meant]) == "missed"
