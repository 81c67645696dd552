"""`stavka ladder`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundwork.problems import InputError
from stavka.cli.options import BatchOptions, GameOptions, Json, PlayerOptions, listed, option, seeds_in

if TYPE_CHECKING:
    from bridge.match import Engine
    from stavka.match.options import Match
    from stavka.match.results import MatchResult

_CASES = 20


def maps_in(text: str | None, engine: "Engine", opponents: Sequence[str], ally: str = "") -> Sequence[str | None]:
    """`all`, and a folder of maps, stand for those with room for everyone."""
    from bridge.openra.map_files import existing, maps_in_folder
    from stavka.match.options import usual_maps

    if text is None:
        return [None]
    players = 2 + max(opponent.count("+") for opponent in opponents) + bool(ally) + ally.count("+")
    if text.casefold() == "all":
        return [name for name, room in usual_maps(engine).items() if room >= players] or [None]
    maps = []
    for name in listed(text, "--maps"):
        folder = None if name in engine.maps() else existing(name)
        files = list(maps_in_folder(folder).values()) if folder else []
        if files and max(file.spawns for file in files) < players:
            raise InputError(f"No map in {name} has room for {players} players.")
        maps += [str(file.path) for file in files if file.spawns >= players] or [name]
    return maps


def ladder(
    many: BatchOptions,
    side: PlayerOptions,
    game: GameOptions,
    out: Annotated[Path | None, option("FILE", "Add each result to this file, and skip those already there.")] = None,
    compare: Annotated[
        str | None, option("DIR|FILE", "A baseline on the same seeds: a config, `defaults`, or an earlier --out.")
    ] = None,
    staffs: Annotated[
        str | None,
        option(
            "a,b",
            "Compare these with the offline staff and a frozen doctrine: model:NAME, model:NAME@URL, doctrine:NAME or "
            "a plugin's staff. Without --handicap, one is found at which they can differ.",
        ),
    ] = None,
    cases: Annotated[
        str | None, option("N|all|FILE", f"With --staffs, the cases that try their obedience. By default {_CASES}.")
    ] = None,
    report: Annotated[Path | None, option("FILE", "Write an HTML report with plots.")] = None,
    keep_losses: Annotated[Path | None, option("DIR", "Keep recordings of the matches not won.")] = None,
    record: Annotated[Path | None, option("DIR", "Keep recordings of all matches.")] = None,
    as_json: Json = False,
) -> None:
    """Play every combination of maps, opponents and seeds."""
    from groundwork.files import check_writable
    from stavka.cli.output import progress, say, show_result
    from stavka.lab.ladder.report import claim
    from stavka.lab.ladder.results_file import ResultsFile
    from stavka.lab.ladder.run import Recordings, combinations, run_ladder
    from stavka.match.engines import Engines
    from stavka.match.workers import Workers

    if record and keep_losses:
        raise InputError("--record keeps every recording, and --keep-losses only some. Give one.")
    if staffs is not None and compare:
        raise InputError("--staffs brings its own baselines, so --compare would do nothing.")
    if staffs is None and cases is not None:
        raise InputError("--cases is for --staffs. To try one staff's obedience, use `stavka obey`.")
    if "," in (side.model or ""):
        raise InputError("--model names one model. For several, give --staffs model:A,model:B.")
    template, opponents, seeds = game.match(side), listed(many.opponents, "--opponents"), seeds_in(many.seeds)
    folder = record or keep_losses
    recordings = Recordings(folder, keep_wins=bool(record)) if folder else None
    if report:
        claim(report)
    if report and out and report.resolve() == out.resolve():
        raise InputError("--out and --report name the same file, and the report would replace the results.")
    if recordings:
        check_writable(recordings.folder, folder=True)
    results_file = ResultsFile(out) if out else None
    if staffs is not None:
        from stavka.cli.staff_ladder import StaffLadder
        from stavka.lab.ladder.contenders import contenders_in
        from stavka.lab.ladder.reading_score import ReadingScorer, cases_in

        contenders = contenders_in(listed(staffs, "--staffs"), template)
        reading_scorer = ReadingScorer(cases_in(cases or str(_CASES)), out)
        with Engines() as engines:
            engine = engines.of(template)
            grid = (engine, maps_in(many.maps, engine, opponents, game.ally), opponents, seeds)
            grids = [combinations(contender.template, *grid, times=len(contenders)) for contender in contenders]
        contest = StaffLadder(contenders, grids, reading_scorer, results_file, recordings, as_json)
        contest.check(game.handicap)
        with Workers(many.jobs, many.cluster) as workers:
            raise typer.Exit(contest.hold(workers, game.handicap, report))

    baseline = _baseline(Path(compare)) if compare and _is_results(Path(compare)) else []
    with Engines() as engines:
        engine = engines.of(template)
        grid = (engine, maps_in(many.maps, engine, opponents, game.ally), opponents, seeds)
        matches = combinations(template, *grid)
        others: list[Match] = []
        if compare and not baseline:
            others = combinations(template.but(memory=None, config=None if compare == "defaults" else compare), *grid)
    matches[0].new_staff().check()
    if results_file and (known := sum(match.fingerprint() in results_file.played for match in (*matches, *others))):
        say(f"{known} of the {len(matches) + len(others)} matches are already in {out}.")

    results: dict[int, MatchResult] = {}
    won = 0
    with Workers(many.jobs, many.cluster) as workers, progress() as bar:
        task = bar.add_task("matches", total=len(matches) + len(others))
        for index, result in run_ladder(matches, workers, results_file, recordings):
            results[index] = result
            show_result(result, as_json)
            won += result.result == "win"
            bar.update(task, advance=1, description=f"{won} won")
        for _, result in run_ladder(others, workers, results_file):
            baseline.append(result)
            show_result(result.model_copy(update={"baseline": True}), as_json)
            bar.update(task, advance=1, description="baseline")
    ordered = [results[index] for index in sorted(results)]
    _conclude(ordered, baseline, recordings.of(matches, ordered) if recordings else [], report, as_json)
    raise typer.Exit(any(one.result == "error" for one in (*results.values(), *(baseline if others else ()))))


def _is_results(path: Path) -> bool:
    return path.is_file() and path.suffix.casefold() != ".toml"


def _baseline(path: Path) -> list["MatchResult"]:
    """Of several staffs' results, the offline staff's."""
    from stavka.lab.ladder.contenders import OFFLINE
    from stavka.lab.ladder.results_file import read

    return [result for result in read(path) if result.staff in ("", OFFLINE)]


def _conclude(
    results: list["MatchResult"],
    baseline: list["MatchResult"],
    kept: list[tuple["MatchResult", Path]],
    report: Path | None,
    stderr: bool,
) -> None:
    from groundwork.files import write_or_rescue
    from stavka.cli.output import say, show_table
    from stavka.lab.ladder.report import html_report, view_command
    from stavka.lab.ladder.standings import COLUMNS, PairedDifference, Standing, paired, standings

    pairs = paired(results, baseline)
    totals = {"all": Standing.of(results)} | ({"baseline": Standing.of([pair[1] for pair in pairs])} if pairs else {})
    for by, more in (("map", {}), ("opponent", totals)):
        rows = [(name, *standing.cells) for name, standing in (*standings(results, by).items(), *more.items())]
        show_table((by.capitalize(), *COLUMNS), rows, stderr=stderr)
    comparison = PairedDifference.of(pairs) if pairs else None
    if comparison:
        show_table(("Less the baseline", "Difference (95% interval)"), comparison.rows, stderr=stderr)
    elif baseline:
        say("The baseline has no match with the same map, opponent, seed, seats and lobby to compare with.")
    if kept:
        say(f"Recordings kept: {len(kept)}. To open the first: {view_command(kept[0][1])}")
    if report:
        write_or_rescue(report, html_report(results, comparison, kept))
        say(f"Wrote {report}.")
