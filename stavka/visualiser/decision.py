"""Presents the scorer's recorded decision for a unit, beside the options that it rejected."""

import math
from functools import cache

from battlefield.arrays import cell_of
from groundwork.bundled import bundled
from stavka.recording.frames import Moment
from stavka.recording.schema import FightNote, ScoreNote, Table
from tactical.explain import Explanation, Option
from tactical.weights import REGISTRIES

_SHOWN_TARGETS = 5
_SCORE_TOLERANCE = 1e-3
"""A recomputed score agrees with the recorded one if it is within this share of it."""
_PENALTY_VERBS = ("Avoid", "Shun", "Put off")
_AT_A_TARGET, _AT_A_TILE = ("attack", "shell", "demolish"), ("move", "follow", "shell")


@cache
def _captions() -> Table:
    return bundled("captions")


def caption(section: str, name: str, settings: Table) -> Table:
    """Say what high and low values of a term mean.

    For a plugin's term, this is inferred from its docstring's first word.
    """
    reason = REGISTRIES[section][name].reason if name in REGISTRIES[section] else ""
    words = name.replace("_", " ")
    plain = [f"little {words}", f"more {words}"] if reason.startswith(_PENALTY_VERBS) else [words, f"less {words}"]
    high, low = _captions().get(section, {}).get(name, plain)
    weights = settings.get(section)
    return {
        "high": high,
        "low": low,
        "reason": reason,
        "weight": weights.get(name) if isinstance(weights, dict) else None,
    }


def _recorded_score(scores: ScoreNote | None, unit: int) -> Table | None:
    if not scores or unit not in scores["units"]:
        return None
    row = scores["units"].index(unit)
    return {"score": scores["scores"][row], "terms": dict(zip(scores["names"], scores["terms"][row], strict=False))}


def recorded(fight: FightNote, unit: int) -> Table:
    """Return the decision as recorded, with nothing recomputed. `footing` explains why the unit moves or stays."""
    row = fight["units"].index(unit)
    act, appeals = fight["acts"][row], {name: by_unit[row] for name, by_unit in fight["manoeuvres"].items()}
    winner = dict(enumerate(appeals)).get(fight["taken"][row], "") if "taken" in fight else ""
    best_tile, own = _recorded_score(fight.get("tile_scores"), unit), None
    if best_tile:
        own = fight["own_tiles"][fight["tile_scores"]["units"].index(unit)]
    if unit in fight["striding"]:
        footing = "stride"
    elif best_tile:
        footing = "own_tile" if own is not None and own >= best_tile["score"] else "best_tile"
    elif act == "move" and winner in ("fire", "strike", "wait"):
        footing = "unseen"
    else:
        footing = "named" if act in ("move", "follow") else "no_step"
    return {
        "recorded": True,
        "act": act,
        "manoeuvre": winner,
        "manoeuvres": {name: appeal for name, appeal in appeals.items() if appeal},
        "target": fight["targets"][row] or None,
        "fires": act in _AT_A_TARGET,
        "tile": (fight["x"][row], fight["y"][row]) if act in _AT_A_TILE else None,
        "footing": footing,
        "target_score": _recorded_score(fight.get("target_scores"), unit),
        "tile_score": best_tile,
        "own_score": own,
    }


def _recomputed_option(option: Option) -> Table:
    return {"id": option.target_id, "cell": option.cell, "score": option.score, "terms": option.terms, "afresh": True}


def _with_chosen(options: list[Table], key: str, chosen: object, kept: Table | None) -> tuple[list[Table], bool]:
    """Mark the chosen option, using its recorded figures if any. Also returns whether the recomputed figures agree."""
    twin = next((option for option in options if option[key] == chosen), None)
    agrees = not kept or (twin is not None and math.isclose(twin["score"], kept["score"], rel_tol=_SCORE_TOLERANCE))
    if not twin and kept and chosen:
        options = [twin := {key: chosen}, *options]
    if twin:
        twin.update({"chosen": True} | (kept | {"afresh": False} if kept else {}))
    return options, agrees


def with_options(decision: Table, again: Explanation | None, then: Moment, unit: int, settings: Table) -> Table:
    """Add the `targets` and `tiles` recomputed in `again`. The option marked as chosen is always the recorded one."""
    targets, same_target = _with_chosen(
        [*map(_recomputed_option, again.targets if again else ())],
        "id",
        decision["target"],
        decision.get("target_score"),
    )
    targets = [one | {"rank": rank} for rank, one in enumerate(targets, 1) if rank <= _SHOWN_TARGETS or "chosen" in one]
    units = then.actors["units"]
    here = complex(units.pos[units.ids.index(unit)]) if unit in units.ids else 0j
    own, same_tile = cell_of(here), True
    tiles: list[Table] = []
    if decision.get("tile_score") or not decision["recorded"]:
        taken = {"own_tile": own, "stride": None}.get(decision["footing"], decision["tile"])
        kept = decision["tile_score"] if decision["recorded"] and taken else None
        tiles, same_tile = _with_chosen([*map(_recomputed_option, again.tiles if again else ())], "cell", taken, kept)
    named = {"manoeuvre": [decision["manoeuvres"]]}
    named |= {section: [one["terms"] for one in options] for section, options in (("target", targets), ("tile", tiles))}
    captions = {
        section: {name: caption(section, name, settings) for names in lists for name in names}
        for section, lists in named.items()
    }
    kinds = dict(zip(then.actors["enemies"].ids, then.actors["enemies"].kind.tolist(), strict=True))
    return decision | {
        "tick": then.tick,
        "own": own,
        "targets": [one | {"kind": kinds.get(one["id"])} for one in targets],
        "target_kind": kinds.get(decision["target"]),
        "tiles": tiles,
        "captions": captions,
        "differs": again is not None and not (same_target and same_tile),
    }
