"""What a faction can come to build, and what it must build first."""

from collections.abc import Collection

from battlefield.catalogue import Catalogue
from battlefield.roles import EQUIVALENTS
from bridge.rules import ActorType


def _needs(actor: ActorType) -> list[str]:
    """Prerequisites, without the lobby's tech levels, which no building meets."""
    return [need.lstrip("~") for need in actor.prerequisites if "techlevel" not in need]


class TechTree:
    def __init__(self, catalogue: Catalogue, faction: str) -> None:
        self._catalogue = catalogue
        types = catalogue.types
        self._gives = [
            {
                gift.name
                for gift in actor.provides
                if not gift.requires and (not gift.factions or faction in gift.factions)
            }
            | {f"at:{product}" for product in actor.produces}
            for actor in types
        ]
        known = {kind for kind, role in enumerate(catalogue.role) if role == "yard"}
        while True:
            met = self._met(known)
            more = {kind for kind, actor in enumerate(types) if actor.queue and not self._unmet(kind, met)} - known
            if not more:
                break
            known |= more
        self.possible = sorted(known, key=lambda kind: (types[kind].cost, types[kind].name))
        """Every kind that this faction can get, cheapest first."""
        self._by_role: dict[str, list[int]] = {}
        for kind in self.possible:
            self._by_role.setdefault(catalogue.role[kind], []).append(kind)

    def _met(self, owned: Collection[int]) -> set[str]:
        return set().union(*(self._gives[kind] for kind in owned))

    def _unmet(self, kind: int, met: set[str]) -> list[str]:
        actor = self._catalogue.types[kind]
        needs = [f"at:{actor.built_at}", *_needs(actor)]
        return [need for need in needs if (need[1:] in met if need.startswith("!") else need not in met)]

    def kinds(self, role: str) -> list[int]:
        """The faction's kinds in exactly this role, cheapest first."""
        return self._by_role.get(role, [])

    def nearest(self, role: str) -> int | None:
        """The faction's kind for a role, or for the nearest role that it has."""
        return next((kinds[0] for name in (role, *EQUIVALENTS.get(role, ())) if (kinds := self.kinds(name))), None)

    def next_step(self, kind: int, owned: Collection[int]) -> int | None:
        """The building to start now on the way to `kind`; None if it needs no more, or cannot be had."""
        met = self._met(owned)
        step = None
        for _ in self.possible:
            unmet = self._unmet(kind, met)
            if not unmet:
                break
            step = next((other for other in self.possible if unmet[0] in self._gives[other]), None)
            if step is None or self._catalogue.role[step] == "yard":
                return None
            kind = step
        return step
