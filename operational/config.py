"""The operational layer's settings. Their values are in `seeds/operational.toml`."""

from typing import Any

from groundwork.bundled import bundled
from groundwork.settings import Section, knob


class TimingConfig(Section):
    """When the staff reviews the doctrine, and when its answer takes effect."""

    review_ticks: int = knob(
        300,
        12_000,
        "Ticks between two routine reviews of the doctrine. Lower it to adapt sooner, at the cost of more model calls",
    )
    watch_ticks: int = knob(12, 600, "Ticks between two checks for events", tune=False)
    quiet_ticks: int = knob(
        0, 3000, "The fewest ticks between two reviews. Events that happen in between are reviewed together"
    )
    reply_ticks: int = knob(
        0, 3000, "In a lockstep match, a model's reply takes effect this many ticks after it was asked for", tune=False
    )
    stale_ticks: int = knob(
        25, 30_000, "In a live game, a reply that takes more than this many ticks is discarded", tune=False
    )
    backoff_ticks: int = knob(
        25,
        6000,
        "Ticks to wait after a failed call to the staff. The wait doubles with each failure in a row",
        tune=False,
    )
    most_backoff_ticks: int = knob(25, 54_000, "The most ticks to wait after a failed call", tune=False)


class EventsConfig(Section):
    """What counts as an event, which makes the staff review the doctrine early."""

    middle_tick: int = knob(1000, 15_000, "The tick at which the middle game begins")
    late_tick: int = knob(6000, 40_000, "The tick at which the late game begins")
    window_ticks: int = knob(600, 9000, "Losses and kills count as recent for this many ticks")
    repeat_ticks: int = knob(100, 9000, "The fewest ticks before the same event is reported again")
    countered_loss: float = knob(
        500, 20_000, "An arm counts as countered only if it has recently lost this many credits"
    )
    countered_ratio: float = knob(
        1.1, 10, "An arm counts as countered only if it loses this many times what it destroys"
    )
    countered_ticks: int = knob(
        0, 3000, "An arm counts as countered only if its losses are spread over this many ticks"
    )
    devastated_loss: float = knob(
        500, 20_000, "The army counts as devastated only if its value has fallen by this many credits"
    )
    devastated_share: float = knob(
        0.2, 0.95, "The army counts as devastated only if it has lost this share of its recent peak value"
    )
    sudden_ticks: int = knob(
        100, 2000, "A devastation that takes at most this many ticks is reported as sudden", tune=False
    )
    economy_tick: int = knob(1500, 12_000, "No economic crisis is reported before this tick")
    poor_income: float = knob(0, 5, "The economy is in crisis when income is below this many credits a tick")
    income_collapse: float = knob(
        0.05, 0.9, "The economy is also in crisis when income is below this share of its best so far"
    )
    poor_money: float = knob(0, 20_000, "No economic crisis is reported while we have more than this many credits")


class StanceConfig(Section):
    """How the enemy's stance is guessed.

    It is produce, expand or upgrade, whichever it is seen to have spent most on. Spending on the army has a weight of
    1.
    """

    least_seen: float = knob(500, 30_000, "No guess is made until this many credits of enemy buildings are known")
    expand_weight: float = knob(0.1, 5, "The weight of spending on refineries, harvesters and extra construction yards")
    upgrade_weight: float = knob(0.1, 5, "The weight of spending on tech buildings, superweapons and defences")


class OfflineConfig(Section):
    """How the offline staff changes the doctrine during a match."""

    step: float = knob(0.05, 0.6, "How much a doctrine weight changes after a setback. Raise it for stronger reactions")
    cut: float = knob(
        0, 0.9, "The weight of aircraft or ships is multiplied by this when they are countered or achieve nothing"
    )
    group_step: int = knob(1, 8, "How many units are added to an attack group that proved too small")
    working_exchange: float = knob(
        0.3, 3, "The army counts as losing if it destroys fewer than this many credits for each credit lost"
    )
    build_ticks: int = knob(3000, 30_000, "Aircraft or ships are given up if none has been built after this many ticks")
    trial_ticks: int = knob(1000, 30_000, "Once built, aircraft or ships have this many ticks to destroy something")
    idle_share: float = knob(
        0.1, 1, "Aircraft or ships that achieve nothing are cut only if they take this share of the army's budget"
    )
    idle_kills: float = knob(
        0, 10_000, "Aircraft or ships count as useful if they have recently destroyed this many credits"
    )
    on_request: float = knob(
        0.01,
        1,
        "The weight given to an arm whose weight is 0, when the strategic layer reports that it needs that arm",
        tune=False,
    )
    passive_tick: int = knob(3000, 40_000, "From this tick on, aggression is raised if a strong army is standing idle")
    passive_army: float = knob(
        2000,
        60_000,
        "An idle army counts as strong if it is worth this many credits, and at least as much as the enemy's",
    )
    thin_income: float = knob(
        0,
        15,
        "After an opening that has gained nothing, the economy gets more if income is below this many credits a tick",
    )
    thin_ground_share: float = knob(
        0,
        1,
        "The ground army counts as too small to hold the base if it gets less than this share of the army's budget",
    )


