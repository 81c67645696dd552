"""The staffs that write doctrine, behind one small interface."""

from operational.staff.base import Advice, Hindsight, Staff
from operational.staff.briefing import Briefing
from operational.staff.llm.staff import LlmStaff, ReplayStaff
from operational.staff.offline.staff import OfflineStaff

__all__ = ["Advice", "Briefing", "Hindsight", "LlmStaff", "OfflineStaff", "ReplayStaff", "Staff"]
