"""What an agent tells the game."""

from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

COMMANDS: dict[str, type["Command"]] = {}


class Command(BaseModel):
    """`type` names it on the wire. Only the fields that differ from their defaults are sent."""

    model_config = ConfigDict(frozen=True)
    type: ClassVar[str]

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: object) -> None:
        if "type" in vars(cls):
            COMMANDS[cls.type] = cls

    def on_wire(self) -> tuple[str, str]:
        """Its name, and its data as JSON."""
        return self.type, self.model_dump_json(exclude_defaults=True)


class Ack(Command):
    type = "ack"
    status: str


class Configure(Command):
    """Asks the game for Stavka's extensions to the base protocol."""

    type = "configure"
    state_interval: int = 6
    tables: bool = False
    """Whether to send units, enemies and allies as packed rows of numbers."""


class Chat(Command):
    """A line of team chat."""

    type = "chat"
    text: str


class QueueCommand(Command):
    queue: str
    item: str


class Produce(QueueCommand):
    type = "produce"
    count: int = 1


class CancelProduction(QueueCommand):
    type = "cancel_production"
    count: int = 1


class PauseProduction(QueueCommand):
    type = "pause_production"
    paused: bool


class PlaceBuilding(QueueCommand):
    """Exactly at `x`, `y`, or else as near to the hint as there is room."""

    type = "place_building"
    x: int | None = None
    y: int | None = None
    hint_x: int | None = None
    hint_y: int | None = None


class RepairBuilding(Command):
    """Turns a building's repair on or off."""

    type = "repair_building"
    actor_id: int


class SupportPower(Command):
    type = "support_power"
    power_key: str
    x: int
    y: int
    from_x: int | None = None
    from_y: int | None = None


class Order(Command):
    """One order to any number of our actors. It takes one place in the engine's queue, however many they are."""

    actor_ids: tuple[int, ...]
    queued: bool = False


class CellOrder(Order):
    x: int
    y: int


class TargetOrder(Order):
    target_id: int


class Move(CellOrder):
    type = "move"


class AttackMove(CellOrder):
    type = "attack_move"
    assault: bool = False
    """Also stop for buildings that do not shoot."""


class ForceFire(CellOrder):
    type = "force_fire"


class Harvest(CellOrder):
    type = "harvest"


class SetRally(CellOrder):
    type = "set_rally"


class Attack(TargetOrder):
    type = "attack"


class Capture(TargetOrder):
    type = "capture"


class Demolish(TargetOrder):
    type = "demolish"


class Infiltrate(TargetOrder):
    type = "infiltrate"


class Guard(TargetOrder):
    type = "guard"


class Deploy(Order):
    type = "deploy"


class Unload(Order):
    type = "unload"


class Stop(Order):
    type = "stop"


class Scatter(Order):
    type = "scatter"


class Sell(Order):
    type = "sell"


class PowerDown(Order):
    """Turns a building's power on or off."""

    type = "power_down"


class SetPrimary(Order):
    type = "set_primary"


class ReturnToBase(Order):
    type = "return_to_base"


class SetStance(Order):
    type = "set_stance"
    stance: Literal["hold_fire", "return_fire", "defend", "attack_anything"]


class EnterTransport(Order):
    type = "enter_transport"
    transport_id: int


class RepairUnit(Order):
    type = "repair_unit"
    repair_building_id: int


class PlaceMinefield(Order):
    type = "place_minefield"
    start_x: int
    start_y: int
    end_x: int
    end_y: int
