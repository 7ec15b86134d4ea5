"""Where everyone is, in one table that the movement and sight kernels sweep once a tick."""

import ctypes
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from btstealth.errors import InputError
from btstealth.geometry import Point
from btstealth.level import subkernel
from btstealth.level.jit import light_kernel, square
from btstealth.state import Document, Stateful

# Body.kind
FREE, GUARD, INTRUDER = range(3)
NOBODY = -1
# Waypoints the movement kernel holds for a body; a longer route is fed in as it goes.
WINDOW = 16
MAX_BODIES = 32_768
# Tiles. A longer move is made in several steps, so that no body passes through another.
LONGEST_STEP = 0.2

Table = NDArray[Any]
Rows = NDArray[np.int64]


class Body(ctypes.Structure):
    """One row of the table, with attribute access as quick as a plain object's.

    A field with the name of a profile value is filled from the profile.
    """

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
    disguise_range: float
    visibility: float
    # On a grid, how far it has just tried to step into someone: whoever is that near, it touches.
    bump: float
    # The farthest it needs to look this tick: more than view_range while it holds a target.
    reach: float
    # Its position, facing and reach at the moment when it last looked, which is before its step.
    eye_x: float
    eye_y: float
    eye_facing: float
    eye_reach: float
    # Intents lapse: these are the last ticks for which it asked to move and to face `look`.
    move_until: int
    look_until: int
    cursor: int
    count: int
    kind: int
    # What others take it for, and what it is.
    faction: int
    true_faction: int
    # Whether it is in a zone that it may not be in, and whether any guard has ever taken it for a target.
    trespassing: int
    suspect: int
    crouched: int
    fixed: int
    caught: int
    knocked_out: int
    out_for_good: int
    driven: int
    radio: int
    hunting: int
    gives_way: int
    # The gap one tile wide that it is about to enter, and whether it is waiting its turn there.
    gap_x: int
    gap_y: int
    queues: int
    # Why the movement kernel called for attention, and the body or door concerned.
    signal: int
    other: int
    door_x: int
    door_y: int


Body._fields_ = [
    (name, ctypes.c_double if kind is float else ctypes.c_int64)
    for name, kind in Body.__annotations__.items()
]
BODY_FIELDS = {name: column for column, name in enumerate(Body.__annotations__)}
_IS_FLOAT = np.array([kind is float for kind in Body.__annotations__.values()])
# One object for every table: numba takes microseconds in each call to match an equal one.
ROW = np.dtype(Body)


@subkernel
def is_up(body: Any) -> bool:
    """Someone who is not can be seen, but senses nothing, stays put and is in nobody's way."""
    return not (body.caught or body.knocked_out)


@subkernel
def is_solid(body: Any) -> bool:
    return body.kind != FREE and is_up(body) and not body.fixed


@light_kernel
def _first_overlap(bodies: Table, x: float, y: float, radius: float, kind: int, but: int, lying: bool) -> int:
    for row in range(len(bodies)):
        body = bodies[row]
        touches = square(body.x - x) + square(body.y - y) < square(body.radius + radius - 1e-09)
        is_in_the_way = body.kind != FREE and not body.fixed if lying else is_solid(body)
        if touches and row != but and kind in (FREE, body.kind) and is_in_the_way:
            return row
    return NOBODY


@light_kernel
def measure_velocities(bodies: Table, dt: float) -> None:
    for body in bodies:
        body.vx, body.vy = (body.x - body.from_x) / dt, (body.y - body.from_y) / dt
        body.from_x, body.from_y, body.from_facing = body.x, body.y, body.facing


