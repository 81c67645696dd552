"""Parses a sentence by `orders.lark`, and builds its best readings. The head of that file explains how."""

import copy
import inspect
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.grammar import Rule
from lark.lexer import PatternRE, PatternStr, TerminalDef
from lark.parsers.earley_forest import PackedNode, SymbolNode, TokenNode

from operational.language import amendments, clauses
from operational.language.phrases import groups, places, references, timing
from operational.language.phrases.fields import Fields, Refused, call
from operational.language.phrases.vocabulary import GRAMMAR, vocabulary
from operational.language.phrases.words import Sentence

_Readings = dict[Fields, int]
"""Each with the sum of its rules' priorities."""

_PASSES = "passing_"
_START = f"{_PASSES}sentence"
_MOST_READINGS = 24
"""Of one phrase. Only the best are carried on."""
_BUILDERS: dict[str, Callable[..., Any]] = {
    name: function
    for module in (groups, places, references, timing, clauses, amendments)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
}


class NoReading(Exception):
    def __init__(self, word: int | None) -> None:
        self.word = word
        """The index of the first word that no rule could take; None if all parse, but make no sense together."""


@cache
def _lark() -> Lark:
    patterns = vocabulary().terminals()

    def fill_in(terminal: TerminalDef) -> None:
        literal = terminal.pattern.value.replace("'", "")
        known = terminal.name in patterns and literal == terminal.name
        terminal.pattern = PatternRE(patterns[terminal.name]) if known else PatternStr(f"{literal} ")

    grammar = GRAMMAR.read_text(encoding="utf-8") + "".join(f'\n{name}: "{name}"' for name in patterns)
    grammar = re.sub(r"(?m)^_(?=\w)|(?<=[ (])_(?=[a-z])", _PASSES, grammar)  # lark gives "_" rules no aliases.
    return Lark(
        grammar,
        start=_START,
        lexer="dynamic_complete",
        ambiguity="forest",
        edit_terminals=fill_in,
        keep_all_tokens=True,
    )


def _parser_for(text: str) -> Any:
    """lark's parser, made to predict only the rules whose words are in this text. That is several times as fast."""
    parser = copy.copy(_lark().parser.parser)
    starts = [0, *(space.end() for space in re.finditer(" ", text))]
    there = {one.name for one in _lark().terminals if any(parser.term_matcher(one, text, at) for at in starts)}
    waiting = [(rule, symbols) for rule, terminals, symbols in _rules() if terminals <= there]
    usable: set[int] = set()
    while ready := [rule for rule, symbols in waiting if symbols <= there and id(rule) not in usable]:
        usable.update(map(id, ready))
        there.update(rule.origin.name for rule in ready)
    parser.predictions = {
        symbol: [rule for rule in rules if id(rule) in usable] for symbol, rules in parser.predictions.items()
    }
    return parser


@cache
def _rules() -> list[tuple[Rule, set[str], set[str]]]:
    """Each rule, with the names of its terminals and of all its symbols."""
    return [
        (rule, {one.name for one in rule.expansion if one.is_term}, {one.name for one in rule.expansion})
        for rule in _lark().rules
    ]


def parse(sentence: Sentence, slack: int = 0) -> list[Fields]:
    """The best reading, and those within `slack` of its score. Raises `NoReading` if there is none."""
    found = _parse(sentence.text, frozenset(offset for offset, word in sentence.offsets() if word.definite))
    if isinstance(found, dict):
        return [fields for fields, score in found.items() if score >= max(found.values()) - slack]
    raise NoReading(None if found is None else sentence.text.count(" ", 0, found))


@lru_cache(maxsize=512)
def _parse(text: str, definite: frozenset[int]) -> _Readings | int | None:
    try:
        forest = _parser_for(text).parse(text, _START)
    except UnexpectedInput as error:
        return len(text) if error.pos_in_stream in (None, -1) else error.pos_in_stream
    return _Builder(text, definite).readings(forest) or None


class _Builder:
    """Walks lark's parse forest, in which readings share their common parts."""

    def __init__(self, text: str, definite: frozenset[int]) -> None:
        self._text, self._definite = text, definite
        self._known: dict[int, _Readings] = {}

    def readings(self, node: Any) -> _Readings:
        if node is None:
            return {(): 0}
        if isinstance(node, TokenNode):
            return {} if self._is_belied_by_article(node.token) else {self._token(node.token): 0}
        if id(node) not in self._known:
            found: _Readings = {}
            for derivation in node:
                for fields, score in self._derived(node, derivation):
                    found[fields] = max(score, found.get(fields, score))
            self._known[id(node)] = dict(sorted(found.items(), key=lambda one: -one[1])[:_MOST_READINGS])
        return self._known[id(node)]

    def _is_belied_by_article(self, token: Token) -> bool:
        """ "The attack" is no verb, and "chrono the tanks" is no name of a unit."""
        start = token.start_pos or 0
        if token.type == "NOUN":
            return any(start < offset < start + len(token) for offset in self._definite)
        return token.type.endswith("_VERB") and start in self._definite

    def _token(self, token: Token) -> Fields:
        meaning = vocabulary().meaning(token.type, token.strip())
        return () if meaning is None else ((token.type.rpartition("_")[2].lower(), meaning),)

    def _derived(self, node: SymbolNode, derivation: PackedNode) -> list[tuple[Fields, int]]:
        rights = self.readings(derivation.right)
        lefts = self.readings(derivation.left) if rights else {}
        joined = [(left + right, one + other) for left, one in lefts.items() for right, other in rights.items()]
        if node.is_intermediate:
            return joined
        built = []
        for fields, score in joined:
            try:
                built.append((self._apply(node, derivation, fields), score + (derivation.rule.options.priority or 0)))
            except Refused:
                continue
        return built

    def _apply(self, node: SymbolNode, derivation: PackedNode, fields: Fields) -> Fields:
        name, alias = str(derivation.rule.origin.name), str(derivation.rule.alias or "")
        if name.startswith((_PASSES, "__")):
            return (("verb", alias), *(one for one in fields if one[0] != "verb")) if alias else fields
        field = name.rpartition("_")[2]
        if builder := _BUILDERS.get(alias) or _BUILDERS.get(name):
            span, definite = (node.start, node.end), node.start in self._definite
            return ((field, call(builder, fields, text=self._text[slice(*span)], span=span, definite=definite)),)
        return tuple((field, value) for _, value in fields) or ((field, True),)
