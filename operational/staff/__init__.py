"""The staffs that write doctrine, behind one small interface."""

from operational.briefing import Briefing
from operational.staff.base import Advice, Staff
from operational.staff.llm import LlmStaff, ReplayStaff
from operational.staff.offline import OfflineStaff

__all__ = ["Advice", "Briefing", "LlmStaff", "OfflineStaff", "ReplayStaff", "Staff"]
