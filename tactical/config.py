"""The tactical layer's settings."""

from groundwork.settings import Section, knob, switch

MOST_EXPOSURE = 8


class ContactConfig(Section):
    """Which enemies a squad fights, and how it approaches them."""

    radius: float = knob(7, 16, "A squad starts fighting when an enemy is within this many cells of any of its units")
    memory_ticks: int = knob(0, 900, "An enemy unit that goes out of sight still counts in a fight for this many ticks")
    most_foes: int = knob(
        16,
        1000,
        "The most enemies that a squad considers, the most dangerous first. Lower it to save CPU time",
        tune=False,
    )
    crowd: int = knob(
        50,
        5000,
        "To save CPU time, one game update is skipped for every this many of our units that are fighting",
        tune=False,
    )
    front_depth: float = knob(
        2, 9, "Units within this many cells of the enemy's weapon range count as the squad's front"
    )
    front_share: float = knob(
        0,
        0.95,
        "The front waits outside the enemy's range until it holds this share of the squad's value. 0 never waits",
    )
    front_odds: float = knob(1, 8, "The front does not wait for the rest if it has these odds by itself")
    wait_margin: float = knob(0.5, 5, "A waiting unit stops this many cells outside the enemy's range")
    soldier_lead: float = knob(
        0, 9, "Before the shooting starts, a soldier stops if it is this many cells ahead of the rest"
    )
    vehicle_lead: float = knob(0, 9, "A vehicle stops if it is this many cells ahead of the soldiers")
    wing_turn: float = knob(
        0,
        2,
        "Soldiers who are out of range widen their angle of approach by this share, to form an arc. 0 walks straight "
        "in",
    )
    wing_cells: float = knob(0, 8, "Soldiers swing wide until they are within this many cells of being in range")
    siege_guns: int = knob(
        1, 8, "Other units leave a tower to the artillery if this many artillery units are in range of it"
    )


class FireConfig(Section):
    """How units divide their fire among targets."""

    overkill: float = knob(
        1,
        6,
        "Units are assigned to a target until one volley would do this many times its health in damage. Raise it to "
        "focus fire more",
    )
    prone: float = knob(
        1,
        3,
        "For infantry targets, overkill is multiplied by this, because they lie down when hit and take less damage",
    )
    walk_ticks: float = knob(
        5,
        120,
        "A target's score falls steeply if it takes this many ticks to get in range. Lower it to prefer nearer targets",
    )
    storm_ticks: float = knob(
        0,
        600,
        "A tower that has none of our units in range is attacked first only if it would fall within this many ticks",
    )
    blind: bool = switch("Whether units force-fire at a known building that is in range but out of sight")
    second_best: float = knob(
        0, 1, "A unit moves on from a target that has enough attackers only if the next has this share of its score"
    )
    harmless: float = knob(
        0.01, 1, "The threat, in credits a tick, that is added to every target, so that unarmed ones are attacked too"
    )


class MovementConfig(Section):
    """When a unit moves instead of shooting."""

    kite_margin: float = knob(
        0, 4, "A unit that outranges its enemy backs off when it is within this many cells of the enemy's range"
    )
    kite_edge: float = knob(0.3, 4, "A unit kites only if it outranges its enemy by this many cells")
    crush_cells: float = knob(0, 8, "A tank runs over infantry within this many cells. 0 switches crushing off")
    screen_cells: float = knob(
        0,
        5,
        "Riflemen run to within this many cells of a tower to draw its fire from our rocket soldiers. 0 switches "
        "this off",
    )
    dodge_cells: float = knob(
        0, 4, "Infantry that are reloading step away from a tank within this many cells. 0 switches this off"
    )
    spread_crowd: int = knob(2, 12, "Under shellfire, units that are reloading spread out if this many share a cell")
    infantry_health: float = knob(0, 0.9, "Infantry fall back below this share of their health")
    tank_health: float = knob(0, 0.9, "Armoured vehicles fall back below this share of their health")
    light_health: float = knob(0, 0.9, "Light vehicles, artillery and ships fall back below this share of their health")
    duck_peril: float = knob(
        0.02, 2, "A unit with a turret backs off if it expects to lose this share of its health in the next 48 ticks"
    )
    frail: float = knob(
        0,
        60,
        "A unit with fewer hit points than this for each credit of its price counts as fragile, and is kept behind",
        tune=False,
    )
    shaken_ticks: int = knob(6, 150, "A wounded unit keeps falling back for this many ticks after it was last hit")
    step_ticks: int = knob(
        6, 60, "A unit has time to move between shots if it has more than this many ticks of reloading left"
    )
    healthier: float = knob(
        0,
        0.5,
        "A wounded unit falls back only if an armed friend's share of health is higher than its own by this much",
        tune=False,
    )
    blast_cells: float = knob(
        0, 6, "A tank does not run over infantry within this many cells of our artillery's target", tune=False
    )
    salvo_ticks: int = knob(
        0, 300, "blast_cells applies only to artillery that will have reloaded within this many ticks", tune=False
    )
    feeble: float = knob(
        0, 1, "A weapon counts as unsuited to a target if it does less than this share of its best damage", tune=False
    )
    stride_ticks: int = knob(0, 60, "A unit is left to finish a move that is at most this many ticks old", tune=False)
    worth_moving: float = knob(
        1, 2, "A unit moves only to a tile that scores this many times as much as its own. Raise it for less shuffling"
    )


class ExposuresConfig(Section):
    """The weights with which a soldier's or a vehicle's expected damage is predicted.

    `stavka learn` fits them. Higher weights make units more careful.
    """

    nearest: float = knob(
        0,
        MOST_EXPOSURE,
        "The weight of fire from enemies that have the unit in range, and have it as their nearest target",
        tune=False,
    )
    next: float = knob(
        0,
        MOST_EXPOSURE,
        "The weight of fire from enemies that are just out of range, and have the unit as their nearest target",
        tune=False,
    )
    shared: float = knob(
        0,
        MOST_EXPOSURE,
        "The weight of fire from every enemy in range, divided among all our units in that enemy's range",
        tune=False,
    )
    targeted: float = knob(
        0,
        MOST_EXPOSURE,
        "The weight of fire from every enemy in range, divided among our units that have just been hit",
        tune=False,
    )
    wounds: float = knob(
        0,
        MOST_EXPOSURE,
        "The weight of the unit's full health times the share of nearby friends that have just been hit",
        tune=False,
    )
    unseen: float = knob(
        0,
        MOST_EXPOSURE,
        "The weight of the unit's full health alone, which stands for enemies hidden in the fog",
        tune=False,
    )


class TacticalConfig(Section):
    """`tactical.weights.config_model` completes it, as the weights depend on what is registered."""

    contact: ContactConfig
    fire: FireConfig
    footwork: MovementConfig
    soldier_peril: ExposuresConfig
    vehicle_peril: ExposuresConfig
    manoeuvre: Section
    target: Section
    tile: Section
