"""Describes in plain sentences what headquarters is doing and why, to answer questions in a match."""

from py_trees.common import Status

from groundwork.wording import with_article, with_count
from operational.reports import Explanation
from strategic.army.squad import Army
from strategic.base.production import Production
from strategic.base.wants import Verdict
from strategic.policy import branch_name
from strategic.trees.cause import Reading, spoken
from strategic.trees.nodes import Condition, Tree


def _army(army: Army, tree: Tree) -> list[str]:
    if restraint := army.policy.restraint:
        return [f"The army is kept in by {branch_name(restraint[1])}."]
    if army.assessment.geography.cut_off:
        return ["No land leads to the enemy, so the army waits to be shipped."]
    if out := army.roster.of("assault", "hunt"):
        size = sum(len(squad.members) for squad in out)
        return [f"The attack is under way, with {with_count(size, 'units')}."]
    if not army.roster.of("reserve"):
        return ["There are no troops in reserve to attack with."]
    stops = [
        Reading(node, node.value, node.threshold, False)
        for path, node in tree.nodes
        if isinstance(node, Condition) and node.status is Status.FAILURE and "/each reserve/" in path
    ]
    return [f"The army waits, as {spoken(*reading.plain())}." for reading in stops[:1]]


def _held_sentence(verdict: Verdict) -> str:
    sentence = f"{with_article(verdict.what)} is {verdict.state}, as {verdict.reason}."
    return sentence[0].upper() + sentence[1:]


def describe_status(army: Army, army_tree: Tree, production: Production) -> Explanation:
    field, regions = army.field, army.field.regions
    squads = []
    for squad in (squad for squad in army.roster.squads if len(squad.units)):
        region, doing = regions.all[regions.of_cell[field.land.index(squad.centre)]], squad.tree and squad.tree.doing
        squads.append(f"{squad.name.capitalize()}, {len(squad.members)} strong, in {region.name}: {doing or 'idle'}.")
    kinds = field.catalogue.kind
    building = [
        f"Building {with_article(field.catalogue.title(kinds[queue.items[0]]))}: {queue.current_progress}%."
        for queue in field.queues.values()
        if queue.items and queue.items[0] in kinds
    ]
    held = [verdict for verdict in production.verdicts if verdict.state in ("waiting", "refused")]
    building += {one.what: _held_sentence(one) for one in reversed(held)}.values()
    return Explanation(tuple(_army(army, army_tree)), tuple(squads), tuple(building))
