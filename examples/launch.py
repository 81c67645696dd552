"""Replaces one branch of a built-in tree, so that the army attacks at twenty units, whatever they are worth.

stavka play --plugin examples/launch.py
"""

from stavka import squads


@squads.replace_branch("army/ready to launch")
def twenty_strong(policy: squads.Policy) -> squads.Behaviour:
    return squads.size >= 20
