"""The Gymnasium environment: episodes, steps and rewards."""

import logging
import weakref
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from groundwork.problems import InputError, suggestion
from operational.doctrine.library import load_doctrine
from operational.doctrine.model import Doctrine
from operational.staff.briefing import Briefing
from stavka.env.actions import ACTIONS, doctrine_of
from stavka.env.observations import Observation, observation_of, observation_space
from stavka.env.step_adapter import MatchThread, StepAdapter, StepResult
from stavka.match.engines import Engines
from stavka.match.options import MOST_SEED, Match
from stavka.match.results import MatchResult

_STAFF_OPTIONS = ("model", "api_base", "staff", "doctrine")
_SMOOTHING_CREDITS = 5000
"""Added to the divisor of the running reward, so that the first small loss does not swing it from 1 to -1."""

log = logging.getLogger(__name__)


class StavkaEnv(gymnasium.Env[Observation, Any]):
    """The agent writes the doctrine. `options` are those of `Match`. Each episode draws a map and an opponent."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        maps: Sequence[str] | str = (),
        opponents: Sequence[str] | str = (),
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise InputError(f"render_mode is 'ansi' or None, not {render_mode!r}.")
        self.render_mode = render_mode
        self.observation_space = observation_space()
        self.action_space = gymnasium.spaces.Box(0, 1, (len(ACTIONS),), np.float32)
        self.briefing: Briefing | None = None
        """What the last observation was made from."""
        self.result: MatchResult | None = None
        """The episode's result, once it has ended."""
        self._draws = {"map": _names(maps), "opponent": _names(opponents)}
        if twice := [key for key, names in self._draws.items() if names and key in options]:
            raise InputError(f"Give {twice[0]} or {twice[0]}s, not both.")
        self._template = _changed(Match(), options)
        with Engines() as engines:
            for map_name, opponent in product(
                *(names or [dict(self._template)[key]] for key, names in self._draws.items())
            ):
                self._template.but(map=map_name, opponent=opponent).settled(engines.of(self._template))
        self._thread: MatchThread | None = None
        self._adapter: StepAdapter | None = None
        self._reward_so_far = 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`seed` is the match's, as in `stavka play`. `options` change the environment's for this episode."""
        super().reset(seed=seed)
        drawn: dict[str, Any] = {
            key: names[self.np_random.integers(len(names))] for key, names in self._draws.items() if names
        }
        drawn["seed"] = seed if seed is not None and seed <= MOST_SEED else int(self.np_random.integers(MOST_SEED))
        match = _changed(self._template.but(**drawn), options or {})
        if not self._thread:
            self._thread = MatchThread()
            self._close = weakref.finalize(self, self._thread.close)
        self._adapter, self.briefing, self.result, self._reward_so_far = None, None, None, 0.0
        adapter = self._thread.start(match)
        step = adapter.next_result()
        if step.result and step.result.error:
            raise RuntimeError(f"The match could not begin: {step.result.error}")
        if step.result:
            raise InputError(f"The match ended at tick {step.result.ticks}, before any review. Raise max_ticks.")
        self._adapter = adapter
        return self._observe(step)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays the doctrine until the next review. An episode's rewards add up to its margin."""
        if not (self._adapter and self.briefing):
            raise gymnasium.error.ResetNeeded("No match is under way. Call reset().")
        doctrine = _doctrine(action, self.briefing.doctrine)
        adapter, self._adapter = self._adapter, None  # If the wait is interrupted, only a reset can follow.
        adapter.answer(doctrine)
        step = adapter.next_result()
        ending = step.result.result if step.result else None
        if not step.result:
            self._adapter = adapter
            total = (step.destroyed - step.lost) / (step.destroyed + step.lost + _SMOOTHING_CREDITS)
        elif ending == "error":
            log.warning("The match ended in an error, so the episode is cut short: %s", step.result.error)
            total = self._reward_so_far
        else:
            total = step.result.margin
        reward, self._reward_so_far = float(total - self._reward_so_far), total
        observation, info = self._observe(step)
        return observation, reward, ending in ("win", "loss"), ending in ("timeout", "error"), info

    def render(self) -> Any:
        return observation_of(self.briefing)["report"] if self.render_mode and self.briefing else None

    def close(self) -> None:
        """Ends the match under way and the engine's process. A later `reset` starts them again."""
        if self._thread:
            self._thread = self._adapter = None
            self._close()

    def _observe(self, step: StepResult) -> tuple[Observation, dict[str, Any]]:
        self.briefing, self.result = step.briefing or self.briefing, step.result
        assert self.briefing
        info: dict[str, Any] = {"tick": self.briefing.tick, "trigger": self.briefing.trigger}
        if result := step.result:
            info |= {key: getattr(result, key) for key in ("result", "margin", "map", "opponent", "seed", "digest")}
            info |= {"tick": result.ticks, "trigger": "end"}
        return observation_of(self.briefing), info


def _names(given: Sequence[str] | str) -> list[str]:
    names = given.split(",") if isinstance(given, str) else map(str, given)
    return [name.strip() for name in names if name.strip()]


def _changed(match: Match, options: dict[str, Any]) -> Match:
    for key in options:
        if key == "seed":
            raise InputError("The seed is an argument of its own: reset(seed=N).")
        if key in _STAFF_OPTIONS:
            raise InputError(
                f"The agent is the staff here, so {key} would do nothing. For a first doctrine, give opening."
            )
        if key not in Match.model_fields:
            raise InputError(f"Unknown option {key!r}. {suggestion(key, Match.model_fields)}")
    return match.but(**options)


def _doctrine(action: Any, in_force: Doctrine) -> Doctrine | None:
    if action is None or isinstance(action, Doctrine):
        return action and action.amended()
    return load_doctrine(action) if isinstance(action, str | Path) else doctrine_of(action, in_force)
