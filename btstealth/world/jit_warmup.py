"""Loading every kernel before the first tick, so that none compiles in mid-game."""

import sys
from functools import cache

import numba.core.event
import numpy as np

from btstealth import level as level_package
from btstealth.actors.bodies import GUARD, Bodies, measure_velocities
from btstealth.actors.factions import Factions, mark_trespassers
from btstealth.level import Level, Tile, openings
from btstealth.movement import lanes
from btstealth.movement.steering import move_bodies
from btstealth.perception import evidence, hearing, sight, squads, visibility
from btstealth.perception.belief import choosing, ground, spreading
from btstealth.perception.lamps import Lamps


class _Notice(numba.core.event.Listener):
    """Says why the first ever run is slow."""

    given = False

    def on_start(self, event: object) -> None:
        if not self.given and sys.stderr is not None:
            print("btstealth: compiling for this machine, which happens once...", file=sys.stderr)
        self.given = True

    def on_end(self, event: object) -> None:
        pass


@cache
def warm_up() -> None:
    with numba.core.event.install_listener("numba:compile", _Notice()):
        level_package.warm_up()
        level, bodies = Level(np.full((1, 1), Tile.FLOOR, np.uint8)), Bodies()
        table, optics = bodies.table, visibility.Visibility(level, Lamps()).optics()
        move_bodies(table, bodies.waypoints, level.barriers, GUARD, 0, 1.0)
        bodies.overlapping((0.0, 0.0), 0.0)
        lanes.guards_in(table, lane := lanes.lane_along([(0.0, 0.0)], [], 0.3))
        lanes.spots_off(level.reachable((0, 0), 1)[0], lane, 0.3)
        measure_velocities(table, 1.0)
        sight.scan(table, optics, (factions := Factions((1, 1))).hostile)
        sight.made_out(table, 0, optics)
        mark_trespassers(table, factions.denied)
        visibility.look_from(table, 0, optics, 0.0, 0.0)
        visibility.look_between(table, 0, optics, 0)
        visibility.viewpoint(level.barriers, 0.0, 0.0, 0.0)
        visibility.is_lit(optics, 0.0, 0.0)
        evidence.onlookers(table, optics, np.empty(0), np.empty(0))
        squads.in_contact(table, 0, level.barriers, True)
        openings.Survey(level, (0, 0), 1).openings()
        openings.Survey(level, (0, 0), 1).in_view((0, 0), (0, 0))
        hearing.warm_up(level, bodies)
        tiles, costs, ways, *flow = ground.chart(level, (0, 0), None, ())[:6]
        ground.node_at(tiles, 0, 0)
        mass = np.zeros((3, 1), np.float32)
        spreading.spread(mass, costs, ways, flow[0], flow[1], flow[2], 1.0, 0.0)
        spreading.weigh_beyond(mass, costs, ways, 0, 1.0)
        spreading.rule_out(mass, tiles, table, 0, optics, 1.0)
        reached = choosing.walk_out(tiles, costs, ways, 0.0, 0.0)
        rates = choosing.rates_of_return(costs, tiles, ways, *reached, np.empty((0, 2)), 0)
        choosing.best_apart(rates, tiles, reached[0], 1)
