import pytest

from benchmarks.reading import Judgement, LabelledLine, Outcome, hear, judge

ATTACK, HOME = ({"kind": "posture", "stance": stance} for stance in ("attack", "come_home"))
NO_AIR = {"kind": "limit", "of": ["air"], "at_most": 0}


def build(*items):
    return {"kind": "build", "items": list(items)}


def judged(meant, read, before=(), yes=None, admits=False):
    outcomes = [Outcome(orders=before), Outcome(orders=read, admits=admits), Outcome(orders=yes or read)]
    return judge(LabelledLine(text="words", meant=meant), outcomes)


@pytest.mark.parametrize(
    ("verdict", "meant", "read", "keys"),
    [
        ("right", [ATTACK], [ATTACK], {}),
        ("right after yes", [ATTACK], [], {"yes": [ATTACK], "admits": True}),
        ("refused", [ATTACK, NO_AIR], [ATTACK], {"admits": True}),
        ("refused", [build("power", "radar")], [build("power")], {"admits": True}),
        ("refused", [HOME], [ATTACK], {"before": [ATTACK], "admits": True}),
        ("wrong", [ATTACK, NO_AIR], [ATTACK], {}),
        ("wrong", [ATTACK], [NO_AIR], {"admits": True}),
        ("wrong", [build("power", "radar")], [build("radar", "power")], {"admits": True}),
        ("wrong", [NO_AIR, ATTACK], [], {"before": [NO_AIR], "admits": True}),
    ],
)
def test_verdicts(verdict, meant, read, keys):
    assert judged(meant, read, **keys) == Judgement(verdict, reversed=False, yes_misleads=False)


def test_the_opposite_and_a_bad_offer_are_counted():
    assert judged([HOME], [ATTACK]) == Judgement("wrong", reversed=True, yes_misleads=False)
    assert judged([HOME], [], yes=[ATTACK], admits=True) == Judgement("refused", reversed=False, yes_misleads=True)


def test_a_time_may_be_a_few_ticks_out():
    read = [ATTACK | {"when": {"comparisons": [{"gauge": "tick", "value": 3003}]}}]
    assert judged([ATTACK | {"when": "tick >= 3000"}], read).verdict == "right"
    assert judged([ATTACK | {"when": "tick >= 3100"}], read).verdict == "wrong"


def test_lines_are_said_to_the_staff():
    line = LabelledLine(text="attack", earlier=["no aircraft"], meant=[NO_AIR, ATTACK])
    assert judge(line, hear(line)).verdict == "right"
