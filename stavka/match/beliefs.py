"""Notes what the commander believes about the enemy, and afterwards sets that beside the truth."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from battlefield.catalogue import Catalogue
from bridge.match import CENSUS_TICKS, Census, SeatOutcome
from stavka.commander import Commander
from stavka.match.timeline import Figures, Moment


class Beliefs:
    def __init__(self) -> None:
        self.base_found_tick: int | None = None
        self._estimates: list[int] = []
        """One for each census."""

    def note(self, commander: Commander) -> None:
        field = commander.field
        while len(self._estimates) < field.tick // CENSUS_TICKS:
            self._estimates.append(round(commander.army.assessment.estimate.credits))
        if self.base_found_tick is None and field.enemy_base_found:
            self.base_found_tick = field.tick

    def timeline(self, ours: SeatOutcome, theirs: Sequence[SeatOutcome], catalogue: Catalogue) -> list[Moment]:
        """Empty for a live game, which takes no census."""
        return [
            Moment(
                tick=own.tick,
                ours=_figures([own], catalogue),
                theirs=_figures(others, catalogue),
                estimate=estimate,
            )
            for estimate, own, *others in zip(
                self._estimates, ours.censuses, *(seat.censuses for seat in theirs), strict=False
            )
        ]


def _figures(seats: Sequence[Census], catalogue: Catalogue) -> Figures:
    """The sum over these seats."""
    actors = sum((Counter(seat.actors) for seat in seats), Counter())
    counts = np.array([actors[kind.name] for kind in catalogue.types])
    credits = counts * catalogue.cost
    return Figures(
        army=int(credits @ catalogue.fighter),
        defences=int(credits @ (catalogue.armed & catalogue.fixed)),
        harvesters=int(counts @ catalogue.of("harvester")),
        yards=int(counts @ catalogue.of("yard")),
        money=sum(seat.money for seat in seats),
        earned=sum(seat.earned for seat in seats),
        destroyed=sum(seat.kills_value for seat in seats),
        lost=sum(seat.losses_value for seat in seats),
    )
