"""The strategic layer's settings. Their default values are in `seeds/strategic.toml`."""

from groundwork.settings import Section
from strategic.config.army import AssaultConfig, DefenceConfig, DetachmentsConfig, ObjectiveConfig, SiegeConfig
from strategic.config.base import ConstructionConfig, EconomyConfig, MixConfig, PowersConfig, SharesConfig
from strategic.config.general import AlliesConfig, CloseSpawnConfig, EnemyEstimateConfig, GatesConfig, RateConfig


class StrategicConfig(Section):
    """What is built, which units are in which squad, and where each squad goes."""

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
