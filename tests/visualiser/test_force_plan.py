"""The force plan and the doctrine in effect, in a recording, in `stavka why` and on the page."""

import pytest
from playwright.sync_api import expect

import stavka
from stavka.recording.why import why
from tests.visualiser.browsing import at_tick, tab
from tests.visualiser.matches import FIRST_FORMAT

BEFORE, ORDER, AFTER = 120, 180, 360


@pytest.fixture(scope="module")
def ordered(tmp_path_factory):
    """The recording of an opening against two opponents, in which an order bans vehicles."""
    path = tmp_path_factory.mktemp("recordings") / "ordered.stavka"
    say = [(ORDER, "no vehicles")]
    stavka.play(stavka.Match(map="crossroads", opponent="normal+rush", say=say, max_ticks=420, record=path))
    return path


def test_why_gives_each_factor_of_the_attacks_size(ordered, opened):
    lines = why(opened(ordered), BEFORE).splitlines()
    at = next(row for row, line in enumerate(lines) if line.startswith("The attack size is"))
    total, usual, factor = (float(line.split(":")[0].split()[-1].replace(",", "")) for line in lines[at : at + 3])
    assert total == pytest.approx(usual * factor, abs=1) and factor > 1
    assert lines[at + 2].endswith("more for each opponent (set by assault.army_per_opponent)")


def test_why_says_which_order_changed_the_doctrine_in_effect(ordered, opened):
    line = "Because of order 1, the vehicle_weight in effect is 0."
    assert line in why(opened(ordered), AFTER) and line not in why(opened(ordered), BEFORE)


def test_the_meters_show_the_doctrine_in_effect(page, served, ordered):
    url, vehicle = served(ordered), page.locator(".weight[title^=vehicle_weight] > span:last-child")
    page.goto(f"{url}#tick={BEFORE}")
    tab(page, "Doctrine")
    expect(vehicle).not_to_have_text("0.00")
    expect(page.locator("#overrides")).to_be_empty()
    page.goto("about:blank")
    page.goto(f"{url}#tick={AFTER}")
    tab(page, "Doctrine")
    expect(vehicle).to_have_text("0.00")
    page.locator("#overrides").get_by_text("order 1").click()
    expect(page.locator("#tab-orders")).to_be_visible()


def test_a_step_of_the_force_plan_leads_to_its_node(page, served, ordered):
    page.goto(f"{served(ordered)}#tick={BEFORE}")
    tab(page, "Production").locator("#force-plan").get_by_text("more for each opponent").click()
    expect(page.locator("#node b")).to_have_text("more for each opponent")


def test_a_recording_with_no_force_plan_shows_the_rest(page, served, opened):
    tick = opened(FIRST_FORMAT).ticks[-1]
    page.goto(f"{served(FIRST_FORMAT)}#tick={tick}")
    at_tick(page, tick)
    expect(tab(page, "Production")).to_contain_text("Queues")
    expect(page.locator("#force-plan")).to_have_count(0)
    expect(tab(page, "Doctrine").locator(".weight").first).to_be_visible()
