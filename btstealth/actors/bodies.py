"""Where everyone is, in one table that the movement and sight kernels sweep once a tick."""

import ctypes
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from btstealth.errors import InputError
from btstealth.level import kernel

# Body.kind. A ghost (someone caught or knocked out) can be seen but is in nobody's way.
FREE, GUARD, INTRUDER = range(3)
# Waypoints the movement kernel holds for a body; a longer route is fed in as it goes.
WINDOW = 16
MAX_BODIES = 32_768

Table = NDArray[Any]


class Body(ctypes.Structure):
    """One row of the table, with attribute access as quick as a plain object's."""

    x: float
    y: float
    facing: float
    radius: float
    turn_speed: float
    speed: float
    # Position and facing when the tick began, and velocity over the tick before.
    from_x: float
    from_y: float
    from_facing: float
    vx: float
    vy: float
    # The velocity it moves at, or for a driven body would like to.
    intent_x: float
    intent_y: float
    look: float
    # Closest it has come to its waypoint, and seconds since that improved.
    closest: float
    stalled: float
    # Seconds of the tick that were left when it had to stop.
    spare: float
    near_range: float
    view_range: float
    half_angle: float
    flashlight: float
    hearing: float
    shout_range: float
    # The farthest it needs to look this tick: more than view_range while it holds a target.
    reach: float
    # Intents lapse: these are the last ticks for which it asked to move and to face `look`.
    move_until: int
    look_until: int
    cursor: int
    count: int
    kind: int
    ghost: int
    driven: int
    radio: int
    hunting: int
    # Why the movement kernel called for attention, and the body or door concerned.
    signal: int
    other: int
    door_x: int
    door_y: int


Body._fields_ = [
    (name, ctypes.c_double if kind is float else ctypes.c_int64)
    for name, kind in Body.__annotations__.items()
]


@kernel
def _first_overlap(
    bodies: Table, x: float, y: float, radius: float, kind: int, but: int, ghosts: bool
) -> int:
    for row in range(len(bodies)):
        body = bodies[row]
        touches = (body.x - x) ** 2 + (body.y - y) ** 2 < (body.radius + radius - 1e-9) ** 2
        if (
            touches
            and row != but
            and body.kind != FREE
            and kind in (FREE, body.kind)
            and (ghosts or not body.ghost)
        ):
            return row
    return -1


class HasBody(Protocol):
    body: Body


class Bodies:
    """The table, each body's window of waypoints, and who owns each row."""

    def __init__(self) -> None:
        self.table: Table = np.zeros(8, np.dtype(Body))
        self.waypoints: NDArray[np.float64] = np.zeros((8, WINDOW, 2))
        self.owners: dict[int, Any] = {}
        self._lowest_free = 0

    def add(self, owner: HasBody, row: int | None = None) -> int:
        """Give `owner` a body: in the lowest free row, unless a saved game names one."""
        if row is None:
            while self._lowest_free in self.owners:
                self._lowest_free += 1
            row = self._lowest_free
        if not 0 <= row < MAX_BODIES or row in self.owners:
            raise InputError(f"there is no room for another character: the limit is {MAX_BODIES:,}")
        while row >= len(self.table):
            self._double()
        self.owners[row] = owner
        owner.body = self._view(row)
        return row

    def remove(self, row: int) -> None:
        owner = self.owners.pop(row)
        # The game may still hold the owner; it must not write to the row's next tenant.
        owner.body = Body.from_buffer_copy(owner.body)
        self.table[row] = np.zeros((), self.table.dtype)
        self._lowest_free = min(self._lowest_free, row)

    def overlapping(self, spot: tuple[float, float], radius: float, kind: int = FREE, but: int = -1) -> Any:
        """Someone, of one kind if given, whom a body at `spot` would overlap; or None."""
        return self.owners.get(
            _first_overlap(self.table, float(spot[0]), float(spot[1]), radius, kind, but, False)
        )

    def anyone_on(self, tile: tuple[int, int]) -> bool:
        """Whether anyone, standing or lying, reaches into a tile."""
        return _first_overlap(self.table, float(tile[0]), float(tile[1]), 0.5, FREE, -1, True) >= 0

    def _view(self, row: int) -> Body:
        return Body.from_buffer(self.table.view(np.uint8).data, row * self.table.itemsize)

    def _double(self) -> None:
        self.table = np.concatenate([self.table, np.zeros_like(self.table)])
        self.waypoints = np.concatenate([self.waypoints, np.zeros_like(self.waypoints)])
        for row, owner in self.owners.items():
            owner.body = self._view(row)
