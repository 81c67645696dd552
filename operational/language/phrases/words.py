"""Splits a line into sentences of plain words, with their spelling mended and without courtesies."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from groundwork.bundled import bundled
from operational.language.phrases.vocabulary import ING, any_of, noun, plain, plural_of, vocabulary

_PIECE = re.compile(
    r"(?P<cell>\(\s*\d+\s*,\s*\d+\s*\))|(?P<number>\d+(?:[:.]\d+)+)"
    r"|(?P<thousands>\d{1,3}(?:,\d{3})+(?!\d))|(?P<word>[^\W_]+(?:['\u2019`][^\W\d_]+)*)"
    r"|(?P<range>(?<=\d)[-\u2013](?=\d))|(?P<arrow>[-=]*>|\u2192)|(?P<joined>(?<=\w)[-_](?=\w)|[\"'\u2018\u2019\u201c\u201d*])"
    r"|(?P<comma>\.\.+|[-,:()\u2013\u2014\u2026])|(?P<stop>[.!;?\n]+)|(?P<other>\S)"
)
_LIST_NUMBER = re.compile(r"(?<!\S)\d[.)](?=\s)")
_LONG_WORD_LETTERS = 8
"""A word so long may be two slips from the one that was meant."""
_TELLING_LETTERS = 7
"""In a shorter word, another letter may well make another word, as in "defund"."""


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    """Its place in the line."""
    definite: bool = False
    """Whether "the" stood before it."""
    mended: bool = False


@dataclass(frozen=True)
class Sentence:
    words: tuple[Word, ...]
    question: bool = False

    @property
    def text(self) -> str:
        """As the parser reads it: each word is followed by a space."""
        return "".join(f"{word.text} " for word in self.words)

    def offsets(self) -> Iterator[tuple[int, Word]]:
        """Each word, and its place in `text`."""
        offset = 0
        for word in self.words:
            yield offset, word
            offset += len(word.text) + 1

    def with_words(self, words: Sequence[Word]) -> "Sentence":
        """Without commas that part nothing."""
        kept: list[Word] = []
        for word in words:
            if word.text != "," or (kept and kept[-1].text != ","):
                kept.append(word)
        return replace(self, words=tuple(kept[:-1] if kept and kept[-1].text == "," else kept))


def sentences(line: str, map_names: Mapping[str, str] | None = None) -> list[Sentence]:
    """`map_names` gives the arm of each name that the match's rules add."""
    if line.lstrip().startswith(("1.", "1)")):
        line = _LIST_NUMBER.sub(", ", line)
    nouns, found = _map_nouns(map_names or {}), []
    words: list[Word] = []
    for word in (*_pieces(line, {word for phrase in nouns for word in phrase.split()}), Word(".", 0, 0)):
        if word.text not in ".?":
            words.append(word)
            continue
        sentence = Sentence(tuple(_without_articles(_with_map_nouns(words, nouns))), word.text == "?")
        found.append(_without_courtesies(sentence))
        words = []
    return [sentence for sentence in found if sentence.words]


def _pieces(line: str, also_known: set[str]) -> Iterator[Word]:
    marks = {"range": "to", "arrow": ">", "comma": ","}
    for found in _PIECE.finditer(line):
        text = re.sub("['\u2019`]", "", unicodedata.normalize("NFKC", found[0]).casefold())
        if text == "+" and line[found.start() - 1 : found.start()].isdigit():
            texts = ["or", "more"]
        elif found.lastgroup == "stop":
            texts = ["?" if "?" in text else "."]
        elif found.lastgroup in marks:
            texts = [marks[found.lastgroup]]
        elif found.lastgroup == "thousands":
            texts = [text]
        elif found.lastgroup == "joined":
            texts = []
        elif text in vocabulary().words or text in also_known or text in vocabulary().clipped or text[:1] == "\0":
            texts = [text]
        elif thousands := re.fullmatch(r"(\d{1,4})k", text):
            texts = [f"{thousands[1]}000"]
        else:
            texts = re.findall(r"[0-9]+(?:[:.][0-9]+)*|[^\W0-9]+|[^\s()]", text)
        for part in texts:
            word = vocabulary().clipped.get(part, part)
            mended = word if word in also_known else respelt(word, frozenset(also_known))
            verb = vocabulary().gerunds.get(mended)
            yield from (Word(one, *found.span(), mended=mended != word) for one in ((ING, verb) if verb else (mended,)))


