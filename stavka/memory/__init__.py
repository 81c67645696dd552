"""What the staff remembers between matches: the file, and how a match reads and updates it."""

from stavka.memory.file import MemoryFile
from stavka.memory.match_memory import MatchMemory

__all__ = ["MatchMemory", "MemoryFile"]
