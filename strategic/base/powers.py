"""Support powers, aimed at the most value and never at our own forces."""

from collections.abc import Callable

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import cell_of, gaps, toward
from bridge.commands import SupportPower
from strategic.post import Post

Aim = tuple[complex, complex | None]
"""Where, and for the Chronosphere, from where."""

_BLAST = 2.5
_FIELD = 1.5
"""The radius, in cells, of the Iron Curtain and the Chronosphere."""
_FIGHTING, _REAR = 7.0, 20.0


def _richest(post: Post, targets: Actors, radius: float, clear_of: Actors, clearance: float) -> tuple[complex, float]:
    """The centre that catches most credits of targets with none of `clear_of` near, and the credits."""
    if not len(targets):
        return 0j, 0.0
    caught = (gaps(targets.pos, targets.pos) <= radius) @ post.field.catalogue.cost[targets.kind]
    caught *= gaps(targets.pos, clear_of.pos).min(axis=1, initial=np.inf) > clearance
    return complex(targets.pos[caught.argmax()]), float(caught.max())


def _nuke(post: Post) -> Aim | None:
    """At a rich enough target. Failing that for long, at the enemy's spawn point or the best that is known."""
    field, radius = post.field, post.config.powers.nuke_radius
    place, caught = _richest(post, field.recent(100), radius, field.everyone + field.allies, 2.5 * radius)
    if caught >= post.brief.by("superweapon_priority", "powers.nuke").value:
        return place, None
    if post.since("nuke ready") <= post.config.powers.held_ticks:
        return None
    spawns = post.situation.enemy_spawns
    sure = len(spawns) == field.opponents
    clear = gaps(spawns, (field.everyone + field.allies).pos).min(axis=1, initial=np.inf) > 2.5 * radius
    if sure and len(unseen := spawns[clear & ~field.explored(spawns)]):
        return complex(unseen[0]), None
    return (place, None) if caught and len(field.enemy_bases.within(radius, place)) else None


def _airstrike(post: Post) -> Aim | None:
    field, call = post.field, post.open_call()
    targets = field.recent(50).having(~field.catalogue.of("air"))
    if call is not None:
        targets = targets.within(12, call)
    elif post.since("airstrike ready") < post.config.powers.held_ticks:
        return None
    place, caught = _richest(post, targets, _BLAST, field.everyone + field.allies, 3 * _BLAST)
    return (place, None) if caught >= post.config.powers.strike else None


def _recon(post: Post) -> Aim | None:
    field = post.field
    places = np.append(post.situation.enemy_spawns, post.situation.enemy)
    return complex(places[field.memory.last_seen[field.land.indices(places)].argmin()]), None


def _paratroopers(post: Post) -> Aim | None:
    """Behind the leading assault, or else by the least guarded enemy building."""
    field, land = post.field, post.field.land
    if assaults := post.roster.of("assault"):
        return land.snap(toward(assaults[0].centre, post.situation.home, 4)), None
    bases = field.enemy_bases
    if not len(bases):
        return None
    danger = field.danger.sum(axis=2).ravel()[land.indices(bases.pos)]
    return land.snap(toward(complex(bases.pos[danger.argmin()]), post.situation.enemy, -3)), None


def _tanks(post: Post) -> Actors:
    catalogue = post.field.catalogue
    return post.field.units.having(catalogue.of("vehicle") & catalogue.armed & ~catalogue.indirect)


def _thickest(post: Post, tanks: Actors) -> complex | None:
    """Clear of enemies, who would gain by it too, and of demolition trucks, which would go off."""
    field = post.field
    spared = field.in_sight + field.units.having(field.catalogue.of("demo_truck"))
    place, caught = _richest(post, tanks, _FIELD, spared, _FIELD + 0.5)
    return place if caught >= post.config.powers.strike else None


def _shield(post: Post) -> Aim | None:
    tanks, armed = _tanks(post), post.field.in_sight.having(post.field.catalogue.armed)
    place = _thickest(post, tanks[gaps(tanks.pos, armed.pos).min(axis=1, initial=np.inf) < _FIGHTING])
    return None if place is None else (place, None)


def _chronoshift(post: Post) -> Aim | None:
    """Armour from the rear, to a squad that calls for support or is at the enemy's buildings."""
    front = post.open_call() or next(
        (squad.centre for squad in post.roster.of("assault") if len(squad.units) and len(squad.foes)), None
    )
    if front is None:
        return None
    tanks = _tanks(post)
    source = _thickest(post, tanks[np.abs(tanks.pos - front) > _REAR])
    return None if source is None else (post.field.land.snap(toward(front, source, 3)), source)


_AIMS: dict[str, Callable[[Post], Aim | None]] = {
    "nuke": _nuke,
    "airstrike": _airstrike,
    "recon": _recon,
    "paratroopers": _paratroopers,
    "shield": _shield,
    "chronoshift": _chronoshift,
}


def fire(post: Post, kinds: tuple[str, ...]) -> bool:
    """Use each ready power of these kinds that has a target worth it."""
    field, fired = post.field, False
    for power in field.state.support_powers:
        kind = field.catalogue.power_kinds.get(power.key, "")
        if kind not in kinds:
            continue
        if not power.ready:
            post.mark(f"{kind} ready")
        elif post.due(f"aimed {power.key}", 48) and (aim := _AIMS[kind](post)):
            (x, y), (from_x, from_y) = cell_of(aim[0]), cell_of(aim[1]) if aim[1] else (None, None)
            post.orders.send(SupportPower(power_key=power.key, x=x, y=y, from_x=from_x, from_y=from_y))
            post.tally.powers_used[kind] += 1
            fired = True
    return fired
