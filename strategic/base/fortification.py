"""What the yard's defence queue makes next: towers, silos and superweapons."""

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.base.construction import build, count, queue_free
from strategic.brief import Brief
from strategic.post import Post
from strategic.tree import Gauge, do, first_of, gauge, holds, when

_UNSEEN_SHARE = 0.15
"""For each credit of enemy seen, the credits of each common type that are assumed besides."""
_FULL_DEFENCES_TICK = 10_000


@gauge
def storage_used(post: Post) -> float:
    player = post.field.state.player
    return player.resources / player.resource_capacity if player.resource_capacity else 0


def _towers_wanted(weight: str, setting: str) -> Gauge[Post]:
    def read(post: Post) -> float:
        brief, field = post.brief, post.field
        most: float = brief.setting(setting).value * brief.weight(weight).value ** 2 * (1 + post.situation.rivals) / 2
        return int(most * min(2, field.tick / _FULL_DEFENCES_TICK))

    return Gauge("wanted", read, f"{weight}, {setting}")


def build_tower(post: Post) -> bool:
    """The kind that adds most against what the enemy has shown, given the towers that stand."""
    field, catalogue = post.field, post.field.catalogue
    kinds = [kind for kind in field.tech.kinds("tower") if post.works.buildable(kind)]
    ground = catalogue.of("infantry", "vehicle") & catalogue.armed & (catalogue.cost > 50)
    seen = np.bincount(np.fromiter(field.enemy_kinds_seen.values(), np.int64), minlength=len(ground))
    worth = ground * seen * catalogue.cost
    worth = worth + (worth.sum() + 1) * catalogue.of("rifleman", "medium_tank") * (catalogue.cost > 50) * _UNSEEN_SHARE
    harm = catalogue.dps * catalogue.cost / catalogue.hp
    standing = (field.counts * catalogue.of("tower")) @ harm + 0.5
    best = max(kinds, key=lambda kind: worth @ np.log1p(harm[kind] / standing) / catalogue.cost[kind], default=None)
    return best is not None and post.works.build(best, "defence")


def build_superweapon(post: Post) -> bool:
    """The nuke first."""
    field, types = post.field, post.field.catalogue.types
    kinds = sorted(field.tech.kinds("superweapon"), key=lambda kind: types[kind].powers[0].kind != "nuke")
    return any(
        post.works.buildable(kind) and post.works.build(kind, "tech", post.situation.awaiting_superweapon)
        for kind in kinds
    )


@gauge
def enemy_aircraft_seen(post: Post) -> float:
    return post.field.ever_seen(post.field.catalogue.of("air"))


def fortification(brief: Brief) -> Behaviour:
    alarm = Gauge[Post]("base outmatched", lambda post: post.situation.alarm)
    towers = _towers_wanted("ground_defense_priority", "construction.towers")
    flak = _towers_wanted("air_defense_priority", "construction.anti_air_towers")
    ground, air = brief.opens("ground_defense_priority", "towers"), brief.opens("air_defense_priority", "towers")
    return when(
        queue_free("Defense"),
        first_of(
            "fortification",
            when(holds(alarm), do(build_tower)) if ground else None,
            when(storage_used > brief.setting("economy.silo_share"), build("silo", "economy")),
            do(build_superweapon) if brief.opens("superweapon_priority", "superweapon") else None,
            when(count("tower") < towers, do(build_tower)) if ground else None,
            when(count("anti_air_tower") < flak, build("anti_air_tower", "defence")) if air else None,
            when(
                count("anti_air_tower") < 2,
                count("radar") > 0,
                enemy_aircraft_seen > 1,
                build("anti_air_tower", "defence"),
            )
            if air
            else None,
        ),
    )
