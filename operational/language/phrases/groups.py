"""Units and buildings, as a sentence names them. Each function builds the rule of its name in `orders.lark`."""

import itertools
from dataclasses import dataclass, replace

from operational.language.phrases.fields import require
from operational.language.phrases.vocabulary import Noun


@dataclass(frozen=True)
class Group:
    """Some units or buildings: "a dozen light tanks", "their harvesters", "half the army", "no more than 3 of them"."""

    nouns: tuple[Noun, ...] = ()
    """Empty for the army as a whole."""
    count: int | None = None
    share: float | None = None
    upper: float | None = None
    """The other end of a range that begins at the count or the share."""
    bound: str = ""
    degree: str = ""
    owner: str = ""
    definite: bool = False
    extra: bool = False
    """The count is of further ones: "another", "two more"."""
    ordinal: int = 0
    level: bool = False
    """The amount is one to reach or stay under: "harvesters to six"."""
    either: bool = False
    """Whether its nouns are joined by "or"."""
    excepted: tuple[Noun, ...] = ()
    keep: int = 0
    """How many are excepted: "all but one"."""
    army: str = ""
    """`all` or `rest`, in place of nouns."""
    pronoun: str = ""
    """`it` or `them`, or `elided` if only an amount is said. `discourse.mentions` fills in the nouns."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(noun.name for noun in self.nouns))

    @property
    def plural(self) -> bool:
        return any(noun.plural for noun in self.nouns)

    @property
    def fixed(self) -> bool:
        return bool(self.nouns) and all(noun.fixed for noun in self.nouns)

    @property
    def measured(self) -> bool:
        return self.count is not None or self.share is not None

    @property
    def troops(self) -> bool:
        return bool(self.nouns) and all(noun.kind == "troops" for noun in self.nouns)

    @property
    def plain(self) -> bool:
        """Whether it only names things."""
        return not (self.measured or self.degree or self.excepted or self.keep or self.ordinal)


Groups = tuple[Group, ...]


def share(number: float = 0, fraction: float = 0, upper: float = 100) -> float:
    require(number < upper or number == upper == 100)
    return fraction or round(number / upper, 6 if upper == 100 else 2)


def joined(noun: tuple[Noun, ...] = ()) -> tuple[Noun, ...]:
    return noun


def group(
    text: str,
    definite: bool,
    noun: tuple[Noun, ...] = (),
    joined: tuple[tuple[Noun, ...], ...] = (),
    army: str = "",
    them: str = "",
    ellipsis: Group | None = None,
    owner: str = "",
    article: str = "",
    number: float | None = None,
    share: float | None = None,
    upper: float | None = None,
    ordinal: float = 0,
    degree: str = "",
    bound: str = "",
    each: str = "",
    exception: Group | None = None,
    keep: float = 0,
    factor: str = "",
) -> Group:
    if ellipsis:
        return ellipsis
    nouns, words = tuple(dict.fromkeys(itertools.chain(noun, *joined))), text.split()
    extra = words[0] == "another" or (number is not None and degree == "more") or "new" in words[:2]
    require(not factor or not (definite or owner or any(one.plural for one in nouns)))
    number = float(factor) if factor else number
    number = 1 if number is None and (article or words[0] == "another") else number
    require(number is None or (number == int(number) and share is None))
    require(not (joined and number is not None and not (each or bound or "combined" in words)))
    require(not exception or (exception.nouns and exception.plain))
    return Group(
        nouns,
        None if number is None else int(number),
        share,
        upper,
        bound,
        "" if extra else degree,
        "" if owner == "that" else owner,
        definite or owner == "that" or words[0] in ("all", "every"),
        extra,
        int(ordinal),
        level=words[0] == "between" or ("total" in words and not bound),
        either="or" in words and len(nouns) > 1,
        excepted=exception.nouns if exception else (),
        keep=int(keep),
        army=army,
        pronoun=them or ("" if nouns or army else "elided"),
    )


def ellipsis(
    text: str, number: float | None = None, share: float | None = None, degree: str = "", bound: str = ""
) -> Group:
    require(degree in ("", "more"))
    degree = "some" if text.startswith("some") else "more" if text.endswith("more ") else degree
    return group(text, False, number=number, share=share, degree=degree, bound=bound)


def quota(
    text: str,
    noun: tuple[Noun, ...] = (),
    joined: tuple[tuple[Noun, ...], ...] = (),
    owner: str = "",
    number: float | None = None,
    share: float | None = None,
    bound: str = "",
) -> Group:
    """The amount follows the noun: "infantry at 15", "air under 20%"."""
    require(noun)
    bound = bound or ("at_most" if {"cap", "limit", "down"} & set(text.split()) else "")
    nouns = tuple(itertools.chain(noun, *joined))
    return replace(group(text, False, nouns, owner=owner, number=number, share=share, bound=bound), level=True)


def proportion(
    noun: tuple[Noun, ...] = (),
    joined: tuple[tuple[Noun, ...], ...] = (),
    share: float | None = None,
    number: float | None = None,
    upper: float | None = None,
    bound: str = "",
    text: str = "",
) -> Group:
    """ "40% of the budget on artillery", or after "a cap of", "12 on rocket soldiers"."""
    require(noun and (share is not None or (number and text.split()[1] in ("on", "for"))))
    nouns = tuple(itertools.chain(noun, *joined))
    return Group(nouns, int(number) if number else None, share, upper, bound, level=bool(number))


def rest_of_budget(noun: tuple[Noun, ...] = (), joined: tuple[tuple[Noun, ...], ...] = ()) -> Group:
    """ "The rest on artillery". `production` works out the share."""
    require(noun)
    return Group(tuple(itertools.chain(noun, *joined)), army="rest")


def adjacent_group(group: Group) -> Group:
    """ "10 tanks 5 artillery"."""
    require(group.nouns and group.measured)
    return group


def split(counted: tuple[Group, ...] = (), number: float = 0, upper: float = 0) -> tuple[Group, ...]:
    """ "60/40 tanks and rockets", "split evenly between infantry and vehicles"."""
    require(all(one.plain and len(one.nouns) == 1 for one in counted))
    require(not number or (number + upper == 100 and len(counted) == 2))
    parts = (number, upper) if number else [100 // len(counted)] * len(counted)
    return tuple(replace(one, share=part / 100) for one, part in zip(counted, parts, strict=True))


def side_what(what: Group) -> Group:
    """ "Mostly rifles with some rockets". With no amount, as in "tanks with the harvesters", "with" makes no list."""
    require(what.measured or what.degree)
    return what


def adjacent_what(what: Group) -> Group:
    """An item that follows another with no comma, as in "power rax ref" and "more rockets less rifles"."""
    require(what.nouns and not what.level and (what.measured or what.degree or (what.fixed and not what.plural)))
    return what
