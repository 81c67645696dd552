"""The orders that stand while a line is read."""

from collections.abc import Iterable
from contextlib import suppress

from operational.doctrine.names import besides, covers, overlap
from operational.doctrine.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, parts_of
from operational.language.discourse.context import Context
from operational.language.discourse.traits import deed, names_in
from operational.language.phrases.fields import Refused, require
from operational.language.phrases.places import Place
from operational.language.phrases.references import Reference
from operational.language.verbs.effects import changed

NO_SUCH_ORDER = "No such order stands."
_DEEDS = {
    "defend": ("defend", "guard", "come_home"),
    "attack": ("attack", "press"),
    "retreat": ("come_home", "hold"),
}
_MOST_TEXT = 300


class Orders:
    def __init__(self, context: Context) -> None:
        self.all = list(context.orders)
        self.previous: list[StandingOrder] = []
        """Those that the last clause of this line to give any gave."""
        self._context = context
        self._first_id = self._next_id = max([context.next_id, *(one.id + 1 for one in context.orders)])

    @property
    def own(self) -> list[StandingOrder]:
        """The speaker's, and for the owner also the allies', oldest first."""
        givers = ("ally",) if self._context.from_ally else ("ally", "user")
        return sorted((one for one in self.all if one.by in givers), key=lambda one: one.id)

    @property
    def latest(self) -> StandingOrder | None:
        return next(reversed(self.own), None)

    def is_new(self, order: StandingOrder) -> bool:
        return order.id >= self._first_id

    def is_live(self, order: StandingOrder) -> bool:
        return order.id not in self._context.ended

    def waits(self, order: StandingOrder) -> bool:
        return bool(order.when or order.after) and order.id not in self._context.begun

    def matching(self, reference: Reference) -> list[StandingOrder]:
        """The orders that these words could mean, oldest first."""
        return [order for order in (self.all if reference.ids else self.own) if _matches(reference, order)]

    def of_last_line(self, orders: list[StandingOrder]) -> list[StandingOrder]:
        """Those among these that were given together with the last."""
        last = orders[-1] if orders else None
        return [one for one in orders if last and (one.text == last.text or self.is_new(one) or one.id == last.after)]

    def give(self, new: StandingOrder, text: str) -> StandingOrder:
        by = "ally" if self._context.from_ally else "user"
        self.all.append(new.model_copy(update={"id": self._next_id, "text": text[:_MOST_TEXT], "by": by}))
        self._next_id += 1
        return self.all[-1]

    def replace(self, old: StandingOrder, new: StandingOrder | None, text: str = "") -> None:
        """The new order keeps the old one's id, and its words along with these."""
        words = "; ".join(filter(None, (old.text, text)))[-_MOST_TEXT:]
        new = new and new.model_copy(update={"id": old.id, "by": old.by, "text": words})
        self.all, self.previous = (
            [kept for one in orders if (kept := new if one.id == old.id else one)]
            for orders in (self.all, self.previous)
        )

    def restore(self) -> None:
        """To how they were before the last line. The staff's own stay as they are."""
        require(self._context.before is not None, "There is nothing to take back.")
        earlier = [one for one in self._context.before or () if one.by != "staff"]
        self.all = [one for one in self.all if one.by == "staff"] + earlier

    def permit(self, names: tuple[str, ...]) -> None:
        """Lifts whatever forbids or caps these names, places or powers. With none, it lifts every limit."""
        for old in self.own:
            if isinstance(old, PostureOrder) and set(names) & {*old.keep_out, *old.hold_powers}:
                self.replace(old, without(old, names))
            elif isinstance(old, LimitOrder) and (not names or old.at_most is not None or old.most_share is not None):
                self.replace(old, without(old, names or old.of))
            elif isinstance(old, LimitOrder) and old.least_share == 1 and not covers(old.of, names):
                with suppress(Refused):
                    self.replace(old, changed(old, of=old.of + names))


def _matches(reference: Reference, order: StandingOrder) -> bool:
    places = [getattr(order, "where", ""), getattr(order, "via", ""), *getattr(order, "keep_out", ())]
    anchors = [Place(parts_of(place)[1]).name for place in places]
    return (
        (not reference.ids or order.id in reference.ids)
        and (not reference.deed or deed(order) in _DEEDS.get(reference.deed, [reference.deed]))
        and (not reference.names or overlap((*names_in(order), parts_of(places[0])[0]), reference.names))
        and (not reference.place or Place(reference.place).name in anchors)
    )


def without(old: StandingOrder, parts: Iterable[str]) -> StandingOrder | None:
    """What is left of an order's lists, less these names, places or powers. A task goes as a whole."""
    parts = tuple(parts)
    match old:
        case BuildOrder():
            items = [item for item in old.items if not overlap([item.of], parts)]
            return changed(old, items=items) if items else None
        case LimitOrder() if overlap(old.of, parts):
            rest = besides(old.of, (*parts, *("harvester", "mcv") * ("vehicle" in old.of)))
            return changed(old, of=rest) if rest else None
        case LimitOrder():
            return old
        case PostureOrder():
            lists = {key: [one for one in getattr(old, key) if one not in parts] for key in ("keep_out", "hold_powers")}
            lists["first"] = list(besides(old.first, parts))
            return changed(old, **lists) if any(lists.values()) or old.stance or old.odds is not None else None
    return None
