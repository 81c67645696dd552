"""The strategic layer's settings.

Keys that end in `_low` and `_high` give a value at each end of the doctrine weight that their description names.
"""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from groundwork.problems import spelling
from groundwork.settings import Section, knob, switch

_Building = Literal[
    "power", "refinery", "barracks", "factory", "airfield", "shipyard", "depot", "radar", "tech", "silo", "tower",
    "anti_air_tower",
]  # fmt: skip
Opening = tuple[Annotated[_Building, BeforeValidator(lambda role: spelling(str(role)))], ...]
_MOST_STEPS = 40  # Far beyond any opening, and each step is a branch.


def steps(description: str) -> Any:
    return Field(max_length=_MOST_STEPS, description=description)


class GatesConfig(Section):
    """The doctrine weight from which the compiler includes each subtree."""

    arm: float = knob(0, 1, "Any arm's weight: its factory and its production", tune=False)
    siege: float = knob(0, 1, "vehicle_weight: artillery", tune=False)
    repair: float = knob(0, 1, "vehicle_weight: trips to the depot", tune=False)
    scout: float = knob(0, 1, "scout_priority: scouts", tune=False)
    specialists: float = knob(0, 1, "specialized_infantry_weight: elite infantry", tune=False)
    towers: float = knob(0, 1, "ground_defense_priority and air_defense_priority: defences", tune=False)
    escort: float = knob(0, 1, "ground_defense_priority: harvester escorts", tune=False)
    mines: float = knob(0, 1, "ground_defense_priority: a minelayer", tune=False)
    tech: float = knob(0, 1, "tech_priority: the tech centre", tune=False)
    superweapon: float = knob(0, 1, "superweapon_priority: superweapons", tune=False)
    capture: float = knob(0, 1, "capture_priority: engineers", tune=False)
    capture_transport: float = knob(0, 1, "capture_priority: transports for engineers", tune=False)
    transport_assault: float = knob(0, 1, "transport_assault: infantry that ride into the enemy base", tune=False)
    raid: float = knob(0, 1, "spread: raids on harvesters", tune=False)


class RateConfig(Section):
    """How much the commander can do at once. The difficulty levels turn these down."""

    ticks_between_decisions: int = knob(0, 600, "The least time between two rounds of orders", tune=False)
    orders_per_decision: int = knob(1, 200, "The most orders to units in one round; the urgent go first", tune=False)
    orders_per_minute: int = knob(6, 20_000, "The most orders of any sort in any minute", tune=False)
    rationed_under: int = knob(0, 20_000, "Under this many a minute, a squad gets one order for all", tune=False)
    army_cap: int = knob(500, 200_000, "Credits of army beyond which no more is built", tune=False)
    base_ticks: int = knob(6, 120, "Ticks between two runs of the base tree", tune=False)
    quiet_ticks: int = knob(6, 120, "Ticks between two runs of a squad's tree while it is not in contact", tune=False)
    retry_ticks: int = knob(12, 300, "Ticks before an order without effect is given again; it doubles", tune=False)

    @property
    def rationed(self) -> bool:
        return self.orders_per_minute < self.rationed_under


class SharesConfig(Section):
    """Shares of spending, against 1 for the whole army."""

    economy_low: float = knob(0.05, 3, "The economy's share, by economy_priority")
    economy_high: float = knob(0.5, 12, "The economy's share, by economy_priority")
    defence: float = knob(0.1, 3, "The defences' share at a priority of 1")
    tech: float = knob(0.1, 3, "The share of tech and superweapons at a priority of 1")
    special: float = knob(0.1, 3, "The share of what squads ask for: scouts, engineers and transports")
    stance: float = knob(1, 4, "How many times its usual share the stance gives to the army, the economy or tech")
    alarm: float = knob(0.02, 1, "What is left of the other shares while the base is outmatched")
    lead: int = knob(500, 10000, "Credits by which one arm may run ahead of its share of the army's budget")
    alarm_lead: float = knob(1, 20, "How many times that it may while the base is outmatched", tune=False)
    wary_odds: float = knob(0, 3, "Under these odds against the army presumed, a chief arm may run ahead freely")
    horizon_ticks: int = knob(100, 1200, "Anything may start if the money for this long is in sight")
    order_ticks: int = knob(
        0, 10000, "A build order goes before the economy if the income of so many ticks pays for its step", tune=False
    )
    hoard: int = knob(500, 10000, "Money beyond this goes to any arm that can use it", tune=False)


