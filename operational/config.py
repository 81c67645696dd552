"""The operational layer's settings. Their values are in `seeds/operational.toml`."""

from typing import Any

from groundwork.bundled import bundled
from groundwork.settings import Section, knob


class TimingConfig(Section):
    """When the staff is asked, and when its answer counts."""

    review_ticks: int = knob(300, 12_000, "Ticks between reviews of the doctrine when nothing happens")
    watch_ticks: int = knob(12, 600, "Ticks between looks for events", tune=False)
    quiet_ticks: int = knob(0, 3000, "Least ticks between two questions; events meanwhile are asked about together")
    reply_ticks: int = knob(0, 3000, "In lockstep, ticks from a question to the model until its reply acts", tune=False)
    stale_ticks: int = knob(25, 30_000, "In a live game, a reply older than this is dropped", tune=False)
    backoff_ticks: int = knob(25, 6000, "Wait after a failed question; doubles with each failure in a row", tune=False)
    most_backoff_ticks: int = knob(25, 54_000, "The longest such wait", tune=False)


class EventsConfig(Section):
    """What counts as an event."""

    middle_tick: int = knob(1000, 15_000, "The tick at which the opening gives way to the middle game")
    late_tick: int = knob(6000, 40_000, "The tick at which the late game begins")
    window_ticks: int = knob(600, 9000, "How far back losses and kills count as recent")
    repeat_ticks: int = knob(100, 9000, "Least ticks between two events of one kind and subject")
    countered_loss: float = knob(500, 20_000, "Credits that an arm must lose lately before it can be countered")
    countered_ratio: float = knob(1.1, 10, "An arm is countered when it loses this many times what it destroys")
    countered_ticks: int = knob(0, 3000, "and its losses are spread over at least this long")
    devastated_loss: float = knob(500, 20_000, "The least fall in the army's value that can count as devastation")
    devastated_share: float = knob(0.2, 0.95, "The share of its recent peak that the army must have lost")
    sudden_ticks: int = knob(100, 2000, "A fall within this long is called sudden", tune=False)
    economy_tick: int = knob(1500, 12_000, "The tick from which the economy is expected to run")
    poor_income: float = knob(0, 5, "Credits a tick under which the economy is in crisis")
    income_collapse: float = knob(0.05, 0.9, "It is also in crisis under this share of its best income")
    poor_money: float = knob(0, 20_000, "With more money than this there is no crisis")


class StanceConfig(Section):
    """How the enemy's stance is read from what has been seen: the largest weighted investment names it."""

    least_seen: float = knob(500, 30_000, "Credits of enemy buildings that must be known for an estimate")
    expand_weight: float = knob(0.1, 5, "Weight of refineries, harvesters and yards after the first, against the army")
    upgrade_weight: float = knob(0.1, 5, "Weight of tech buildings, superweapons and defences, against the army")


class OfflineConfig(Section):
    """How the offline staff adapts."""

    step: float = knob(0.05, 0.6, "How far a weight moves in answer to a setback")
    cut: float = knob(0, 0.9, "The part of its weight that countered or idle aircraft and ships keep")
    group_step: int = knob(1, 8, "Units added to an attack group that was too small")
    working_exchange: float = knob(0.3, 3, "Credits destroyed per credit lost from which an army is left alone")
    build_ticks: int = knob(3000, 30_000, "Ticks that aircraft or ships have to appear, before they are given up")
    trial_ticks: int = knob(1000, 30_000, "Ticks that they then have to find something to destroy")
    idle_share: float = knob(0.1, 1, "The least share of the budget at which idle ones matter")
    idle_kills: float = knob(0, 10_000, "Credits that they must have destroyed lately to be of use")
    on_request: float = knob(0.01, 1, "The weight given to a forbidden arm that headquarters needs", tune=False)
    passive_tick: int = knob(3000, 40_000, "The tick from which a timid doctrine is made to attack")
    passive_army: float = knob(2000, 60_000, "Credits of army that it must have by then")
    thin_income: float = knob(0, 15, "Credits a tick that are too few after the opening, unless the attack gains")
    thin_ground_share: float = knob(0, 1, "A ground army with less of the budget than this cannot hold the base")


