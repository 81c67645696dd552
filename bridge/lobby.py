"""The options that a lobby offers on either game, and the validation of those chosen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from groundwork.problems import InputError, spelling

HANDICAPS = range(0, 100, 5)
"""Per cent, as the game's lobby offers them."""
ON, OFF = "True", "False"
"""The values of a checkbox."""

_TICKED = dict.fromkeys(("on", "yes", "1"), ON) | dict.fromkeys(("off", "no", "0"), OFF)


@dataclass(frozen=True)
class LobbyOption:
    id: str
    values: tuple[str, ...]
    default: str
    locked: bool = False

    def value(self, written: str) -> str:
        """Return the option's value that this text names."""
        spelt = {spelling(value): value for value in (*self.values, self.default)}
        if {*self.values} == {ON, OFF}:
            spelt |= _TICKED
        if spelling(written) not in spelt:
            raise InputError(
                f"The lobby option {self.id} has no value {written[:80]!r}. Choose from: {', '.join(self.values)}."
            )
        return spelt[spelling(written)]


def changed_options(given: Mapping[str, str], offered: Iterable[LobbyOption], where: str) -> dict[str, str]:
    """Return the options in `given` that differ from the defaults, spelt as in the game.

    `where` is for errors, as in "on singles".
    """
    options = {spelling(option.id): option for option in offered}
    chosen: dict[str, str] = {}
    for name, written in given.items():
        if not (option := options.get(spelling(name))):
            names = ", ".join(sorted(option.id for option in options.values() if not option.locked))
            raise InputError(f"There is no lobby option {name[:80]!r} {where}. Choose from: {names}.")
        value = option.value(written)
        if chosen.setdefault(option.id, value) != value:
            raise InputError(f"The lobby option {option.id} is given as both {chosen[option.id]} and {value}.")
        if option.locked and value != option.default:
            raise InputError(f"The lobby option {option.id} is locked at {option.default} {where}.")
    return {name: chosen[name] for name in sorted(chosen) if chosen[name] != options[spelling(name)].default}


def check_handicap(percent: int) -> None:
    if percent not in HANDICAPS:
        raise InputError(f"A handicap is 0 to {HANDICAPS[-1]} per cent, in steps of {HANDICAPS.step}; not {percent}.")
