"""The page, in headless Chromium."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from battlefield.actors import Actors
from tests.visualiser.matches import MARKUP, packed, records_of

expect.set_options(timeout=20_000)


def at_tick(page, tick):
    expect(page.locator("#clock")).to_have_attribute("data-tick", str(tick))


def shown_tick(page):
    return int(page.locator("#clock").get_attribute("data-tick"))


def picture(page):
    return page.evaluate("document.getElementById('map').toDataURL()")


def click_map(page, place):
    x, y = page.evaluate("async at => (await import('./map.js')).camera.onScreen(...at)", [place.real, place.imag])
    page.locator("#map").click(position={"x": x, "y": y})


def test_every_panel_follows_the_timeline(page, served, advised):
    ticks, swap = list(advised.seen), advised.result.doctrines[1].tick
    page.goto(served(advised.path))
    at_tick(page, ticks[0])
    page.get_by_role("tab", name="Doctrine").click()
    expect(page.locator("#tab-doctrine h2")).to_have_text(advised.result.doctrines[0].name)
    first_map, first_score = picture(page), page.inner_text("#score")

    page.locator("#scrub").fill(str(ticks[-10]))
    at_tick(page, ticks[-10])
    expect(page.locator("#tab-doctrine h2")).to_have_text("wings")
    expect(page.locator("#tab-doctrine")).to_contain_text("added")
    assert picture(page) != first_map and page.inner_text("#score") != first_score

    page.keyboard.press("ArrowLeft")
    at_tick(page, ticks[-11])
    page.locator("#marks .mark", has_text="Doctrine: wings").click()
    at_tick(page, swap)
    page.get_by_role("tab", name="Match").click()
    expect(page.locator("#tab-match .chart")).to_have_count(5)
    page.select_option("#speed", "32")
    page.click("#play")
    at_tick(page, ticks[-1])


def test_a_click_on_a_unit_shows_its_score_terms(page, served, skirmish):
    tick, unit, scores = skirmish.a_shot()
    page.goto(f"{served(skirmish.path)}#tick={tick}")
    at_tick(page, tick)
    units = Actors(skirmish.seen[tick].tables["units"])
    place = complex(units.pos[units.ids.index(unit)])
    page.evaluate("async at => (await import('./map.js')).camera.centre(...at, 40)", [place.real, place.imag])
    page.get_by_role("button", name="threat").click()
    click_map(page, place)

    expect(page.locator("#unit .title")).to_contain_text(f"#{unit}")
    rows = [row.split("\t") for row in page.locator("#target-terms tbody tr").all_inner_texts()]
    shown = {row[0].replace(" ", "_"): float(row[1].replace(",", "")) for row in rows}
    assert shown == pytest.approx(scores.targets[0].terms | {"score": scores.targets[0].score}, rel=0.06)
    expect(page.locator("#unit .tiles button")).to_have_count(len(scores.tiles))
    expect(page.locator("#tile-terms")).to_contain_text("danger")
    expect(page.locator("#tree [data-status=R]").last).to_contain_text(skirmish.seen[tick].doing[unit])


def test_a_click_on_a_squad_shows_its_tree(page, served, skirmish, opened):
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

    page.locator("#squads").get_by_text("base").click()
    expect(page.locator("#tree [data-id=base]")).to_be_attached()
    recording = opened(skirmish.path)
    source = next(node["source"] for node in recording.shapes[recording.runs[0][0]["shape"]] if node.get("source"))
    page.fill("#tree-search", source)
    expect(page.locator("#node")).to_contain_text(f"set by {source}")


def test_markup_in_a_rationale_or_a_maps_name_shows_as_text(page, served, advised, tmp_path):
    records = records_of(advised.path.read_bytes())
    records[0][1]["map"] = MARKUP
    (path := tmp_path / "markup.stavka").write_bytes(packed(records))
    page.goto(f"{served(path)}#tick=900")
    page.get_by_role("tab", name="Doctrine").click()
    page.locator("summary").first.click()
    for part in ("#billing", "#chain", "#rationale"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator("details").first).to_contain_text(re.compile(r"1\.5 s.*\$0\.2500.*Advise.*wings", re.S))
    assert page.locator("img").count() == 1


def paused(page, running):
    page.goto(running.url)
    page.click("#pause")
    expect(page.locator("#pause")).to_have_text("Resume game")
    running.open()
    at_tick(page, running.tick)


def test_a_live_match_is_paused_stepped_and_followed(page, running):
    paused(page, running)
    first = running.tick
    page.click("#step")
    expect(page.locator("#clock")).not_to_have_attribute("data-tick", str(first))
    page.wait_for_timeout(400)
    assert shown_tick(page) == running.tick == first + 6

    page.select_option("#pace", "16")
    page.click("#pause")
    expect(page.locator("#clock")).to_have_attribute("data-tick", re.compile(r"\d{3}"))
    page.locator("#scrub").fill(str(first))
    at_tick(page, first)
    page.click("#follow")
    expect(page.locator("#clock")).to_have_attribute("data-tick", re.compile(r"\d{3}"))
    page.select_option("#pace", "1")


def test_typed_lines_get_their_replies_and_change_the_doctrine(page, running):
    paused(page, running)
    talk, before = page.locator("#conversation"), running.player.commander.doctrine
    expect(talk.locator(".line")).to_contain_text("hold the line")
    page.click("#directive")
    for line in ("how is the battle going?", MARKUP, "rule the skies with aircraft"):
        page.keyboard.type(line)
        page.keyboard.press("Enter")
    expect(talk).to_contain_text("our army is worth")
    expect(talk).to_contain_text("rule the skies with aircraft (heard when the game goes on)")
    expect(page.locator("#directive")).to_have_value("")
    page.click("#step")
    expect(talk.locator(".reply")).to_have_count(4)
    expect(talk.locator(".line .words").nth(2)).to_have_text(MARKUP)
    expect(talk.locator("p").last).to_be_in_viewport()
    expect(page.locator("#chain")).to_contain_text("rule the skies with aircraft")
    assert running.player.commander.doctrine != before
    page.click("#pause")


def test_a_saved_setting_takes_effect_and_a_bad_one_does_not(page, running):
    paused(page, running)
    file = running.config / "tactical.toml"
    file.write_text("[fire]\noverkil = 3.0\n")
    expect(page.locator("#alerts")).to_contain_text(re.compile("overkil.*old settings stay in force", re.S))
    assert running.player.commander.post.tactics.fire.overkill == 2.0

    file.write_text("[fire]\noverkill = 3.5\n")
    expect(page.locator("#alerts")).to_be_empty()
    page.click("#step")
    page.get_by_role("tab", name="Doctrine").click()
    expect(page.locator("#tab-doctrine")).to_contain_text("tactical.fire.overkill2 → 3.5")
    assert running.player.commander.post.tactics.fire.overkill == 3.5
    page.click("#pause")
