"""`stavka ladder`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundwork.problems import InputError
from stavka.cli.options import BatchOptions, GameOptions, Json, PlayerOptions, listed, option, seeds_in

if TYPE_CHECKING:
    from bridge.match import Engine

_CASES = 20


def maps_in(text: str | None, engine: "Engine", opponents: Sequence[str], ally: str = "") -> Sequence[str | None]:
    """The maps that `--maps` names. Of `all` or a folder, only the maps with room for every player are used."""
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
    batch: BatchOptions,
    side: PlayerOptions,
    game: GameOptions,
    out: Annotated[
        Path | None, option("FILE", "Append each result to this file. Matches that are already in it are skipped.")
    ] = None,
    compare: Annotated[
        str | None,
        option("DIR|FILE", "Compare with a baseline: a config folder, `defaults`, or an earlier ladder's --out file."),
    ] = None,
    staffs: Annotated[
        str | None,
        option(
            "a,b",
            "Play every match once with each of these staffs: model:NAME, model:NAME@URL, doctrine:NAME or a plugin's "
            "staff. The offline staff and a frozen doctrine always play too. Unless --handicap is given, a few trial "
            "matches first find a handicap at which the offline staff wins only some.",
        ),
    ] = None,
    cases: Annotated[
        str | None,
        option("N|all|FILE", f"With --staffs, the test orders that each staff must read. By default {_CASES} of them."),
    ] = None,
    report: Annotated[Path | None, option("FILE", "Write an HTML report with plots.")] = None,
    keep_losses: Annotated[Path | None, option("DIR", "Keep recordings of the matches that were not won.")] = None,
    record: Annotated[Path | None, option("DIR", "Keep recordings of all matches.")] = None,
    as_json: Json = False,
) -> None:
    """Play every combination of maps, opponents, seeds and staffs, and report the win rates."""
    from groundwork.files import check_writable, write_or_rescue
    from stavka.cli.ladder_progress import LadderProgress
    from stavka.cli.output import say, show_summary
    from stavka.lab.ladder.entrants import Entrant, staff_entrants
    from stavka.lab.ladder.reading_score import ReadingScorer, cases_in
    from stavka.lab.ladder.report import check_report_path, html_report, view_command
    from stavka.lab.ladder.results_file import ResultsFile, read_baseline
    from stavka.lab.ladder.run import Recordings, combinations
    from stavka.lab.ladder.summary import Summary
    from stavka.match.engines import Engines
    from stavka.match.workers import Workers

    if record and keep_losses:
        raise InputError("Give only one of --record, which keeps every recording, and --keep-losses.")
    if staffs is not None and compare:
        raise InputError("--staffs has its own baselines, the offline staff and a frozen doctrine. Drop --compare.")
    if staffs is None and cases is not None:
        raise InputError("--cases is for --staffs. To test how one staff reads orders, use `stavka obey`.")
    if "," in (side.model or ""):
        raise InputError("--model names one model. For several, give --staffs model:A,model:B.")
    template, opponents, seeds = game.match(side), listed(batch.opponents, "--opponents"), seeds_in(batch.seeds)
    folder = record or keep_losses
    recordings = Recordings(folder, keep_wins=bool(record)) if folder else None
    if report:
        check_report_path(report)
    if report and out and report.resolve() == out.resolve():
        raise InputError("--out and --report name the same file, and the report would replace the results.")
    if recordings:
        check_writable(recordings.folder, folder=True)
    results_file = ResultsFile(out) if out else None

    entrants = [Entrant(template)] if staffs is None else staff_entrants(listed(staffs, "--staffs"), template)
    scorer = ReadingScorer([]) if staffs is None else ReadingScorer(cases_in(cases or str(_CASES)), out)
    baseline = []
    if compare and Path(compare).is_file() and Path(compare).suffix.casefold() != ".toml":
        baseline = read_baseline(Path(compare))
    elif compare:
        config = None if compare == "defaults" else compare
        entrants.append(Entrant(template.but(memory=None, config=config), baseline=True))
    with Engines() as engines:
        engine = engines.of(template)
        maps = maps_in(batch.maps, engine, opponents, game.ally)
        matches = [combinations(one.template, engine, maps, opponents, seeds, len(entrants)) for one in entrants]
    handicap = template.handicap if staffs is None else game.handicap
    for entrant, own in zip(entrants, matches, strict=True):
        scorer.check(entrant)
        # A finished run can be shown again without its model's server.
        if not (results_file and results_file.has_all(own, handicap)) or scorer.has_cases_left(entrant):
            own[0].new_staff().check()

    with Workers(batch.jobs, batch.cluster) as workers, LadderProgress(workers, results_file, as_json) as run:
        if handicap is None:
            handicap = run.find_handicap(matches[0])
        # All entrants play one start before the next is begun, so an interrupted run still has pairs to compare.
        schedule = [match.but(handicap=handicap) for start in zip(*matches, strict=True) for match in start]
        results = run.play(schedule, entrants * len(matches[0]), recordings)
        obedience = run.score_reading(scorer, entrants)

    baseline += [result for result in results if result.baseline]
    summary = Summary([result for result in results if not result.baseline], template.max_ticks, baseline, obedience)
    show_summary(summary, as_json)
    kept = recordings.of(schedule, results) if recordings else []
    if kept:
        say(f"Recordings kept: {len(kept)}. To open the first: {view_command(kept[0][1])}")
    if report:
        write_or_rescue(report, html_report(summary, kept))
        say(f"Wrote {report}.")
    raise typer.Exit(any(result.result == "error" for result in results))
