"""Doctrine and config in, trees out. Nothing here reads the battle, and nothing that a model wrote is evaluated."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from py_trees.behaviour import Behaviour

from battlefield.field import Battlefield
from operational.doctrine.model import Doctrine
from operational.doctrine.orders import StandingOrder
from strategic.army.force_planning import force_planning
from strategic.army.gauges import count
from strategic.army.missions import MISSIONS, Mission
from strategic.army.missions.chrono_strike import power_ordered
from strategic.army.skills.march import dodge_our_blast
from strategic.army.squad import Army
from strategic.base.tree import base_tree
from strategic.config import StrategicConfig
from strategic.orders.doctrine_in_effect import overrides_for
from strategic.orders.postures import restrained, restrains
from strategic.orders.tree import orders_tree
from strategic.policy import Policy
from strategic.trees.nodes import ActionResult, do, every, first_of, side_by_side, when
from strategic.trees.patches import patched


def _guarded(name: str, make: Callable[[], Behaviour | None]) -> Behaviour | None:
    """Make a branch. If a plugin raises an exception in doing so, the branch raises it when run, and the rest work."""
    try:
        return make()
    except Exception as error:
        fault, trail = error, error.__traceback__

        def fail(_: object) -> None:
            raise fault.with_traceback(trail)

        return do(fail, name)


def _recruit(recruit: Callable[[Army], object], army: Army) -> ActionResult:
    """A mission's `recruit` may return anything, such as the squad from its bid. Only a status is passed on."""
    result = recruit(army)
    return result if isinstance(result, ActionResult) else None


@dataclass(frozen=True)
class Plan:
    doctrine: Doctrine
    """The doctrine as it was given. `policy.doctrine` is the one in effect."""
    policy: Policy

    @property
    def missions(self) -> list[Mission]:
        """The missions, in the order in which they bid."""
        return sorted(MISSIONS.values(), key=lambda mission: mission.rank)

    def base(self) -> Behaviour:
        return self._tree("base", base_tree)

    def army(self) -> Behaviour:
        branches = [_guarded(mission.name, partial(self._muster, mission)) for mission in self.missions]
        return self._tree("army", lambda _: side_by_side("army", force_planning(self.policy), *branches))

    def squad(self, mission: str) -> Behaviour:
        """A new tree for a squad. A squad gets one even if the doctrine no longer calls for its mission."""
        dodge = dodge_our_blast() if power_ordered(self.policy) else None
        if restrains(self.policy, MISSIONS[mission]):
            return first_of(mission, dodge, restrained(self.policy, MISSIONS[mission]))
        tree = self._tree(mission, MISSIONS[mission].tree)
        return first_of(mission, dodge, tree) if dodge else tree

    def orders(self) -> Behaviour:
        return orders_tree(self.doctrine.orders)

    def under(
        self, active: tuple[StandingOrder, ...], waiting: tuple[StandingOrder, ...], field: Battlefield
    ) -> "Plan":
        """The plan that applies while the `active` orders are under way and the others wait."""
        config = self.policy.config
        overrides = overrides_for(self.doctrine, active, field, config.gates.arm)
        in_effect = self.doctrine.model_copy(update={name: override.value for name, override in overrides.items()})
        return Plan(self.doctrine, Policy(in_effect, config, active, waiting, overrides))

    def trees(self) -> dict[str, Behaviour]:
        """Every tree by name, including those of the missions that the doctrine calls for."""
        squads = {one.name: _guarded(one.name, partial(self._if_open, one)) for one in self.missions}
        standing = ({"orders": self.orders()} if self.doctrine.orders else {}) | {
            "base": self.base(),
            "army": self.army(),
        }
        return standing | {name: tree for name, tree in squads.items() if tree}

    def _if_open(self, mission: Mission) -> Behaviour | None:
        return self.squad(mission.name) if mission.gate(self.policy) else None

    def _tree(self, name: str, make: Callable[[Policy], Behaviour]) -> Behaviour:
        root = _guarded(name, lambda: make(self.policy)) or side_by_side(name)
        return patched(name, root, lambda branch, patch: _guarded(branch, lambda: patch(self.policy)))

    def _muster(self, mission: Mission) -> Behaviour | None:
        """A mission's branch of the army's tree."""
        is_open = mission.gate(self.policy)
        if not (mission.muster or mission.recruit) or not (is_open or mission.adopts):
            return None
        if restrains(self.policy, mission) and not mission.adopts:
            return None
        if mission.muster:
            branch = mission.muster(self.policy)
        else:
            assert mission.recruit
            branch = do(partial(_recruit, mission.recruit), mission.name)
        if not is_open:
            branch = when(count(*mission.adopts) > 0, branch)
        return every(mission.every, mission.name, branch) if mission.every else branch


def compile_plan(doctrine: Doctrine, config: StrategicConfig) -> Plan:
    """The plan at the start of a match, when only the orders with no conditions are under way."""
    active = tuple(order for order in doctrine.orders if not (order.when or order.after))
    return Plan(doctrine, Policy(doctrine, config, active, tuple(one for one in doctrine.orders if one not in active)))
