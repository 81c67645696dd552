"""What is built next, as two prioritised lists: one for each of the yard's queues."""

import math
from collections.abc import Sequence

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.base.economy import ore_per_harvester, wanted_harvesters
from strategic.base.mix import FACTORIES, preferred, usual_mix
from strategic.brief import Brief
from strategic.post import Post
from strategic.treasury import ARM_WEIGHTS
from strategic.tree import Gauge, Limit, do, first_of, gauge, holds, when

_UNSEEN_SHARE = 0.15
"""For each credit of enemy seen, the credits of each common type that are assumed besides."""
_FULL_DEFENCES_TICK = 10_000


def count(role: str) -> Gauge[Post]:
    return Gauge(f"{role.replace('_', ' ')} count", lambda post: post.field.count(role))


def queue_free(name: str) -> Behaviour:
    return holds(Gauge[Post](f"{name.lower()} queue free", lambda post: post.works.free(name)))


def uses(arm: str) -> Behaviour:
    return holds(Gauge[Post](f"{arm} is of use", lambda post: arm in post.situation.arms))


def short_of_share(arm: str) -> Behaviour:
    return holds(Gauge[Post](f"{arm} may grow", lambda post: _may_grow(post, arm)))


def _may_grow(post: Post, arm: str) -> bool:
    arms = post.situation.arms
    return arm in arms and post.works.treasury.lead(arm, arms) < 0.8 * post.config.treasury.lead


def build(role: str, account: str, urgent: bool = False) -> Behaviour:
    def act(post: Post) -> bool:
        kind = post.field.tech.nearest(role)
        return kind is not None and post.works.build(kind, account, urgent)

    return do(act, f"build {role}")


def _unlock(post: Post, roles: Sequence[str], account: str) -> bool:
    kinds = (kind for role in roles if (kind := post.field.tech.nearest(role)) is not None)
    return any((step := post.works.missing_for(kind)) is not None and post.works.build(step, account) for kind in kinds)


def unlock(name: str, roles: Sequence[str], account: str) -> Behaviour | None:
    """Put up whatever these roles still need."""
    return do(lambda post: _unlock(post, roles, account), f"unlock {name}") if roles else None


@gauge
def tick(post: Post) -> float:
    return post.field.tick


@gauge
def spare_power(post: Post) -> float:
    return post.field.state.player.power_provided - post.field.state.player.power_drained


@gauge
def money(post: Post) -> float:
    return post.field.money


@gauge
def storage_used(post: Post) -> float:
    player = post.field.state.player
    return player.resources / player.resource_capacity if player.resource_capacity else 0


@gauge
def best_refinery_yield(post: Post) -> float:
    kind = post.field.tech.nearest("refinery")
    return 0 if kind is None else post.works.refinery_yield(kind)


harvesters_wanted = Gauge(
    "harvesters wanted", wanted_harvesters, "economy_priority, economy.harvesters_low, economy.harvesters_high"
)
ore_for_each = Gauge("ore per harvester", ore_per_harvester)


def _refineries_wanted(post: Post) -> float:
    """Without a factory, a refinery is the only way to get a harvester."""
    field, wanted = post.field, wanted_harvesters(post)
    if field.count("factory"):
        return math.ceil(wanted / post.config.economy.per_refinery)
    return field.count("refinery") + wanted - field.count("harvester")


def serve_requests(post: Post) -> bool:
    asked = sorted((request for request in post.requests if request.urgency >= 1), key=lambda request: -request.urgency)
    return _unlock(post, [request.role for request in asked], "special")


def add_capacity(post: Post) -> bool:
    """Another factory for the weightiest arm that is not ahead of its share."""
    field, config, arms = post.field, post.config.construction, post.situation.arms
    most = {"infantry": config.most_barracks, "vehicle": config.most_factories, "air": 7, "naval": 2}
    for arm in sorted((arm for arm in arms if _may_grow(post, arm)), key=lambda arm: -arms[arm]):
        kind = field.tech.nearest(FACTORIES[arm])
        if (
            kind is not None
            and field.count(FACTORIES[arm]) < most[arm]
            and field.money > field.catalogue.cost[kind] * 0.8
        ):
            return post.works.build(kind, arm)
    return False


