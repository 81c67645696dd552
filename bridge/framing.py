"""Messages and commands to and from length-prefixed JSON frames."""

import re
import struct
from collections.abc import Iterator
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from bridge.commands import Command
from bridge.messages import MESSAGES, Envelope, Message

MAX_FRAME = 1 << 20
_LENGTH = struct.Struct("<I")
_LEADING_TYPE = re.compile(rb'\{"type":"(\w+)"')

M = TypeVar("M", bound=BaseModel)


class ProtocolError(Exception):
    """The other end broke the protocol, so its connection is closed."""


class _Typed(BaseModel, Generic[M]):
    data: M


_TYPED = {name: _Typed[model] for name, model in MESSAGES.items()}  # type: ignore[valid-type]
_NAMES = {model: name for name, model in MESSAGES.items()}


def frame(payload: bytes) -> bytes:
    return _LENGTH.pack(len(payload)) + payload


def payload_of(item: Command | Message) -> bytes:
    if isinstance(item, Command):
        name, data = item.on_wire()
    else:
        name, data = _NAMES[type(item)], item.model_dump_json(exclude_none=True)
    return f'{{"type":"{name}","data":{data}}}'.encode()


def decode(payload: bytes) -> Message | Envelope:
    """The message in a payload, or its bare envelope if the type is not one of ours."""
    try:
        leading = _LEADING_TYPE.match(payload)
        name = leading[1].decode() if leading else Envelope.model_validate_json(payload).type
        if name not in _TYPED:
            return Envelope.model_validate_json(payload)
        message: Message = _TYPED[name].model_validate_json(payload).data
        return message
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"]))[:200]
        raise ProtocolError(f"invalid message{f' at {where!r}' if where else ''}: {first['msg']}") from None


class FrameReader:
    """Collects bytes as they arrive and yields whole payloads."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    @property
    def midway(self) -> bool:
        return bool(self._buffer)

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._buffer += data
        while len(self._buffer) >= _LENGTH.size:
            (length,) = _LENGTH.unpack_from(self._buffer)
            if not 1 <= length <= MAX_FRAME:
                raise ProtocolError(f"a frame of {length:,} bytes; the limits are 1 and {MAX_FRAME:,}")
            end = _LENGTH.size + length
            if len(self._buffer) < end:
                return
            payload = bytes(self._buffer[_LENGTH.size : end])
            del self._buffer[:end]
            yield payload