class EconomyConfig(Section):
    """Harvesters, refineries and expansion."""

    harvesters_low: float = knob(1, 6, "Harvesters wanted at first, by economy_priority")
    harvesters_high: float = knob(4, 16, "Harvesters wanted at first, by economy_priority")
    harvesters_per_opponent: float = knob(0, 5, "More harvesters for each further opponent")
    growth_ticks: int = knob(500, 6000, "One more harvester is wanted every so many ticks, once the first stand")
    growth_from: int = knob(2000, 15000, "The tick from which that growth counts")
    most_harvesters: int = knob(1, 30, "The most harvesters, besides those for further opponents")
    per_refinery: float = knob(1, 3.5, "Harvesters that one refinery serves")
    ore_per_harvester: int = knob(500, 8000, "Credits of ore near refineries that each harvester needs")
    ore_to_expand: int = knob(500, 12000, "With fewer than this for each, the base gets a new yard")
    odds_to_expand: float = knob(0, 3, "It waits for these odds against what the enemy's army will soon be")
    expand_by: int = knob(0, 40000, "The tick from which it no longer waits for them")
    stalled_ticks: int = knob(120, 900, "A harvester that has not moved for this long is sent to other ore", tune=False)
    worked_cells: float = knob(8, 24, "Cells from a refinery within which ore counts as worked", tune=False)
    flee_ticks: int = knob(50, 1000, "Ticks for which a harvester that fled stays in the base", tune=False)
    plenty: int = knob(2000, 30000, "With this much unspent, the economy stops growing", tune=False)
    safe_cells: float = knob(6, 30, "Ore this near to known enemies is left alone", tune=False)
    fair_yield: float = knob(
        0.2, 0.8, "From 0 to 1, how well a further refinery must pay once ore runs down; half that before", tune=False
    )
    settling_ticks: int = knob(500, 8000, "The least time between two new yards", tune=False)
    loads_to_move: float = knob(1, 20, "Harvesters leave a bare field for one that has this many loads for each")
    flee_health: float = knob(0, 1, "A harvester under fire flees under this share of its health", tune=False)
    flee_odds: float = knob(0.5, 5, "It stays if our odds around it are this good", tune=False)
    least_field: int = knob(1000, 20000, "Credits of ore that a field must hold to be worth a new yard", tune=False)
    silo_share: float = knob(0.5, 1, "A silo is built when this share of the storage is used", tune=False)
    sell_after_ticks: int = knob(
        60, 100_000, "Ticks without the money to start harvesting after which spare buildings are sold", tune=False
    )
    least_ore: int = knob(1, 20000, "With fewer credits of ore in reach, and no mine, harvesting ends", tune=False)
    building_share: float = knob(
        0, 1, "With no ore, the most of our wealth that goes into unarmed buildings", tune=False
    )
    derrick_ticks: int = knob(0, 30000, "That wealth includes what our derricks pay in so many ticks", tune=False)


