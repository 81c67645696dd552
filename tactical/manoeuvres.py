"""The manoeuvres. Each returns its appeal to every unit and what the unit would do, or None if it suits no unit."""

import numpy as np

from battlefield.actors import ACTIVITY, HURT, IDLE, RELOAD
from battlefield.arrays import TINY, Floats, Mask, gaps
from battlefield.threat import LAYERS
from tactical.expected_damage import expected_damage
from tactical.fight import AT_FRONT_CELLS, FAR_CELLS, Fight
from tactical.registry import Act, Proposal, manoeuvre

_SHELL_SPLASH_CELLS = 0.3  # A blast that spreads further than this hits a whole cell of soldiers.
_EXPOSED_MARGIN_CELLS = 1.0  # With a smaller margin, a unit is as good as within the enemy's reach.
_TOWER_MARGIN_CELLS = 0.5  # A tower cannot follow, so this margin from one is enough.
_CAUGHT_BY_UNITS_SHARE, _CAUGHT_BY_ANY_SHARE = 1 / 6, 1 / 3
"""With these shares of a squad under fire, it is too late to wait."""
_FIRING_SHARE = 0.5  # With this share of a squad firing, nobody keeps step any longer.
_WIDEST_BEARING_RADIANS = 1.5  # Radians: a wing goes no further round than the enemy's side.
_CHECKPOINT_SHARES = (0.25, 0.5, 0.75, 1)  # The points of the way to a wing that must be open ground.
_SHELTERED_MARGIN_CELLS = 1.5  # With this margin, a unit that hangs back comes no nearer.
_DEMOLITION_CELLS = 12  # How far a commando goes for a building.


def _graded_appeal(applies: Mask, need: Floats) -> Floats:
    """From 0.5 to 1 as `need` goes from 0 to 1, for the units to which a manoeuvre applies; 0 for the rest."""
    return applies * (1 + np.minimum(np.maximum(need, 0), 1)) / 2


@manoeuvre
def close_up(fight: Fight) -> Proposal:
    """A unit with nothing to shoot at moves up to the front."""
    behind = np.abs(fight.ours.pos - fight.front) > AT_FRONT_CELLS
    return Proposal(np.ones(len(behind)), np.where(behind, Act.FOLLOW, Act.STAY), fight.front)


@manoeuvre.on_the_surface
def fire(fight: Fight) -> Proposal:
    """A unit shoots its best target, and walks into range first if it has to."""
    return Proposal(fight.quarry >= 0, Act.ATTACK)


@manoeuvre.in_the_air
def strike(fight: Fight) -> Proposal:
    """Aircraft attack the target that is worth most for the risk."""
    return Proposal(fight.quarry >= 0, Act.ATTACK)


@manoeuvre.on_the_surface
def envelop(fight: Fight) -> Proposal | None:
    """Soldiers who are still well out of range swing wide, so that they close in an arc and not in a clump."""
    contact, surface, here = fight.config.contact, fight.surface, fight.ours.pos
    walk, axis = fight.walk[fight.rows, fight.quarry], fight.centre - fight.enemy_centre
    able = fight.soldiers & (fight.quarry >= 0) & (walk > contact.wing_cells) & (fight.threat[fight.quarry] > 0)
    if not axis or not able.any():
        return None
    bearing = np.angle((here - fight.enemy_centre) / axis)
    able &= np.abs(bearing) < _WIDEST_BEARING_RADIANS
    bearing = (bearing * (1 + contact.wing_turn)).clip(-_WIDEST_BEARING_RADIANS, _WIDEST_BEARING_RADIANS) + np.angle(
        axis
    )
    radius = np.maximum(np.abs(here - fight.enemy_centre) - walk - 1, fight.reach[fight.rows, fight.quarry] / 2)
    posts = fight.enemy_centre + radius * np.exp(1j * bearing)
    for share in _CHECKPOINT_SHARES:
        able &= surface.zone[surface.indices(here + share * (posts - here))] == fight.zone
    return Proposal(able, Act.FOLLOW, posts)


