"""The case files and the command."""

import json

import pytest

from stavka.cli import run
from stavka.lab.obedience.cases import load_cases, stock_catalogue
from stavka.lab.obedience.equivalence import OrderComparer

CASE = """
[[case]]
name = "mine"
scene = ["allied", "fortress"]
text = "no foot soldiers"
meant = [{ kind = "limit", of = ["infantry"], at_most = 0 }]
checks = [{ check = "never_built", of = ["infantry"], by = 400 }]
"""
PLUGIN = """
import stavka

@stavka.staff("obedience-test")
class Literal(stavka.Staff):
    def advise(self, briefing):
        if briefing.said == "crash":
            raise RuntimeError("no idea")
        bound = {"right": {"at_most": 0}, "backwards": {"least_share": 0.9}}.get(briefing.said)
        if not bound:
            return stavka.Advice(unread=(briefing.said,) if briefing.said == "owned" else ())
        return stavka.Advice(briefing.doctrine.amended(orders=[{"kind": "limit", "of": "infantry", **bound}]))
"""


@pytest.fixture
def obey(capsys, tmp_path):
    def command(*arguments, cases=None):
        if cases is not None:
            (tmp_path / "cases.toml").write_text(cases)
            arguments = (*arguments, "--cases", str(tmp_path / "cases.toml"))
        with pytest.raises(SystemExit) as stop:
            run(["obey", "--jobs", "1", "--json", *arguments])
        out, err = capsys.readouterr()
        return stop.value.code, [json.loads(line) for line in out.splitlines()], err

    return command


@pytest.fixture
def plugin(tmp_path):
    from stavka.plugins.loader import STAFFS

    (tmp_path / "literal.py").write_text(f"# {tmp_path}{PLUGIN}")
    yield "--plugin", str(tmp_path / "literal.py"), "--staff", "obedience-test"
    STAFFS.pop("obedience-test", None)


def test_the_bundled_cases_are_many_and_each_means_something():
    cases = load_cases()
    assert len(cases) >= 60
    assert {order.kind for case, _ in cases for order in case.meant} == {"limit", "build", "posture", "task"}
    for case, scene in cases:
        interpreter = OrderComparer(stock_catalogue(), scene.faction, case.alike, case.vague)
        assert interpreter.agree(case.meant, case.meant), case.name
        assert not interpreter.agree(case.earlier[-1].meant if case.earlier else (), case.meant), case.name


@pytest.mark.parametrize("units", [30, 150])
def test_a_scene_has_an_army_of_the_size_asked_for_and_nothing_overlaps(landmarks, units):
    catalogue, scene = landmarks.field.catalogue, load_cases(only=["no-infantry"])[0][1]
    actors = [one for one in scene.scenario(landmarks, units).actors if one.type != "camera"]
    assert sum(catalogue.fighter[catalogue.kind[one.type]] for one in actors if one.seat == 0) == units
    cells = [
        (one.x + x, one.y + y)
        for one in actors
        for y, row in enumerate(catalogue.types[catalogue.kind[one.type]].footprint or ["x"])
        for x in range(len(row))
    ]
    assert len(set(cells)) == len(cells)
    assert all(landmarks.field.land.passable[y, x] for x, y in cells)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (CASE, "", "has no [[case]]"),
        (CASE, "[[case", "line 1"),
        (CASE, CASE * 2, "two cases are named 'mine'"),
        ("fortress", "fortres", "Did you mean fortress?"),
        ("never_built", "never_made", "never_made"),
        ('["infantry"], by', '["9tnk"], by', "9tnk"),
        ("by = 400", "by = 400, after = 500", "`after` must come before `by`"),
        ('name = "mine"', 'name = "mine"\ntick = 900', "before the checks end"),
        ('"never_built", of = ["infantry"]', '"near", where = "moon"', "a place is"),
        (CASE, f"{CASE}[scene.allied]\ngroups = [{{ actors = {{ e11 = 1 }} }}]", "Did you mean e1"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(obey, old, new, told):
    status, rows, err = obey("--read-only", cases=CASE.replace(old, new))
    assert (status, rows) == (2, [])
    assert told in err and "cases.toml" in err


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("--only", "no-infantri"), "Did you mean no-infantry"),
        (("--units", "40"), "30 or 150"),
        (("--meant", "--read-only"), "only one"),
        (("--meant", "--model", "any"), "ask no staff"),
        (("--map", "moon"), "Unknown map"),
    ],
)
def test_bad_options_are_refused(obey, arguments, told):
    status, _, err = obey(*arguments)
    assert status == 2 and told in err


def test_readings_are_sorted_and_counted(obey, plugin):
    texts = ("right", "backwards", "owned", "silent", "crash")
    cases = "".join(CASE.replace("mine", text).replace("no foot soldiers", text) for text in texts)
    status, (*rows, last), err = obey("--read-only", *plugin, cases=cases)
    assert [(row["reading"], row["admitted"], row["obeyed"]) for row in rows] == [
        ("right", False, None),
        ("reversed", False, None),
        ("missed", True, None),
        ("missed", False, None),
        ("missed", True, None),
    ]
    assert (status, rows[-1]["error"]) == (1, "RuntimeError: no idea")
    assert (last["totals"]["misses_admitted"], last["totals"]["misses_not_admitted"]) == (2, 2)
    assert "Read wholly right: 1 of 5 (20%)" in err


def test_a_case_that_the_map_cannot_hold_is_not_run(obey):
    _, (row, last), _ = obey("--meant", "--map", "plains", "--only", "capture-west")
    assert (row["obeyed"], row["not_run"]) == (None, "plains has no derrick")
    assert (last["totals"]["played"], last["totals"]["not_run"]) == (0, 1)


def test_reading_and_obeying_are_judged_apart(obey, plugin):
    cases = "".join(CASE.replace("mine", text).replace("no foot soldiers", text) for text in ("right", "silent"))
    _, (*rows, _), err = obey(*plugin, cases=cases)
    assert [(row["reading"], row["obeyed"]) for row in rows] == [("right", True), ("missed", False)]
    assert "of those read right: 1 of 1" in err and "of all played: 1 of 2" in err


def test_a_large_army_leaves_room_to_break_a_limit(obey):
    assert obey("--control", "--units", "150", cases=CASE)[1][0]["obeyed"] is False


@pytest.mark.parametrize("name", ["build-tech", "flank-left", "back-retreat"])
def test_a_case_is_obeyed_with_its_orders_and_not_without(obey, name):
    assert obey("--meant", "--only", name)[1][0]["faults"] == []
    assert obey("--control", "--only", name)[1][0]["faults"] != []