class ModelConfig(Section):
    """One question to a language model."""

    timeout_seconds: float = knob(0.05, 3600, "How long to wait for a reply", tune=False)
    reply_tokens: int = knob(100, 32_000, "The longest reply, a reasoning model's thinking included", tune=False)
    report_tokens: int = knob(500, 1500, "The longest situation report", tune=False)
    temperature: float = knob(0, 2, "Sampling temperature, where the model takes one", tune=False)


class BudgetConfig(Section):
    """What a match may spend on a model. Tokens are earned as it goes on, so they last however long it runs."""

    opening_tokens: int = knob(0, 10_000_000, "Tokens in hand at the start", tune=False)
    tokens_per_tick: float = knob(0, 1000, "Tokens earned by each tick", tune=False)
    call_tokens: int = knob(
        0, 100_000, "Tokens that must be in hand for a call, or the dearest call so far", tune=False
    )
    event_tokens: int = knob(0, 100_000, "Tokens that routine reviews leave in hand for events", tune=False)
    advance_ticks: int = knob(
        1, 10_000_000, "A user's line may spend what will be earned by the next multiple of this tick", tune=False
    )
    most_tokens: int = knob(0, 100_000_000, "The cap on a match's tokens", tune=False)
    most_calls: int = knob(0, 10_000, "The cap on a match's calls", tune=False)
    most_dollars: float = knob(0, 1000, "The cap on a match's cost, where litellm knows the price", tune=False)


def _untuned(low: float, high: float, description: str) -> Any:
    """The tuner's matches have no memory."""
    return knob(low, high, description, tune=False)


class MemoryConfig(Section):
    """What is expected of an opponent that has been met before, and what a model is told of it."""

    recency: float = _untuned(0.1, 1, "What a match's weight is multiplied by with each later one")
    other_ground: float = _untuned(0.05, 1, "The weight of a match on another kind of map")
    won: float = _untuned(0.05, 1, "The weight of a match that we won, in which the enemy may not have shown its hand")
    habit: float = _untuned(0, 1, "The share of the matches in which it must have attacked, to be expected to")
    early_share: float = _untuned(0, 1, "A thing is expected at the tick by which it had come in this share of them")
    early_tick: int = _untuned(0, 30_000, "An opponent that attacks before this tick is early")
    passive_tick: int = _untuned(0, 54_000, "One that does not attack before this tick is passive")
    small_cells: int = _untuned(10, 500, "A map is small if the walk between the bases is shorter than this")
    lessons: int = _untuned(0, 20, "The most of its written lessons that a model is shown")
    new_lessons: int = _untuned(0, 5, "The most that it writes after a match; at 0 it is not asked")
    lesson_tokens: int = _untuned(0, 750, "Tokens of the situation report that memory may take, up to half of it")


class BanditConfig(Section):
    """How the offline staff chooses among openings and precautions. A spread is a standard deviation of the margin."""

    everywhere: float = _untuned(0.05, 4, "The spread of an opening's worth against all opponents")
    by_opponent: float = _untuned(0, 4, "The further spread of its worth from one opponent to another")
    by_ground: float = _untuned(0, 4, "The further spread of its worth from one kind of map to another")
    precaution: float = _untuned(0.05, 2, "A precaution's spreads, to an opening's")
    strength: float = _untuned(0, 4, "The spread of opponents' strength")
    map_luck: float = _untuned(0, 4, "The spread of how well single maps suit us")
    noise: float = _untuned(0.1, 8, "The spread of matches that are otherwise alike")
    timeout: float = _untuned(0, 4, "Taken off the margin of a match that ran out of time")
    recency: float = _untuned(0.1, 1, "What a result's weight is multiplied by with each later one")
    curiosity: float = _untuned(0, 3, "How readily others are tried: at 0 never, at 1 as often as they may be the best")
    loyalty: float = _untuned(0, 8, "Added to the worth of the opening that won the last match")


