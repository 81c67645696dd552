"""One short battle that has all that the page shows, in the arena or on OpenRA."""

import pytest

from operational.staff import OfflineStaff
from operational.staff.base import Advice
from stavka import Match
from stavka.match import run, skirmish
from stavka.plugins.loader import STAFFS
from tests.visualiser.matches import Witness

ARMY = ["3tnk"] * 3 + ["jeep"] * 2 + ["arty"] + ["e1"] * 8 + ["e3"] * 2
GREED, SETTINGS, TASKS = 30, 60, 90
"""The ticks of a change of leanings, of a change of settings, and of the orders."""
ORDERS = "no ships; scout the west with 1 ranger; build a radar when we have 9000 credits; build a refinery"
"""There is no money, so the last two never end."""


class Jumpy(OfflineStaff):
    """The first contact brings a doctrine."""

    def advise(self, briefing):
        if briefing.happened("first_contact"):
            return Advice(briefing.doctrine.amended(name="alarmed", aggression=0.9))
        return super().advise(briefing)


class Staged(Witness):
    def observe(self, player, state, commands, change):
        super().observe(player, state, commands, change)
        if state.tick == SETTINGS:
            changes = {"strategic": {"economy": {"per_refinery": 1}}, "tactical": {"fire": {"overkill": 2.5}}}
            player.reconfigure(player.config.changed(changes))

    def an_attack(self):
        """A tick, a unit of a large squad that was then told to attack one of several foes, and that one."""
        return next(
            (tick, command.actor_ids[0], command.target_id)
            for tick, seen in self.seen.items()
            for command in seen.commands
            if command.type == "attack" and tick > TASKS + 60
            for fight in self.recording.moment(tick).fights
            if command.actor_ids[0] in fight["units"] and len(fight["units"]) > 4 and len(fight["foes"]) > 5
        )


def fought(engine, path):
    """The witness of its recording."""
    armies = iter([[*ARMY, "heli", "heli"], ARMY])
    match = Match(
        skirmish=True,
        seed=2,
        map="singles" if engine.name == "openra" else None,
        staff="jumpy",
        settings={"strategic": {"mix": {"large_battle": 200_000}}},  # Or a request for aircraft would come first.
        say=[(GREED, "be greedy"), (TASKS, ORDERS)],
        record=path,
    )
    witness = Staged(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(STAFFS, "jumpy", Jumpy)
        patch.setattr(skirmish, "army", lambda *_: next(armies))
        witness.result = run.play_settled(run.checked(match, engine), engine, [witness])
    assert not witness.result.error and not witness.result.faults
    return witness
