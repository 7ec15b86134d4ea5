import math
import random

import msgspec
import networkx as nx
import numpy as np
import pytest

from btstealth import InputError
from btstealth.formats.text_map import parse_grid
from btstealth.level import Door, Level
from btstealth.world.world import World

CORNERS = {"a": (1, 1), "b": (10.25, 1), "c": (10.25, 8), "d": (1, 8)}


def hall(edges=("ab", "bc", "cd")):
    graph = nx.Graph(list(map(tuple, edges)))
    nx.set_node_attributes(graph, CORNERS, "pos")
    level = Level.from_array(np.zeros((10, 12)), wall=1)
    level.use_waypoints(graph)
    return level


def test_paths_match_networkx():
    rng = random.Random(0)
    for _ in range(15):
        places = [(rng.uniform(0, 19), rng.uniform(0, 19)) for _ in range(25)]
        graph = nx.Graph()
        graph.add_nodes_from(places)
        graph.add_weighted_edges_from((*rng.sample(places, 2), rng.uniform(0, 30)) for _ in range(30))
        level = Level.from_array([[rng.random() < 0.02 for _ in range(20)] for _ in range(20)], wall=True)
        for place in places:
            level.set_tile(place, ".")
        level.use_waypoints(graph)
        costs = nx.single_source_dijkstra_path_length(graph, places[0])
        for goal in places:
            path = level.path(places[0], goal)
            assert (path and path.cost) == pytest.approx(costs.get(goal))
            assert not path or nx.path_weight(graph, path.nodes, "weight") == pytest.approx(path.cost)


def test_a_route_keeps_to_the_graph_and_joins_and_leaves_it_anywhere():
    level = hall()
    assert level.path("a", (1.2, 7)) == (["a", "b", "c", "d"], pytest.approx(25.5))
    assert level.route((1, 1), (1, 8)).points.tolist() == [[10.25, 1], [10.25, 8], [1, 8]]
    assert level.route((5.3, 1), (6, 8)).points.tolist() == [[10.25, 1], [10.25, 8], [6, 8]]
    points = level.route((5, 2), (4, 7)).points
    assert points == pytest.approx(np.array([[5, 1], [10.25, 1], [10.25, 8], [4, 8], [4, 7]]), abs=0.3)
    assert level.route((5, 4), (6, 5)).points.tolist() == [[6, 5]]


def test_reach_runs_along_the_edges():
    tiles, costs = hall().reachable((1, 1), 3)
    assert tiles.tolist() == [[1, 1], [2, 1], [3, 1], [4, 1]] and (np.diff(costs) > 0).all()


def test_walls_locks_and_closed_tiles_cut_an_edge():
    level = hall(("ab", "bc", "cd", "da"))
    assert level.route((1, 1), (1, 8), closed=[(1, 4)]).cost == pytest.approx(25.5)
    for char, cost in ("L", 25.5), ("+", 7), ("#", 25.5), (".", 7):
        level.set_tile((1, 4), char)
        assert level.path("a", "d").cost == pytest.approx(cost)


def test_an_edge_through_a_wall_is_a_link():
    level = parse_grid("...#.+.")
    level.use_waypoints(nx.path_graph([(0, 0), (2, 0), (4, 0), (6, 0)]))
    route = level.route((0, 0), (6, 0))
    assert route.points.tolist() == [[2, 0], [4, 0], [6, 0]] and route.links.tolist() == [0, 2, 0]
    assert route.tiles[:, 0].tolist() == [0, 1, 2, 4, 5, 6]
    level.set_door((5, 0), Door.LOCKED)
    assert level.path((0, 0), (6, 0)) is None


def test_edits_change_the_next_route_and_are_saved_and_replayed():
    level, changes = hall(), []
    before, replayed = level.copy(), level.copy()
    assert len(replayed.graph) == 4
    level.on_change = changes.append
    level.graph.add_node(("e", 1), pos=(3, 3))
    level.graph.nodes["e", 1]["pos"] = (1, 4)
    nx.add_path(level.graph, ["a", ("e", 1), "d"])
    level.graph["a"]["e", 1]["weight"] = 5
    level.graph.remove_node("b")
    saved, changes = msgspec.msgpack.decode(msgspec.msgpack.encode([level.capture(), changes]))
    for change in changes:
        replayed.apply(change)
    for twin in (level, replayed, Level.restore(saved), level.copy()):
        assert twin.path("a", "d") == (["a", ("e", 1), "d"], pytest.approx(9))
        assert nx.utils.graphs_equal(twin.graph, level.graph)
    assert before.path("a", "d").nodes == list("abcd")


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.path_graph("ab"), "has no position"),
        (nx.path_graph([(0, 0), (320, 64)]), "not pixels"),
        (nx.path_graph([(0, 0), (2, 0)]), "in a wall"),
        (nx.DiGraph([((0, 0), (1, 0))]), "networkx.Graph"),
        (nx.Graph([((0, 0), (1, 0), {"weight": math.nan})]), "cannot weigh"),
        (nx.Graph(), "empty"),
    ],
)
def test_a_bad_graph_is_refused_and_the_tiles_still_serve(graph, cause):
    level = parse_grid("..#")
    with pytest.raises(InputError, match=cause):
        level.use_waypoints(graph)
    assert level.path((0, 0), (1, 0)).cost == 1


def test_a_guard_walks_the_graph():
    world = World(hall())
    world.add_guard("g", at=(1, 1), order={"type": "walk", "to": (1, 8)})
    trail = []
    for _ in range(30 * 16):
        world.step()
        trail.append(tuple(world.guards["g"].position))
    assert math.dist(trail[-1], (1, 8)) < 0.1
    assert all(min(abs(y - 1), abs(y - 8), abs(x - 10.25)) < 0.2 for x, y in trail)


def test_a_moved_waypoint_s_edges_follow_it_unless_they_were_given_a_weight():
    level, changes = hall(), []
    level.graph["b"]["c"]["weight"] = 50
    replayed = level.copy()
    level.subscribe(changes.append)
    level.graph.nodes["b"]["pos"] = (2, 1)
    for change in changes:
        replayed.apply(change)
    for twin in (level, replayed):
        assert (twin.path("a", "b").cost, twin.path("b", "c").cost) == pytest.approx((1, 50))
        assert twin.graph["a"]["b"]["weight"] == 1


def test_a_chase_crosses_clear_floor():
    world = World(hall())
    world.add_guard("g", (5, 1), facing=90)
    world.add_intruder("player", (5, 8))
    assert "caught" in [event.kind for event in world.step(world.ticks_in(5))]


@pytest.mark.parametrize(("movement", "radius"), [("grid4", 0.3), ("grid8", 0.3), ("free", 0.45)])
def test_new_routes_never_lead_a_guard_back_to_an_edge_that_it_does_not_fit(movement, radius):
    rows = ["." * 14] * 4 + ["...#######.###"] + ["." * 14] * 4
    level = Level.from_array(rows, wall="#")
    level.use_waypoints(nx.path_graph([(1, 1), (9.9, 1), (9.9, 7)]))
    world = World(level, movement=movement, tick_rate=10)
    level.add_obstacle([(10.25, 3.4), (10.5, 4.6)], shape="rectangle")
    guard = world.add_guard("hall", (8, 1), order={"type": "walk", "to": (10, 7)}, radius=radius)
    for second in range(15):
        level.set_tile((13, 0), "#."[second % 2])
        world.step(10)
    assert guard.position == (10, 7)
