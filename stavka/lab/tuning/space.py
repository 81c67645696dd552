"""Which settings are searched, and between what bounds."""

from collections.abc import Sequence

from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

from groundwork.problems import choose
from stavka.config.model import Config
from stavka.config.text import Setting, settings_of


def tunable(config: Config, layer: str, only: Sequence[str] = ()) -> list[Setting]:
    """`only` names sections or single settings, as in `events` or `events.middle_tick`."""
    settings = [setting for setting in settings_of(getattr(config, layer)) if setting.tunable]
    names = {name for setting in settings for name in _names(setting)}
    wanted = {choose(f"tunable {layer} section or setting", name, sorted(names)) for name in only}
    return [setting for setting in settings if not wanted or wanted & _names(setting)]


def _names(setting: Setting) -> set[str]:
    return {setting.name, *(".".join(setting.section[: depth + 1]) for depth in range(len(setting.section)))}


def distribution(setting: Setting, reach: float) -> BaseDistribution:
    """The range to search: `reach` of the way from the present value to each of its bounds."""
    assert setting.bounds
    low, high = (setting.value + reach * (bound - setting.value) for bound in setting.bounds)
    least, most = setting.bounds
    if setting.whole:
        low, high = min(round(low), setting.value - 1), max(round(high), setting.value + 1)
        return IntDistribution(int(max(least, low)), int(min(most, high)))
    return FloatDistribution(max(least, low), min(most, high))


def tidied(setting: Setting, value: float) -> float:
    """Round to four significant figures, so that the value that is played is the one that is written."""
    assert setting.bounds
    if setting.whole or value == setting.value:
        return value
    return float(min(max(float(f"{value:.4g}"), setting.bounds[0]), setting.bounds[1]))
