"""What our allies are doing, and which ground is theirs."""

import numpy as np

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import Mask, Places, clearance, gaps
from battlefield.field import Battlefield
from strategic.config import StrategicConfig

_OUT_CELLS = 20  # An ally's unit this far from all friendly bases has left home.
_TOGETHER_CELLS = 12  # Those this near to one another are one push.
_PUSH_DISTANCE_SHARE = 0.6  # A push is no further from the enemy than this share of the way from its base.


class Allies:
    def __init__(self, field: Battlefield) -> None:
        self._field, self._ground_cells = field, 0.0
        self.intruders = NOBODY
        """Armed enemies by an ally's buildings or harvesters, near enough for our help."""
        self.push = NOBODY
        """The largest group of allied fighters that is well on its way to the enemy."""

    def update(self, config: StrategicConfig, enemies: Actors, home: complex, rivals: Places) -> None:
        """`enemies` are the fighters lately seen, and `rivals` where the enemy's bases are or may be."""
        field, catalogue = self._field, self._field.catalogue
        self.intruders = self.push = NOBODY
        self._ground_cells = config.allies.ground_cells
        if not len(field.allies):
            return
        bases = field.allies.having(catalogue.vital & catalogue.fixed)
        assets = field.allies.having(catalogue.vital | catalogue.of("harvester", "defence"))
        assets = assets[clearance(assets.pos, bases.pos) < config.defence.our_ground]
        near = enemies[clearance(enemies.pos, assets.pos) < config.defence.radius]
        self.intruders = near[field.land.distances(home, near.pos) < config.allies.help_cells]
        army = field.allies.having(catalogue.fighter & catalogue.of("infantry", "vehicle"))
        out, to_go = clearance(army.pos, np.append(bases.pos, home)), clearance(army.pos, rivals)
        if len(army := army[(out > _OUT_CELLS) & (to_go < _PUSH_DISTANCE_SHARE * (out + to_go))]):
            together = gaps(army.pos, army.pos) < _TOGETHER_CELLS
            self.push = army[together[(together @ catalogue.cost[army.kind]).argmax()]]

    def own(self, places: Places) -> Mask:
        """Whether each place is an ally's ground: near to its base, and nearer to that than to ours."""
        field = self._field
        if not len(field.allies):
            return np.zeros(len(places), bool)
        allied = field.allies.having(field.catalogue.of("yard", "refinery", "mcv"))
        ours = field.everyone.having(field.catalogue.of("yard", "mcv"))
        from_ours = clearance(places, np.append(ours.pos, field.home))
        return clearance(places, allied.pos) < np.minimum(self._ground_cells, from_ours)
