"""A run of phrases that is, or may become, one clause."""

from dataclasses import dataclass

from operational.grammar.conditions import Gate
from operational.grammar.phrases import Noun, Spot
from operational.grammar.tokens import Token

MAKING = ("build", "open", "mass", "mix", "add", "get", "want", "have", "maintain", "limit")
LIGHT = (*MAKING, "keep", "go", "send", "use", "focus", "allow", "wait", "take")
"""Verbs that may lead on to another, as in "send two dogs to scout"."""
FIGHTING = ("attack", "press", "rush", "raid", "flank", "aim")
FACTUAL = ("wont", "doesnt", "didnt", "isnt", "arent", "aint", "cant", "cannot", "havent", "hasnt")
"""These deny a fact, and so begin no command."""


@dataclass
class Segment:
    tokens: list[Token]
    joint: str = "end"
    """The kind of word that led to it; `run_on` for none."""
    question: bool = False
    staged: bool = False
    """Whether it is one step of a plan."""
    consequence: bool = False
    """Whether "so" led to it, which makes a reason of what went before."""

    def all(self, kind: str, *values: str) -> list[Token]:
        return [token for token in self.tokens if token.of(kind, *values)]

    @property
    def nouns(self) -> list[Noun]:
        return [token for token in self.tokens if isinstance(token, Noun)]

    @property
    def spots(self) -> list[Spot]:
        return [token for token in self.tokens if isinstance(token, Spot)]

    @property
    def gates(self) -> list[Gate]:
        return [token for token in self.tokens if isinstance(token, Gate)]

    @property
    def verb(self) -> str:
        verbs = [token.value for token in self.all("verb")]
        return next((verb for verb in verbs if verb not in LIGHT), verbs[-1] if verbs else "")

    @property
    def denied(self) -> bool:
        return bool(self.all("not") or self.all("stop") or any(noun.amount in ("no", "no_more") for noun in self.nouns))

    def words(self, line: str) -> str:
        start, end = min(token.start for token in self.tokens), max(token.end for token in self.tokens)
        return line[start - 4 * (line[max(0, start - 4) : start].casefold() == "the ") : end].strip()
