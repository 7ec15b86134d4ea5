"""The question that is put to the solver, checked."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from btstealth.errors import InputError
from btstealth.level import Cell, Position, tile_at
from btstealth.level.tiles import IS_LOW, STOPS_FEET, TILE_NOUNS
from btstealth.movement.grid import Grid
from btstealth.testing.arguments import as_world
from btstealth.tree import Source
from btstealth.tree.sources import as_sources
from btstealth.validation import amount, as_flag, expect
from btstealth.world.world import World

Command = dict[str, Any]
Subject = World | str | os.PathLike[str]
MOST_STOPS, MOST_SECONDS = 32, 3600


@dataclass(frozen=True)
class Problem:
    # Never stepped. Its only intruder is the player, who stands at the start.
    world: World
    player: str
    # The end of each leg. The last is the goal.
    stops: list[Cell]
    ticks: int
    keys: frozenset[Cell]
    may_run: bool
    # Whether it crouches when it is not running, which is of use only where there is low cover.
    crouches: bool

    @property
    def start(self) -> Cell:
        return tile_at(self.world.intruders[self.player].position)

    @property
    def rate(self) -> float:
        return self.world.settings.tick_rate

    @property
    def grid(self) -> Grid | None:
        return self.world.simulation.crowd.grid

    def next_move(self, tick: int) -> int:
        """The first tick from this one on before which the player can act. On a grid, that starts a turn."""
        return tick + (1 - self.world.tick - tick) % self.grid.ticks_a_turn if self.grid else tick

    @property
    def scent(self) -> float:
        """The seconds for which the player's scent lingers, if anyone can smell it."""
        can_smell = self.world.simulation.perception.having_sense.get("scent")
        return min(self.world.intruders[self.player].scent, MOST_SECONDS) if can_smell else 0

    def undisturbed(self) -> World:
        world = self.world.fork()
        world.remove(self.player)
        return world

    def without(self, guard: str) -> "Problem":
        world = self.world.fork()
        _remove(world, {guard})
        return replace(self, world=world)


def make_problem(
    subject: Subject,
    start: Position | None,
    goal: Position | None,
    seconds: float = 120,
    *,
    via: Iterable[Position] = (),
    player: str | None = None,
    keys: Iterable[Position] = (),
    run: bool = True,
    crouch: bool = True,
    seed: int | None = None,
    trees: Source | Iterable[Source] = (),
    walls: Sequence[str] | None = None,
    level: str | None = None,
) -> Problem:
    """The player is the intruder of that name, or the first, or a new one. The others are left out."""
    world = as_world(subject, seed=seed, trees=as_sources(trees), walls=walls, level=level)
    world = world.fork() if world is subject else world
    if not 0 < amount(seconds, "seconds") <= MOST_SECONDS:
        raise InputError(f"seconds is over 0 and at most {MOST_SECONDS:,}, not {seconds!r}")
    expect(via, Iterable, "via is a list of positions")
    expect(keys, Iterable, "keys is a list of doors")
    name = next(iter(world.intruders), None) if player is None else world.intruder(player).name
    if start is None and name is None:
        raise InputError("there is no intruder to start from, so give a start")
    first = tile_at(world.intruders[name].position if start is None and name else start)  # type: ignore[arg-type]
    name = _place_player(world, name, first)
    places = [("the start", first), *(("the stop", tile_at(it)) for it in via)]
    places += [] if goal is None else [("the goal", tile_at(goal))]
    if len(places) > MOST_STOPS:
        raise InputError(f"a route has at most {MOST_STOPS} stops, with its start and goal")
    doors = frozenset(map(tile_at, keys))
    faults = [fault for what, tile in places if (fault := _misplaced(world, name, what, tile))]
    if faults := faults + [f"keys: there is no door at {it}" for it in doors if it not in world.level.doors]:
        raise InputError(*faults)
    stops, ticks = [tile for _, tile in places[1:]], max(world.ticks_in(seconds), 1)
    has_cover = IS_LOW[world.level.tiles].any() or any(it.low for it in world.level.obstacles.values())
    crouches = as_flag(crouch, "crouch") and bool(has_cover)
    may_run = as_flag(run, "run") and not world.simulation.crowd.grid
    return Problem(world, name, stops, ticks, doors, may_run, crouches)


def _place_player(world: World, name: str | None, start: Cell) -> str:
    inputs = [event.input for event in world.simulation.schedule if event.input]
    latecomers = [it["name"] for it in inputs if it["kind"] == "add_intruder"]
    _remove(world, {*world.intruders, *latecomers}, but=name)
    if name is None:
        name = "player"
        while name in world.guards:
            name += "_"
        world.add_intruder(name, world.level.nearest_walkable(start))
    player = world.intruders[name]
    player.release()
    player.position = start
    # It has always been there, so that getting there makes no footsteps.
    player.actor.body.from_x, player.actor.body.from_y = start
    return name


def _remove(world: World, names: set[str], but: str | None = None) -> None:
    """Take out characters, and the scheduled events that name them."""
    simulation = world.simulation
    simulation.schedule = [
        event
        for event in simulation.schedule
        if not {event.knock_out, (event.input or {}).get("name")} & names
    ]
    for name in sorted(names.intersection([*world.guards, *world.intruders]) - {but}):
        world.remove(name)


def _misplaced(world: World, player: str, what: str, tile: Cell) -> str | None:
    level, (x, y) = world.level, tile
    if not (0 <= x < level.width and 0 <= y < level.height):
        return f"{what} {tile} is off the map, which is {level.width} by {level.height} tiles"
    if not level.is_walkable(tile):
        noun = TILE_NOUNS[level.tiles[y, x]] if STOPS_FEET[level.tiles[y, x]] else "obstacle there"
        return f"{what} {tile} is in the {noun}; the nearest floor is {level.nearest_walkable(tile)}"
    if tile not in level.doors and not level.body_fits(tile, radius := world.intruders[player].spec.radius):
        return f"{what} {tile} has no room for a body of radius {radius:g}"
    return None
