"""The words of `seeds/lexicon/`, their endings and their misspellings."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from groundwork.bundled import bundled
from operational.grammar.trie import Trie

JOINTS = ("end", "comma", "and", "or", "but", "then", "else", "rather")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_WEIGHTY = ("not", "stop", "banned", "except", "without", "if", "undo", "weighty")
"""These turn a meaning round. Only swapped letters are mended into one, and nothing near one into another word."""

_INFLECTED = ("verb", "idea", "idiom", "stop", "state", "power", "weighty", "skip", "auxiliary", "fewer", "more")
"""The kinds and meanings that may end in -ing or -ed."""
_ASIDE = re.compile(r"(if|when|whenever|as soon as) (you|we) (can|see|spot|find|want|like)")
"""So begins an aside, "if you can", that is a condition where more follows, as in "if you can see tanks"."""
_OBJECTS = (
    "thing",
    "compass",
    "feature",
    "site",
    "owner",
    "army",
    "verb",
    "idea",
    "number",
    "amount",
    "power",
    "only",
    "back",
    "them",
    "share",
    "group",
    "here",
)


@dataclass(frozen=True)
class Sense:
    kind: str
    value: str
    plural: bool = False
    final: bool = False
    """It holds only where no object follows."""


_sense = cache(Sense)


@cache
def amounts() -> dict[str, Any]:
    return bundled("lexicon/amounts")


def spelt_out(phrases: str) -> Iterator[str]:
    for phrase in re.split(r"[,\n]", phrases):
        choices = [part.split("|") for part in re.split(r"[()]", phrase)]
        yield from filter(None, map(str.strip, map("".join, itertools.product(*choices))))


def stems(word: str) -> Iterator[tuple[str, str]]:
    yield word, ""
    if word.endswith("ies"):
        yield word[:-3] + "y", "s"
    if word.endswith(("s", "z")) and not word.endswith("ss") and len(word) > 2:
        yield word[:-1], "s"
    if word.endswith(("ses", "xes", "hes", "oes")):
        yield word[:-2], "s"
    for ending, form in (("ing", "ing"), ("in", "ing"), ("ed", "ed")):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1 + (ending == "in"):
            yield from ((stem, form), (stem + "e", form))
            if stem[-1] == stem[-2]:
                yield stem[:-1], form


class Lexicon:
    def __init__(self) -> None:
        self._root = Trie[Sense]()
        self.words: set[str] = set()
        self.soft: set[str] = set()
        for name in ("things", "verbs", "joints", "idioms", "fillers"):
            for kind, meanings in bundled(f"lexicon/{name}").items():
                for value, phrases in meanings.items():
                    for phrase in spelt_out(phrases):
                        self._add(phrase, kind, value)
        for name, (one, many) in bundled("names")["titles"].items():
            for title in (one, f"{many}*") if name != "building" else ():
                words = title.casefold().replace("-", " ").rstrip("*").split()
                if self.match(words, 0)[0] < len(words):
                    self._add(" ".join(words) + "*" * title.endswith("*"), "thing", name)
        self.words.update(re.findall("[a-z]+", " ".join(bundled("lexicon/patterns")["pattern"].values())))
        self.short = {one: word for word, forms in bundled("lexicon/short").items() for one in forms.split()}
        self._real = set(bundled("lexicon/spelling")["real"].split())
        self._spellings = sorted({form for word in self.words if word.isalpha() for form in self._forms(word)})

    def _add(self, phrase: str, kind: str, value: str) -> None:
        words = phrase.rstrip("*.").strip()
        self.words.update(words.split())
        if value == "soft":
            self.soft.add(phrase)
        elif kind == "idiom":
            self._root.add(words, _sense(kind, value, False, phrase.endswith(".")))
        else:
            aside = kind == "filler" and bool(_ASIDE.match(phrase))
            self._root.add(words, _sense(kind, value, phrase.endswith("*"), aside))

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        sense = self.match([word], 0)[1]
        if len(word) > 2 and (not sense or sense.kind in ("thing", "feature", "power", "span", "army")):
            yield word[:-1] + "ies" if word.endswith("ry") else word + "s"
        elif sense and sense.kind in ("verb", "idea"):
            yield word.removesuffix("e") + "ing"

    def knows(self, word: str) -> bool:
        return any(stem in self.words for stem, _ in stems(word))

    def match(self, words: Sequence[str], at: int, idioms: bool = True) -> tuple[int, Sense | None, str]:
        """The longest phrase that starts here: its length, its sense and its ending. Words as written beat stems."""
        best: tuple[int, Sense | None, str] = (0, None, "")
        paths = [(self._root, "")]
        for length, word in enumerate(itertools.islice(words, at, None), 1):
            paths = [
                (node.next[stem], ending or form)
                for node, form in paths
                for stem, ending in stems(word)
                if stem in node.next
            ]
            if not paths:
                break
            if word == "at" and length > 1 and {*words[at + length : at + length + 1]} & {"least", "most"}:
                continue
            for node, form in paths:
                idiom = next((one for one in node.values if one.kind == "idiom"), None) if idioms else None
                fits = idiom and not (idiom.final and self._object_at(words, at + length))
                sense = idiom if fits else next((one for one in node.values if one.kind != "idiom"), None)
                if sense and not fits and sense.final and idioms and self._object_at(words, at + length):
                    continue
                if sense and (form in ("", "s") or sense.kind in _INFLECTED or sense.value in _INFLECTED):
                    best = (length, sense, form)
                    break
        return best

    def _object_at(self, words: Sequence[str], at: int) -> bool:
        sense = self.match(words, at, idioms=False)[1]
        if sense is None:
            return at < len(words) and words[at].isalnum()
        leads = sense.kind == "prep" and words[at] not in ("with", "at", "in", "for")
        if words[at] in ("at", "in"):
            leads = (then := self.match(words, at + 1, idioms=False)[1]) is not None and then.kind in _OBJECTS[:6]
        return leads or words[at] == "where" or sense.kind in _OBJECTS

    def respelt(self, word: str) -> str:
        """The one known word that this is a slip for, or else the word itself."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if not 4 <= len(word) <= 20 or not word.isascii() or word in self._real:
            return word
        near = process.extract(word, self._spellings, scorer=OSA.distance, score_cutoff=1 + (len(word) > 7), limit=12)
        closest = [known for known, distance, _ in near if distance == near[0][1]]
        swapped = [known for known in closest if sorted(known) == sorted(word)]
        senses = {known: self.match([known], 0)[1] for known in swapped or closest}
        if not swapped and any(map(_weighty, senses.values())):
            return word
        slips = [known for known in senses if swapped or _slip(word, known)]
        slips = [known for known in slips if near[0][1] == 1 or ((sense := senses[known]) and sense.kind == "thing")]
        slips = [known for known in slips if (sense := senses[known]) and sense.kind != "filler"] or slips
        slips = [known for known in slips if len(word) > 6 and len(known) == len(word) + 1] or slips
        meanings = {(sense.kind, sense.value) if (sense := senses[known]) else known for known in slips}
        return max(slips, key=len) if len(meanings) == 1 else word


def _weighty(sense: Sense | None) -> bool:
    return bool(sense and (sense.kind in _WEIGHTY or sense.value in ("fewer", "sell", "avoid")))


def _slip(word: str, known: str) -> bool:
    """In a short word, another letter makes another word, unless its key is the next one."""
    if word[0] != known[0] or len(known) < 4:
        return False
    if len(word) != len(known) or len(word) > 6:
        return True
    wrong, right = next(pair for pair in zip(word, known, strict=True) if pair[0] != pair[1])
    return len(word) > 4 and any(wrong + right in row or right + wrong in row for row in _KEYS)


lexicon = cache(Lexicon)
