"""The after-action report: from a recording, or from the same states as they are played."""

from stavka.debrief.findings import AfterAction
from stavka.debrief.sources import Reviewer, review

__all__ = ["AfterAction", "Reviewer", "review"]
