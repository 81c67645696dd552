"""Every valid doctrine, for property tests."""

from hypothesis import strategies as st

from groundwork.files import bounds, choices
from operational.doctrine import Doctrine, Offensive

_TEXT = st.text(st.characters(exclude_categories=["C"]), max_size=20)


def _values(key, field):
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
