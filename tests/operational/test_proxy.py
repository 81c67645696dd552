"""A model on this machine is reached directly, and any other through the user's proxy. All servers are stand-ins."""

import os
import socket
import threading
from http.server import ThreadingHTTPServer

import pytest

from operational.config import default_config
from operational.staff.llm import proxy as proxy_settings
from operational.staff.llm.client import Client
from operational.staff.llm.proxy import exempt_loopback
from operational.staff.llm.route import drop_http_clients
from tests.operational.conftest import Handler, ModelServer

KEY = "key-for-the-local-model"
REMOTE = "http://model.invalid/v1"


class StandIn(ModelServer):
    """A model server at any loopback address. As a proxy, it answers for the model itself."""

    def __init__(self, host, port):
        super().__init__()
        self.server_close()
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        ThreadingHTTPServer.__init__(self, (host, port), Handler)
        self.address = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}"


@pytest.fixture
def environment(monkeypatch):
    """One with no proxy, address or key of the user's, which is thrown away after the test."""
    private = ("_PROXY", "_API_KEY", "_AUTH_TOKEN", "_API_BASE", "_BASE_URL")
    clean = {name: value for name, value in os.environ.items() if not name.upper().endswith(private)}
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", clean | {"STAVKA_API_KEY": KEY})
        yield os.environ
    drop_http_clients()


@pytest.fixture
def serve(environment, monkeypatch):
    """Starts stand-ins. No name is looked up, and no connection can be made to anything else."""
    servers = {}

    def start(host="127.0.0.1", port=0):
        try:
            server = StandIn(host, port)
        except OSError as error:
            pytest.skip(f"cannot listen on {host} port {port}: {error}")
        servers[server.server_port] = server
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    def resolve(host, port, *_, **__):
        if port not in servers:
            raise OSError("tests reach only their own servers")
        return [(servers[port].address_family, socket.SOCK_STREAM, 0, "", servers[port].server_address)]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    yield start
    for server in servers.values():
        server.shutdown()
        server.server_close()


@pytest.fixture
def proxy(serve, environment):
    server = serve()
    environment["HTTP_PROXY"] = server.address
    return server


def consult(model, api_base=None):
    """The check before a match, and then one question."""
    client, config = Client(model, api_base), default_config().model
    client.check(config)
    assert client.ask("system", "question", {"type": "object"}, config).error == ""


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy", "Http_Proxy", "ALL_PROXY", "all_proxy"])
def test_a_local_model_goes_direct_and_a_remote_one_through_the_proxy(serve, environment, variable):
    proxy, model = serve(), serve()
    environment[variable] = proxy.address
    consult("openai/local", f"{model.address}/v1")
    assert proxy.heard == "" and KEY in model.heard and "/v1/models" in model.heard
    consult("openai/remote", REMOTE)
    assert len(proxy.requests) == 2 and f"{REMOTE}/chat/completions" in proxy.heard


@pytest.mark.parametrize("name", ["local", "anthropic/claude-haiku-4-5", "gemini/gemini-2.5-flash", "ollama/local"])
def test_every_protocol_goes_direct_even_after_a_remote_model_was_used(serve, proxy, name):
    consult(name, "http://model.invalid")
    proxy.heard, model = "", serve("127.3.2.1")
    consult(name, model.address)
    assert proxy.heard == "" and len(model.requests) == 2


@pytest.mark.parametrize(
    "host", ["localhost", "LocalHost", "localhost.", "llm.localhost", "127.0.0.2", "127.1", "0.0.0.0", "[::1]",
             "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.1]", "me:secret@127.0.0.3"],
)  # fmt: skip
def test_every_way_to_write_this_machine_goes_direct(serve, proxy, host):
    model = serve()
    consult("local", f"http://{host}:{model.server_port}/v1")
    assert proxy.heard == "" and len(model.requests) == 2


def test_ollamas_default_address_goes_direct(serve, proxy):
    model = serve(port=11434)
    consult("ollama_chat/local")
    assert proxy.heard == "" and len(model.requests) == 2


@pytest.mark.parametrize(("variable", "name"), [("OLLAMA_API_BASE", "ollama_chat/x"), ("OPENAI_BASE_URL", "openai/x")])
def test_an_address_in_a_providers_variable_goes_direct(serve, proxy, environment, variable, name):
    model = serve("127.0.0.9")
    environment |= {variable: model.address, "OPENAI_API_KEY": KEY}
    consult(name)
    assert proxy.heard == "" and len(model.requests) == 2


def test_a_socks_proxy_does_not_stop_a_local_model(serve, environment, monkeypatch):
    proxy, model = serve(), serve()
    monkeypatch.setattr(proxy, "finish_request", lambda *_: None)  # It speaks no SOCKS, so it just hangs up.
    environment["ALL_PROXY"] = proxy.address.replace("http", "socks5")
    consult("local", model.address)
    assert len(model.requests) == 2


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "https_proxy"])
def test_https_to_this_machine_is_not_tunnelled_through_the_proxy(serve, environment, monkeypatch, variable):
    proxy, model, tunnels = serve(), serve(), []
    monkeypatch.setattr(Handler, "do_CONNECT", lambda handler: tunnels.append(handler.path), raising=False)
    monkeypatch.setattr(model, "finish_request", lambda *_: None)  # It has no certificate, so it just hangs up.
    environment[variable] = proxy.address
    for address in (model.address.replace("http", "https"), "https://model.invalid"):
        Client("local", address).ask("system", "question", {}, default_config().model)
    assert set(tunnels) == {"model.invalid:443"}


@pytest.mark.parametrize("host", ["127.0.0.1.example.com", "localhost.example.com", "notlocalhost", "10.0.0.1"])
def test_other_hosts_are_not_exempted_and_the_users_exemptions_stay(environment, host):
    environment |= {"HTTP_PROXY": "http://proxy.invalid", "NO_PROXY": "intranet"}
    assert exempt_loopback(f"http://{host}/v1") and not exempt_loopback(None)
    assert environment["no_proxy"].startswith("intranet,localhost,") and host not in environment["no_proxy"]


@pytest.mark.parametrize("settings", [{}, {"HTTP_PROXY": "http://proxy.invalid", "NO_PROXY": "*"}])
def test_the_environment_is_left_alone_when_nothing_is_proxied(environment, settings):
    environment |= settings
    before = dict(environment)
    assert not exempt_loopback("http://127.0.0.2") and environment == before


def test_a_proxy_from_the_systems_settings_is_kept_for_remote_models(environment, monkeypatch):
    monkeypatch.setattr(proxy_settings, "getproxies", lambda: {"https": "http://proxy.invalid"})
    assert exempt_loopback(None) and environment["https_proxy"] == "http://proxy.invalid"
