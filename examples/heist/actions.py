"""What the thief can do to whatever is within reach."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import Vector2

import btstealth

from .game import KEY, THIEF, Game
from .props import Cell, Point

REACH = 1.6


class Action(NamedTuple):
    label: str
    at: Point
    do: Callable[[], object]


def use(game: Game) -> Action | None:
    """The nearest door or lamp."""
    actions = [
        Action("Switch off" if lamp.on else "Switch on", at, partial(game.switch, at))
        for at, lamp in game.world.lamps.items()
        if _in_reach(game, at)
    ]
    doors = (_door_action(game, door) for door in game.level.doors if _in_reach(game, door))
    return _nearest(game, [*actions, *filter(None, doors)])


def knock_out(game: Game) -> Action | None:
    """The nearest guard who has their back turned and has not recognised the thief."""

    def strike(name: str) -> None:
        game.world.knock_out(name)
        game.progress.knock_outs += 1

    actions = [
        Action("Knock out", guard.position, partial(strike, guard.name))
        for guard in game.awake
        if THIEF not in guard.sees
        and _in_reach(game, guard.position)
        and Vector2(1, 0).rotate(guard.facing).dot(Vector2(game.thief.position) - guard.position) < 0
    ]
    return _nearest(game, actions)


def _door_action(game: Game, door: Cell) -> Action | None:
    world, state = game.world, game.level.doors[door]
    if state == btstealth.Door.LOCKED and KEY not in game.progress.taken:
        return Action("Needs the vault key", door, lambda: None)
    if state != btstealth.Door.OPEN:
        return Action("Open", door, partial(world.open, door))
    return None if world.is_occupied(door) else Action("Shut", door, partial(world.close, door))


def _in_reach(game: Game, at: Point) -> bool:
    """Near, and with no wall or window between."""
    start = Vector2(game.thief.position)
    if start.distance_to(at) > REACH:
        return False
    return math.dist(game.aim(at - start), at) < 0.8


def _nearest(game: Game, actions: list[Action]) -> Action | None:
    return min(actions, key=lambda action: math.dist(action.at, game.thief.position), default=None)
