"""The base tree: construction, each production queue, harvesting and upkeep, side by side."""

from py_trees.behaviour import Behaviour

from bridge.commands import RepairBuilding, SetRally
from strategic.base import powers
from strategic.base.construction import (
    army_cap,
    army_value,
    construction,
    count,
    far_from_the_sea,
    harvesters_wanted,
    ore_for_each,
    queue_free,
    uses,
)
from strategic.base.economy import deploy, expansion_site
from strategic.base.fortification import fortification
from strategic.base.harvesting import Harvesting
from strategic.base.mix import QUEUES, next_unit
from strategic.brief import Brief
from strategic.post import Post
from strategic.tree import Gauge, do, first_of, gauge, holds, side_by_side, when

_REPAIR_RESERVE = 50


def train(role: str, account: str, urgent: bool = False) -> Behaviour:
    def act(post: Post) -> bool:
        kind = post.field.tech.nearest(role)
        return kind is not None and post.works.wish(kind, account, urgent)

    return do(act, f"train {role}")


def coming(role: str) -> Gauge[Post]:
    return Gauge(f"{role} count", lambda post: post.works.coming(role))


def _serve_request(post: Post, queue: str) -> bool:
    field, works = post.field, post.works
    for request in sorted(post.requests, key=lambda request: -request.urgency):
        kind = field.tech.nearest(request.role)
        if kind is not None and field.catalogue.types[kind].queue == queue:
            short = field.counts[kind] + works.queued(kind) < request.count
            if short and works.wish(kind, request.account):
                return True
    return False


def _train_mix(post: Post, arm: str) -> bool:
    kind = next_unit(post, arm)
    return kind is not None and post.works.wish(kind, arm)


def _lead_allowed(post: Post) -> float:
    """One arm does not eat what is meant for another that has no factory yet, unless the base is in danger."""
    return post.config.treasury.lead * (1 + 4 * post.situation.alarm) + max(
        0, post.field.money - post.config.treasury.hoard
    )


@gauge
def room_to_expand(post: Post) -> float:
    """Whether there is a field for another yard, and the last yard has had time to put up its refinery."""
    return post.since("expanded") > post.config.economy.settling_ticks and expansion_site(post) is not None


def production(brief: Brief, arm: str) -> Behaviour:
    queue, harvesters = QUEUES[arm], coming("harvester")
    served = Gauge[Post](
        "harvesters served",
        lambda post: post.field.count("refinery") * (post.config.economy.per_refinery + 0.5),
        "economy.per_refinery",
    )
    lead = Gauge[Post]("lead over its share", lambda post: post.works.treasury.lead(arm, post.situation.arms))
    economy = [
        when(harvesters < 2, train("harvester", "economy", urgent=True)),
        when(count("yard") < 1, coming("mcv") < 1, train("mcv", "economy")),
        when(coming("mcv") < 1, holds(far_from_the_sea), train("mcv", "economy", urgent=True)),
        when(
            ore_for_each < brief.setting("economy.ore_per_harvester"),
            coming("mcv") < 1,
            holds(room_to_expand),
            train("mcv", "economy"),
        ),
        when(harvesters < harvesters_wanted, harvesters < served, train("harvester", "economy")),
    ]
    return when(
        queue_free(queue),
        first_of(
            f"{arm} production",
            *(economy if arm == "vehicle" else []),
            do(lambda post: _serve_request(post, queue), "serve the most urgent request"),
            when(
                uses(arm),
                army_value < Gauge("army cap", army_cap, "attention.army_cap, assault.await_superweapon"),
                lead < Gauge("lead allowed", _lead_allowed, "treasury.lead"),
                do(lambda post: _train_mix(post, arm), "train the mix"),
            ),
        ),
    )


def repair_buildings(post: Post) -> bool:
    """The order is a toggle, so where the game does not say what is under repair, it is given once for each wound."""
    field, health, acted = post.field, post.config.construction.repair_health, False
    for building in field.state.buildings:
        if building.hp == building.max_hp:
            post.marks.pop(f"repair {building.id}", None)
        elif building.hp < health * building.max_hp and not building.repairing and field.money > _REPAIR_RESERVE:
            kind = field.catalogue.kind.get(building.type)
            mendable = kind is not None and "self_repair" in field.catalogue.types[kind].abilities
            if mendable and post.due(f"repair {building.id}", 60 if field.hello.protocol else 3000):
                post.orders.send(RepairBuilding(actor_id=building.id))
                acted = True
    return acted


def set_rally_points(post: Post) -> bool:
    if not post.due("rally points", 120):
        return False
    field = post.field
    x, y = int(post.situation.rally.real), int(post.situation.rally.imag)
    factories = field.buildings.having(field.catalogue.of("barracks")).ids
    if moved := [factory for factory in factories if post.due(f"rally {factory} {x} {y}", 10**9)]:
        post.orders.send(SetRally(actor_ids=tuple(moved), x=x, y=y))
    return True


def base_tree(brief: Brief) -> Behaviour:
    harvesting = Harvesting()
    air_powers = ("recon", "paratroopers", "airstrike") if brief.opens("air_weight", "arm") else ()
    kinds = (*air_powers, "nuke", "shield", "chronoshift")
    return side_by_side(
        "base",
        do(lambda post: post.works.place(), "place finished buildings"),
        construction(brief),
        fortification(brief),
        *(production(brief, arm) for arm in QUEUES),
        do(lambda post: post.works.settle(), "treasury"),
        when(count("mcv") > 0, do(deploy)),
        when(
            holds(Gauge[Post]("time for upkeep", lambda post: post.due("upkeep", 36))),
            side_by_side(
                "upkeep",
                do(harvesting.flee, "harvesters flee"),
                do(harvesting.resume, "harvesters find ore"),
                do(lambda post: post.due("fields", 144) and harvesting.move_on(post), "harvesters leave bare fields"),
                do(repair_buildings),
                do(set_rally_points),
                do(lambda post: powers.fire(post, kinds), "use powers"),
            ),
        ),
    )