@manoeuvre.on_the_surface
def keep_step(fight: Fight) -> Proposal | None:
    """A unit that is ahead of the infantry stops until they catch up, so that all come into range at once."""
    contact = fight.config.contact
    line = fight.soldiers & ~fight.frail & (fight.margin < FAR_CELLS)
    if not fight.intent.patient or not line.any():
        return None
    lead = np.median(fight.nearest_threat[line]) - fight.nearest_threat
    early = (lead > contact.soldier_lead) & ~fight.firing & (fight.margin > 0) & (fight.firing.mean() < _FIRING_SHARE)
    able = np.where(fight.soldiers, early, (lead > contact.vehicle_lead) & ~fight.guns)
    return Proposal(
        able & (fight.margin < np.where(fight.soldiers, contact.front_depth, contact.wait_margin)), Act.STAND
    )


@manoeuvre.on_the_surface
def hang_back(fight: Fight) -> Proposal | None:
    """Expensive infantry stay out of range of a target that they do little damage to, if others can deal with it."""
    able = fight.soldiers & fight.frail & fight.wasted & ~fight.fixed[fight.quarry]
    if not (able & (fight.margin < _SHELTERED_MARGIN_CELLS)).any():
        return None
    relieved = fight.dps[~able].sum(axis=0) > 2 * fight.dps[able].sum(axis=0)
    able &= relieved[fight.quarry] & (fight.margin < _SHELTERED_MARGIN_CELLS)
    return Proposal(able, np.where(fight.margin < 0, Act.STEP, Act.HOLD))


@manoeuvre.on_the_surface
def duck(fight: Fight) -> Proposal | None:
    """A unit with a turret backs off, still firing, when it expects heavy damage and a friend holds the front."""
    rows = np.flatnonzero(fight.catalogue.turret[fight.ours.kind] & (fight.margin < fight.config.footwork.kite_margin))
    if not len(rows):
        return None
    able = np.zeros(len(fight.rows), bool)
    able[rows] = expected_damage(fight, rows, fight.ours.pos[rows, None])[:, 0] > fight.config.footwork.duck_peril
    return Proposal(able & (fight.catalogue.armed[fight.ours.kind] & ~able).any(), Act.STEP)


@manoeuvre.on_the_surface
def spot(fight: Fight) -> Proposal | None:
    """When units shoot at a building that is out of sight, the nearest of them moves up to reveal it.

    Artillery goes only if the building has long been out of sight, and we have no other unit near.
    """
    blind = (fight.quarry >= 0) & ~fight.in_sight[fight.quarry]
    nearby = fight.field.units.within(fight.config.contact.radius, fight.centre) if fight.guns.all() else fight.ours
    blind &= ~fight.guns | (fight.long_unseen[fight.quarry] & fight.catalogue.indirect[nearby.kind].all())
    if not blind.any():
        return None
    going = np.zeros(len(blind), bool)
    for foe in np.unique(fight.quarry[blind]).tolist():
        rows = np.flatnonzero(blind & (fight.quarry == foe))
        going[rows[fight.gap[rows, foe].argmin()]] = True
    return Proposal(going, Act.MOVE, fight.foes.pos[fight.quarry])


@manoeuvre.on_the_surface
def screen(fight: Fight) -> Proposal | None:
    """Infantry that do little damage to a tower run up to it while others attack, to reveal it and draw its fire."""
    ours, quarry, cells = fight.ours, fight.quarry, fight.config.footwork.screen_cells
    storming = (quarry >= 0) & fight.fixed[quarry] & (fight.their_dps[fight.rows, quarry] > 0)
    if not cells or not storming.any():
        return None
    able = storming & fight.wasted & fight.soldiers & (fight.gap[fight.rows, quarry] > cells + 1)
    able &= np.isin(quarry, quarry[storming & ~fight.wasted])
    way, surface = ours.pos - fight.foes.pos[quarry], fight.surface
    posts = surface.indices(fight.foes.pos[quarry] + cells * way / (np.abs(way) + TINY))
    return Proposal(able, Act.MOVE, surface.places(surface.nearest_cells(fight.zone)[posts]))


