"""The ready doctrines, and the user's own."""

from collections.abc import Collection
from pathlib import Path

from groundwork.bundled import FOLDER, bundled
from groundwork.files import read_table, validated
from groundwork.problems import InputError, choose, spelling
from operational.doctrine.model import Doctrine
from operational.doctrine.orders import StandingOrder
from operational.doctrine.tables import read_order, read_orders

VERSION = 2
"""The version of the doctrine file format. Version 1 is the same without orders. A file need not state its version."""
_ALIASES = {"armor": "armour"}


def ready_names() -> list[str]:
    return _names_in("doctrines")


def opponent_names() -> list[str]:
    """The names of the bundled opponents: doctrines with orders that imitate human strategies."""
    return _names_in("opponents")


def _names_in(folder: str) -> list[str]:
    return sorted(path.stem for path in (FOLDER / folder).glob("*.toml"))


def load_doctrine(name_or_path: str | Path, map_names: Collection[str] | None = None) -> Doctrine:
    """Load a ready doctrine or opponent by name, or a TOML or JSON file.

    If `map_names` is given, even empty, orders may use only those names and the stock ones. Otherwise unknown names are
    kept, to be checked once the match's rules are known.
    """
    path = Path(name_or_path)
    if not path.suffix and len(path.parts) <= 1:
        name = choose("doctrine", _ALIASES.get(spelling(path.name), path.name), ready_names() + opponent_names())
        if name in ready_names():
            return Doctrine.model_validate(bundled(f"doctrines/{name}"))
        path = FOLDER / "opponents" / f"{name}.toml"
    written = read_table(path.expanduser())
    table = {spelling(key).replace("defence", "defense"): value for key, value in written.items()}
    if len(table) < len(written):
        raise InputError(f"{path}: a key is given twice, in different spellings.")
    version, known = table.pop("version", VERSION), range(1, VERSION + 1)
    if version not in known and version not in map(str, known):
        raise InputError(f"{path}: version is {version!r}, but this release of Stavka reads versions 1 to {VERSION}.")
    if not table:
        raise InputError(f"{path}: holds no doctrine. It needs at least one key, such as aggression.")
    for key, value in table.items():
        if isinstance(value, bool):
            raise InputError(f"{path}: {key[:80]} cannot be true or false. A weight is a number from 0 to 1.")
    if (orders := table.pop("orders", None)) is not None:
        table["orders"] = read_orders(orders, str(path), map_names)
    return validated(Doctrine, {"name": path.stem[:80]} | table, str(path))


def check_names(doctrine: Doctrine, map_names: Collection[str] = ()) -> Doctrine:
    """Return the doctrine with its names spelt as in the rules.

    An unknown name raises `InputError` with a suggestion.
    """
    return doctrine.amended(orders=[check_order_names(order, doctrine.name, map_names) for order in doctrine.orders])


def check_order_names(order: StandingOrder, doctrine_name: str, map_names: Collection[str]) -> StandingOrder:
    """As `check_names`, for one order."""
    table = order.model_dump(mode="json", exclude_defaults=True) | {"kind": order.kind}
    return read_order(table, f"Order {order.id} of the doctrine {doctrine_name!r}", map_names)
