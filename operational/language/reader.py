"""Reads a line. It is obeyed only if all of it parses, to one meaning; otherwise the nearest reading is offered."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from operational.doctrine.clashes import resolve
from operational.doctrine.orders import MOST_ORDERS, StandingOrder
from operational.language.discourse.context import Context
from operational.language.discourse.draft import Draft
from operational.language.discourse.traits import sells_what_is_wanted
from operational.language.parser import NoReading, parse
from operational.language.phrases.fields import Refused, Unclear, require
from operational.language.phrases.words import Sentence, sentences
from operational.language.repair import repairs

MOST_WORDS = 80
"""In one sentence."""
_MOST_REPAIRED_WORDS = 40
"""In a line. The search for the nearest reading of a longer one would take too long."""
_MOST_READINGS = 32
_MOST_REPAIRS = 6
_MOST_SLACK = 4
_REMARK = "That is a remark, and not an order."


@dataclass(frozen=True)
class Meaning:
    orders: tuple[StandingOrder, ...]
    """All that stand after the line."""
    stages: tuple[dict[str, bool], ...] = ()
    """The leanings of each step of a plan, and whether each is wanted."""
    undone: bool = False
    """Whether the last line was taken back, and so its leanings too."""
    notes: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    doubtful: bool = False

    @property
    def gist(self) -> tuple[object, ...]:
        return tuple(order.model_copy(update={"text": ""}) for order in self.orders), repr(self.stages), self.undone


@dataclass(frozen=True)
class Reading:
    meanings: tuple[Meaning, ...] = ()
    """The one that is obeyed, or those that are offered."""
    understood: bool = False
    unread: tuple[str, ...] = ()
    why: str = ""


def read(line: str, context: Context, *, offer: bool = True) -> Reading:
    """Without `offer`, no nearest reading is looked for."""
    said = sentences(line, {name: added.arm for name, added in context.map_types.items()})
    if any(len(sentence.words) > MOST_WORDS for sentence in said):
        return Reading(unread=(line,), why=f"A sentence may have {MOST_WORDS} words.")
    try:
        meanings = _meanings(line, said, context)
    except (NoReading, Refused) as refusal:
        why = str(refusal) if isinstance(refusal, Refused) else ""
        if offer and why != _REMARK and sum(len(sentence.words) for sentence in said) <= _MOST_REPAIRED_WORDS:
            for repaired in _repaired(said):
                try:
                    meanings = _meanings(line, repaired, context)
                except (NoReading, Refused):
                    continue
                if meanings[0].gist != Meaning(context.orders).gist:
                    return Reading(meanings[:1], unread=_left_out(line, said, repaired), why=why)
        return Reading(unread=(line,), why=why)
    if len(meanings) > 1 or meanings[0].doubtful:
        return Reading(meanings[:2], unread=(line,))
    mended = {line[word.start : word.end]: word.text for one in said for word in one.words if word.mended}
    slips = [f'"{slip}" as "{word}"' for slip, word in mended.items() if slip not in " ".join(meanings[0].remarks)]
    notes = (f"Read {', '.join(slips)}.",) if slips else ()
    return Reading((replace(meanings[0], notes=notes + meanings[0].notes),), understood=True)


def _meanings(line: str, said: Sequence[Sentence], context: Context, slack: int = 0) -> tuple[Meaning, ...]:
    """Those that differ. Raises `NoReading` or `Refused` if there is none."""
    readings = [parse(sentence, slack) for sentence in said]
    require(math.prod(map(len, readings)) <= _MOST_READINGS, "That line can be read in too many ways.")
    meanings: dict[object, Meaning] = {}
    refusal = Refused()
    for choice in itertools.product(*readings):
        draft = Draft(line, context)
        try:
            for sentence, fields in zip(said, choice, strict=True):
                draft.add(sentence, fields)
            meaning = _finished(draft, context)
        except Refused as error:
            refusal = error if str(error) and not isinstance(refusal, Unclear) else refusal
            continue
        if meaning.gist not in meanings or not meaning.doubtful:
            meanings[meaning.gist] = meaning
    if not meanings and isinstance(refusal, Unclear) and slack < _MOST_SLACK:
        return _meanings(line, said, context, slack + 1)
    if not meanings:
        raise refusal
    return tuple(sorted(meanings.values(), key=lambda meaning: meaning.doubtful))


def _finished(draft: Draft, context: Context) -> Meaning:
    edits = draft.edits
    require(draft.acted, _REMARK if draft.remarks else "")
    orders, notes = resolve(context.orders, draft.orders.all, context.ended, context.begun, context.map_types)
    require(len(orders) <= MOST_ORDERS, f"A doctrine holds at most {MOST_ORDERS} orders. Withdraw some first.")
    stages = tuple(edits.stages) if any(edits.stages) else ()
    doubtful = edits.doubtful or sells_what_is_wanted(list(filter(draft.orders.is_new, orders)))
    return Meaning(orders, stages, edits.undone, tuple(notes), tuple(draft.remarks), doubtful)


def _repaired(said: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Each sentence that does not parse is repaired, or left out. If all parse, each in turn is."""

    def options(sentence: Sentence) -> list[Sentence | None]:
        return [*itertools.islice(repairs(sentence), _MOST_REPAIRS), None]

    def parses(sentence: Sentence) -> bool:
        try:
            return bool(parse(sentence))
        except NoReading:
            return False

    broken = [index for index, sentence in enumerate(said) if not parses(sentence)]
    for indices in [broken] if broken else [[index] for index in range(len(said))]:
        for choice in itertools.islice(itertools.product(*(options(said[index]) for index in indices)), _MOST_READINGS):
            chosen = dict(zip(indices, choice, strict=True))
            yield [one for index, sentence in enumerate(said) if (one := chosen.get(index, sentence))]


def _left_out(line: str, said: Sequence[Sentence], repaired: Sequence[Sentence]) -> tuple[str, ...]:
    """The runs of words that a repair dropped or changed; or the whole line, if it only put in a comma."""
    kept = {word for sentence in repaired for word in sentence.words}
    words = [word for sentence in said for word in sentence.words if word.text != ","]
    runs = [list(run) for is_kept, run in itertools.groupby(words, kept.__contains__) if not is_kept]
    return tuple(line[run[0].start : run[-1].end] for run in runs) or (line,)