class ConstructionConfig(Section):
    """The order of building."""

    opening: Opening = steps(
        "The first buildings, by role, before each arm's factory. One that falls is built again. Once every role "
        "has come up, a refinery is skipped if no more harvesters are wanted"
    )
    opening_next_door: Opening = steps("What comes before the opening, where an enemy or derricks are near")
    near_cells: int = knob(0, 200, "An enemy within a walk of this many cells is near", tune=False)
    near_derricks: int = knob(1, 20, "So many derricks on our side of the map are worth an early barracks", tune=False)
    opening_rich: Opening = steps("What comes before the opening, while there is more money than `rich`")
    opening_slow: Opening = steps("What comes before the opening, where a handicap leaves the queues short of time")
    slow: float = knob(1, 2, "Building is slow if it takes this many times the usual time", tune=False)
    rich: int = knob(2000, 100_000, "Money that the usual opening could not spend", tune=False)
    spare_power: int = knob(0, 100, "Power to keep in hand")
    idle_cash: int = knob(200, 4000, "With this much unspent, another barracks or factory is built")
    factory_price: float = knob(0.5, 5, "It also takes this many times its price, as a queue pays only if it is fed")
    most_barracks: int = knob(1, 7, "The most barracks")
    most_factories: int = knob(1, 4, "The most war factories")
    tech_tick_low: int = knob(4000, 30000, "The tick from which tanks and guns are unlocked, by tech_priority")
    tech_tick_high: int = knob(0, 8000, "The tick from which tanks and guns are unlocked, by tech_priority")
    tech_step_ticks: int = knob(500, 8000, "Ticks after that from which the rest of the tech is built")
    safe_odds: float = knob(0, 4, "Idle money buys towers under these odds against the enemy's presumed attack")
    dire_odds: float = knob(0, 4, "Under these odds against it, any money does")
    first_tower_odds: float = knob(0, 4, "The first comes under these odds against what that army will soon be")
    most_towers: int = knob(0, 30, "The most towers that are built for those reasons, for each yard", tune=False)
    hasty_barracks: int = knob(1, 7, "Barracks that come before the rest of the opening, at those odds with money idle")
    towers: float = knob(2, 30, "Towers wanted by tick 10,000 at a ground_defense_priority of 1")
    towers_from: int = knob(0, 9000, "The tick from which towers grow at a priority of 0; at 1, from the start")
    fair_income: float = knob(0.1, 10, "Credits a tick under which fewer are wanted after tick 10,000")
    anti_air_towers: float = knob(1, 12, "Anti-air towers wanted by tick 10,000 at an air_defense_priority of 1")
    aircraft_a_tower: int = knob(500, 20000, "Credits of enemy aircraft seen for which one more is built")
    aircraft_per_pad: int = knob(1, 5, "Aircraft that share one airfield or helipad")
    repair_health: float = knob(0.3, 1, "Buildings are repaired under this share of their health", tune=False)
    most_airfields: int = knob(1, 8, "The most airfields or helipads that spare money builds", tune=False)
    most_shipyards: int = knob(1, 4, "The most shipyards", tune=False)
    reserve_ticks: int = knob(0, 3000, "A queue is kept free for a build order's step that is this near", tune=False)
    backlog_ticks: int = knob(300, 10000, "Ticks of ordered units for which spare money adds a factory", tune=False)


class MixConfig(Section):
    """Each role's part of its arm's value, where the doctrine states no preference."""

    rifleman: float = knob(0.1, 3, "Riflemen")
    rocket_soldier: float = knob(0.1, 3, "Rocket soldiers")
    medic: float = knob(0, 0.5, "Medics")
    elite: float = knob(0, 6, "Flamethrowers, shock troopers and Tanya, at a specialized_infantry_weight of 1")
    scout_car: float = knob(0, 3, "Rangers or flak trucks")
    light_tank: float = knob(0, 3, "Light tanks or APCs")
    medium_tank: float = knob(0.1, 3, "Main tanks")
    heavy_tank: float = knob(0, 3, "Mammoth tanks")
    siege: float = knob(0, 4, "Artillery or V2 launchers")
    basic_aircraft: float = knob(0.1, 3, "Yaks or Black Hawks")
    advanced_aircraft: float = knob(0, 3, "MiGs or Longbows")
    gunboat: float = knob(0.1, 3, "Gunboats or submarines")
    destroyer: float = knob(0, 3, "Destroyers")
    cruiser: float = knob(0, 4, "Cruisers or missile submarines")
    lead: float = knob(1, 4, "The first preferred role gets this many times all the rest; each next one half as much")
    tilt: float = knob(0, 2, "How strongly the parts follow what the forecast says would help against the enemy seen")
    counter: float = knob(0, 1.5, "Credits of counter that a squad asks for, for each credit of armour or aircraft met")
    towers_for_a_gun: int = knob(
        500, 6000, "Credits of enemy towers for which a squad asks for one siege gun", tune=False
    )
    most_guns: int = knob(1, 12, "The most siege guns that a squad asks for", tune=False)


