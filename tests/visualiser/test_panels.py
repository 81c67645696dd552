"""The panels that say why, on a recording, in headless Chromium."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from stavka.visualiser.decision import recorded
from tests.visualiser.battle import GREED, SETTINGS, TASKS
from tests.visualiser.browsing import at_tick, click_map, expect_close_up, picture, tab


def chosen_tree(page):
    return page.locator("#tree-origin b")


def test_one_path_of_clicks_leads_from_a_units_command_to_the_event(page, served, battle):
    recording, (tick, unit, target) = battle.recording, battle.an_attack()
    units, chain = recording.moment(tick).actors["units"], page.locator("#chain")
    place, cause = complex(units.pos[units.ids.index(unit)]), recording.last_command(unit, tick).cause_for(unit)
    page.goto(f"{served(battle.path)}#tick={tick}")
    at_tick(page, tick)
    page.evaluate("async at => (await import('./map.js')).camera.centre(...at, 60)", [place.real, place.imag])
    page.get_by_role("button", name="threat").click()
    expect(page.locator("#map-hint")).to_contain_text("threat worked out afresh")
    click_map(page, place.real, place.imag)
    expect(page.locator("#tab-unit h2")).to_have_text(re.compile(rf"^[a-z A-Z]+ #{unit}$"))
    expect(page.locator("#target")).to_contain_text(f"#{target}")
    expect(page.locator("#target-terms th.chosen")).to_contain_text(f"#{target}")

    fight = next(fight for fight in recording.moment(tick).fights if unit in fight["units"])
    kept = recorded(fight, unit)["target_score"]
    rows = page.locator("#target-terms [data-term]").evaluate_all(
        """rows => rows.map((row) => [
            row.dataset.term,
            ...["td:not(.again)", ".verdict"].map((cell) => row.querySelector(cell).textContent),
            row.cells[row.closest("table").querySelector(".rival").cellIndex].textContent,
        ])"""
    )
    assert len(rows) > 1
    for term, mine, verdict, theirs in rows:
        assert float(mine) == pytest.approx(kept["terms"][term], rel=0.01)
        assert mine == theirs or verdict.startswith(("the same", "helped" if float(mine) > float(theirs) else "hurt"))

    chain.locator("[data-link=Node]").click()
    expect(page.locator("#node b")).to_have_attribute("title", cause["node"])
    expect(page.locator("#node .readings")).to_contain_text(cause["readings"][-1][0])
    chain.locator("[data-link=Squad]").click()
    expect(page.locator("#history")).to_contain_text(re.compile(r"Formed as \w+ at 0:0\d, by army"))
    chain.locator("[data-link=Doctrine]").click()
    at_tick(page, TASKS)
    expect(page.locator("#tab-doctrine h2")).to_contain_text("alarmed")
    chain.locator("[data-link=Event]").click()
    expect(page.locator("#conversation .line").last).to_contain_text("no ships")
    chain.locator("[data-link=Score]").click()
    at_tick(page, tick)
    expect(page.locator("#target-terms th.chosen")).to_contain_text(f"#{target}")
    page.get_by_role("button", name="Its command before").click()
    at_tick(page, recording.last_command(unit, tick - 1).tick)


def test_a_doctrine_leads_to_the_event_that_brought_it(page, served, battle):
    change = next(one for one in battle.recording.notes["doctrines"] if "first_contact" in one["trigger"])
    event = next(one for one in battle.recording.notes["events"] if one["kind"] == "first_contact")
    page.goto(f"{served(battle.path)}#tick={change['tick']}")
    page.locator("[data-link=Event]", has_text=event["text"]).click()
    expect(page.locator("#events .now")).to_contain_text([event["text"]])
    at_tick(page, event["tick"])


def test_a_step_shows_its_tile_and_a_stay_its_reason(page, served, battle):
    recording, url = battle.recording, served(battle.path)
    fights = [(tick, fight) for tick in recording.ticks for fight in recording.moment(tick).fights]
    decided = [(tick, unit, recorded(fight, unit)) for tick, fight in fights for unit in fight["units"]]
    tick, unit, step = next(
        one for one in decided if one[2]["footing"] == "best_tile" and recording.last_command(one[1], one[0], one[0])
    )
    page.goto(f"{url}#tick={tick}&unit={unit}")
    tile = "{},{}".format(*step["tile"])
    expect(page.locator("#tile")).to_have_text(tile)
    expect(page.locator("#footing")).to_contain_text(f"It steps to {tile}")
    expect(page.locator(".tiles button", has_text="★")).to_have_attribute("title", re.compile(f"^{tile}:"))
    expect(page.locator("#tile-terms [data-term=danger]")).to_contain_text(re.compile(r"^safe.*(helped|hurt)"))

    tick, unit, _ = next(one for one in decided if (one[2]["footing"], one[2]["manoeuvre"]) == ("no_step", "fire"))
    page.goto(f"{url}#tick={tick}&unit={unit}")
    expect(page.locator("#footing")).to_contain_text("No tile was scored, as “fire” won")
    expect(page.locator(".tiles")).to_have_count(0)


def test_an_order_says_what_it_waits_for_and_leads_to_its_branch_its_squad_and_its_place(page, served, battle):
    tick = TASKS + 18
    page.goto(f"{served(battle.path)}#tick={tick}")
    orders, before = tab(page, "Orders"), picture(page)
    expect(orders.locator("#conversation")).to_contain_text(re.compile("no ships.*Understood", re.S))
    expect(orders.locator("[data-order='3']")).to_contain_text(re.compile("waiting.*Waits:.*short of 9,000"))
    task = orders.locator("[data-order='2']")
    task.locator("b").click()
    expect(task).to_have_attribute("aria-current", "true")
    task.get_by_role("link", name="west, at").click()
    expect_close_up(
        page, *next(one for one in battle.recording.moment(tick).dockets if one["id"] == 2)["places"]["west"]
    )
    assert picture(page) != before

    task.get_by_role("link", name="its branch").click()
    expect(chosen_tree(page)).to_have_text("orders")
    expect(page.locator("#node b")).to_contain_text("order 2: scout the west")
    page.locator("#node").get_by_role("link", name="order 2").click()
    task.get_by_role("link", name="squad task").click()
    expect(chosen_tree(page)).to_contain_text("task")
    tab(page, "Squads").locator("#members .link").click()
    expect(page.locator("#tab-unit h2")).to_contain_text("ranger #")


def test_a_command_under_an_order_leads_to_that_order_and_the_line_that_gave_it(page, served, battle):
    recording = battle.recording
    commands = (one for tick in recording.ticks for one in recording.commands(tick) if one.actors)
    command = next(one for one in commands if "/order 2: " in one.causes[0]["node"])
    page.goto(f"{served(battle.path)}#tick={command.tick}&unit={command.actors[0]}")
    page.locator("[data-link=Order]", has_text="scout the west").click()
    expect(page.locator("[data-order='2']")).to_have_attribute("aria-current", "true")
    page.locator("[data-link=Event]", has_text="scout the west").click()
    at_tick(page, TASKS)


def test_the_army_tree_the_wants_and_a_squads_beginning_and_end(page, served, battle):
    page.goto(f"{served(battle.path)}#tick={TASKS + 120}")
    page.locator("#squads").get_by_role("button", name="army").click()
    expect(page.locator("#tree [data-id=army]")).to_be_attached()

    want = tab(page, "Production").locator("tr", has_text="order 4: build a refinery")
    expect(want).to_contain_text(re.compile(r"^ore refinery.*(waiting: \w+|started)"))
    expect(page.locator("#tab-production")).not_to_contain_text("(proc)")
    want.click()
    expect(page.locator("#node b")).to_have_attribute("title", re.compile("^orders/order 4"))

    tab(page, "Squads").locator("tr", has_text="joined assault").first.click()
    entries = page.locator("#history ol > li")
    expect(entries.first).to_contain_text("Formed as reserve")
    expect(entries.last).to_contain_text(re.compile("Ended: its last units joined assault.*launch.*army strength is"))
    entries.last.get_by_role("link").last.click()
    expect(page.locator("#node b")).to_have_attribute("title", re.compile("^army/.*launch"))


def test_a_swap_shows_the_new_tree_with_its_cause_and_what_changed(page, served, battle):
    url = served(battle.path)
    page.goto(f"{url}#tick={TASKS - 6}")
    page.locator("#squads").get_by_role("button", name="orders").click()
    expect(page.locator("#tree-empty")).to_have_text("No order is in force.")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#tree [data-id='orders/order 1: no ships']")).to_have_attribute("data-status", "I")
    expect(page.locator("#tree-origin")).to_contain_text(re.compile("newly compiled.*You said “no ships.*yet to run"))
    page.get_by_role("link", name="On one state").click()
    expect(page.locator("#tree [data-id='orders/order 1: no ships']")).to_have_attribute("data-status", "R")

    swaps = tab(page, "Doctrine").locator("#swaps")
    for words, tick, change in (
        ("be greedy", GREED, r"economy_priority0\.\d+ → 0\.\d+"),
        (
            "new settings",
            SETTINGS,
            r"strategic\.economy\.per_refinery[\d.]+ → 1.*tactical\.fire\.overkill[\d.]+ → 2\.5",
        ),
    ):
        swaps.locator("tr", has_text=words).click()
        at_tick(page, tick)
        expect(page.locator("#swap")).to_contain_text(re.compile(change + ".*refinery count.*as measured"))


def test_the_search_box_takes_typing_counts_its_matches_and_lets_tab_go(page, served, battle):
    page.goto(f"{served(battle.path)}#tick=300")
    shape = battle.recording.shapes[battle.recording.last_run(0, 300)["shape"]]
    count = sum("per_refinery" in node.get("source", "") for node in shape)
    at_tick(page, 300)
    page.click("#tree-search")
    page.keyboard.type("per_refinery")
    expect(page.locator("#tree-search")).to_have_value("per_refinery")
    expect(page.locator("#tree-found")).to_have_text(f"1 of {count} matches")
    expect(page.locator("#node")).to_contain_text(re.compile("set by.*economy.per_refinery"))
    page.keyboard.press("Enter")
    expect(page.locator("#tree-found")).to_have_text(f"2 of {count} matches")
    page.keyboard.type(" np")
    expect(page.locator("#tree-found")).to_have_text("no matches")
    page.keyboard.press("Tab")
    expect(page.locator("#tree-running")).to_be_focused()
    at_tick(page, 300)


def test_a_click_on_a_squad_shows_its_tree(page, served, skirmish):
    tick, unit, _ = skirmish.a_shot()
    number = next(number for number, members in skirmish.seen[tick].squads.items() if unit in members)
    statuses, doing = skirmish.seen[tick].trees[number][0], skirmish.seen[tick].doing[unit]
    page.goto(f"{served(skirmish.path)}#tick={tick}")
    expect(page.locator("#tree [data-id=base]")).to_be_attached()
    flag = page.evaluate(
        "async number => (await import('./map.js')).flags.find(flag => flag.squad.number === number).box", number
    )
    page.locator("#map").click(position={"x": flag["x"] + 9, "y": flag["y"] + 9})
    expect(page.locator("#tree [data-id]")).to_have_count(len(statuses))
    expect(page.locator("#tree [data-status=R]")).to_have_count(statuses.count("R"))
    expect(page.locator("#node")).to_contain_text(re.compile(rf"{doing}.*ran for \d.*flips \d"))

    page.click("#tree-fold")
    expect(page.locator("#tree [data-id]")).not_to_have_count(len(statuses))
    page.click("#tree-running")
    expect(page.locator("#tree [data-status=R]").last).to_contain_text(doing)

    exports = {}
    for kind in ("svg", "dot"):
        with page.expect_download() as download:
            page.click(f"#tree-{kind}")
        exports[kind] = download.value.path().read_text(encoding="utf-8")
    assert len(ElementTree.fromstring(exports["svg"]).findall(".//*[@data-id]")) == len(statuses)
    assert exports["dot"].count(" -> ") == len(statuses) - 1

    page.locator("#squads").get_by_role("button", name="base", exact=True).click()
    expect(page.locator("#tree [data-id=base]")).to_be_attached()
