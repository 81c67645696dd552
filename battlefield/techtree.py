"""What a faction can come to build, and what it must build first."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from battlefield.catalogue import Catalogue
from battlefield.roles import EQUIVALENTS
from bridge.rules import ActorType

Plan = tuple[int, ...]
"""Kinds in an order in which they can be built."""
_KEPT_PLANS = 64
"""Sets of buildings, whose plans are remembered. A match passes through a few dozen."""


def _prerequisites(written: Iterable[str]) -> list[str]:
    """One that starts with `!` must be absent."""
    return [need.lstrip("~") for need in written]


def _every_tech_level(types: Iterable[ActorType]) -> set[str]:
    """Assumed where the game does not say what its lobby grants."""
    written = (
        need
        for actor in types
        for needs in (actor.prerequisites, *(p.requires for p in actor.provides))
        for need in needs
    )
    return {need.lstrip("~!") for need in written if "techlevel" in need}


def _provided(actor: ActorType, faction: str) -> list[tuple[str, list[str]]]:
    """Each prerequisite that it meets, with those that must be met for it to do so."""
    ours = (one for one in actor.provides if not one.factions or faction in one.factions)
    return [(one.name, _prerequisites(one.requires)) for one in ours] + [(f"at:{p}", []) for p in actor.produces]


def _holds(need: str, met: Collection[str]) -> bool:
    return need[1:] not in met if need.startswith("!") else need in met


class TechTree:
    def __init__(self, catalogue: Catalogue, faction: str, granted: Iterable[str] = ()) -> None:
        types = catalogue.types
        self._granted = set(granted) or _every_tech_level(types)
        self._cost = [actor.cost for actor in types]
        self._needs = [[f"at:{actor.built_at}", *_prerequisites(actor.prerequisites)] for actor in types]
        self._provides = {kind: provided for kind, actor in enumerate(types) if (provided := _provided(actor, faction))}
        yards = frozenset(kind for kind, role in enumerate(catalogue.role) if role == "yard")
        self._steps = [kind for kind in self._provides if types[kind].queue and kind not in yards]
        self._plans = lru_cache(_KEPT_PLANS)(self._plan_from)
        self._first_step = lru_cache(_KEPT_PLANS * len(types))(self._find_step)

        plans = {kind: self._way_to(kind, yards) for kind, actor in enumerate(types) if actor.queue}
        depth = {kind: len(plan) for kind, plan in plans.items() if plan is not None} | dict.fromkeys(yards, 0)
        self.possible = sorted(depth, key=lambda kind: (types[kind].cost, depth[kind], types[kind].name))
        """Every kind that this faction can get: cheapest first, and of one price, the soonest to be had."""
        self._by_role: dict[str, list[int]] = {}
        for kind in self.possible:
            self._by_role.setdefault(catalogue.role[kind], []).append(kind)

    def kinds(self, role: str) -> list[int]:
        """The faction's kinds in exactly this role, cheapest first."""
        return self._by_role.get(role, [])

    def nearest(self, role: str) -> int | None:
        """The faction's kind for a role, or for the nearest role that it has."""
        return next((kinds[0] for name in (role, *EQUIVALENTS.get(role, ())) if (kinds := self.kinds(name))), None)

    def substitute(self, role: str) -> str | None:
        """The role that the faction builds in place of one that it lacks, if any."""
        return None if self.kinds(role) else next(filter(self.kinds, EQUIVALENTS.get(role, ())), None)

    def next_step(self, kind: int, owned: Collection[int]) -> int | None:
        """The building to start now on the way to `kind`; None if it needs no more, or cannot be had."""
        return self._first_step(kind, frozenset(self._provides.keys() & owned))

    def steps_to(self, kind: int, owned: Collection[int]) -> Plan:
        """All the buildings that `kind` still needs."""
        return self._way_to(kind, frozenset(self._provides.keys() & owned)) or ()

    def _find_step(self, kind: int, owned: frozenset[int]) -> int | None:
        return next(iter(self._way_to(kind, owned) or ()), None)

    def _way_to(self, kind: int, owned: frozenset[int]) -> Plan | None:
        return self._meeting(self._needs[kind], self._plans(owned), owned)

    def _met(self, kinds: Iterable[int]) -> set[str]:
        provided = [one for kind in kinds for one in self._provides.get(kind, ())]
        met = {name for name, requires in provided if not requires} | self._granted
        while more := {
            name for name, needs in provided if name not in met and all(_holds(need, met) for need in needs)
        }:
            met |= more
        return met

    def _meeting(self, needs: list[str], plans: dict[str, Plan], owned: frozenset[int]) -> Plan | None:
        """The plans for these needs, joined. None if one has no plan, or if the result has what must be absent."""
        wanted = [need for need in needs if not need.startswith("!")]
        if not all(need in plans for need in wanted):
            return None
        plan = tuple(dict.fromkeys(step for need in wanted for step in plans[need]))
        if len(wanted) < len(needs):
            met = self._met((*owned, *plan))
            return plan if all(_holds(need, met) for need in needs) else None
        return plan

    def _plan_from(self, owned: frozenset[int]) -> dict[str, Plan]:
        """The cheapest plan for each prerequisite. Plans grow forward from what is owned, so none can loop."""
        plans: dict[str, Plan] = dict.fromkeys(self._met(owned), ())
        improved = True
        while improved:
            improved = False
            for kind in sorted({*self._steps, *owned} & self._provides.keys()):
                before = () if kind in owned else self._meeting(self._needs[kind], plans, owned)
                if before is None:
                    continue
                for name, requires in self._provides[kind]:
                    if (extra := self._meeting(requires, plans, owned)) is None:
                        continue
                    plan = tuple(step for step in dict.fromkeys((*before, kind, *extra)) if step not in owned)
                    if name not in plans or self._price(plan) < self._price(plans[name]):
                        plans[name], improved = plan, True
        return plans

    def _price(self, plan: Plan) -> tuple[int, int]:
        return sum(self._cost[step] for step in plan), len(plan)