class ModelConfig(Section):
    """Limits on each call to a language model."""

    timeout_seconds: float = knob(
        0.05, 3600, "Seconds to wait for a reply. Raise it for a slow local model", tune=False
    )
    reply_tokens: int = knob(
        100,
        32_000,
        "The most tokens in a reply, including a reasoning model's thinking. Raise it if replies are cut off",
        tune=False,
    )
    report_tokens: int = knob(500, 1500, "The most tokens in the situation report that the model is sent", tune=False)
    temperature: float = knob(
        0, 2, "The sampling temperature, if the model accepts one. Lower it for more predictable replies", tune=False
    )


class BudgetConfig(Section):
    """What one match may spend on a language model.

    The allowance of tokens grows with each tick, so that it is not all used early.
    """

    opening_tokens: int = knob(0, 10_000_000, "The allowance of tokens at the start of the match", tune=False)
    tokens_per_tick: float = knob(
        0,
        1000,
        "Tokens added to the allowance each tick. Raise it to let the model review the doctrine more often",
        tune=False,
    )
    call_tokens: int = knob(
        0,
        100_000,
        "A call is made only if this many tokens are left, or as many as the largest call so far if that is more",
        tune=False,
    )
    event_tokens: int = knob(
        0, 100_000, "Routine reviews leave this many tokens unspent, to be used for events", tune=False
    )
    advance_ticks: int = knob(
        1,
        10_000_000,
        "A line that you type may borrow the tokens that will be added up to the next multiple of this many ticks",
        tune=False,
    )
    most_tokens: int = knob(0, 100_000_000, "The most tokens in a match", tune=False)
    most_calls: int = knob(0, 10_000, "The most calls in a match", tune=False)
    most_dollars: float = knob(
        0, 1000, "The most US dollars that a match may cost, if litellm knows the model's price", tune=False
    )


def _untuned(low: float, high: float, description: str) -> Any:
    """The tuner's matches have no memory."""
    return knob(low, high, description, tune=False)


class MemoryConfig(Section):
    """How past matches against an opponent are turned into expectations, and how much of them a model is told."""

    recency: float = _untuned(
        0.1, 1, "A past match's weight is multiplied by this for each match played since. Lower it to forget faster"
    )
    other_ground: float = _untuned(
        0.05, 1, "The weight of a match on a different kind of map, where one on the same kind has 1"
    )
    won: float = _untuned(
        0.05, 1, "The weight of a match that we won, since the enemy may not have had time to show its plan"
    )
    habit: float = _untuned(
        0, 1, "An opponent is expected to attack if it did so in at least this share of past matches"
    )
    early_share: float = _untuned(
        0,
        1,
        "An attack or a unit is expected at the tick by which it had appeared in this share of past matches. Lower "
        "it to prepare sooner",
    )
    early_tick: int = _untuned(0, 30_000, "An opponent that attacks before this tick counts as an early attacker")
    passive_tick: int = _untuned(0, 54_000, "An opponent that does not attack before this tick counts as passive")
    small_cells: int = _untuned(
        10, 500, "A map counts as small if the walk between the bases is shorter than this many cells"
    )
    lessons: int = _untuned(0, 20, "The most lessons from past matches that a model is shown")
    new_lessons: int = _untuned(
        0, 5, "The most lessons that a model writes after a match. At 0 it is not asked for any"
    )
    lesson_tokens: int = _untuned(
        0, 750, "The most tokens of the situation report that memory may fill. It never fills more than half"
    )


class BanditConfig(Section):
    """How the offline staff uses past results to choose an opening and precautions.

    Results are measured by the match's margin. Each variation is a standard deviation of that margin, and a larger one
    lets that cause explain more of the results.
    """

    everywhere: float = _untuned(0.05, 4, "The variation between openings, against all opponents")
    by_opponent: float = _untuned(0, 4, "The extra variation in an opening's results from one opponent to another")
    by_ground: float = _untuned(0, 4, "The extra variation in an opening's results from one kind of map to another")
    precaution: float = _untuned(0.05, 2, "The variations of a precaution, as a multiple of those of an opening")
    strength: float = _untuned(0, 4, "The variation in strength between opponents")
    map_luck: float = _untuned(0, 4, "The variation in how well individual maps suit us")
    noise: float = _untuned(
        0.1, 8, "The variation between matches that are otherwise alike. Raise it to conclude less from each match"
    )
    timeout: float = _untuned(0, 4, "This is subtracted from the margin of a match that reached the tick limit")
    recency: float = _untuned(
        0.1,
        1,
        "A result's weight is multiplied by this for each later match against that opponent. Lower it to forget faster",
    )
    curiosity: float = _untuned(
        0,
        3,
        "How readily other choices are tried. At 0 the best so far is always taken, and at 1 each is tried as often "
        "as it is likely to be the best",
    )
    loyalty: float = _untuned(
        0,
        8,
        "This is added to the expected margin of the opening that won the last match. Raise it to repeat a winner "
        "more often",
    )


