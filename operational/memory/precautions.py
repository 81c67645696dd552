"""How the offline staff prepares for what an opponent did before. Each rule answers one habit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from groundwork.settings import between
from operational.config import OperationalConfig, PrecautionsConfig
from operational.doctrine.names import members
from operational.doctrine.orders import BuildOrder, Comparison, Item, LimitOrder, PostureOrder, StandingOrder, When
from operational.doctrine.wording import TICKS_A_SECOND, clock
from operational.memory.entries import SABOTEURS, Attack, Recollection
from operational.memory.expectation import share_of

_LAST_TICK = 10_000_000
_REFINERIES_BEFORE_BARRACKS = 2


@dataclass(frozen=True)
class Precaution:
    reason: str
    orders: tuple[StandingOrder, ...] = ()
    at_least: dict[str, Any] = field(default_factory=dict)
    """Doctrine weights that are raised to at least these values."""


def _when(tick: float, **more: Any) -> When:
    to_the_second = round(tick / TICKS_A_SECOND) * TICKS_A_SECOND
    comparisons = [Comparison(gauge="tick", value=min(_LAST_TICK, max(0, to_the_second)))]
    return When(comparisons=(*comparisons, *([Comparison(**more)] if more else [])))


def _ready_by(role: str, count: int, tick: int, config: PrecautionsConfig, works: int = 0) -> LimitOrder:
    """An order to have these by that tick, allowing time to build `works` towers. It waits for a refinery."""
    begin = _when(tick - config.lead_ticks - works * config.tower_ticks, gauge="our_count", of=("refinery",))
    return LimitOrder(of=(role,), at_least=count, when=begin, until=_when(tick + config.keep_ticks))


def _on_the_base(known: Recollection) -> list[Attack]:
    """The enemy's ground attacks on our base."""
    return [one for one in known.enemy.attacks if one.target == "base" and share_of(one.forces, "air", "naval") < 0.5]


def _first_wave(known: Recollection, config: PrecautionsConfig) -> Attack | None:
    """The first heavy attack on our base, if it comes early enough to plan the opening for it."""
    attack = next((one for one in _on_the_base(known) if max(one.harm, one.worth * known.edge) >= config.heavy), None)
    return attack if attack and attack.tick <= config.last_wait_tick else None


def _on_foot(attack: Attack, config: PrecautionsConfig) -> bool:
    return share_of(attack.forces, "infantry") > 1 - config.armour_share


