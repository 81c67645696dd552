"""Times and conditions, as a sentence says them. Each function builds the rule of its name in `orders.lark`."""

from dataclasses import dataclass, replace

from operational.doctrine.conditions import read_condition
from operational.doctrine.wording import TICKS_A_SECOND
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Group
from operational.language.phrases.places import HOME, Place, Places
from operational.language.phrases.references import LATEST, Reference

_LEAST_CREDITS = 100
"""A bare number under this is no sum of money."""
_MOST_BARE_MINUTES = 60


@dataclass(frozen=True)
class Test:
    """A comparison whose references are not yet resolved."""

    gauge: str
    """As in a `Comparison`; or `delay`, in ticks from now; `phase`, by number; or `charged`, for a support power."""
    at_least: bool = True
    value: float = 1
    of: Group | None = None
    where: Place | None = None
    order: Reference | None = None
    power: str = ""

    def opposite(self) -> "Test":
        return replace(self, at_least=not self.at_least)


@dataclass(frozen=True)
class Condition:
    tests: tuple[Test, ...]
    any: bool = False

    def opposite(self) -> "Condition":
        return Condition(tuple(test.opposite() for test in self.tests), len(self.tests) > 1 and not self.any)


@dataclass(frozen=True)
class Timing:
    when: Condition | None = None
    until: Condition | None = None
    after: Reference | None = None
    unless: Condition | None = None
    not_before: Condition | None = None
    deadline: Test | None = None

    @property
    def tests(self) -> list[Test]:
        return [
            test
            for condition in (self.when, self.until, self.unless, self.not_before)
            if condition
            for test in condition.tests
        ]

    def __add__(self, other: "Timing") -> "Timing":
        said = {key: value for key, value in vars(other).items() if value}
        require(not any(getattr(self, key) for key in said))
        return replace(self, **said)


AT_ONCE = Timing()


def _only(test: Test) -> Condition:
    return Condition((test,))


def start(condition: Condition, text: str = "") -> Timing:
    (test, *more) = condition.tests
    if test.gauge == "order" and not more:
        return Timing(after=test.order)
    return Timing(not_before=condition) if text.startswith(("not ", "but not ")) else Timing(when=condition)


def new_start(condition: Condition) -> Timing:
    return start(condition)


def with_money(condition: Condition, text: str) -> Timing:
    require(condition.tests[0].gauge == "money" or text.endswith("ready "))
    return Timing(when=condition)


def start_after(duration: float) -> Timing:
    return Timing(when=_only(Test("delay", value=duration)))


def end(condition: Condition) -> Timing:
    return Timing(until=condition)


def end_after(duration: float) -> Timing:
    return Timing(until=_only(Test("delay", value=duration)))


def end_first(duration: float) -> Timing:
    return Timing(until=_only(Test("tick", value=duration)))


def end_while(condition: Condition) -> Timing:
    return Timing(until=condition.opposite())


def span(condition: tuple[Condition, ...] = (), phase: str = "") -> Timing:
    if condition:
        return Timing(when=condition[0], until=condition[1])
    return Timing(until=_only(time(phase="middle"))) if phase == "early" else Timing(when=_only(time(phase=phase)))


def deadline(time: Test | None = None, duration: float = 0) -> Timing:
    return Timing(deadline=time or Test("delay", value=duration))


def unless(condition: Condition) -> Timing:
    return Timing(unless=condition)


def condition(test: tuple[tuple[Test, ...], ...] = (), either: tuple[bool, ...] = ()) -> Condition:
    require(not either or all(len(tests) == 1 for tests in test))
    return Condition(tuple(one for tests in test for one in tests), bool(either))


def time_condition(time: Test, test: tuple[Test, ...] | None = None, either: bool = False) -> Condition:
    require(len(test or ()) <= 1)
    return Condition((time, *(test or ())), either)


def count_condition(
    group: Group | None = None, funds: Test | None = None, test: tuple[Test, ...] | None = None, either: bool = False
) -> Condition:
    """ "At 20 tanks", "at 5,000 credits"."""
    require(not group or (group.count and not group.pronoun))
    return time_condition(funds or _count("our_count", group or Group()), test, either)


def time(
    unit: float = 60,
    clock: str = "",
    duration: float = 0,
    number: float = 0,
    minutes: float = 0,
    phase: str = "",
) -> Test:
    if phase:
        require(phase != "early")
        return Test("phase", value=phase == "late")
    return Test("tick", value=duration or minutes or _ticks(clock or f"{number}:00"))


def nth_minutes(ordinal: float) -> float:
    return bare_minutes(ordinal)


def bare_minutes(number: float) -> float:
    require(0 < number <= _MOST_BARE_MINUTES)
    return _ticks(f"{number}:00")


def duration(
    number: float | None = None, unit: float = 0, half: bool = False, clock: str = "", text: str = ""
) -> float:
    if clock:
        return _ticks(clock)
    whole = (0 if text.startswith(("half", "a half")) else 1) if number is None else number
    return round((whole + half / 2) * unit * TICKS_A_SECOND)


def _ticks(clock: str) -> float:
    minutes, seconds = map(float, clock.split(":"))
    return round((60 * minutes + seconds) * TICKS_A_SECOND)


def _threshold(bound: str, value: float, whole: bool = True) -> tuple[bool, float]:
    """As `>=` or `<` a number."""
    require(bound not in ("enough", "exactly", "up_to"))
    return bound not in ("at_most", "under"), value + (whole and bound in ("over", "at_most"))