class PrecautionsConfig(Section):
    """How the offline staff prepares for what an opponent did in past matches."""

    lead_ticks: int = _untuned(0, 6000, "Preparations should be finished this many ticks before the expected attack")
    keep_ticks: int = _untuned(
        0, 30_000, "Lost defences and guards are replaced until this many ticks after the expected attack"
    )
    sudden_tick: int = _untuned(
        0, 10_000, "If an attack is expected before this tick, the barracks is built before the refinery"
    )
    guards: int = _untuned(
        1, 30, "How many riflemen are trained first against such an early attack, or kept to stop engineers"
    )
    credits_a_tower: float = _untuned(
        100, 20_000, "One tower is built for every this many credits of expected attackers. Lower it for more towers"
    )
    harm_a_tower: float = _untuned(
        100,
        100_000,
        "One tower is built for every this many credits that the attack cost us, if that gives more than "
        "credits_a_tower",
    )
    ticks_a_tower: int = _untuned(
        100,
        10_000,
        "Beyond the first, at most one tower is planned for every this many ticks before the attack, so that the "
        "base can afford them",
    )
    tower_ticks: int = _untuned(0, 3000, "Ticks allowed for paying for and building each tower")
    most_towers: int = _untuned(0, 30, "The most towers that are built for an expected attack")
    heavy: float = _untuned(
        0, 100_000, "The army waits at home for an attack that was worth this many credits, or that cost us as many"
    )
    wait_ticks: int = _untuned(
        0, 10_000, "The army stays home from this many ticks before a heavy attack is due, until half as many after"
    )
    last_wait_tick: int = _untuned(
        0, 54_000, "The army does not wait at home for an attack that is due after this tick"
    )
    muster_barracks: int = _untuned(1, 10, "How many barracks are built to meet a heavy attack by infantry")
    muster_refineries: int = _untuned(
        1, 10, "How many refineries come before the war factory when a heavy attack by infantry is expected"
    )
    air_share: float = _untuned(
        0,
        1,
        "Anti-air is prepared if aircraft were this share of the enemy's forces, or caused this share of our losses",
    )
    most_anti_air: int = _untuned(
        1, 30, "How many anti-air towers are built against an enemy with only aircraft. A mixed army gets fewer"
    )
    air_defence: float = _untuned(0, 1, "The lowest air_defense_priority against an opponent that uses aircraft")
    least_seen: float = _untuned(
        1,
        100_000,
        "Our unit mix is adapted only if this many credits of the enemy's forces were seen in an average match",
    )
    armour_share: float = _untuned(
        0,
        1,
        "If armour and aircraft are at least this share of the enemy's forces, rocket soldiers get a minimum share. "
        "Otherwise they get a maximum",
    )
    rockets_low: float = _untuned(
        0.01, 0.9, "Rocket soldiers' share of the army's budget against an enemy with only infantry"
    )
    rockets_high: float = _untuned(
        0.01, 0.9, "Rocket soldiers' share of the army's budget against an enemy with only armour and aircraft"
    )
    surprise: float = _untuned(
        0,
        100_000,
        "The maximum on rocket soldiers is lifted once the enemy has this many credits of vehicles and aircraft",
    )
    infiltrator_share: float = _untuned(
        0.01, 1, "Guards are posted if saboteurs, such as engineers, caused this share of our losses"
    )
    raid_harm: float = _untuned(0, 100_000, "Harvesters are escorted if a raid on them cost us this many credits")
    escort: float = _untuned(0, 1, "The lowest ground_defense_priority against an opponent that raids harvesters")
    siege_share: float = _untuned(
        0, 1, "Artillery is prepared if enemy towers and artillery caused this share of our losses"
    )
    siege_tech: float = _untuned(0, 1, "The lowest tech_priority when artillery is prepared")
    more_vehicles: float = _untuned(
        0, 1, "The lowest vehicle_weight when artillery is prepared, or when our vehicles did better than our infantry"
    )
    more_infantry: float = _untuned(
        0.01, 1, "The lowest share of the army's budget for infantry, when it did better than our vehicles"
    )
    better_trade: float = _untuned(
        1, 20, "Infantry or vehicles did better if their ratio of kills to losses was this many times the other's"
    )
    fair_trial: float = _untuned(
        1,
        100_000,
        "Infantry and vehicles are compared only if each destroyed or lost this many credits in an average match",
    )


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
