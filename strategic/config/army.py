"""Settings for the army: attacks, defence, objectives and small squads."""

from groundwork.settings import Section, knob, switch


class AssaultConfig(Section):
    """When the army attacks, how it marches and when it retreats."""

    army_low: int = knob(6000, 40000, "Credits of army that the first attack waits for when aggression is 0")
    army_high: int = knob(500, 8000, "Credits of army that the first attack waits for when aggression is 1")
    early_tick: int = knob(
        0,
        20000,
        "An early attack is planned if the enemy's army is expected to be smaller at this tick than our first attack. "
        "Until then, the base puts troops before tech and a larger economy",
    )
    await_superweapon: float = knob(
        0.3,
        1.1,
        "From this superweapon_priority, the army waits for our nuke before it attacks. Above 1, it never waits",
        tune=False,
    )
    garrison: float = knob(
        0.5, 10, "While the army waits for our nuke, it is capped at this many times the attack size", tune=False
    )
    share_before_nuke: float = knob(
        0, 1, "When the enemy's nuke is two minutes from ready, the attack size is multiplied by this", tune=False
    )
    army_per_opponent: float = knob(0, 2, "The attack size grows by this share for each opponent after the first")
    massing_ticks: int = knob(
        6000, 40000, "After this tick, the first attack stops waiting for the extra army of army_per_opponent"
    )
    odds_to_stay_low: float = knob(0.5, 2, "A squad retreats below these odds when aggression is 0")
    odds_to_stay_high: float = knob(0.2, 1.5, "A squad retreats below these odds when aggression is 1")
    odds_to_return: float = knob(
        1, 3, "A squad that has retreated goes back in at this many times the odds at which it retreats"
    )
    withdraw_cells: int = knob(6, 40, "How many cells a squad retreats")
    patience_ticks: int = knob(300, 6000, "The most ticks that a squad waits for reinforcements after a retreat")
    form_up_ticks: int = knob(
        0, 600, "The most ticks, in one fight, that the leading units wait for the rest of the squad"
    )
    rally_cells: int = knob(6, 40, "New units gather this many cells from the base, toward the enemy")
    bound_cells: int = knob(
        6, 24, "A marching squad is sent this many cells ahead at a time. Lower it to keep the squad closer together"
    )
    line_cells: float = knob(
        0, 60, "Within this many cells of the enemy, an attack advances in line abreast. 0 switches lines off"
    )
    wary_bound_cells: int = knob(4, 16, "Replaces bound_cells when a squad is taking a way round", tune=False)
    line_bound_cells: int = knob(4, 16, "Replaces bound_cells when a squad is in line abreast")
    line_share: float = knob(0.1, 1, "A line takes its next step once this share of its units are in position")
    line_slack: float = knob(1.5, 8, "A unit within this many cells of its place in the line counts as in position")
    file_size: float = knob(
        1, 8, "Soldiers at each place in a line. It is halved when the squad has a spotter, or faces splash damage"
    )
    file_gap: float = knob(0.8, 3, "Cells between neighbouring places in a line of soldiers")
    vehicle_gap: float = knob(0.8, 4, "Cells between neighbouring places in a line of vehicles")
    line_curve: float = knob(
        0,
        0.1,
        "How far a line's wings curve forward, in cells for each squared cell from its middle. 0 is a straight line",
    )
    line_ticks: int = knob(48, 240, "The most ticks that a line waits for its units to get into position")
    rank_gap: float = knob(0, 3, "Vehicles go this many cells ahead of a line, and fragile units this many behind it")
    max_spread: float = knob(3, 20, "Near the enemy, a squad regroups if it is spread over more than this many cells")
    reinforcement: int = knob(300, 6000, "Reinforcements set out once this many credits of them have gathered")
    detour: float = knob(
        1, 3, "A route that avoids enemies is taken if it is at most this many times as long as the direct one"
    )
    stuck_ticks: int = knob(100, 1500, "A straggler that has not moved for this many ticks is left behind", tune=False)
    hunters: int = knob(2, 16, "The most search parties that look for the enemy's last buildings")
    joining_cells: float = knob(4, 20, "Squads within this many cells of each other merge", tune=False)
    hunter_size: int = knob(1, 12, "The fewest units in a search party", tune=False)
    withdraw_ticks: int = knob(60, 900, "The most ticks that a squad retreats before it turns round", tune=False)
    regroup_cells: float = knob(0, 60, "A squad regroups only within this many cells of its objective", tune=False)
    regroup_ticks: int = knob(0, 900, "The most ticks that a squad spends regrouping", tune=False)
    regroup_pause_ticks: int = knob(0, 6000, "The fewest ticks before a squad regroups again", tune=False)
    pressure: float = knob(
        0.05,
        2,
        "Units at home do not set out while nearby enemies are worth more than this share of their value",
        tune=False,
    )
    stranded_ticks: int = knob(
        300, 6000, "A straggler that was left behind is given another try after this many ticks", tune=False
    )
    most_files: int = knob(3, 25, "The most places across a line", tune=False)
    first_attack_tick: int = knob(0, 100000, "Before this tick, the army attacks only if it is ordered to", tune=False)
    odds_to_hurry: float = knob(
        1,
        25,
        "With these odds against the enemy's estimated army and towers, an attack no longer advances in a line. Above "
        "20, it always does",
    )
    outpost_party: int = knob(
        500, 10_000, "The least value of a party that is sent against an outlying base, in credits"
    )
    outpost_odds: float = knob(1, 5, "The odds that such a party needs against the defenders that it expects")
    outpost_army_share: float = knob(0, 0.5, "The largest share of the army in one such party. 0 sends none")
    outpost_share: float = knob(
        0, 1, "The share of the enemy's estimated army that is expected to defend an outlying base"
    )
    last_wait_tick: int = knob(15000, 100000, "The tick at which the army stops waiting for our nuke", tune=False)
    backing_cells: float = knob(
        8, 30, "Other units of either side count toward a squad's odds if they are within this many cells", tune=False
    )
    odds_to_launch: float = knob(
        0.5,
        3,
        "An attack sets out at this many times the odds at which it retreats, against the enemy's estimated army and "
        "known towers. Lower it for bolder attacks",
    )
    unseen_losses: int = knob(
        1, 100, "An assault goes looking for the shooter when this many units die in a moment with no enemy in sight"
    )
    odds_to_turn_back: float = knob(
        0,
        2,
        "An attack goes home if its odds against that army and those towers fall below this many times the odds at "
        "which it retreats",
    )
    spent_share: float = knob(
        0, 0.8, "A squad leaves a defended enemy base once it has shrunk below this share of the attack size"
    )
    last_stand_cells: float = knob(0, 40, "A squad does not retreat within this many cells of our base", tune=False)
    hunt_odds: float = knob(
        1,
        10,
        "Search parties join up to attack a building if the one that found it has worse odds than these",
        tune=False,
    )


