"""The commands that play no match: `doctrine`, `config` and `doctor`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from groundwork.problems import InputError
from stavka.cli.options import ApiBase, Art, Installed, Model, Plugins, StaffOptions, option

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The config folder.")]


def doctrine(
    side: StaffOptions,
    tree: Annotated[bool, option(None, "Print the behaviour trees that it compiles to.", "--tree")] = False,
    as_json: Annotated[bool, option(None, "The doctrine is JSON in any case.", "--json", hidden=True)] = False,
) -> None:
    """Print the doctrine (strategy) for a directive, a built-in name or a file."""
    from operational.operations import Operations
    from stavka.cli.output import printable, say

    setup = side.setup().loaded(stock_rules=True)
    config, chosen = setup.load_config(), setup.first_doctrine
    if not chosen or not setup.doctrine:
        staff = setup.new_staff()
        staff.check()
        operations = Operations(config.operational, staff, setup.directive, chosen)
        change = operations.rehearse()
        chosen = change.doctrine
        for text in [one.text for one in operations.conversation.remarks if one.kind == "reply"] or change.notes:
            say(text)
    if not tree:
        print(json.dumps(chosen.model_dump(mode="json"), indent=2))
        return
    from py_trees.display import ascii_tree

    from strategic.compiler import compile_plan
    from strategic.trees.nodes import Condition

    for name, root in compile_plan(chosen, config.strategic).trees().items():
        for node in root.iterate():
            if isinstance(node, Condition) and node.source:
                node.name += f"  ({node.source})"
        print(printable(f"== {name} ==\n{ascii_tree(root)}"))


def init(
    folder: Folder,
    plugins: Plugins = None,
    force: Annotated[bool, option(None, "Replace files that are there.", "--force")] = False,
) -> None:
    """Write the three config files, with every setting's default and description."""
    from stavka.config.text import write_files

    for path in write_files(StaffOptions(plugins=plugins).setup().load_config(), folder, force):
        print(f"Wrote {path}")


def check(folder: Folder, plugins: Plugins = None) -> None:
    """Check the config files, and list the settings that differ from the defaults."""
    from stavka.config.model import Config, files_in
    from stavka.config.text import settings_of

    config, defaults = StaffOptions(config=folder, plugins=plugins).setup().load_config(), Config.load()
    for layer, path in files_in(folder).items():
        print(f"{path} is valid.")
        for ours, usual in zip(settings_of(getattr(config, layer)), settings_of(getattr(defaults, layer)), strict=True):
            if ours.value != usual.value:
                print(f"  {ours.name} = {ours.written} (default {usual.written})")


def manual(plugins: Plugins = None) -> None:
    """Print every setting, with its default, range and meaning, as a Markdown page."""
    from stavka.config.text import as_markdown

    print(as_markdown(StaffOptions(plugins=plugins).setup().load_config()), end="")


def doctor(openra: Installed = None, art: Art = None, model: Model = None, api_base: ApiBase = None) -> None:
    """Check OpenRA, the C# compiler and the model, and say how to fix any problem."""
    from bridge.openra.doctor import Check, checks
    from stavka.cli.output import printable
    from stavka.match import run
    from stavka.match.engines import openra_folder
    from stavka.match.options import Match

    setup = StaffOptions(model=model, api_base=api_base).setup().loaded()
    trial = run.play(Match(max_ticks=60))
    found = [Check("Arena", not trial.error, trial.error or f"played {trial.ticks} ticks", "")]
    found += checks(openra_folder(openra), art)
    if model:
        from operational.operations import doctrine_for

        try:
            staff = setup.new_staff()
            staff.check()
            doctrine_for("Play to win.", staff, setup.load_config().operational)
            found.append(Check("Model", True, f"{model} wrote a doctrine"))
        except InputError as error:
            found.append(Check("Model", False, str(error), "Check --model, --api-base and the key."))
    else:
        found.append(Check("Model", True, "none, so the offline staff writes doctrine", "To check one, add --model."))
    for one in found:
        print(printable(f"{'ok  ' if one.ok else 'FAIL'}  {one.name}: {one.detail}"))
        if one.mend:
            print(f"      {one.mend}")
    raise typer.Exit(not all(one.ok for one in found))
