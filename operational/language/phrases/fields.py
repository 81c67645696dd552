"""Fields are what the rules of `orders.lark` hand to the functions that give them a meaning."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Fields = tuple[tuple[str, Any], ...]
T = TypeVar("T")


class Refused(Exception):
    """The words parse, but make no order. The message, if there is one, tells the user why."""


class Unclear(Refused):
    """A word such as "it" refers to nothing, so the next best reading may be the one that was meant."""

    def __str__(self) -> str:
        return super().__str__() or "It is not clear what that refers to."


def require(condition: object, why: str = "") -> None:
    if not condition:
        raise Refused(why)


def values(fields: Fields, name: str) -> list[Any]:
    return [value for key, value in fields if key == name]


def without(fields: Fields, *names: str) -> Fields:
    return tuple(field for field in fields if field[0] not in names)


@cache
def parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(function).parameters)


def call(function: Callable[..., T], fields: Fields, /, **context: Any) -> T:
    """Gives a function the fields as its arguments, and whatever of `context` it has a parameter for.

    A parameter whose default is `()` takes every field of its name, and any other takes one. A parameter named `fields`
    takes them all as they are. Raises `Refused` for a field with no parameter, or a parameter with no field.
    """
    wanted, given = parameters(function), defaultdict(list)
    arguments = {name: value for name, value in context.items() if name in wanted}
    if "fields" in wanted:
        return function(fields, **arguments)
    for name, value in fields:
        given[name].append(value)
    for name, some in given.items():
        several = name in wanted and wanted[name].default == ()
        require(name in wanted and (several or all(one == some[0] and isinstance(one, str) for one in some[1:])))
        arguments[name] = tuple(some) if several else some[0]
    require(all(name in arguments or one.default is not one.empty for name, one in wanted.items()))
    return function(**arguments)