class SiegeConfig(Section):
    """How an attack uses a spotter to see ahead, and to see for its artillery."""

    vanguard_cells: int = knob(0, 40, "The spotter looks this many cells ahead of a marching attack")
    spotter_from: int = knob(2, 500, "The fewest units that an attack needs before it sends out a spotter", tune=False)
    spotter_ticks: int = knob(0, 1000, "Ticks before a dead spotter is replaced")


class DefenceConfig(Section):
    """How the base and the harvesters are defended."""

    radius: float = knob(6, 24, "An enemy within this many cells of one of our buildings or harvesters is an intruder")
    intruders_low: int = knob(
        1, 6, "How many intruders it takes to call out defenders when ground_defense_priority is 0", tune=False
    )
    intruders_high: int = knob(
        1, 6, "How many intruders it takes to call out defenders when ground_defense_priority is 1", tune=False
    )
    odds: float = knob(
        1.2, 8, "Defenders are added until they have these odds. Raise it to send more units against each raid"
    )
    recall_cells: int = knob(
        0,
        120,
        "An attack within this many cells of the intruders can be called back. Other squads come from half as far",
    )
    escort: int = knob(1, 12, "How many units escort the most exposed harvester", tune=False)
    raid_cells: float = knob(6, 30, "Intruders within this many cells of each other count as one raid", tune=False)
    stand_down_ticks: int = knob(
        12, 600, "Defenders are released this many ticks after the last intruder has gone", tune=False
    )
    picket_ticks: int = knob(
        0, 6000, "Defenders stay this many ticks longer where aircraft or ships have attacked", tune=False
    )
    our_ground: float = knob(
        8, 50, "Defenders do not follow a harvester more than this many cells from our buildings", tune=False
    )
    alarm_odds: float = knob(
        0.5,
        3,
        "The base counts as outmatched below these odds against the intruders, which moves money to the army (see "
        "treasury.alarm)",
    )
    recall_odds: float = knob(0.5, 3, "Squads in the field are called back when the defenders' odds are below this")
    recall_share: float = knob(
        0, 1, "A squad is called back only if the intruders are worth more than this share of its own value", tune=False
    )
    scramble_low: int = knob(
        1, 12, "How many intruders it takes to call out aircraft when air_defense_priority is 0", tune=False
    )
    scramble_high: int = knob(
        1, 12, "How many intruders it takes to call out aircraft when air_defense_priority is 1", tune=False
    )
    cover_odds: float = knob(
        0.1,
        2,
        "Below these odds, defenders fall back to the base, and an escort stays with its harvester instead of fighting",
    )
    sentries_low: int = knob(
        0, 8, "Riflemen who stay by each construction yard when ground_defense_priority is 0", tune=False
    )
    sentries_high: int = knob(
        0, 20, "Riflemen who stay by each construction yard when ground_defense_priority is 1", tune=False
    )
    main_attack: int = knob(
        200,
        100_000,
        "An attack of this many credits is taken for the enemy's main army, and is met by all our troops together",
    )
    wait_ticks: int = knob(
        0, 5000, "The most ticks for which the troops wait for such an attack, while it damages no building"
    )
    sally_odds: float = knob(
        0,
        20,
        "Below these odds against the enemy's estimated army, units at the rally point hold their ground instead "
        "of charging",
    )
    tower_pull: float = knob(
        0,
        5,
        "How strongly the rally point is drawn to our towers, in cells of open room given up to be one cell nearer",
    )
    behind_towers: int = knob(0, 6, "The rally point would ideally lie this many cells behind our towers")
    ordered_towers: int = knob(
        1, 20, "How many towers are built for an order to fortify that gives no number", tune=False
    )
    pursuit_cells: float = knob(
        5, 80, "Units that were ordered to defend a base chase intruders for up to this many cells", tune=False
    )
    minefields: int = knob(1, 10, "How many rows of mines a minelayer lays", tune=False)


