"""Settings for the base: spending, harvesting, construction, the mix of units and support powers."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from groundwork.problems import spelling
from groundwork.settings import Section, knob

_Building = Literal[
    "power", "refinery", "barracks", "factory", "airfield", "shipyard", "depot", "radar", "tech", "silo", "tower",
    "anti_air_tower",
]  # fmt: skip
Opening = tuple[Annotated[_Building, BeforeValidator(lambda role: spelling(str(role)))], ...]
_MOST_STEPS = 40  # Far more than any opening needs. Each step becomes a branch of the tree.


def steps(description: str) -> Any:
    return Field(max_length=_MOST_STEPS, description=description)


class SharesConfig(Section):
    """How money is divided.

    A share is relative to the army's, which is 1, so a share of 2 gets twice as much as the army.
    """

    economy_low: float = knob(0.05, 3, "The economy's share of spending when economy_priority is 0")
    economy_high: float = knob(0.5, 12, "The economy's share of spending when economy_priority is 1")
    defence: float = knob(0.1, 3, "The share for defences when their priority is 1")
    tech: float = knob(0.1, 3, "The share for tech buildings and superweapons when their priority is 1")
    special: float = knob(0.1, 3, "The share for units that squads ask for, such as scouts, engineers and transports")
    stance: float = knob(1, 4, "The doctrine's stance multiplies the share of the army, the economy or tech by this")
    alarm: float = knob(
        0.02,
        1,
        "While the base is outmatched, the shares for the economy, tech and squads' requests are multiplied by this",
    )
    lead: int = knob(
        500,
        10000,
        "Credits by which one arm may overspend its share of the army's budget. Lower it to keep closer to the "
        "doctrine's weights",
    )
    alarm_lead: float = knob(1, 20, "While the base is outmatched, `lead` is multiplied by this", tune=False)
    wary_odds: float = knob(
        0, 3, "Below these odds against the enemy's estimated army, a main arm may overspend its share without limit"
    )
    horizon_ticks: int = knob(
        100,
        1200,
        "An item may start if our money and income can pay for it, along with those under way, for this many ticks",
    )
    order_ticks: int = knob(
        0,
        10000,
        "A step of a build order goes ahead of the economy if our money and this many ticks of income would pay for it",
        tune=False,
    )
    hoard: int = knob(500, 10000, "Credits above this amount may go to any arm that can spend them", tune=False)


class EconomyConfig(Section):
    """Harvesters, refineries and expansion."""

    harvesters_low: float = knob(
        1,
        6,
        "The first harvesters, which go before other vehicles, when economy_priority is 0. From the fifth on, each "
        "must also pay back in time",
    )
    harvesters_high: float = knob(4, 16, "The same when economy_priority is 1")
    harvesters_per_opponent: float = knob(0, 5, "Extra harvesters allowed for each opponent after the first")
    most_harvesters: int = knob(1, 30, "The most harvesters, not counting those for extra opponents")
    per_refinery: float = knob(1, 3.5, "Harvesters for each refinery. Lower it to build more refineries")
    payback_low: int = knob(
        0,
        20000,
        "A harvester, refinery or yard is bought if it would earn its price within this many ticks, counting the time "
        "to build it, when economy_priority is 0",
    )
    payback_high: int = knob(0, 20000, "The same when economy_priority is 1")
    early_payback_share: float = knob(
        0, 1, "Only this share of that time is allowed while an early attack may end a duel. 1 invests regardless"
    )
    horizon_ticks: int = knob(
        1000,
        20000,
        "An investment's extra income is its mean over this many ticks. Raise it to care more that ore runs out",
    )
    odds_to_expand: float = knob(
        0, 3, "An expansion waits for these odds against the army that the enemy is expected to have soon"
    )
    expand_by: int = knob(0, 40000, "From this tick on, an expansion does not wait for odds_to_expand")
    stalled_ticks: int = knob(
        120, 900, "A harvester that has not moved for this many ticks is sent to other ore", tune=False
    )
    worked_cells: float = knob(8, 24, "Ore within this many cells of a refinery counts as served by it", tune=False)
    flee_ticks: int = knob(50, 1000, "Ticks for which a harvester that fled stays in the base", tune=False)
    plenty: int = knob(2000, 30000, "The economy stops growing while this many credits are unspent", tune=False)
    safe_cells: float = knob(6, 30, "Ore within this many cells of a known enemy is left alone", tune=False)
    settling_ticks: int = knob(500, 8000, "The fewest ticks between two expansions", tune=False)
    loads_to_move: float = knob(
        1, 20, "Harvesters leave an exhausted field for one that holds this many loads of ore for each harvester"
    )
    flee_health: float = knob(0, 1, "A harvester under fire flees below this share of its health", tune=False)
    flee_odds: float = knob(
        0.5, 5, "A harvester does not flee if our units around it have at least these odds", tune=False
    )
    least_field: int = knob(1000, 20000, "Credits of ore that a field must hold to be worth an expansion", tune=False)
    silo_share: float = knob(0.5, 1, "A silo is built when this share of our ore storage is full", tune=False)
    sell_after_ticks: int = knob(
        60, 100_000, "Spare buildings are sold after this many ticks without the money to start harvesting", tune=False
    )
    least_ore: int = knob(
        1,
        20000,
        "Harvesting is given up if there is no ore mine in reach, and fewer than this many credits of ore",
        tune=False,
    )
    building_share: float = knob(
        0,
        1,
        "With no ore, at most this share of our wealth (buildings, army and money) goes into unarmed buildings",
        tune=False,
    )
    derrick_ticks: int = knob(
        0, 30000, "For building_share, our wealth includes what our oil derricks pay in this many ticks", tune=False
    )


class ConstructionConfig(Section):
    """Which buildings are built, and when."""

    opening: Opening = steps(
        "The first buildings, by role, which come before each arm's factory. Any that is destroyed is rebuilt. Once "
        "every role in the list has come up, a refinery is skipped if no more harvesters are wanted"
    )
    opening_ticks_low: int = knob(
        0,
        20000,
        "After `opening`, a simulation chooses the buildings that make us strongest at this tick, when aggression is "
        "0. With 0 here and in opening_ticks_high, nothing is simulated",
    )
    opening_ticks_high: int = knob(0, 20000, "The same when aggression is 1")
    early_opening_share: float = knob(0.1, 1, "That tick is multiplied by this if an early attack is planned")
    opening_next_door: Opening = steps(
        "Buildings that come before `opening` when an enemy or oil derricks are near (see near_cells and near_derricks)"
    )
    near_cells: int = knob(
        0, 200, "opening_next_door is used if an enemy starts within a walk of this many cells", tune=False
    )
    near_derricks: int = knob(
        1, 20, "opening_next_door is also used if this many oil derricks are on our side of the map", tune=False
    )
    opening_rich: Opening = steps("Buildings that come before `opening` while we have more credits than `rich`")
    opening_slow: Opening = steps("Buildings that come before `opening` when a handicap makes building slow")
    slow: float = knob(
        1, 2, "opening_slow is used if building takes at least this many times the usual time", tune=False
    )
    rich: int = knob(2000, 100_000, "opening_rich is used while we have more than this many credits", tune=False)
    spare_power: int = knob(
        0, 100, "A power plant is built first if the next building would leave less spare power than this"
    )
    idle_cash: int = knob(
        200,
        4000,
        "Another barracks or factory is built when this many credits are unspent. Lower it to add them sooner",
    )
    factory_price: float = knob(
        0.5, 5, "Another barracks or factory also needs this many times its price in unspent credits"
    )
    most_barracks: int = knob(1, 7, "The most barracks that are built to speed up production")
    most_factories: int = knob(1, 4, "The most war factories that are built to speed up production")
    tech_tick_low: int = knob(
        4000, 30000, "The tick at which the base starts on the tech for tanks and artillery, when tech_priority is 0"
    )
    tech_tick_high: int = knob(
        0, 8000, "The tick at which the base starts on the tech for tanks and artillery, when tech_priority is 1"
    )
    tech_step_ticks: int = knob(
        500, 8000, "The remaining tech buildings are started this many ticks later than the first"
    )
    safe_odds: float = knob(
        0, 4, "Unspent money buys towers while our odds against the enemy's expected attack are below this"
    )
    dire_odds: float = knob(
        0, 4, "Below these odds against the enemy's estimated army, towers are bought even with no money to spare"
    )
    first_tower_odds: float = knob(
        0, 4, "The first tower is built when our odds against the enemy's expected attack fall below this"
    )
    most_towers: int = knob(
        0, 30, "The most towers for each construction yard that are built because of poor odds", tune=False
    )
    hasty_barracks: int = knob(
        1,
        7,
        "With odds below dire_odds and money unspent, up to this many barracks go ahead of the rest of the opening",
    )
    towers: float = knob(2, 30, "Towers wanted by tick 10,000 when ground_defense_priority is 1")
    towers_from: int = knob(
        0,
        9000,
        "The tick at which towers start to be built at a priority of 0. Higher priorities start sooner, and 1 starts "
        "at once",
    )
    fair_income: float = knob(
        0.1, 10, "After tick 10,000, fewer towers are wanted if our income is below this many credits a tick"
    )
    anti_air_towers: float = knob(1, 12, "Anti-air towers wanted by tick 10,000 when air_defense_priority is 1")
    aircraft_a_tower: int = knob(
        500,
        20000,
        "One anti-air tower is built for every this many credits of enemy aircraft seen. Lower it for more anti-air",
    )
    aircraft_per_pad: int = knob(1, 5, "Aircraft for each airfield or helipad")
    repair_health: float = knob(0.3, 1, "Buildings are repaired below this share of their health", tune=False)
    most_airfields: int = knob(1, 8, "The most airfields or helipads that are built with spare money", tune=False)
    most_shipyards: int = knob(1, 4, "The most shipyards that are built with spare money", tune=False)
    reserve_ticks: int = knob(
        0, 3000, "A queue is kept free for a step of a build order that is due within this many ticks", tune=False
    )
    backlog_ticks: int = knob(
        300,
        10000,
        "Spare money adds a factory if the units that you ordered would keep each one busy for this many ticks",
        tune=False,
    )


class MixConfig(Section):
    """Which units each arm is made of.

    The settings named after units are relative weights within their arm, by value, and apply where the doctrine states
    no preference.
    """

    rifleman: float = knob(0.1, 3, "The weight of riflemen among infantry")
    rocket_soldier: float = knob(0.1, 3, "The weight of rocket soldiers among infantry")
    medic: float = knob(0, 0.5, "The weight of medics among infantry")
    elite: float = knob(
        0, 6, "The weight of flamethrowers, shock troopers and Tanya when specialized_infantry_weight is 1"
    )
    scout_car: float = knob(0, 3, "The weight of Rangers or flak trucks among vehicles")
    light_tank: float = knob(0, 3, "The weight of light tanks or APCs among vehicles")
    medium_tank: float = knob(0.1, 3, "The weight of the faction's main tank among vehicles")
    heavy_tank: float = knob(0, 3, "The weight of Mammoth tanks among vehicles")
    siege: float = knob(0, 4, "The weight of artillery or V2 launchers among vehicles")
    basic_aircraft: float = knob(0.1, 3, "The weight of Yaks or Black Hawks among aircraft")
    advanced_aircraft: float = knob(0, 3, "The weight of MiGs or Longbows among aircraft")
    gunboat: float = knob(0.1, 3, "The weight of gunboats or submarines among ships")
    destroyer: float = knob(0, 3, "The weight of destroyers among ships")
    cruiser: float = knob(0, 4, "The weight of cruisers or missile submarines among ships")
    lead: float = knob(
        1,
        4,
        "The doctrine's first preferred unit gets this many times the weight of all the others together. Each later "
        "preference gets half as much",
    )
    tilt: float = knob(
        0,
        2,
        "How strongly the mix shifts toward the units that do well against the enemies seen. 0 keeps the mix fixed",
    )
    arm_tilt: float = knob(
        0,
        3,
        "How strongly money shifts between infantry and vehicles, toward the arm that does better against the enemy. "
        "It applies only if the doctrine weighs the two about equally. 0 keeps the doctrine's weights",
    )
    large_battle: int = knob(
        0,
        200_000,
        "Such a doctrine also gets aircraft while the enemy's army is worth this many credits, or is expected to be. "
        "If its air_weight is 0, the staff is asked to allow them",
    )
    large_battle_air: float = knob(0, 1, "The weight that aircraft then get")
    large_battle_wing: int = knob(1000, 30000, "No more are built for that once they are worth this many credits")
    experience: float = knob(
        0,
        2,
        "How strongly a kind's payoff follows what it has destroyed and lost in this match. 0 trusts only the forecast",
    )
    counter: float = knob(
        0,
        1.5,
        "Credits of counter units that a squad asks for, for each credit of enemy armour or aircraft that it meets",
    )
    towers_for_a_gun: int = knob(
        500,
        6000,
        "A squad asks for one artillery unit for every this many credits of enemy towers that it meets",
        tune=False,
    )
    most_guns: int = knob(1, 12, "The most artillery units that a squad asks for", tune=False)


class PowersConfig(Section):
    """When and where superweapons and other support powers are used."""

    nuke_low: int = knob(
        1000, 20000, "Credits of enemies that the nuke waits to catch when superweapon_priority is 0", tune=False
    )
    nuke_high: int = knob(
        500, 10000, "Credits of enemies that the nuke waits to catch when superweapon_priority is 1", tune=False
    )
    nuke_radius: float = knob(3, 8, "Enemies within this many cells of the aim count as caught by the nuke", tune=False)
    nuke_harm: int = knob(
        100,
        20000,
        "The area where the nuke does at least this many hit points of damage must be clear of our units and our "
        "allies'",
        tune=False,
    )
    strike: int = knob(
        200,
        6000,
        "Credits of units or buildings that parabombs, the Iron Curtain or the Chronosphere must cover to be used",
        tune=False,
    )
    building_harm: float = knob(
        0,
        1,
        "An ordered nuke may cost one of our buildings, or an ally's, at most this share of its health",
        tune=False,
    )
    aim_slack: int = knob(
        0, 15, "An ordered strike is moved by up to this many cells to spare our buildings and our allies'", tune=False
    )
    airstrike_ticks: int = knob(100, 1500, "Ticks for which our units keep clear of an ordered airstrike", tune=False)
    patience_ticks: int = knob(
        200, 6000, "The most ticks that an ordered power waits for our units to get clear, or to gather", tune=False
    )
    held_ticks: int = knob(
        0,
        3000,
        "Ticks for which a ready airstrike is saved for a call for support, and a ready nuke for a valuable target",
        tune=False,
    )