class EnemyEstimateConfig(Section):
    """What the enemy is taken to have, beyond what is seen. What we destroy is taken off it."""

    pace: float = knob(0, 5, "Credits a tick that an opponent puts into its army, unless more has been seen")
    from_tick: int = knob(0, 10000, "The tick from which it does")
    stock_pace: float = knob(0, 5, "The pace where the lobby shows only the game's own bots against us")
    stock_from_tick: int = knob(0, 10000, "The tick from which they keep it")
    income_share: float = knob(0.1, 5, "On poor ground, it is presumed to put in at most this share of what we earn")
    hidden_ticks: int = knob(0, 30000, "It is presumed to hide at most what it raises in so many ticks")
    per_opponent: float = knob(0, 1, "The share of each further opponent's hidden army that we would meet too")
    in_sight: float = knob(0.3, 1, "The largest share of what it has raised that we are taken to have seen")
    usual: int = knob(100, 20000, "Credits of rifles, rockets and tanks that are added to the mix that was seen")
    foresight_ticks: int = knob(100, 6000, "How far ahead the base prepares for that army")


class AssaultConfig(Section):
    """When and how the army goes forward."""

    army_low: int = knob(6000, 40000, "Credits of army that the first attack waits for, by aggression")
    army_high: int = knob(500, 8000, "Credits of army that the first attack waits for, by aggression")
    await_superweapon: float = knob(0.3, 1.1, "From this superweapon_priority, the army waits for the nuke", tune=False)
    garrison: float = knob(
        0.5, 10, "While it waits, the army is capped at this many times what an attack needs", tune=False
    )
    share_before_nuke: float = knob(
        0, 1, "With the enemy's nuke two minutes from ready, an attack waits for this share of its army", tune=False
    )
    army_per_opponent: float = knob(0, 2, "That much more army, as a share, for each further opponent")
    massing_ticks: int = knob(6000, 40000, "The tick after which that further army is no longer waited for")
    odds_to_stay_low: float = knob(0.5, 2, "A squad withdraws under these odds, by aggression")
    odds_to_stay_high: float = knob(0.2, 1.5, "A squad withdraws under these odds, by aggression")
    odds_to_return: float = knob(1, 3, "After withdrawing, it waits for this many times those odds")
    withdraw_cells: int = knob(6, 40, "How far a squad withdraws")
    patience_ticks: int = knob(300, 6000, "The longest that it then waits for reinforcements")
    form_up_ticks: int = knob(0, 600, "The longest that a front waits for the rest in one fight")
    rally_cells: int = knob(6, 40, "How far toward the enemy new units gather")
    bound_cells: int = knob(6, 24, "How far ahead a marching squad is sent")
    line_cells: float = knob(0, 60, "Within this many cells of the enemy, an assault advances in line abreast")
    wary_bound_cells: int = knob(4, 16, "How far ahead a squad is sent on a way round", tune=False)
    line_bound_cells: int = knob(4, 16, "How far ahead a line is sent")
    line_share: float = knob(0.1, 1, "A line goes on once this share of it has come up")
    line_slack: float = knob(1.5, 8, "Cells from its place within which a unit has come up")
    file_size: float = knob(1, 8, "Soldiers to each place in a line; half with a spotter, or against blasts")
    file_gap: float = knob(0.8, 3, "Cells between the places of a line")
    vehicle_gap: float = knob(0.8, 4, "Cells between the places of a rank of vehicles")
    line_curve: float = knob(0, 0.1, "Cells by which a place leads the middle of a line, by its offset squared")
    line_ticks: int = knob(48, 240, "A line waits no longer than this for a bound to be completed")
    rank_gap: float = knob(0, 3, "Cells by which vehicles lead a line, and frail units trail it")
    max_spread: float = knob(3, 20, "Near the enemy, a squad regroups when strung out over more cells than this")
    reinforcement: int = knob(300, 6000, "Credits of reinforcements that travel together")
    detour: float = knob(1, 3, "A free route may be this many times as long as a contested one")
    stuck_ticks: int = knob(100, 1500, "A straggler that has not moved for this long is dropped", tune=False)
    hunters: int = knob(2, 16, "The most groups that search for the last buildings")
    joining_cells: float = knob(4, 20, "Squads this near to one another merge", tune=False)
    hunter_size: int = knob(1, 12, "The fewest units in a group that searches", tune=False)
    withdraw_ticks: int = knob(60, 900, "The longest that a squad runs before it turns again", tune=False)
    regroup_cells: float = knob(0, 60, "Cells from its objective within which a squad regroups", tune=False)
    regroup_ticks: int = knob(0, 900, "The longest that it regroups for", tune=False)
    regroup_pause_ticks: int = knob(0, 6000, "Ticks after it has done so before it regroups again", tune=False)
    pressure: float = knob(0.05, 2, "The reserve stays while enemies worth this share of it are near", tune=False)
    stranded_ticks: int = knob(300, 6000, "Ticks after which a dropped straggler is tried again", tune=False)
    most_files: int = knob(3, 25, "The most places across a line", tune=False)
    first_attack_tick: int = knob(0, 100000, "Before this tick, only an order sends the army out", tune=False)
    outpost_share: float = knob(0, 1, "The share of the enemy's presumed army that is expected at an outlying base")
    last_wait_tick: int = knob(15000, 100000, "The tick at which the army stops waiting for the nuke", tune=False)
    backing_cells: float = knob(8, 30, "Cells within which others on either side count in a squad's odds", tune=False)
    odds_to_launch: float = knob(
        0.5, 3, "An attack sets out at this many times the odds to stay, against the army presumed and the towers known"
    )
    odds_to_turn_back: float = knob(0, 2, "It goes home under this many times the odds to stay, against the same")
    spent_share: float = knob(0, 0.8, "Under this share of the army that an attack needs, a squad leaves a held base")
    last_stand_cells: float = knob(0, 40, "This near to home, a squad does not withdraw", tune=False)
    hunt_odds: float = knob(
        1, 10, "Searching groups come together for a building that is held at worse odds than these", tune=False
    )


