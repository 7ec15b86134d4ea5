"""A level: tiles, doors, sight and routes."""

import copy
import math
import operator
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from numbers import Real
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np

from btstealth.errors import InputError, Strict
from btstealth.level.arrays import chars_of, tiles_and_doors
from btstealth.level.barrier_map import BarrierMap
from btstealth.level.barriers import FEET, SIGHT, Barriers
from btstealth.level.collision import body_clear
from btstealth.level.graph import Change
from btstealth.level.grid.fitting import find_spot
from btstealth.level.grid.router import LEAST_RADIUS, Router
from btstealth.level.obstacles import Obstacle, Shape
from btstealth.level.obstruction import Obstruction, find_obstruction
from btstealth.level.routes import Path, Route
from btstealth.level.sight import line_clear, tiles_clear
from btstealth.level.tiles import (
    CHAR_OF_DOOR,
    CHAR_OF_TILE,
    DOOR_OF_CHAR,
    MAX_RADIUS,
    MAX_SIDE,
    STOPS_FEET,
    STOPS_SIGHT,
    TILE_OF_CHAR,
    USUAL_RADIUS,
    Bytes,
    Cell,
    Door,
    Floats,
    Ints,
    MapSource,
    Mask,
    Point,
    Position,
    Tile,
    as_point,
    check_size,
    check_walkable,
    nearest_tile,
    tile_at,
    unknown_character,
)
from btstealth.level.view import view_polygon
from btstealth.level.watched import Graph
from btstealth.level.waypoints.graph import WaypointGraph
from btstealth.level.waypoints.router import WaypointRouter
from btstealth.validation import amount

Array = TypeVar("Array", Bytes, Mask)


