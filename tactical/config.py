"""The tactical layer's settings."""

from groundwork.settings import Section, knob, switch

MOST_EXPOSURE = 8


class ContactConfig(Section):
    """Which enemies a squad fights, and how it closes with them."""

    radius: float = knob(7, 16, "An enemy this many cells from any member puts a squad in contact")
    memory_ticks: int = knob(0, 900, "Ticks for which an enemy unit that left our sight still counts in a fight")
    most_foes: int = knob(16, 1000, "The most enemies that a squad scores; it keeps the most dangerous", tune=False)
    crowd: int = knob(50, 5000, "Scoring skips one state for each so many of our units in contact", tune=False)
    front_depth: float = knob(2, 9, "Units within this many cells of the enemy's reach count as the front")
    front_share: float = knob(0, 0.95, "The front waits outside the enemy's reach until it is this share of the squad")
    front_odds: float = knob(1, 8, "The front waits for nobody when its own odds are this good")
    wait_margin: float = knob(0.5, 5, "Cells outside the enemy's reach at which a waiting unit stops")
    soldier_lead: float = knob(0, 9, "Before the fight is joined, a soldier this many cells ahead of the rest stops")
    vehicle_lead: float = knob(0, 9, "A vehicle stops this many cells ahead of the soldiers")
    wing_turn: float = knob(0, 2, "Those still out of range widen their bearing from the enemy by this share")
    wing_cells: float = knob(0, 8, "Units swing wide until they are this many cells from being in range")
    siege_guns: int = knob(1, 8, "With this many siege guns in range of a tower, the others leave it to them")


class FireConfig(Section):
    """How fire is shared out."""

    overkill: float = knob(1, 6, "A target takes shooters until their volleys add up to this many times its health")
    prone: float = knob(1, 3, "A soldier takes this many times more shooters, since he lies down when hit")
    walk_ticks: float = knob(5, 120, "A walk of this many ticks halves a target's score")
    storm_ticks: float = knob(0, 600, "A tower that reaches nobody is attacked first only if it would fall this soon")
    blind: bool = switch("Shoot at the place of a building that is in range but out of sight")
    second_best: float = knob(
        0, 1, "A unit leaves a target with enough shooters only for one with this share of its score"
    )
    harmless: float = knob(0.01, 1, "The threat, in credits a tick, that even an unarmed target counts as")
    tower_first: float = knob(0, 20, "In a siege, a tower counts as this many cells nearer to the guns")
    unit_first: float = knob(0, 20, "In a siege, a unit in sight and in range counts as this many cells nearer")
    gun_first: float = knob(0, 20, "If that unit is a siege gun, it counts as this many cells nearer again")


class MovementConfig(Section):
    """When a unit moves rather than shoots."""

    kite_margin: float = knob(0, 4, "A unit that outranges its enemy backs off within this many cells of their reach")
    kite_edge: float = knob(0.3, 4, "The cells of extra range that make kiting worth it")
    crush_cells: float = knob(0, 8, "A tank runs over infantry this near; 0 never does")
    screen_cells: float = knob(0, 5, "Riflemen run this near to a tower that rockets are storming; 0 never does")
    dodge_cells: float = knob(0, 4, "Reloading infantry step away from a tank this near; 0 never does")
    spread_crowd: int = knob(2, 12, "Reloading units spread out under shellfire when this many share a cell")
    infantry_health: float = knob(0, 0.9, "Infantry fall back under this share of their health")
    tank_health: float = knob(0, 0.9, "Armoured vehicles fall back under this share of their health")
    light_health: float = knob(0, 0.9, "Light vehicles, siege guns and ships fall back under this share of health")
    duck_peril: float = knob(0.02, 2, "A unit with a turret backs off if it expects to lose this share of its health")
    frail: float = knob(0, 60, "A unit with less health than this for each credit is kept behind", tune=False)
    shaken_ticks: int = knob(6, 150, "Ticks after its last wound for which a unit keeps falling back")
    step_ticks: int = knob(6, 60, "Ticks of reload in which a unit can take a step and lose no shot")
    healthier: float = knob(0, 0.5, "The wounded fall back only behind a friend with this much more health", tune=False)
    blast_cells: float = knob(0, 6, "A tank runs over nobody this near to our siege guns' target", tune=False)
    salvo_ticks: int = knob(0, 300, "blast_cells applies to guns that reload within this many ticks", tune=False)
    feeble: float = knob(0, 1, "A weapon is wasted where it does under this share of its best damage", tune=False)
    stride_ticks: int = knob(0, 60, "A unit finishes a step that was ordered within this many ticks", tune=False)
    worth_moving: float = knob(1, 2, "A tile must score this many times the unit's own for it to move")


class ExposuresConfig(Section):
    """How much of the enemy's damage by the rules really lands on a unit. `stavka learn` fits these."""

    nearest: float = knob(0, MOST_EXPOSURE, "From foes in reach to which it is the nearest of ours", tune=False)
    next: float = knob(0, MOST_EXPOSURE, "From foes just out of reach to which it is the nearest", tune=False)
    shared: float = knob(0, MOST_EXPOSURE, "From each foe in reach, shared among all whom it reaches", tune=False)
    targeted: float = knob(0, MOST_EXPOSURE, "The same, shared among those who have just been hit", tune=False)
    wounds: float = knob(0, MOST_EXPOSURE, "Its full health, by the share of friends nearby just hit", tune=False)
    unseen: float = knob(0, MOST_EXPOSURE, "Its full health, for what the fog hides, wherever it is", tune=False)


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