class SiegeConfig(Section):
    """Taking a base apart with artillery, and the eyes for that."""

    guns: int = knob(1, 30, "The fewest siege guns with which an assault lays siege")
    storm_odds: float = knob(0, 20, "At these odds without its guns, it storms the base instead")
    patience_ticks: int = knob(200, 10000, "The longest that one target is shelled", tune=False)
    troops: int = knob(100, 20000, "Credits of troops that are worth shelling with no building near")
    screen_cells: float = knob(1, 8, "How far before the guns the line stands")
    tower_margin: float = knob(0.5, 5, "Cells that it keeps clear of a tower's reach")
    sortie: int = knob(100, 10000, "Credits of enemy at its line for which it stops shelling and fights")
    vanguard_cells: int = knob(0, 40, "How far ahead of a marching assault its spotter looks")
    spotter_from: int = knob(2, 500, "The fewest units that send out a spotter", tune=False)
    spotter_ticks: int = knob(0, 1000, "Ticks before a spotter who fell is replaced")


class DefenceConfig(Section):
    """Answering attacks on the base."""

    radius: float = knob(6, 24, "Enemies within this many cells of a building or harvester are intruders")
    intruders_low: int = knob(1, 6, "Intruders that it takes to scramble, by ground_defense_priority", tune=False)
    intruders_high: int = knob(1, 6, "Intruders that it takes to scramble, by ground_defense_priority", tune=False)
    odds: float = knob(1.2, 8, "The odds that defenders are drafted up to")
    recall_cells: int = knob(0, 120, "An assault this near to the intruders turns back, if the base is outmatched")
    escort: int = knob(1, 12, "Units that escort the most exposed harvester", tune=False)
    raid_cells: float = knob(6, 30, "Intruders within this many cells of one another are one raid", tune=False)
    stand_down_ticks: int = knob(12, 600, "Ticks after the last intruder at which a guard stands down", tune=False)
    picket_ticks: int = knob(
        0, 6000, "Ticks for which one stays longer where aircraft or ships have struck", tune=False
    )
    our_ground: float = knob(
        8, 50, "The guard does not follow a harvester further than this from our buildings", tune=False
    )
    alarm_odds: float = knob(0.5, 3, "Under these odds against intruders, the base is outmatched")
    recall_odds: float = knob(0.5, 3, "Under these odds for the guard, squads in the field are called back")
    recall_share: float = knob(0, 1, "A squad turns back only for intruders worth this share of it", tune=False)
    scramble_low: int = knob(1, 12, "Intruders at which aircraft scramble, by air_defense_priority", tune=False)
    scramble_high: int = knob(1, 12, "Intruders at which aircraft scramble, by air_defense_priority", tune=False)
    cover_odds: float = knob(
        0.1, 2, "Under these odds, a guard falls back on the base and an escort keeps to its harvester"
    )
    sentries_low: int = knob(0, 8, "Riflemen who stay by each yard, by ground_defense_priority", tune=False)
    sentries_high: int = knob(0, 20, "Riflemen who stay by each yard, by ground_defense_priority", tune=False)
    sally_odds: float = knob(
        0, 20, "Under these odds against the army presumed, troops at the rally point keep their line"
    )
    line_files: float = knob(0.3, 10, "Places across that line, by the root of the number in it")
    tower_pull: float = knob(0, 5, "Cells of room that the rally point gives up to be one cell nearer to the towers")
    behind_towers: int = knob(0, 6, "Cells behind them at which it would lie")
    standoff_ticks: int = knob(0, 3000, "Ticks after which troops there go for an enemy that does not come")
    standoff_odds: float = knob(0, 20, "The odds that they need for that")
    ordered_towers: int = knob(1, 20, "Towers built for an order to fortify that gives no number", tune=False)
    pursuit_cells: float = knob(5, 80, "How far units that were ordered to defend a base chase intruders", tune=False)
    minefields: int = knob(1, 10, "Rows of mines that a minelayer lays", tune=False)


