"""Warns when one of the user's orders seems to be losing the match. The order is still obeyed."""

from collections.abc import Iterator

from operational.doctrine.names import overlap
from operational.doctrine.orders import PostureOrder, StandingOrder
from operational.doctrine.wording import describe
from operational.staff.offline.remedies import Evidence


def order_warning(case: Evidence) -> str:
    """Return a warning about an order, if any. Its opening words name the order, so each order is warned about once."""
    for order, reason in _harmful_orders(case):
        stands = f"It stands until you withdraw it ({describe(order)})."
        return f"The staff advises against order {order.id}: {reason}. {stands}"
    return ""


def _harmful_orders(case: Evidence) -> Iterator[tuple[StandingOrder, str]]:
    briefing, situation = case.briefing, case.situation
    for event in briefing.happened("countered") if case.losing else ():
        for order in case.limits:
            if (order.least_share or 0) >= 0.5 and overlap(order.of, [event.subject], briefing.map_types):
                yield order, f"the enemy is countering our {event.subject} arm"
    for event in briefing.happened("need"):
        for limit in case.ruling_out(event.subject) if event.subject in ("air", "naval") else ():
            yield limit, f"only the {event.subject} arm can reach the enemy"
    under_way = {report.id for report in briefing.reports if report.status == "under_way"}
    postures = [
        one
        for one in case.doctrine.orders
        if isinstance(one, PostureOrder) and one.by != "staff" and one.id in under_way
    ]
    strong = sum(situation.army.values()) >= max(case.config.passive_army, situation.enemy_army)
    for posture in reversed(postures):
        if posture.stance in ("hold", "come_home") and not posture.until:
            if strong and situation.tick >= case.config.passive_tick:
                yield posture, "a strong army stands idle while the enemy grows"
        elif (posture.stance == "press" or posture.odds == 0) and case.losing and briefing.happened("army_devastated"):
            yield posture, "the army is being thrown away at bad odds"
