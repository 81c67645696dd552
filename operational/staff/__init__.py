"""The staffs that write doctrine, behind one small interface."""

from operational.briefing import Briefing
from operational.staff.base import Advice, Hindsight, Staff
from operational.staff.llm import LlmStaff, ReplayStaff
from operational.staff.offline import OfflineStaff

__all__ = ["Advice", "Briefing", "Hindsight", "LlmStaff", "OfflineStaff", "ReplayStaff", "Staff"]
