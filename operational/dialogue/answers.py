"""Answers the player's questions about the match. It only reads, so asking never changes how a match goes."""

from collections.abc import Iterable
from dataclasses import dataclass

from battlefield.field import Battlefield
from operational.dialogue.questions import Topic
from operational.doctrine.wording import TICKS_A_SECOND, clock
from operational.match_text import FOR_PEOPLE
from operational.order_log import state_of
from operational.records import OrderRecord
from operational.reports import StatusReport
from operational.situation.assessment import count_roles

_TICKS_A_MINUTE = 60 * TICKS_A_SECOND
_MAX_ENEMY_ROLES = 8
_HELP = (
    'Give orders in plain words, such as "mass tanks", "attack at 8 minutes" or "fall back". '
    "You can ask how the battle is going, why the army waits, what is being built, what your orders are, "
    "and about our forces, our money or the enemy."
)


@dataclass(frozen=True)
class Answers:
    field: Battlefield
    status: StatusReport
    doctrine: str
    standing: list[OrderRecord]

    def to(self, topics: Iterable[Topic]) -> str:
        sentences = [sentence for topic in topics for sentence in getattr(self, f"_{topic}")()]
        return " ".join(dict.fromkeys(_sentence(one) for one in sentences if one))

    def _status(self) -> list[str]:
        field = self.field
        destroyed, lost = field.memory.score(field.state.player)
        theirs = field.value(field.enemies.having(field.catalogue.armed & ~field.catalogue.fixed))
        enemy = f"against {theirs:,.0f} known of the enemy's" if theirs else "and none of the enemy's is in view"
        explanation = self.status.explanation()
        return [
            f"At {clock(field.tick)} our army is worth {field.army_value:,.0f} credits, {enemy}",
            f"We have destroyed {destroyed:,.0f} and lost {lost:,.0f}",
            self._economy()[0],
            *explanation.army,
            *explanation.squads[:3],
        ]

    def _army(self) -> list[str]:
        explanation = self.status.explanation()
        waiting = [state_of(record) for record in self.standing if record.status == "waiting" and record.reason]
        return [*explanation.army, *explanation.squads, *waiting] or self._forces()[:1]

    def _production(self) -> list[str]:
        if explained := self.status.explanation().production:
            return list(explained)
        catalogue = self.field.catalogue
        items = [item for queue in self.field.queues.values() for item in queue.items if item in catalogue.kind]
        queued = FOR_PEOPLE.counts(count_roles(self.field, (catalogue.kind[item] for item in items)), None)
        return [f"In production: {queued}" if queued else "Nothing is being built", self._economy()[0]]

    def _orders(self) -> list[str]:
        states = [state_of(record) for record in self.standing]
        return [*(states or ["No orders stand"]), f"The doctrine is {self.doctrine}"]

    def _enemy(self) -> list[str]:
        field, fixed = self.field, self.field.catalogue.fixed
        units, buildings = (count_roles(field, field.enemies.having(kinds).kind) for kinds in (~fixed, fixed))
        return list(FOR_PEOPLE.enemy_forces(units, buildings, _MAX_ENEMY_ROLES))

    def _economy(self) -> list[str]:
        field, player = self.field, self.field.state.player
        return [
            f"We have {field.money:,} credits, and earn {field.income * _TICKS_A_MINUTE:,.0f} a minute",
            f"We make {player.power_provided} power and use {player.power_drained}",
        ]

    def _forces(self) -> list[str]:
        units, buildings = (count_roles(self.field, ours.kind) for ours in (self.field.units, self.field.buildings))
        return list(FOR_PEOPLE.our_forces(units, buildings, None))

    def _help(self) -> list[str]:
        return [_HELP]

    def _unknown(self) -> list[str]:
        return ["I read that as a question and cannot answer it, so nothing changes", _HELP]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + "." * (not text.endswith((".", "!", "?")))