class ObjectiveConfig(Section):
    """Which region to attack, and what support an attack gets.

    Each weight is the exponent of one factor in a region's score, so 0 ignores that factor.
    """

    presence: float = knob(0, 3, "The weight in favour of regions with more enemy buildings")
    odds: float = knob(0, 3, "The weight in favour of regions where our odds are better")
    defences: float = knob(
        0, 3, "The weight against regions with towers. Towers count for less the more artillery we have"
    )
    at_risk: float = knob(0, 3, "The weight in favour of regions where enemy units threaten our buildings")
    allies: float = knob(0, 5, "The weight in favour of the region that an ally is attacking", tune=False)
    distance: float = knob(0, 5, "The weight against distant regions")
    blitz: bool = switch(
        "Whether a fast unit is held back, to rush a contested objective just before an offensive's deadline"
    )
    blitz_ticks: int = knob(
        100, 3000, "That unit sets out in time to arrive this many ticks before the deadline", tune=False
    )
    held_back: float = knob(
        0, 0.6, "The share of artillery and aircraft that is kept back for squads that call for support", tune=False
    )
    call_odds: float = knob(0.5, 3, "A squad calls for support below these odds", tune=False)
    behind_cells: int = knob(
        2, 15, "Artillery and fast units that are held back wait this many cells behind the front", tune=False
    )
    loyalty: float = knob(
        1,
        4,
        "The score of the region already under attack is multiplied by this. Raise it to change targets less often",
        tune=False,
    )


