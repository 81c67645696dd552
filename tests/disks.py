"""A stand-in for a disk that fills up, which works for any user."""

from contextlib import contextmanager

import pytest


@contextmanager
def disk_with_room(size):
    """No file can grow past `size` bytes, in this process or in one that it starts."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:  # Python would keep bytecode that the limit had cut short.
        patch.setattr("sys.dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
