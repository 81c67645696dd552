"""The steps that a sentence is made of."""

from dataclasses import dataclass, field

from operational.language.phrases.fields import Fields, values
from operational.language.phrases.timing import AT_ONCE, Timing

Span = tuple[int, int]
"""In the sentence's text."""


@dataclass(frozen=True)
class Clause:
    verb: str
    fields: Fields
    """The arguments of the verb's function."""
    mood: str = ""
    """`not`, `keep`, `may` or `only`: see MOOD in `words.toml`."""
    timing: Timing = AT_ONCE
    instead: bool = False
    also: tuple["Clause", ...] = ()
    """Further parts of the same order, as in "attack, shooting artillery first"."""
    subject: bool = False
    """Whether it begins with who is to act."""
    partner: int = 0
    """The id in "together with order 3"."""
    prior: "Prior | None" = None
    span: Span = field(default=(0, 0), compare=False)

    def has(self, name: str) -> bool:
        return bool(values(self.fields, name))


@dataclass(frozen=True)
class Prior:
    """A clause that is said to come after or before another: "before attacking", "after you scout the north"."""

    clause: Clause
    comes_first: bool


@dataclass(frozen=True)
class Lead:
    """A time or a condition that stands before the clauses which hang on it."""

    timing: Timing
    span: Span = field(compare=False)


@dataclass(frozen=True)
class Remark:
    """A reason, a report or a complaint. It gives no order, but "it" and "there" may refer to what it names."""

    text: str
    span: Span = field(compare=False)
