"""What the yard's building queue makes next, as a prioritised list."""

import math
from collections.abc import Sequence

from py_trees.behaviour import Behaviour

from strategic.base.economy import landlocked, ore_per_harvester, wanted_harvesters
from strategic.base.mix import FACTORIES, preferred, usual_mix
from strategic.brief import Brief
from strategic.post import Post
from strategic.treasury import ARM_WEIGHTS
from strategic.tree import Gauge, Limit, do, first_of, gauge, holds, when

_BASICS = ("medium_tank", "artillery")
_ELITE = ("shock_trooper", "flamethrower", "tanya")
_WARSHIPS = ("destroyer", "cruiser")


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
def best_refinery_yield(post: Post) -> float:
    kind = post.field.tech.nearest("refinery")
    return 0 if kind is None else post.works.refinery_yield(kind)


harvesters_wanted = Gauge(
    "harvesters wanted", wanted_harvesters, "economy_priority, economy.harvesters_low, economy.harvesters_high"
)
enemy_next_door = Gauge[Post]("enemy next door", lambda post: post.situation.neighbour is not None, "neighbour.cells")
far_from_the_sea = Gauge[Post]("no yard by the sea", landlocked)
ore_for_each = Gauge("ore per harvester", ore_per_harvester)


def _refineries_wanted(post: Post) -> float:
    """Without a factory, a refinery is the only way to get a harvester."""
    field, wanted = post.field, wanted_harvesters(post)
    if field.count("factory"):
        return math.ceil(wanted / post.config.economy.per_refinery)
    return field.count("refinery") + wanted - field.count("harvester")


refineries_wanted = Gauge("refineries wanted", _refineries_wanted, "economy_priority, economy.per_refinery")
pads_wanted = Gauge[Post](
    "pads wanted",
    lambda post: (post.field.count("air") + 1) / post.config.construction.aircraft_per_pad,
    "construction.aircraft_per_pad",
)


@gauge
def army_value(post: Post) -> float:
    return post.field.army_value


def army_cap(post: Post) -> float:
    """An army that is to sit at home needs no more than would attack."""
    cap = post.config.attention.army_cap
    return min(cap, 1.2 * post.situation.army_needed) if post.situation.awaiting_superweapon else cap


def serve_requests(post: Post) -> bool:
    asked = sorted((request for request in post.requests if request.urgency >= 1), key=lambda request: -request.urgency)
    return _unlock(post, [request.role for request in asked], "special")


def add_capacity(post: Post) -> bool:
    """Another factory for the weightiest arm that is not ahead of its share, while the army may grow."""
    if post.field.army_value >= army_cap(post):
        return False
    field, config, arms = post.field, post.config.construction, post.situation.arms
    most = {
        "infantry": config.most_barracks,
        "vehicle": config.most_factories,
        "air": config.most_airfields,
        "naval": config.most_shipyards,
    }
    for arm in sorted((arm for arm in arms if _may_grow(post, arm)), key=lambda arm: -arms[arm]):
        kind = field.tech.nearest(FACTORIES[arm])
        if (
            kind is not None
            and field.count(FACTORIES[arm]) < most[arm]
            and field.money > field.catalogue.cost[kind] * 0.8
        ):
            return post.works.build(kind, arm)
    return False


def _by_weight(brief: Brief) -> list[str]:
    return sorted(ARM_WEIGHTS, key=lambda arm: -brief.weight(ARM_WEIGHTS[arm]).value)


def _funded(brief: Brief) -> list[str]:
    return [arm for arm in _by_weight(brief) if brief.opens(ARM_WEIGHTS[arm], "arm")]


def _chosen(brief: Brief) -> list[str]:
    """The first two preferred roles of each arm, the weightiest arm first."""
    return [role for arm in _funded(brief) for role in preferred(brief, arm)[:2]]


