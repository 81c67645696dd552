"""A manoeuvre: badly wounded soldiers run for home.

stavka play --plugin examples/manoeuvre.py
"""

import stavka


@stavka.manoeuvre
def limp_home(fight: stavka.Fight) -> stavka.Proposal:
    """The more badly a soldier is hurt, the more he prefers running home to fighting."""
    wound = 1 - fight.ours.hp / fight.catalogue.hp[fight.ours.kind]
    soldier = fight.catalogue.of("infantry")[fight.ours.kind]
    return stavka.Proposal(soldier * 2 * wound, stavka.Act.MOVE, fight.field.home)
