"""Positions for a line abreast, in which all come into range at once and one shell hits few."""

import numpy as np

from strategic.army.squad import Squad
from tactical.fight import frail

_SHELL_SPLASH_CELLS = 0.2  # Once a blast of this spread has been seen, files are half as deep.
_MOST_DETOUR_CELLS = 3.0  # Cells by which the walk to a place in the line may exceed its distance from the middle.
_LOOK_AHEAD_CELLS = 14  # Cells of the way by which a line takes its direction: one bound alone would swing it about.
_GUN_OFFSET_CELLS = -4.0


def line_abreast(squad: Squad, centre: complex, goal: complex) -> dict[int, complex]:
    """By member, its place in a line across `centre`. It faces the way to `goal`, and closes in where that narrows."""
    field, units, surface = squad.field, squad.units, squad.surface
    catalogue, config = field.catalogue, squad.config.assault
    facing = surface.ahead(squad.centre, goal, _LOOK_AHEAD_CELLS) - squad.centre
    facing = facing / abs(facing) if facing else 1
    foot = catalogue.of("infantry")[units.kind]
    behind = frail(catalogue, squad.army.tactics)[units.kind]
    depths = np.where(
        catalogue.indirect[units.kind],
        _GUN_OFFSET_CELLS,
        np.where(behind, -config.rank_gap, np.where(foot, 0, config.rank_gap)),
    )
    shelled = field.ever_seen(catalogue.splash > _SHELL_SPLASH_CELLS) > 0
    # Soldiers see less far than they shoot, so a thin line finds targets only if somebody sees for it.
    sighted = catalogue.sight[units.kind].max() > catalogue.range[units.kind[foot]].min(initial=np.inf)
    file_size = config.file_size / (1 + (shelled or sighted))
    across = ((units.pos - centre) / facing).imag
    from_home = surface.field(field.home, surface.zone_at(centre))[0]
    places: dict[int, complex] = {}
    for depth in np.unique(depths).tolist():
        rank = np.flatnonzero(depths == depth)
        rank = rank[np.argsort(across[rank], kind="stable")]
        files = int(min(config.most_files, np.ceil(np.where(foot[rank], 1 / file_size, 1).sum())))
        gap = config.file_gap if foot[rank].any() else config.vehicle_gap
        for file, rows in enumerate(np.array_split(rank, files)):
            aside = (file - (files - 1) / 2) * gap
            offset = facing * complex(depth + config.line_curve * aside**2, aside)
            for share in (1, 0.5, 0):
                place = centre + share * offset
                if (
                    abs(from_home[surface.index(place)] - from_home[surface.index(centre)])
                    <= abs(offset) + _MOST_DETOUR_CELLS
                ):
                    break
            places |= dict.fromkeys(units.id[rows].tolist(), place)
    return places
