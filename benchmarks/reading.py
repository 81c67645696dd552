"""How well the offline staff reads a file of model-labelled lines.

python -m benchmarks.reading FILE [--show]

[[line]]
text = "make that ten"
earlier = ["build 5 tanks"]
meant = [{ kind = "build", items = [{ of = "tank", count = 10 }] }]

`meant` is all the orders that stand afterwards, as in a doctrine file. A line may also have a `faction`, and `also`,
`alike` and `vague` as in docs/tuning.md.

right            The orders are those meant.
right after yes  They are once "yes" is said next.
refused          Nothing was done that was not meant, and a reply admits to unread words or answers a question.
wrong            Anything else. It is also `reversed` if an order asks for the opposite.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from battlefield.field import Battlefield
from bridge.match import AGENT, MatchSpec, Seat
from bridge.messages import Hello
from groundwork.files import read_table, validated
from groundwork.problems import InputError
from operational.config import default_config
from operational.dialogue.questions import sort_line
from operational.doctrine.orders import Clause, StandingOrder, numbered
from operational.doctrine.tables import read_orders
from operational.operations import Operations
from operational.staff import OfflineStaff
from stavka.lab.obedience.case_runner import SEED
from stavka.lab.obedience.cases import Meant, stock_catalogue
from stavka.lab.obedience.equivalence import ENEMY_FACTION, OrderComparer, names_in
from stavka.lab.obedience.run import open_engine, usual_map
from stavka.match.skirmish import survey

TICK_STEP = 25
"""Times are compared to the nearest second."""

Verdict = Literal["right", "right after yes", "refused", "wrong"]
Orders = tuple[StandingOrder, ...]
Written = Annotated[Orders, BeforeValidator(lambda orders: numbered(read_orders(orders, "a reading")))]


class LabelledLine(Clause):
    text: str = Field(min_length=1)
    earlier: tuple[str, ...] = ()
    meant: Written
    also: tuple[Written, ...] = ()
    alike: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()
    vague: float = Field(default=0, ge=0)
    faction: str = "england"


class LineFile(Clause):
    line: tuple[LabelledLine, ...] = Field(min_length=1)


class Outcome(Clause):
    """What came of saying one line."""

    orders: Meant = ()
    reply: str = ""
    admits: bool = False


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reversed: bool
    yes_misleads: bool
    """Whether "yes" would have given a wrong order."""


def load(path: Path) -> tuple[LabelledLine, ...]:
    lines = validated(LineFile, read_table(path), str(path)).line
    for order in (order for line in lines for orders in (line.meant, *line.also) for order in orders):
        for name in names_in(order):
            stock_catalogue().known(name)
    return lines


@cache
def _hello(faction: str) -> Hello:
    seats = (Seat(AGENT, faction, 1, 1), Seat("normal", ENEMY_FACTION, 2, 2))
    with closing(open_engine(None)) as engine:
        return survey(MatchSpec(usual_map(None), SEED, seats), engine).hello


def hear(line: LabelledLine) -> list[Outcome]:
    """What came of the earlier lines, of the line itself, and of a "yes" after it. All are said at tick 0."""
    field, outcomes = Battlefield(_hello(line.faction)), []
    field.tick = 0
    with closing(Operations(default_config(), OfflineStaff())) as operations:
        for text in (*line.earlier, line.text, "yes"):
            said = operations.say(text)
            operations.update(field)
            reply = said.reply.result(timeout=0)
            topics, rest = sort_line(said.text)
            orders = [order.model_dump(mode="json") for order in operations.doctrine.orders if order.by == "user"]
            outcomes.append(Outcome(orders=orders, reply=reply.text, admits=bool(reply.unread or topics or not rest)))
    return outcomes


def judge(line: LabelledLine, outcomes: Sequence[Outcome]) -> Judgement:
    interpreter = OrderComparer(stock_catalogue(), line.faction, line.alike, line.vague, TICK_STEP)
    readings = (line.meant, *line.also)
    before, read, confirmed = (outcome.orders for outcome in (Outcome(), *outcomes)[-3:])

    def right(orders: Orders) -> bool:
        return any(interpreter.agree(orders, meant) for meant in readings)

    def harmless(old: Orders, new: Orders) -> bool:
        return any(interpreter.falls_short(old, new, meant) for meant in readings)

    verdict: Verdict = "wrong"
    if right(read):
        verdict = "right"
    elif right(confirmed):
        verdict = "right after yes"
    elif harmless(before, read) and any(outcome.admits for outcome in outcomes[:-1]):
        verdict = "refused"
    misleads = confirmed != read and not (right(confirmed) or harmless(read, confirmed))
    return Judgement(verdict, verdict == "wrong" and interpreter.reverses(read, line.meant), misleads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each line that is not right, with the reply")
    options = parser.parse_args()
    try:
        lines = load(options.file)
    except InputError as error:
        parser.error(str(error))
    totals = Counter(dict.fromkeys((*get_args(Verdict), "of which reversed", "wrong if yes"), 0))
    for line in lines:
        outcomes = hear(line)
        found = judge(line, outcomes)
        totals.update({found.verdict: 1, "of which reversed": found.reversed, "wrong if yes": found.yes_misleads})
        if options.show and found.verdict != "right":
            marks = ", reversed" * found.reversed + ", wrong if yes" * found.yes_misleads
            print(f"{found.verdict}{marks}: {' | '.join((*line.earlier, line.text))}\n    {outcomes[-2].reply}")
    print(f"{len(lines)} model-labelled lines")
    for name, count in totals.items():
        print(f"{name:18}{count:5}{count / len(lines):8.1%}")


if __name__ == "__main__":
    main()