@manoeuvre.on_the_surface
def crush(fight: Fight) -> Proposal | None:
    """A tank whose target is a soldier runs over the densest group, unless a vehicle or our own shells threaten it."""
    catalogue, footwork, ours, foes = fight.catalogue, fight.config.footwork, fight.ours, fight.foes
    soldiers = catalogue.of("infantry")[foes.kind]
    able = catalogue.crushes[ours.kind] & catalogue.turret[ours.kind] & (fight.quarry >= 0) & soldiers[fight.quarry]
    if not fight.threatened or not able.any():
        return None
    guns = fight.guns & (fight.quarry >= 0) & (ours.column(RELOAD) < footwork.salvo_ticks)
    soldiers &= ~(gaps(foes.pos, foes.pos[fight.quarry[guns]]) < footwork.blast_cells).any(axis=1)
    able &= soldiers[fight.quarry]
    able &= ~((fight.walk == 0) & (fight.their_dps > 0) & catalogue.of("vehicle")[foes.kind]).any(axis=1)
    crowd = (gaps(foes.pos, foes.pos) < 1) @ (soldiers * catalogue.cost[foes.kind])
    pull = crowd * (soldiers & fight.allowed & (fight.gap < footwork.crush_cells)) / (1 + fight.gap.clip(0)) ** 2
    victims = foes.pos[pull.argmax(axis=1)]
    way = victims - ours.pos
    return Proposal(able & (pull.max(axis=1) > 0), Act.MOVE, victims + way / (np.abs(way) + TINY))


@manoeuvre.on_the_surface
def wait(fight: Fight) -> Proposal | None:
    """The front stays out of enemy range until enough units have arrived, and while artillery clears the towers."""
    contact, catalogue, ours = fight.config.contact, fight.catalogue, fight.ours
    if not fight.intent.patient or not fight.threatened:
        return None
    from_units = np.where(fight.fixed, FAR_CELLS, fight.margins).min(axis=1)
    able = (fight.margin < contact.wait_margin) & (from_units > 0) & ~fight.guns
    if not able.any():
        return None
    if not (fight.towers_besieged and from_units.min() > contact.wait_margin):
        front, cost = fight.margin < contact.front_depth, catalogue.cost[ours.kind]
        caught = (from_units <= 0).mean() > _CAUGHT_BY_UNITS_SHARE or (fight.margin <= 0).mean() > _CAUGHT_BY_ANY_SHARE
        if caught or cost[front].sum() >= contact.front_share * cost.sum():
            return None
        odds = fight.field.odds(ours[front], fight.foes.having(~catalogue.of("air")))
        able &= ~(fight.firing & (fight.margin > 0)) & (odds < contact.front_odds)
    return Proposal(able, np.where(fight.margin < _EXPOSED_MARGIN_CELLS, Act.STEP, Act.STAND))


@manoeuvre.on_the_surface
def spread_out(fight: Fight) -> Proposal | None:
    """Under shellfire, a unit leaves a crowded cell between shots."""
    shells, crowd = fight.catalogue.splash[fight.foes.kind] > _SHELL_SPLASH_CELLS, fight.config.footwork.spread_crowd
    if not shells.any():
        return None
    cells = fight.surface.indices(fight.ours.pos)
    packed = np.bincount(cells)[cells]
    shelled = fight.margins[:, shells].min(axis=1) < 0
    return Proposal(_graded_appeal((packed >= crowd) & shelled & fight.between_shots, packed / crowd - 1), Act.STEP)


@manoeuvre.on_the_surface
def dodge(fight: Fight) -> Proposal | None:
    """Between shots, soldiers step away from a vehicle that could crush them."""
    tanks, cells = fight.catalogue.crushes[fight.foes.kind], fight.config.footwork.dodge_cells
    if not cells or not tanks.any():
        return None
    gap = fight.gap[:, tanks].min(axis=1)
    able = (gap < cells) & fight.soldiers & fight.between_shots
    return Proposal(_graded_appeal(able, 1 - gap / cells), Act.STEP)


