"""`stavka obey`."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundwork.problems import InputError, choose
from stavka.cli.options import ApiBase, Model, Plugins, option

if TYPE_CHECKING:
    from stavka.lab.obedience.case_runner import Mode
    from stavka.lab.obedience.results import CaseResult, Totals

_ARMIES = (30, 150)


def obey(
    more: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="More cases for --only.")] = None,
    model: Model = None,
    api_base: ApiBase = None,
    staff: Annotated[str | None, option("NAME", "Test a plugin's staff in place of the built-in one.")] = None,
    plugins: Plugins = None,
    config: Annotated[Path | None, option("DIR", "A folder of config files; see `stavka config init`.")] = None,
    openra: Annotated[Path | None, option("DIR|auto", "Play on this OpenRA, and not in the arena.")] = None,
    map: Annotated[str | None, option("NAME", "By default agenda on OpenRA, and oilfields in the arena.")] = None,
    jobs: Annotated[
        int | None, option("N", "Cases to run at once. By default one for each core.", min=1, max=1024)
    ] = None,
    units: Annotated[int, option("30|150", "The number of units that each case starts with.")] = _ARMIES[0],
    only: Annotated[list[str] | None, option("NAME...", "Run only these cases.")] = None,
    cases: Annotated[Path | None, option("FILE", "Your own cases, in place of the bundled ones.")] = None,
    read_only: Annotated[bool, option(None, "Only check how orders are read; play no game.", "--read-only")] = False,
    meant: Annotated[bool, option(None, "Skip the reading, and play each case's expected orders.", "--meant")] = False,
    control: Annotated[
        bool, option(None, "As --meant, but omit the last order, so cases should fail.", "--control")
    ] = False,
    as_json: Annotated[bool, option(None, "Print each case as JSON, and then the totals.", "--json")] = False,
) -> None:
    """Test how well orders are understood, and whether they are then carried out in a game."""
    from stavka.cli.output import printable
    from stavka.lab.obedience.case_runner import RunOptions
    from stavka.lab.obedience.cases import load_cases
    from stavka.lab.obedience.results import Totals
    from stavka.lab.obedience.run import open_engine, run_cases, usual_map
    from stavka.match.setup import PlayerSetup
    from stavka.plugins.loader import Plugin

    if read_only + meant + control > 1:
        raise InputError("Give only one of --read-only, --meant and --control.")
    if (meant or control) and (model or staff):
        raise InputError("--meant and --control ask no staff to read, so --model and --staff would do nothing.")
    if units not in _ARMIES:
        raise InputError(f"--units is 30 or 150, not {units}.")
    mode: Mode = "read_only" if read_only else "meant" if meant else "control" if control else "whole"
    names = [name for given in (*(only or ()), *(more or ())) for name in given.split(",")]
    chosen = load_cases(cases, names)
    loaded = tuple(Plugin.read(path) for path in plugins or ())
    side = PlayerSetup(model=model, api_base=api_base, staff=staff, config=config, plugins=loaded).loaded()
    with closing(open_engine(openra)) as engine:
        maps = [name for name, room in engine.maps().items() if room > 1]
        terms = RunOptions(side, choose("map", map or usual_map(openra), maps), mode, units)
    side.new_staff().check()

    findings, out = [], sys.stderr if as_json else sys.stdout
    width = max(len(case.name) for case, _ in chosen)
    for found in run_cases(chosen, terms, openra, jobs or (1 if read_only else os.cpu_count() or 1)):
        findings.append(found)
        if as_json:
            print(found.model_dump_json(), flush=True)
        print(printable(f"{found.name:{width}}  {_row(found)}"), file=out, flush=True)
    totals = Totals.of(findings)
    if as_json:
        print(f'{{"totals":{totals.model_dump_json()}}}')
    print("", *_summary(totals), sep="\n", file=out)
    raise typer.Exit(totals.errors > 0)


def _row(found: "CaseResult") -> str:
    cells, notes = [], [*found.faults, found.not_run, found.error]
    if found.reading:
        owned = "" if found.reading == "right" else ", admitted" if found.admitted else ", silently"
        cells.append(f"{'read right' if found.reading == 'right' else found.reading + owned:18}")
        notes.insert(0, "" if found.reading == "right" else f'replied "{found.reply}"')
    if found.obeyed is not None or found.not_run:
        cells.append(f"{'not run' if found.not_run else 'obeyed' if found.obeyed else 'not obeyed':10}")
    return "  ".join((*cells, "; ".join(filter(None, notes)))).rstrip()


def _summary(totals: "Totals") -> list[str]:
    def part(label: str, some: int, whole: int) -> list[str]:
        return [f"{label}: {some} of {whole} ({some / whole:.0%})"] if whole else []

    misses = totals.read - totals.read_right
    return [
        *part("Read wholly right", totals.read_right, totals.read),
        *part("Reversed", totals.reversed, totals.read),
        *part("Misses that the reply admitted", totals.misses_admitted, misses),
        *part("Carried out, of those read right", totals.obeyed_read_right, totals.played_read_right),
        *part("Carried out, of all played", totals.obeyed, totals.played),
        *([f"Not run on this map: {totals.not_run}"] if totals.not_run else []),
        *([f"Errors: {totals.errors}"] if totals.errors else []),
    ]
