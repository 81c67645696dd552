"""Line abreast: everybody comes into range at once, the sturdy first, and one shell hits few."""

import numpy as np

from strategic.squad import Squad

_SHELL_SPLASH = 0.2  # Once a blast of this spread has been seen, files are half as deep.
_LONG_WAY_ROUND = 3.0  # Cells by which the walk to a place in the line may exceed its distance from the middle.
_FRAIL = 20  # Health for each credit under which a unit is kept behind.
_GUNS_BEHIND = -4.0  # Cells.


def line_abreast(squad: Squad, centre: complex, facing: complex) -> dict[int, complex]:
    """By member, its place in a line across `centre`. Where the ground is narrow, the line closes in."""
    field, units, surface = squad.field, squad.units, squad.surface
    catalogue, config = field.catalogue, squad.config.assault
    facing = facing / abs(facing) if facing else 1
    foot = catalogue.of("infantry")[units.kind]
    frail = catalogue.hp[units.kind] < _FRAIL * catalogue.cost[units.kind]
    depths = np.where(
        catalogue.indirect[units.kind],
        _GUNS_BEHIND,
        np.where(frail, -config.rank_gap, np.where(foot, 0, config.rank_gap)),
    )
    shelled = field.ever_seen(catalogue.splash > _SHELL_SPLASH) > 0
    file_size = config.file_size / (1 + shelled)
    across = ((units.pos - centre) / facing).imag
    from_home = surface.field(field.home, surface.zone_at(centre))[0]
    places: dict[int, complex] = {}
    for depth in np.unique(depths).tolist():
        rank = np.flatnonzero(depths == depth)
        rank = rank[np.argsort(across[rank], kind="stable")]
        files = int(min(squad.config.assault.most_files, np.ceil(np.where(foot[rank], 1 / file_size, 1).sum())))
        for file, rows in enumerate(np.array_split(rank, files)):
            offset = facing * complex(depth, (file - (files - 1) / 2) * config.file_gap)
            for share in (1, 0.5, 0):
                place = centre + share * offset
                if (
                    abs(from_home[surface.index(place)] - from_home[surface.index(centre)])
                    <= abs(offset) + _LONG_WAY_ROUND
                ):
                    break
            places |= dict.fromkeys(units.id[rows].tolist(), place)
    return places
