import tempfile
from pathlib import Path

import pytest

from bridge import listener


@pytest.fixture
def path():
    """For a socket, whose path must be shorter than pytest's own folders may be."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "agent.sock")


@pytest.fixture
def no_unix_sockets(monkeypatch):
    monkeypatch.setattr(listener, "UNIX_SOCKETS", False)
