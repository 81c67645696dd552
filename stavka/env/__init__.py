"""The operational layer as a Gymnasium environment: `gymnasium.make("stavka.env:Stavka-v0")`."""

from importlib.util import find_spec

if not find_spec("gymnasium"):
    raise ModuleNotFoundError('stavka.env needs Gymnasium. Run: pip install "stavka[gym]"', name="gymnasium")

import gymnasium

from stavka.env.actions import ACTIONS, action_of, doctrine_of
from stavka.env.environment import StavkaEnv
from stavka.env.observations import NUMBERS, observation_of

__all__ = ["ACTIONS", "NUMBERS", "StavkaEnv", "action_of", "doctrine_of", "observation_of"]

gymnasium.register("Stavka-v0", entry_point="stavka.env:StavkaEnv")
