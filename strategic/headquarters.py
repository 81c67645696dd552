"""Runs the strategic layer for one step: muster, the base tree, each squad's tree, then the orders."""

import logging
import traceback

import numpy as np

from battlefield.actors import SEEN
from battlefield.arrays import gaps
from bridge.commands import Command, SetStance
from strategic.compiler import Plan
from strategic.missions import MISSIONS
from strategic.post import Post, Request
from strategic.squad import Squad
from strategic.tree import Tree

log = logging.getLogger(__name__)

_KEPT_FAULTS = 100


class Headquarters:
    def __init__(self, post: Post, plan: Plan) -> None:
        self.post = post
        self.faults: list[str] = []
        """The traceback of each error in a squad's tree."""
        self._known: set[int] = set()
        self._requests: dict[str, list[Request]] = {}
        self.adopt(plan)

    def adopt(self, plan: Plan) -> None:
        """Swap the trees. Squads, their orders and the queues stay as they are."""
        self.plan, self.post.brief = plan, plan.brief
        self._missions = sorted(MISSIONS.values(), key=lambda mission: mission.rank)
        self._open = {mission.name for mission in plan.missions}
        self.base = Tree(plan.base(), self.post)
        self.post.marks.pop("survey", None)
        for squad in self.post.roster.squads:
            squad.tree = None

    def step(self) -> list[Command]:
        post, attention = self.post, self.post.config.attention
        post.works.note_refusals()
        post.roster.call_roll()
        if not post.due("decision", attention.ticks_between_decisions):
            return []
        if post.due("muster", attention.quiet_ticks):
            self._muster()
        if post.due("base", attention.base_ticks):
            self.base.tick()
        engaged = self._engaged()
        for squad in list(post.roster.squads):
            if (squad in engaged or post.field.tick - squad.ticked >= attention.quiet_ticks) and len(squad.units):
                self._run(squad)
        return post.orders.flush(attention)

    def _muster(self) -> None:
        post = self.post
        self._greet_newcomers()
        post.situation.renew()
        if post.due("objectives", 96):
            post.objectives.renew()
        for mission in self._missions:
            if post.due(f"recruit {mission.name}", mission.every):
                post.requests = []
                if mission.name in self._open or (mission.adopts and post.field.count(*mission.adopts)):
                    mission.recruit(post)
                self._requests[mission.name] = post.requests
        post.requests = [request for requests in self._requests.values() for request in requests]

    def _greet_newcomers(self) -> None:
        """Count what was built or captured, and stop new units from wandering after whatever they see."""
        post, field = self.post, self.post.field
        new = field.everyone[[row for row, actor in enumerate(field.everyone.ids) if actor not in self._known]]
        if self._known:
            types = (field.catalogue.types[kind] for kind in new.kind)
            post.tally.built.update(actor.name for actor in types if actor.queue or actor.capturable_as == ["building"])
        self._known.update(new.ids)
        if fighters := new.having(field.catalogue.armed & ~field.catalogue.fixed).ids:
            post.orders.send(SetStance(actor_ids=tuple(fighters), stance="defend"))

    def _engaged(self) -> set[Squad]:
        """The squads with an enemy near that is worth a look at every state."""
        field, owner = self.post.field, self.post.roster.owner
        enemies = field.enemies
        live = enemies.pos[(enemies.column(SEEN) == field.tick) & field.catalogue.armed[enemies.kind]]
        if not len(live):
            return set()
        near = gaps(field.units.pos, live).min(axis=1) < self.post.tactics.contact.radius
        return {owner[unit] for unit in field.units.id[np.flatnonzero(near)].tolist() if unit in owner}

    def _run(self, squad: Squad) -> None:
        try:
            squad.tree = squad.tree or Tree(self.plan.squad(squad.mission), squad)
            squad.tree.tick()
        except Exception:
            fault = traceback.format_exc()
            if fault not in self.faults:
                log.error("The tree of squad %s failed; the others fight on.\n%s", squad.name, fault)
            if len(self.faults) < _KEPT_FAULTS:
                self.faults.append(fault)
        squad.ticked = self.post.field.tick
