"""The staffs that write doctrine, behind one small interface."""

from operational.staff.base import Advice, Briefing, Staff
from operational.staff.offline import OfflineStaff

__all__ = ["Advice", "Briefing", "OfflineStaff", "Staff"]
