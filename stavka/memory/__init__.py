"""The staff's memory between matches: its file, and its part in each match. docs/memory.md describes it."""

from stavka.memory.file import MemoryFile
from stavka.memory.match_memory import MatchMemory

__all__ = ["MatchMemory", "MemoryFile"]
