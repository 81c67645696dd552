"""The orders of a doctrine. They are data: nothing in one is ever evaluated."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from groundwork.problems import spelling
from operational.doctrine.names import name_for, unchecked_name

MOST_ORDERS = 24
MOST_COMPARISONS = 4
"""The most comparisons in one condition. Conditions do not nest."""
MOST_NAMES = 12
MOST_COUNT = 500

FEATURES = ("ore", "derrick", "bridge", "choke")
BASES = ("our_base", "enemy_base", "ally_base")
AVENUES = ("left", "middle", "right")
"""Routes to a goal, as seen from our base facing it."""
TASKS = ("attack", "raid", "defend", "guard", "scout", "capture", "gather", "expand", "fortify", "sell", "power")
POWERS = ("nuke", "airstrike", "recon", "paratroopers", "shield", "chronoshift")


def parts_of(place: str) -> tuple[str, str]:
    """Split a place such as "ore near west" into its feature, which may be empty, and the place that it is near."""
    feature, near, anchor = place.partition(" near ")
    return (feature, anchor) if near else (place, "our_base") if place in FEATURES else ("", place)


def _place(written: str) -> str:
    feature, anchor = parts_of(" ".join(written.casefold().split()))
    if feature and feature not in FEATURES:
        raise ValueError(f"the word before 'near' must be one of {', '.join(FEATURES)}")
    if cell := re.fullmatch(r"(\d{1,4}) ?[, ] ?(\d{1,4})", anchor):
        anchor = f"{cell[1]},{cell[2]}"
    elif (anchor := spelling(anchor)) not in BASES:
        anchor = anchor.replace("_", "-").replace("center", "centre")
    return f"{feature} near {anchor}" if feature else anchor


def _name(written: str, info: ValidationInfo, also: tuple[str, ...] = ()) -> str:
    """Resolve a name. The validation context holds the map's own names; without a context, unknown names are kept."""
    return unchecked_name(written, also) if info.context is None else name_for(written, (*also, *info.context))


def _listed(names: Any) -> Any:
    return [name for name in names.split(",") if name.strip()] if isinstance(names, str) else names or ()


_Spelt = BeforeValidator(lambda name: spelling(name) if isinstance(name, str) else name)
_Word = Annotated[str, Field(min_length=1, max_length=40)]
Name = Annotated[_Word, AfterValidator(lambda written, info: _name(written, info))]
"""A role, an arm, a group or a type of actor: see `battlefield.vocabulary`. The game's own names are read too.
Any other may be a map's own unit, so it is kept until `library.check_names` knows the rules."""
Target = Annotated[_Word, AfterValidator(lambda written, info: _name(written, info, POWERS))]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed), Field(max_length=MOST_NAMES)]
Place = Annotated[str, Field(max_length=80), AfterValidator(_place)]
"""`our_base`, `enemy_base`, `ally_base`, `expansion` (our newest), `beacon`, a region or a point of the compass, or
`X,Y`; or the ore, derrick, bridge or choke nearest to one of those, as in `derrick near west`."""
Power = Annotated[Literal["nuke", "airstrike", "recon", "paratroopers", "shield", "chronoshift"], _Spelt]
Giver = Literal["staff", "ally", "user"]
"""Who gave an order, from the lowest rank to the highest."""
Count = Annotated[int, Field(ge=0, le=MOST_COUNT)]
Share = Annotated[float, Field(ge=0, le=1)]


