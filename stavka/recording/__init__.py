"""Recordings: written as a match goes, and shown without playing it again.

docs/reference/formats.md gives the format.
"""

from stavka.recording.reader import Recording
from stavka.recording.recorder import Recorder
from stavka.recording.why import why

__all__ = ["Recorder", "Recording", "why"]