class PrecautionsConfig(Section):
    """How the offline staff prepares for what an opponent did before."""

    lead_ticks: int = _untuned(0, 6000, "How long before an attack is due that all should be ready")
    keep_ticks: int = _untuned(0, 30_000, "How long after it that losses are made good")
    sudden_tick: int = _untuned(0, 10_000, "An attack before this tick calls for the barracks before the refinery")
    guards: int = _untuned(1, 30, "Riflemen who then come first, or who watch for engineers")
    credits_a_tower: float = _untuned(100, 20_000, "Credits of attackers for each tower")
    harm_a_tower: float = _untuned(100, 100_000, "Or, if that is more, credits that the attack cost us for each")
    ticks_a_tower: int = _untuned(100, 10_000, "The base can afford one more tower for each so many ticks")
    tower_ticks: int = _untuned(0, 3000, "Ticks allowed for paying for and building each tower")
    most_towers: int = _untuned(0, 30, "The most towers that are put up for an attack")
    heavy: float = _untuned(0, 100_000, "Credits of attackers, or of our losses, for which the army waits at home")
    wait_ticks: int = _untuned(0, 10_000, "The army is home this long before it is due, and half as long after")
    last_wait_tick: int = _untuned(0, 54_000, "An attack after this tick is not waited for")
    muster_barracks: int = _untuned(1, 10, "Barracks that are built for such an attack, if it is of infantry")
    muster_refineries: int = _untuned(1, 10, "Refineries that then come before the war factory")
    air_share: float = _untuned(0, 1, "Aircraft's share of its forces, or of our losses, that calls for anti-air")
    most_anti_air: int = _untuned(1, 30, "Anti-air towers against an enemy with nothing but aircraft")
    air_defence: float = _untuned(0, 1, "The least air_defense_priority against one that flies")
    least_seen: float = _untuned(1, 100_000, "Credits of its forces that must be seen a match, to suit our mix to them")
    armour_share: float = _untuned(0, 1, "From this share of armour and aircraft, rockets have a floor; else a ceiling")
    rockets_low: float = _untuned(0.01, 0.9, "Rocket soldiers' share of the army's budget against infantry alone")
    rockets_high: float = _untuned(0.01, 0.9, "Their share against armour and aircraft alone")
    surprise: float = _untuned(0, 100_000, "Credits of enemy vehicles and aircraft at which their ceiling ends")
    infiltrator_share: float = _untuned(0.01, 1, "The share of our losses to saboteurs that calls for sentries")
    raid_harm: float = _untuned(0, 100_000, "Credits lost in a raid on the ore trucks that call for escorts")
    escort: float = _untuned(0, 1, "The least ground_defense_priority against a raider")
    siege_share: float = _untuned(0, 1, "The share of our losses to towers and artillery that calls for a siege train")
    siege_tech: float = _untuned(0, 1, "The least tech_priority then")
    more_vehicles: float = _untuned(0, 1, "The least vehicle_weight then, or when vehicles have traded best")
    more_infantry: float = _untuned(0.01, 1, "Infantry's least share of the army's budget when it has traded best")
    better_trade: float = _untuned(1, 20, "How many times better than the other an arm must have traded")
    fair_trial: float = _untuned(1, 100_000, "Credits a match that each must have destroyed or lost, to be judged")


class OperationalConfig(Section):
    timing: TimingConfig
    events: EventsConfig
    stance: StanceConfig
    offline: OfflineConfig
    model: ModelConfig
    budget: BudgetConfig
    memory: MemoryConfig
    bandit: BanditConfig
    precautions: PrecautionsConfig


def default_config() -> OperationalConfig:
    return OperationalConfig.model_validate(bundled("operational"))
