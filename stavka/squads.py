"""The public parts from which a squad, or a branch of a built-in tree, is made. docs/plugins.md describes them."""

from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.field import Battlefield
from battlefield.vocabulary import ROLES
from bridge.commands import Attack, AttackMove, Move
from stavka.plugins.branches import insert_branch, replace_branch
from strategic.army.gauges import age, cells_to_go, danger, each, health, in_contact, odds, size
from strategic.army.missions import Mission, register
from strategic.army.missions.assault import odds_against_all_known
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import flee, gather, march, slip
from strategic.army.squad import Army, Squad, Stint
from strategic.army.tree import army_strength, ready_to_launch
from strategic.base.context import Base, want
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Progress,
    Threshold,
    Tree,
    all_of,
    context_of,
    do,
    first_of,
    gauge,
    holds,
    on_new_tree,
    side_by_side,
    unless,
    when,
)

Brief, Post = Policy, Army  # Their names in the manual of 0.2.0.

__all__ = [
    "FAILURE", "ROLES", "RUNNING", "SUCCESS", "Actors", "Army", "Attack", "AttackMove", "Base", "Battlefield",
    "Behaviour", "Brief", "Claim", "Mission", "Move", "Policy", "Post", "Progress", "Squad", "Stint", "Threshold",
    "Tree", "age", "all_of", "army_strength", "cells_to_go", "context_of", "danger", "do", "each", "engage", "first_of",
    "flee", "gather", "gauge", "health", "holds", "in_contact", "insert_branch", "march", "odds",
    "odds_against_all_known", "on_new_tree", "ready_to_launch", "register", "replace_branch", "side_by_side", "size",
    "slip", "unless", "want", "when",
]  # fmt: skip
