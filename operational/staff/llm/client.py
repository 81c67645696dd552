"""Calls one model through litellm. API keys are removed from all text that it returns."""

import os
import re
import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from groundwork.problems import InputError, plain
from operational.config import ModelConfig
from operational.staff.llm import errors
from operational.staff.llm.reasoning_effort import least_thinking
from operational.staff.llm.reply import MOST_REPLY_CHARACTERS
from operational.staff.llm.route import KEY_VARIABLE, OLLAMA, Route, load_litellm, route_to
from operational.staff.llm.situation_report import estimate_tokens

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_KEY_SHAPED = re.compile(r"\bsk-[\w*.-]{8,}")
_MIN_SECRET_CHARACTERS = 8
_OLLAMA_CONTEXT_TOKENS = 6144
"""The tokens reserved for the prompt. Ollama silently truncates one that exceeds its small default window."""
_ABOUT_FORMAT = re.compile("response_format|json_schema|json_object|grammar", re.IGNORECASE)
_ABOUT_THINKING = re.compile("reasoning|think|effort|chat_template", re.IGNORECASE)
_ONLY_JSON = re.compile(r"[`\s]*(json\s*)?\{.*\}[`\s]*", re.DOTALL)
"""A cut-off reply is used only if it is exactly one JSON object. Any other JSON in it may be a draft."""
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
        """How many reply formats the server is known to reject: first a JSON schema, then JSON mode."""
        self._may_limit_thinking = True

    @cached_property
    def _route(self) -> Route:
        return route_to(self._model, self._api_base).as_listed()

    def check(self, config: ModelConfig) -> None:
        """Asks one tiny question. A busy or slow server passes, since it may recover during the match."""
        litellm, route = load_litellm(), self._route
        try:
            self._send([{"role": "user", "content": "Say OK."}], config, config.timeout_seconds, _PROBE_TOKENS)
        except Exception as error:
            if errors.no_credit(error):
                problem = "The account has no credit for"
            elif errors.status(error) in (401, 403):
                whose = f", which is read from {KEY_VARIABLE}," if route.api_base and route.key else ""
                problem = f"The server refused the key{whose} for"
            elif errors.unknown_model(error):
                problem = "The server does not know the model"
            elif errors.unreachable(error) and not isinstance(error, litellm.Timeout):
                problem = "No server answers for"
            elif isinstance(error, errors.ErrorInReply) and not errors.rate_limited(error):
                problem = "The server answered with an error for"
            else:
                return
            raise InputError(f"{problem} {self._model}: {self._error_text(error)}") from None

    def ask(self, system: str, question: str, schema: dict[str, Any], config: ModelConfig) -> Completion:
        """Ask the model. Failures are returned in `error`, except for bad options, which raise `InputError`."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
        estimate = estimate_tokens(system + question)
        try:
            response = self._send_in_best_format(messages, schema, config)
            choice = response.choices[0]
        except InputError:
            raise
        except load_litellm().Timeout:  # The server may still charge for the prompt.
            remedy = "For a slow model, raise model.timeout_seconds in operational.toml"
            return Completion(
                prompt_tokens=estimate, error=f"a timeout: no reply in {config.timeout_seconds:g} s. {remedy}"
            )
        except Exception as error:
            kind = "no connection" if errors.unreachable(error) else f"status {errors.status(error)}"
            return Completion(error=f"{'no credit' if errors.no_credit(error) else kind}: {self._error_text(error)}")
        message, usage = choice.message.model_dump(), getattr(response, "usage", None)
        text, cut_off = str(message.get("content") or ""), choice.finish_reason == "length"
        thoughts = str(message.get("reasoning_content") or "")
        if not text.strip() and not cut_off and thoughts.rstrip("` \n").endswith("}"):
            text = thoughts  # Some servers take the whole reply for thinking.
        refusal = message.get("refusal") or (message.get("provider_specific_fields") or {}).get("refusal")
        fault = ""
        if len(text) > MOST_REPLY_CHARACTERS:
            fault = f"an overlong reply: {len(text)} characters, where the limit is {MOST_REPLY_CHARACTERS}"
        elif refusal or choice.finish_reason == "content_filter":
            fault = f"a refusal: {self._error_text(refusal or text or 'no reason given')}"
        elif cut_off and not _ONLY_JSON.fullmatch(text.rpartition("</think>")[2]):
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
        """Try a JSON schema, then JSON mode, then plain text. The prompt describes the reply in any case."""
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
                if not formats[level] or not (errors.bad_request(error) or _ABOUT_FORMAT.search(str(error))):
                    raise
                level += 1
            else:
                self._refused_formats = level
                return response

    def _send(
        self, messages: list[dict[str, str]], config: ModelConfig, seconds: float, tokens: int, form: Any = None
    ) -> Any:
        """Send the request.

        If it is refused, retry with the model's alternative name, or without the limit on thinking.
        """
        route, limit, deadline = self._route, self._may_limit_thinking, time.monotonic() + seconds
        options = {"messages": messages, "response_format": form, "max_tokens": tokens}
        if route.provider == OLLAMA:
            options["num_ctx"] = _OLLAMA_CONTEXT_TOKENS + config.reply_tokens
        while True:
            thinking, seconds = least_thinking(route) if limit else {}, max(0.01, deadline - time.monotonic())
            try:
                response = _complete(route, temperature=config.temperature, timeout=seconds, **options, **thinking)
            except Exception as error:
                if route.other_name and errors.unknown_model(error):
                    route = route.renamed()
                elif thinking and errors.bad_request(error) and _ABOUT_THINKING.search(str(error)):
                    limit = False
                else:
                    raise
            else:
                self._route, self._may_limit_thinking = replace(route, other_name=""), limit
                return response

    def _error_text(self, error: object) -> str:
        return plain(self._redacted(str(error)), 300)

    def _redacted(self, text: str) -> str:
        """Hide API keys, which servers sometimes quote in their errors."""
        address = urlsplit(self._api_base or "")
        secrets = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
        secrets += [address.username or "", address.password or "", *dict(parse_qsl(address.query)).values()]
        for secret in sorted({secret.strip() for secret in secrets}, key=len, reverse=True):
            if len(secret) >= _MIN_SECRET_CHARACTERS:
                text = text.replace(secret, "[hidden]")
        return _KEY_SHAPED.sub("[hidden]", text)


def _is_address(text: str) -> bool:
    try:
        return bool(re.match(r"https?://[^\s/]", text) and urlsplit(text).hostname)
    except ValueError:
        return False


def _complete(route: Route, **options: Any) -> Any:
    """Call litellm. It drops the text of an error that comes with status 200, so that is read from its log hook."""
    bodies: list[str] = []

    def keep(call: dict[str, Any]) -> None:
        if call.get("log_event_type") == "post_api_call":
            bodies.append(str(call.get("original_response")))

    try:
        response = load_litellm().completion(
            max_retries=0, drop_params=True, logger_fn=keep, **route.arguments(), **options
        )
    except Exception as error:
        if bodies and not errors.has_error_status(error):
            errors.raise_error_in(bodies[0])
        raise
    if bodies:
        errors.raise_error_in(bodies[0])
    return response
