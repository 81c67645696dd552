"""Serves the page on the loopback address, and refuses requests from any other page."""

import logging
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import ValidationError

from groundwork.problems import InputError
from stavka.recording.schema import Table, encoded
from stavka.visualiser.controls import ControlRequest, Controls
from stavka.visualiser.viewer import Query, Viewer

_PAGE = {f"/{file.name}": file for file in (Path(__file__).parent / "page").iterdir()}
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_GUARDS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MOST_BODY_BYTES = 16_384
_NEWS_SECONDS, _RECORDING_SECONDS = 0.15, 0.5
"""The server does the waiting, because browsers throttle a hidden tab's timers but not its requests."""

log = logging.getLogger(__name__)


class PageServer(ThreadingHTTPServer):
    """The HTTP server, which starts its own threads when created. `viewer` may be replaced at any time."""

    request_queue_size = 64

    def __init__(self, port: int, viewer: Viewer | None = None, controls: Controls | None = None) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"Cannot listen on port {port}: {error.strerror}. --port 0 takes a free one.") from None
        self.viewer, self.controls = viewer, controls
        self.closed = False
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.1,), name="visualiser", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def server_close(self) -> None:
        self.closed = True
        if hasattr(self, "url"):
            self.shutdown()
        super().server_close()

    def announce(self, open_browser: bool) -> None:
        print(f"The visualiser is at {self.url}", file=sys.stderr, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):
            log.exception("The visualiser could not answer a request.")


class _Replaced(Exception):
    """The page was showing a different match from the one now being served."""


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30

    def parse_request(self) -> bool:
        """Close kept-alive connections when the server stops, so that the page finds the next server on this port."""
        self.close_connection = True
        return not self.server.closed and super().parse_request()

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        file = _PAGE.get("/index.html" if url.path == "/" else url.path)
        if not self._addressed_to_us() or not (file or self._from_our_page()):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the visualiser's own page may ask this.")
        elif file:
            self._send(HTTPStatus.OK, _TYPES.get(file.suffix, "text/plain"), file.read_bytes())
        elif (topic := url.path.removeprefix("/api/")) in Viewer.TOPICS:
            self._answer(lambda: self._look_up(topic, self._query()))
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        length, controls = self.headers.get("Content-Length", ""), self.server.controls
        if not (self._addressed_to_us() and self._from_our_page()):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the visualiser's own page may ask this.")
        elif self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send JSON.")
        elif urlsplit(self.path).path != "/api/control" or not controls:
            self._refuse(HTTPStatus.NOT_FOUND, "No match is running.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= _MOST_BODY_BYTES):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too long.")
        else:
            self._answer(lambda: self._apply_control(controls, self.rfile.read(int(length))))

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _addressed_to_us(self) -> bool:
        """Check the Host header, to stop DNS rebinding. The port is not checked, since it may be a tunnel's."""
        return self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")

    def _from_our_page(self) -> bool:
        ours = f"http://{self.headers['Host']}"
        site = self.headers.get("Sec-Fetch-Site", "none")
        return self.headers.get("Origin", ours) == ours and site in ("same-origin", "none")

    def _query(self) -> Query:
        return Query.model_validate(dict(parse_qsl(urlsplit(self.path).query)))

    def _viewer_for(self, query: Query) -> Viewer | None:
        viewer = self.server.viewer
        if query.identity and query.identity != (viewer and viewer.identity):
            raise _Replaced
        return viewer

    def _apply_control(self, controls: Controls, body: bytes) -> Table:
        self._viewer_for(self._query())
        return controls.grant(ControlRequest.model_validate_json(body))

    def _look_up(self, topic: str, query: Query) -> Table:
        controls = self.server.controls
        if topic == "news" and query.wait:
            time.sleep(_NEWS_SECONDS if controls else _RECORDING_SECONDS)
        if self.server.closed:
            raise ConnectionAbortedError
        viewer = self._viewer_for(query)
        answer = viewer.answer(topic, query) if viewer else {}
        return answer | {"live": controls and controls.heard_from_page()} if topic == "news" else answer

    def _answer(self, work: Callable[[], Table]) -> None:
        try:
            self._send(HTTPStatus.OK, "application/json", encoded(work()))
        except _Replaced:
            self._refuse(HTTPStatus.CONFLICT, "The visualiser is now showing another match.")
        except InputError as error:
            self._refuse(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
        except ValidationError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, error.errors()[0]["msg"])

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._send(status, "application/json", encoded({"error": why}), Connection="close")

    def _send(self, status: HTTPStatus, kind: str, body: bytes, **more: str) -> None:
        self.send_response(status)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body)), **_GUARDS, **more}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
