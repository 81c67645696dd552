"""The operational layer's settings. Their values are in `seeds/operational.toml`."""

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


class OperationalConfig(Section):
    timing: TimingConfig
    events: EventsConfig
    stance: StanceConfig
    offline: OfflineConfig
    model: ModelConfig
    budget: BudgetConfig


def default_config() -> OperationalConfig:
    return OperationalConfig.model_validate(bundled("operational"))
