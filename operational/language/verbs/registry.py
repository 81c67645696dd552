"""The function for each verb, and for each verb after "don't"."""

from collections.abc import Callable

from operational.language.verbs.effects import Effect

Meaning = Callable[..., list[Effect]]
"""Its parameters are the fields that the verb can take. It may also ask for `verb`, `mood` and `timing`."""

VERBS: dict[str, Meaning] = {}
DENIALS: dict[str, Meaning] = {}


def verb(*names: str, table: dict[str, Meaning] = VERBS) -> Callable[[Meaning], Meaning]:
    def register(function: Meaning) -> Meaning:
        table.update(dict.fromkeys(names or [function.__name__], function))
        return function

    return register
