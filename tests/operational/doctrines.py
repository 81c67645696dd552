"""Every valid doctrine, for property tests."""

from hypothesis import strategies as st

from battlefield.vocabulary import GROUPS, ROLE_NAMES, ROLES
from groundwork.files import bounds, choices
from operational.doctrine.model import Doctrine, Offensive
from operational.doctrine.orders import (
    POWERS,
    TASKS,
    BuildOrder,
    Comparison,
    Item,
    LimitOrder,
    PostureOrder,
    TaskOrder,
    When,
)

_TEXT = st.text(st.characters(exclude_categories=["C"]), max_size=20)
_NAME = st.sampled_from([*ROLES, *GROUPS, *ROLE_NAMES, "3tnk", "tsla", "e1"])
_NAMES, _SOME = st.lists(_NAME, max_size=2), st.lists(_NAME, min_size=1, max_size=3)
_PLACES = ["our_base", "enemy_base", "ally_base", "beacon", "west", "20,30", "999,0", "ore near enemy_base", "choke"]
_PLACE, _COUNT = st.sampled_from(["", "nowhere", *_PLACES]), st.sampled_from([0, 1, 5, 500])
_SHARE = st.sampled_from([0, 0.1, 0.5, 1])
_COMPARED = {"sign": st.sampled_from([">=", "<"]), "value": st.sampled_from([0, 1, 5, 600])}
_COMPARISON = st.builds(Comparison, gauge=st.sampled_from(["tick", "money", "odds"]), **_COMPARED) | st.builds(
    Comparison,
    gauge=st.sampled_from(["intruders", "our_count", "our_value", "enemy_count", "enemy_value", "enemy_seen"]),
    of=_NAMES,
    where=_PLACE,
    **_COMPARED,
)
_WHEN = (
    st.none()
    | st.builds(When, comparisons=st.lists(_COMPARISON, min_size=1, max_size=1))
    | st.builds(When, comparisons=st.lists(_COMPARISON, min_size=2, max_size=4), any=st.booleans())
)
_ANY = {"text": _TEXT, "by": st.sampled_from(["user", "ally", "staff"]), "when": _WHEN, "until": _WHEN}
_STANCE = st.sampled_from(["attack", "press", "hold", "come_home"])
_ORDER = st.one_of(
    st.builds(LimitOrder, of=_SOME, at_most=_COUNT, at_least=st.none() | _COUNT, **_ANY),
    st.builds(LimitOrder, of=_SOME, least_share=_SHARE, most_share=st.none() | _SHARE, **_ANY),
    st.builds(BuildOrder, items=st.lists(st.builds(Item, of=_NAME), min_size=1, max_size=3), **_ANY),
    st.builds(PostureOrder, stance=_STANCE, odds=st.none() | _SHARE, first=_NAMES, **_ANY),
    st.builds(PostureOrder, keep_out=st.lists(st.sampled_from(_PLACES), min_size=1, max_size=2), **_ANY),
    st.builds(
        TaskOrder,
        do=st.sampled_from(TASKS),
        who=_NAMES,
        count=_COUNT,
        share=_SHARE,
        where=_PLACE,
        via=_PLACE | st.just("left"),
        target=_NAMES | st.lists(st.sampled_from(POWERS), max_size=1),
        ride=st.booleans(),
        **_ANY,
    ),
)
order_lists = st.lists(_ORDER, max_size=6)


def _values(key, field):
    if key == "orders":
        return order_lists
    if key == "offensive":
        regions = st.sampled_from(["", "centre", "north-east", "south-west", "nowhere"])
        return st.none() | st.builds(Offensive, region=regions, share=st.floats(0.01, 1), deadline=st.integers(0, 6000))
    if field.annotation is float:
        return st.sampled_from([0.0, 0.1, 0.2, 0.3, 1.0]) | st.floats(0, 1)
    if field.annotation is int:
        return st.integers(bounds(field)["ge"], bounds(field)["le"])
    if not choices(field):
        return _TEXT
    choice = st.sampled_from(choices(field))
    return st.lists(choice, max_size=4) if field.default == () else choice


doctrines = st.builds(Doctrine, **{key: _values(key, field) for key, field in Doctrine.model_fields.items()})
