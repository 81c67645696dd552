"""A score term: shoot harvesters first.

stavka play --plugin examples/score_term.py
"""

import stavka


@stavka.target_term
def starve(fight: stavka.Fight) -> stavka.Scores:
    """Favour harvesters, and above all the damaged ones."""
    harvester = fight.catalogue.of("harvester")[fight.foes.kind]
    damage: stavka.Scores = 1 - fight.foes.hp / fight.catalogue.hp[fight.foes.kind]
    return 1.0 + harvester * (2 + 4 * damage)


if __name__ == "__main__":
    for weight in (0, 1):
        settings = {"tactical": {"target": {"starve": weight}}}
        result = stavka.play(stavka.Match(opponent="turtle", settings=settings))
        print(f"starve = {weight}: {result.result} at tick {result.ticks}")
