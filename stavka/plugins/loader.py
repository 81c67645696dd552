"""Loads plugins: users' Python files that add score terms, missions and staffs."""

import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Self, TypeVar

from groundwork.problems import InputError
from stavka.util.import_check import name_conflicts

if TYPE_CHECKING:
    from operational.staff import Staff

NewStaff = TypeVar("NewStaff", bound="Callable[[], Staff]")

STAFFS: dict[str, "Callable[[], Staff]"] = {}


def staff(name: str) -> Callable[[NewStaff], NewStaff]:
    """Register a class, or a function without arguments, that makes the staff for `--staff NAME`."""

    def register(new_staff: NewStaff) -> NewStaff:
        STAFFS[name] = new_staff
        return new_staff

    return register


@dataclass(frozen=True)
class Plugin:
    """It carries its text, so that a worker on another machine runs the same code."""

    path: str
    source: str

    @classmethod
    def read(cls, path: Path | str) -> Self:
        try:
            return cls(str(path), decode_source(Path(path).read_bytes()))
        except (OSError, SyntaxError, UnicodeError) as error:
            raise InputError(f"Cannot read the plugin {path}: {error}") from None

    def load(self) -> None:
        """Run it, once a process."""
        name = f"stavka_plugin_{sha256(self.source.encode()).hexdigest()[:12]}"
        if name in sys.modules:
            return
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.path
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            theirs = error.__traceback__ and error.__traceback__.tb_next
            said = "".join(traceback.format_exception(type(error), error, theirs)).strip()
            hints = self._in_the_way(re.findall(r"'(\w+)['.]", str(error)))
            hints = [hint for hint in hints if hint not in said]
            raise InputError("\n".join((f"The plugin {self.path} failed:", said, *hints))) from None
        if hints := self._in_the_way([one.__name__ for one in vars(module).values() if isinstance(one, ModuleType)]):
            del sys.modules[name]
            raise InputError("\n".join((f"The plugin {self.path} imports a module of Stavka's, not its own:", *hints)))

    def _in_the_way(self, modules: list[str]) -> list[str]:
        return [said for name, said in name_conflicts(Path(self.path).parent).items() if name in modules]


def load_plugin(path: Path | str) -> None:
    """Run a plugin in this process, so that `Config.load` knows its settings."""
    Plugin.read(path).load()
