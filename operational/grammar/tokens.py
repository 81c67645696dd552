"""A line as tokens: each a word or a set phrase, with its sense and its place in the line."""

import re
import unicodedata
from dataclasses import dataclass

from operational.grammar.lexicon import lexicon

JOINTS = ("end", "comma", "and", "or", "but", "then", "else", "rather")
_PIECE = re.compile(
    r"\d{1,3}:\d\d(?!\d)|\d{1,3},000\b|\d{1,4},\d{1,4}\b|\d{1,9}\.\d{1,3}|[^\W_]+(?:['\u2019`][^\W_]+)*"
    r"|[-=]+>|\u2192|[<>]=?|\.{2,}|\s[-\u2013]+\s|[.,;:!?&+/%$@()\u2014\n]|[^\w\s'\"`*_#~=\u2018\u2019\u201c\u201d-]"
)
_MARKS = dict.fromkeys(".;!?\n", "end") | dict.fromkeys((",", ":", "(", ")", "-", "\u2013", "\u2014"), "comma")


class Unsure(Exception):
    """A clause cannot be read with confidence, so nothing is done about it."""


@dataclass
class Token:
    kind: str
    value: str = ""
    start: int = 0
    end: int = 0
    form: str = ""
    """Its ending: `s`, `ing` or `ed`."""
    word: str = ""

    def of(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)


NOTHING = Token("nothing")


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def pieces(line: str) -> list[Token]:
    """Words, numbers and marks, not yet looked up."""
    known, found = lexicon(), []
    for match in _PIECE.finditer(line):
        word = re.sub("['\u2019`]", "", unicodedata.normalize("NFKC", match[0]).casefold()).strip(" ")
        word = ">" if re.fullmatch("[-=]+>|\u2192", word) else "," if re.fullmatch(r"\.{2,}|[-\u2013]+", word) else word
        parts = [word]
        if not known.knows(word):
            if glued := re.fullmatch(r"x(\d+)|(\d+)x", word):
                parts = ["x", glued[1]] if glued[1] else [glued[2]]
            elif glued := re.fullmatch(r"(\d+)([a-z]+)", word):
                parts = [glued[1], glued[2]]
            elif known.knows(calm := re.sub(r"(\D)\1{2,}", r"\1", word)):
                parts = [calm]
        found += [Token("word", "", match.start(), match.end(), word=part) for part in parts if part]
    return found


def tokens_of(line: str) -> tuple[list[Token], dict[str, str]]:
    """Also the misspellings that were mended. Words that change nothing are left out."""
    known, words, mended = lexicon(), pieces(line), {}
    for piece in words:
        if piece.word.isalpha() and not known.knows(piece.word) and (right := known.respelt(piece.word)) != piece.word:
            mended[piece.word], piece.word = right, right
    soft = [Token("filler", "", piece.start, piece.end) for piece in words if piece.word in known.soft]
    found = _looked_up([piece for piece in words if piece.word not in known.soft], idioms=True)
    return _without_fillers(sorted(found + soft, key=lambda token: token.start)), mended


def _looked_up(found: list[Token], idioms: bool) -> list[Token]:
    words, tokens, index = [piece.word for piece in found], list[Token](), 0
    while index < len(words):
        length, sense, form = lexicon().match(words, index, idioms)
        length = max(length, 1)
        start, end, word = found[index].start, found[index + length - 1].end, " ".join(words[index : index + length])
        index += length
        if sense and sense.kind == "idiom":
            plain = _looked_up([Token("word", "", start, end, word=part) for part in sense.value.split()], idioms=False)
            plain[0].form = plain[0].form or form
            tokens += plain
        elif sense:
            tokens.append(Token(sense.kind, sense.value, start, end, "s" if sense.plural else form, word))
        else:
            tokens.append(Token(*_literal(word), start, end, word=word))
    return tokens


def _literal(word: str) -> tuple[str, str]:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+|,000)?", word):
        return "number", word.replace(",", "")
    if re.fullmatch("[0-9]+:[0-9]+", word):
        return "clock", word
    if re.fullmatch("[0-9]+,[0-9]+", word):
        return "cell", word
    return _MARKS.get(word, "unknown"), word


def _without_fillers(tokens: list[Token]) -> list[Token]:
    """A neighbour takes over a filler's place in the line, so that a clause keeps all its words."""
    kept: list[Token] = []
    waiting: list[Token] = []
    for token in (*tokens, Token("end", ".", tokens[-1].end if tokens else 0)):
        if token.kind == "filler":
            waiting.append(token)
            continue
        if waiting and token.kind not in JOINTS:
            token.start = min(token.start, waiting[0].start)
        elif waiting and kept and kept[-1].kind not in JOINTS:
            kept[-1].end = max(kept[-1].end, waiting[-1].end)
        waiting = []
        kept.append(token)
    return kept
