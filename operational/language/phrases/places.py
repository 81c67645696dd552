"""Places, as a sentence names them. Each function builds the rule of its name in `orders.lark`."""

from dataclasses import dataclass, field, replace

from operational.doctrine.orders import AVENUES
from operational.language.phrases.fields import require

SAME_FEATURE = "one"
"""In "the south one", until the feature that was last named takes its place."""
_BASES = {
    "": "our_base",
    "our": "our_base",
    "my": "my_base",
    "their": "enemy_base",
    "ally": "ally_base",
    "that": "there",
}


@dataclass(frozen=True)
class Place:
    anchor: str = ""
    """As in an order; or `my_base`, whose meaning depends on the speaker; `there`; or `map`, for anywhere."""
    feature: str = ""
    rough: bool = False
    """The words say more than an order can, as in "behind their base"."""
    theirs: bool = field(default=False, compare=False)
    unowned: bool = field(default=False, compare=False)
    """Whether it is just "the base", which is ours unless the verb attacks it."""
    compass: bool = field(default=False, compare=False)
    """Whether its anchor was said as in "the north" or "the north bridge"."""

    @property
    def avenue(self) -> str:
        return self.anchor if self.anchor in AVENUES and not self.feature else ""

    @property
    def name(self) -> str:
        """As an order writes it."""
        anchor = {"left": "west", "right": "east", "middle": "centre", "map": ""}.get(self.anchor, self.anchor)
        return f"{self.feature} near {anchor or 'our_base'}" if self.feature else anchor

    @property
    def hostile(self) -> bool:
        return self.theirs or self.anchor == "enemy_base"

    @property
    def friendly(self) -> bool:
        return self.name in ("our_base", "my_base", "ally_base", "expansion")


Places = tuple[Place, ...]
HOME = (Place("our_base"),)
ENEMY_BASE = (Place("enemy_base"),)
THEIR_ORE = (Place("enemy_base", "ore"),)


def place(
    owner: str = "",
    compass: str = "",
    letter: str = "",
    site: str = "",
    feature: str = "",
    same: bool = False,
    near: Place | None = None,
    article: str = "",
) -> Place:
    """ "The north", "their base", "the south bridge", "the ore near the enemy base"."""
    require(not near or not (near.feature or near.anchor == "map"))
    anchor = near.anchor if near else f"{compass}-{letter}" if letter else compass
    theirs = owner == "their"
    if feature or same:
        return Place(
            anchor or _BASES[owner] * bool(owner), feature or SAME_FEATURE, theirs=theirs, compass=bool(compass)
        )
    if site == "expansion":
        return Place(anchor or "enemy_base", "ore", theirs=theirs) if anchor or theirs else Place(site)
    if site in ("beacon", "map"):
        require(not anchor)
        return Place(site)
    if site and not (anchor and owner in ("", "their")):
        return Place(_BASES[owner], rough=bool(anchor), unowned=site == "base" and not owner)
    return Place(anchor, rough=owner in ("our", "my", "ally"), theirs=theirs, compass=True)


def named_place(cell: str = "", there: str = "", ally: str = "") -> Place:
    return Place(cell.replace(" ", "") or ("there" if there else "ally_base"))


def rough_place(near: Place, roughly: str = "", feature: str = "") -> Place:
    """ "Behind their base", "the ore by the north bridge"."""
    require(roughly or near.feature)
    outside = roughly == "outside" and near.name.endswith("_base") and not near.feature
    return Place(near.anchor, feature or ("choke" if outside else near.feature), rough=True)


def our_base() -> Place:
    return HOME[0]


def where(place: Places = ()) -> Places:
    """In "the north and south bridges", both are bridges."""
    shared = place[-1].feature if place and place[-1].compass else ""
    places = (replace(one, feature=one.feature or shared) if one.compass else one for one in place)
    return tuple(dict.fromkeys(places))


def pointed_where(place: Place) -> Places:
    """ "There" and "here" need no preposition."""
    require(place.name in ("there", "beacon"))
    return (place,)


def via(text: str, place: Places = (), flanks: str = "") -> Places:
    """ "Down the middle" is a way, and "down south" a place."""
    first, second, *_ = text.split()
    may_be_a_place = first in ("on", "up", "down", "over") and second not in ("from", "through", "via")
    require(not may_be_a_place or all(one.avenue for one in place))
    return (Place("left"), Place("right")) if flanks else place
