"""What the thief can do to whatever is within reach."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import Vector2

import btstealth

from .game import KEY, STAFF, THIEF, Game
from .props import Cell, Point

REACH = 1.6


class Action(NamedTuple):
    label: str
    at: Point
    do: Callable[[], object]


def use(game: Game) -> Action | None:
    """The nearest door, lamp, disguise, camera or alarm panel."""
    world = game.world
    actions = [
        Action("Switch off" if lamp.on else "Switch on", at, partial(world.switch_lamp, at, not lamp.on))
        for at, lamp in world.lamps.items()
    ]
    actions += [
        Action(f"Put on the {each.name}", each.at, partial(setattr, game.thief, "faction", STAFF))
        for each in game.disguises
    ]
    actions += [
        Action("Cut the camera's wire", guard.position, partial(world.knock_out, guard.name, revivable=False))
        for guard in game.awake
        if guard.profile.fixed
    ]
    actions += [
        Action("Cut the alarm's wire", panel.at, partial(world.add_alarm_panel, panel.at, on=False))
        for panel in world.alarm_panels
        if panel.on
    ]
    doors = (_door_action(game, door) for door in game.level.doors if _in_reach(game, door))
    return _nearest(game, [*(each for each in actions if _in_reach(game, each.at)), *filter(None, doors)])


def knock_out(game: Game) -> Action | None:
    """The nearest watchman who has their back turned and has not recognised the thief."""

    def strike(name: str) -> None:
        game.world.knock_out(name)
        game.progress.knock_outs += 1

    actions = [
        Action("Knock out", guard.position, partial(strike, guard.name))
        for guard in game.awake
        if guard.profile.brain == "hunter"
        and THIEF not in guard.sees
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
