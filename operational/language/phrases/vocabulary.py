"""The word lists in `seeds/language`, as the terminals of the grammar."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bridge.rules import bundled_catalogue
from groundwork.bundled import bundled
from operational.doctrine.names import covers, fixed

GRAMMAR = Path(__file__).parents[1] / "orders.lark"
ING = "-ing"
"""Stands before a verb in place of its ending, so that one rule serves "attack" and "stop attacking"."""
_SUPPORT = (
    "harvester", "mcv", "engineer", "spy", "medic", "mechanic", "tanya", "minelayer", "air_transport", "landing_craft",
    "other",
)  # fmt: skip
_PATTERNS = {
    "CELL": r"\d{1,3},\d{3} |\d{1,3} , \d{1,3} ",
    "CLOCK": r"\d{1,4}:[0-5]\d(?:\.\d\d)? ",
    "RATIO": r"\d\d?(?:\.\d+)?:\d ",
    "REGION_LETTER": r"[b-h] ",
    "MISSION": r"(?:[a-z]+ ){1,4}?mission ",
    "ARTICLE": r"an? ",
}
_DIGITS = r"\d{1,3}(?:,\d{3})+ |\d{1,9}(?:\.\d+)? "


@dataclass(frozen=True)
class Noun:
    name: str
    plural: bool
    kind: str
    """`troops`, which fight and take a share of the budget; other units, `support`; `defence`; or `building`."""

    @property
    def fixed(self) -> bool:
        return self.kind in ("defence", "building")

    def marker(self) -> str:
        """One word that stands for a noun which only this match has."""
        return f"@{self.name}:{self.kind}:{'s' * self.plural}"


@cache
def noun(name: str, plural: bool = True, arm: str = "") -> Noun:
    """`arm` is given for a type that the stock rules lack."""
    if arm:
        return Noun(name, plural, arm if arm in ("defence", "building") else "troops")
    if fixed((name,)):
        return Noun(name, plural, "defence" if covers(["defence"], [name]) else "building")
    return Noun(name, plural, "support" if covers(_SUPPORT, [name]) else "troops")


def plural_of(phrase: str) -> str:
    if re.search(r"[^aeiou]y$", phrase):
        return f"{phrase[:-1]}ies"
    return f"{phrase}es" if re.search(r"(?:x|ch|sh|ss)$", phrase) else f"{phrase.removesuffix('s')}s"


def plain(phrase: str) -> list[str]:
    """The words of a phrase in a table, without what does not count."""
    words = re.sub(r"(?<=\w)[-_.](?=\w)", " ", phrase.casefold().replace("'", "")).split()
    return [word for word in words if word != "the"]


def _expanded(written: str) -> Iterator[str]:
    """Every phrase that a table's entry stands for."""
    for entry in re.split(r"[,\n]", written):
        if choice := re.search(r"\(([^()]*)\)", entry):
            for option in choice[1].split("|"):
                yield from _expanded(entry[: choice.start()] + option + entry[choice.end() :])
        elif words := plain(entry):
            yield " ".join(words)


