"""The base's chores: new units' stance, repairs and rally points."""

from battlefield.arrays import cell_of
from bridge.commands import RepairBuilding, SetRally, SetStance
from bridge.rules import Cell
from strategic.base.context import Base
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Progress, done_if

_UNITS_PER_COMMAND = 10  # While orders are rationed, this many new fighters get their stance in one command.
_REPAIR_RESERVE_CREDITS = 50  # With less money, a repair would stall at once.
_REPAIR_TICKS, _UNTOLD_REPAIR_TICKS = 60, 3000
"""The repair command is a toggle.

It is repeated only once it would have shown in a state or, in a game that never shows it, once the repair would be
over.
"""


class _Known(set[int]):
    """The ids of all that we have had."""


class _AwaitingStance(list[int]):
    """New fighters who have yet to be given their stance."""


class _Repairs(dict[int, int]):
    """By wounded building, when its repair was ordered."""


class _Rallies(dict[int, Cell]):
    """By barracks, its rally point."""


def register_new_actors(base: Base) -> Progress:
    """Count what was built or captured, and stop new units from wandering after whatever they see."""
    field, known = base.field, base.notes(_Known)
    if known.issuperset(field.everyone.ids):
        return done_if(False)
    new = field.everyone[[row for row, actor in enumerate(field.everyone.ids) if actor not in known]]
    types = [field.catalogue.types[kind] for kind in new.kind] if known else []
    base.production.note_delivered(one.name for one in types if one.queue or one.capturable_as == ["building"])
    known.update(new.ids)
    fighters = base.notes(_AwaitingStance)
    fighters += new.having(field.catalogue.fighter).ids
    if len(fighters) < (_UNITS_PER_COMMAND if base.orders.scarce else 1):
        return done_if(False)
    if living := tuple(unit for unit in fighters if unit in field.row):
        base.orders.send(SetStance(actor_ids=living, stance="defend"))
    fighters.clear()
    return done_if(living)


def _may_repair(base: Base, kind: int) -> bool:
    """The game does not say what a repair will cost, so the income fund must be able to spare the building's price."""
    actor, income = base.field.catalogue.types[kind], base.production.income
    return "self_repair" in actor.abilities and (not income.plan or actor.cost + income.shortfall <= 0)


def repair_buildings(base: Base) -> Progress:
    field, ordered, health, acted = base.field, base.notes(_Repairs), base.config.construction.repair_health, False
    wait = _REPAIR_TICKS if field.hello.protocol else _UNTOLD_REPAIR_TICKS
    for building in field.state.buildings:
        if building.hp == building.max_hp:
            ordered.pop(building.id, None)
        elif (
            building.hp < health * building.max_hp and not building.repairing and field.money > _REPAIR_RESERVE_CREDITS
        ):
            kind = field.catalogue.kind.get(building.type)
            if kind is not None and _may_repair(base, kind) and field.tick - ordered.get(building.id, NEVER) >= wait:
                ordered[building.id], acted = field.tick, True
                base.orders.send(RepairBuilding(actor_id=building.id))
    return done_if(acted)


def set_rally_points(base: Base) -> Progress:
    field, rallies, (x, y) = base.field, base.notes(_Rallies), cell_of(base.assessment.rally)
    if moved := [
        one for one in field.buildings.having(field.catalogue.of("barracks")).ids if rallies.get(one) != (x, y)
    ]:
        rallies |= dict.fromkeys(moved, (x, y))
        base.orders.send(SetRally(actor_ids=tuple(moved), x=x, y=y))
    return done_if(moved)
