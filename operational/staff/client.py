"""One model, reached through litellm. Nothing that leaves here holds a key."""

import os
import re
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from groundwork.problems import InputError
from operational.config import ModelConfig
from operational.report import estimate_tokens
from operational.staff.reply import MOST_REPLY_CHARACTERS, plain
from operational.staff.route import KEY_VARIABLE, OLLAMA, Route, load_litellm, route_to

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_KEY_SHAPED = re.compile(r"\bsk-[\w*.-]{8,}")
_SHORTEST_SECRET = 8
_OLLAMA_CONTEXT = 4096
"""For the prompt. Ollama silently cuts one that outgrows its small default window."""
_THINKS_UNASKED = ("openai", "azure", "gemini")
"""Their reasoning models would spend the whole reply on thought, unless told to be brief."""
_ABOUT_FORMAT = re.compile("response_format|json_schema|json_object|grammar", re.IGNORECASE)
_PROBE_TOKENS = 16


@dataclass(frozen=True)
class Completion:
    reply: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cost: float = 0.0
    error: str = ""


class Client:
    def __init__(self, model: str, api_base: str | None) -> None:
        self._model = model.strip()
        self._api_base = api_base.strip() if api_base else None
        if self._api_base and not _is_address(self._api_base):
            raise InputError("--api-base must begin with http:// or https://, as in http://localhost:8080/v1.")
        self._refused_formats = 0
        """How many of schema and JSON mode, in that order, the server is known to refuse."""

    @cached_property
    def _route(self) -> Route:
        return route_to(self._model, self._api_base)

    def check(self, config: ModelConfig) -> None:
        """Asks one tiny question. A busy or slow server passes, since it may recover during the match."""
        litellm, route = load_litellm(), self._route
        try:
            self._send([{"role": "user", "content": "Say OK."}], config, config.timeout_seconds, _PROBE_TOKENS)
        except Exception as error:
            status = _status(error)
            if status in (401, 403):
                whose = f", which is read from {KEY_VARIABLE}," if route.api_base and route.key else ""
                problem = f"The server refused the key{whose} for"
            elif status == 404 or (
                status == 400 and re.search(r"model.*(not found|not exist)|invalid model", str(error), re.I)
            ):
                problem = "The server does not know the model"
            elif _unreachable(error) and not isinstance(error, litellm.Timeout):
                problem = "No server answers for"
            else:
                return
            raise InputError(f"{problem} {self._model}: {self._said(error)}") from None

    def ask(self, system: str, question: str, schema: dict[str, Any], config: ModelConfig) -> Completion:
        """Raises only `InputError`, for what `check` would have found."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
        estimate = estimate_tokens(system + question)
        try:
            response = self._send_in_best_format(messages, schema, config)
            choice = response.choices[0]
        except InputError:
            raise
        except load_litellm().Timeout:  # The server may still charge for the prompt.
            return Completion(prompt_tokens=estimate, error=f"a timeout: no reply in {config.timeout_seconds:g} s")
        except Exception as error:
            kind = "no connection" if _unreachable(error) else f"status {_status(error)}"
            return Completion(error=f"{kind}: {self._said(error)}")
        text, usage = str(choice.message.content or ""), getattr(response, "usage", None)
        message = choice.message.model_dump()
        refusal = message.get("refusal") or (message.get("provider_specific_fields") or {}).get("refusal")
        fault = ""
        if len(text) > MOST_REPLY_CHARACTERS:
            fault = f"an overlong reply: {len(text)} characters, where the limit is {MOST_REPLY_CHARACTERS}"
        elif refusal or choice.finish_reason == "content_filter":
            fault = f"a refusal: {self._said(refusal or text or 'no reason given')}"
        elif choice.finish_reason == "length" and not text.rstrip("` \n").endswith("}"):
            fault = "a cut-off reply: raise model.reply_tokens in operational.toml"
        return Completion(
            reply=self._redacted(text)[:MOST_REPLY_CHARACTERS].encode(errors="replace").decode(),
            prompt_tokens=max(0, getattr(usage, "prompt_tokens", 0)) or estimate,
            reply_tokens=max(0, getattr(usage, "completion_tokens", 0))
            or min(estimate_tokens(text), config.reply_tokens),
            cost=max(0.0, response._hidden_params.get("response_cost") or 0.0),
            error=fault,
        )

    def _send_in_best_format(self, messages: list[dict[str, str]], schema: dict[str, Any], config: ModelConfig) -> Any:
        """With the schema, else in JSON mode, else as plain text. The prompt itself describes the reply."""
        formats = (
            {"type": "json_schema", "json_schema": {"name": "doctrine", "strict": True, "schema": schema}},
            {"type": "json_object"},
            None,
        )
        deadline, level = time.monotonic() + config.timeout_seconds, self._refused_formats
        while True:
            try:
                seconds = max(0.01, deadline - time.monotonic())
                response = self._send(messages, config, seconds, config.reply_tokens, formats[level])
            except Exception as error:
                if not formats[level] or not (_status(error) in (400, 422, 501) or _ABOUT_FORMAT.search(str(error))):
                    raise
                level += 1
            else:
                self._refused_formats = level
                return response

    def _send(
        self, messages: list[dict[str, str]], config: ModelConfig, seconds: float, tokens: int, form: Any = None
    ) -> Any:
        litellm, options = load_litellm(), self._route.arguments()
        if options["custom_llm_provider"] in OLLAMA:
            options["num_ctx"] = _OLLAMA_CONTEXT + config.reply_tokens
        elif options["custom_llm_provider"] in _THINKS_UNASKED and litellm.supports_reasoning(options["model"]):
            options["reasoning_effort"] = "low"
        return litellm.completion(
            messages=messages,
            response_format=form,
            max_tokens=tokens,
            temperature=config.temperature,
            timeout=seconds,
            max_retries=0,
            drop_params=True,
            **options,
        )

    def _said(self, error: object) -> str:
        return plain(self._redacted(str(error)), 300)

    def _redacted(self, text: str) -> str:
        """Servers quote keys in their errors."""
        address = urlsplit(self._api_base or "")
        secrets = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
        secrets += [address.username or "", address.password or "", *dict(parse_qsl(address.query)).values()]
        for secret in sorted({secret.strip() for secret in secrets}, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        return _KEY_SHAPED.sub("[hidden]", text)


def _is_address(text: str) -> bool:
    try:
        return bool(re.match(r"https?://[^\s/]", text) and urlsplit(text).hostname)
    except ValueError:
        return False


def _status(error: Exception) -> int:
    return int(getattr(error, "status_code", None) or 500)


def _unreachable(error: BaseException | None) -> bool:
    """litellm reports a failed connection as a server error, with the cause further down the chain."""
    while error and type(error).__name__ != "ConnectError":
        error = error.__cause__ or error.__context__
    return error is not None
