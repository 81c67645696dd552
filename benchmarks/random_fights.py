"""Seeded random fights between armies of about equal cost, played on real OpenRA, four to a match."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from battlefield.arrays import cell_of
from battlefield.field import Battlefield
from benchmarks.fights import MAP, SEATS, Scored
from bridge.commands import Attack, AttackMove, Command
from bridge.match import Engine, MatchSpec, Placed, Scenario
from bridge.messages import Actor, GameEnd, GameState, Hello
from bridge.rules import bundled_catalogue
from stavka.config.model import Config
from stavka.match.skirmish import deployed, survey

TYPES = {actor.name: actor for actor in bundled_catalogue()}
LINE = {"e1": 7, "e3": 5, "e2": 1.5, "e4": 1.5, "shok": 1, "jeep": 1, "apc": 1, "ftrk": 1.5, "1tnk": 2, "2tnk": 3}
LINE |= {"3tnk": 3, "4tnk": 1.5, "ttnk": 1, "ctnk": 0.5, "arty": 2, "v2rl": 2}
"""How often each is drawn."""
HELPERS, AIRCRAFT, TOWERS = ("medi", "medi", "dog"), ("heli", "mh60", "yak", "mig"), ("pbox", "gun", "ftur", "tsla")
LANES = ((24 + 14j, 60 + 14j), (80 + 22j, 80 + 54j), (74 + 81j, 38 + 81j), (17 + 74j, 17 + 43j))
POWER = tuple(Placed(seat, "apwr", x + 4 * n, y) for seat, x, y in ((0, 34, 33), (1, 50, 58)) for n in range(4))
TICKS, ORDER_TICKS, LATE_CELLS, MOST_UNITS, COST_RATIO = 1500, 24, 13, 90, 1.3

Soldier = tuple[str, int, int, int]
"""Type, cell and per cent of health."""


@dataclass
class Record:
    """Each pair is ours, then theirs."""

    seed: int
    sort: str
    handicaps: Sequence[int]
    armies: Sequence[Sequence[Soldier]]
    lost: Sequence[int] = (0, 0)
    """Credits."""
    ground_left: Sequence[float] = (1, 1)
    """The share, by cost, of all but the aircraft. The side with more has won."""
    ticks: int = 0
    """Until the last death."""


def cost(names: Sequence[str]) -> int:
    return sum(TYPES[name].cost for name in names)


def _spend(draw: random.Random, names: Sequence[str], credits: float) -> list[str]:
    shares = [draw.uniform(1, 3) for _ in names]
    counts = [
        round(credits * share / sum(shares) / TYPES[name].cost) for name, share in zip(names, shares, strict=True)
    ]
    return [name for name, count in zip(names, counts, strict=True) for _ in range(count)]


def _army(draw: random.Random, credits: float, towers: bool, aircraft: bool) -> list[str]:
    names = _spend(draw, draw.sample(TOWERS, draw.randint(1, 3)), credits * draw.uniform(0.25, 0.6)) if towers else []
    if aircraft:
        names += _spend(draw, [draw.choice(AIRCRAFT)], max(credits * 0.3, 1100))
    if draw.random() < 0.15:
        names += _spend(draw, [draw.choice(HELPERS)], credits * 0.12)
    line = draw.choices(list(LINE), list(LINE.values()), k=draw.choice((1, 2, 2, 3, 3, 4, 5)))
    names += _spend(draw, line, credits - cost(names))
    draw.shuffle(names)
    return names


def drawn(
    field: Battlefield, seed: int, lane: tuple[complex, complex], scored: bool
) -> tuple[str, list[list[Soldier]]]:
    """A sort of fight, and its armies. If Stavka is to play ours, that one has neither towers nor aircraft."""
    draw = random.Random(seed)
    sort = draw.choices(("open", "towers", "late", "air"), (9, 5, 4, 2))[0]
    odd = 1 if scored else draw.randrange(2)
    credits = 2000 * 7 ** draw.random()
    while True:
        armies = [
            _army(draw, credits * draw.uniform(0.85, 1.15), *(side == odd and sort == one for one in ("towers", "air")))
            for side in range(2)
        ]
        least, most = sorted(map(cost, armies))
        grounded = all(any(name in LINE for name in army) for army in armies)
        if grounded and most <= COST_RATIO * least and max(map(len, armies)) <= MOST_UNITS:
            break
    rear, far = draw.sample(lane, 2)
    along = (far - rear) / abs(far - rear)
    start = rear + along * LATE_CELLS
    late = round(len(armies[odd]) * draw.uniform(0.3, 0.6)) if sort == "late" else 0
    groups = [(start, armies[odd][late:]), (far + along * 1j * draw.uniform(-2, 2), armies[1 - odd])]
    placed = deployed(field, [*groups, (rear, armies[odd][:late])])
    worst = [draw.choice((100, 100, 100, 100, 40)) for _ in armies]
    return sort, [
        [(p.type, p.x, p.y, draw.randint(worst[side], 100)) for p in placed if (p.seat == 1) == (side != odd)]
        for side in range(2)
    ]


class Side:
    """Leads one seat's army in each fight. It attack-moves at the other, unless it has towers to stand by."""

    def __init__(self, records: Sequence[Record], side: int, scored: bool) -> None:
        self.records, self.side, self.scored = records, side, scored
        self.fight_of: dict[int, int] = {}
        self.armies: list[list[Actor]] = [[] for _ in records]
        self.last_death = [0] * len(records)
        self.rival = self

    def hello(self, hello: Hello) -> None:
        goals = [complex(*record.armies[1 - self.side][0][1:3]) for record in self.records]
        self.leaders = [Scored(Config.load(), goal) for goal in goals if self.scored]
        for leader in self.leaders:
            leader.hello(hello)

    def step(self, state: GameState) -> Sequence[Command]:
        actors = [actor for actor in (*state.units, *state.buildings) if TYPES.get(actor.type, TYPES["mcv"]).weapons]
        if not self.fight_of:
            starts = [
                (complex(*one[1:3]), n) for n, record in enumerate(self.records) for one in record.armies[self.side]
            ]
            self.fight_of = {actor.id: min(starts, key=lambda s: abs(s[0] - _place(actor)))[1] for actor in actors}
        commands: list[Command] = []
        for fight, before in enumerate(self.armies):
            army = self.armies[fight] = [actor for actor in actors if self.fight_of.get(actor.id) == fight]
            if len(army) < len(before):
                self.last_death[fight] = state.tick
            foes = [foe for foe in self.rival.armies[fight] if foe.type not in AIRCRAFT]
            if not army or not foes or any(one[0] in TOWERS for one in self.records[fight].armies[self.side]):
                continue
            if self.scored:
                seen = [foe for foe in state.enemies if self.rival.fight_of.get(foe.id) == fight]
                self.leaders[fight].goal = _place(foes[0]) if state.tick > TICKS / 3 else self.leaders[fight].goal
                commands += self.leaders[fight].step(state.model_copy(update={"units": army, "enemies": seen}))
            elif state.tick % ORDER_TICKS < 6:
                commands += _charge(army, foes, {foe.id for foe in state.enemies})
        return commands

    def end(self, end: GameEnd) -> None:
        """`armies` holds the survivors."""


