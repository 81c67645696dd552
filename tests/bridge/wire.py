"""The two ends of a socket, for tests: a server on a thread, and a peer that speaks in plain dicts."""

import json
import socket
import threading
import time
from contextlib import contextmanager

from bridge.framing import FrameReader, frame
from bridge.server import serve
from tests.support import Script

HELLO = {"type": "hello", "data": {"player": "me", "faction": "russia", "protocol": 1}}


def state(tick=6, **more):
    return {"type": "game_state", "data": {"tick": tick, "player": {}, "mapWidth": 8, "mapHeight": 8, **more}}


def frames(*messages):
    return b"".join(frame(json.dumps(message).encode()) for message in messages)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Peer:
    def __init__(self, connected):
        self.socket = connected
        self.socket.settimeout(60)

    @classmethod
    def to(cls, address):
        unix = not isinstance(address, tuple)
        connected = socket.socket(socket.AF_UNIX if unix else socket.AF_INET)
        connected.connect(str(address) if unix else address)
        return cls(connected)

    def send(self, *messages):
        self.socket.sendall(frames(*messages))

    def __iter__(self):
        reader = FrameReader()
        try:
            while data := self.socket.recv(1 << 20):
                yield from map(json.loads, reader.feed(data))
        except ConnectionResetError:
            return

    def ask(self, message):
        """The types of the commands that answer a message, up to the ack. None if it hangs up instead."""
        self.send(message)
        types = []
        for reply in self:
            if reply["type"] == "ack":
                return types
            types.append(reply["type"])
        return None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()


@contextmanager
def serving(path, new_agent=Script):
    """Serves at `path`, and gives the list of the agents made."""
    agents = []
    ready, stop = threading.Event(), threading.Event()

    def make():
        agents.append(new_agent())
        return agents[-1]

    thread = threading.Thread(target=serve, args=(path, make), kwargs={"until": stop.is_set, "ready": ready.set})
    thread.start()
    try:
        assert ready.wait(20)
        yield agents
        assert thread.is_alive()
    finally:
        stop.set()
        thread.join()
