"""Trains a small staff in the Gymnasium environment, then tests it against the frozen default on other maps.

python examples/train.py --episodes 40
python examples/train.py --engine openra --maps singles,blitz --test-maps agenda,warwind --handicap 50
"""

import argparse

import gymnasium
import numpy as np

import stavka
from stavka.env import ACTIONS, NUMBERS, action_of

DEFAULT = action_of(stavka.load_doctrine("balanced"))
LEANINGS = ["economy_priority", "aggression", "ground_defense_priority", "vehicle_weight", "ground_attack_group_size"]
SPREAD = 0.25  # How far a trial strays from the weights so far.


def act(weights, numbers):
    """The default doctrine, with each leaning moved by a constant, and by how far the enemy's army outweighs ours."""
    pressure = numbers[NUMBERS.index("enemy_army")] - numbers[NUMBERS.index("army")]
    action = DEFAULT.copy()
    action[[ACTIONS.index(name) for name in LEANINGS]] += weights @ [1, pressure]
    return action.clip(0, 1)


def play(env, weights, map, seed):
    """The episode's margin, and whether it was won."""
    observation, info = env.reset(seed=seed, options={"map": map})
    while "result" not in info:
        observation, *_, info = env.step(act(weights, observation["numbers"]))
    print(f"  {map}, seed {seed}: {info['result']} at tick {info['tick']:,}, margin {info['margin']:+.2f}", flush=True)
    return info["margin"], info["result"] == "win"


def train(env, maps, pairs, first_seed):
    """An evolution strategy. Opposite trials play the same start, so the luck of the map and the seed cancels."""
    random, weights = np.random.default_rng(first_seed), np.zeros((len(LEANINGS), 2))
    for pair in range(pairs):
        nudge = SPREAD * random.choice([-1, 1], weights.shape)
        more, less = (play(env, weights + way, maps[pair % len(maps)], first_seed + pair)[0] for way in (nudge, -nudge))
        weights += np.tanh(more - less) * nudge / np.sqrt(pairs)
    return weights


def test(env, weights, maps, pairs, first_seed):
    """Weights of 0 are the default doctrine, frozen."""
    starts = [(maps[pair % len(maps)], first_seed + pair) for pair in range(pairs)]
    learned, frozen = (np.array([play(env, staff, *start) for start in starts]) for staff in (weights, 0 * weights))
    gains = learned[:, 0] - frozen[:, 0]
    signs = np.random.default_rng(0).choice([-1, 1], (10_000, pairs))
    chance = np.mean(signs @ gains >= gains.sum() - 1e-9)  # A paired permutation test.
    print(f"Wins in {pairs}: learned {learned[:, 1].sum():.0f}, frozen default {frozen[:, 1].sum():.0f}.")
    print(f"Margin: {gains.mean():+.2f} over the default. Luck alone gives as much with a chance of {chance:.2f}.")
    print("The learned staff is better." if chance < 0.05 else "The learned staff is not clearly better.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engine", choices=["arena", "openra"], default="arena")
    parser.add_argument("--maps", help="to train on: a,b")
    parser.add_argument("--test-maps", help="others, to test on")
    parser.add_argument("--opponent", default="normal")
    parser.add_argument("--handicap", type=int, default=50)
    parser.add_argument("--episodes", type=int, default=40, help="of training")
    parser.add_argument("--tests", type=int, default=12, help="starts, each played by both staffs")
    parser.add_argument("--max-ticks", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1, help="the first; each start takes the next")
    given = parser.parse_args()
    usual = ("singles,blitz", "agenda,warwind") if given.engine == "openra" else ("plains,bay", "crossroads")
    maps, unseen = ((given.maps or usual[0]).split(","), (given.test_maps or usual[1]).split(","))
    if {name.casefold() for name in maps} & {name.casefold() for name in unseen} or min(
        given.episodes // 2, given.tests
    ) < 1:
        parser.error("Give two episodes or more, one test or more, and test maps that are not trained on.")
    game = {"openra": "auto" if given.engine == "openra" else None, "max_ticks": given.max_ticks}
    with gymnasium.make(
        "stavka.env:Stavka-v0", maps=maps + unseen, opponent=given.opponent, handicap=given.handicap, **game
    ) as env:
        weights = train(env, maps, given.episodes // 2, given.seed)
        for name, (constant, slope) in zip(LEANINGS, weights, strict=True):
            print(f"{name}: default {constant:+.3f} {slope:+.3f} * pressure")
        test(env, weights, unseen, given.tests, given.seed + given.episodes // 2)
