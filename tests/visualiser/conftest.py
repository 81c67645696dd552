import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright

from stavka import Match, play
from stavka.plugins import STAFFS
from stavka.recording import Recording
from stavka.visualiser import Live
from stavka.visualiser.server import PageServer
from stavka.visualiser.viewer import Viewer
from tests.visualiser.matches import SKIRMISH, Gate, Scripted, Witness, with_model


@pytest.fixture(scope="session")
def skirmish(tmp_path_factory):
    """The witness of a recorded fight."""
    witness = Witness(tmp_path_factory.mktemp("recordings") / "skirmish.stavka")
    witness.result = play(SKIRMISH.but(record=witness.path), [witness])
    return witness


@pytest.fixture(scope="session")
def advised(tmp_path_factory):
    """The witness of a recorded opening, in which a scripted model changes the doctrine."""
    witness = Witness(tmp_path_factory.mktemp("recordings") / "advised.stavka")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(STAFFS, "scripted", Scripted)
        witness.result = play(with_model(record=witness.path), [witness])
    return witness


@pytest.fixture
def opened():
    recordings = []

    def open_(path):
        recordings.append(Recording(path))
        return recordings[-1]

    yield open_
    for recording in recordings:
        recording.close()


@pytest.fixture
def served(opened):
    servers = []

    def serve(path):
        servers.append(PageServer(0, Viewer(opened(path))))
        return servers[-1].url

    yield serve
    for server in servers:
        server.server_close()


@pytest.fixture
def running(tmp_path):
    """A watched match that waits at its first state until `gate.open()`. It ends with the test."""
    config = tmp_path / "config"
    config.mkdir()
    (config / "tactical.toml").write_text("[fire]\noverkill = 2.0\n")
    live, gate = Live(config, open_browser=False), Gate()
    game = threading.Thread(target=play, args=(Match(config=config, directive="hold the line"), [gate, live]))
    game.start()
    assert gate.reached.wait(30)
    gate.url, gate.config = live.url, config
    yield gate
    gate.ending = True
    gate.open()
    live.close()
    game.join(30)
    assert not game.is_alive()


@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A script error, or a request to anything but loopback, fails the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    context.close()
    assert not faults
