"""A line as tokens: each a word or a set phrase, with its sense and its place in the line."""

import itertools
import re
import unicodedata
from dataclasses import dataclass, replace

from operational.grammar.lexicon import JOINTS, lexicon
from operational.grammar.patterns import Rephrasing

_PIECE = re.compile(
    r"\d{1,3}:\d\d(?!\d)|\d{1,3},000\b|\d{1,4},\d{1,4}\b|\d{1,9}\.\d{1,3}|[^\W_]+(?:['\u2019`][^\W_]+)*"
    r"|[-=]+>|\u2192|[<>]=?|\.{2,}|\s[-\u2013]+\s|[.,;:!?&+/%$@()\u2014\n]|[^\w\s'\"`*_#~=\u2018\u2019\u201c\u201d-]"
)
_MARKS = dict.fromkeys(".;!?\n", "end") | dict.fromkeys((",", ":", "(", ")", "-", "\u2013", "\u2014"), "comma")
_OWNED = ("site", "feature", "thing", "area")
_REFUSING = (
    "\N{NO ENTRY SIGN}\N{NO ENTRY}\N{CROSS MARK}\N{THUMBS DOWN SIGN}\N{OCTAGONAL SIGN}\N{FACE WITH NO GOOD GESTURE}"
)


class Unsure(Exception):
    """A clause cannot be read with confidence, so nothing is done about it."""


@dataclass
class Token:
    kind: str
    value: str = ""
    start: int = 0
    end: int = 0
    form: str = ""
    """Its ending: `s`, `ing` or `ed`; or `the`, for a verb that is used as a noun."""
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
        parts = ["he", "will"] if word == "hell" and len(match[0]) > len(word) else [known.short.get(word, word)]
        if not known.knows(parts[0]):
            if glued := re.fullmatch(r"x(\d+)|(\d+)x", word):
                parts = ["x", glued[1]] if glued[1] else [glued[2]]
            elif glued := re.fullmatch(r"(\d+)([a-z]+)", word):
                parts = [glued[1], glued[2]]
            elif known.knows(calm := re.sub(r"(\D)\1{2,}", r"\1", word)):
                parts = [calm]
        found += [Token("word", "", match.start(), match.end(), word=part) for part in parts if part]
    return [piece for index, piece in enumerate(found) if not _third_no(found, index)]


def _third_no(words: list[Token], index: int) -> bool:
    """However long, "no no no" is a cry and denies nothing."""
    return all(at(words, index - back).word == "no" for back in range(3))


def tokens_of(line: str, from_ally: bool = False) -> tuple[list[Token], dict[str, str], list[str]]:
    """Also the misspellings that were mended, and the words passed over that are to be admitted."""
    known, words, mended = lexicon(), pieces(line), {}
    for piece in words:
        if piece.word.isalpha() and not known.knows(piece.word) and (right := known.respelt(piece.word)) != piece.word:
            mended[piece.word], piece.word = right, right
    soft = [Token("filler", "", piece.start, piece.end, word=piece.word) for piece in words if piece.word in known.soft]
    words = _allied(_rephrased(_allied(words))) if from_ally else _rephrased(words)
    found = _looked_up(words, idioms=True)
    for token in found:
        token.value = "ally" if from_ally and token.word == "me" else token.value
    for before, token in itertools.pairwise(sorted(found + soft, key=lambda token: token.start)):
        if token.kind == "verb" and before.word in ("the", "an", "that", "this", "our", "your", "my"):
            token.form = token.form or "the"
        elif token.form == "ing" and before.word in ("start", "begin", "commence", "try"):
            token.form = ""
    idle = [token.kind == "nuance" or _adverb(token) or _ornament(found, index) for index, token in enumerate(found)]
    passed = [line[token.start : token.end] for token in itertools.compress(found, idle)]
    found = [replace(token, kind="filler") if skipped else token for token, skipped in zip(found, idle, strict=True)]
    return _without_fillers(sorted(found + soft, key=lambda token: token.start)), mended, passed


def _allied(words: list[Token]) -> list[Token]:
    """From an ally, "my base" and "my tanks" are not ours. "My push" and "my order" stay as they are."""
    said = [piece.word for piece in words]
    senses = (lexicon().match(said, index + 1, idioms=False)[1] for index in range(len(said)))
    return [
        replace(piece, word="allys") if piece.word == "my" and sense and sense.kind in _OWNED else piece
        for piece, sense in zip(words, senses, strict=True)
    ]


def _rephrased(words: list[Token]) -> list[Token]:
    """Without the soft words, and with plain ones in place of each turn of phrase."""
    pairs = [pair for pair in itertools.pairwise([NOTHING, *words]) if pair[1].word not in lexicon().soft]
    kept = [piece for _, piece in pairs]
    articled = {index for index, (before, _) in enumerate(pairs) if before.word == "the"}
    for start, end, plain in reversed(list(Rephrasing([piece.word for piece in kept], articled).stretches())):
        said = [kept[part].word if isinstance(part, int) else part for part in plain]
        kept[start:end] = [Token("word", "", kept[start].start, kept[end - 1].end, word=word) for word in said]
    return kept


def _adverb(token: Token) -> bool:
    """Those that could turn an order round, such as "rarely", are in the lexicon."""
    return token.kind == "unknown" and token.word.endswith(("ously", "ively", "lessly", "fully", "ently", "ally"))


def _ornament(tokens: list[Token], index: int) -> bool:
    """An unknown word where it can only describe a noun, as in "five shiny tanks"."""
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    if token.kind != "unknown" or token.word.startswith(("anti", "non", "un", "fake", "counter")):
        return False
    described = before.kind in ("number", "owner") or before.of("amount", "a", "some", "lots", "more", "another")
    return (
        described
        and len(token.word) > 3
        and not token.word.endswith("s")
        and after.kind in ("thing", "army", "site", "group")
    )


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
    picture = len(word) == 1 and unicodedata.category(word) in ("So", "Sk", "Mn", "Cf") and word not in _REFUSING
    return _MARKS.get(word, "filler" if picture else "unknown"), word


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
