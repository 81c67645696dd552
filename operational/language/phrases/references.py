"""Words for orders that stand: "order 3", "the raid on their ore", "the ban on aircraft", or "that"."""

from dataclasses import dataclass

from operational.language.phrases.fields import require
from operational.language.phrases.places import Place
from operational.language.phrases.vocabulary import Noun


@dataclass(frozen=True)
class Reference:
    """With nothing set, it means the latest order."""

    ids: tuple[int, ...] = ()
    deed: str = ""
    names: tuple[str, ...] = ()
    place: str = ""


LATEST = Reference()


def reference(
    number: tuple[float, ...] = (),
    ordinal: tuple[float, ...] = (),
    deed: str = "",
    noun: tuple[Noun, ...] = (),
    limit: bool = False,
    compass: str = "",
    place: Place | None = None,
    owner: str = "",
    toward: str = "",
) -> Reference:
    require(owner != "their")
    return Reference(
        ids=tuple(map(int, number + ordinal)),
        deed=deed or ("limit" if noun or limit else ""),
        names=tuple(one.name for one in noun),
        place=place.anchor if place else compass,
    )
