"""`stavka tune`."""

from pathlib import Path
from typing import Annotated

from groundwork.problems import InputError, choose
from groundwork.wording import with_count
from stavka.cli.ladder import maps_in
from stavka.cli.options import MOST_SEED, BatchOptions, GameOptions, StaffOptions, listed, option, seeds_in


def tune(
    batch: BatchOptions,
    side: StaffOptions,
    game: GameOptions,
    layer: Annotated[str, option("NAME", "operational, strategic or tactical.")],
    out: Annotated[Path, option("DIR", "Where to write the layer's TOML, if it proves better.")] = Path("tuned"),
    trials: Annotated[int, option("N", "The total number of trials, including earlier runs'.", min=1)] = 40,
    sampler: Annotated[str, option("NAME", "The search method: tpe or evolution.")] = "tpe",
    only: Annotated[str | None, option("a,b", "Search only these sections or settings.")] = None,
    reach: Annotated[
        float, option("SHARE", "How far to search from the present values; 1 reaches the bounds.", min=0.01, max=1)
    ] = 0.3,
    whole_matches: Annotated[
        bool, option(None, "Tune the tactical layer on whole matches, not on skirmishes.", "--whole-matches")
    ] = False,
    study: Annotated[
        Path | None, option("DIR", "Where to save the search so that it can resume. By default OUT/LAYER-study.")
    ] = None,
    check_maps: Annotated[str | None, option("a,b", "Maps for the final check; by default, unused ones.")] = None,
    check_seeds: Annotated[str | None, option("6-20", "Seeds for the final check; by default, the next ones.")] = None,
    confidence: Annotated[
        float, option("SHARE", "The confidence with which the final check must show a gain.", min=0.01, max=0.999)
    ] = 0.8,
    force: Annotated[bool, option(None, "Replace the layer's file in OUT.", "--force")] = False,
) -> None:
    """Search for better values of one layer's settings, and write them if they prove better."""
    from groundwork.files import check_writable, write_or_rescue
    from stavka.cli.output import progress, say
    from stavka.config.model import LAYERS
    from stavka.config.text import as_toml
    from stavka.lab.ladder.run import combinations
    from stavka.lab.tuning.space import tunable
    from stavka.lab.tuning.storage import keeping_study
    from stavka.lab.tuning.tuner import SAMPLERS, Tuner
    from stavka.match.engines import Engines
    from stavka.match.options import usual_maps
    from stavka.match.workers import Workers

    layer, sampler = choose("layer", layer, LAYERS), choose("sampler", sampler, SAMPLERS)
    if (file := out / f"{layer}.toml").exists() and not force:
        raise InputError(f"{file} exists. Choose another folder with --out, or add --force.")
    check_writable(file)
    if layer == "operational" and side.doctrine:
        raise InputError("With --doctrine the operational layer does nothing, so there is nothing to tune.")
    template = game.match(side, skirmish=layer == "tactical" and not whole_matches)
    opponents, seeds = listed(batch.opponents, "--opponents"), seeds_in(batch.seeds)
    first_fresh = max(seeds) + 1
    fresh_seeds = (
        seeds_in(check_seeds, "--check-seeds")
        if check_seeds
        else [seed % MOST_SEED for seed in range(first_fresh, first_fresh + 2 * len(seeds))]
    )
    if used := set(seeds) & set(fresh_seeds):
        raise InputError(f"Seed {min(used)} is in both --seeds and --check-seeds. The check needs fresh seeds.")
    with Engines() as engines:
        engine = engines.of(template)
        matches = combinations(template, engine, maps_in(batch.maps, engine, opponents, game.ally), opponents, seeds)
        rooms, met = engine.maps(), sorted({str(match.map_file or match.map) for match in matches})
        most = max(engine.venue(name).spawns for name in met)
        unmet = [name for name in usual_maps(engine) if name not in met and rooms[name] == most]
        fresh_maps = maps_in(check_maps, engine, opponents, game.ally) if check_maps else unmet[: len(met)] or met
        fresh = combinations(template, engine, fresh_maps, opponents, fresh_seeds)
    if len(fresh) < 2:
        raise InputError("The final check needs two matches or more. Give more --check-seeds.")
    matches[0].new_staff().check()
    settings = tunable(matches[0].load_config(), layer, listed(only, "--only") if only else ())
    kind = "skirmishes" if template.skirmish else "matches"
    say(f"Tuning {with_count(len(settings), 'settings')} on {with_count(len(matches), kind)} a trial.")

    study = study or out / f"{layer}-study"
    with keeping_study(study), Workers(batch.jobs, batch.cluster) as workers, progress() as bar:
        tuner = Tuner(layer, settings, matches, workers, study, sampler=sampler, reach=reach)
        if tuner.done > 0:
            say(f"Resuming after trial {tuner.done}.")
        task = bar.add_task("trials", total=trials, completed=max(0, tuner.done))
        while tuner.done < trials:
            if (trial := tuner.run_trial()).number:
                early = ", stopped early" if trial.stopped_early else ""
                say(f"Trial {trial.number}: margin {trial.gain:+.3f} over {with_count(trial.matches, kind)}{early}.")
            bar.update(task, completed=trial.number, description=f"best {tuner.study.best_value:+.3f}")
        if tuner.study.best_value <= 0:
            print("No trial beat the present settings, so nothing was written.")
            return
        bar.update(task, description="checking the best")
        gain = tuner.check(fresh, confidence)
    where = ", ".join(sorted({match.map or "" for match in fresh}))
    finding = (
        f"On {len(fresh)} fresh {kind} ({template.engine_name}: {where}), "
        f"the margin changed by {gain.written('+.3f')}, at {confidence:.0%} confidence."
    )
    if gain.low <= 0:
        print(f"{finding} That is not clearly better, so nothing was written.")
        return
    heading = f"The best of {with_count(tuner.done, 'trials')} of `stavka tune`. {finding}"
    write_or_rescue(file, as_toml(tuner.best, layer, heading))
    print(f"{finding} Wrote {file}.")
