"""Reads a directive by its keywords, with no model."""

import difflib
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from groundwork.bundled import bundled
from operational.doctrine import SEED_DOCTRINE, Doctrine
from operational.library import load_doctrine

_TYPO_LETTERS = 7
_TYPO_LIKENESS = 0.87
_DENIAL_WORDS = 4
"""A refusal reaches over fewer words than this."""


@dataclass(frozen=True)
class Stage:
    """One step of a plan such as "turtle, then superweapons"."""

    name: str
    rationale: str
    changes: dict[str, Any]
    """To the seed doctrine."""

    def applied_to(self, doctrine: Doctrine) -> Doctrine:
        return doctrine.amended(name=self.name[:80], rationale=self.rationale, **self.changes)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.sub(r"[\s_-]+", " ", text)


class _Lexicon:
    def __init__(self) -> None:
        table = bundled("personalities")
        self.doctrines: dict[str, dict[str, Any]] = table["doctrines"]
        self.ideas: dict[str, dict[str, Any]] = self.doctrines | table["leanings"]
        words = table["language"] | {name: idea["words"] for name, idea in self.ideas.items()}
        words["but"] = [*words["but"], *".,;:!?"]
        entries = sorted(((_plain(w), name) for name in words for w in words[name]), key=lambda entry: -len(entry[0]))
        self._meanings = [name for _, name in entries]
        self._pattern = re.compile("|".join(f"({self._matcher(word)})" for word, _ in entries))
        self._spellings = [word.rstrip("*") for word, name in entries if name in self.ideas]

    @staticmethod
    def _matcher(word: str) -> str:
        """Punctuation, and scripts that put no spaces between words, match anywhere."""
        if not word[0].isalpha() or unicodedata.east_asian_width(word[0]) == "W":
            return re.escape(word)
        return rf"\b{re.escape(word[:-1])}\w*" if word.endswith("*") else rf"\b{re.escape(word)}s?\b"

    def _respelt(self, word: re.Match[str]) -> str:
        near = difflib.get_close_matches(word[0], self._spellings, 1, _TYPO_LIKENESS)
        return near[0] if near and not self._pattern.match(word[0]) else word[0]

    def stages(self, directive: str) -> list[dict[str, bool]]:
        """For each stage, the ideas that it names and whether each is wanted."""
        text = re.sub(rf"\w{{{_TYPO_LETTERS},}}", self._respelt, _plain(directive))
        stages: list[dict[str, bool]] = [{}]
        denied_at = None
        for found in self._pattern.finditer(text):
            meaning = self._meanings[(found.lastindex or 1) - 1]
            if meaning in self.ideas:
                denied = denied_at is not None and len(text[denied_at : found.start()].split()) < _DENIAL_WORDS
                stages[-1].setdefault(meaning, not denied)
                denied_at = found.end() if denied else None
                continue
            denied_at = found.end() if meaning == "no" else None
            if meaning == "then":
                stages.append({})
        return [stage for stage in stages if stage]


_lexicon = cache(_Lexicon)


def read_directive(directive: str) -> list[Stage]:
    """The stages of the plan in order; none if nothing was understood."""
    return [_stage(ideas) for ideas in _lexicon().stages(directive)]


def _stage(ideas: dict[str, bool]) -> Stage:
    """Where doctrines differ on a number, the one further from the seed has its way. Refusals have the last word."""
    lexicon = _lexicon()
    ready = [load_doctrine(name) for name, wanted in ideas.items() if wanted and name in lexicon.doctrines]
    changes: dict[str, Any] = {}
    for doctrine in ready:
        for key, value in doctrine.differences(SEED_DOCTRINE).items():
            seed = getattr(SEED_DOCTRINE, key)
            if key not in changes or (isinstance(value, int | float) and abs(value - seed) > abs(changes[key] - seed)):
                changes[key] = value
    for name, wanted in ideas.items():
        if wanted:
            changes = lexicon.ideas[name].get("with", {}) | changes
    for name, wanted in ideas.items():
        if not wanted:
            changes |= lexicon.ideas[name].get("without", {})
    chosen = [doctrine.name for doctrine in ready] or [SEED_DOCTRINE.name]
    extras = [name if wanted else f"no {name}" for name, wanted in ideas.items() if name not in chosen or not wanted]
    rationale = " ".join(doctrine.rationale for doctrine in ready) or SEED_DOCTRINE.rationale
    return Stage(" + ".join(chosen + extras), rationale, changes)
