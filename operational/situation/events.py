"""Detects the events that should make the staff review its doctrine, and reports each once."""

from collections.abc import Iterator
from typing import Literal

from battlefield.field import Battlefield
from operational.config import EventsConfig
from operational.doctrine.model import ARMY_ARMS
from operational.records import Event, EventKind
from operational.reports import OffensiveStatus, StatusReport
from operational.situation.combat_log import CombatLog, Entry

Phase = Literal["opening", "middle", "late"]
PHASES: tuple[Phase, ...] = ("opening", "middle", "late")
KEY_BUILDINGS = ("yard", "refinery", "factory", "barracks", "airfield", "shipyard", "radar", "tech", "superweapon")
"""The buildings whose loss is worth reporting, the most serious first."""


def phase_at(tick: int, config: EventsConfig) -> Phase:
    return "late" if tick >= config.late_tick else "middle" if tick >= config.middle_tick else "opening"


class EventDetector:
    """A lasting state, such as a crisis, is reported when it begins.

    A defeat is reported again only after new losses.
    """

    def __init__(self, config: EventsConfig) -> None:
        self.config = config
        self.combat_log = CombatLog()
        self.in_crisis = False
        self._phase: Phase = "opening"
        self._best_income = 0.0
        self._ready: set[str] = set()
        self._offensives: set[tuple[str, int]] = set()
        self._fired: dict[tuple[EventKind, str], int] = {}

    def look(self, field: Battlefield) -> list[Event]:
        fresh = self.combat_log.update(field, self.config.window_ticks)
        return [
            *self._discoveries(field),
            *self._buildings(fresh),
            *self._army(),
            *self._arms(),
            *self._economy(field),
            *self._powers(field),
        ]

    def from_status(self, tick: int, status: StatusReport) -> list[Event]:
        """The events in the strategic layer's report. A need is reported only once while it lasts."""
        events = self._offensive(tick, status.offensive) if status.offensive else []
        for need in status.needs:
            last, self._fired["need", need.arm] = self._fired.get(("need", need.arm)), tick
            if last is None or tick - last >= self.config.repeat_ticks:
                text = f"The doctrine forbids the {need.arm} arm, but {need.reason}"
                events.append(Event(tick=tick, kind="need", text=text, subject=need.arm))
        return events

    def _offensive(self, tick: int, status: OffensiveStatus) -> list[Event]:
        """The event for an offensive that has ended, the first time that it is reported."""
        if status.outcome == "under_way" or (status.region, status.deadline) in self._offensives:
            return []
        self._offensives.add((status.region, status.deadline))
        kind: EventKind = "offensive_won" if status.outcome == "won" else "offensive_overdue"
        text = f"The offensive in {status.region} is {status.outcome}, with {status.taken:.0%} taken"
        return [Event(tick=tick, kind=kind, text=text, subject=status.region)]

    def _fire(self, kind: EventKind, text: str, subject: str = "", cause: str = "") -> Iterator[Event]:
        tick, last = self.combat_log.now.tick, self._fired.get((kind, subject))
        if last is None or tick - last >= self.config.repeat_ticks:
            self._fired[kind, subject] = tick
            yield Event(tick=tick, kind=kind, text=text, subject=subject, cause=cause)

    def _discoveries(self, field: Battlefield) -> Iterator[Event]:
        def where(place: complex) -> str:
            return field.regions.all[int(field.regions.of_cell[field.land.index(place)])].name

        if ("first_contact", "") not in self._fired and field.enemy_kinds_seen:
            place = f" in {where(field.enemies.pos[0])}" if len(field.enemies) else ""
            yield from self._fire("first_contact", f"First contact with the enemy{place}")
        if ("enemy_base_found", "") not in self._fired and len(
            bases := field.enemy_bases.having(field.catalogue.fixed)
        ):
            yield from self._fire("enemy_base_found", f"Enemy base found in {where(bases.pos[0])}")
        if (phase := phase_at(field.tick, self.config)) != self._phase:
            self._phase = phase
            yield from self._fire("phase_change", f"The {phase} game has begun", phase)

    def _buildings(self, fresh: list[Entry]) -> Iterator[Event]:
        if lost := [entry for entry in fresh if entry.ours and entry.role in KEY_BUILDINGS]:
            worst = min(lost, key=lambda entry: KEY_BUILDINGS.index(entry.role))
            text = f"Key building lost: {worst.role}, to {worst.killer_role}"
            yield from self._fire("key_building_lost", text, "yard" if worst.role == "yard" else "", worst.killer_arm)

    def _army(self) -> Iterator[Event]:
        config, now = self.config, self.combat_log.now
        since = self._fired.get(("army_devastated", ""), -1)
        peak = max(
            (s for s in self.combat_log.samples if s.tick >= since), key=lambda sample: (sample.army, sample.tick)
        )
        fall = peak.army - now.army
        if fall >= max(config.devastated_loss, config.devastated_share * peak.army):
            pace = "suddenly" if now.tick - peak.tick <= config.sudden_ticks else "slowly"
            yield from self._fire("army_devastated", f"Army devastated {pace}: {fall / peak.army:.0%} of it is gone")

    def _arms(self) -> Iterator[Event]:
        config = self.config
        if self.combat_log.totals()[1] < config.countered_loss:
            return
        for arm in ARMY_ARMS:
            fought = self.combat_log.exchange(arm, since=self._fired.get(("countered", arm), -1))
            heavy = fought.lost >= max(config.countered_loss, config.countered_ratio * fought.destroyed)
            if heavy and fought.ticks >= config.countered_ticks:
                text = (
                    f"Strategy countered: our {arm} arm lost {fought.lost:.0f} credits, mostly to "
                    f"{fought.killers[0][0]}, and destroyed {fought.destroyed:.0f}"
                )
                yield from self._fire("countered", text, arm, fought.killer_arm)

    def _economy(self, field: Battlefield) -> Iterator[Event]:
        config, income = self.config, field.income
        self._best_income = max(self._best_income, income)
        poor = field.tick >= config.economy_tick and income < max(
            config.poor_income, config.income_collapse * self._best_income
        )
        if poor and not self.in_crisis and field.money <= config.poor_money:
            text = f"Economy in crisis: {field.count('harvester')} harvesters, {field.count('refinery')} refineries"
            for event in self._fire("economy_crisis", text):
                self.in_crisis = True
                yield event
        self.in_crisis &= poor

    def _powers(self, field: Battlefield) -> Iterator[Event]:
        ready = {power.key for power in field.state.support_powers if power.ready}
        for key in sorted(ready - self._ready):
            for actor, role in zip(field.catalogue.types, field.catalogue.role, strict=True):
                for power in actor.powers if role == "superweapon" else ():
                    if power.key == key:
                        yield from self._fire("superweapon_ready", f"Superweapon ready: {power.kind}", power.kind)
        self._ready = ready
