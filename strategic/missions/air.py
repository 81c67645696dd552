"""Aircraft: strikes that keep clear of anti-air, full rearming between them, and scrambling to defend."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, AMMO, RESUPPLY, Actors
from battlefield.arrays import Floats, nearest
from bridge.commands import Attack, Move, ReturnToBase
from strategic.brief import Brief
from strategic.missions.drill import size
from strategic.missions.registry import Mission, register
from strategic.orders import COMBAT, ESCAPE
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import Gauge, Limit, do, first_of, gauge, holds, when

_ROLES = ("basic_aircraft", "advanced_aircraft")
_SAMPLES = np.linspace(0, 1, 12)
_OVER_TARGET_TICKS = 70


@dataclass
class _Sortie:
    quarry: int = 0
    """The id of the enemy that the wing is after."""


def recruit(post: Post) -> None:
    """The dry go to the pads. The armed join a wing at home, or the share that is kept for calls for support."""
    field, roster = post.field, post.roster
    planes = field.units.having(field.catalogue.of(*_ROLES))
    if not len(planes):
        return
    ammo, full = planes.column(AMMO), field.catalogue.ammo[planes.kind]
    for plane, left, most, activity in zip(
        planes.ids, ammo.tolist(), full.tolist(), planes.column(ACTIVITY).tolist(), strict=True
    ):
        mission = roster.owner[plane].mission if plane in roster.owner else "rearm"
        if left == 0 or (left < most and activity == RESUPPLY):
            if mission != "rearm" or plane not in roster.owner:
                roster.join("rearm", [plane])
        elif mission == "rearm" and (left < 0 or left == most or not field.count("airfield")):
            held = sum(len(squad.members) for squad in roster.of("air support"))
            kept = bool(roster.of("assault")) and held < int(len(planes) * post.config.offensive.held_back)
            waiting = [squad for squad in roster.of("air support" if kept else "air") if squad.phase != "striking"]
            roster.assign([plane], waiting[0]) if waiting else roster.form("air support" if kept else "air", [plane])


def _risk(squad: Squad, targets: Actors) -> Floats:
    """By target, the share of the wing's health that the flight there and the attack may cost."""
    field, kind = squad.field, squad.units.kind[0]
    line = squad.centre + (targets.pos[:, None] - squad.centre) * _SAMPLES
    danger = field.threats.at(field.danger, line, kind)
    flight = np.abs(targets.pos - squad.centre) / field.catalogue.speed[kind]
    risk: Floats = (danger.mean(axis=1) * flight + danger[:, -1] * _OVER_TARGET_TICKS) / squad.units.hp.sum()
    return risk


def _strike(squad: Squad, targets: Actors, nerve: float = 1.0) -> bool:
    """Attack the target that gives most for the risk. False if none is safe enough."""
    field, catalogue = squad.field, squad.field.catalogue
    fire = catalogue.dps[squad.units.kind][:, targets.kind].sum(axis=0)
    targets, fire = targets[fire > 0], fire[fire > 0]
    if not len(targets):
        return False
    risk = _risk(squad, targets)
    harm = np.minimum(1, fire * 150 / targets.hp.clip(1)) * catalogue.cost[targets.kind]
    harm *= (1 + catalogue.vital[targets.kind] / 2) * (1 + (catalogue.dps[targets.kind, squad.units.kind[0]] > 0))
    scores = (
        harm
        * (risk < nerve * squad.config.detachments.air_risk)
        / (0.1 + risk)
        / (12 + np.abs(targets.pos - squad.centre))
    )
    sortie = squad.notes(_Sortie)
    scores *= 1 + (targets.id == sortie.quarry)
    if not scores.any():
        return False
    best = int(scores.argmax())
    squad.objective, sortie.quarry = complex(targets.pos[best]), int(targets.id[best])
    squad.enter("striking")
    if sortie.quarry in field.in_sight.id:
        squad.post.orders.tell(squad.units.ids, Attack, COMBAT, target_id=sortie.quarry)
        if squad.post.tally.first_attack_tick is None and catalogue.fixed[targets.kind[best]]:
            squad.post.tally.first_attack_tick = field.tick
    else:
        squad.post.orders.go(squad.units.ids, Move, squad.objective)
    return True


