"""Turns of phrase with gaps, such as "give the middle a wide berth", put into plain words."""

from collections.abc import Iterator, Sequence
from functools import cache

from groundwork.bundled import bundled
from operational.grammar.lexicon import JOINTS, lexicon, spelt_out, stems
from operational.grammar.trie import Trie

_MOST_PHRASES = 8
_AMOUNTS = ("amount", "number", "scale", "percent", "share")
_THINGS = (("thing", "army", "group", "power"), ("owner", "ordinal", "it", "and", "of", *_AMOUNTS))
_PLACES = (("compass", "feature", "site", "cell"), ("owner", "area", "of"))
_GAPS = {
    **dict.fromkeys("NMD", _THINGS),
    "P": _PLACES,
    "X": ((*_THINGS[0], *_PLACES[0], "them", "it"), (*_THINGS[1], *_PLACES[1])),
    **dict.fromkeys("QR", (("number", "scale", "percent", "share", "span", "clock"), ("amount", "filler"))),
    "V": (("verb",), ()),
}
"""For each, the kinds of word that may end it, and those that may only lead up to one."""
_DEFINITE = ("our", "my", "your", "all", "those", "these", "everyone", "everybody", "everything")

Plain = list[int | str]
"""Each is the place of a word in the line, or a new word."""


@cache
def _patterns() -> Trie[str]:
    root = Trie[str]()
    for plain, phrases in bundled("lexicon/patterns")["pattern"].items():
        for phrase in spelt_out(phrases.replace(".", " .")):
            root.add(phrase.replace("_", ","), plain)
    return root


class Rephrasing:
    """`articled` are the places of the words that follow "the"."""

    def __init__(self, words: Sequence[str], articled: set[int]) -> None:
        self._words, self._articled = words, articled
        self._phrases = [self._phrase(at) for at in range(len(words))]

    def stretches(self) -> Iterator[tuple[int, int, Plain]]:
        """Where each turn of phrase begins and ends, and its plain words. A longer set phrase beats it."""
        at, opens = 0, True
        while at < len(self._words):
            length, sense, _ = lexicon().match(self._words, at)
            roots = [_patterns(), *([_patterns().next["^"]] if opens else [])]
            found = (match for root in roots for match in self._matches(root, at, {}))
            end, plain = max(found, key=lambda match: match[0], default=(at, []))
            if plain and end >= at + length:
                yield at, end, plain
                at, opens = end, False
                continue
            kind = sense.kind if sense else self._phrases[at][1]
            opens = kind in JOINTS or (opens and kind in ("filler", "polite", "subject", "just"))
            at += max(length, 1)

    def _phrase(self, at: int) -> tuple[int, str]:
        length, sense, _ = lexicon().match(self._words, at, idioms=False)
        word = self._words[at]
        if word in ("enemy", "of"):
            return max(length, 1), sense.kind if sense and length > 1 else word.replace("enemy", "owner")
        if sense:
            return length, "ordinal" if word == "second" and self._words[at - 1] == "a" else sense.kind
        if word[0].isdigit():
            return 1, "clock" if ":" in word else "cell" if "," in word and not word.endswith(",000") else "number"
        return 1, "unknown" if word.isalnum() else "end"

    def _matches(self, step: Trie[str], at: int, gaps: dict[str, range]) -> Iterator[tuple[int, Plain]]:
        if plain := next(filter(None, step.values), None):
            yield at, [part for word in plain.split() for part in gaps.get(word) or (word,)]
        if "." in step.next and self._closes(at):
            yield from self._matches(step.next["."], at, gaps)
        if at == len(self._words):
            return
        for stem, _ in stems(self._words[at]):
            if stem in step.next and stem not in "^.":
                yield from self._matches(step.next[stem], at + 1, gaps)
        for gap in (gap for gap in _GAPS if gap in step.next):
            for end in self._gap_ends(gap, at):
                yield from self._matches(step.next[gap], end, gaps | {gap: range(at, end)})

    def _closes(self, at: int) -> bool:
        while at < len(self._words) and self._phrases[at][1] == "filler":
            at += self._phrases[at][0]
        return at == len(self._words) or self._phrases[at][1] in JOINTS

    def _gap_ends(self, gap: str, at: int) -> list[int]:
        """The furthest first."""
        heads, leads = _GAPS[gap]
        if gap == "D" and at not in self._articled and self._words[at] not in _DEFINITE:
            return []
        ends: list[int] = []
        for count in range(1 if gap == "V" else _MOST_PHRASES):
            length, kind = self._phrases[at] if at < len(self._words) else (0, "")
            if kind not in (*heads, *leads) or (not count and kind in ("and", "of")):
                break
            at += length
            ends += [at] if kind in heads or (kind == "area" and ends) else []
        return ends[::-1]