@manoeuvre.on_the_surface
def kite(fight: Fight) -> Proposal | None:
    """A unit backs away from the nearest threat if it outranges it and is as fast, or if it is artillery."""
    catalogue, footwork, kinds = fight.catalogue, fight.config.footwork, fight.ours.kind
    near = fight.margin < footwork.kite_margin
    if not near.any():
        return None
    nearest = fight.margins.argmin(axis=1)
    edge = fight.reach[fight.rows, nearest] - fight.their_reach[fight.rows, nearest]
    nimble = catalogue.speed[kinds] >= catalogue.speed[fight.foes.kind[nearest]]
    free = catalogue.turret[kinds] | fight.between_shots | (fight.guns & ~fight.firing)
    able = near & free & (fight.guns | (nimble & (edge >= footwork.kite_edge)))
    able &= ~(fight.fixed[nearest] & (fight.margin > _TOWER_MARGIN_CELLS))
    return Proposal(_graded_appeal(able, 1 - fight.margin / (footwork.kite_margin + TINY)), Act.STEP)


@manoeuvre.on_the_surface
def fall_back(fight: Fight) -> Proposal | None:
    """Unarmed units leave the enemy's range. So do wounded units under fire, if a healthier friend is there."""
    catalogue, footwork, ours = fight.catalogue, fight.config.footwork, fight.ours
    exposed = fight.margin < _EXPOSED_MARGIN_CELLS
    if not exposed.any():
        return None
    limits = {"infantry": footwork.infantry_health, "heavy": footwork.tank_health}
    limit = np.array([limits.get(layer, footwork.light_health) for layer in LAYERS])[
        fight.field.threats.layer[ours.kind]
    ]
    health, armed = ours.hp / catalogue.hp[ours.kind], catalogue.armed[ours.kind]
    shot_at = fight.field.tick - ours.column(HURT) < footwork.shaken_ticks
    relieved = health < health[armed].max(initial=0) - footwork.healthier
    return Proposal(_graded_appeal(exposed & (((health < limit) & shot_at & relieved) | ~armed), 1 - health), Act.STEP)


@manoeuvre.on_the_surface
def demolish(fight: Fight) -> Proposal | None:
    """A commando blows up the nearest building that nothing armed covers."""
    catalogue, field, foes = fight.catalogue, fight.field, fight.foes
    able = catalogue.of("tanya")[fight.ours.kind]
    if not able.any():
        return None
    safe = field.threats.at(field.danger, foes.pos, fight.ours.kind[able.argmax()]) == 0
    gap = np.where(catalogue.of("building")[foes.kind] & safe, fight.gap, np.inf)
    best = gap.argmin(axis=1)
    act = np.where(fight.in_sight[best], Act.DEMOLISH, Act.MOVE)
    return Proposal(able & (gap.min(axis=1) < _DEMOLITION_CELLS), act, foes.pos[best], best)


@manoeuvre.on_the_surface
def breach(fight: Fight) -> Proposal | None:
    """A unit with no enemy in range shoots a wall that blocks the way, if it can damage it."""
    if fight.intent.wall is None:
        return None
    able = fight.catalogue.dps[fight.ours.kind][:, fight.catalogue.of("wall")].min(axis=1) > 0
    return Proposal(able & ~((fight.walk <= 0) & (fight.dps > 0)).any(axis=1), Act.SHELL, fight.intent.wall)


@manoeuvre
def together(fight: Fight) -> Proposal | None:
    """Under a low APM limit, artillery and aircraft share one target, and the rest attack-move as a group."""
    if not fight.intent.together or (fight.quarry < 0).all():
        return None
    act, foe = np.full(len(fight.rows), Act.STAY), fight.quarry.copy()
    place = np.full(len(fight.rows), fight.aim)
    for group, are_guns in ((fight.guns, True), (~fight.guns, False)):
        if (target := fight.common_target(group)) < 0:
            continue
        able = group & fight.allowed[:, target]
        foe[able] = target
        if fight.flying:
            act[able] = Act.ATTACK
        elif are_guns and fight.fixed[target]:
            act[group], place[group] = Act.SHELL, fight.foes.pos[target]
        elif are_guns or not (fight.towers_besieged and wait(fight)):
            act[group & ~fight.firing] = Act.FOLLOW
            # The game's own targeting passes over what is unarmed or out of sight, so idle units must be told.
            idle = group & fight.firing & (fight.ours.column(ACTIVITY) == IDLE)
            if not fight.in_sight[target]:
                act[idle], place[idle] = Act.FOLLOW, fight.foes.pos[target]
            elif not fight.catalogue.armed[fight.foes.kind[target]]:
                act[idle & able] = Act.ATTACK
    return Proposal(np.ones(len(act)), act, place, foe)