class Level(Strict):
    """A grid of tiles with doors and obstacles, which finds routes and tests lines of sight.

    Make one with `Level.from_array` or `btstealth.load_level`. The arrays `tiles`, `walkable`, `solid` and
    `opaque` are indexed [y, x]. They are read-only, and follow changes to the level.
    """

    _settable = ("version", "door_version", "attribute_version", "source", "when_idle")

    def __init__(
        self,
        tiles: Bytes,
        doors: Mapping[Cell, Door] | None = None,
        tile_size: float | tuple[float, float] = 32,
        origin: tuple[float, float] = (0, 0),
        obstacles: Sequence[Obstacle] = (),
    ) -> None:
        if not (isinstance(tiles, np.ndarray) and tiles.ndim == 2 and tiles.dtype.kind in "iu"):
            raise InputError("Level takes a 2-D array of Tile values; for any other, use Level.from_array")
        self.height: int = tiles.shape[0]
        self.width: int = tiles.shape[1]
        check_size(self.width, self.height)
        if not 0 <= tiles.min() <= tiles.max() < len(Tile):
            raise InputError(f"a Tile is from 0 to {len(Tile) - 1}; for other values, use Level.from_array")
        self.tile_size, self.origin = tile_size, origin
        self._tiles: Bytes = np.array(tiles, np.uint8, order="C")
        self._solid: Mask = STOPS_FEET[self._tiles]
        self._walkable: Mask = ~self._solid
        self._opaque: Mask = STOPS_SIGHT[self._tiles]
        self._walkable_count = int(np.count_nonzero(self._walkable))
        check_walkable(self._walkable_count)
        if not isinstance(doors, Mapping | None):
            raise InputError(f"`doors` maps tiles to their states, and cannot be {doors!r}")
        self._barrier_map = BarrierMap(self._tiles)
        self._doors: dict[Cell, Door] = {}
        self._doors_in_order = True
        self.open_doors: set[Cell] = set()
        self._locked: frozenset[Cell] | None = None
        for y, x in np.argwhere(self._tiles == np.uint8(Tile.DOOR)).tolist():
            self._put_door((x, y), _as_door((doors or {}).get((x, y), Door.SHUT)))
        self.version = self.door_version = self.attribute_version = 0
        self.on_change = None
        self.source: MapSource | None = None
        # A world replaces it, so that the game's callback never runs in mid-tick.
        self.when_idle: Callable[[Callable[[], object]], object] = operator.call
        self._listeners: dict[object, Callable[[Change], None]] = {}
        self._navigate(Router(self._tiles, self._barrier_map, self._walkable))
        if not isinstance(obstacles, list | tuple):
            raise InputError(f"`obstacles` is a list of Obstacle, not {obstacles!r}")
        self._put_obstacles(enumerate(obstacles, 1))
        self._sealed = True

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
        try:
            chars = chars_of(rows, wall, floor, legend)
        except (TypeError, ValueError) as error:
            cause = "`wall` and `floor` are values of the array, and `legend` maps such values to characters"
            raise error if isinstance(error, InputError) else InputError(f"{cause} ({error})") from None
        level = cls(*tiles_and_doors(chars), tile_size)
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
        sides = _in_pixels((size, size) if np.isscalar(size) else size, "a tile's size")
        if min(sides) <= 0:
            raise InputError(f"a tile's size must be over 0, not {size!r}")
        self._tile_size = sides

    @property
    def origin(self) -> tuple[float, float]:
        """The pixel at the map's top left corner."""
        return self._origin

    @origin.setter
    def origin(self, pixel: Position) -> None:
        self._origin = _in_pixels(pixel, "the origin")

    @property
    def on_change(self) -> Callable[[Change], None] | None:
        """The game's own callback, which is given each change as plain data."""
        return self._on_change

    @on_change.setter
    def on_change(self, callback: Callable[[Change], None] | None) -> None:
        self._on_change = callback if callback is None else _callback(callback)

    @property
    def tiles(self) -> Bytes:
        """The `Tile` of each cell. Change one with `set_tile`."""
        return _read_only(self._tiles)

    @property
    def walkable(self) -> Mask:
        """Whether each tile is floor or a door."""
        return _read_only(self._walkable)

    @property
    def solid(self) -> Mask:
        """Whether each tile stops feet now."""
        return _read_only(self._solid)

    @property
    def opaque(self) -> Mask:
        """Whether each tile stops sight now."""
        return _read_only(self._opaque)

    @property
    def doors(self) -> MappingProxyType[Cell, Door]:
        """Each door's state, by tile. They are listed row by row, as in a restored level."""
        for tile in () if self._doors_in_order else sorted(self._doors, key=lambda tile: tile[::-1]):
            self._doors[tile] = self._doors.pop(tile)
        self._doors_in_order = True
        return MappingProxyType(self._doors)

    def _navigate(self, router: Router | WaypointRouter) -> None:
        self._router = router
        self._grid = router if isinstance(router, Router) else router.grid
        router.graph.changed = self._changed

    def _changed(self, change: Change) -> None:
        self.door_version += "door" in change
        self.attribute_version += "attribute" in change
        self.version += not ("door" in change or "attribute" in change)
        for listener in list(self._listeners.values()):
            listener(change)
        if self.on_change:
            self.when_idle(partial(self.on_change, change))

    def subscribe(self, listener: Callable[[Change], None]) -> Callable[[], object]:
        """Tell `listener` of each change, before the game's `on_change`. Returns what unsubscribes it."""
        key = object()
        self._listeners[key] = _callback(listener)
        return lambda: self._listeners.pop(key, None)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_on_change": None, "_listeners": {}, "when_idle": operator.call}

    def _put_door(self, tile: Cell, state: Door) -> None:
        if Door.LOCKED in (state, self._doors.get(tile)):
            self._locked = None
        self._doors[tile] = state
        (self.open_doors.add if state == Door.OPEN else self.open_doors.discard)(tile)
        self._solid[tile[1], tile[0]] = self._opaque[tile[1], tile[0]] = state != Door.OPEN
        self._barrier_map.set_door(tile, state != Door.OPEN)

    def set_door(self, tile: Position, state: Door) -> None:
        """Make a door `Door.OPEN`, `Door.SHUT` or `Door.LOCKED`."""
        cell = tile_at(tile)
        if cell not in self._doors:
            raise InputError(f"there is no door at {cell}")
        if self._doors[cell] != (state := _as_door(state)):
            self._put_door(cell, state)
            self._changed({"door": list(cell), "state": int(state)})

    def set_tile(self, tile: Position, char: str) -> None:
        """Make a tile what a text map's character stands for: "." breaks a wall, "#" builds one."""
        x, y = cell = tile_at(tile)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(f"{cell} is off the map, which is {self.width} by {self.height} tiles")
        if not isinstance(char, str) or char not in TILE_OF_CHAR:
            raise InputError(unknown_character(char))
        kind, door = TILE_OF_CHAR[char], DOOR_OF_CHAR.get(char)
        if kind == self._tiles[y, x] and door == self._doors.get(cell):
            return
        walkable = not STOPS_FEET[kind]
        count = self._walkable_count + walkable - (not STOPS_FEET[self._tiles[y, x]])
        check_walkable(count)
        self._walkable_count = count
        self._tiles[y, x], self._solid[y, x], self._opaque[y, x] = kind, not walkable, STOPS_SIGHT[kind]
        self._barrier_map.set_tile(cell, kind)
        if door is not None or cell in self._doors:
            self._replace_door(cell, door)
        self._grid.set_tile(cell, kind)
        self._changed({"tile": [x, y], "char": char})

    def _replace_door(self, tile: Cell, door: Door | None) -> None:
        self.door_version += 1
        self._locked = None
        if door is None:
            del self._doors[tile]
            self.open_doors.discard(tile)
            return
        self._put_door(tile, door)
        self._doors_in_order = False

    @property
    def obstacles(self) -> Mapping[int, Obstacle]:
        """The obstacles, by the numbers that `add_obstacle` returned."""
        return MappingProxyType(self._barrier_map.obstacles)

    @property
    def barriers(self) -> Barriers:
        """For kernels. Do not keep it: a new obstacle or cloud of smoke replaces it."""
        return self._barrier_map.barriers

    def add_obstacle(self, points: Iterable[Position], *, shape: Shape = "polygon", low: bool = False) -> int:
        """Add a polygon, or with two points a thin wall, and return its number.

        A `shape` of "line" is a chain of thin walls. A "rectangle" or "ellipse" takes two opposite corners.
        """
        number = self._barrier_map.next_number
        self._add_obstacle(number, Obstacle(points, shape, low))
        return number

    def _add_obstacle(self, number: int, obstacle: Obstacle) -> None:
        self._put_obstacles([(number, obstacle)])
        self._changed(_obstacle_change(number, self._barrier_map.obstacles[number]))

    def _put_obstacles(self, numbered: Iterable[tuple[int, Obstacle]]) -> None:
        boxes = []
        for number, obstacle in numbered:
            if not isinstance(obstacle, Obstacle):
                raise InputError(f"an obstacle is an Obstacle, not {obstacle!r}")
            if not (isinstance(number, int) and self._barrier_map.next_number <= number < 2**31):
                raise InputError(
                    f"the next obstacle is number {self._barrier_map.next_number}, not {number!r}"
                )
            boxes += self._barrier_map.add(number, obstacle.checked())
        if boxes:
            self._grid.refit(boxes)

    def remove_obstacle(self, obstacle: int) -> None:
        """Take away an obstacle, by the number that `add_obstacle` returned."""
        if not (isinstance(obstacle, int | np.integer) and obstacle in self._barrier_map.obstacles):
            raise InputError(f"there is no obstacle numbered {obstacle!r}")
        self._grid.refit(self._barrier_map.remove(int(obstacle)))
        self._changed({"obstacle": int(obstacle), "points": None})

    def set_smoke(self, clouds: Iterable[tuple[float, float, float]]) -> None:
        """For the world, which owns and saves the smoke: each cloud's x, y and radius."""
        self._barrier_map.clouds = np.array(list(clouds), np.float64).reshape(-1, 3)

    @property
    def flipped_steps(self) -> Bytes:
        """A bit for each step from a tile that obstacles have cut or made, from east clockwise; or empty."""
        return self._grid.graph.flips

    def apply(self, change: Change) -> None:
        """Repeat a change that `on_change` was told of."""
        match change:
            case {"tile": tile, "char": char}:
                self.set_tile(tile, char)
            case {"door": tile, "state": state}:
                self.set_door(tile, state)
            case {"obstacle": number, "points": None}:
                self.remove_obstacle(number)
            case {"obstacle": number, "points": points, "shape": shape, "low": low}:
                self._add_obstacle(number, Obstacle(points, shape, low))
            case {"waypoints": [*parts]}:
                waypoints = WaypointGraph(self._barrier_map)
                for part in parts:
                    waypoints.apply(part)
                self._switch_to(waypoints)
            case _:
                self._router.graph.apply(change)

    def use_waypoints(self, graph: Graph) -> None:
        """Navigate by a copy of the user's own graph, which becomes `level.graph`, instead of by tiles.

        A node is an (x, y) position or has one as its `pos` attribute. An edge weighs its length by default.
        """
        waypoints = WaypointGraph(self._barrier_map)
        waypoints.adopt(graph)
        self._switch_to(waypoints)

    @property
    def uses_waypoints(self) -> bool:
        """Whether guards travel by a waypoint graph instead of the tile grid."""
        return self._router is not self._grid

    def _switch_to(self, waypoints: WaypointGraph) -> None:
        self._router.graph.changed = None  # the old graph may still be in the user's hands
        self._navigate(WaypointRouter(waypoints, Router(self._tiles, self._barrier_map, self._walkable)))
        self._changed(waypoints.capture(strict=False)[0])

    def is_walkable(self, position: Position) -> bool:
        """Whether a position is on floor or in a doorway, and in no obstacle."""
        return not self._barrier_map.is_inside(position)

    def nearest_walkable(self, position: Position) -> Cell:
        """The walkable tile that holds a position, or else the nearest one."""
        x, y = own = self._grid.tile_for(as_point(position))
        is_floor = 0 <= x < self.width and 0 <= y < self.height and self._walkable[y, x]
        tile = own if is_floor else nearest_tile(self._walkable, position, {})
        if tile is None:
            raise InputError("the level has no floor")
        return tile

    def nearest_fit(self, position: Position, radius: float = USUAL_RADIUS) -> Point | None:
        """Where a body can stand, within its radius or half a tile of a position. Doors count as open."""
        room, x, y = find_spot(
            self.barriers, max(_as_radius(radius), LEAST_RADIUS), *as_point(position), False
        )
        return (x, y) if room else None

    def to_pixels(self, position: Position) -> tuple[float, float]:
        """Convert a position in tiles to pixels."""
        (width, height), (left, top), (x, y) = self._tile_size, self._origin, as_point(position)
        return left + (x + 0.5) * width, top + (y + 0.5) * height

    def from_pixels(self, pixel: Position) -> tuple[float, float]:
        """Convert pixels to a position in tiles."""
        (width, height), (left, top), (x, y) = self._tile_size, self._origin, as_point(pixel, "a pixel")
        return (x - left) / width - 0.5, (y - top) / height - 0.5

    def to_text(self) -> str:
        """The level as a text map, with its doors as they are now."""
        chars = np.frombuffer(CHAR_OF_TILE.encode(), np.uint8)[self._tiles]
        for (x, y), state in self.doors.items():
            chars[y, x] = ord(CHAR_OF_DOOR[state])
        return "\n".join(row.tobytes().decode() for row in chars)

    @property
    def graph(self) -> Graph:
        """Where a guard can go, made when first asked for. Any edit to it changes the next route."""
        return self._router.graph.networkx

    def path(self, start: Any, goal: Any) -> Path | None:
        """The cheapest path through the graph, by shut doors but not locked ones."""
        return self._router.path(start, goal, self.locked_doors if self._locked is None else self._locked)

    @property
    def locked_doors(self) -> frozenset[Cell]:
        """The tiles of the doors that are locked."""
        if self._locked is None:
            self._locked = frozenset(tile for tile, state in self.doors.items() if state == Door.LOCKED)
        return self._locked

    def route(
        self,
        start: Position,
        goal: Position,
        radius: float = USUAL_RADIUS,
        closed: Collection[Cell] = (),
        *,
        shortcut: bool = False,
        directions: int = 0,
    ) -> Route | None:
        """A smoothed way for a round body. It passes any door, locked or not, unless that is in `closed`.

        With `shortcut`, it leaves a waypoint graph for a goal that is in plain sight. With `directions` of
        4 or 8 it is not smoothed, and goes from tile to tile in that many.
        """
        start, goal, radius = as_point(start), as_point(goal), _as_radius(radius)
        closed = _as_tiles(closed)
        if not (isinstance(directions, int) and directions in (0, 4, 8)):
            raise InputError(f"`directions` is 4 or 8, not {directions!r}")
        if shortcut and self.uses_waypoints and self.line_of_sight(start, goal):
            direct = self._grid.route(start, goal, radius, closed, directions)
            if direct and direct.cost <= 1.5 * math.dist(start, goal) + 2:  # not round a long window
                return direct
        return self._router.route(start, goal, radius, closed, directions)

    def reachable(
        self, start: Position, max_cost: float, closed: Collection[Cell] = (), *, radius: float | None = None
    ) -> tuple[Ints, Floats]:
        """The tiles within `max_cost` of a position, nearest first, and what each costs to reach.

        With a `radius`, they are those that such a body could walk to, on a waypoint graph or off it.
        """
        if not (isinstance(max_cost, Real) and max_cost >= 0):
            raise InputError(f"a cost is a number that is not negative, not {max_cost!r}")
        query = as_point(start), float(min(max_cost, 1e300)), _as_tiles(closed)
        if radius is None:
            return self._router.reachable(*query)
        return self._grid.reachable(*query, max(_as_radius(radius), LEAST_RADIUS))

    def links_from(self, tile: Position) -> list[Cell]:
        """The far ends of the stairs, vents and other links that start on a tile."""
        return self._grid.graph.links_from(tile_at(tile)) if self.is_walkable(tile) else []

    @property
    def shortcuts(self) -> int:
        """For the path queue: how many edges between tiles are cheaper than their length."""
        return self._grid.shortcuts

    def edited_edges(self) -> list[tuple[Cell, Cell, float]]:
        """Your edits to edges, as (a, b, weight), with infinity if removed; or a waypoint graph's links."""
        return self._router.graph.edited_edges()

    def body_fits(self, position: Position, radius: float = USUAL_RADIUS) -> bool:
        """Whether a round body can stand at a position now. A shut door counts as a wall."""
        return self.body_clear(position, position, radius)

    def body_clear(self, a: Position, b: Position, radius: float = USUAL_RADIUS) -> bool:
        """Whether a round body can go straight from one position to another now."""
        return body_clear(
            self.barriers, FEET, *as_point(a), *as_point(b), min(amount(radius, "a radius"), MAX_SIDE)
        )

    def line_of_sight(self, a: Position, b: Position) -> bool:
        """Whether nothing blocks sight between two positions. Darkness is not considered."""
        (x0, y0), (x1, y1), barrier_map = as_point(a), as_point(b), self._barrier_map
        if barrier_map.obstacles or len(barrier_map.clouds):
            return line_clear(barrier_map.barriers, SIGHT, x0, y0, x1, y1)
        return tiles_clear(barrier_map.tiles, SIGHT, x0, y0, x1, y1)

    def sight_blocker(self, a: Position, b: Position) -> Cell | None:
        """The tile nearest `a` that hides `b` from it, or None if they see each other."""
        obstruction = self.obstruction(a, b)
        return obstruction and obstruction.tile

    def obstruction(self, eye: Position, target: Position, *, crouched: bool = False) -> Obstruction | None:
        """What hides a target from an eye, if anything does. Low cover hides only one that is `crouched`."""
        a, b = (as_point(np.clip(as_point(end), -1e9, 1e9).tolist()) for end in (eye, target))
        return find_obstruction(self._tiles, self.barriers, a, b, crouched is True)

    def view_polygon(self, position: Position, facing: float, angle: float, reach: float) -> Floats:
        """The outline of a cone of sight `angle` degrees wide. Under 360, it starts at `position`."""
        if not (isinstance(facing, Real) and -1e300 < facing < 1e300):
            raise InputError(f"a facing is a finite number of degrees, not {facing!r}")
        angle, reach = amount(angle, "a cone's angle"), amount(reach, "a cone's reach")
        return view_polygon(self.barriers, as_point(position), facing, angle, reach)

    def capture(self) -> dict[str, Any]:
        """The whole level as plain data, for `restore`."""
        return {
            "size": [self.width, self.height],
            "tiles": zlib.compress(self._tiles.tobytes(), 1),
            "doors": [[x, y, int(state)] for (x, y), state in self.doors.items()],
            "tile_size": list(self.tile_size),
            "origin": list(self.origin),
            "obstacles": [_obstacle_change(*numbered) for numbered in self.obstacles.items()],
            "next_obstacle": self._barrier_map.next_number,
            "graph": self._router.graph.capture(),
            "versions": [self.version, self.door_version],
        }

    @classmethod
    def restore(cls, data: Mapping[str, Any]) -> "Level":
        """The level that `capture` described."""
        try:
            width, height = data["size"]
            check_size(width, height)
            raw = zlib.decompressobj().decompress(data["tiles"], width * height)
            tiles = np.frombuffer(raw, np.uint8).reshape(height, width)
            doors = {(x, y): Door(state) for x, y, state in data["doors"]}
            level = cls(tiles, doors, tuple(data["tile_size"]), tuple(data["origin"]))
            level._put_obstacles(
                (it["obstacle"], Obstacle(it["points"], it["shape"], it["low"]))
                for it in data.get("obstacles", ())
            )
            level._barrier_map.next_number = max(
                int(data.get("next_obstacle", 1)), level._barrier_map.next_number
            )
            for change in data["graph"]:
                level.apply(change)
            level.version, level.door_version = map(int, data["versions"])
        except (LookupError, TypeError, ValueError, OverflowError, zlib.error) as error:
            raise InputError(f"the saved level is damaged: {error}") from None
        return level

    def copy(self) -> "Level":
        """An independent level in the same state, with no `on_change` and no listeners."""
        twin = copy.copy(self)
        for name in ("_tiles", "_walkable", "_solid", "_opaque", "_doors", "open_doors"):
            vars(twin)[name] = getattr(self, name).copy()
        twin._barrier_map = self._barrier_map.copy()
        twin._navigate(self._router.copy(twin._barrier_map, twin._walkable))
        return twin


