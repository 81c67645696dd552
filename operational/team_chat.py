"""Turns allies' chat and beacons into lines for the staff, and sends short replies to team chat."""

import re
import textwrap
from collections import deque
from contextlib import suppress

import numpy as np

from battlefield.arrays import clearance
from battlefield.field import Battlefield
from groundwork.problems import InputError
from operational.dialogue.conversation import MOST_LINE_CHARACTERS, Line
from operational.dialogue.questions import is_yes, sort_line
from operational.language.allies import is_for_stavka, names_stavka
from operational.operations import Operations
from operational.order_log import state_of

_ASIDES = re.compile(r" \(order \d+\)| Leaning: .*?\.(?= |$)")
_BEACON_CHAT_TICKS = 125  # A beacon with no chat within this many ticks is an order by itself.
_FRIENDLY_CELLS = 20  # A wordless beacon this near to a friendly building means "defend".
# The gap between our lines, the most that may queue, and their length.
_PAUSE_TICKS, _MOST_WAITING, _LONGEST = 50, 3, 140


class TeamChat:
    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._unanswered: list[Line] = []
        self._orders: set[int] = set()
        """The ids of allies' orders that have not ended."""
        self._outbox: deque[str] = deque(maxlen=_MOST_WAITING)
        self._heard = self._beacon = -_BEACON_CHAT_TICKS - 1
        self._beacon_placer = ""
        """Who placed the last beacon."""
        self._spoke = -_PAUSE_TICKS
        self._known_changes = 0

    def listen(self, field: Battlefield) -> None:
        """Read this state's chat and beacons. Call it before the operational layer is updated."""
        for said in field.state.chat:
            topics, rest = sort_line(said.text, from_ally=True)
            accepts = said.player in self._operations.offered and is_yes(said.text)
            orders = len(rest) <= MOST_LINE_CHARACTERS and is_for_stavka(rest)
            if names_stavka(said.text) or accepts or orders or (not rest and set(topics) - {"unknown"}):
                self._heard = field.tick
                self._say(said.text, said.player)
        beacon = field.beacon
        self._beacon_placer = field.state.beacons[-1].player if field.state.beacons else self._beacon_placer
        if beacon and beacon.tick != self._beacon and field.tick - beacon.tick >= _BEACON_CHAT_TICKS:
            self._beacon = beacon.tick
            if self._heard < beacon.tick - _BEACON_CHAT_TICKS and not self._awaited():
                bases = field.friends.having(field.catalogue.vital)
                friendly = clearance(np.array([beacon.place]), bases.pos)[0] < _FRIENDLY_CELLS
                self._say("defend the beacon for 2 minutes" if friendly else "attack the beacon", self._beacon_placer)

    def _awaited(self) -> bool:
        """Whether an order has taken the beacon as its place."""
        records = self._operations.order_log.records
        return any(
            "beacon" in records[id].meaning and records[id].since >= self._beacon and records[id].status == "under_way"
            for id in self._orders
        )

    def _say(self, text: str, speaker: str) -> None:
        with suppress(InputError):  # Chat that is too long or too fast is no reason to stop a match.
            self._unanswered.append(self._operations.say(text, speaker or "ally"))

    def speak(self, tick: int) -> list[str]:
        """Send replies, after the operational layer is updated.

        Chat not meant for us, and routine progress, get none.
        """
        changes = self._operations.order_log.changes
        fresh, self._known_changes = changes[self._known_changes :], len(changes)
        for line in [line for line in self._unanswered if line.reply.done()]:
            self._unanswered.remove(line)
            self._orders |= {one.id for one in fresh if one.tick == line.tick and one.by == "ally"}
            reply = line.reply.result()
            _, refused, offer = reply.text.partition("Nothing changes.")
            if not (reply.unread and refused):
                self._outbox.append(_ASIDES.sub("", reply.text))
            elif offer:
                self._outbox.append(offer.strip())
            elif names_stavka(line.text):
                self._outbox.append('Not understood. Try "help me", "attack here" or "hold the bridge".')
        for record in fresh:
            if record.id in self._orders and record.status in ("done", "failed", "impossible"):
                self._orders.remove(record.id)
                if not record.reason.startswith("order "):
                    self._outbox.append(state_of(record))
        if not self._outbox or tick - self._spoke < _PAUSE_TICKS:
            return []
        self._spoke = tick
        return [textwrap.shorten(self._outbox.popleft(), _LONGEST, placeholder="...")]
