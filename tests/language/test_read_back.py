"""Every order is read back in the order language: parsing the read-back gives the same order."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from battlefield.catalogue import Catalogue
from battlefield.vocabulary import GROUPS, ROLES
from bridge.rules import bundled_catalogue
from groundwork.bundled import bundled
from operational.doctrine.names import overlap
from operational.doctrine.orders import POWERS, BuildOrder, Comparison, LimitOrder, PostureOrder, TaskOrder, When
from operational.doctrine.wording import describe
from operational.language.discourse.context import Context
from operational.language.phrases.vocabulary import noun
from operational.language.reader import read

CATALOGUE = Catalogue(bundled_catalogue())
NAMES = sorted({*bundled("names")["titles"], *ROLES, *GROUPS} - {"derrick", "tech_site", "hosp", "fcom", "miss", "bio"})
UNITS, TROOPS, BUILDINGS, DEFENCES = (
    [name for name in NAMES if noun(name).kind in kinds]
    for kinds in (("troops", "support"), ("troops",), ("building", "defence"), ("defence",))
)
EARLIER = (BuildOrder(id=1, items=["silo"]), TaskOrder(id=2, do="picket", who=["medic"], count=1, where="3,3"))

ANCHORS = ["north", "south-west", "centre", "east-b", "40,52", "7,120", "beacon", "expansion", "ally_base"]
FEATURES = [f"{it} near {anchor}" for it in ("ore", "bridge", "choke") for anchor in (*ANCHORS, "enemy_base")]
anywhere = st.sampled_from([*ANCHORS, *FEATURES, "ore near our_base", "our_base", "enemy_base", "derrick near west"])
counts, shares = st.integers(1, 60), st.integers(1, 99).map(lambda percent: percent / 100)


def names(pool, least=1):
    apart = lambda some: not any(overlap([one], some[:at]) for at, one in enumerate(some))  # noqa: E731
    return st.lists(st.sampled_from(pool), min_size=least, max_size=3).filter(apart)


def places(*left_out):
    return anywhere.filter(lambda place: place not in left_out)


def comparison(gauge, value, **keys):
    return st.builds(Comparison, gauge=gauge, sign=st.sampled_from([">=", "<"]), value=value, **keys)


comparisons = st.one_of(
    comparison(st.just("tick"), st.integers(1, 60_000)),
    comparison(st.just("money"), st.integers(1, 30_000)),
    comparison(st.just("odds"), st.integers(1, 40).map(lambda tenths: tenths / 10)),
    comparison(st.just("intruders"), counts, of=names(UNITS, 0)),
    comparison(st.sampled_from(["order_done", "order_failed"]), st.just(1), order=st.sampled_from([1, 2])),
    *(
        comparison(st.sampled_from(gauges), values, of=names(NAMES, 0), where=st.just("") | anywhere)
        for gauges, values in [
            (["our_count", "enemy_count", "enemy_seen"], counts),
            (["our_value", "enemy_value"], st.integers(100, 30_000)),
        ]
    ),
)
conditions = st.none() | st.builds(
    lambda some, either: When(comparisons=some, any=either and len(some) > 1),
    st.lists(comparisons, min_size=1, max_size=3),
    st.booleans(),
)
timing = {"when": conditions, "until": conditions, "after": st.sampled_from([0, 0, 1])}


def ranges(values, low, high):
    both = st.lists(values, min_size=2, max_size=2).map(sorted)
    return st.one_of(
        values.map(lambda one: {low: one}),
        values.map(lambda one: {high: one}),
        both.map(lambda two: dict(zip((low, high), two, strict=True))),
    )


def order(kind, *tables, **keys):
    drawn = st.tuples(st.fixed_dictionaries(timing | keys), *tables)
    return drawn.map(lambda parts: kind(**{key: value for part in parts for key, value in part.items()}))


def task(do, *tables, **keys):
    return order(TaskOrder, *tables, do=st.just(do), **keys)


parties = st.one_of(
    st.fixed_dictionaries({"who": names(TROOPS, 0)}, optional={"count": counts}),
    st.fixed_dictionaries({"who": names(TROOPS, 0), "share": shares}),
)
ways = st.fixed_dictionaries(
    {},
    optional={
        "via": st.sampled_from(["left", "middle", "right", "north", "bridge near centre"]),
        "ride": st.booleans(),
    },
)
HOSTILE = places("our_base", "ally_base", "expansion", "ore near our_base")
orders = st.one_of(
    order(LimitOrder, of=names(NAMES), at_most=st.just(0)),
    order(LimitOrder, ranges(counts, "at_least", "at_most"), of=names(NAMES)),
    order(LimitOrder, ranges(shares, "least_share", "most_share"), of=names(TROOPS)),
    order(
        LimitOrder, ranges(counts, "at_least", "at_most"), ranges(shares, "least_share", "most_share"), of=names(TROOPS)
    ),
    order(LimitOrder, of=names(TROOPS), least_share=st.just(1)),
    order(
        BuildOrder,
        items=st.lists(st.fixed_dictionaries({"of": st.sampled_from(NAMES), "count": counts}), min_size=1, max_size=4),
    ),
    order(
        PostureOrder,
        st.fixed_dictionaries(
            {},
            optional={
                "stance": st.sampled_from(["attack", "press", "hold", "come_home"]),
                "odds": st.sampled_from([0, 0.5, 1, 2.5]),
                "first": names(NAMES),
                "keep_out": st.lists(anywhere, min_size=1, max_size=3, unique=True),
                "hold_powers": st.lists(st.sampled_from(POWERS), min_size=1, max_size=3, unique=True),
            },
        ).filter(bool),
    ),
    task("attack", parties, ways, where=HOSTILE, target=names(NAMES, 0), together_with=st.sampled_from([0, 2])),
    task("raid", parties, ways, where=HOSTILE, target=names(NAMES, 0)),
    task("defend", parties, ways, where=places("enemy_base")),
    task("gather", parties, ways, where=places("enemy_base", "our_base")),
    task("guard", parties, target=names(NAMES), where=st.just("") | places("enemy_base")),
    task("scout", parties, ways, where=anywhere),
    task(
        "capture",
        ways,
        who=st.sampled_from([[], ["engineer"]]),
        count=st.integers(0, 5),
        where=anywhere,
        target=names(BUILDINGS),
    ),
    task("capture", ways, where=st.sampled_from(["derrick near west", "enemy_base"])),
    task("expand", where=st.just("") | places("expansion")),
    task(
        "fortify",
        where=anywhere,
        target=names([one for one in DEFENCES if one != "defence"], 0),
        count=st.integers(0, 9),
    ),
    task(
        "sell",
        st.fixed_dictionaries({}) | st.fixed_dictionaries({"count": counts}) | st.fixed_dictionaries({"keep": counts}),
        target=names(BUILDINGS),
        where=st.just("") | anywhere,
    ),
    task("power", target=st.sampled_from(POWERS).map(lambda power: [power]), where=st.just("") | HOSTILE),
    task("power", parties, target=st.sampled_from([["shield"], ["chronoshift"]]), where=anywhere),
    task("picket_line", parties, where=st.just("") | anywhere),
)


def by_types(table):
    """Two names for the same types, such as `4tnk` and `heavy_tank`, are one."""
    if isinstance(table, list | tuple):
        return [by_types(part) for part in table]
    if not isinstance(table, dict):
        return table
    named = {
        key
        for key in ("of", "who", "target", "first")
        if table.get(key) and not (key == "target" and table.get("do") == "power")
    }
    kinds = {key: CATALOGUE.kinds(*[table[key]] if isinstance(table[key], str) else table[key]) for key in named}
    offered = {key: [kind for kind in some if CATALOGUE.buildable[kind]] for key, some in kinds.items()}
    return {key: by_types(value) for key, value in table.items() if key not in ("id", "text")} | offered


@settings(max_examples=300, derandomize=True, deadline=None)
@given(orders)
def test_parsing_a_read_back_gives_the_same_order(order):
    words = describe(order)
    assume(len(words.split()) <= 60)
    reading = read(words, Context(EARLIER, next_id=3, ended=(1, 2)), offer=False)
    assert reading.understood, words
    new = [one for one in reading.meanings[0].orders if one.id > 2]
    assert [by_types(one.model_dump()) for one in new] == [by_types(order.model_dump())], words
