"""Routes against networkx, on random levels that are edited as they go."""

import copy
import math
import pickle
import random
import subprocess
import sys
from itertools import pairwise

import msgspec
import networkx as nx
import numpy as np
import pytest

from btstealth import InputError
from btstealth.formats.text_map import parse_grid
from btstealth.level import Door, Level, tile_at

ROOM = "\n".join(["." * 9] * 5)


def random_level(rng, chars="#.+L/="):
    width, height, walls = rng.randint(2, 14), rng.randint(2, 12), rng.choice([0, 2, 5, 9])
    weights = [walls, 20, 1, 0.5, 0.5, 0.5][: len(chars)]
    rows = ["".join(rng.choices(chars, weights, k=width)) for _ in range(height)]
    return parse_grid("\n".join(["." + rows[0][1:], *rows[1:]]))


def any_tile(rng, level):
    return rng.randrange(level.width), rng.randrange(level.height)


def edit(rng, level):
    graph, kind = level.graph, rng.randrange(7)
    edge = rng.choice(list(graph.edges)) if graph.number_of_edges() else None
    if kind == 0 and edge:
        graph.remove_edge(*edge)
    elif kind == 1 and edge:
        graph.edges[edge]["weight"] = rng.choice([0, 0.25, 1, 3, 20])
    elif kind == 2:
        graph.add_edge(any_tile(rng, level), any_tile(rng, level), weight=rng.choice([0, 1, 4, 30]))
    elif kind == 3 and edge:
        graph.remove_node(edge[0])
    else:
        level.set_tile(any_tile(rng, level), rng.choice("##...+L="))


def without(level, closed, start):
    """The graph with closed tiles as walls: gone, along with the steps that cut their corners."""
    closed = set(closed) - {start}

    def is_open(a, b):
        corners = {(a[0], b[1]), (b[0], a[1])}
        is_step = max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 and all(
            map(level.is_walkable, {a, b} | corners)
        )
        return not (is_step and corners & closed)

    return nx.subgraph_view(
        level.graph, filter_node=lambda node: node not in closed, filter_edge=is_open
    ).copy()


@pytest.mark.parametrize("seed", range(4))
def test_paths_and_reach_match_networkx_after_any_edits(seed):
    rng = random.Random(seed)
    for _ in range(30):
        level = random_level(rng)
        for _ in range(rng.choice([0, 3, 12, 70])):
            edit(rng, level)
        if not level.graph:
            continue
        start = rng.choice(list(level.graph))
        locked = [tile for tile, state in level.doors.items() if state == Door.LOCKED]
        graph = without(level, locked, start)
        costs = nx.single_source_dijkstra_path_length(graph, start)
        for goal in np.ndindex(level.width, level.height):
            path = level.path(start, goal)
            assert (path is None) == (goal not in costs)
            if path:
                assert (path.nodes[0], path.nodes[-1]) == (start, goal)
                assert math.isclose(path.cost, costs[goal], abs_tol=1e-9)
                assert math.isclose(path.cost, nx.path_weight(graph, path.nodes, "weight"), abs_tol=1e-9)
        tiles, found = level.reachable(start, 6.1, locked)
        near = {tile: cost for tile, cost in costs.items() if cost <= 6.1}
        assert dict(zip(map(tuple, tiles.tolist()), found, strict=True)) == pytest.approx(near)
        assert len(tiles) == len(near) and (np.diff(found) >= 0).all()


def edges_of(level):
    return set(level.graph), {frozenset((a, b)): weight for a, b, weight in level.graph.edges(data="weight")}


