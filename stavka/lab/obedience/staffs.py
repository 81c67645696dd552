"""The benchmark's staffs: one that knows the right answers, and a wrapper that makes the game wait for another."""

from collections.abc import Sequence

from operational.doctrine.orders import StandingOrder, repointed
from operational.staff import Advice, Staff
from operational.staff.briefing import Briefing
from stavka.lab.obedience.cases import CaseLine


class OracleStaff(Staff):
    """Answers each line with the orders that it means, and changes nothing else."""

    instant = True

    def __init__(self, lines: Sequence[CaseLine]) -> None:
        self._lines = list(lines)
        self._given: list[tuple[StandingOrder, int]] = []
        """Each order as the case has it, and its id in the match."""

    def advise(self, briefing: Briefing) -> Advice:
        if not (briefing.said and self._lines):
            return Advice()
        line, ids, next_id = self._lines.pop(0), {0: 0}, briefing.next_id
        for order in line.meant:
            kept = (id_ for old, id_ in self._given if old.model_copy(update={"id": order.id}) == order)
            ids[order.id] = next(kept, next_id)
            next_id += ids[order.id] == next_id
        self._given = [(order, ids[order.id]) for order in line.meant]
        standing = {order.id: order for order in briefing.doctrine.orders}
        orders = [standing.get(ids[order.id]) or _renumbered(order, ids, line.text) for order in line.meant]
        return Advice(briefing.doctrine.amended(orders=orders))


def _renumbered(order: StandingOrder, ids: dict[int, int], text: str) -> StandingOrder:
    return repointed(order, ids).model_copy(update={"id": ids[order.id], "text": text[:300]})


class BlockingStaff(Staff):
    """Another staff, for which the game waits, so that a model's delay is not counted as disobedience."""

    instant = True

    def __init__(self, staff: Staff, lines_only: bool) -> None:
        self.source, self._staff, self._lines_only = staff.source, staff, lines_only
        self.failure = ""
        """Why the staff could not answer a line. The offline staff then answers, but the case counts as missed."""

    def advise(self, briefing: Briefing) -> Advice:
        if not briefing.said:
            return Advice() if self._lines_only else self._staff.advise(briefing)
        try:
            advice = self._staff.advise(briefing)
        except Exception as error:
            self.failure = f"{type(error).__name__}: {error}"
            raise
        if advice.failed:
            self.failure = advice.warning or "it gave no answer"
        return advice