def construction(brief: Brief) -> Behaviour:
    refineries = count("refinery")
    refinery_wanted = Gauge("refineries wanted", _refineries_wanted, "economy_priority, economy.per_refinery")
    pads = Gauge[Post](
        "pads wanted",
        lambda post: (post.field.count("air") + 1) / post.config.construction.aircraft_per_pad,
        "construction.aircraft_per_pad",
    )
    tech_tick = brief.by("tech_priority", "construction.tech_tick")
    late_tech = Limit(
        tech_tick.value + brief.config.construction.tech_step_ticks, f"{tech_tick.source}, construction.tech_step_ticks"
    )
    arms = [arm for arm, weight in ARM_WEIGHTS.items() if brief.opens(weight, "arm")]
    basics = [
        role for role in ("medium_tank", "artillery") if "vehicle" in arms and role in usual_mix(brief, "vehicle")
    ]
    elite = [
        role for arm in arms for role in usual_mix(brief, arm) if role in ("shock_trooper", "flamethrower", "tanya")
    ]
    chosen = [
        role
        for arm in sorted(arms, key=lambda arm: -brief.weight(ARM_WEIGHTS[arm]).value)
        for role in preferred(brief, arm)[:2]
    ]
    tech, superweapons = brief.opens("tech_priority", "tech"), brief.opens("superweapon_priority", "superweapon")

    first_factory = {
        arm: when(uses(arm), count(FACTORIES[arm]) < 1, build(FACTORIES[arm], "economy" if arm == "vehicle" else arm))
        for arm in ("vehicle", "naval", "air")
    }

    def later(limit: Limit, branch: Behaviour | None) -> Behaviour | None:
        return branch and when(tick >= limit, branch)

    return when(
        queue_free("Building"),
        first_of(
            "construction",
            when(spare_power < 0, do(lambda post: post.works.build_power("economy", urgent=True), "build power")),
            when(
                refineries < brief.setting("construction.refineries_before_barracks"),
                build("refinery", "economy", True),
            ),
            when(count("barracks") < 1, build("barracks", "infantry", True)),
            when(count("harvester") < 1, count("factory") < 1, build("refinery", "economy", True)),
            when(refineries < 1, build("refinery", "economy", True)),
            when(
                refineries < brief.setting("construction.refineries_before_factory"),
                refineries < refinery_wanted,
                build("refinery", "economy"),
            ),
            *(
                first_factory[arm]
                for arm in sorted(first_factory, key=lambda arm: -brief.weight(ARM_WEIGHTS[arm]).value)
            ),
            do(serve_requests, "unlock what squads ask for"),
            when(
                money > brief.setting("construction.idle_cash"),
                count("barracks") < 2,
                short_of_share("infantry"),
                build("barracks", "infantry"),
            ),
            when(
                count("shipyard") > 0,
                do(lambda post: _unlock(post, ["destroyer", "cruiser"], "naval"), "unlock warships"),
            ),
            when(uses("air"), count("airfield") < pads, build("airfield", "air")),
            unlock("the preferred units", chosen[:1], "tech"),
            when(money > Limit(3 * brief.config.construction.idle_cash, "construction.idle_cash"), do(add_capacity)),
            when(
                refineries < refinery_wanted,
                best_refinery_yield > brief.config.economy.fair_yield / 2,
                build("refinery", "economy"),
            ),
            when(
                ore_for_each < brief.setting("economy.ore_per_harvester"),
                money < brief.setting("economy.plenty"),
                best_refinery_yield > brief.setting("economy.fair_yield"),
                build("refinery", "economy"),
            ),
            when(
                ore_for_each < brief.setting("economy.ore_per_harvester"),
                do(lambda post: _unlock(post, ["mcv"], "economy"), "unlock a new yard"),
            ),
            unlock("the preferred units", chosen, "tech"),
            later(tech_tick, when(count("tech") < 1, build("tech", "tech")) if superweapons else None),
            later(tech_tick, unlock("tanks and artillery", basics, "tech")),
            later(tech_tick, unlock("elite infantry", elite, "tech")),
            later(late_tech, when(count("tech") < 1, build("tech", "tech")) if tech else None),
            when(money > brief.setting("construction.idle_cash"), do(add_capacity)),
        ),
    )


def _towers_wanted(weight: str, setting: str) -> Gauge[Post]:
    def read(post: Post) -> float:
        brief, field = post.brief, post.field
        most: float = brief.setting(setting).value * brief.weight(weight).value ** 2 * (1 + (field.opponents - 1) / 2)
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
    return int(post.field.catalogue.of("air")[list(post.field.enemy_kinds_seen.values())].sum())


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
            when(storage_used > 0.8, build("silo", "economy")),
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
