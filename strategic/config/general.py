"""Settings that the base and the army share: gates, rates, the estimate of the enemy, and allies."""

from groundwork.settings import Section, knob


class GatesConfig(Section):
    """The doctrine weight, from 0 to 1, at which each behaviour is switched on.

    Lower a value to get that behaviour from more doctrines.
    """

    arm: float = knob(
        0,
        1,
        "The weight that infantry, vehicles, aircraft or ships need before they and their factory are built",
        tune=False,
    )
    siege: float = knob(0, 1, "The vehicle_weight from which artillery is built", tune=False)
    repair: float = knob(0, 1, "The vehicle_weight from which damaged vehicles go to a service depot", tune=False)
    scout: float = knob(0, 1, "The scout_priority from which scouts are sent out", tune=False)
    specialists: float = knob(0, 1, "The specialized_infantry_weight from which elite infantry is built", tune=False)
    towers: float = knob(
        0,
        1,
        "The ground_defense_priority or air_defense_priority from which defences of that kind are built",
        tune=False,
    )
    escort: float = knob(0, 1, "The ground_defense_priority from which harvesters are escorted", tune=False)
    mines: float = knob(0, 1, "The ground_defense_priority from which a minelayer is used", tune=False)
    tech: float = knob(0, 1, "The tech_priority from which the tech centre is built", tune=False)
    superweapon: float = knob(0, 1, "The superweapon_priority from which superweapons are built", tune=False)
    capture: float = knob(0, 1, "The capture_priority from which engineers capture tech buildings", tune=False)
    capture_transport: float = knob(0, 1, "The capture_priority from which those engineers get transports", tune=False)
    transport_assault: float = knob(
        0, 1, "The transport_assault weight from which infantry ride into the enemy base", tune=False
    )
    raid: float = knob(0, 1, "The spread from which enemy harvesters are raided", tune=False)


class RateConfig(Section):
    """How often Stavka acts, and how many commands it may give. The easier difficulty levels tighten these limits."""

    ticks_between_decisions: int = knob(
        0, 600, "The fewest ticks between two rounds of commands. Raise it for slower reactions", tune=False
    )
    orders_per_decision: int = knob(
        1, 200, "The most commands to units in one round. Urgent commands go first", tune=False
    )
    orders_per_minute: int = knob(6, 20_000, "The most commands of any kind in a minute (the APM limit)", tune=False)
    rationed_under: int = knob(
        0,
        20_000,
        "If orders_per_minute is below this, a squad gets one command as a group instead of one for each unit",
        tune=False,
    )
    army_cap: int = knob(
        500, 200_000, "No more fighting units are built once the army is worth this many credits", tune=False
    )
    base_ticks: int = knob(6, 120, "Ticks between two decisions about the base and production", tune=False)
    quiet_ticks: int = knob(6, 120, "Ticks between two decisions for a squad that is not near an enemy", tune=False)
    retry_ticks: int = knob(
        12, 300, "Ticks before a command that had no effect is repeated. The wait doubles with each failure", tune=False
    )

    @property
    def rationed(self) -> bool:
        return self.orders_per_minute < self.rationed_under


class EnemyEstimateConfig(Section):
    """How the enemy's unseen army is estimated.

    What we destroy is subtracted, and a larger estimate makes Stavka more cautious.
    """

    pace: float = knob(
        0, 5, "Credits a tick that an opponent is assumed to spend on its army, unless we have seen more"
    )
    from_tick: int = knob(0, 10000, "The tick at which an opponent is assumed to start building its army")
    stock_pace: float = knob(0, 5, "Replaces `pace` when all our opponents are OpenRA's own bots")
    stock_from_tick: int = knob(0, 10000, "Replaces from_tick when all our opponents are OpenRA's own bots")
    income_share: float = knob(
        0.1,
        5,
        "An opponent is assumed to spend at most this share of our own income, which lowers the estimate on poor maps",
    )
    search_ticks: int = knob(
        100,
        10000,
        "After this many ticks with the enemy's whole base in sight, about two thirds of the army that was presumed "
        "but has not appeared is written off",
    )
    per_opponent: float = knob(0, 1, "The share of each extra opponent's unseen army that we expect to fight as well")
    usual: int = knob(
        100,
        20000,
        "Credits of riflemen, rocket soldiers and tanks that are added to the units seen, to guess the enemy's mix. "
        "Raise it to trust scouting less",
    )
    foresight_ticks: int = knob(
        100, 6000, "The base prepares for the army that the enemy will have this many ticks from now"
    )


class CloseSpawnConfig(Section):
    """What to do when an enemy starts right next to us."""

    cells: float = knob(
        0,
        60,
        "These settings apply if an enemy base is within a walk of this many cells. The barracks is then built first",
    )
    riflemen: int = knob(0, 12, "How many riflemen are trained first, to shoot the enemy's soldiers as they come out")
    engineers: int = knob(0, 4, "How many engineers at a time go to capture the enemy's buildings while it is unarmed")
    odds: float = knob(1, 8, "At these odds, the units at hand attack without waiting for a full army")


class AlliesConfig(Section):
    """Playing in a team."""

    help_cells: float = knob(
        0,
        200,
        "An ally under attack is helped if the attackers are within a walk of this many cells from our base",
        tune=False,
    )
    odds: float = knob(
        0.1, 5, "The odds needed to send help to an ally, or to attack an enemy tower built near our base", tune=False
    )
    push: int = knob(
        500,
        200_000,
        "An ally counts as attacking, so that we may join in, when this many credits of its army move toward the enemy",
        tune=False,
    )
    ground_cells: float = knob(
        0,
        40,
        "Ground and ore within this many cells of an ally's construction yard or refinery are left to that ally",
        tune=False,
    )