def test_a_restored_copied_or_replayed_level_has_the_same_graph_and_routes():
    rng = random.Random(1)
    for _ in range(40):
        level = random_level(rng)
        replayed, watched, changes = level.copy(), level.copy(), []
        assert watched.graph is not level.graph
        level.on_change = changes.append
        for _ in range(25):
            edit(rng, level)
            level.path(any_tile(rng, level), any_tile(rng, level))
        for tile in list(level.doors)[:2]:
            level.set_door(tile, Door.OPEN)
        for change in msgspec.msgpack.decode(msgspec.msgpack.encode(changes)):
            replayed.apply(change)
            watched.apply(change)
        restored = Level.restore(msgspec.msgpack.decode(msgspec.msgpack.encode(level.capture())))
        pairs = [(any_tile(rng, level), any_tile(rng, level)) for _ in range(15)]
        for twin in (replayed, watched, restored, level.copy()):
            assert twin.capture() == level.capture()
            assert edges_of(twin) == edges_of(level)
            assert [twin.path(*pair) for pair in pairs] == [level.path(*pair) for pair in pairs]


def test_changing_tiles_gives_the_level_that_loading_them_would():
    rng = random.Random(2)
    for _ in range(30):
        level = random_level(rng)
        graph, arrays = level.graph, (level.tiles, level.walkable, level.solid, level.opaque)
        for _ in range(30):
            level.set_tile(any_tile(rng, level), rng.choice("#.+/L=%,H"))
        fresh = parse_grid(level.to_text())
        assert graph is level.graph and edges_of(level) == edges_of(fresh)
        assert list(level.doors.items()) == list(fresh.doors.items())
        for kept, name in zip(arrays, ("tiles", "walkable", "solid", "opaque"), strict=True):
            assert (kept == getattr(fresh, name)).all()
        for _ in range(10):
            pair = any_tile(rng, level), any_tile(rng, level)
            assert level.path(*pair) == fresh.path(*pair)


STEP = (0, 0), (1, 0)
EDITS = {
    "remove_edge": (lambda graph: graph.remove_edge(*STEP), None),
    "remove_edges_from": (lambda graph: graph.remove_edges_from([STEP]), None),
    "remove_node": (lambda graph: graph.remove_node((1, 0)), None),
    "remove_nodes_from": (lambda graph: graph.remove_nodes_from([(1, 0)]), None),
    "clear_edges": (lambda graph: graph.clear_edges(), None),
    "clear": (lambda graph: graph.clear(), None),
    "item": (lambda graph: graph[0, 0][1, 0].__setitem__("weight", 5), 6),
    "update": (lambda graph: graph.edges[STEP].update(weight=np.float32(5)), 6),
    "or": (lambda graph: graph.edges[STEP].__ior__({"weight": 5}), 6),
    "set_edge_attributes": (lambda graph: nx.set_edge_attributes(graph, 4, "weight"), 8),
    "add_edge": (lambda graph: graph.add_edge(*STEP, weight=5), 6),
    "unweighted": (lambda graph: graph.add_edge((0, 0), (2, 0)), 1),
    "add_weighted_edges_from": (lambda graph: graph.add_weighted_edges_from([((0, 0), (2, 0), 0.5)]), 0.5),
    "add_path": (lambda graph: nx.add_path(graph, [(0, 0), (3, 0), (2, 0)], weight=0.25), 0.5),
    "graph update": (lambda graph: graph.update(edges=[(*STEP, {"weight": 3})]), 4),
}


@pytest.mark.parametrize("name", EDITS)
def test_every_networkx_edit_changes_the_next_route(name):
    level, (change, cost) = parse_grid("...#"), EDITS[name]
    twin = level.copy()
    assert level.path((0, 0), (2, 0)).cost == 2
    change(level.graph)
    path = level.path((0, 0), (2, 0))
    assert (path and path.cost) == cost and level.version > 0
    assert twin.path((0, 0), (2, 0)).cost == 2


@pytest.mark.parametrize(
    "duplicate", [nx.Graph.copy, copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))]
)
def test_a_copy_of_the_graph_is_not_the_level(duplicate):
    level = parse_grid("...")
    graph = duplicate(level.graph)
    graph.edges[STEP]["weight"] = 9
    graph.add_edge("elsewhere", (0, 0))
    graph.remove_node((1, 0))
    assert level.path((0, 0), (2, 0)).cost == 2 and level.version == 0


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf, "3"])
def test_a_bad_weight_is_refused_and_changes_nothing(weight):
    level = parse_grid("...")
    with pytest.raises(InputError, match="cannot weigh"):
        level.graph.edges[STEP]["weight"] = weight
    with pytest.raises(InputError, match="cannot weigh"):
        level.graph.add_edge((0, 0), (2, 0), weight=weight)
    assert edges_of(level) == edges_of(parse_grid("..."))


