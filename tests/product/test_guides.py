"""Runs the commands and programs of docs/tutorial.md and docs/extending.md, as the pages give them."""

import re
import shlex
from pathlib import Path

import pytest

from stavka import Recording, squads, why

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def transcript(page):
    """Each command of the page, as its arguments and the lines of output that are shown."""
    for step in "".join(blocks(page, "console")).split("$ stavka ")[1:]:
        command, *shown = step.splitlines()
        yield shlex.split(command), [line for line in shown if line.strip() != "..."]


def program(containing):
    [source] = [block for block in blocks("extending.md", "python") if containing in block]
    return source


def without_numbers(line):
    """Ticks and ids move with any change in play, which should not fail these tests."""
    return re.sub(r"\d[\d,.:]*", "N", line)


def test_the_tutorials_commands_print_what_it_shows(stavka):
    steps = [step for step in transcript("tutorial.md") if step[0][0] != "why"]
    assert [arguments[0] for arguments, _ in steps] == ["doctrine", "doctrine", "play", "play"]
    for arguments, shown in steps:
        run, compared = stavka(*arguments), without_numbers if arguments[0] == "play" else str
        printed = map(compared, (run.err + run.out).splitlines())
        assert run.status == 0
        assert [line for line in shown if compared(line) not in printed] == [], "Each line comes after the last."

    with Recording("raid.stavka") as match:
        commands = [command for tick in match.ticks for command in match.commands(tick)]
        ordered = [one for one in commands if all("order 1" in cause["node"] for cause in one.causes)]
        tank = next(one for one in ordered if one.order.get("item") == "1tnk")
        assert "Command: produce 1tnk,\n  by the orders' tree" in why(match, tank.tick)
        attacks = (why(match, one.tick, one.order["actor_ids"][0]) for one in ordered if one.order["type"] == "attack")
        shot = next(said for said in attacks if "attack the ore truck" in said)
        assert "> carry it out > attack the targets" in shot and "the first won: fire 1" in shot
        assert "its target is the ore truck" in shot and "ordered x1,000,000" in shot


@pytest.mark.parametrize("mission", ["hunters", "wing"])
def test_the_squad_gets_units_and_runs_its_tree(python, mission):
    Path(f"{mission}.py").write_text(program(f'Mission("{mission}"'))
    play, ask = (arguments for arguments, _ in transcript("extending.md") if f"{mission}.stavka" in arguments)
    assert python("-m", "stavka", *play, "--json").results[0]["faults"] == 0
    assert f"Production: {mission} wants" in python("-m", "stavka", *ask).out
    with Recording(f"{mission}.stavka") as match:
        numbers = {one["squad"] for one in match.notes["postings"] if one["mission"] == mission}
        assert "look at their ore" in {match.doing(number, tick) for number in numbers for tick in match.ticks}


def test_the_hunters_form_from_what_russia_builds_in_place_of_light_tanks(python):
    Path("hunters.py").write_text(program('Mission("hunters"'))
    options = ("--plugin", "hunters.py", "--faction", "russia", "--max-ticks", "7500", "--record", "russia.stavka")
    python("-m", "stavka", "play", *options)
    with Recording("russia.stavka") as match:
        formed = next(one["cause"]["tick"] for one in match.notes["postings"] if one["mission"] == "hunters")
        ticks = range(formed - 600, min(formed + 600, match.ticks[-1]), 60)
        said = "\n".join(why(match, tick, mission="hunters") for tick in ticks)
    assert "Squad hunters" in said and "light_tank or apc" in said
    assert "wants 2 of apc (apc) in place of light tank: " in said


@pytest.mark.parametrize(
    ("containing", "printed"),
    [("swarm them early", "timeout 3060 {"), ("LimitOrder", "attack with everything at 6:00"), ("env.step", "timeout")],
)
def test_the_script_runs(python, containing, printed):
    shortened = re.sub(r"(seed=3|opening=doctrine|handicap=50)", r"\1, max_ticks=3060", program(containing))
    run = python("-c", shortened)
    assert run.status == 0 and printed in run.out, run.err


def test_the_plugins_change_the_trees_the_scores_and_the_doctrine(python):
    plugins = []
    for number, containing in enumerate(["replace_branch", "on_new_tree", "target_term", '"timetable"']):
        Path(f"plugin{number}.py").write_text(program(containing))
        plugins += ["--plugin", f"plugin{number}.py"]
    run = python("-m", "stavka", "play", *plugins, "--staff", "timetable", "--max-ticks", 8100, "--record", "m.stavka")
    assert run.status == 0 and "mass at the rally point" in run.out, "The visitor prints the reserve's tree."
    with Recording("m.stavka") as match:
        assert match.result["faults"] == 0
        assert [change["doctrine"]["name"] for change in match.notes["doctrines"]] == ["turtle", "rush"]
        fights = [fight for tick in match.ticks[::10] for fight in match.moment(tick).fights]
        assert any("starve" in fight["target_scores"]["names"] for fight in fights if fight.get("target_scores"))
        assert any("limp_home" in fight["manoeuvres"] for fight in fights)
        assert "The army cap is 15,000" in why(match, 600)


def test_a_trained_policy_plays_as_a_staff(python):
    Path("learned.py").write_text(program('"learned"'))
    run = python("-m", "stavka", "doctrine", "--plugin", "learned.py", "--staff", "learned")
    armour = python("-m", "stavka", "doctrine", "--doctrine", "armour")
    weight = re.compile(r'"vehicle_weight": [\d.]+')
    assert weight.findall(run.out) == weight.findall(armour.out) != []


@pytest.mark.parametrize(
    "branch",
    [
        "base/greet newcomers",
        "base/sound the water",
        "army/take in",
        "army/take over the shifted",
    ],
)
def test_a_branch_can_be_named_as_in_the_second_release(python, branch):
    Path("old.py").write_text(
        f"from stavka.squads import *\nreplace_branch({branch!r})(lambda brief: do(lambda _: None, 'my own branch'))"
    )
    assert "my own branch" in python("-m", "stavka", "doctrine", "--tree", "--plugin", "old.py").out


def test_the_classes_keep_their_names_of_the_second_release():
    assert (squads.Brief, squads.Post, squads.Limit) == (squads.Policy, squads.Army, squads.Threshold)