def _place(actor: Actor) -> complex:
    return complex(actor.x, actor.y)


def _charge(army: Sequence[Actor], foes: Sequence[Actor], in_sight: set[int]) -> Iterator[Command]:
    """Aircraft hold their fire unless they are given a target."""
    for unit in army:
        if unit.idle or (unit.type in AIRCRAFT and unit.activity != "attack" and unit.ammo):
            foe = min(foes, key=lambda foe: abs(_place(foe) - _place(unit)))
            if unit.type in AIRCRAFT and foe.id in in_sight:
                yield Attack(actor_ids=(unit.id,), target_id=foe.id)
            else:
                x, y = cell_of(_place(foe))
                yield AttackMove(actor_ids=(unit.id,), x=x, y=y)


def played(engine: Engine, first: int, count: int, scored: bool = False) -> Iterator[Record]:
    """The fights of so many seeds. If `scored`, Stavka's tactics play our side."""
    field = survey(MatchSpec(MAP, 0, SEATS), engine)
    for start in range(first, first + count, len(LANES)):
        draw = random.Random(-start)
        handicaps = draw.sample((0, draw.choice((0, 0, 0, 0, 10, 25))), 2)
        records = []
        for seed, lane in enumerate(LANES, start):
            sort, armies = drawn(field, seed, lane, scored)
            records.append(Record(seed, sort, handicaps, armies))
        actors = [Placed(side, *one) for record in records for side in range(2) for one in record.armies[side]]
        sides = Side(records, 0, scored), Side(records, 1, False)
        sides[0].rival, sides[1].rival = sides[1], sides[0]
        seats = tuple(replace(seat, handicap=handicap) for seat, handicap in zip(SEATS, handicaps, strict=True))
        spec = MatchSpec(MAP, start, seats, TICKS, Scenario((*actors, *POWER), cash=0), options={"crates": "False"})
        outcome = engine.play(spec, dict(enumerate(sides)))
        assert not outcome.error, outcome.error
        for fight, record in enumerate(records):
            had = [[one[0] for one in army] for army in record.armies]
            left = [[actor.type for actor in side.armies[fight]] for side in sides]
            record.lost = [cost(a) - cost(b) for a, b in zip(had, left, strict=True)]
            record.ground_left = [round(_ground(b) / _ground(a), 3) for a, b in zip(had, left, strict=True)]
            record.ticks = max(side.last_death[fight] for side in sides)
            yield record


def _ground(names: Sequence[str]) -> int:
    return cost([name for name in names if name not in AIRCRAFT])
