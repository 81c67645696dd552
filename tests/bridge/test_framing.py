"""Whatever bytes come, the reader yields whole frames or raises ProtocolError, in bounded memory."""

import json
import struct
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge import commands as c
from bridge.connection import Connection
from bridge.framing import MAX_FRAME, FrameReader, ProtocolError, decode, frame, payload_of
from bridge.messages import CoarseMap, Envelope, GameState, Hello
from tests.bridge.wire import HELLO, frames, state
from tests.support import Script

fuzz = settings(
    max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
KEYS = [field.alias for model in (GameState, Hello, CoarseMap) for field in model.model_fields.values()]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)
BAD_TABLE = {"versus": {str(n): "" for n in range(70_000)}}


@fuzz
@given(st.lists(st.binary(min_size=1, max_size=40), max_size=6), st.integers(1, 30))
def test_frames_come_out_whole_however_they_are_cut(payloads, size):
    data, reader = b"".join(map(frame, payloads)), FrameReader()
    assert [p for at in range(0, len(data), size) for p in reader.feed(data[at : at + size])] == payloads
    assert not reader.midway


def answers_or_refuses(data):
    connection = Connection(Script)
    with suppress(ProtocolError):
        connection.receive(data)
    replies = [json.loads(payload)["type"] for payload in FrameReader().feed(bytes(connection.outbox))]
    assert set(replies) <= {"ack", "configure"}


@fuzz
@given(st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=4), st.integers(0, 4)), min_size=1, max_size=4))
def test_damaged_bytes_are_answered_or_refused(edits):
    data = bytearray(frames(HELLO, state(units=[{"id": 1, "type": "e1", "x": 2, "y": 3}]), state(12)))
    for at, new, cut in edits:
        data[at : at + cut] = new
    answers_or_refuses(bytes(data))


@fuzz
@given(st.sampled_from([HELLO, state()]), st.sampled_from(KEYS), JSON, st.booleans())
def test_a_field_of_any_shape_is_answered_or_refused(message, key, value, greeted):
    changed = {**message, "data": {**message["data"], key: value}}
    answers_or_refuses(frames(*[HELLO] * greeted, changed, state()))


@pytest.mark.parametrize(
    "payload",
    [
        b'{"type":"game_state","data":' + b"[" * 500_000 + b"]" * 500_000 + b"}",
        b"[" * MAX_FRAME,
        b'{"type":"game_state","data":{"units":[' + b"{}," * 300_000 + b"{}]}}",
        b'{"type":"hello","data":{"catalogue":[{"weapons":[' + b"0," * 500_000 + b"0]}]}}",
        json.dumps({"type": "hello", "data": {"catalogue": [{"deathBlast": {"warheads": [BAD_TABLE]}}]}}).encode(),
        b'{"type":"game_state","data":{"tick":' + b"9" * 1_000_000 + b"}}",
        json.dumps(state(mapWidth=10**6)).encode(),
        b"\xff\xfe",
    ],
    ids=["nested", "unclosed", "many faults", "many inner faults", "bad table", "long number", "huge map", "not text"],
)
def test_a_hostile_payload_is_refused_in_bounded_memory(payload):
    tracemalloc.start()
    try:
        with pytest.raises(ProtocolError, match="invalid message") as refusal:
            decode(payload)
        assert tracemalloc.get_traced_memory()[1] < 128 * MAX_FRAME
    finally:
        tracemalloc.stop()
    assert len(str(refusal.value)) < 400


@pytest.mark.parametrize("length", [0, MAX_FRAME + 1, 2**32 - 1])
def test_a_length_out_of_range_is_refused_before_its_payload(length):
    with pytest.raises(ProtocolError, match="the limits are"):
        list(FrameReader().feed(struct.pack("<I", length)))


def test_key_order_and_unknown_keys_do_not_matter():
    message = state(novelty=1)
    assert decode(json.dumps({"data": message["data"], "type": "game_state"}).encode()).tick == 6
    assert decode(b'{"data":1}') == Envelope(data=1)


def test_a_command_leaves_out_its_defaults():
    assert payload_of(c.Move(actor_ids=(1, 2), x=3, y=0)) == b'{"type":"move","data":{"actor_ids":[1,2],"x":3,"y":0}}'