class DetachmentsConfig(Section):
    """Small squads: scouts, engineers, raiders, aircraft and transports."""

    scouts: float = knob(1, 6, "How many scouts are out when scout_priority is 1")
    scout_ticks: int = knob(
        300, 8000, "Ticks before a lost scout is replaced when scout_priority is 1. Lower priorities wait longer"
    )
    lookout_odds: float = knob(
        0, 20, "A lookout is posted on each avenue while our odds at home are below this. 0 posts none"
    )
    derrick_guards: int = knob(0, 10, "Riflemen who stay by each of our oil derricks that is outside the base")
    post_retry_ticks: int = knob(0, 10000, "Ticks before a lost lookout or derrick guard is replaced", tune=False)
    capture_reach_low: float = knob(
        0.3, 0.7, "The share of the way to the enemy base that engineers will go when capture_priority is 0"
    )
    capture_reach_high: float = knob(
        0.4, 1, "The share of the way to the enemy base that engineers will go when capture_priority is 1"
    )
    crate_cells: float = knob(
        0, 100, "Crates are collected within a walk of this many cells from the rally point", tune=False
    )
    engineers: int = knob(1, 6, "The most engineers at a time")
    raiders: int = knob(2, 10, "How many vehicles are in a raiding party", tune=False)
    muster_ticks: int = knob(
        100,
        20000,
        "An ordered task leaves without its missing units once none has come or been queued for this many ticks",
        tune=False,
    )
    repair_health: float = knob(
        0.1, 0.8, "Vehicles near a service depot go for repair below this share of their health"
    )
    landing_craft: int = knob(1, 16, "The most landing craft, when the enemy cannot be reached by land", tune=False)
    convoy_ticks: int = knob(
        0,
        10000,
        "The most ticks that loaded landing craft wait for the others. They wait twice as long for the enemy to be "
        "found",
        tune=False,
    )
    air_risk: float = knob(
        0.05,
        2,
        "Aircraft attack only where they expect to lose at most this share of their health. Raise it for bolder "
        "strikes",
    )
    search_ticks: int = knob(
        0,
        6000,
        "Aircraft are built to help once the search for the last buildings has found nothing for this many ticks",
    )
    ride_cells: float = knob(
        10, 80, "An engineer takes a transport to a building that is more than this many cells away", tune=False
    )
    capture_retry_ticks: int = knob(500, 10000, "Ticks before engineers try a guarded building again", tune=False)
    capture_losses: int = knob(
        1, 10, "A building is given up once this many engineers have died on the way to it", tune=False
    )
    searchers: int = knob(1, 6, "How many aircraft are built to find or reach the enemy's last buildings", tune=False)
    flight_ticks: int = knob(30, 600, "Ticks for which a scout, engineer or raider runs from danger", tune=False)
    depot_cells: float = knob(
        5, 80, "A vehicle drives up to this many cells for repair, or twice as far when it is nearly dead", tune=False
    )
    boarding_ticks: int = knob(200, 3000, "The most ticks that transports wait for their passengers", tune=False)
    safe_beach: float = knob(
        5, 40, "A landing beach counts as fully safe if it is this many cells from every known enemy", tune=False
    )
    naval_reach: float = knob(
        10, 40, "Water counts as useful for ships if it comes within this many cells of both bases", tune=False
    )
    raid_odds: float = knob(0.5, 5, "Raiders flee below these odds", tune=False)
    apcs: int = knob(1, 6, "How many APCs are used when transport_assault is 1", tune=False)
    dismount_cells: float = knob(3, 20, "Infantry leave their APCs within this many cells of the objective", tune=False)
    dismount_health: float = knob(
        0, 1, "Infantry also get out when their APCs are under fire and below this share of their health", tune=False
    )
    beachhead: float = knob(
        0.5, 3, "Troops that have landed wait until they are worth this many times the attack size", tune=False
    )
    overseas_infantry: float = knob(
        0, 1, "The lowest infantry_weight when the enemy cannot be reached by land", tune=False
    )
    overseas_vehicles: float = knob(
        0, 1, "The lowest vehicle_weight when the enemy cannot be reached by land", tune=False
    )
    overseas_navy: float = knob(0, 1, "The lowest naval_weight when the enemy cannot be reached by land", tune=False)
    overseas_escort: float = knob(
        0, 5, "overseas_navy is raised by this times the share of warships among the enemy units seen", tune=False
    )
    overseas_air: float = knob(
        0, 1, "The lowest air_weight once enough troops for two full crossings are waiting to be shipped", tune=False
    )