class CloseSpawnConfig(Section):
    """An enemy who starts next door."""

    cells: float = knob(0, 60, "A base within a walk of this many cells is next door; the barracks then comes first")
    riflemen: int = knob(0, 12, "Riflemen who are trained before anything else, to shoot its soldiers as they come out")
    engineers: int = knob(0, 4, "Engineers at a time who seize its buildings while it has no guns")
    odds: float = knob(1, 8, "At these odds, whoever is at hand attacks it without waiting for an army")


class AlliesConfig(Section):
    """Playing in a team."""

    help_cells: float = knob(0, 200, "An ally under attack is helped within a walk of this many cells", tune=False)
    odds: float = knob(0.1, 5, "Help is sent, or a tower on our ground attacked, only at these odds", tune=False)
    push: int = knob(500, 200_000, "Credits of an ally's army on its way to the enemy that make a push", tune=False)
    ground_cells: float = knob(0, 40, "Ground and ore this near to an ally's yard or refinery are its own", tune=False)


class ObjectiveConfig(Section):
    """Which region to attack, and the help that an attack gets."""

    presence: float = knob(0, 3, "Weight, in a region's score, of the enemy buildings there")
    odds: float = knob(0, 3, "Weight of our odds there")
    defences: float = knob(0, 3, "Weight against its defences, less our siege guns")
    at_risk: float = knob(0, 3, "Weight of our own buildings there")
    allies: float = knob(0, 5, "Weight of an ally's push toward it", tune=False)
    distance: float = knob(0, 5, "Weight against its distance")
    blitz: bool = switch("Keep a fast unit back, to throw at a contested objective when the deadline is near")
    blitz_ticks: int = knob(100, 3000, "How long before the deadline that is, besides the drive", tune=False)
    held_back: float = knob(0, 0.6, "The share of siege guns and aircraft kept for calls for support", tune=False)
    call_odds: float = knob(0.5, 3, "A squad calls for support under these odds", tune=False)
    behind_cells: int = knob(2, 15, "Cells behind the line at which the battery and the blitz reserve wait", tune=False)
    loyalty: float = knob(1, 4, "How many times its score the region under attack counts for", tune=False)


