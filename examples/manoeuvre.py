"""A manoeuvre: badly wounded soldiers run for home.

stavka play --plugin examples/manoeuvre.py
"""

import stavka


@stavka.manoeuvre
def limp_home(fight: stavka.Fight) -> stavka.Proposal:
    """Soldiers run for home, the more surely the worse they are hurt."""
    wound = 1 - fight.ours.hp / fight.catalogue.hp[fight.ours.kind]
    soldier = fight.catalogue.of("infantry")[fight.ours.kind]
    return stavka.Proposal(soldier * 2 * wound, stavka.Act.MOVE, fight.field.home)
