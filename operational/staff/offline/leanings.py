"""Turns the ideas of a line into leanings, and finds them by keywords in languages other than English."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from groundwork.bundled import bundled
from operational.doctrine.library import load_doctrine
from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.language.phrases.vocabulary import vocabulary
from operational.language.phrases.words import respelt

_NEGATION_WORDS = 4
"""A negation applies to keywords fewer than this many words away."""
_COGNATE_LETTERS = 9
"""Next to a foreign word, a word this long (such as "Infanterie") is taken as foreign, and not as a typo."""


@dataclass(frozen=True)
class Stage:
    """One step of a plan such as "turtle, then superweapons"."""

    name: str
    rationale: str
    changes: dict[str, Any]
    """The changes to make to the default doctrine."""

    def applied_to(self, doctrine: Doctrine) -> Doctrine:
        """Apply this stage to a doctrine. Unless the stage names a ready doctrine, the name and rationale are kept."""
        if self.rationale:
            return doctrine.amended(name=self.name[:80], rationale=self.rationale, **self.changes)
        return doctrine.amended(name=f"{doctrine.name.partition(' + ')[0]} + {self.name}"[:80], **self.changes)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.sub(r"[\s_-]+", " ", text)


class _Lexicon:
    def __init__(self) -> None:
        table = bundled("personalities")
        self.doctrines: dict[str, dict[str, Any]] = table["doctrines"]
        self.ideas: dict[str, dict[str, Any]] = self.doctrines | table["leanings"]
        tables = table["language"] | self.ideas
        words = {name: [*one.get("words", ()), *one.get("foreign", ())] for name, one in tables.items()}
        words["but"] += ".,;:!?"
        entries = sorted(((_plain(w), name) for name in words for w in words[name]), key=lambda entry: -len(entry[0]))
        self._meanings = [name for _, name in entries]
        self._pattern = "|".join(f"({self._matcher(word)})" for word, _ in entries)
        self.foreign = "|".join(
            self._matcher(_plain(word)) for one in tables.values() for word in one.get("foreign", ())
        )

    @staticmethod
    def _matcher(word: str) -> str:
        """Build a keyword's pattern. Punctuation, and scripts without spaces between words, match anywhere."""
        if not word[0].isalpha() or unicodedata.east_asian_width(word[0]) == "W":
            return re.escape(word)
        return rf"\b{re.escape(word[:-1])}\w*" if word.endswith("*") else rf"\b{re.escape(word)}s?\b"

    def unmatched(self, line: str) -> list[str]:
        """Return the runs of words that are not keywords."""
        return [run.strip() for run in re.sub(self._pattern, "\n", _plain(line)).split("\n") if re.search(r"\w", run)]

    def stages(self, directive: str) -> list[dict[str, bool]]:
        """For each stage, the ideas that it names and whether each is wanted."""
        text = _plain(directive)
        stages: list[dict[str, bool]] = [{}]
        denied_at = None
        for found in re.finditer(self._pattern, text):
            meaning = self._meanings[(found.lastindex or 1) - 1]
            if meaning in self.ideas:
                denied = denied_at is not None and len(text[denied_at : found.start()].split()) < _NEGATION_WORDS
                stages[-1].setdefault(meaning, not denied)
                denied_at = found.end() if denied else None
                continue
            denied_at = found.end() if meaning == "no" else None
            if meaning == "then":
                stages.append({})
        return [stage for stage in stages if stage]


_lexicon = cache(_Lexicon)


def read_foreign(line: str) -> tuple[list[dict[str, bool]], list[str]] | None:
    """Return the ideas of each stage and the ignored words, or None for a line that is mostly English."""
    words = re.findall(r"[^\W\d_]+", _plain(line).replace("'", ""))
    unknown = [word for word in words if word not in vocabulary().words]
    strange = [word for word in unknown if respelt(word) == word]
    strange += [word for word in unknown if strange and word not in strange and len(word) >= _COGNATE_LETTERS]
    if not strange or 2 * len(strange) < len(words) - 1 or not re.search(_lexicon().foreign, " ".join(strange)):
        return None
    stages = _lexicon().stages(line)
    return (stages, _lexicon().unmatched(line)) if stages else None


def stage_of(ideas: dict[str, bool]) -> Stage:
    """Combine ideas into a stage.

    If they disagree, the value furthest from the default wins, and refusals override all.
    """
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
    if ideas.get(SEED_DOCTRINE.name):
        changes = {key: value for key, value in SEED_DOCTRINE if key not in ("name", "rationale", "orders")} | changes
    chosen = [doctrine.name for doctrine in ready]
    extras = [name if wanted else f"no {name}" for name, wanted in ideas.items() if name not in chosen or not wanted]
    rationale = " ".join(doctrine.rationale for doctrine in ready)
    return Stage(" + ".join(chosen + extras), rationale, changes)
