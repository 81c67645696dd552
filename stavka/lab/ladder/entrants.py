"""Who plays on our side in a ladder. Each entrant plays every combination of map, opponent and seed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from groundwork.problems import InputError, spelling, suggestion
from operational.doctrine.model import SEED_DOCTRINE
from stavka.match.difficulty import ADAPTIVE, difficulty_named
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.plugins.loader import STAFFS

OFFLINE = "offline"
MAX_STAFFS = 20
_FORMS = (OFFLINE, "model:NAME", "model:NAME@URL", "doctrine:NAME")
_NO_STAFF: dict[str, Any] = dict.fromkeys(("model", "api_base", "staff", "doctrine", "memory"))
_MEMORY_SUFFIX = re.compile(r"\s*\+\s*memory$", re.IGNORECASE)


@dataclass(frozen=True)
class Entrant:
    template: Match
    """The options that all its matches share."""
    staff: str = ""
    """Its name in a ladder that compares staffs. A server's address is left out, because it may contain a key."""
    baseline: bool = False
    """Whether it plays with the config that `--compare` names."""

    def label(self, result: MatchResult) -> MatchResult:
        """The result, marked as this entrant's."""
        return result.model_copy(update={"staff": self.staff, "baseline": self.baseline})


def staff_entrants(names: Sequence[str], template: Match) -> list[Entrant]:
    """The entrants for `--staffs`: the offline staff, the frozen doctrines, and then the rest.

    A model, staff or doctrine that the template itself names takes part too.
    """
    if difficulty_named(template.difficulty) == ADAPTIVE:
        raise InputError(
            "--staffs needs a fixed --difficulty. The adaptive level changes after every match, so the staffs would "
            "not play on equal terms."
        )
    template.load_config()  # Runs the plugins, which register their staffs.
    own = [f"model:{template.model}"] * bool(template.model) + [str(template.staff)] * bool(template.staff)
    own += [f"doctrine:{template.doctrine}"] * bool(template.doctrine)
    common = template.but(**_NO_STAFF)
    given = [_parse(one, common, template.api_base) for one in (*names, *own) if not _MEMORY_SUFFIX.search(one)]
    remembering = [_MEMORY_SUFFIX.sub("", one) for one in names if _MEMORY_SUFFIX.search(one)]
    given += _with_memory(remembering, common, template)
    if template.api_base and not any(one.template.api_base == template.api_base for one in given):
        raise InputError("--api-base applies to a model:NAME in --staffs without an @URL, and there is none.")
    frozen = [one for one in given if one.template.doctrine] or [
        _parse(f"doctrine:{template.opening or SEED_DOCTRINE.name}", common, None)
    ]
    distinct: dict[str, Entrant] = {}
    for one in (Entrant(common, OFFLINE), *frozen, *given):
        loaded = one.template.loaded()
        same_name = sum(re.sub(r" \(\d+\)$", "", other.staff) == one.staff for other in distinct.values())
        name = f"{one.staff} ({same_name + 1})" if same_name else one.staff
        distinct.setdefault(loaded.fingerprint(), Entrant(loaded, name))
    if len(distinct) > MAX_STAFFS:
        raise InputError(f"That makes {len(distinct)} staffs. One run can compare at most {MAX_STAFFS}.")
    return list(distinct.values())


def _with_memory(names: Sequence[str], common: Match, template: Match) -> list[Entrant]:
    """The one staff that uses `--memory`, if that is given. Two would learn from each other's matches."""
    if names and not template.memory:
        raise InputError("A staff with +memory needs --memory FILE.")
    if len(names) > 1:
        raise InputError("Only one staff can have +memory. Run the others in turn, with the same --out.")
    if not template.memory:
        return []
    plain = _parse(names[0] if names else OFFLINE, common, template.api_base)
    return [Entrant(plain.template.but(memory=template.memory), f"{plain.staff}+memory")]


def _parse(written: str, common: Match, api_base: str | None) -> Entrant:
    kind, _, detail = (part.strip() for part in written.partition(":"))
    if spelling(kind) == "doctrine" and detail:
        return Entrant(common.but(doctrine=detail, opening=None, directive="", say=()), f"doctrine:{detail}")
    if spelling(kind) == "model" and detail:
        name, *address = re.split(r"\s*@\s*(?=\w+://|[\w.-]+:\d+(?:/|$))", detail, maxsplit=1)
        if name:
            return Entrant(common.but(model=name, api_base=address[0] if address else api_base), f"model:{name}")
    for name in STAFFS:
        if spelling(name) == spelling(written):
            return Entrant(common.but(staff=name), name)
    if spelling(written) == OFFLINE:
        return Entrant(common, OFFLINE)
    shown = written.partition("@")[0][:80]
    raise InputError(
        f"Unknown staff {shown!r}. {suggestion(shown, (*_FORMS, *STAFFS))} "
        "Write a model as model:NAME. For a plugin's staff, also give its file with --plugin."
    )
