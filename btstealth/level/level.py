"""A level: tiles, doors, sight and routes."""

import copy
import math
import zlib
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from btstealth.errors import InputError
from btstealth.level.arrays import chars_of, tiles_and_doors
from btstealth.level.edges import GraphEdits
from btstealth.level.geometry import body_clear, body_fits, first_blocker, sight_clear
from btstealth.level.grid_navigation import GridNavigation
from btstealth.level.navigation import Change, Navigation, ignore
from btstealth.level.router import Router
from btstealth.level.routes import Path, Route
from btstealth.level.tiles import (
    CHAR_OF_DOOR,
    CHAR_OF_TILE,
    DOOR_OF_CHAR,
    STOPS_FEET,
    STOPS_SIGHT,
    TILE_OF_CHAR,
    Bytes,
    Cell,
    Door,
    Floats,
    Ints,
    Mask,
    Position,
    Tile,
    check_size,
    check_walkable,
    nearest_tile,
    tile_at,
    unknown_character,
)
from btstealth.level.view import view_polygon
from btstealth.level.waypoint_navigation import WaypointNavigation

if TYPE_CHECKING:
    from btstealth.level.watched import Graph


class Level:
    """A grid of tiles. Its arrays are indexed [y, x], are updated in place, and are for reading only.

    `origin` is the pixel at the map's top left corner.
    """

    def __init__(
        self,
        tiles: Bytes,
        doors: Mapping[Cell, Door] | None = None,
        tile_size: float | tuple[float, float] = 32,
        origin: tuple[float, float] = (0, 0),
    ) -> None:
        self.height: int = tiles.shape[0]
        self.width: int = tiles.shape[1]
        check_size(self.width, self.height)
        self.tile_size, self.origin = tile_size, origin
        self.tiles: Bytes = np.array(tiles, np.uint8, order="C")
        self.solid: Mask = STOPS_FEET[self.tiles]
        self.walkable: Mask = ~self.solid
        self.opaque: Mask = STOPS_SIGHT[self.tiles]
        self._walkable_count = int(np.count_nonzero(self.walkable))
        check_walkable(self._walkable_count)
        self.doors: dict[Cell, Door] = {}
        self.open_doors: set[Cell] = set()
        self._locked: frozenset[Cell] | None = None
        for y, x in np.argwhere(self.tiles == np.uint8(Tile.DOOR)).tolist():
            self._put_door((x, y), Door((doors or {}).get((x, y), Door.SHUT)))
        self.version = 0
        self.door_version = 0
        self.on_change: Callable[[Change], None] | None = None
        self._listeners: dict[object, Callable[[Change], None]] = {}
        self._navigate(self._plain_grid())

    @classmethod
    def from_array(
        cls,
        rows: Any,
        *,
        wall: Any = None,
        floor: Any = None,
        legend: Mapping[Any, str] | None = None,
        tile_size: float | tuple[float, float] = 32,
    ) -> "Level":
        """A level from a numpy array or nested lists, indexed [y][x].

        Give the value or values that are `wall`, and the rest are floor; or those that are `floor`, and the
        rest are wall. `legend` maps values to any map character, such as {2: "+"} for doors.
        """
        level = cls(*tiles_and_doors(chars_of(rows, wall, floor, legend)), tile_size)
        if not level.walkable.any():
            raise InputError("the level has no floor")
        return level

    def __repr__(self) -> str:
        return f"<Level {self.width}x{self.height}, {len(self.doors)} doors>"

    @property
    def tile_size(self) -> tuple[float, float]:
        """A tile's (width, height) in pixels. It can be set to one number for square tiles."""
        return self._tile_size

    @tile_size.setter
    def tile_size(self, size: float | tuple[float, float]) -> None:
        sides = np.ravel(size).tolist()
        if len(sides) not in (1, 2) or not all(
            isinstance(side, int | float) and 0 < side < math.inf for side in sides
        ):
            raise InputError(f"a tile's size is one or two finite numbers over 0, not {size!r}")
        self._tile_size = sides[0], sides[-1]

    def _plain_grid(self) -> GridNavigation:
        return GridNavigation(Router(self.tiles, GraphEdits(self.walkable)))

    def _navigate(self, navigation: Navigation) -> None:
        self._navigation = navigation
        navigation.changed = self._changed

    def _changed(self, change: Change) -> None:
        self.version += 1
        self._tell(change)

    def _tell(self, change: Change) -> None:
        for listener in list(self._listeners.values()):
            listener(change)
        if self.on_change:
            self.on_change(change)

    def subscribe(self, listener: Callable[[Change], None]) -> Callable[[], object]:
        """Tell `listener` of each change, before the game's `on_change`. Returns what unsubscribes it."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"on_change": None, "_listeners": {}}

    def _put_door(self, tile: Cell, state: Door) -> None:
        if Door.LOCKED in (state, self.doors.get(tile)):
            self._locked = None
        self.doors[tile] = state
        (self.open_doors.add if state == Door.OPEN else self.open_doors.discard)(tile)
        self.solid[tile[1], tile[0]] = self.opaque[tile[1], tile[0]] = state != Door.OPEN

    def set_door(self, tile: Position, state: Door) -> None:
        cell = tile_at(tile)
        if cell not in self.doors:
            raise InputError(f"there is no door at {cell}")
        if state not in CHAR_OF_DOOR:
            raise InputError(f"a door is Door.OPEN, Door.SHUT or Door.LOCKED, not {state!r}")
        if self.doors[cell] != state:
            self._put_door(cell, Door(state))
            self.door_version += 1
            self._tell({"door": list(cell), "state": int(state)})

    def set_tile(self, tile: Position, char: str) -> None:
        """Make a tile what a text map's character stands for: "." breaks a wall, "#" builds one."""
        x, y = cell = tile_at(tile)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(f"{cell} is off the map, which is {self.width} by {self.height} tiles")
        if not isinstance(char, str) or char not in TILE_OF_CHAR:
            raise InputError(unknown_character(char))
        kind, door = TILE_OF_CHAR[char], DOOR_OF_CHAR.get(char)
        if kind == self.tiles[y, x] and door == self.doors.get(cell):
            return
        walkable = not STOPS_FEET[kind]
        count = self._walkable_count + walkable - bool(self.walkable[y, x])
        check_walkable(count)
        self._walkable_count = count
        self.tiles[y, x], self.solid[y, x], self.opaque[y, x] = kind, not walkable, STOPS_SIGHT[kind]
        if door is not None or cell in self.doors:
            self._replace_door(cell, door)
        self._navigation.set_tile(cell, walkable, door is not None)
        self._changed({"tile": [x, y], "char": char})

    def _replace_door(self, tile: Cell, door: Door | None) -> None:
        self.door_version += 1
        self._locked = None
        if door is None:
            del self.doors[tile]
            self.open_doors.discard(tile)
            return
        self._put_door(tile, door)
        for other in sorted(self.doors, key=lambda cell: cell[::-1]):  # the order a restored level has
            self.doors[other] = self.doors.pop(other)

    def apply(self, change: Change) -> None:
        """Repeat a change that `on_change` was told of."""
        if "tile" in change:
            self.set_tile(change["tile"], change["char"])
        elif "door" in change:
            self.set_door(change["door"], change["state"])
        elif "waypoints" in change:
            navigation = self._no_waypoints()
            for part in change["waypoints"]:
                navigation.apply(part)
            self._switch_to(navigation)
        else:
            self._navigation.apply(change)

    def use_waypoints(self, graph: "Graph") -> None:
        """Navigate by a copy of the user's own graph, which becomes `level.graph`, instead of by tiles.

        A node is an (x, y) position or has one as its `pos` attribute. An edge weighs its length by default.
        """
        navigation = self._no_waypoints()
        navigation.adopt(graph)
        self._switch_to(navigation)

    def _no_waypoints(self) -> WaypointNavigation:
        return WaypointNavigation(self._plain_grid(), self.walkable)

    def _switch_to(self, navigation: WaypointNavigation) -> None:
        self._navigation.changed = ignore  # the old graph may still be in the user's hands
        self._navigate(navigation)
        self._changed(navigation.capture()[0])

    def is_walkable(self, position: Position) -> bool:
        x, y = tile_at(position)
        return 0 <= x < self.width and 0 <= y < self.height and bool(self.walkable[y, x])

    def nearest_walkable(self, position: Position) -> Cell:
        """The walkable tile that holds a position, or else the nearest one."""
        tile = tile_at(position) if self.is_walkable(position) else nearest_tile(self.walkable, position, {})
        if tile is None:
            raise InputError("the level has no floor")
        return tile

    def to_pixels(self, position: Position) -> tuple[float, float]:
        (width, height), (left, top) = self.tile_size, self.origin
        return left + (position[0] + 0.5) * width, top + (position[1] + 0.5) * height

    def from_pixels(self, pixel: Position) -> tuple[float, float]:
        (width, height), (left, top) = self.tile_size, self.origin
        return (pixel[0] - left) / width - 0.5, (pixel[1] - top) / height - 0.5

    def to_text(self) -> str:
        """The level as a text map, with its doors as they are now."""
        chars = np.frombuffer(CHAR_OF_TILE.encode(), np.uint8)[self.tiles]
        for (x, y), state in self.doors.items():
            chars[y, x] = ord(CHAR_OF_DOOR[state])
        return "\n".join(row.tobytes().decode() for row in chars)

    @property
    def graph(self) -> "Graph":
        """Where a guard can go, made when first asked for. Any edit to it changes the next route."""
        return self._navigation.graph

    def path(self, start: Any, goal: Any) -> Path | None:
        """The cheapest path through the graph, by shut doors but not locked ones."""
        return self._navigation.path(start, goal, self.locked_doors)

    @property
    def locked_doors(self) -> frozenset[Cell]:
        if self._locked is None:
            self._locked = frozenset(tile for tile, state in self.doors.items() if state == Door.LOCKED)
        return self._locked

    def route(
        self, start: Position, goal: Position, radius: float = 0.3, closed: Collection[Cell] = ()
    ) -> Route | None:
        """A smoothed way for a round body. It passes any door, locked or not, unless that is in `closed`."""
        if not 0 <= radius < math.inf:
            raise InputError(f"a radius is a finite number that is not negative, not {radius!r}")
        return self._navigation.route(start, goal, radius, closed)

    def reachable(
        self, start: Position, max_cost: float, closed: Collection[Cell] = ()
    ) -> tuple[Ints, Floats]:
        """The tiles within `max_cost` of a position, nearest first, and what each costs to reach."""
        if not max_cost >= 0:
            raise InputError(f"a cost is a number that is not negative, not {max_cost!r}")
        return self._navigation.reachable(start, float(max_cost), closed)

    def links_from(self, tile: Position) -> list[Cell]:
        """The far ends of the stairs, vents and other links that start on a tile."""
        return self._navigation.links_from(tile_at(tile)) if self.is_walkable(tile) else []

    def line_of_sight(self, a: Position, b: Position) -> bool:
        x0, y0, x1, y1 = float(a[0]), float(a[1]), float(b[0]), float(b[1])
        if not math.isfinite(x0 + y0 + x1 + y1):
            tile_at(a), tile_at(b)  # raises, naming the position at fault
        return sight_clear(self.opaque, x0, y0, x1, y1)

    def sight_blocker(self, a: Position, b: Position) -> Cell | None:
        """The tile nearest `a` that hides `b` from it, or None if they see each other."""
        (x, y), _ = tile_at(a), tile_at(b)
        if self.line_of_sight(a, b):
            return None
        if not (0 <= x < self.width and 0 <= y < self.height):
            return x, y
        x0, y0, x1, y1 = (min(max(float(value), -1e9), 1e9) for value in (*a, *b))
        blocked, x, y = first_blocker(self.opaque, x0, y0, x1, y1)
        if not blocked:  # a line that shaves a corner can round differently from its other end
            _, x, y = first_blocker(self.opaque, x1, y1, x0, y0)
        return x, y

    def view_polygon(self, position: Position, facing: float, angle: float, reach: float) -> Floats:
        """The outline of a cone of sight `angle` degrees wide. Under 360, it starts at `position`."""
        return view_polygon(self.opaque, position, facing, angle, reach)

    def capture(self) -> dict[str, Any]:
        """The whole level as plain data, for `restore`."""
        return {
            "size": [self.width, self.height],
            "tiles": zlib.compress(self.tiles.tobytes(), 1),
            "doors": [[x, y, int(state)] for (x, y), state in self.doors.items()],
            "tile_size": list(self.tile_size),
            "origin": list(self.origin),
            "graph": self._navigation.capture(),
            "versions": [self.version, self.door_version],
        }

    @classmethod
    def restore(cls, data: Mapping[str, Any]) -> "Level":
        try:
            width, height = data["size"]
            check_size(width, height)
            raw = zlib.decompressobj().decompress(data["tiles"], width * height)
            tiles = np.frombuffer(raw, np.uint8).reshape(height, width)
            doors = {(x, y): Door(state) for x, y, state in data["doors"]}
            level = cls(tiles, doors, tuple(data["tile_size"]), tuple(data["origin"]))
            for change in data["graph"]:
                level.apply(change)
            level.version, level.door_version = map(int, data["versions"])
        except (LookupError, TypeError, ValueError, OverflowError, zlib.error) as error:
            raise InputError(f"the saved level is damaged: {error}") from None
        return level

    def copy(self) -> "Level":
        """An independent level in the same state, with no `on_change` and no listeners."""
        twin = copy.copy(self)
        twin.tiles, twin.walkable = self.tiles.copy(), self.walkable.copy()
        twin.solid, twin.opaque = self.solid.copy(), self.opaque.copy()
        twin.doors, twin.open_doors = dict(self.doors), set(self.open_doors)
        twin._navigate(self._navigation.copy(twin.walkable))
        return twin


def warm_up() -> None:
    """Load or compile every kernel of this package, so that none does in mid-game."""
    level = Level(np.full((1, 2), Tile.FLOOR, np.uint8))
    level.route((0, 0), (1, 0))
    level.sight_blocker((0, 0), (2, 0))
    level.view_polygon((0, 0), 0, 90, 1)
    body_fits(level.solid, 0.0, 0.0, 0.3)
    body_clear(level.solid, 0.0, 0.0, 1.0, 0.0, 0.3)
