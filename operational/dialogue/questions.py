"""Separates the questions in a line from its orders."""

import re
from typing import Literal

Topic = Literal["status", "army", "production", "orders", "enemy", "economy", "forces", "help", "unknown"]

_VERB = r"(?:is|are|am|was|were|has|have|do|does|did|will|would|should|can|could)(?:n'?t)?\b|won'?t\b"
_PREAMBLE = re.compile(
    r"^(?:(?:so|ok|okay|hey|hi|hello|yo|well|and|but|um|hmm|now|please|pls|stavka|commander|general|staff|just)\b\W*)+"
)
_TELL = re.compile(
    r"(?:(?:can|could|would|will) (?:you|u) (?:please )?)?"
    r"(?:(?:tell|show|remind|update|brief) (?:me|us)|let me know|explain|list|describe"
    r"|i (?:want|need|'d like) to know)\b"
)
_REPORT = re.compile(
    r"(?:(?:(?:can|could|may) (?:you|i) (?:please )?)?(?:give|get|have|send|show|repeat|i (?:want|need))(?: me| us)? )?"
    r"(?:(?:an?|the|your|my|our|current|quick|short|full|standing|active|battle|army|enemy|build|production) )*"
    r"(?:(?:status|report|sit ?rep|situation|update|progress|news|summary|overview|score|orders|queues?) ?)+"
    r"(?:in|(?:on|of) [\w ]+)?(?: ?(?:please|pls|now))?|help"
)
_ASKS = re.compile(
    rf"(?:why|y|how|hows|what|whats|wat|which|who|whos|wheres)\b"
    rf"|(?:when|where)(?:'s\b|'re\b| (?:{_VERB}))"
    r"|(?:is|are|r|am|was|were|has|does|did|isn'?t|aren'?t)\b"
    r"|(?:do|have|haven'?t|should|shouldn'?t) (?:you|u|we|they|i)\b"
    r"|(?:can|could|shall|may|would|will|must|can'?t|couldn'?t) (?:we|i(?! (?:get|have) )|they|he)\b"
    r"|(?:can|could|will) (?:we|you|they) (?:still )?(?:win|lose|survive|afford|see)\b"
    r"|any(?:thing)? (?:news|updates?|progress|luck|signs?|contact|happening|new|to report)\b"
    r"|(?:you |we )?(?:winning|losing)$"
)
_REQUESTS = re.compile(r"(?:can|could|would|will) (?:you|u|i (?:get|have))\b|any chance\b")
"""Requests are orders. Anything else that ends in a question mark is a question, unless it is a suggestion."""
_YES = re.compile(
    r"(?:(?:y|ye[sap]h?|yup|ok(?:ay)?|sure|right|correct|exactly|aye|affirmative|confirm(?:ed)?|do (?:it|that)|go ahead"
    r"|that'?s (?:it|right)|(?:the )?first(?: one)?|please|pls|thanks|stavka)\b\W*)+"
)
_NO = re.compile(r"(?:no|n|nope|nah|neither|never ?mind|nvm|forget it)(?:\W+thanks)?\W*")
_SUGGESTS = re.compile(
    r"(?:how|what) (?:about|bout|if|say)\b(?! (?:the |our |my |your )?(?:enemy|money|economy|orders)$)"
    r"|why (?:not|don'?t (?:you|we|u)) (?!(?:just )?(?:attack|move|go|fight|do \w+|build anything)(?: yet| already)?$)"
    r"|what(?:ever)? (?:i|we|you) (?:really )?(?:want|need|should|must|have to)\b"
    r"|is it possible\b|are you able\b|do you (?:mind|think you (?:can|could))\b"
)
_TOPICS: dict[Topic, str] = {
    "help": r"\bhelp$|what can (?:i|you) (?:say|do|ask|tell)|how do i\b|what commands",
    "orders": r"\borders?\b|\b(?:told|tell|ask|asked) you\b|\bi (?:say|said)\b"
    r"|\braid|\bscouting\b|\bworking\b|instruct|directive|doctrine|plan\b|strategy",
    "production": r"\bbuil(?:d|t|ding)\b|produc|\bmaking\b|\btrain|\bqueue|construct|\bspending\b|\bbuying\b",
    "enemy": r"\benem|\bopponent|\b(?:they|their|them)\b|\bcontact\b|\bscouted\b|under attack",
    "economy": r"\bmoney\b|\bcash\b|\bcredits\b|\bincome\b|\beco(?:nomy)?\b|\bfunds\b|\bpower\b|\bafford\b|\bbroke\b",
    "forces": r"how (?:many|big|large|strong)|\b(?:do|have) (?:we|you|i) (?:have|got)\b|\bforces\b|\benough\b",
    "army": r"^(?:why|y|when|where)|\bwait|\bhold|\battack|\bidle\b|\bsquad|\barmy\b|\btroops\b|\bunits\b|\bready\b"
    r"|\bsafe\b"
    r"|\bretreat|\bmoving\b|\bdelay|taking so long|^(?:what|wat).*\b(?:doing|up to)\b",
    "status": r"status|report|sit ?rep|situation|update|progress|news|summary|overview|score"
    r"|\bgoing\b|\bgoes\b|\bdoing\b"
    r"|\bwin|\blos(?:e|ing|ses|t)\b|happen|\bbattle\b"
    r"|\b(?:game|war|fight|match|things|ahead|behind|stand|up|time)\b|look",
}
_BREAK = re.compile(r"(?<=[?!;])\s+|(?<=\.)\s+")
_COMMAND = re.compile(
    r"(?:,|\s-|\u2014)\s*(?=(?:just |please |now )?(?:attack|go|build|make|train|fall back|retreat|pull|push"
    r"|defend|stop|hold|send|get|raid|cancel|come|mass)\b)",
    re.IGNORECASE,
)


