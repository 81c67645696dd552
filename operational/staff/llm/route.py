"""Works out which server to call, and with which key. A provider's key is sent only to that provider."""

import contextlib
import os
import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from groundwork.problems import InputError, suggestion
from operational.staff.llm.proxy import exempt_loopback

KEY_VARIABLE = "STAVKA_API_KEY"
"""Holds the key for the server at `--api-base`."""
OLLAMA = "ollama_chat"
_NO_KEY = "none"
"""A placeholder key. Given none at all, litellm would look for one in the environment."""
_OWN_PROTOCOLS = ("anthropic", "azure", "gemini", OLLAMA)
"""Providers that send no other credential once given a key. Other servers are called with OpenAI's protocol."""
_SIGN_IN = ("chatgpt", "github_copilot")
"""Merely asking litellm about one of these signs the user in."""
_HOSTS = {
    "openai": r"(\w+\.)?api\.openai\.com",
    "anthropic": r"api\.anthropic\.com",
    "gemini": r"generativelanguage\.googleapis\.com",
    "openrouter": r"(\w+\.)?openrouter\.ai",
    "vertex_ai": r"([\w-]+-)?aiplatform\.googleapis\.com",
    "bedrock": r"(vpce-[\w-]+\.)?bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d(\.vpce)?\.amazonaws\.com",
    **dict.fromkeys(("azure", "azure_ai"), r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us)"),
    OLLAMA: r"ollama\.com",
}
"""The hosts of the providers for which litellm does not report one."""
_LIST_SECONDS = 5


@cache
def load_litellm() -> Any:
    """Import litellm on first use, as that takes seconds.

    It is set to fetch no price list, read no `.env` and print nothing.
    """
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "true")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    return litellm


def drop_http_clients() -> None:
    """Makes litellm build new HTTP clients, since each keeps the proxy settings that it was made with."""
    litellm = load_litellm()
    litellm.in_memory_llm_clients_cache.flush_cache()
    litellm.module_level_client = litellm.llms.custom_httpx.http_handler.HTTPHandler(litellm.request_timeout)


@dataclass(frozen=True)
class Route:
    provider: str
    name: str
    """What the server calls the model."""
    api_base: str | None = None
    key: str | None = None
    """None leaves litellm to find the provider's own."""
    other_name: str = ""
    """The alternative name to try. In `openai/NAME`, the prefix may be the protocol or part of the model's name."""

    def renamed(self) -> "Route":
        return replace(self, name=self.other_name, other_name="")

    def as_listed(self) -> "Route":
        """If the model's name has two readings, switch to the one that the server lists."""
        if self.other_name and self.api_base:
            address, headers = urlsplit(self.api_base), {"Authorization": f"Bearer {self.key}"}
            url = address._replace(path=f"{address.path.rstrip('/')}/models").geturl()
            with contextlib.suppress(Exception):
                answer = load_litellm().module_level_client.get(url, headers=headers, timeout=_LIST_SECONDS)
                names = {model["id"] for model in answer.json()["data"]}
                if self.other_name in names and self.name not in names:
                    return self.renamed()
        return self

    def arguments(self) -> dict[str, Any]:
        return {
            "model": f"{self.provider}/{self.name}",
            "custom_llm_provider": self.provider,
            "api_base": self.api_base,
            "api_key": self.key,
            "extra_headers": self._without_openai_headers() or None,
        }

    def _without_openai_headers(self) -> dict[str, str]:
        """OpenAI's library adds the account's headers from the environment, whoever it is talking to."""
        if not self.key and not self.provider.startswith("azure"):
            return {}
        names = re.findall(r"^\s*([^:\s]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.MULTILINE)
        if os.environ.keys() & {"OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"}:
            names += ["OpenAI-Organization", "OpenAI-Project"]
        return {name: f"Bearer {self.key}" if self.key and name.lower() == "authorization" else "" for name in names}


def route_to(model: str, api_base: str | None) -> Route:
    """The route to a model. With `api_base`, the name needs no provider prefix and no key is required."""
    if exempt_loopback(api_base):
        drop_http_clients()
    litellm, given = load_litellm(), os.environ.get(KEY_VARIABLE, "").strip() or _NO_KEY
    prefix, _, rest = model.partition("/")
    if api_base and rest and prefix in _SIGN_IN:
        return Route("openai", rest, api_base, given, model)
    try:
        name, provider, key, home = litellm.get_llm_provider(model)
    except litellm.BadRequestError:
        if not api_base:
            known = [name for name, facts in litellm.model_cost.items() if facts.get("mode") == "chat"]
            near = suggestion(model, known)
            raise InputError(
                f"Unknown model {model[:80]!r}. {near if near.endswith('?') else ''} Name one as litellm does, "
                "such as ollama_chat/NAME, or give --api-base for an OpenAI-compatible server."
            ) from None
        name, provider, key, home = model, "openai", None, None
    if provider == "ollama":  # On that route litellm hides errors, and that a reply was cut off.
        provider, api_base = OLLAMA, api_base and api_base.removesuffix("/api/generate")
    if api_base and not _is_home(provider, api_base, home):
        if provider in _OWN_PROTOCOLS:
            return Route(provider, name, api_base, given)
        return Route("openai", name, api_base, given, "" if name == model else model)
    missing = [] if provider == OLLAMA else litellm.validate_environment(f"{provider}/{name}")["missing_keys"]
    if missing and not api_base:
        raise InputError(f"The model {model} needs {' and '.join(missing)} in the environment.")
    if not key and home and provider in litellm.openai_compatible_providers and provider != "azure_ai":
        key = given if api_base else _NO_KEY  # Without a key, litellm would send the OpenAI key.
    elif not key and given != _NO_KEY and any(one.endswith("KEY") and one not in os.environ for one in missing):
        key = given
    return Route(provider, name, api_base, key)


def _is_home(provider: str, api_base: str, home: str | None) -> bool:
    """Whether this is the provider's own server, over https."""
    address = urlsplit(api_base)
    host = address.netloc.lower().removesuffix(":443")
    pattern = _HOSTS.get(provider) or re.escape(urlsplit(home or "").netloc.lower())
    return address.scheme == "https" and bool(re.fullmatch(pattern, host))
