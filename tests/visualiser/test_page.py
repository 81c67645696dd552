"""The page's frame, on a recording, in headless Chromium: the timeline, the address, the keys and the layout."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from stavka.visualiser.server import PageServer
from stavka.visualiser.viewer import Query, Viewer
from tests.visualiser.browsing import at_tick, expect_close_up, picture, shown_tick, tab
from tests.visualiser.matches import FIRST_FORMAT, MARKUP, SHARED, packed, records_of

OUT_OF_REACH = """() => {
    const boxes = [...document.querySelectorAll("header, #chain, .panel")].map((part) => part.getBoundingClientRect());
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const faults = boxes.some((a) => boxes.some((b) => meet(a, b))) ? ["panels collide"] : [];
    const root = document.documentElement;
    if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) faults.push("the page overflows");
    for (const part of document.querySelectorAll(".sheet, .wide, .bar, header"))
        if (part.scrollWidth > part.clientWidth + 1) faults.push(`${part.id || part.className} is cut off`);
    for (const thing of document.querySelectorAll("button:enabled, input:not(#scrub), select, .link, .terms td")) {
        if (!thing.checkVisibility()) continue;
        thing.scrollIntoView({ block: "nearest" });
        const { left, top, width, height } = thing.getClientRects()[0];
        const uppermost = document.elementFromPoint(left + width / 2, top + height / 2);
        if (!thing.contains(uppermost)) faults.push(thing.textContent);
    }
    return faults;
}"""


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


def test_all_is_in_reach_and_charts_lead_to_the_time_under_the_pointer_at_each_width(page, served, battle):
    tick, unit, _ = battle.an_attack()
    url, last = served(battle.path), battle.recording.ticks[-1]
    for width, height in ((1280, 720), (1024, 768), (900, 700)):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(f"{url}#tick={tick}&unit={unit}")
        expect(page.locator("#target-terms")).to_be_visible()
        for name in ("Unit", "Tree", "Orders", "Squads", "Production", "Match", "Doctrine"):
            tab(page, name)
            assert page.evaluate(OUT_OF_REACH) == [], (width, name)
        chart = page.locator("#tab-doctrine .chart").last
        middle, whole = chart.locator("text[text-anchor=middle]").bounding_box(), chart.bounding_box()
        chart.click(position={"x": middle["x"] + middle["width"] / 2 - whole["x"], "y": 40})
        expect(page.locator("#clock")).not_to_have_attribute("data-tick", str(tick))
        assert shown_tick(page) == pytest.approx(last / 2, abs=18)


def test_a_fights_marker_leads_to_the_fight_and_an_air_raid_has_one(page, served, battle):
    viewer = Viewer(battle.recording)
    while not (found := viewer.answer("fights", Query()))["whole"]:
        pass
    page.goto(served(battle.path))
    for fight in found["fights"]:  # Markers are redrawn in place until the page's own index is whole.
        expect(page.locator("#marks")).to_contain_text(f"costing both sides {fight['credits']:,.0f} credits")
    for words, air in (("An air raid", True), ("A fight", False)):
        fight = max((one for one in found["fights"] if one["air"] == air), key=lambda one: one["end"] - one["start"])
        page.click("#map-fit")
        bar = page.locator("#marks .mark", has_text=f"{words} at {int(fight['place'][0])},{int(fight['place'][1])}")
        bar.first.click(position={"x": 3, "y": 3})
        at_tick(page, fight["tick"])
        expect_close_up(page, *fight["place"])
    page.keyboard.press("[")
    expect(page.locator("#clock")).not_to_have_attribute("data-tick", str(fight["tick"]))
    assert shown_tick(page) < fight["tick"]


def test_the_map_has_a_key_and_the_keyboard_reaches_every_unit(page, served, battle):
    tick, *_ = battle.an_attack()
    moment = battle.recording.moment(tick)
    page.goto(f"{served(battle.path)}#tick={tick}")
    at_tick(page, tick)
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "key-toggle":
            break
    page.keyboard.press("Enter")
    expect(page.locator("#map-key")).to_contain_text(
        re.compile("enemy.*ally.*infantry.*aircraft.*ore.*its target", re.S)
    )
    expect(page.locator("#map-key")).to_be_visible()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#map")).to_be_focused()

    ours, reached, title = (
        moment.actors["units"].ids + moment.actors["buildings"].ids,
        [0],
        page.locator("#tab-unit h2"),
    )
    for _ in ours:
        page.keyboard.press("ArrowDown")
        expect(title).to_have_text(re.compile(rf"#(?!{reached[-1]}$)\d+$"))
        reached.append(int(title.inner_text().rpartition("#")[2]))
    assert sorted(reached[1:]) == sorted(ours)
    page.keyboard.press("p")
    expect(title).to_contain_text(f"#{reached[-2]}")


def test_the_address_holds_the_moment_while_it_plays_and_space_only_ever_plays(page, served, skirmish):
    page.goto(served(skirmish.path))
    at_tick(page, min(skirmish.seen))
    page.select_option("#speed", "1")
    page.get_by_role("button", name="regions").click()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page).to_have_url(re.compile(r"tick=[3-9]\d&"))
    address, shown = page.evaluate("[location.hash, +document.getElementById('clock').dataset.tick]")
    assert shown - 12 <= int(re.search(r"tick=(\d+)", address)[1]) <= shown
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    expect(page.get_by_role("button", name="regions")).to_have_attribute("aria-pressed", "true")

    page.keyboard.press("n")
    expect(page).to_have_url(re.compile(r"unit=\d+&tab=unit"))
    title, tick = page.inner_text("#tab-unit h2"), parse_qs(urlsplit(page.url).fragment)["tick"][0]
    page.reload()
    at_tick(page, tick)
    expect(page.locator("#tab-unit h2")).to_have_text(title)


def test_a_tab_reloads_when_another_recording_takes_its_port(page, skirmish, advised, opened):
    with PageServer(0, Viewer(opened(skirmish.path))) as first:
        page.goto(f"{first.url}#tick=300")
        at_tick(page, 300)
        expect(page.locator("#billing")).to_contain_text("seed 2")
    with PageServer(first.server_port, Viewer(opened(advised.path))):
        expect(page.locator("#billing")).to_contain_text("seed 5")
        at_tick(page, min(advised.seen))
        expect(page.locator("#alerts")).to_be_empty()


@pytest.mark.parametrize("path", [FIRST_FORMAT, SHARED / "openra.stavka"], ids=["ours", "shared"])
def test_a_recording_of_the_first_release_opens_whole_and_marks_what_it_lacks(page, served, opened, path):
    if not path.exists():
        pytest.skip("needs ../shared/released")
    recording = opened(path)
    attack = next(
        one for tick in recording.ticks[::-1] for one in recording.commands(tick) if one.order["type"] == "attack"
    )
    page.goto(f"{served(path)}#tick={attack.tick}&unit={attack.actors[0]}")
    expect(page.locator("#target")).to_contain_text(f"#{attack.target}")
    expect(page.locator("#decision")).to_contain_text(re.compile("worked out afresh.*has no scores"))
    expect(page.locator("#decision td:not(.again, .verdict)")).to_have_count(0)
    expect(page.locator("[data-link=Node]")).to_contain_text("inferred")
    expect(page.locator("#marks .mark", has_text="A fight").first).to_be_attached()
    said = {
        "Tree": "compiled at",
        "Orders": "before there were orders",
        "Squads": "histories",
        "Production": "no answers",
    }
    for name, words in (said | {"Doctrine": "In force since", "Match": "Army value"}).items():
        expect(tab(page, name)).to_contain_text(words)
    expect(page.locator("#alerts")).to_be_empty()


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
    expect(tab(page, "Orders")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 1
