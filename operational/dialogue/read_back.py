"""The reply to a line. It is built from what changed in the doctrine, so it cannot claim what was not done."""

from collections.abc import Collection, Iterator

from operational.doctrine.model import Doctrine
from operational.doctrine.orders import StandingOrder
from operational.order_log import meaning_of
from operational.staff.base import Advice

_MOST_LEANINGS = 5


def read_back(old: Doctrine, new: Doctrine, advice: Advice, ended: Collection[int] = ()) -> str:
    """Describe what a line changed. `ended` holds the ids of finished orders, which are not reported as withdrawn."""
    before, after = {order.id: order for order in old.orders}, {order.id for order in new.orders}
    given = [order for order in new.orders if order.id not in before and order.by != "staff"]
    gone = [order for order in old.orders if order.id not in after and order.id not in ended]
    repeated = set(map(meaning_of, given)) & set(map(meaning_of, gone))
    groups = {
        "Understood": [order for order in given if meaning_of(order) not in repeated],
        "Understood, as before": [order for order in given if meaning_of(order) in repeated],
        "Changed": [order for order in new.orders if before.get(order.id, order) != order],
        "Withdrawn": [order for order in gone if meaning_of(order) not in repeated],
        "The staff adds": [order for order in new.orders if order.id not in before and order.by == "staff"],
    }
    parts = [f"{title}: {_listed(orders)}." for title, orders in groups.items() if orders]
    # A model's notes list the corrections made to its reply.
    if (leanings := list(_leanings(old, new))) and (advice.call or not advice.notes):
        more = f", and {len(leanings) - _MOST_LEANINGS} more" if len(leanings) > _MOST_LEANINGS else ""
        parts.append(f"The doctrine is now {new.name}: {', '.join(leanings[:_MOST_LEANINGS])}{more}.")
    changed = bool(parts or leanings)
    parts += advice.notes
    if advice.unread:
        quoted = ", ".join(f'"{words}"' for words in advice.unread)
        parts.append(f"Not understood{', so ignored' if changed else ''}: {quoted}.")
    return " ".join(parts if changed else filter(None, [*parts, "Nothing changes.", advice.offer]))


def _listed(orders: list[StandingOrder]) -> str:
    return "; ".join(f"{meaning_of(order)} (order {order.id})" for order in orders)


def _leanings(old: Doctrine, new: Doctrine) -> Iterator[str]:
    """Describe the changes to the leanings, the largest first."""
    changes = {key: value for key, value in new.differences(old).items() if key != "orders"}
    moves = {key: value - getattr(old, key) for key, value in changes.items() if isinstance(value, float)}
    for key in sorted(changes, key=lambda key: -abs(moves.get(key, 0))):
        name = key.removesuffix("_priority").removesuffix("_weight").replace("_", " ")
        yield f"{name} {'changed' if key not in moves else 'up' if moves[key] > 0 else 'down'}"
