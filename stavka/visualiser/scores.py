"""Recomputes what a recording does not hold: the scores of rejected options, threat and avenues."""

from dataclasses import fields
from typing import Any

import numpy as np
from pydantic import ValidationError

from battlefield.arrays import centre_of
from battlefield.field import Battlefield
from bridge.messages import Hello
from groundwork.bundled import bundled
from stavka.config.migrations import REMOVED
from stavka.config.model import model_of
from stavka.recording.frames import Moment
from stavka.recording.schema import FightNote, SquadState, Table, place, workable
from tactical.config import TacticalConfig
from tactical.decide import Decisions, MoveInProgress
from tactical.explain import Explanation, explain
from tactical.fight import Fight, Intent, foes_of
from tactical.weights import REGISTRIES

_MOST_ACTORS = 3000


def tactics_from(recorded: Table) -> tuple[TacticalConfig, list[str]]:
    """The recorded settings that this release knows, and the names of the recorded terms that it lacks.

    A plugin's term that the match did not have is switched off, and any other setting takes its default.
    """
    model: Any = model_of("tactical")
    defaults = bundled("tactical")
    table: Table = model.model_validate(defaults).model_dump()
    missing = []
    for section, registry in REGISTRIES.items():
        table[section] = dict.fromkeys(registry, 0.0) | defaults[section]
        used = [name for name, weight in recorded.get(section, {}).items() if weight]
        missing += [name for name in used if name not in registry and ("tactical", section, name) not in REMOVED]
    for section, settings in table.items():
        for key in settings.keys() & recorded.get(section, {}).keys():
            default, settings[key] = settings[key], recorded[section][key]
            try:
                model.model_fields[section].annotation.model_validate(settings)
            except ValidationError:
                settings[key] = default
    return model.model_validate(table), missing


def _intent(recorded: Table) -> Intent:
    known: Table = {key.name: recorded[key.name] for key in fields(Intent) if key.name in recorded}
    known |= {key: complex(*known[key]) for key in ("objective", "front", "wall", "aim") if known.get(key)}
    known["risk"] = float(known.get("risk", "inf"))
    return Intent(**known)


def _moves_in_progress(fight: FightNote | None) -> dict[int, MoveInProgress]:
    rows = [fight["units"].index(unit) for unit in fight["striding"]] if fight else []
    return {row: MoveInProgress(centre_of(fight["x"][row], fight["y"][row]), 0) for row in rows if fight}


class Scorer:
    def __init__(self, hello: Hello) -> None:
        self._field = Battlefield(workable(hello))

    def unit(self, moment: Moment, squad: SquadState, unit: int, config: TacticalConfig) -> Explanation | None:
        """Score a unit's options. Returns None if no enemy is near enough."""
        field = self._restored(moment)
        fight = next((fight for fight in moment.fights if unit in fight["units"]), None)
        members = dict.fromkeys(fight["units"] if fight else squad["members"])
        ours = field.units[[field.row[member] for member in members if member in field.row]]
        foes = field.enemies[np.isin(field.enemies.id, fight["foes"])] if fight else foes_of(field, ours, config)
        if not len(foes):
            return None
        intent = _intent(squad["intent"] or {"objective": squad["objective"] or place(ours.pos.mean())})
        decisions = Decisions(Fight(field, ours, foes, intent, config), _moves_in_progress(fight))
        if decisions.faults:
            raise ValueError(decisions.faults[0].strip().splitlines()[-1])
        return explain(decisions, unit, most_targets=len(foes))

    def threat(self, moment: Moment, unit: int) -> list[Any]:
        """Return the damage a tick that each cell could receive: for this unit, or else for the most vulnerable land
        unit.
        """
        field = self._restored(moment)
        kinds = field.units.kind[field.units.id == unit]
        layers = field.threats.layer[kinds if len(kinds) else field.catalogue.of("infantry", "vehicle")]
        grid = field.danger[:, :, np.unique(layers)].max(axis=2).ravel()
        cells = np.flatnonzero(grid)
        return [cells.tolist(), np.ceil(grid[cells]).tolist()]

    def avenues(self, moment: Moment) -> list[list[tuple[float, float]]]:
        goal = complex(*moment.outlook["enemy"])
        return [[place(point) for point in avenue.path[::2].tolist()] for avenue in self._field.avenues(goal)]

    def _restored(self, moment: Moment) -> Battlefield:
        actors = moment.actors
        if sum(map(len, actors.values())) > _MOST_ACTORS:
            raise ValueError(f"there are more than {_MOST_ACTORS} actors")
        self._field.restore(moment.tick, actors["units"], actors["buildings"], actors["enemies"])
        self._field.allies = actors["allies"]
        return self._field
