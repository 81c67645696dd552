"""The recording's byte format: a signature, a version, then records with their own checksums."""

import struct
import zlib
from typing import BinaryIO, NamedTuple

import zstandard

from groundwork.problems import InputError

SIGNATURE = b"\x89STAVKA\r\n\x1a"
VERSION = 1
HEADER, FRAMES, NOTES = b"H", b"F", b"N"
MOST_RECORD_BYTES = 16 << 20
"""The limit on a record's size, both compressed and uncompressed."""

_VERSION = struct.Struct("<H")
_LABEL = struct.Struct("<cII")
_CHECK = struct.Struct("<I")
START = SIGNATURE + _VERSION.pack(VERSION)


class CorruptRecord(ValueError):
    """A record has been damaged since it was written."""


class Record(NamedTuple):
    kind: bytes
    packed: bytes
    end: int
    """The offset of the next record."""

    def unpacked(self) -> bytes:
        try:
            if not 0 <= zstandard.frame_content_size(self.packed) <= MOST_RECORD_BYTES:
                raise CorruptRecord(f"a record unpacks to more than {MOST_RECORD_BYTES >> 20} MB")
            return zstandard.decompress(self.packed)
        except zstandard.ZstdError:
            raise CorruptRecord("a record cannot be unpacked") from None


def pack(kind: bytes, content: bytes) -> bytes:
    packed = zstandard.compress(content, 1)
    label = _LABEL.pack(kind, len(packed), zlib.crc32(packed))
    return label + _CHECK.pack(zlib.crc32(label)) + packed


def check_start(file: BinaryIO, name: str) -> None:
    start = file.read(len(START))
    if not start:
        raise InputError(f"{name} is empty, so it is not a Stavka recording.")
    if not start.startswith(SIGNATURE) or len(start) < len(START):
        hint = " An .orarep file is for OpenRA's own viewer." if name.endswith(".orarep") else ""
        raise InputError(f"{name} is not a Stavka recording. `stavka play --record FILE` makes one.{hint}")
    (version,) = _VERSION.unpack_from(start, len(SIGNATURE))
    if version > VERSION:
        raise InputError(
            f"{name} is from a newer Stavka: its format is version {version}, and this one reads up to {VERSION}. "
            "Upgrade Stavka to open it."
        )


def read_record(file: BinaryIO, offset: int) -> Record | None:
    """Read one record. Returns None at the end of the file, even if that is in the middle of a record."""
    file.seek(offset)
    front = file.read(_LABEL.size + _CHECK.size)
    if len(front) < _LABEL.size + _CHECK.size:
        return None
    kind, size, check = _LABEL.unpack_from(front)
    if _CHECK.unpack_from(front, _LABEL.size)[0] != zlib.crc32(front[: _LABEL.size]):
        raise CorruptRecord("a record's label fails its checksum")
    if size > MOST_RECORD_BYTES:
        raise CorruptRecord(f"a record is longer than {MOST_RECORD_BYTES >> 20} MB")
    packed = file.read(size)
    if len(packed) < size:
        return None
    if zlib.crc32(packed) != check:
        raise CorruptRecord("a record fails its checksum")
    return Record(kind, packed, offset + len(front) + size)