class Clause(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class Comparison(Clause):
    gauge: Annotated[
        Literal[
            "tick", "money", "odds", "intruders", "our_count", "our_value", "enemy_count", "enemy_value", "enemy_seen",
            "order_done", "order_failed",
        ],
        _Spelt,
    ]  # fmt: skip
    """What is measured.

    `enemy_seen` counts every enemy ever seen, and `enemy_count` those known at present. `odds` compares our army with
    all known enemies. `intruders` counts the enemies at our base. `order_done` and `order_failed` are 1 or 0.
    """
    of: Names = ()
    """What is counted or valued; by default the fighting units."""
    where: Place = ""
    """Where to count; by default anywhere."""
    order: int = Field(default=0, ge=0)
    """The id that `order_done` and `order_failed` ask about."""
    sign: Literal[">=", "<"] = ">="
    value: float = Field(default=1, ge=0, le=10_000_000)


class When(Clause):
    comparisons: tuple[Comparison, ...] = Field(min_length=1, max_length=MOST_COMPARISONS)
    any: bool = False
    """Whether one true comparison is enough. Otherwise all must be true."""


class BaseOrder(Clause):
    """What every order has. It waits for `after` and `when`, and is then under way until it ends or `until` holds."""

    id: int = Field(default=0, ge=0, le=1_000_000)
    """If 0, the next free id is assigned when the order is added to a doctrine."""
    text: str = Field(default="", max_length=300)
    """The words with which the order was given."""
    by: Giver = "user"
    when: When | None = None
    until: When | None = None
    after: int = Field(default=0, ge=0)
    """The id of an earlier order that must be done first."""


class LimitOrder(BaseOrder):
    """How many of some things to have, or their share of what is spent on the army. It stands until withdrawn."""

    kind: Literal["limit"] = "limit"
    of: Names = Field(min_length=1)
    at_least: Count | None = None
    at_most: Count | None = None
    least_share: Share | None = None
    """1 means that no other fighting unit is built."""
    most_share: Share | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(bound is None for bound in (self.at_least, self.at_most, self.least_share, self.most_share)):
            raise ValueError("a limit needs at_least, at_most, least_share or most_share")
        return self


class Item(Clause):
    of: Name
    count: int = Field(default=1, ge=1, le=MOST_COUNT)


class BuildOrder(BaseOrder):
    """Build these items in this order, with first call on money. Counts are in addition to what we have."""

    kind: Literal["build"] = "build"
    items: tuple[Annotated[Item, BeforeValidator(lambda it: {"of": it} if isinstance(it, str) else it)], ...] = Field(
        min_length=1, max_length=MOST_ORDERS
    )


class PostureOrder(BaseOrder):
    """How the whole army behaves. While an attack waits for its condition, the army does not go out."""

    kind: Literal["posture"] = "posture"
    stance: Annotated[Literal["", "attack", "press", "hold", "come_home"], _Spelt] = ""
    """`attack` sends the whole army once, and fails if it is beaten; `press` sends wave after wave.

    `hold` stops every squad where it is, and `come_home` brings them back. Under those two, no attack sets out.
    """
    odds: float | None = Field(default=None, ge=0, le=20)
    """Squads retreat below these odds; 0 never retreats."""
    first: Names = ()
    """What to shoot first."""
    keep_out: tuple[Place, ...] = Field(default=(), max_length=MOST_COMPARISONS)
    hold_powers: Annotated[tuple[Power, ...], BeforeValidator(_listed), Field(max_length=len(POWERS))] = ()
    """Support powers that are not used, unless a later order uses one."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.stance or self.odds is not None or self.first or self.keep_out or self.hold_powers):
            raise ValueError("a posture needs a stance, odds, first, keep_out or hold_powers")
        return self


class TaskOrder(BaseOrder):
    """A task for some units or for the base: who does what, where, and by which route."""

    kind: Literal["task"] = "task"
    do: Annotated[_Word, _Spelt]
    """One of `TASKS`, or the name of a plugin's mission."""
    who: Names = ()
    """The units that go. By default the ground army, or the usual units for a raid, scouting or a capture."""
    count: Count = 0
    """How many go, and missing ones are built. For `fortify` and `sell`, how many buildings. 0 is all, or the usual."""
    share: Share = 0
    """The share of the matching units that go, as an alternative to `count`."""
    where: Place = ""
    via: Place = ""
    """A place, or one of `AVENUES`."""
    target: Annotated[tuple[Target, ...], BeforeValidator(_listed), Field(max_length=MOST_NAMES)] = ()
    """What to attack first, guard, capture, fortify with or sell; or which of `POWERS` to use."""
    ride: bool = False
    """Whether infantry go in transports."""
    keep: Count = 0
    """For `sell`: how many of the buildings are left standing."""
    together_with: int = Field(default=0, ge=0)
    """The id of another task. The two are parts of one order, so they set out together."""


StandingOrder = Annotated[LimitOrder | BuildOrder | PostureOrder | TaskOrder, Field(discriminator="kind")]


def numbered(orders: tuple[StandingOrder, ...]) -> tuple[StandingOrder, ...]:
    """Give an id to each order that has none."""
    ids = [order.id for order in orders if order.id]
    if len(set(ids)) < len(ids):
        raise ValueError("two orders have the same id")
    fresh = iter(range(max(ids, default=0) + 1, max(ids, default=0) + 1 + len(orders)))
    return tuple(order if order.id else order.model_copy(update={"id": next(fresh)}) for order in orders)


def rank(order: StandingOrder) -> int:
    """The user outranks an ally, who outranks the staff."""
    return get_args(Giver).index(order.by)


def prerequisites(order: StandingOrder) -> set[int]:
    """The ids of the orders that this one waits for before it begins."""
    return {order.after, *(one.order for one in (order.when.comparisons if order.when else ()))} - {0}


def awaited_by(order: StandingOrder) -> set[int]:
    """The ids of the orders that this one's `after`, `when` or `until` refers to."""
    return prerequisites(order) | {one.order for one in (order.until.comparisons if order.until else ())} - {0}


def repointed(order: StandingOrder, ids: Mapping[int, int]) -> StandingOrder:
    """Return the order with its references to other orders renumbered by `ids`."""

    def moved(when: When | None) -> When | None:
        if when is None:
            return None
        comparisons = tuple(one.model_copy(update={"order": ids.get(one.order, one.order)}) for one in when.comparisons)
        return when.model_copy(update={"comparisons": comparisons})

    changes = {"after": ids.get(order.after, order.after), "when": moved(order.when), "until": moved(order.until)}
    if isinstance(order, TaskOrder):
        changes["together_with"] = ids.get(order.together_with, order.together_with)
    return order.model_copy(update=changes)
