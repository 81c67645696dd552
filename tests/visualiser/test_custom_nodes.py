"""The tree panel on a tree that holds py_trees' own nodes."""

from playwright.sync_api import expect
from py_trees.behaviours import Running, StatusQueue
from py_trees.common import Status
from py_trees.composites import Selector
from py_trees.decorators import PassThrough

from stavka import Match, play
from strategic.trees.patches import PATCHES
from tests.visualiser.browsing import at_tick, tab


def test_the_branch_that_a_selector_remembers_is_shown_running_with_its_class(page, served, tmp_path, monkeypatch):
    def branch(policy):
        first = StatusQueue("first", [Status.FAILURE], Status.RUNNING)
        return Selector("mine", memory=True, children=[first, PassThrough("wrapper", Running("second"))])

    monkeypatch.setitem(PATCHES, ("base", "deploy", "before"), branch)
    play(Match(max_ticks=300, record=tmp_path / "m.stavka"))
    page.goto(f"{served(tmp_path / 'm.stavka')}#tick=240")
    at_tick(page, 240)
    tab(page, "tree")
    expect(page.locator('#tree [data-id$="mine/wrapper/second"]')).to_have_attribute("data-status", "R")
    expect(page.locator('#tree [data-id$="mine/first"]')).to_have_attribute("data-status", "I")
    expect(page.locator('#tree [data-id$="mine/wrapper"]')).to_contain_text("PassThrough")
