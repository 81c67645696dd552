"""Both sides' true figures in a result, and their charts in the ladder's report."""

import pytest

from bridge.match import CENSUS_TICKS
from stavka import Match, play
from stavka.lab.ladder.charts import charts
from stavka.lab.ladder.report import html_report
from stavka.lab.ladder.summary import Summary


class OwnView:
    """What the player was told of itself, at the first state after each census."""

    def __init__(self):
        self.seen = []

    def begin(self, player):
        pass

    def observe(self, player, state, commands, change):
        if len(self.seen) < state.tick // CENSUS_TICKS:
            field = player.commander.field
            self.seen.append((field.army_value, field.count("harvester"), field.count("yard"), state.player.earned))

    def finish(self, player, result):
        pass


@pytest.fixture(scope="module", params=["arena", pytest.param("openra", marks=pytest.mark.openra)])
def played(request):
    folder = request.getfixturevalue("openra").install.root if request.param == "openra" else None
    view = OwnView()
    return play(Match(openra=folder, map="singles" if folder else "plains", max_ticks=4600), [view]), view.seen


def test_our_figures_agree_with_what_the_game_told_us_and_the_enemys_are_there_too(played):
    result, seen = played
    assert [moment.tick for moment in result.timeline] == list(range(750, 4600, 750))
    for moment, (army, harvesters, yards, earned) in zip(result.timeline, seen, strict=True):
        assert (moment.ours.harvesters, moment.ours.yards) == (harvesters, yards)
        assert moment.ours.army == pytest.approx(army, abs=300) and moment.ours.earned == pytest.approx(earned, abs=300)
    last = result.timeline[-1]
    assert last.theirs.yards == 1 and last.theirs.earned > 2000 and last.theirs.army > 0 and last.estimate > 0
    assert 1000 < result.base_found_tick < 4500


def test_the_report_charts_a_match_that_was_not_won(played):
    result, _ = played
    income = next(chart for chart in charts(result.timeline) if chart.title.startswith("Income"))
    assert income.lines["theirs"][-1] == result.timeline[-1].theirs.earned - result.timeline[-3].theirs.earned
    page = html_report(Summary([result, result.model_copy(update={"result": "win"})], 4600))
    assert page.count("<details") == 1 and page.count('<polyline class="theirs"') == len(list(charts(result.timeline)))
    assert f"base at tick {result.base_found_tick:,}" in page
