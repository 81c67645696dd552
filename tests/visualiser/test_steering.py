"""A running match, steered from the page in headless Chromium."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from stavka import Match, play
from stavka.visualiser.live import WAIT_SECONDS
from tests.operational.battle import reply
from tests.operational.conftest import server  # noqa: F401
from tests.visualiser.browsing import at_tick, click_map, say, shown_tick, tab
from tests.visualiser.matches import MARKUP, Onlooker

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and Unix sockets")


def paused(page, running):
    page.goto(running.url)
    page.click("#pause")
    expect(page.locator("#badge")).to_have_text("paused")
    running.open()
    at_tick(page, running.tick)


@contextmanager
def command(*arguments, stdin=subprocess.DEVNULL):
    """A `stavka` process that is being watched, and its page's address."""
    line = [sys.executable, "-m", "stavka", *map(str, arguments), "--watch", "--no-browser"]
    options = {"cwd": Path(__file__).parents[2], "stdin": stdin, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, said(process, r"http://127\S+")
        finally:
            process.kill()


def said(process, pattern):
    return next(found[0] for line in process.stderr if (found := re.search(pattern, line)))


def test_play_and_space_pause_and_resume_a_live_match(page, running):
    paused(page, running)
    first = running.tick
    page.click("#step")
    at_tick(page, first + 6)
    page.select_option("#pace", "2")
    page.focus("#step")
    page.keyboard.press("Space")
    expect(page.locator("#badge")).to_have_text("running")
    expect(page).to_have_url(re.compile(r"tick=([5-9]\d|\d{3})&"))
    page.click("#play")
    expect(page.locator("#badge")).to_have_text("paused")
    expect(page.locator("#play")).to_have_text("Resume")
    page.wait_for_timeout(300)
    at_tick(page, stopped := running.tick)
    expect(page).to_have_url(re.compile(f"tick={stopped}&"))
    page.keyboard.press("Space")
    expect(page.locator("#clock")).not_to_have_attribute("data-tick", str(stopped))
    assert shown_tick(page) > stopped

    page.locator("#scrub").click(position={"x": 1, "y": 55})
    at_tick(page, first)
    page.click("#follow")
    expect(page.locator("#clock")).not_to_have_attribute("data-tick", str(first))
    page.reload()
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")


def test_each_line_gets_a_reply_in_a_pause_even_the_same_one_twice(page, running):
    paused(page, running)
    talk, before, tick = page.locator("#conversation"), running.player.commander.doctrine, running.tick
    for replies, line in enumerate(("how is the battle going?", MARKUP, "no aircraft", "no aircraft"), 2):
        say(page, line)
        expect(talk.locator(".reply")).to_have_count(replies)
    expect(talk).to_contain_text("our army is worth")
    expect(talk.locator(".line .words").nth(2)).to_have_text(MARKUP)
    expect(talk.locator(".reply").last).to_contain_text("aircraft")
    expect(talk.locator("p").last).to_be_in_viewport()
    expect(page.locator("#directive")).to_have_value("")
    expect(page.locator("#orders")).to_contain_text("no aircraft")
    assert running.player.commander.doctrine != before and running.tick == tick
    page.click("#step")
    expect(page.locator("#orders .card", has_text="no aircraft").first).to_contain_text("under way")


def test_a_click_on_the_map_gives_an_order_its_place(page, running):
    paused(page, running)
    home = running.player.commander.field.home
    x, y = int(home.real), int(home.imag)
    page.click("#directive")
    page.keyboard.type("defend here")
    click_map(page, x + 2.5, y + 0.5)
    expect(page.locator("#directive")).to_have_value(f"defend at {x + 2},{y} ")
    click_map(page, x + 0.5, y + 3.5)
    page.keyboard.type("with 2 riflemen")
    page.keyboard.press("Enter")
    expect(page.locator("#orders")).to_contain_text(f"defend at {x},{y + 3} with 2 riflemen")
    assert running.player.commander.doctrine.orders[-1].where == f"{x},{y + 3}"
    page.click("#step")
    expect(page.locator("#orders").get_by_role("link", name=f"at {x},{y + 3}")).to_be_visible()


def test_a_saved_setting_takes_effect_and_a_bad_one_does_not(page, running):
    paused(page, running)
    file = running.config / "tactical.toml"
    file.write_text("[fire]\noverkil = 3.0\n")
    expect(page.locator("#alerts")).to_contain_text(re.compile("overkil.*old settings stay in force", re.S))
    assert running.player.commander.army.tactics.fire.overkill == 2.0

    file.write_text("[fire]\noverkill = 3.5\n")
    expect(page.locator("#alerts")).to_be_empty()
    expect(tab(page, "Doctrine").locator("#swap")).to_contain_text("tactical.fire.overkill2 → 3.5")
    assert running.player.commander.army.tactics.fire.overkill == 3.5


def test_a_line_goes_to_a_model_and_its_answer_comes_back(page, server, watched):  # noqa: F811
    running = watched(Match(model="openai/stand-in", api_base=server.address))
    order = {"kind": "limit", "of": ["naval"], "at_most": 0}
    heard = json.dumps({"rationale": "", "withdraw": [], "orders": [order], "unread": [], "doctrine": None})
    server.answer = lambda request: heard if "keep our feet dry" in str(request) else reply()
    paused(page, running)
    say(page, "keep our feet dry")
    talk = page.locator("#conversation")
    expect(talk).to_contain_text(re.compile("Received. The model will read it.*when the game goes on"))
    page.keyboard.press("Escape")
    page.select_option("#pace", "16")
    page.keyboard.press("Space")
    expect(talk.locator(".reply")).to_contain_text("no ships")
    page.keyboard.press("Space")
    expect(page.locator("#orders")).to_contain_text("keep our feet dry")
    expect(tab(page, "Doctrine")).to_contain_text("from the model")
    expect(page.locator("#tab-doctrine details", has_text="keep our feet dry").first).to_contain_text("stand-in")


@posix_only
def test_play_waits_for_the_page_and_the_badge_follows_the_process(page):
    with command("play", "--doctrine", "turtle") as (process, url):
        said(process, "The match waits for you to open")
        page.wait_for_timeout(1000)
        page.goto(url)
        expect(page.locator("#badge")).to_have_text("running")
        assert page.locator("#clock[data-tick]").get_attribute("data-tick") and shown_tick(page) < 400
        expect(page.locator("#deaf")).to_contain_text("--doctrine")
        expect(page.locator("#directive")).to_be_hidden()
        for sent, badge in (
            (signal.SIGSTOP, "not answering"),
            (signal.SIGCONT, "running"),
            (signal.SIGKILL, "stopped"),
        ):
            process.send_signal(sent)
            expect(page.locator("#badge")).to_have_text(badge)
        expect(page.locator("#pause")).to_be_hidden()


@posix_only
def test_enter_in_the_terminal_goes_on_without_the_page():
    keys, terminal = os.openpty()
    with command("play", "--max-ticks", 60, "--json", stdin=terminal) as (process, _):
        said(process, "or when you press Enter")
        pressed = time.monotonic()
        os.write(keys, b"\n")
        said(process, "Timeout at tick 60")
        assert time.monotonic() - pressed < WAIT_SECONDS / 2
    os.close(keys)
    os.close(terminal)


class Brake(Onlooker):
    """Holds a game to about the pace of a real one, and ends it when told."""

    def __init__(self):
        self.ended = threading.Event()

    def observe(self, player, state, commands, change):
        if self.ended.wait(0.1):
            raise RuntimeError("the test is over")


@posix_only
def test_a_served_game_takes_orders_and_space_stops_only_the_view(page, tmp_path_factory):
    socket, brake = tmp_path_factory.mktemp("s") / "s", Brake()
    with command("serve", "--socket", socket) as (process, url):
        said(process, "Listening")
        page.goto(url)
        expect(page.locator("#billing")).to_contain_text("Waiting for a match")
        game = threading.Thread(target=play, args=(Match(opponent=f"socket:{socket}"), [brake]))
        game.start()
        try:
            expect(page.locator("#badge")).to_have_text("running")
            expect(page.locator("#pause")).to_be_hidden()
            say(page, "no aircraft")
            expect(page.locator("#orders")).to_contain_text("under way")
            page.keyboard.press("Escape")
            page.keyboard.press("Space")
            expect(page.locator("#follow")).to_have_attribute("aria-pressed", "false")
            at_tick(page, tick := page.evaluate("async () => (await import('./store.js')).state.tick"))
            frozen = page.locator("#clock").inner_text()
            expect(page.locator("#clock")).not_to_have_text(frozen)
            assert shown_tick(page) == tick > 0
            page.keyboard.press("Space")
            expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")
        finally:
            brake.ended.set()
            game.join(30)
        expect(page.locator("#badge")).to_contain_text("at tick")
