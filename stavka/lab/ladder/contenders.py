"""The staffs of a comparison, and the two that they are measured against."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from groundwork.problems import InputError, spelling, suggestion
from operational.doctrine.model import SEED_DOCTRINE
from stavka.match.difficulty import ADAPTIVE, difficulty_named
from stavka.match.options import Match
from stavka.plugins.loader import STAFFS

OFFLINE = "offline"
MOST_CONTENDERS = 20
_FORMS = (OFFLINE, "model:NAME", "model:NAME@URL", "doctrine:NAME")
_NOBODY: dict[str, Any] = dict.fromkeys(("model", "api_base", "staff", "doctrine", "memory"))
_REMEMBERS = re.compile(r"\s*\+\s*memory$", re.IGNORECASE)


@dataclass(frozen=True)
class Contender:
    name: str
    """As it is shown. It holds no address, as that may hold a key."""
    template: Match

    @property
    def frozen(self) -> bool:
        return self.template.doctrine is not None


def contenders_in(written: Sequence[str], template: Match) -> list[Contender]:
    """The offline staff, the frozen doctrines, then the rest. Those that the template names take part too."""
    if difficulty_named(template.difficulty) == ADAPTIVE:
        raise InputError("An adaptive level changes from match to match, so no two would be a pair. Name a level.")
    template.load_config()  # Runs the plugins, which register their staffs.
    own = [f"model:{template.model}"] * bool(template.model) + [str(template.staff)] * bool(template.staff)
    own += [f"doctrine:{template.doctrine}"] * bool(template.doctrine)
    common = template.but(**_NOBODY)
    given = [_contender(one, common, template.api_base) for one in (*written, *own) if not _REMEMBERS.search(one)]
    given += _learners([_REMEMBERS.sub("", one) for one in written if _REMEMBERS.search(one)], common, template)
    if template.api_base and not any(one.template.api_base == template.api_base for one in given):
        raise InputError("--api-base is for a model:NAME that has no @URL of its own, and there is none.")
    frozen = [one for one in given if one.frozen] or [
        _contender(f"doctrine:{template.opening or SEED_DOCTRINE.name}", common, None)
    ]
    distinct: dict[str, Contender] = {}
    for one in (Contender(OFFLINE, common), *frozen, *given):
        loaded = one.template.loaded()
        namesakes = sum(re.sub(r" \(\d+\)$", "", other.name) == one.name for other in distinct.values())
        distinct.setdefault(
            loaded.fingerprint(), Contender(f"{one.name} ({namesakes + 1})" if namesakes else one.name, loaded)
        )
    if len(distinct) > MOST_CONTENDERS:
        raise InputError(f"That makes {len(distinct)} staffs, and the most in one run is {MOST_CONTENDERS}.")
    return list(distinct.values())


def _learners(written: Sequence[str], common: Match, template: Match) -> list[Contender]:
    """The one staff that has the memory, if there is one. Two would learn from each other's matches."""
    if written and not template.memory:
        raise InputError("A staff with +memory needs --memory FILE.")
    if len(written) > 1:
        raise InputError("Only one staff can have +memory. Run the others in turn, with the same --out.")
    if not template.memory:
        return []
    plain = _contender(written[0] if written else OFFLINE, common, template.api_base)
    return [Contender(f"{plain.name}+memory", plain.template.but(memory=template.memory))]


def _contender(written: str, common: Match, api_base: str | None) -> Contender:
    kind, _, detail = (part.strip() for part in written.partition(":"))
    if spelling(kind) == "doctrine" and detail:
        return Contender(f"doctrine:{detail}", common.but(doctrine=detail, opening=None, directive="", say=()))
    if spelling(kind) == "model" and detail:
        name, *address = re.split(r"\s*@\s*(?=\w+://|[\w.-]+:\d+(?:/|$))", detail, maxsplit=1)
        if name:
            return Contender(f"model:{name}", common.but(model=name, api_base=address[0] if address else api_base))
    for name in STAFFS:
        if spelling(name) == spelling(written):
            return Contender(name, common.but(staff=name))
    if spelling(written) == OFFLINE:
        return Contender(OFFLINE, common)
    shown = written.partition("@")[0][:80]
    raise InputError(
        f"Unknown staff {shown!r}. {suggestion(shown, (*_FORMS, *STAFFS))} "
        "A model is written model:NAME, and a plugin's staff needs its --plugin."
    )