def strike(squad: Squad) -> bool:
    """Soften the offensive's region first, if anything there can be got at."""
    field, region = squad.field, squad.post.objectives.region
    targets = field.recent(100).having(~field.catalogue.of("wall", "mine"))
    planned = squad.post.objectives.status and _strike(squad, targets[field.regions.at(targets.pos) == region])
    return bool(planned) or _strike(squad, targets, 1 if len(field.enemy_bases) > 2 else 3)


def scramble(squad: Squad) -> bool:
    return _strike(squad, squad.post.situation.intruders, 1.5)


def answer_a_call(squad: Squad) -> bool:
    call = squad.post.open_call()
    return call is not None and _strike(squad, squad.field.recent(50).within(12, call), 2)


def search(squad: Squad) -> bool:
    """Only while no enemy building is known, and never through known anti-air."""
    field, post = squad.field, squad.post
    if len(field.enemy_bases):
        return False
    seen = squad.objective is None or field.memory.visible[field.land.index(squad.objective)]
    if seen or squad.phase != "searching":
        spawns = post.objectives.unexplored_spawns()
        squad.objective = (
            complex(spawns[nearest(spawns, squad.centre)]) if len(spawns) else post.objectives.unsearched(squad)
        )
        squad.enter("searching")
    assert squad.objective is not None
    if field.threats.at(field.danger, squad.units.pos, squad.units.kind).any():
        return False
    post.orders.go(squad.units.ids, Move, squad.objective)
    return True


def go_home(squad: Squad) -> None:
    """With anything spent, rearm before the next sortie."""
    field, post, units = squad.field, squad.post, squad.units
    squad.enter("waiting")
    spent = (
        (units.column(AMMO) >= 0)
        & (units.column(AMMO) < field.catalogue.ammo[units.kind])
        & bool(field.count("airfield"))
    )
    away = np.abs(units.pos - post.situation.home) > 14
    post.orders.go(units.id[away & ~spent].tolist(), Move, post.situation.home, ESCAPE)
    post.roster.join("rearm", units.id[spent].tolist())
    for other in post.roster.of(squad.mission):
        if other.number < squad.number and other.phase == "waiting":
            post.roster.assign(list(squad.members), other)
    if squad.mission == "air support" and not post.roster.of("assault"):
        squad.become("air")


@gauge
def intruders(squad: Squad) -> float:
    return len(squad.post.situation.intruders)


def _scramble(brief: Brief) -> Behaviour:
    least = Limit(round(6 - 5 * brief.doctrine.air_defense_priority), "air_defense_priority")
    return when(intruders >= least, do(scramble))


def _group_size(squad: Squad) -> float:
    """A wing that is out fights on, and the search for the last buildings waits for nobody."""
    mopping_up = "air" not in squad.post.situation.arms or squad.post.roster.of("hunt")
    return 1 if squad.phase == "striking" or mopping_up else squad.post.brief.doctrine.air_attack_group_size


def air_tree(brief: Brief) -> Behaviour:
    group = Gauge("group size", _group_size, "air_attack_group_size")
    return first_of("air", _scramble(brief), when(size >= group, do(strike)), do(search), do(go_home))


def support_tree(brief: Brief) -> Behaviour:
    return first_of("air support", do(answer_a_call), _scramble(brief), do(go_home))


def rearm(squad: Squad) -> None:
    units = squad.units
    squad.post.orders.tell(units.id[units.column(ACTIVITY) != RESUPPLY].tolist(), ReturnToBase, ESCAPE)


def _flies(brief: Brief) -> bool:
    return brief.opens("air_weight", "arm")


register(Mission("air", air_tree, recruit, _flies, _ROLES, 20))
register(Mission("air support", support_tree, gate=_flies, rank=21))
register(Mission("rearm", lambda brief: first_of("rearm", when(holds(size), do(rearm))), gate=_flies, rank=22))
