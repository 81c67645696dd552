"""Compares trial settings with the present ones on the same matches, and checks the best on new ones."""

import statistics
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import optuna
from optuna.trial import TrialState
from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError

from groundwork.problems import InputError
from stavka.config.model import Config
from stavka.config.text import Setting, nested
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import run_ladder
from stavka.lab.ladder.standings import Estimate, mean_of
from stavka.lab.tuning.space import distribution, tidied
from stavka.match.options import Match
from stavka.match.workers import Workers

VERSION = 1
"""The version of the format of a study's folder."""
SAMPLERS = ("tpe", "evolution")
_POPULATION = 8
_STOP_P_VALUE = 0.15
_MIN_MATCHES = 3
_WORST_GAIN = -8.0
"""The score for a combination of values that the config rejects, although each is within its bounds."""


@dataclass(frozen=True)
class Trial:
    number: int
    gain: float
    """Its mean margin minus that of the present settings, over the matches that it played."""
    matches: int
    stopped_early: bool


def _ends(space: optuna.distributions.BaseDistribution) -> tuple[float, float]:
    return vars(space)["low"], vars(space)["high"]


class Tuner:
    """Runs the search. `matches` use the present settings. Trials are saved in `folder`, so a run can resume."""

    def __init__(
        self,
        layer: str,
        settings: Sequence[Setting],
        matches: Sequence[Match],
        workers: Workers,
        folder: Path,
        *,
        sampler: str = SAMPLERS[0],
        reach: float = 1.0,
    ) -> None:
        self.layer, self.matches = layer, matches
        self.present = matches[0].load_config()
        self._settings = {setting.name: setting for setting in settings}
        self._space = {setting.name: distribution(setting, reach) for setting in settings}
        self._workers = workers
        self.study = self._open(folder, sampler)
        self._results_file = ResultsFile(folder / "matches.jsonl")

    def _open(self, folder: Path, sampler: str) -> optuna.Study:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / "study.db"
        try:
            storage = optuna.storages.RDBStorage(URL.create("sqlite", database=str(file)).render_as_string())
        except (DatabaseError, RuntimeError) as error:
            raise InputError(f"{file} cannot be opened as a study: {str(error).splitlines()[0]}") from None
        bounds = [(name, *_ends(one)) for name, one in self._space.items()]
        task = sha256(ascii((bounds, [match.fingerprint() for match in self.matches])).encode()).hexdigest()[:16]
        pruner = optuna.pruners.WilcoxonPruner(p_threshold=_STOP_P_VALUE, n_startup_steps=_MIN_MATCHES)
        study = optuna.create_study(
            storage=storage, study_name=f"{self.layer}-{task}", direction="maximize", pruner=pruner, load_if_exists=True
        )
        study.set_user_attr("version", VERSION)
        for interrupted in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(interrupted.number, state=TrialState.FAIL)
            if interrupted.params.keys() == self._space.keys():
                study.enqueue_trial(interrupted.params)
        seed = len(study.trials)  # A resumed run must not draw the same trials again.
        study.sampler = (
            optuna.samplers.TPESampler(n_startup_trials=_POPULATION, seed=seed)
            if sampler == "tpe"
            else optuna.samplers.NSGAIISampler(population_size=_POPULATION, seed=seed)
        )
        if not study.get_trials(states=[TrialState.COMPLETE, TrialState.WAITING]):
            present = {name: setting.value for name, setting in self._settings.items()}
            study.enqueue_trial(present)
            if (inherited := present | self._inherited(storage)) != present:
                study.enqueue_trial(inherited)
        return study

    def _inherited(self, storage: optuna.storages.BaseStorage) -> dict[str, float]:
        """The best values from this layer's latest earlier study, clipped to the present bounds."""
        bests = [
            summary.best_trial.params
            for summary in optuna.get_all_study_summaries(storage)
            if summary.best_trial and summary.study_name.startswith(self.layer)
        ]
        kept = {name: value for name, value in (bests[-1] if bests else {}).items() if name in self._space}
        return {name: sorted((value, *_ends(self._space[name])))[1] for name, value in kept.items()}

    @property
    def done(self) -> int:
        """Trials so far. The first is of the present settings, and does not count."""
        return len(self.study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])) - 1

    @property
    def best(self) -> Config:
        return self._config(self.study.best_params)

    def _config(self, params: Mapping[str, float]) -> Config:
        values = {name: tidied(self._settings[name], value) for name, value in params.items()}
        return self.present.changed({self.layer: nested(values)})

    def _margins(self, config: Config, matches: Sequence[Match]) -> list[float]:
        asked = [match.but(settings=config.tables()) for match in matches]
        results = dict(run_ladder(asked, self._workers, self._results_file))
        if config == self.present and (errors := [one.error for one in results.values() if one.result == "error"]):
            raise InputError(f"A match with the present settings ended in an error:\n{errors[0]}")
        return [results[index].margin for index in range(len(asked))]

    def _gains(self, config: Config, matches: Sequence[Match]) -> list[float]:
        before = self._margins(self.present, matches)
        return [new - old for new, old in zip(self._margins(config, matches), before, strict=True)]

    def run_trial(self) -> Trial:
        trial = self.study.ask(self._space)
        try:
            config = self._config(trial.params)
        except InputError:
            self.study.tell(trial, _WORST_GAIN)
            return Trial(self.done, _WORST_GAIN, 0, True)
        gains: list[float] = []
        batch = len(self.matches) if config == self.present else self._workers.jobs
        while len(gains) < len(self.matches) and not trial.should_prune():
            for gain in self._gains(config, self.matches[len(gains) : len(gains) + batch]):
                trial.report(gain, len(gains))
                gains.append(gain)
        gain, stopped = statistics.fmean(gains), len(gains) < len(self.matches)
        # A stopped trial is reported with its value, not as pruned, so that the sampler learns from it.
        self.study.tell(trial, gain)
        return Trial(self.done, gain, len(gains), stopped)

    def check(self, fresh: Sequence[Match], confidence: float) -> Estimate:
        """The best trial's gain on other matches."""
        return mean_of(self._gains(self.best, fresh), confidence)