def _read_only(array: Array) -> Array:
    view = array.view()
    view.setflags(write=False)
    return view


def _callback(callback: Callable[[Change], None]) -> Callable[[Change], None]:
    if not callable(callback):
        raise InputError(f"a callback is a function that takes one change, not {callback!r}")
    return callback


def _in_pixels(pair: Any, what: str) -> tuple[float, float]:
    x, y = (int(side) if side.is_integer() else side for side in as_point(pair, what))
    return x, y


def _obstacle_change(number: int, obstacle: Obstacle) -> Change:
    return {"obstacle": number, **obstacle._asdict(), "points": list(map(list, obstacle.points))}


def _as_radius(radius: float) -> float:
    if (radius := amount(radius, "a radius")) > MAX_RADIUS:
        raise InputError(f"a radius is at most {MAX_RADIUS:g} tiles, not {radius:g}")
    return radius


def _as_door(state: Door) -> Door:
    try:
        return Door(state)
    except ValueError:
        raise InputError(f"a door is Door.OPEN, Door.SHUT or Door.LOCKED, not {state!r}") from None


def _as_tiles(tiles: Collection[Cell]) -> list[Cell]:
    try:
        return list(map(tile_at, tiles))
    except TypeError:
        raise InputError(f"`closed` is a collection of tiles, not {tiles!r}") from None


def warm_up() -> None:
    """Load or compile every kernel of this package, so that none does in mid-game."""
    level = Level(
        np.full((2, 2), Tile.FLOOR, np.uint8), obstacles=[Obstacle([(0, 0), (0.1, 0.1)], "rectangle")]
    )
    level.route((1, 0), (1, 1), 0.4, [(0, 1)])
    level.obstruction((1, 0), (1, 1), crouched=True)
    level.sight_blocker((1, 0), (3, 0))
    level.view_polygon((1, 0), 0, 90, 1)
    level.nearest_fit((1, 0)), level.body_fits((1, 0)), level.is_walkable((1, 0))
    tiles_clear(level._tiles, SIGHT, 0.0, 0.0, 1.0, 0.0)
