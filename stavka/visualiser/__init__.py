"""The page that shows why a unit did what it did, on a recording or on a running match."""

from stavka.visualiser.live import Live
from stavka.visualiser.playback import view

__all__ = ["Live", "view"]
