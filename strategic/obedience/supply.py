"""Orders that are carried out by production: limits and build orders."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as default

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from groundwork.problems import InputError
from operational.doctrine import ARMY_ARMS, Doctrine
from operational.orders import BuildOrder, Item, LimitOrder, PostureOrder, StandingOrder
from operational.wording import many
from strategic.base.limits import named, troops
from strategic.base.mix import usual_mix
from strategic.base.queues import ORDER_TICKS
from strategic.brief import words_of
from strategic.obedience.desk import Docket
from strategic.tree import Progress
from strategic.wants import BEFORE_ALL, ORDERED, PROMPT, Batch, Want

_A_SHORT_LIST = 1500  # Ticks. A build order that is paid for and done this soon keeps every queue; a longer, its own.
_A_FEW = 3  # So many go before the economy's growth, which they hardly delay.


def kinds_of(field: Battlefield, *names: str) -> list[int]:
    """Those that our faction can come to build, cheapest first."""
    mask = named(field, *names)
    return [kind for kind in field.tech.possible if mask[kind] and field.catalogue.buildable[kind]]


def check_buildable(docket: Docket, names: Sequence[str]) -> None:
    """Raises `InputError` unless one of them can be had here."""
    field, catalogue, words = docket.field, docket.field.catalogue, many(names, either=True)
    if not (kinds := kinds_of(field, *names)):
        raise InputError(f"{field.hello.faction.title()} cannot build any {words}")
    if all(catalogue.of("naval", "shipyard")[kinds]) and not docket.post.situation.home_waters:
        raise InputError(f"there is no water near our base for any {words}")


def ask_for(docket: Docket, name: str, short: int | None, urgency: float = ORDERED, batch: Batch | None = None) -> None:
    """Want so many more of a name, or one more. Of several kinds, the one that the usual mix would take next."""
    field, brief, production, order = docket.field, docket.post.brief, docket.desk.production, docket.order
    if not (kinds := kinds_of(field, name)):
        return
    catalogue, coming = field.catalogue, production.queues.coming
    mix = {role: part for arm in ARMY_ARMS for role, part in usual_mix(brief, arm).items() if part}
    usual = {kind: mix[role] for role in mix if (kind := field.tech.nearest(role)) in kinds}
    parts = usual or dict.fromkeys([one for one in kinds if catalogue.armed[one]] or kinds, 1.0)
    parts = {kind: part for kind, part in parts.items() if not production.against(kind, brief)} or parts
    offered = [kind for kind in parts if production.queues.offered(kind)]
    main = min(parts, key=lambda kind: (-min(parts[kind], 1), catalogue.cost[kind]))
    kind = min(offered, key=lambda kind: (coming(kind) + 0.5) * catalogue.cost[kind] / parts[kind], default=main)
    if batch and catalogue.fixed[kind] and not catalogue.armed[kind]:
        kind = min(offered, key=lambda kind: catalogue.cost[kind], default=main)
    if short and short <= _A_FEW and offered and field.count("harvester"):
        urgency = max(urgency, PROMPT)
    account = "economy" if catalogue.of("harvester", "refinery", "mcv", "power")[kind] else "special"
    count = None if short is None else coming(kind) + short
    docket.desk.wants.state(Want(kind, count, urgency, words_of(order), account, True, bool(batch), order, batch))
    if short is None and not batch and main != kind:
        docket.desk.wants.state(Want(main, 0, urgency, words_of(order), account, order=order))


def hindrance(docket: Docket) -> str:
    """What production last said of its wants."""
    said = (one for one in docket.desk.production.verdicts if one.want.order == docket.order and one.reason)
    return next((f"{one.what}: {one.reason}" for one in said), "")


def keep_to_the_limit(docket: Docket) -> Progress:
    """Production refuses whatever would break it. This asks for what it lacks."""
    order, production, field = docket.order, docket.desk.production, docket.field
    assert isinstance(order, LimitOrder)
    limits = production.limits
    production.cancel_what_breaks(order, docket.began)
    short = (order.at_least or 0) - limits.count(limits.mask(order))
    own, total = limits.spent(order) or (0, 0)
    names = sorted(order.of, key=lambda name: float(limits.bought @ named(field, name)))
    if short > 0:
        ask_for(docket, next(name for name in names if kinds_of(field, name)), short)
    for name in names if order.least_share and own <= order.least_share * total + 1 else ():
        if troops(field)[kinds_of(field, name)].all():
            ask_for(docket, name, None)
    return docket.report("under_way", hindrance(docket))


@dataclass
class _Steps:
    batches: list[Batch] = default(default_factory=list)
    done: int = 0


def _delivered(docket: Docket, batch: Batch) -> bool:
    if batch.started < batch.size or not batch.last:
        return False
    actor, field = docket.field.catalogue.types[batch.last[0]], docket.field
    queue = field.queues.get(actor.queue)
    return field.tick - batch.last[1] >= ORDER_TICKS and not (queue and actor.name in queue.items)


def _starves_the_base(docket: Docket, next_kind: int) -> bool:
    """Whether, with no income, it would spend the money that the first refinery needs."""
    field, catalogue = docket.field, docket.field.catalogue
    needed = [kind for role in ("refinery", "power") if (kind := field.tech.nearest(role)) is not None]
    if field.count("refinery") or catalogue.of("refinery", "power")[next_kind] or not field.ore_fields:
        return False
    return bool(catalogue.cost[needed].sum() <= field.money < catalogue.cost[[*needed, next_kind]].sum())


def _clear_the_queue(docket: Docket, kind: int) -> None:
    """What the base has only just begun makes way, and is refunded."""
    queues = docket.desk.production.queues
    other = queues.barely_begun_by_the_base(docket.field.catalogue.types[kind].queue)
    if other is not None and other != kind and queues.offered(kind):
        queues.cancel(other)


def build(docket: Docket, items: Sequence[Item], near: complex | None = None) -> Progress:
    """Each step is finished before the next begins."""
    field, steps = docket.field, docket.notes(_Steps)
    steps.batches = steps.batches or [Batch(item.count, near) for item in items]
    while steps.done < len(items) and _delivered(docket, steps.batches[steps.done]):
        steps.done += 1
    if steps.done == len(items):
        return docket.report("done")
    item, batch = items[steps.done], steps.batches[steps.done]
    left = [(kinds_of(field, one.of)[0], its.size - its.started) for one, its in zip(items, steps.batches, strict=True)]
    left, types = left[steps.done :], field.catalogue.types
    if batch.started < batch.size and _starves_the_base(docket, left[0][0]):
        return docket.report("waiting", "a refinery to pay for the rest")
    paid = sum(types[kind].cost * count for kind, count in left) <= field.money
    short = sum(types[kind].build_ticks * count for kind, count in left) <= _A_SHORT_LIST
    ready = [types[kind].queue for kind, _ in left if docket.desk.production.queues.offered(kind)]
    refused = any(one.want.batch is batch and one.state == "refused" for one in docket.desk.production.verdicts)
    batch.reserves = frozenset(() if refused else field.queues if paid and short and field.count("yard") else ready)
    if not batch.started and not refused:
        _clear_the_queue(docket, left[0][0])
    ask_for(docket, item.of, None, BEFORE_ALL, batch)
    progress = f"{item.of.replace('_', ' ')}, {batch.started} of {batch.size} begun"
    return docket.report("waiting", hindrance(docket)) if refused else docket.report("under_way", progress)


def work_down_the_list(docket: Docket) -> Progress:
    assert isinstance(docket.order, BuildOrder)
    return build(docket, docket.order.items)


def bent(doctrine: Doctrine, active: Sequence[StandingOrder], field: Battlefield, gate: float) -> Doctrine:
    """The leanings that suit these orders: each arm's weight follows the limits, and an attack is made boldly."""
    weights = {arm: float(getattr(doctrine, f"{arm}_weight")) for arm in ARMY_ARMS}
    changes, army = {}, [kind for kind in field.tech.possible if troops(field)[kind]]
    for order in active:
        if isinstance(order, PostureOrder) and order.stance:
            changes["aggression"] = 1.0 if order.stance in ("attack", "press") else doctrine.aggression
        if not isinstance(order, LimitOrder):
            continue
        mask, arm_of = named(field, *order.of), {kind: ARMS[field.catalogue.arm[kind]] for kind in army}
        arms = {arm for kind, arm in arm_of.items() if mask[kind]}
        if order.at_most == 0 or order.most_share == 0:
            weights |= dict.fromkeys(arms - {arm for kind, arm in arm_of.items() if not mask[kind]}, 0.0)
        elif order.least_share and arms:
            rest = (1 - order.least_share) / (sum(weights.values()) or 1)
            weights = {arm: max(weight * rest, min(weight, gate) * bool(rest)) for arm, weight in weights.items()}
            weights |= {arm: min(1, max(gate, weights[arm] + order.least_share / len(arms))) for arm in arms}
    return doctrine.model_copy(update=changes | {f"{arm}_weight": weight for arm, weight in weights.items()})
