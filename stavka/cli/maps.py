"""`stavka update-maps`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from groundwork.problems import InputError
from stavka.cli.options import Installed, option


def update_maps(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help="Maps, or folders of maps.")],
    out: Annotated[Path, option("DIR", "Where to write the copies.")],
    openra: Installed = None,
) -> None:
    """Copy maps made for an older OpenRA, updating their rules with the game's own updater."""
    from bridge.openra.host import OpenRA
    from bridge.openra.map_files import existing, maps_in_folder
    from bridge.openra.map_update import update_map
    from stavka.cli.output import printable
    from stavka.match.engines import openra_folder

    failed = False
    with closing(OpenRA(openra_folder(openra))) as engine:
        files = []
        for name in maps:
            folder = existing(name)
            files += (folder and list(maps_in_folder(folder).values())) or [engine.install.map_file(name)]
        for file in files:
            try:
                updated = update_map(engine, file, out.expanduser())
            except InputError as error:
                failed = True
                print(printable(f"FAIL  {error}"))
                continue
            how = f"updated from {updated.since}" if updated.since else "needed no updater"
            print(printable(f"ok    {updated.path}: {how}"))
            for note in updated.notes:
                print(printable("      " + note.strip().replace("\n", "\n      ")))
    raise typer.Exit(failed)
