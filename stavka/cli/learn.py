"""`stavka learn`."""

from pathlib import Path
from typing import Annotated

from groundwork.problems import InputError
from stavka.cli.ladder import maps_in
from stavka.cli.options import GameOptions, StaffOptions, option, seeds_in

_HELD_OUT = 4  # One seed in so many is kept for the check.


def learn(
    side: StaffOptions,
    game: GameOptions,
    maps: Annotated[str | None, option("a,b", "The maps, folders of maps, or `all`.", "--maps", "--map")] = None,
    seeds: Annotated[str, option("1-5,9", "The seeds. The last quarter are held out.", "--seeds", "--seed")] = "1-24",
    out: Annotated[Path, option("DIR", "Where to write tactical.toml, if it predicts better.")] = Path("learned"),
    force: Annotated[bool, option(None, "Replace the file in OUT.", "--force")] = False,
) -> None:
    """Fit the model of the fire that units take, from skirmishes."""
    import numpy as np

    from groundwork.files import check_writable, write_or_rescue
    from stavka.cli.output import progress
    from stavka.config.text import as_toml
    from stavka.lab.ladder.run import combinations
    from stavka.lab.tuning.learning import SECTIONS, Sampler, fit
    from stavka.match.engines import Engines
    from stavka.match.run import play_settled

    if (file := out / "tactical.toml").exists() and not force:
        raise InputError(f"{file} exists. Choose another folder with --out, or add --force.")
    check_writable(file)
    if len(numbers := seeds_in(seeds)) < _HELD_OUT:
        raise InputError(f"--seeds must name {_HELD_OUT} or more, so that some can be held out.")
    template, held = game.match(side, skirmish=True), set(numbers[-(len(numbers) // _HELD_OUT) :])
    samplers: dict[bool, list[Sampler]] = {False: [], True: []}
    with Engines() as engines, progress() as bar:
        engine, opponents = engines.of(template), [template.opponent]
        matches = combinations(template, engine, maps_in(maps, engine, opponents, game.ally), opponents, numbers)
        matches[0].new_staff().check()
        for match in bar.track(matches, description="skirmishes"):
            samplers[match.seed in held].append(sampler := Sampler())
            if error := play_settled(match, engine, [sampler]).error:
                raise InputError(f"The skirmish on {match.map} with seed {match.seed} ended in an error:\n{error}")
    training, held_out = (np.concatenate([one.samples for one in samplers[kept]]) for kept in (False, True))
    config, better = matches[0].load_config(), {}
    for section, soldiers in SECTIONS.items():
        if not (found := fit(training, held_out, soldiers, getattr(config.tactical, section))):
            print(f"{section}: too few such units came under fire. Give more --seeds.")
            continue
        print(
            f"{section}: fitted to {found.samples:,} samples. Of the variance in {found.held_out:,} held out, it "
            f"explains {found.learned:.1%}; the present weights {found.present:.1%}; danger alone {found.danger:.1%}."
        )
        if found.learned > found.present:
            better[section] = found.weights
    if not better:
        print("Nothing predicts better than the present weights, so nothing was written.")
        return
    heading = f"`stavka learn` fitted {' and '.join(better)} on {len(matches)} skirmishes ({template.engine_name})."
    write_or_rescue(file, as_toml(config.changed({"tactical": better}), "tactical", heading))
    print(f"Wrote {file}.")
