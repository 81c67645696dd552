"""What squads report from the field, for other squads and the base to read."""

from battlefield.field import Battlefield
from strategic.trees.cause import NEVER

_SUPPORT_CALL_TICKS = 250  # A call for support is ignored after this long.


class SquadReports:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._support_call = (0j, NEVER)
        self._first_attack_tick: int | None = None
        self._beachhead: complex | None = None

    def call_for_support(self, place: complex) -> None:
        """Ask the aircraft, the siege guns and the support powers for help at this place."""
        self._support_call = (place, self._field.tick)

    def note_attack(self) -> None:
        """A squad is attacking the enemy's buildings or harvesters."""
        self._first_attack_tick = self._first_attack_tick or self._field.tick

    def note_landing(self, beach: complex) -> None:
        self._beachhead = beach

    @property
    def support_call(self) -> complex | None:
        """Where support was last called for, if that was lately."""
        place, tick = self._support_call
        return place if self._field.tick - tick < _SUPPORT_CALL_TICKS else None

    @property
    def first_attack_tick(self) -> int | None:
        return self._first_attack_tick

    @property
    def beachhead(self) -> complex | None:
        """Where troops were last sent ashore."""
        return self._beachhead