def _without_articles(words: list[Word]) -> Iterator[Word]:
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        stutter = (
            before
            and before.text == word.text
            and word.text.isalpha()
            and word.text not in vocabulary().phrases["NOUN"]
        )
        if word.text != "the" and not (stutter and word.text not in ("no", "not", "right")):
            only_the = word.text == "only" and after and after.text == "the"
            yield replace(word, definite=True) if only_the or (before and before.text == "the") else word


def _without_courtesies(sentence: Sentence) -> Sentence:
    text, kept, done = sentence.text, [], 0
    dropping = False
    for offset, word in sentence.offsets():
        if offset >= done:
            found = vocabulary().courteous.match(text, offset)
            done, dropping = (found.end(), found[0].strip() in vocabulary().courtesies) if found else (0, False)
        if not dropping:
            kept.append(word)
    shorter = sentence.with_words(kept)
    return shorter if len(kept) == len(sentence.words) else _without_courtesies(shorter)


def _map_nouns(map_names: Mapping[str, str]) -> dict[str, str]:
    """The marker for each way of saying one of these names."""
    nouns: dict[str, str] = {}
    for name, arm in map_names.items():
        phrase, safe = " ".join(plain(name)), re.sub(r"[\s:]", "_", name)
        nouns |= {plural_of(phrase): noun(safe, True, arm).marker(), phrase: noun(safe, False, arm).marker()}
    return nouns


def _with_map_nouns(words: list[Word], nouns: Mapping[str, str]) -> list[Word]:
    """A name that is also one of the language's own words keeps that meaning where a clause begins."""
    if not nouns:
        return words
    pattern, marked, index = re.compile(any_of(nouns)), [], 0
    while index < len(words):
        found = pattern.match(Sentence(tuple(words[index:])).text)
        phrase, begins = found[0].strip() if found else "", index == 0 or words[index - 1].text in (",", "and", "then")
        if not phrase or (begins and phrase in vocabulary().order_words):
            marked.append(words[index])
            index += 1
        else:
            start, index = words[index].start, index + len(phrase.split())
            marked.append(Word(nouns[phrase], start, words[index - 1].end))
    return marked


@cache
def _real_words() -> frozenset[str]:
    return frozenset(bundled("language/spelling")["words"].split())


def near_words(word: str, also: frozenset[str] = frozenset()) -> list[str]:
    """The words of the language that are nearest to this one, if any is within a slip or two."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if not (word.isascii() and word.isalpha()) or len(word) < 4:
        return []
    known = [*vocabulary().order_words, *vocabulary().gerunds, *also]
    slips = 1 + (len(word) >= _LONG_WORD_LETTERS)
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=None)
    near = [
        (one, distance)
        for one, distance, _ in found
        if one != word and one[0] == word[0] and (len(one) > 3 or (len(word) == 4 and set(one) == set(word)))
    ]
    return sorted({one for one, distance in near if distance == min(other for _, other in near)})


def respelt(word: str, also: frozenset[str] = frozenset()) -> str:
    """The one word of the language that this is a slip for, or else the word itself. Real words are left alone."""
    if word in vocabulary().words or word in _real_words():
        return word
    near = near_words(word, also)
    swapped = [one for one in near if sorted(one) == sorted(word)]
    near = swapped or [one for one in near if len(one) != len(word) or len(word) >= _TELLING_LETTERS]
    if len({one.removesuffix("s") for one in near}) == 1:
        return min(near, key=lambda one: one.endswith("s") != word.endswith("s"))
    return word
