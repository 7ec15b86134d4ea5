"""An intruder who reacts as a player would: to the guards that it can see, and to no others."""

import math

import numpy as np
from msgspec import Struct

from btstealth.actors.bodies import GUARD
from btstealth.geometry import Point, bearing, turn_between
from btstealth.level import tile_at
from btstealth.level.tiles import CONCEALS
from btstealth.movement.path_follower import PathFollower
from btstealth.movement.places import best_places, flight_from

# Seconds between looks, which stands for a player's reaction time, and to lie low after the last threat.
REACTION_SECONDS, LIE_LOW = 0.3, 3.0
# A guard in sight is a threat within this many tiles if it faces within this many degrees of the intruder.
SIGHT, FACING_IT = 12.0, 75.0
# However it faces, it is a threat within this many.
TOO_CLOSE = 3.0


class Flight(Struct):
    refuge: Point
    until: float
    has_arrived: bool = False


def reconsider(me: PathFollower, flight: Flight | None) -> Flight | None:
    """The flight that the intruder is on from now: the same one, a new one, or none."""
    clock, level = me.clock, me.level
    if clock.tick % max(round(REACTION_SECONDS / clock.dt), 1):
        return flight
    if not (threats := _threats(me)):
        return None if flight and clock.now >= flight.until else flight
    x, y = tile_at(me.where)
    # One who was hidden before any threat came stays put, as does one whose refuge is still out of sight.
    if flight is None and level.is_walkable((x, y)) and CONCEALS[level.tiles[y, x]]:
        flight = Flight(me.where, 0, has_arrived=True)
    if flight is not None and _is_safe(me, flight.refuge, threats):
        flight.until = clock.now + LIE_LOW
        return flight
    others = {str(number): at for number, at in enumerate(threats[1:])}
    best = best_places(level, me.where, level.locked_doors, flight_from(threats[0], cover_weight=0.5), others)
    return Flight(best[0].at, clock.now + LIE_LOW) if best else flight


def _is_safe(me: PathFollower, refuge: Point, threats: list[Point]) -> bool:
    x, y = tile_at(refuge)
    return bool(CONCEALS[me.level.tiles[y, x]]) or not any(
        me.level.line_of_sight(refuge, it) for it in threats
    )


def _threats(me: PathFollower) -> list[Point]:
    """Where they are, nearest first."""
    table, here, threats = me.bodies.table, me.where, []
    is_near = (abs(table["x"] - here[0]) <= SIGHT) & (abs(table["y"] - here[1]) <= SIGHT)
    for row in np.flatnonzero(is_near & (table["kind"] == GUARD) & (table["knocked_out"] == 0)).tolist():
        guard = me.bodies.actors[row]
        gap, turn = math.dist(here, guard.where), turn_between(guard.body.facing, bearing(guard.where, here))
        is_dangerous = gap <= TOO_CLOSE or (gap <= SIGHT and abs(turn) <= FACING_IT)
        if is_dangerous and me.level.line_of_sight(here, guard.where):
            threats.append((gap, guard.where))
    return [at for _, at in sorted(threats)]
