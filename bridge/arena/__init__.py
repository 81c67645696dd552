"""The embedded practice game, behind the same messages and commands as OpenRA."""

from bridge.arena.engine import Arena

__all__ = ["Arena"]
