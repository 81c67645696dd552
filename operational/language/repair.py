"""Finds the sentence nearest to one that does not parse, by leaving words out or putting a comma in."""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from operational.language.parser import NoReading, parse
from operational.language.phrases.vocabulary import vocabulary
from operational.language.phrases.words import Sentence, Word, near_words

_MOST_TRIES = 30
_WEIGHTS = {"NOUN": 5, "NUMBER": 4, "POWER": 5, "COMPASS": 4, "FEATURE": 4, "SITE": 3, "TIME_UNIT": 4}
_VERB, _UNKNOWN, _OTHER = 3, 1, 2
_COMMA, _RESPELLING, _EDIT = 2, 2, 1
_TURNS_THE_SENSE = frozenset((
    "no", "not", "dont", "never", "stop", "without", "except", "unless", "until", "if", "when", "once", "only", "but",
    "nothing", "nobody", "fewer", "less", "cancel", "enough", "than", "their", "enemy", "extra", "spare",
    "keep", "leave",
))  # fmt: skip
"""Such a word is left out only along with all that it governs."""
_JOINTS = (",", "and", "then", "but", "so")


@cache
def _weights() -> dict[str, int]:
    """What it costs to leave a word out."""
    weights = dict.fromkeys(vocabulary().words, _OTHER)
    for terminal, phrases in vocabulary().phrases.items():
        weight = _VERB if terminal.endswith("_VERB") else _WEIGHTS.get(terminal, 0)
        weights |= {phrase: weight for phrase in phrases if weight > weights.get(phrase, weight)}
    return weights | {",": 0}


def _cost(words: tuple[Word, ...]) -> int:
    counted = [word for word in words if word.text[0] in "@0123456789"]
    others = (_weights().get(word.text, _UNKNOWN) for word in words if word not in counted)
    return _WEIGHTS["NOUN"] * len(counted) + sum(others)


def repairs(sentence: Sentence) -> Iterator[Sentence]:
    """Sentences that parse, nearest first."""
    order = itertools.count()
    queue, seen = [(0, next(order), sentence)], {sentence.text}
    for _ in range(_MOST_TRIES):
        if not queue:
            return
        cost, _, candidate = heapq.heappop(queue)
        try:
            parse(candidate)
            yield candidate
            stuck = None
        except NoReading as failure:
            stuck = failure.word
        for more, words in _edits(candidate.words, stuck):
            edited = candidate.with_words(words)
            if edited.words and edited.text not in seen:
                seen.add(edited.text)
                heapq.heappush(queue, (cost + more + _EDIT, next(order), edited))


def _is_denied(words: tuple[Word, ...]) -> bool:
    return "not" in vocabulary().found("MOOD", Sentence(words).text)


def _may_part(before: tuple[Word, ...], word: Word) -> bool:
    """Whether a comma may go before this word. It must not cut a word such as "never" off from what it governs."""
    turned = [one.text in _TURNS_THE_SENSE for one in before]
    return not turned[-1] and (not any(turned) or _weights().get(word.text) == _VERB)


def _edits(words: tuple[Word, ...], stuck: int | None) -> Iterator[tuple[int, tuple[Word, ...]]]:
    """`stuck` is the word at which parsing failed. If it is None, the fault may be anywhere."""
    said_joints = (index for index, word in enumerate(words) if word.text in _JOINTS and not word.mended)
    spans = [(left + 1, right) for left, right in itertools.pairwise((-1, *said_joints, len(words)))]
    near = range(len(words)) if stuck is None else range(max(0, stuck - 2), min(stuck + 1, len(words)))
    denied = _is_denied(words)
    for start, end in spans:
        if stuck is None or start - 1 <= stuck <= end + 1:
            yield _cost(words[start:end]) * 2 // 3, words[: max(start - 1, 0)] + words[end + (start == 0) :]
        for index in (index for index in near if start <= index < end):
            yield from (edit for edit in _edits_at(words, index, start, end) if _is_denied(edit[1]) == denied)


def _edits_at(words: tuple[Word, ...], index: int, start: int, end: int) -> Iterator[tuple[int, tuple[Word, ...]]]:
    """The small edits round one word of the clause from `start` to `end`."""
    for left, right in sorted({(index, index + 1), (index, min(index + 2, end)), (index, end), (start, index + 1)}):
        if _TURNS_THE_SENSE.isdisjoint(word.text for word in words[left:right]):
            yield _cost(words[left:right]), words[:left] + words[right:]
    if index > start and _may_part(words[start:index], words[index]):
        yield _COMMA, (*words[:index], replace(words[index], text=",", mended=True), *words[index:])
    if words[index].text not in vocabulary().order_words:
        for spelling in near_words(words[index].text):
            yield _RESPELLING, (*words[:index], replace(words[index], text=spelling), *words[index + 1 :])
