"""Detects a user's module that has the same name as one of our packages, without importing either."""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("strategic", "operational", "tactical", "battlefield", "bridge", "groundwork", "seeds")
_BAD_INPUT = 2


def check_imports() -> None:
    """Raise `ImportError` if Python finds, or has already imported, another module in place of one of ours."""
    said = "\n".join(_complaint(name, file) for name in PACKAGES if (file := _foreign(name, _origin(name))))
    if said and _is_command():
        print(f"stavka: {said}", file=sys.stderr)
        sys.exit(_BAD_INPUT)
    if said:
        raise ImportError(said)


def name_conflicts(folder: Path) -> dict[str, str]:
    """By name, a sentence for each module in `folder`, or on the path, that cannot be imported while ours is."""
    specs = {name: PathFinder.find_spec(name, [str(folder.absolute()), *sys.path]) for name in PACKAGES}
    files = {name: _foreign(name, spec.origin) for name, spec in specs.items() if spec}
    return {name: _complaint(name, file) for name, file in files.items() if file}


def _origin(name: str) -> str | None:
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None)
    return spec.origin if (spec := find_spec(name)) else None


def _foreign(name: str, origin: str | None) -> Path | None:
    """The file, or a package's folder, unless it is ours."""
    if not origin:
        return None
    place = Path(origin).parent if Path(origin).stem == "__init__" else Path(origin)
    ours = Path(__file__).parents[2] / name
    return None if place == ours or place.resolve() == ours.resolve() else place.absolute()


def _complaint(name: str, file: Path) -> str:
    return f"{file} is in the way: Stavka has a package named {name!r}, and Python can import only one. Rename yours."


def _is_command() -> bool:
    """Whether this is the start of `stavka` or `python -m stavka`, where nobody could catch an exception."""
    if sys.argv[:1] == ["-m"]:
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m") == "stavka"
    return bool(sys.argv) and Path(sys.argv[0]).name in ("stavka", "stavka.exe")
