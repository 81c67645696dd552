"""The cases, and the files that hold them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from battlefield.catalogue import Catalogue
from bridge.rules import bundled_catalogue
from groundwork.bundled import FOLDER
from groundwork.files import read_table, validated
from groundwork.problems import InputError, choose
from operational.dialogue.conversation import MOST_LINE_CHARACTERS
from operational.doctrine.orders import MOST_ORDERS, Clause, StandingOrder, numbered
from stavka.lab.obedience import checks, movement_checks
from stavka.lab.obedience.equivalence import names_in
from stavka.lab.obedience.scenes import CAMERA, Scene

BUNDLED = FOLDER / "obedience"
_SCENES = BUNDLED / "scenes.toml"

AnyCheck = Annotated[
    checks.BuiltCheck | checks.SoldCheck | checks.CountCheck | checks.NeverBuiltCheck | checks.ShareCheck
    | checks.SequenceCheck | checks.AttackedCheck | checks.NoAttackCheck | checks.FirstTargetCheck | checks.FiredCheck
    | checks.NeverFiredCheck | checks.SurvivedCheck
    | movement_checks.NearCheck | movement_checks.KeptOutCheck | movement_checks.TurnedCheck
    | movement_checks.StoodCheck | movement_checks.FoughtOnCheck | movement_checks.WentByCheck
    | movement_checks.EscortedCheck | movement_checks.RodeCheck,
    Field(discriminator="check"),
]  # fmt: skip
Meant = Annotated[tuple[StandingOrder, ...], Field(max_length=MOST_ORDERS), AfterValidator(numbered)]


class CaseLine(Clause):
    tick: int = Field(default=0, ge=0)
    text: str = Field(min_length=1, max_length=MOST_LINE_CHARACTERS)
    meant: Meant
    """All the user's orders that stand once this is said."""


class Case(CaseLine):
    name: str = Field(min_length=1, max_length=60)
    scene: tuple[str, ...] = Field(min_length=1)
    earlier: tuple[CaseLine, ...] = ()
    also: tuple[Meant, ...] = ()
    """Other readings that are as right as `meant`."""
    alike: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()
    """Sets of stances, tasks, names or places between which the wording does not choose."""
    vague: float = Field(default=0, ge=0)
    """The share by which a number may differ from the one meant."""
    checks: tuple[AnyCheck, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        ticks = [line.tick for line in self.lines]
        if ticks != sorted(set(ticks)) or self.tick >= self.ticks:
            raise ValueError("each line must come after the one before, and before the checks end")
        return self

    @property
    def lines(self) -> tuple[CaseLine, ...]:
        return (*self.earlier, self)

    @property
    def ticks(self) -> int:
        return max(check.end for check in self.checks)


class CaseFile(Clause):
    case: tuple[Case, ...] = ()
    scene: dict[str, Scene] = Field(default_factory=dict)


@cache
def stock_catalogue() -> Catalogue:
    return Catalogue(bundled_catalogue())


def load_cases(path: Path | None = None, only: Sequence[str] = ()) -> list[tuple[Case, Scene]]:
    """Load the cases in a file, or all the bundled ones, each with its scene. A file may define extra scenes."""
    shared = _read(_SCENES).scene
    found = []
    for source in [path] if path else sorted(set(BUNDLED.glob("*.toml")) - {_SCENES, BUNDLED / "maps.toml"}):
        file = _read(source)
        if not file.case:
            raise InputError(f"{source} has no [[case]].")
        scenes = shared | file.scene
        for case in file.case:
            try:
                scene = Scene.joined([scenes[choose("scene", name, scenes)] for name in case.scene])
                _check_names(case, scene)
            except InputError as error:
                raise InputError(f"{source}: case {case.name!r}: {error}") from None
            found.append((case, scene))
    names = Counter(case.name for case, _ in found)
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"{path or BUNDLED}: two cases are named {twice[0]!r}.")
    chosen = {choose("case", name, names) for name in only}
    return [(case, scene) for case, scene in found if not chosen or case.name in chosen]


def _read(path: Path) -> CaseFile:
    return validated(CaseFile, read_table(path), str(path))


def _check_names(case: Case, scene: Scene) -> None:
    catalogue = stock_catalogue()
    for name in _names(case):
        catalogue.known(name)
    for name in (name for group in scene.groups for name in group.actors):
        if name != CAMERA and name not in catalogue.kind:
            raise InputError(f"A scene names actors by type: {choose('type', name, catalogue.kind)!r}, not {name!r}.")


def _names(case: Case) -> Iterator[str]:
    for orders in (*(line.meant for line in case.lines), *case.also):
        yield from (name for order in orders for name in names_in(order))
    for check in case.checks:
        yield from (name for key in ("of", "who", "steps", "covering") for name in getattr(check, key, ()))
