"""Fingerprints of runs that between them call every kernel. Run as a script, it prints them."""

import hashlib
import json

import btstealth
from btstealth.formats.scenario import bundled_scenarios
from btstealth.testing import find_crossing


def fingerprint(world, seconds):
    trace = hashlib.sha256()
    for tick in range(world.ticks_in(seconds)):
        events = world.step()
        trace.update(repr(events).encode() + world.simulation.bodies.table.tobytes())
        if tick % 60 == 0:
            cones = [[tuple(point) for point in guard.cone()] for guard in world.guards.values()]
            trace.update(json.dumps([world.state(), cones]).encode())
    return trace.hexdigest()


def yard(movement):
    """A hunt among shapes, with a wide guard, smoke and a noise."""
    rows = ["#" * 20, *["#........#.........#"] * 4, *["#..................#"] * 6, "#" * 20]
    level = btstealth.Level.from_array([list(row) for row in rows], wall="#")
    level.add_obstacle([(4.2, 4.1), (6.9, 5.3), (5.1, 7.7)])
    level.add_obstacle([(12.3, 6.2), (14.6, 7.4)], shape="rectangle", low=True)
    level.add_obstacle([(11.4, 2.2), (15.7, 3.9)], shape="line")
    level.graph.add_edge((1, 1), (18, 1), weight=3)
    world = btstealth.World(level, movement=movement)
    world.add_guard("ada", (2, 9), order={"type": "patrol", "route": [(2, 9), (17, 2)]})
    world.add_guard("bo", (17, 9), facing=180, radius=0.45)
    world.add_guard("cy", (2, 2), order={"type": "patrol", "route": [(2, 2), (17, 1)]})
    thief = world.add_intruder("thief", (11, 9))
    world.step(45)
    thief.position = (10, 1)
    world.add_smoke((8, 7), 1.5, 5)
    world.noise((7.3, 3.2), 12)
    return world


def fingerprints():
    found = {name: fingerprint(btstealth.load(name), 10) for name in bundled_scenarios()}
    found |= {movement: fingerprint(yard(movement), 6) for movement in ("free", "grid4", "grid8")}
    return found | {"solver": find_crossing("museum", None, (14, 1), 8).text()}


if __name__ == "__main__":
    print(json.dumps(fingerprints()))
