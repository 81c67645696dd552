import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright

from stavka import Match, play
from stavka.match.engines import Engines
from stavka.plugins.loader import STAFFS
from stavka.recording import Recording
from stavka.visualiser import Live
from stavka.visualiser.server import PageServer
from stavka.visualiser.viewer import Viewer
from tests.visualiser.battle import fought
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


@pytest.fixture(scope="session", params=["arena", pytest.param("openra", marks=pytest.mark.openra)])
def battle(request, tmp_path_factory):
    """The witness of a recorded battle with orders and swaps, with that `recording` open."""
    path = tmp_path_factory.mktemp("recordings") / "battle.stavka"
    with Engines() as engines:
        witness = fought(request.getfixturevalue("openra") if request.param == "openra" else engines.of(Match()), path)
    with Recording(path) as witness.recording:
        yield witness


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
def watched():
    """Starts a watched match that waits at its first state until `gate.open()`. It ends with the test."""
    started = []

    def start(match, **options):
        live, gate = Live(match.config, open_browser=False, **options), Gate()
        game = threading.Thread(target=play, args=(match, [gate, live]))
        started.append((live, gate, game))
        game.start()
        assert gate.reached.wait(60)
        gate.url, gate.config, gate.live = live.url, match.config, live
        return gate

    yield start
    for live, gate, game in started:
        gate.ending = True
        gate.open()
        live.close()
        game.join(30)
        assert not game.is_alive()


@pytest.fixture
def running(watched, tmp_path):
    config = tmp_path / "config"
    config.mkdir()
    (config / "tactical.toml").write_text("[fire]\noverkill = 2.0\n")
    return watched(Match(config=config, directive="hold the line"))


@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="package")
def window(browser):
    """One tab for all the tests, as a new one takes longer than most of them."""
    return browser.new_page()


@pytest.fixture
def page(window):
    """A script error, or a request to anything but loopback, fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "request": lambda request: "://127.0.0.1:" in request.url or faults.append(request.url),
    }
    window.set_viewport_size({"width": 1280, "height": 720})
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    window.goto("about:blank")
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert not faults
