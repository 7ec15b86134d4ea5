"""Who hears of a level's changes."""

import copy

import msgspec
import networkx as nx
import pytest

from btstealth import InputError
from btstealth.formats.text_map import parse_grid
from btstealth.level import Door, Level


def explode(change):
    raise RuntimeError("the game's own fault")


def test_listeners_hear_a_change_even_if_the_game_s_callback_raises():
    level, first, second = parse_grid("..+.."), [], []
    stop = level.subscribe(first.append)
    level.subscribe(second.append)
    level.on_change = explode
    with pytest.raises(RuntimeError):
        level.set_door((2, 0), Door.OPEN)
    stop()
    with pytest.raises(RuntimeError):
        level.set_tile((0, 0), "#")
    assert first == [{"door": [2, 0], "state": 0}]
    assert second == [*first, {"tile": [0, 0], "char": "#"}]


@pytest.mark.parametrize("duplicate", [lambda level: level.copy(), copy.deepcopy])
def test_a_copy_has_no_listeners(duplicate):
    level = parse_grid("...")
    level.subscribe(explode)
    level.on_change = explode
    twin = duplicate(level)
    twin.set_tile((0, 0), "#")
    assert (twin.to_text(), level.to_text()) == ("#..", "...")


def test_the_graph_and_the_routes_still_agree_after_the_game_s_callback_raises():
    level = parse_grid("....")
    graph, level.on_change = level.graph, explode
    for edit in (lambda: graph.add_edge((0, 0), (3, 0)), lambda: graph.remove_node((1, 0))):
        with pytest.raises(RuntimeError):
            edit()
        assert graph is level.graph and nx.utils.graphs_equal(graph, level.copy().graph)
    level.on_change = None
    graph.remove_node((1, 0))
    assert level.path((0, 0), (2, 0)).nodes == [(0, 0), (3, 0), (2, 0)]


def through_a_file(data):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(data))


@pytest.mark.parametrize("waypoints", [False, True])
def test_attributes_are_saved_copied_and_replayed(waypoints):
    level, changes = parse_grid("....."), []
    replayed, watched = level.copy(), level.copy()
    level.subscribe(changes.append)
    if waypoints:
        own = nx.path_graph([(x, 0) for x in range(5)])
        own.name = own.nodes[0, 0]["given"] = own.edges[(0, 0), (1, 0)]["given"] = "mine"
        level.use_waypoints(own)
        assert level.graph.name == level.graph.nodes[0, 0]["given"] == level.graph[0, 0][1, 0]["given"]
    graph, version = level.graph, level.version
    graph.graph["floors"] = {1: ("hall",)}
    nx.set_node_attributes(graph, "lobby", "room")
    nx.set_edge_attributes(graph, 3, "creaks")
    del graph.nodes[1, 0]["room"]
    assert level.version == version
    graph.add_edge((0, 0), (2, 0), weight=4, kind="vent")
    graph.remove_node((4, 0))
    graph.add_node((4, 0), pos=(4, 0))
    graph.add_edge((3, 0), (4, 0))
    for change in through_a_file(changes):
        replayed.apply(change)
        watched.apply(change), watched.graph
    for twin in (replayed, watched, level.copy(), Level.restore(through_a_file(level.capture()))):
        assert nx.utils.graphs_equal(twin.graph, graph)
    assert graph[0, 0][2, 0]["kind"] == "vent" and "room" not in graph.nodes[4, 0]


def test_a_copy_has_its_own_lists_and_a_new_wall_takes_its_attributes():
    level = parse_grid("...")
    level.graph.nodes[0, 0]["loot"] = loot = []
    level.graph.nodes[2, 0]["room"] = level.graph[1, 0][2, 0]["room"] = "vault"
    loot.append("gem")
    twin = level.copy()
    loot.append("ring")
    for char in "#.":
        twin.set_tile((2, 0), char)
    assert twin.graph.nodes[0, 0] == {"loot": ["gem"]}
    assert (twin.graph.nodes[2, 0], twin.graph[1, 0][2, 0]) == ({}, {"weight": 1})


def test_an_attribute_that_cannot_be_saved_is_shared_by_a_copy_and_named_by_a_save():
    level = parse_grid("...")
    level.graph.nodes[1, 0]["sprite"] = sprite = object()
    assert level.copy().graph.nodes[1, 0]["sprite"] is sprite
    with pytest.raises(InputError, match=r"'sprite' of the level's node \(1, 0\)"):
        level.capture()


def test_removing_a_node_by_hand_takes_its_edges():
    level = parse_grid("...")
    level.apply({"node": [1, 0], "present": False})
    assert level.path((0, 0), (2, 0)) is None and not level.graph.edges