def _essentials(brief: Brief) -> Behaviour:
    first_refineries = brief.setting("construction.refineries_before_barracks")
    return first_of(
        "essentials",
        when(spare_power < 0, do(lambda post: post.works.build_power("economy", urgent=True), "build power")),
        when(holds(enemy_next_door), count("barracks") < 1, build("barracks", "infantry", urgent=True)),
        when(count("refinery") < first_refineries, build("refinery", "economy", urgent=True)),
        when(count("barracks") < 1, build("barracks", "infantry", urgent=True)),
        when(count("harvester") < 1, count("factory") < 1, build("refinery", "economy", urgent=True)),
        when(count("refinery") < 1, build("refinery", "economy", urgent=True)),
        when(
            count("refinery") < brief.setting("construction.refineries_before_factory"),
            count("refinery") < refineries_wanted,
            build("refinery", "economy"),
        ),
    )


def _factories(brief: Brief) -> Behaviour:
    idle = brief.setting("construction.idle_cash")
    accounts = {"vehicle": "economy", "naval": "naval", "air": "air"}
    return first_of(
        "factories",
        *(
            when(uses(arm), count(FACTORIES[arm]) < 1, build(FACTORIES[arm], accounts[arm]))
            for arm in _by_weight(brief)
            if arm in accounts
        ),
        when(holds(far_from_the_sea), do(lambda post: _unlock(post, ["mcv"], "economy"), "unlock a yard by the sea")),
        do(serve_requests, "unlock what squads ask for"),
        when(money > idle, count("barracks") < 2, short_of_share("infantry"), build("barracks", "infantry")),
        when(
            count("shipyard") > 0,
            None if brief.opens("naval_weight", "arm") else money > Limit(3 * idle.value, idle.source),
            do(lambda post: _unlock(post, _WARSHIPS, "naval"), "unlock warships"),
        ),
        when(uses("air"), count("airfield") < pads_wanted, build("airfield", "air")),
        unlock("the leading unit", _chosen(brief)[:1], "tech"),
        when(money > Limit(3 * idle.value, idle.source), do(add_capacity)),
    )


def _growth(brief: Brief) -> Behaviour:
    fair, scarce = brief.setting("economy.fair_yield"), brief.setting("economy.ore_per_harvester")
    return first_of(
        "growth",
        when(
            count("refinery") < refineries_wanted,
            best_refinery_yield > Limit(fair.value / 2, fair.source),
            build("refinery", "economy"),
        ),
        when(
            ore_for_each < scarce,
            first_of(
                "fresh ore",
                when(money < brief.setting("economy.plenty"), best_refinery_yield > fair, build("refinery", "economy")),
                unlock("a new yard", ["mcv"], "economy"),
            ),
        ),
    )


def _technology(brief: Brief) -> Behaviour:
    start = brief.by("tech_priority", "construction.tech_tick")
    late = Limit(
        start.value + brief.config.construction.tech_step_ticks, f"{start.source}, construction.tech_step_ticks"
    )
    mix = [role for arm in _funded(brief) for role in usual_mix(brief, arm)]
    superweapons, centre = brief.opens("superweapon_priority", "superweapon"), brief.opens("tech_priority", "tech")
    return when(
        tick >= start,
        first_of(
            "technology",
            when(count("tech") < 1, build("tech", "tech")) if superweapons else None,
            unlock("tanks and artillery", [role for role in mix if role in _BASICS], "tech"),
            unlock("elite infantry", [role for role in mix if role in _ELITE], "tech"),
            when(tick >= late, count("tech") < 1, build("tech", "tech")) if centre else None,
        ),
    )


def construction(brief: Brief) -> Behaviour:
    return when(
        queue_free("Building"),
        first_of(
            "construction",
            _essentials(brief),
            _factories(brief),
            _growth(brief),
            unlock("the preferred units", _chosen(brief), "tech"),
            _technology(brief),
            when(money > brief.setting("construction.idle_cash"), do(add_capacity)),
        ),
    )
