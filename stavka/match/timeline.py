"""Both sides' true figures through a match, beside what Stavka believed."""

from pydantic import BaseModel


class Figures(BaseModel):
    """What one side had and had done. The first five are at one moment, and the rest are totals since the start."""

    army: int
    """Credits of armed units."""
    defences: int
    """Credits of armed buildings."""
    harvesters: int
    yards: int
    money: int
    earned: int
    destroyed: int
    lost: int


class Moment(BaseModel):
    tick: int
    ours: Figures
    theirs: Figures
    """All our opponents together."""
    estimate: int
    """What Stavka took `theirs.army` to be."""