@pytest.mark.parametrize("node", ["vent", (3, 0), (0.5, 0), (-1, 0)])
def test_a_node_must_be_a_tile(node):
    with pytest.raises(InputError, match="tile on the map"):
        parse_grid("...").graph.add_edge((0, 0), node)


def test_smoothed_routes_keep_a_body_clear_of_walls_closed_tiles_and_other_doors():
    rng, walked = random.Random(3), 0
    for _ in range(150):
        level = random_level(rng)
        for _ in range(10):
            start, goal = (
                np.add(any_tile(rng, level), [rng.uniform(-0.5, 0.49) for _ in "xy"]) for _ in "ab"
            )
            radius, closed = rng.choice([0, 0.3, 0.49]), [any_tile(rng, level) for _ in range(2)]
            route = level.route(start, goal, radius, closed)
            if route is None or not Level(level.walkable.view(np.uint8)).body_fits(start, radius):
                continue
            free = level.walkable.astype(np.uint8)
            for x, y in [*closed, *level.doors]:
                free[y, x] = False
            free[route.tiles[:, 1], route.tiles[:, 0]] = True
            walled = Level(free)
            points = [start, *route.points] if walled.body_fits(start, radius) else route.points
            assert all(walled.body_clear(a, b, radius) for a, b in pairwise(points))
            assert tile_at(route.points[-1]) == tile_at(goal) and not route.links.any()
            assert not walled.body_fits(goal, radius) or (route.points[-1] == goal).all()
            assert not {*closed} - {tile_at(start)} & {*map(tuple, route.tiles.tolist())}
            walked += 1
    assert walked > 500


def test_open_floor_is_crossed_in_one_leg():
    assert parse_grid(ROOM).route((0.1, 0), (7.7, 3.2)).points.tolist() == [[7.7, 3.2]]


def test_a_goal_against_a_wall_is_pulled_in_only_as_far_as_needed():
    assert parse_grid(ROOM).route((4, 2), (8.45, 2.4)).points[-1] == pytest.approx([8.2, 2.4])


def test_a_route_from_inside_a_wall_steps_out_and_one_into_a_wall_is_none():
    level = parse_grid("#...")
    assert level.route((0.2, 0), (3, 0)).points.tolist() == [[1, 0], [3, 0]]
    assert level.route((3, 0), (0, 0)) is None and level.route((3, 0), (40, 0)) is None


def test_smoothing_never_crosses_a_removed_or_dearer_edge():
    rng = random.Random(4)
    for _ in range(60):
        level, spoilt = parse_grid(ROOM), set()
        for a, b in rng.sample(list(level.graph.edges), 12):
            level.graph.edges[a, b]["weight"] = 100
            spoilt |= {(a, b), (b, a)}
        start = any_tile(rng, level)
        route = level.route(start, any_tile(rng, level))
        line = np.concatenate([np.linspace(a, b, 200) for a, b in pairwise([start, *route.points])])
        assert not spoilt & set(pairwise(map(tile_at, line)))


@pytest.mark.parametrize("length", [10, 40])
def test_a_cheap_road_is_found_however_long_it_is(length):
    level = Level.from_array(np.zeros((4, length + 1)), wall=1)
    nx.add_path(level.graph, [(x, 3) for x in range(length + 1)], weight=0.1)
    expected = nx.dijkstra_path_length(level.graph, (0, 0), (length, 0))
    assert level.path((0, 0), (length, 0)).cost == pytest.approx(expected) and expected < length


def test_smoothing_keeps_to_a_cheap_road():
    level = parse_grid(ROOM)
    nx.add_path(level.graph, [(x, 2) for x in range(9)], weight=0.1)
    assert [[x, 2] for x in range(2, 7)] == [
        p for p in level.route((0, 0), (8, 0)).points.tolist() if 2 <= p[0] <= 6
    ]


