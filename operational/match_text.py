"""The sentences that describe a match: who has what, the enemy's attacks, and which of our units paid off.

The after-action report, the memory, the report for a model and the answers to questions are all made from these.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from operational.doctrine.names import plural, singular
from operational.doctrine.wording import clock
from operational.memory.entries import Attack, OpponentProfile, Returns

MAX_ROLES = 4
"""How many roles a list names, unless it is given another limit."""
_MIN_REPORTED_SHARE = 0.04
"""A role's returns are reported only if it cost or destroyed this share of all that we built."""


@dataclass(frozen=True)
class MatchText:
    """Use `FOR_PEOPLE` or `FOR_MODELS`. They differ only in how they write times and roles."""

    time: Callable[[int], str]
    singular: Callable[[str], str]
    plural: Callable[[str], str]

    def counts(self, counts: Mapping[str, int], most: int | None = MAX_ROLES) -> str:
        """List counts, as in "3 medium tanks, 1 rifleman, and 5 more". Pass the most numerous first."""
        shown = dict(islice(counts.items(), most))
        parts = [f"{count} {self.singular(role) if count == 1 else self.plural(role)}" for role, count in shown.items()]
        if rest := sum(counts.values()) - sum(shown.values()):
            parts.append(f"and {rest} more")
        return ", ".join(parts)

    def our_forces(self, units: Mapping[str, int], buildings: Mapping[str, int], most: int | None) -> Iterator[str]:
        yield f"Our units: {self.counts(units, most) or 'none'}."
        yield f"Our buildings: {self.counts(buildings, most) or 'none'}."

    def enemy_forces(self, units: Mapping[str, int], buildings: Mapping[str, int], most: int) -> Iterator[str]:
        yield f"Enemy units lately seen: {self.counts(units, most) or 'none'}."
        yield f"Enemy buildings known: {self.counts(buildings, most) or 'none'}."

    def attacks(self, enemy: OpponentProfile, first_region: str = "") -> Iterator[str]:
        """The enemy's first attack, and the one that cost us most if that was another."""
        if enemy.attacks:
            yield f"Their first attack: {self._attack(enemy.attacks[0], first_region)}"
            if (worst := max(enemy.attacks, key=lambda attack: attack.harm)) is not enemy.attacks[0]:
                yield f"Their most damaging attack: {self._attack(worst)}"

    def _attack(self, attack: Attack, region: str = "") -> str:
        target = ("our base" if attack.target == "base" else "our ore trucks") + f" by the {region}" * bool(region)
        forces = f"{self.counts(attack.forces) or 'nothing known'} ({attack.worth:,} credits)"
        return f"at {self.time(attack.tick)}, on {target}, with {forces}. It cost us {attack.harm:,}."

    def enemy_army(self, enemy: OpponentProfile) -> Iterator[str]:
        """What the enemy built most of, and what destroyed most of ours."""
        for title, credits in (("They massed", enemy.massed), ("We lost most to", enemy.killers)):
            if total := sum(credits.values()):
                shares = [f"{self.plural(role)} {amount / total:.0%}" for role, amount in credits.items()]
                yield f"{title}: {', '.join(shares[:MAX_ROLES])}, of {total:,} credits."

    def returns(self, ours: Returns, *, figures: bool = True) -> Iterator[str]:
        """Which of our roles destroyed more than they lost, and which did not."""
        least = _MIN_REPORTED_SHARE * sum(ours.fielded.values())
        parts: dict[str, list[str]] = {"Paid off": [], "Did not pay off": []}
        for role, spent in ours.fielded.items():
            destroyed, lost = ours.destroyed.get(role, 0), ours.lost.get(role, 0)
            if max(spent, destroyed) >= least:
                fought = destroyed or lost
                detail = f"destroyed {destroyed:,}, lost {lost:,}" if fought else f"{spent:,} spent, never fought"
                title = "Paid off" if destroyed > lost else "Did not pay off"
                parts[title].append(self.plural(role) + f" ({detail})" * figures)
        yield from (f"{title}: {', '.join(roles[:MAX_ROLES])}." for title, roles in parts.items() if roles)


FOR_PEOPLE = MatchText(clock, singular, plural)
FOR_MODELS = MatchText("tick {}".format, str, str)
"""Times are ticks, and roles are spelt as a doctrine spells them, so that a model can copy both."""