class Bodies(Stateful):
    """The table, each body's window of waypoints, and whose each row is."""

    def __init__(self) -> None:
        self.table: Table = np.zeros(8, ROW)
        self._bytes = self.table.view(np.uint8).data
        self.waypoints: NDArray[np.float64] = np.zeros((8, WINDOW, 2))
        self.actors: dict[int, Actor] = {}
        self.named: dict[str, Actor] = {}
        self._lowest_free = 0

    def add(self, actor: "Actor", row: int | None = None) -> int:
        """Give an actor a body: in the lowest free row, unless a saved game names one."""
        if row is None:
            while self._lowest_free in self.actors:
                self._lowest_free += 1
            row = self._lowest_free
        if not 0 <= row < MAX_BODIES or row in self.actors:
            raise InputError(f"there is no room for another character: the limit is {MAX_BODIES:,}")
        while row >= len(self.table):
            self._double()
        self.actors[row] = self.named[actor.name] = actor
        actor.body = self._view(row)
        return row

    def remove(self, row: int) -> None:
        actor = self.named.pop(self.actors.pop(row).name)
        # The game may still hold the character; it must not read the row's next tenant.
        actor.body, actor.is_removed = Body.from_buffer_copy(actor.body), True
        self.table[row] = np.zeros((), self.table.dtype)
        self._lowest_free = min(self._lowest_free, row)

    def overlapping(self, spot: Point, radius: float, kind: int = FREE, but: int = NOBODY) -> "Actor | None":
        """Someone, of one kind if given, whom a body at `spot` would overlap."""
        return self.actors.get(
            _first_overlap(self.table, float(spot[0]), float(spot[1]), radius, kind, but, False)
        )

    def anyone_on(self, tile: tuple[int, int]) -> bool:
        """Whether anyone, standing or lying, reaches into a tile."""
        return _first_overlap(self.table, float(tile[0]), float(tile[1]), 0.5, FREE, NOBODY, True) >= 0

    def capture(self) -> Document:
        rows = sorted(self.actors)
        cells = self._cells()[rows].T
        columns = np.where(_IS_FLOAT[:, None], cells.view(np.float64), cells).astype("<f8", order="C")
        return {
            "rows": rows,
            "columns": dict(zip(BODY_FIELDS, map(np.ndarray.tobytes, columns), strict=True)),
        }

    def restore(self, state: Document) -> None:
        """Call it once everyone has a body again. A column that the state lacks stays as it is."""
        if (rows := state["rows"]) != sorted(self.actors):
            raise ValueError("the bodies are not those of the characters")
        saved = state["columns"]
        # Factions are numbered again as the characters are enlisted.
        names = [name for name in BODY_FIELDS if name in saved and not name.endswith("faction")]
        values = np.frombuffer(b"".join(map(saved.get, names)), "<f8").reshape(len(names), len(rows))
        for name in compress(names, (~np.isfinite(values).all(1)).tolist()):
            if name != "closest":
                raise ValueError(f"a body's {name} is not a number")
        columns = np.array([BODY_FIELDS[name] for name in names], np.intp)
        cells, is_whole = values.astype(np.float64).view(np.int64), ~_IS_FLOAT[columns]
        cells[is_whole] = values[is_whole]
        self._cells()[np.array(rows, np.intp), columns[:, None]] = cells

    def _cells(self) -> NDArray[np.int64]:
        """The table's bits by row and column: one step over these is quicker than one for each field."""
        return np.frombuffer(self._bytes, np.int64).reshape(len(self.table), -1)

    def _view(self, row: int) -> Body:
        return Body.from_buffer(self._bytes, row * self.table.itemsize)

    def _double(self) -> None:
        self.table = np.concatenate([self.table, np.zeros_like(self.table)]).view(ROW)
        self._bytes = self.table.view(np.uint8).data
        self.waypoints = np.concatenate([self.waypoints, np.zeros_like(self.waypoints)])
        for row, actor in self.actors.items():
            actor.body = self._view(row)


class Actor(Stateful):
    """Someone with a row in the table."""

    body: Body
    faction: str
    true_faction: str

    def __init__(self, bodies: Bodies, name: str, kind: int, at: Point, row: int | None) -> None:
        self.bodies, self.name, self.is_removed = bodies, name, False
        self.row = bodies.add(self, row)
        body = self.body
        body.kind, body.other, body.look_until, body.move_until = kind, NOBODY, -1, -1
        body.visibility = 1.0
        body.x, body.y = body.from_x, body.from_y = body.eye_x, body.eye_y = at

    @property
    def where(self) -> Point:
        return self.body.x, self.body.y

    def check_present(self) -> None:
        if self.is_removed:
            raise InputError(f"{self.name} has been removed from the world")

    def drawn_at(self, blend: float) -> Point:
        """A position between the last two ticks, for a game that draws more often than the world ticks."""
        body = self.body
        return body.from_x + (body.x - body.from_x) * blend, body.from_y + (body.y - body.from_y) * blend

    def fits_at(self, spot: Point, among: int = FREE) -> bool:
        """Whether nobody else, of one kind if given, stands too near a spot."""
        return self.bodies.overlapping(spot, self.body.radius, among, self.row) is None