def _count(gauge: str, group: Group, where: Places = ()) -> Test:
    require(len(where) <= 1 and not (group.share or group.upper or group.excepted or group.extra or group.keep))
    require(group.degree in ("", "no", "some") and not any(place.rough for place in where))
    if group.owner == "their":
        gauge = "enemy_count" if gauge == "our_count" else gauge
    require(group.owner != "ally" and not (group.owner in ("our", "my") and gauge.startswith("enemy")))
    none = group.degree == "no" or group.count == 0
    at_least, value = (False, 1) if none else _threshold(group.bound, group.ordinal or group.count or 1)
    return Test(gauge, at_least, value, group, where[0] if where else None)


def test(
    counted: tuple[Group, ...] = (),
    gauge: str = "",
    lack: str = "",
    outcome: str = "",
    where: Places | None = None,
    funds: Test | None = None,
    test: tuple[Test, ...] | None = None,
) -> tuple[Test, ...]:
    """ "We have 10 tanks and 5 artillery", "the radar is up", "they have no aircraft"."""
    if test:
        return test
    if funds:
        require(gauge in ("", "our_count"))
        return (funds,)
    tests: list[Test] = []
    for group in counted:
        require(group.nouns or group.measured or group.degree or group.owner == "their" or gauge.startswith("enemy"))
        require(not group.pronoun or (gauge and not lack and (group.count or 0) < _LEAST_CREDITS))
        one = _count(gauge or lack or ("enemy_seen" if outcome == "seen" else "our_count"), group, where or ())
        if lack or outcome == "gone":
            require(not group.measured or group.count == 1)
            seen_first = [replace(one, gauge="enemy_seen")] if outcome and one.gauge == "enemy_count" else []
            tests += [*seen_first, one.opposite()]
        elif outcome == "done" and group.plural and not group.measured and not group.fixed:
            tests.append(Test("order_done", order=Reference(deed="build", names=group.names)))
        else:
            require(outcome in ("", "done", "seen") or (outcome == "left" and not one.at_least))
            tests.append(one)
    return tuple(tests)


def size(counted: Group, number: float, bound: str = "") -> tuple[Test, ...]:
    """ "The army reaches 30 units"."""
    require(counted.plain and not counted.pronoun and number < 5 * _LEAST_CREDITS)
    return (_count("our_count", replace(counted, count=int(number), bound=bound)),)


def worth(counted: Group, number: float, bound: str = "", where: Places | None = None) -> tuple[Test, ...]:
    require(counted.plain and not counted.pronoun)
    counting = _count("our_count", counted, where or ())
    at_least, value = _threshold(bound, number)
    return (replace(counting, gauge=counting.gauge.replace("count", "value"), at_least=at_least, value=value),)


def presence(where: Places, counted: Group | None = None, enemy: str = "", toward: str = "") -> tuple[Test, ...]:
    """ "Their tanks are at the bridge"."""
    require(enemy or (counted and not counted.pronoun))
    return (_count("our_count", counted or Group(owner="their"), where),)


def enemies(enemy: str, where: Places, number: float = 1, bound: str = "") -> tuple[Test, ...]:
    """ "There are more than 5 enemies in our base"."""
    group = Group(count=int(number), bound=bound)
    return (_count("intruders", group) if where == HOME else _count("enemy_count", group, where),)


def intruders(counted: Group) -> tuple[Test, ...]:
    return (_count("intruders", counted),)


def funds(text: str, number: float, bound: str = "", owner: str = "") -> Test:
    require(owner != "their" and (number >= _LEAST_CREDITS or "credits" in text.split()))
    return Test("money", *_threshold(bound, number))


def money(text: str, number: float, bound: str = "", owner: str = "") -> tuple[Test, ...]:
    return (funds(text, number, bound, owner),)


def odds(number: float = 0, upper: float = 1, ratio: str = "", even: str = "", bound: str = "") -> Test:
    ours, theirs = map(float, ratio.split(":")) if ratio else (float(even) if even else number, upper)
    require(theirs)
    return Test("odds", *_threshold(bound, round(ours / theirs, 6), whole=False))


def chances(odds: Test, where: Places | None = None) -> tuple[Test, ...]:
    return (replace(odds, where=where[0] if where else None),)


def progress(reference: Reference = LATEST, them: str = "", outcome: str = "") -> tuple[Test, ...]:
    """ "Order 2 is done", "it fails". With no outcome, as in "after order 2", the gauge is just `order`."""
    require(outcome in ("", "done", "failed", "not done", "not failed"))
    gauge = f"order_{outcome.removeprefix('not ')}".rstrip("_")
    return (Test(gauge, not outcome.startswith("not"), order=reference),)


def charged(power: str, outcome: str) -> tuple[Test, ...]:
    require(outcome == "done")
    return (Test("charged", power=power),)


def clock(time: Test, bound: str = "", before: bool = False) -> tuple[Test, ...]:
    require(bound in ("", "over", "at_least"))
    return (time.opposite() if before else time,)


def set_test(state: str) -> tuple[Test, ...]:
    (comparison,) = read_condition(state)["comparisons"]
    return (Test(comparison["gauge"], comparison["sign"] == ">=", comparison["value"]),)


def elided_test(group: Group) -> tuple[Test, ...]:
    """ "After the war factory", "once 10 tanks"."""
    require(group.nouns and (group.count or group.owner == "their" or not (group.plural or group.degree)))
    return (_count("our_count", group),)
