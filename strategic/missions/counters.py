"""What the army asks production for, from what it has met."""

import math

import numpy as np

from strategic.post import Post


def ask_for_counters(post: Post) -> None:
    """Anti-tank against tanks, anti-air against aircraft, and siege guns against towers."""
    field, catalogue, arms = post.field, post.field.catalogue, post.situation.arms
    for squad in post.roster.of("assault", "guard", "reserve"):
        met = field.enemies.within(25, squad.centre).having(catalogue.armed)
        if not len(met):
            continue
        worth = np.bincount(met.kind, catalogue.cost[met.kind], len(catalogue.cost))
        armour = float(worth @ (catalogue.of("vehicle") & ~catalogue.indirect))
        for credits, foot, wheels in (
            (armour, "rocket_soldier", "medium_tank"),
            (float(worth @ catalogue.of("air")), "rocket_soldier", "flak_truck"),
        ):
            role, arm = (foot, "infantry") if "infantry" in arms else (wheels, "vehicle")
            if credits and arm in arms and (kind := field.tech.nearest(role)) is not None:
                have = int((squad.units.kind == kind).sum())
                short = math.ceil(credits * post.config.mix.counter / catalogue.cost[kind]) - have
                if short > 0:
                    post.request(role, have + short, min(0.9, credits / (squad.value + credits)), squad.name, arm)
        guns = int(worth @ catalogue.of("tower") / post.config.mix.towers_for_a_gun)
        if guns and "vehicle" in arms and post.brief.opens("vehicle_weight", "siege"):
            post.request(
                "artillery",
                min(guns, post.config.mix.most_guns),
                1.0 if squad.needs else 0.5,
                squad.name,
                "vehicle",
            )


def ask_for_reach(post: Post) -> None:
    """Aircraft, for a building that the army cannot get at, or cannot find."""
    field, squads = post.field, post.roster.of("assault", "hunt")
    if not squads or (post.situation.cut_off and not post.tally.first_attack_tick):
        return
    largest, bases = max(squads, key=lambda squad: len(squad.units)), field.enemy_bases
    if not len(largest.units):
        return
    if any(squad.phase != "hunting" for squad in squads):
        post.mark("had an objective")
    post.marks.setdefault("had an objective", field.tick)
    offshore = len(bases) and not post.objectives.within_reach(largest, bases).all()
    if offshore or post.since("had an objective") > post.config.detachments.search_ticks:
        post.request("basic_aircraft", post.config.detachments.searchers, 2.0, largest.name)
        if offshore and (post.objectives.standoff(largest, bases.pos).max() < 10):
            post.request("artillery", 2, 1.5, largest.name)