def test_a_link_is_entered_at_its_mouth_and_marked():
    level = parse_grid("...#...")
    level.graph.add_edge((1, 0), (5, 0), weight=2.5)
    route = level.route((0, 0), (6, 0.1))
    assert route.points.tolist() == [[1, 0], [5, 0], [6, 0.1]]
    assert route.links.tolist() == [0, 2.5, 0] and route.cost == 4.5
    level.graph.edges[(1, 0), (5, 0)]["weight"] = 0
    assert level.route((0, 0), (6, 0)).links[1] > 0


def test_a_link_applied_without_the_graph_adds_its_ends_as_networkx_would():
    level = parse_grid(".#")
    level.apply({"edge": [[0, 0], [1, 0]], "weight": 3})
    assert level.path((0, 0), (1, 0)).cost == 3 and level.graph.has_edge(*STEP)


def test_path_heeds_locks_and_route_heeds_only_what_it_is_told():
    level = parse_grid(".L.")
    assert level.path((0, 0), (2, 0)) is None and level.route((0, 0), (2, 0)).cost == 2
    assert level.route((0, 0), (2, 0), closed={(1, 0)}) is None
    assert level.route((1, 0), (2, 0), closed=[(1, 0), (9, 9)]).cost == 1
    level.set_door((1, 0), Door.SHUT)
    assert level.path((0, 0), (2, 0)).cost == 2 and (level.version, level.door_version) == (0, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda level: level.route((math.nan, 0), (1, 0)),
        lambda level: level.line_of_sight((0, 0), (math.nan, 0)),
        lambda level: level.route((0, 0), (math.inf, 0)),
        lambda level: level.route((0, 0), (1, 0), -1),
        lambda level: level.reachable((0, 0), math.nan),
        lambda level: level.path("here", (1, 0)),
        lambda level: level.set_tile((-1, 0), "#"),
        lambda level: level.set_tile((0, 0), "?"),
        lambda level: level.set_door((0, 0), Door.OPEN),
        lambda level: level.view_polygon((0, 0), 0, 90, math.nan),
        lambda level: setattr(level, "tile_size", 0),
        lambda level: Level.restore(level.capture() | {"tiles": b"junk"}),
        lambda level: Level.restore(level.capture() | {"size": [9999, 9999]}),
    ],
)
def test_bad_arguments_are_input_errors(call):
    with pytest.raises(InputError):
        call(parse_grid("..."))


def test_nearest_walkable_is_the_nearest():
    rng = random.Random(5)
    for _ in range(100):
        level = Level.from_array(
            [[rng.random() < 0.03 for _ in range(20)] + [True] for _ in range(9)], floor=True
        )
        spot = rng.uniform(-9, 30), rng.uniform(-9, 20)
        least = min(math.dist(spot, (x, y)) for y, x in np.argwhere(level.walkable))
        assert math.dist(spot, level.nearest_walkable(spot)) == pytest.approx(least)


def test_after_warming_up_no_argument_type_compiles_anything_and_networkx_is_not_loaded():
    script = """
import sys, numpy as np
from numba.core import event
from btstealth.level import Level, warm_up
warm_up()
with event.install_recorder("numba:compiler_lock") as compiling:
    level = Level.from_array(np.zeros((5, 7)).T, wall=1)
    for a, b in [((0, 0), (3, 3)), ([0.5, 1], np.float32([2, 2])), (np.int32([1, 1]), np.array([4, 4]))]:
        level.path(a, b), level.route(a, b, 0, np.array([[2, 1]])), level.reachable(a, 3)
        level.sight_blocker(a, b), level.view_polygon(a, np.float32(3), 360, 5)
        assert "networkx" not in sys.modules
        level.apply({"edge": [[0, 0], [4, 4]], "weight": 1})
        level = level.copy()
assert not compiling.buffer
"""
    subprocess.run([sys.executable, "-c", script], check=True)
