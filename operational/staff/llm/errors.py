"""Classifies failed calls to a model. litellm rewraps errors, so each test looks through the chain of causes."""

import json
import re
from collections.abc import Iterator

_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|balance|credit|funds)|credit[_ ]balance|billing_(hard_limit|not_active)", re.IGNORECASE
)
"""Not "exceeded your current quota", which is also how Gemini words a rate limit."""
_NO_MODEL = re.compile(r"model.*(not found|not exist)|(invalid|unknown|not a valid) model", re.IGNORECASE)
_REFUSED = (200, 400, 422, 501)


class ErrorInReply(Exception):
    """An error that came with status 200. It has the status that it gives as its code, if any."""

    def __init__(self, words: str, code: object = None) -> None:
        super().__init__(words)
        self.status_code = int(str(code)) if re.fullmatch(r"[45]\d\d", str(code)) else 200


def raise_error_in(body: str) -> None:
    """Raise `ErrorInReply` if this body, which came with status 200, describes an error."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return
    match reply:
        case {"error": error} | {"choices": [{"error": error}]} if error:
            pass
        case {"object": "error"}:
            error = reply
        case _:
            return
    if not isinstance(error, dict):
        raise ErrorInReply(str(error))
    if said := [str(error[key]) for key in ("message", "type", "code") if error.get(key)]:
        raise ErrorInReply("; ".join(said), error.get("code"))


def status(error: Exception) -> int:
    code = getattr(error, "status_code", None)
    return code if isinstance(code, int) and code else 500


def has_error_status(error: Exception) -> bool:
    return any(type(cause).__name__.endswith("HTTPStatusError") for cause in _causes(error))


def unreachable(error: Exception) -> bool:
    return any(type(cause).__name__ == "ConnectError" for cause in _causes(error))


def no_credit(error: Exception) -> bool:
    said = " ".join(f"{cause} {getattr(cause, 'body', '')}" for cause in _causes(error))
    return status(error) == 402 or bool(_NO_CREDIT.search(said))


def rate_limited(error: Exception) -> bool:
    return status(error) == 429 or bool(re.search("rate.?limit", str(error), re.IGNORECASE))


def unknown_model(error: Exception) -> bool:
    return status(error) == 404 or (status(error) in _REFUSED and bool(_NO_MODEL.search(str(error))))


def bad_request(error: Exception) -> bool:
    """Whether the server rejected the request's form, so that another form might work."""
    return status(error) in _REFUSED and not no_credit(error) and not rate_limited(error)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
