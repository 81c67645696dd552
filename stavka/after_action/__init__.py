"""The after-action report, made from a recording or during a match."""

from stavka.after_action.report import AfterAction
from stavka.after_action.reviewer import Reviewer, review

__all__ = ["AfterAction", "Reviewer", "review"]
