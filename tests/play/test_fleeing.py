"""A plugin's squad can keep fleeing after the reason to flee has gone."""

from stavka import squads
from stavka.squads import do, first_of, flee, holds, still_fleeing, when
from strategic.army.missions import MISSIONS
from tests.play.battle import QUIET, base, battle
from tests.play.conftest import arena
from tests.support import ours


def test_a_squad_that_fled_once_runs_on_and_then_goes_back_to_work(monkeypatch):
    fled, worked = [], []

    def run(squad):
        fled.append(squad.field.tick)
        return flee(squad)

    def tree(policy):
        scared = squads.Gauge("scared", lambda squad: not fled)
        work = do(lambda squad: worked.append(squad.field.tick), "work")
        return first_of("timid", when(holds(still_fleeing), do(run)), when(holds(scared), do(run)), work)

    def recruit(army):
        army.roster.join("timid", army.roster.free("light_tank").ids)

    monkeypatch.setitem(MISSIONS, "timid", squads.Mission("timid", tree, recruit))
    battle(arena(), *base(), ours("1tnk", 40, 40), doctrine=QUIET, ticks=300)
    assert len(fled) > 2 and worked[0] > fled[-1]
    assert worked[0] - fled[0] >= 120
