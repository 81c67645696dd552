"""What the other modules here ask about an order."""

from operational.doctrine.names import overlap
from operational.doctrine.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder


def deed(order: StandingOrder | None) -> str:
    """A task's `do`, a posture's stance, or else the order's kind."""
    if isinstance(order, TaskOrder):
        return order.do
    return order.stance if isinstance(order, PostureOrder) else order.kind if order else ""


def names_in(order: StandingOrder) -> tuple[str, ...]:
    match order:
        case LimitOrder():
            return order.of
        case BuildOrder():
            return tuple(item.of for item in order.items)
        case PostureOrder():
            return order.first
        case TaskOrder():
            return (*order.who, *order.target)


def sells_what_is_wanted(orders: list[StandingOrder]) -> bool:
    """As in "sell the pillboxes, keep the one at the bridge". A sale cannot be undone, so the speaker is asked."""
    sold = [name for one in orders if deed(one) == "sell" for name in names_in(one)]
    wanting = [
        one for one in orders if deed(one) in ("build", "fortify") or (isinstance(one, LimitOrder) and one.at_least)
    ]
    return any(overlap(sold, names_in(one)) for one in wanting)


def sets_targets(order: StandingOrder) -> bool:
    return isinstance(order, PostureOrder) and bool(order.first)


def is_plain_attack(order: StandingOrder) -> bool:
    return isinstance(order, PostureOrder) and order.stance == "attack"


def goes_out(order: StandingOrder | None) -> bool:
    return deed(order) in ("attack", "press", "raid")


def holds_back(order: StandingOrder | None) -> bool:
    return deed(order) in ("hold", "come_home", "defend", "guard")


def can_end(order: StandingOrder) -> bool:
    """Whether it is ever done, so that another can come after it."""
    return (isinstance(order, BuildOrder | TaskOrder) and not holds_back(order)) or is_plain_attack(order)


def is_rule(order: StandingOrder) -> bool:
    """Whether it forbids or caps something, or says how to fight, and so has no reason to wait its turn."""
    if isinstance(order, LimitOrder):
        return not (order.at_least or order.least_share)
    return isinstance(order, PostureOrder) and not order.stance