def early_guard(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """The barracks before the refinery, if the usual order would leave nobody to meet the attack."""
    attacks = known.enemy.attacks
    if not attacks or attacks[0].tick >= config.sudden_tick:
        return None
    items = (Item(of="power"), Item(of="barracks"), Item(of="rifleman", count=config.guards))
    return Precaution(f"it attacks as early as {clock(attacks[0].tick)}", (BuildOrder(items=items),))


def towers(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Build towers before each attack.

    Against a wave of infantry `muster` is used, as riflemen do more for the money.
    """
    mustered = muster(known, config) is not None
    orders, standing, attacks = [], 0, [one for one in _on_the_base(known) if not (mustered and _on_foot(one, config))]
    for attack in attacks:
        afforded = 1 + attack.tick // config.ticks_a_tower
        needed = max(attack.worth * known.edge / config.credits_a_tower, attack.harm / config.harm_a_tower)
        if (count := min(config.most_towers, afforded, round(needed))) > standing:
            orders.append(_ready_by("tower", count, attack.tick, config, count - standing))
            standing = count
    return Precaution(f"it attacks our base from {clock(attacks[0].tick)}", tuple(orders)) if orders else None


def muster(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Barracks before the war factory, whose vehicles would be too few to stop a wave of infantry.

    It sets no floor on riflemen: that wins the first fight, but starves the economy for the second.
    """
    attack = _first_wave(known, config)
    if not attack or not _on_foot(attack, config):
        return None
    past = _when(attack.tick + config.keep_ticks)
    paid_for = When(comparisons=(Comparison(gauge="our_count", of=("refinery",), value=_REFINERIES_BEFORE_BARRACKS),))
    grown = Comparison(gauge="our_count", of=("refinery",), value=config.muster_refineries)
    orders = (
        LimitOrder(of=("factory",), at_most=0, until=When(comparisons=(grown, *past.comparisons), any=True)),
        LimitOrder(of=("barracks",), at_least=config.muster_barracks, when=paid_for, until=past),
    )
    return Precaution(f"a wave of its infantry comes at {clock(attack.tick)}", orders)


def stand_by(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """The army meets the first heavy attack at home, and goes out after it."""
    if not (attack := _first_wave(known, config)):
        return None
    begin, end = _when(attack.tick - config.wait_ticks), _when(attack.tick + config.wait_ticks / 2)
    order = PostureOrder(stance="come_home", when=begin, until=end)
    return Precaution(f"it attacks in strength at {clock(attack.tick)}", (order,))


def anti_air(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Aircraft count if they have hurt us, or have come to our ground."""
    enemy = known.enemy
    came = any(share_of(attack.forces, "air") for attack in enemy.attacks)
    share = max(share_of(enemy.killers, "air"), came * share_of(enemy.massed, "air"))
    ticks = [enemy.first_seen[role] for role in members("air") if role in enemy.first_seen]
    if share < config.air_share or not ticks:
        return None
    count = round(between(1, config.most_anti_air, share))
    order = _ready_by("anti_air_tower", count, min(ticks), config, count)
    return Precaution(f"it flies from {clock(min(ticks))}", (order,), {"air_defense_priority": config.air_defence})


def rifles(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Rockets are wasted on infantry. The ceiling ends if the enemy turns out to have armour or aircraft after all."""
    hard = 1 - share_of(known.enemy.massed, "infantry")
    if sum(known.enemy.massed.values()) < config.least_seen or hard >= config.armour_share:
        return None
    surprise = Comparison(gauge="enemy_value", of=("vehicle", "air"), value=config.surprise)
    share = round(between(config.rockets_low, config.rockets_high, hard), 2)
    order = LimitOrder(of=("rocket_soldier",), most_share=share, until=When(comparisons=(surprise,)))
    return Precaution(f"{1 - hard:.0%} of what it fields is infantry", (order,))


def rockets(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    hard = share_of(known.enemy.massed, "tank", "ranger", "apc", "flak_truck", "air")
    if sum(known.enemy.massed.values()) < config.least_seen or hard < config.armour_share:
        return None
    share = round(between(config.rockets_low, config.rockets_high, hard), 2)
    order = LimitOrder(of=("rocket_soldier",), least_share=share)
    return Precaution(f"{hard:.0%} of what it fields is armour or aircraft", (order,))


def sentries(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Guard against engineers and commandos who walk in to capture or blow up buildings."""
    enemy = known.enemy
    came = [attack.tick for attack in enemy.attacks if share_of(attack.forces, *SABOTEURS)]
    if share_of(enemy.killers, *SABOTEURS) >= config.infiltrator_share:
        came += [enemy.first_seen[role] for role in SABOTEURS if role in enemy.first_seen]
    if not came:
        return None
    orders = (
        _ready_by("rifleman", config.guards, min(came), config),
        _ready_by("tower", 1, min(came), config, 1),
        PostureOrder(first=SABOTEURS),
    )
    return Precaution(f"it sends engineers or saboteurs from {clock(min(came))}", orders)


def escorts(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    raid = next((one for one in known.enemy.attacks if one.target == "harvesters"), None)
    if not raid or raid.harm < config.raid_harm:
        return None
    reason = f"it raids our ore trucks from {clock(raid.tick)}"
    return Precaution(reason, at_least={"ground_defense_priority": config.escort})


def siege_train(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Favour vehicles and artillery, if the enemy's towers and artillery caused many of our losses."""
    share = share_of(known.enemy.killers, "tower", "siege")
    if share < config.siege_share or sum(known.enemy.killers.values()) < config.heavy:
        return None
    leanings = {"vehicle_weight": config.more_vehicles, "tech_priority": config.siege_tech}
    return Precaution(f"its towers and artillery caused {share:.0%} of our losses", at_least=leanings)


def what_paid(known: Recollection, config: PrecautionsConfig) -> Precaution | None:
    """Build more of the ground arm that has traded far better.

    For infantry it is an order, so later reviews keep it.
    """
    trades = []
    for arm in ("infantry", "vehicle"):
        destroyed, lost = (
            sum(by.get(role, 0) for role in members(arm)) for by in (known.returns.destroyed, known.returns.lost)
        )
        if destroyed + lost < config.fair_trial:
            return None
        trades.append(destroyed / max(1, lost))
    if trades[1] > config.better_trade * trades[0]:
        return Precaution("our vehicles have traded best", at_least={"vehicle_weight": config.more_vehicles})
    if trades[0] > config.better_trade * trades[1] and not siege_train(known, config):
        order = LimitOrder(of=("infantry",), least_share=config.more_infantry)
        return Precaution("our infantry has traded best", (order,))
    return None


RULES: dict[str, Callable[[Recollection, PrecautionsConfig], Precaution | None]] = {
    rule.__name__: rule
    for rule in (
        *(early_guard, sentries, towers, muster, stand_by, anti_air),
        *(rifles, rockets, escorts, siege_train, what_paid),
    )
}


def called_for(known: Recollection, config: OperationalConfig) -> dict[str, Precaution]:
    return {name: precaution for name, rule in RULES.items() if (precaution := rule(known, config.precautions))}
