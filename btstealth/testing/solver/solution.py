"""A route, tick by tick, and the replay that proves it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from btstealth.events import Event
from btstealth.geometry import Point
from btstealth.level import Cell, Door, tile_at
from btstealth.testing.solver.problem import Command, Problem
from btstealth.testing.solver.search import Ban, Search, Throw
from btstealth.testing.solver.wavefront import CLIMB, RUN, STAY, WALK, Visits
from btstealth.validation import expect
from btstealth.world.world import World

VERBS = {STAY: "wait", WALK: "walk", RUN: "run", CLIMB: "climb"}
# Events that the player must not cause. The last two show a sense of the game's own at work.
NOTICING = ("glimpsed", "spotted", "heard", "evidence_found", "sensed", "said", "order_pushed")


class Stretch(NamedTuple):
    """Part of a route: from `time` on, the player waits at a tile, or walks, runs or climbs to it."""

    time: float
    verb: str
    tile: Cell


@dataclass
class Solution:
    """`positions[i]` is where the player is put before tick `i + 1`, and `inputs[i]` what it does."""

    player: str
    seconds: float
    positions: list[Point] = field(repr=False)
    # Doors opened and shut again, crouching and coins, in the form that `World.apply` takes.
    inputs: dict[int, list[Command]] = field(repr=False)
    stretches: list[Stretch] = field(repr=False)
    # When each coin is thrown, from where, and where it lands.
    coins: list[tuple[float, Cell, Cell]]

    def steer(self, world: World, index: int) -> None:
        """Do what the player does before the tick `index + 1` of the route."""
        world.intruder(self.player).position = self.positions[index]
        for command in self.inputs.get(index, ()):
            world.apply(command)

    def play(self, world: World) -> list[Event]:
        """Play the whole route, in a world that is as the one that was solved. Returns its events."""
        expect(world, World, "a route is played in a World")
        if self.player not in world.intruders:
            world.add_intruder(self.player, self.positions[0])
        events = []
        for index in range(len(self.positions)):
            self.steer(world, index)
            events += world.step()
        return events


def replay_route(search: Search, route: Visits) -> Solution | Ban:
    """Play a route in the real world, working its doors on the way. If it is noticed, say where."""
    problem, world = search.problem, search.problem.world.fork()
    moments = list(_moments(route, search.tick, problem.grid is not None))
    positions = [position for position, _, _ in moments]
    coins = [(it.thrown / problem.rate, tile_at(positions[it.thrown - 1]), it.at) for it in search.throws]
    seconds = len(positions) / problem.rate
    solution = Solution(problem.player, seconds, positions, {}, _stretches(moments, problem), coins)
    expected = search.events.copy()
    held: dict[Cell, Door] = {}
    for index, (position, pace, tiles) in enumerate(moments):
        inputs = [*_work_doors(world, tiles, held), *_landing(search.throws, index + 1)]
        if problem.crouches and world.intruders[problem.player].crouched != (crouched := pace != RUN):
            inputs.append({"kind": "tune_intruder", "name": problem.player, "values": {"crouched": crouched}})
        if inputs:
            solution.inputs[index] = inputs
        solution.steer(world, index)
        happened = [(event.kind, event.guard) for event in world.step() if event.kind in NOTICING]
        expected.subtract(happened)
        if any(expected[key] < 0 for key in happened) or _is_in_sight(world, problem):
            return Ban(
                tile_at(position), index + 1 - round(problem.rate / 2), index + 1 + round(problem.rate)
            )
    return solution


def _moments(route: Visits, ticks: int, on_grid: bool) -> Iterator[tuple[Point, int, tuple[Cell, Cell]]]:
    """For each tick: where the player is, its pace, and the tiles that it is going between."""
    stops = route[["x", "y", "pace", "departure", "first"]].tolist()
    here, tick = stops[0][:2], 0
    for x, y, pace, departure, arrival in [*stops, (*stops[-1][:2], STAY, ticks, ticks)]:
        yield from itertools.repeat(((float(here[0]), float(here[1])), STAY, (here, here)), departure - tick)
        for tick in range(departure + 1, arrival + 1):
            share = (tick - departure) / (arrival - departure)
            if pace == CLIMB:
                share = float(tick == arrival)
            spot = here[0] + (x - here[0]) * share, here[1] + (y - here[1]) * share
            yield spot, pace, (tile_at(spot),) * 2 if pace == CLIMB or on_grid else (here, (x, y))
        here, tick = (x, y), arrival


def _stretches(moments: Sequence[tuple[Point, int, tuple[Cell, Cell]]], problem: Problem) -> list[Stretch]:
    stretches: list[Stretch] = []
    for index, (position, pace, _) in enumerate(moments):
        if index and problem.next_move(index + 1) == index + 1:
            is_same = stretches and stretches[-1].verb == VERBS[pace]
            began = (
                stretches.pop().time
                if is_same
                else index / problem.rate
                if stretches or pace != STAY
                else 0.0
            )
            stretches.append(Stretch(began, VERBS[pace], tile_at(position)))
    return stretches


def _work_doors(world: World, tiles: tuple[Cell, Cell], held: dict[Cell, Door]) -> Iterator[Command]:
    """A door is open for the steps into and out of it, and is then left as it was found."""
    doors = world.level.doors
    for door in [door for door in held if door not in tiles]:
        if (state := held.pop(door)) != doors.get(door) == Door.OPEN:
            yield _set_door(door, state)
    for door in dict.fromkeys(tiles):
        if doors.get(door, Door.OPEN) != Door.OPEN:
            held[door] = doors[door]
            yield _set_door(door, Door.OPEN)


def _set_door(door: Cell, state: Door) -> Command:
    return {"kind": "level", "change": {"door": list(door), "state": int(state)}}


def _landing(throws: Sequence[Throw], tick: int) -> list[Command]:
    return [
        {"kind": "noise", "at": list(it.at), "radius": it.radius, "what": "a coin"}
        for it in throws
        if it.lands == tick
    ]


def _is_in_sight(world: World, problem: Problem) -> bool:
    perception = world.simulation.perception
    return any(problem.player in perception.perceivers[row].in_sight for row in perception.attentive)