class DetachmentsConfig(Section):
    """The small squads."""

    scouts: float = knob(1, 6, "Scouts at a scout_priority of 1")
    scout_ticks: int = knob(300, 8000, "Ticks before a lost scout is replaced, at a scout_priority of 1")
    capture_reach_low: float = knob(0.3, 0.7, "Share of the way to the enemy that engineers go, by capture_priority")
    capture_reach_high: float = knob(0.4, 1, "Share of the way to the enemy that engineers go, by capture_priority")
    crate_cells: float = knob(0, 100, "Crates within a walk of this many cells are fetched", tune=False)
    engineers: int = knob(1, 6, "The most engineers at a time")
    raiders: int = knob(2, 10, "Vehicles in a raiding party", tune=False)
    muster_ticks: int = knob(100, 20000, "How long a task waits for missing units while none are coming", tune=False)
    repair_health: float = knob(0.1, 0.8, "Vehicles near a depot go for repair under this share of their health")
    landing_craft: int = knob(1, 16, "Landing craft, when the enemy cannot be reached by land", tune=False)
    convoy_ticks: int = knob(
        0, 10000, "The longest that loaded craft wait for the rest, or twice that for the enemy to be found", tune=False
    )
    air_risk: float = knob(0.05, 2, "Aircraft strike where they expect to lose at most this share of their health")
    search_ticks: int = knob(0, 6000, "Ticks of fruitless search after which aircraft are built to help")
    ride_cells: float = knob(10, 80, "An engineer rides to a building further off than this", tune=False)
    capture_retry_ticks: int = knob(500, 10000, "Ticks before a guarded building is tried again", tune=False)
    capture_losses: int = knob(1, 10, "Engineers lost on the way to a building at which it is given up", tune=False)
    searchers: int = knob(1, 6, "Aircraft built to find or reach the last buildings", tune=False)
    flight_ticks: int = knob(30, 600, "Ticks for which a scout, engineer or raider flees", tune=False)
    depot_cells: float = knob(5, 80, "How far a vehicle goes for repair; up to twice that when nearly dead", tune=False)
    boarding_ticks: int = knob(200, 3000, "The longest that transports wait for their riders", tune=False)
    safe_beach: float = knob(5, 40, "Cells from known enemies beyond which any beach is safe enough", tune=False)
    naval_reach: float = knob(10, 40, "Water is of use if it comes this near to both bases", tune=False)
    raid_odds: float = knob(0.5, 5, "Raiders flee under these odds", tune=False)
    apcs: int = knob(1, 6, "APCs at a transport_assault of 1", tune=False)
    dismount_cells: float = knob(3, 20, "Infantry leave their APCs this near to the objective", tune=False)
    dismount_health: float = knob(
        0, 1, "They also do under fire, when the APCs are under this share of their health", tune=False
    )
    beachhead: float = knob(
        0.5, 3, "Troops that land wait for this many times the army that an attack needs", tune=False
    )
    overseas_infantry: float = knob(0, 1, "The least infantry_weight when no land leads to the enemy", tune=False)
    overseas_vehicles: float = knob(0, 1, "The least vehicle_weight then", tune=False)
    overseas_navy: float = knob(0, 1, "The least naval_weight then", tune=False)
    overseas_escort: float = knob(
        0, 5, "It grows by this many times the share of warships in what was seen", tune=False
    )
    overseas_air: float = knob(0, 1, "The least air_weight once two full crossings wait to be shipped", tune=False)


class PowersConfig(Section):
    """Credits of enemy that a power must catch, by superweapon_priority."""

    nuke_low: int = knob(1000, 20000, "The nuke", tune=False)
    nuke_high: int = knob(500, 10000, "The nuke", tune=False)
    nuke_radius: float = knob(3, 8, "Cells within which the nuke counts its catch", tune=False)
    nuke_harm: int = knob(100, 20000, "Ours and our allies' keep clear of where it does this much damage", tune=False)
    strike: int = knob(200, 6000, "Credits that parabombs, the Iron Curtain or the Chronosphere must cover", tune=False)
    building_harm: float = knob(
        0, 1, "The share of its health that an ordered nuke may cost a building of ours or an ally's", tune=False
    )
    aim_slack: int = knob(0, 15, "Cells by which an ordered strike is moved to spare those buildings", tune=False)
    airstrike_ticks: int = knob(100, 1500, "Ticks for which units keep clear of an ordered airstrike", tune=False)
    patience_ticks: int = knob(
        200, 6000, "The longest that an ordered power waits for our units to get clear, or to gather", tune=False
    )
    held_ticks: int = knob(
        0,
        3000,
        "Ticks for which a ready strike waits for a call for support, or the nuke for a rich target",
        tune=False,
    )


class StrategicConfig(Section):
    """What is built, who is in which squad, and where each squad goes."""

    gates: GatesConfig
    attention: RateConfig
    treasury: SharesConfig
    economy: EconomyConfig
    construction: ConstructionConfig
    mix: MixConfig
    estimate: EnemyEstimateConfig
    assault: AssaultConfig
    siege: SiegeConfig
    defence: DefenceConfig
    neighbour: CloseSpawnConfig
    allies: AlliesConfig
    offensive: ObjectiveConfig
    detachments: DetachmentsConfig
    powers: PowersConfig
