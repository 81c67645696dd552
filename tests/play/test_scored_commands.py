"""Against towers, and when commands are rationed, each command in a fight is the one that the scorer chose."""

import pytest

from battlefield.arrays import cell_of
from bridge.commands import Attack, AttackMove, ForceFire, Move, Stop
from tactical.decide import Decisions
from tactical.explain import explain
from tactical.registry import Act
from tests.play.battle import BOLD, EAGER, battle, killed, many
from tests.support import ours, theirs

SENT_AS = {Act.ATTACK: Attack, Act.MOVE: Move, Act.FOLLOW: AttackMove, Act.SHELL: ForceFire, Act.HOLD: Stop}
RATIONED = {"strategic": EAGER["strategic"] | {"attention": {"orders_per_minute": 100}}}


def scored_commands(game, *actors, **options):
    """For each unit that the scorer commanded: the node, the command and the explanation, checked to agree."""
    found = []

    def check(fight):
        for command, causes in fight.insight.sent():
            for unit, cause in zip(getattr(command, "actor_ids", ()), causes, strict=False):
                if not isinstance(decisions := cause.detail, Decisions):
                    continue
                row = decisions.fight.ours.ids.index(unit)
                assert type(command) is SENT_AS[decisions.act[row]]
                if isinstance(command, Attack):
                    assert command.target_id == decisions.fight.foes.id[decisions.foe[row]]
                elif not isinstance(command, Stop):
                    assert (command.x, command.y) == cell_of(decisions.place[row])
                found.append((cause.node, command, explain(decisions, unit)))

    battle(game, *actors, faction="england", doctrine=BOLD | {"vehicle_weight": 0.1}, on_step=check, **options)
    return found


@pytest.mark.parametrize(("config", "manoeuvre"), [(EAGER, "fire"), (RATIONED, "together")], ids=["free", "rationed"])
def test_guns_that_shell_towers_are_aimed_by_the_scorer(game, config, manoeuvre):
    towers = [theirs("pbox", 62, 28 + 2 * n) for n in range(4)]
    actors = [
        *many(0, "arty", 4, 46, 30, tick=12),
        *many(0, "e1", 10, 50, 29, tick=12),
        *towers,
        ours("camera", 63, 31),
    ]
    commands = scored_commands(game, *actors, config=config, until=killed(1200), ticks=1500)
    shots = [
        why for node, command, why in commands if node.endswith("engage") and isinstance(command, Attack | ForceFire)
    ]
    assert len(shots) >= 4 and {why.reason for why in shots} == {manoeuvre}
    assert all("indirect_fire" in target.terms for why in shots for target in why.targets)


def test_a_rationed_squad_fights_by_a_few_commands_whose_cause_is_the_manoeuvre(game):
    actors = [
        *many(0, "e1", 20, 50, 28, tick=12),
        *many(0, "2tnk", 2, 50, 34, tick=12),
        *many(1, "e1", 8, 62, 29),
        ours("camera", 62, 30),
    ]
    commands = scored_commands(game, *actors, config=RATIONED, until=killed(800), ticks=900)
    assert len(commands) >= 20 and {why.reason for *_, why in commands} == {"together"}
    assert len({id(command) for _, command, _ in commands}) <= 8