def is_yes(line: str) -> bool:
    return "?" not in line and bool(_YES.fullmatch(line.casefold().strip()))


def is_no(line: str) -> bool:
    return bool(_NO.fullmatch(line.casefold().strip()))


def topic_of(sentence: str) -> Topic | None:
    """Return the topic of a question, or None if the text is not one, such as a politely worded order."""
    words = _PREAMBLE.sub("", " ".join(re.findall(r"[\w']+", sentence.casefold().replace("\u2019", "'"))))
    if sentence.strip() and not sentence.strip("? "):
        return "status"
    marked = sentence.rstrip().endswith("?") and not (_REQUESTS.match(words) or _SUGGESTS.match(words))
    if not (_REPORT.fullmatch(words) or marked):
        if told := _TELL.match(words):
            words = words[told.end() :].strip() or "status"
        elif not _ASKS.match(words) or _SUGGESTS.match(words):
            return None
    return next((topic for topic, pattern in _TOPICS.items() if re.search(pattern, words)), "unknown")


def _is_order(words: str) -> bool:
    """Whether the text after a question and a comma is an order. A single word is taken as a courtesy."""
    return not topic_of(words) and bool(_PREAMBLE.sub("", words.casefold().strip()).split()[1:])


def sort_line(text: str, from_ally: bool = False) -> tuple[list[Topic], str]:
    """Return the topics that a line asks about, and the rest of the line for the staff.

    From an ally, "help" is an order.
    """
    topics: list[Topic] = []
    rest = []
    for sentence in _BREAK.split(text):
        asked, *orders = _COMMAND.split(sentence, maxsplit=1)
        if not (orders or sentence.rstrip().endswith("?")) and topic_of(sentence.partition(",")[0]) not in (
            None,
            "help",
        ):
            asked, *orders = sentence.split(",", maxsplit=1)
            orders = [order.strip() for order in orders if _is_order(order)]
            asked = asked if orders else sentence
        topic = topic_of(asked)
        if topic and not (from_ally and topic == "help" and not _ASKS.match(asked.casefold())):
            topics.append(topic)
            rest += orders
        else:
            rest.append(sentence)
    return list(dict.fromkeys(topics)), " ".join(rest) if topics else text
