"""A model server on the loopback interface, which speaks the OpenAI, Anthropic, Gemini and Ollama protocols."""

import contextlib
import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.operational.battle import reply


class ModelServer(ThreadingHTTPServer):
    """`answer(request)` gives the reply, or a dict of `text`, `thoughts`, `status`, `finish`, `refusal`, `body` or
    `hang`. `models` are the names that it lists, if it has a list."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.heard = ""
        """The address, headers and body of everything that was sent here."""
        self.answer = lambda request: reply()
        self.models = None
        self.tokens = (1000, 200)
        self.released = threading.Event()

    def script(self, *answers):
        """These in turn, and the last for ever."""
        queue = list(answers)
        self.answer = lambda request: queue.pop(0) if len(queue) > 1 else queue[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard += f"{self.path}\n{self.headers}"
        listed = self.server.models and self.path.endswith("/models")
        self._send(200 if listed else 404, json.dumps({"data": [{"id": name} for name in self.server.models or ()]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard += f"{self.path}\n{self.headers}{request}\n"
        if self.path.endswith("/api/show"):
            return self._send(200, "{}")
        self.server.requests.append(request | {"headers": {key.lower(): value for key, value in self.headers.items()}})
        answer = self.server.answer(request)
        answer = {"text": answer} if isinstance(answer, str) else answer
        if answer.get("hang"):
            self.server.released.wait(30)
        status, text = answer.get("status", 200), answer.get("text")
        body = self._completion(request, answer) if status == 200 else {"error": {"message": text, "type": "error"}}
        self._send(status, answer.get("body", json.dumps(body)))

    def _completion(self, request, answer):
        text, (read, wrote) = answer.get("text"), self.server.tokens
        message = {"role": "assistant", "content": text, "refusal": answer.get("refusal")}
        if "thoughts" in answer:
            message["thinking" if "/api/" in self.path else "reasoning_content"] = answer["thoughts"]
        if self.path.endswith("/v1/messages"):
            usage, content = {"input_tokens": read, "output_tokens": wrote}, [{"type": "text", "text": text}]
            return {
                "id": "1",
                "type": "message",
                "role": "assistant",
                "model": request["model"],
                "content": content,
                "stop_reason": "end_turn",
                "usage": usage,
            }
        if ":generateContent" in self.path:
            return {
                "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}],
                "usageMetadata": {"promptTokenCount": read, "candidatesTokenCount": wrote},
            }
        if "/api/" in self.path:
            return {
                "model": request["model"],
                "message": message,
                "response": text,
                "done": True,
                "done_reason": answer.get("finish", "stop"),
                "prompt_eval_count": read,
                "eval_count": wrote,
            }
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": answer.get("finish", "stop")}],
            "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
        }

    def _send(self, status, body):
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body.encode())))
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """While it runs there is no key in the environment, and a connection to anywhere else fails the test."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_AUTH_TOKEN", "_API_BASE", "_BASE_URL", "_PROXY")):
            monkeypatch.delenv(name)
    running, strays, resolve = ModelServer(), [], socket.getaddrinfo

    def only_ours(host, port, *more, **options):
        if (host, port) != running.server_address:
            strays.append((host, port))
            raise OSError("tests reach only their own server")
        return resolve(host, port, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_ours)
    threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
    yield running
    running.released.set()
    running.shutdown()
    running.server_close()
    assert not strays
