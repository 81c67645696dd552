"""The tools for writing a squad, or a branch of a built-in tree. docs/extending.md describes them.

The built-in missions use nothing else. Most squads need only the plain names. The rest are in five modules:
`commands` (every order that the game takes), `actors` (the columns of `Actors`), `geometry`, `gauges` and `skills`.
"""

from py_trees.behaviour import Behaviour

from battlefield import actors
from battlefield import arrays as geometry
from battlefield.actors import Actors
from battlefield.avenues import Avenue
from battlefield.field import Battlefield
from battlefield.vocabulary import ROLES
from bridge import commands
from bridge.commands import Attack, AttackMove, Move
from stavka.plugins.branches import insert_branch, replace_branch
from strategic.army import gauges, skills
from strategic.army.command_buffer import COMBAT, ESCAPE
from strategic.army.force_planning import adjust
from strategic.army.gauges import age, cells_to_go, danger, each, health, in_contact, odds, size
from strategic.army.missions import Mission, register
from strategic.army.missions.assault import odds_against_all_known
from strategic.army.missions.registry import opened_by
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.flight import ammo, fly, needs_rearming, rearm, strike
from strategic.army.skills.march import flee, gather, march, slip, still_fleeing
from strategic.army.squad import Army, Route, Squad, Stint
from strategic.army.tree import army_strength, line_units, ready_to_launch
from strategic.base.context import Base, want
from strategic.base.wants import UNLOCKING
from strategic.policy import Policy, branch_name
from strategic.trees.cause import NEVER
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Gauge,
    Progress,
    Threshold,
    Tree,
    all_of,
    context_of,
    do,
    done_if,
    first_of,
    for_each,
    gauge,
    holds,
    on_new_tree,
    side_by_side,
    unless,
    when,
)

Brief, Post, Limit = Policy, Army, Threshold  # Their names in 0.2.0.

__all__ = [  # noqa: RUF022
    # Missions
    "Mission", "register", "opened_by", "Claim", "line_units", "UNLOCKING",
    # What a mission is given
    "Army", "Squad", "Policy", "Stint", "Route", "Battlefield", "Actors", "Avenue", "ROLES", "NEVER", "Brief", "Post",
    # Trees
    "first_of", "all_of", "when", "side_by_side", "each", "for_each", "do", "done_if", "holds", "unless", "gauge",
    "Gauge", "Threshold", "Progress", "SUCCESS", "FAILURE", "RUNNING", "branch_name", "Limit",
    # py_trees
    "Behaviour", "Tree", "context_of", "on_new_tree",
    # Gauges of a squad
    "in_contact", "odds", "size", "health", "danger", "age", "cells_to_go", "still_fleeing", "ammo", "needs_rearming",
    # Actions of a squad
    "engage", "gather", "march", "slip", "flee", "fly", "strike", "rearm",
    # Commands, and their urgencies
    "Move", "AttackMove", "Attack", "COMBAT", "ESCAPE",
    # Changing a built-in tree
    "insert_branch", "replace_branch", "Base", "want", "ready_to_launch", "army_strength", "odds_against_all_known",
    "adjust",
    # Modules of rarer tools
    "commands", "actors", "geometry", "gauges", "skills",
]  # fmt: skip