def _gerund(verb: str) -> str:
    if re.fullmatch(r"[^aeiou]*[aeiou][bdgmnpt]|quit|begin|commit|patrol|control", verb):
        return f"{verb}{verb[-1]}ing"
    return f"{re.sub(r'(?<=[^e])e$', '', verb)}ing"


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for the longest of these phrases. It ends with the space after the last word."""
    rests = defaultdict(list)
    for phrase in phrases:
        first, _, rest = phrase.partition(" ")
        rests[first].append(rest)
    choices = [f"{re.escape(first)} {any_of(rest) if any(rest) else ''}" for first, rest in rests.items() if first]
    return f"(?:{'|'.join(choices)}){'?' * ('' in rests)}"


class Vocabulary:
    def __init__(self) -> None:
        table = bundled("language/words")
        tables = {name: entries for name, entries in table.items() if name.isupper()}
        verbs = [phrase for name in tables if name.endswith(("_VERB", "LEANING")) for phrase in tables[name].values()]
        firsts = {phrase.split()[0] for written in verbs for phrase in _expanded(written)} | {"avoid", "pass", "ride"}
        self.gerunds = {_gerund(verb): verb for verb in sorted(firsts | {"lose", "waste", "come"}) if len(verb) > 1}
        self.clipped = {short: word for word, shorts in table["clipped"].items() for short in shorts.split()}
        self.phrases: dict[str, dict[str, Any]] = {
            name: dict.fromkeys(self._phrases(written)) for name, written in table["words"].items()
        }
        """By terminal, the meaning of each phrase."""
        for name, meanings in tables.items():
            self.phrases[name] = {one: key for key, written in meanings.items() for one in self._phrases(written)}
        self.phrases["NOUN"] = {self._split(phrase): meaning for phrase, meaning in _nouns()}
        self.remarks = {name: self._phrases(written) for name, written in table["remarks"].items()}
        closing = self._phrases(table["closing_courtesies"])
        self.courtesies = frozenset((*self._phrases(table["courtesies"]), *closing))

        literals = re.findall(r'"([^"\s]+)"', re.sub(r"//.*", "", GRAMMAR.read_text(encoding="utf-8")))
        said = [*itertools.chain(*self.phrases.values(), self.courtesies), *plain(" ".join(literals))]
        self.order_words = frozenset(" ".join([*said, "the", "mission", "because"]).split())
        self.words = self.order_words | {*" ".join(itertools.chain(*self.remarks.values())).split(), *self.gerunds}
        padded = [f" {courtesy} " for courtesy in self.courtesies]
        single = {word for courtesy in self.courtesies for word in courtesy.split()}
        longer = [one for one in (*said, *self.remarks["reason"]) if not single.isdisjoint(one.split())]
        holding = {one for one in longer if any(it in f" {one} " for it in padded)} - set(closing)
        self.courteous = re.compile(f"{any_of(closing)}(?=, |$)|{any_of(holding)}")
        """Finds a courtesy, or a longer phrase that holds one."""

    def _phrases(self, written: str) -> list[str]:
        return [self._split(phrase) for phrase in dict.fromkeys(_expanded(written))]

    def _split(self, phrase: str) -> str:
        return " ".join(f"{ING} {self.gerunds[word]}" if word in self.gerunds else word for word in phrase.split())

    def terminals(self) -> dict[str, str]:
        """The regular expression of each."""
        patterns = {name: any_of(phrases) for name, phrases in self.phrases.items()}
        remarks = {name: any_of(phrases) for name, phrases in self.remarks.items()}
        licensed = "|".join(f"(?<= {re.escape(word)} )" for word in self.remarks["before_commands"])
        harmless = f"(?!{remarks['never']})(?:(?!{remarks['commands']})|{licensed})[^ ,>]+ "
        word = f"(?:{harmless}|(?<=s )keep {ING} |(?<=nothing )but )"
        return {
            **patterns,
            **_PATTERNS,
            "NUMBER": f"{patterns['NUMBER']}|{_DIGITS}",
            "NOUN": rf"{patterns['NOUN']}|@\S+ ",
            "SUBJECT": f"{remarks['subject']}{word}{{1,3}}",
            "REASON": f"(?:{remarks['reason']}|so {word}{{1,3}}{remarks['result']}){word}*",
            "LOOKING": f"{remarks['looking']}{word}*",
            "REPORT": f"{remarks['report']}{word}*",
            "PREDICATE": f"{remarks['predicate']}{word}*",
            "CHATTER": f"{word}+(?=(?:, )?so )",
        }

    def found(self, terminal: str, text: str) -> tuple[Any, ...]:
        """The meanings of all that terminal's phrases in a sentence's text."""
        phrases = re.findall(rf"(?<!\S){any_of(self.phrases[terminal])}", text)
        return tuple(dict.fromkeys(self.meaning(terminal, phrase.strip()) for phrase in phrases))

    def meaning(self, terminal: str, phrase: str) -> Any:
        """None if the terminal only has to be there."""
        if terminal == "NOUN" and phrase.startswith("@"):
            name, kind, plural = phrase[1:].split(":")
            return Noun(name, bool(plural), kind)
        if terminal == "NOUN":
            return noun(*self.phrases[terminal][phrase])
        if terminal in ("NUMBER", "FRACTION", "ORDINAL", "TIME_UNIT"):
            return float(self.phrases[terminal].get(phrase) or phrase.replace(",", ""))
        return phrase if terminal in _PATTERNS else self.phrases.get(terminal, {}).get(phrase)


def _nouns() -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each phrase, its name and whether it is plural. A title outranks slang, and slang a type's code."""
    yield from ((" ".join(plain(actor.name)), (actor.name, False)) for actor in bundled_catalogue() if actor.queue)
    for name, written in bundled("language/nouns").items():
        for phrase in _expanded(written):
            if not phrase.endswith("*"):
                yield plural_of(phrase), (name, True)
            yield phrase.rstrip(" *"), (name, phrase.endswith("*"))
    for name, (one, many) in reversed(bundled("names")["titles"].items()):
        yield " ".join(plain(one)), (name, name == "defence")
        yield " ".join(plain(many)), (name, many != one or not fixed((name,)))


vocabulary = cache(Vocabulary)
