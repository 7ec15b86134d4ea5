"""Whatever is passed to a level, it answers or raises InputError, and can still be saved."""

import contextlib
import inspect
import math

import networkx as nx
import numpy as np
import pytest

from btstealth import InputError
from btstealth.formats.text_map import parse_grid
from btstealth.level import Door, Level

A, B = (0, 0), (3, 0)
GOOD = {
    "__call__": {"tiles": np.array([[1, 2]]), "doors": {}, "tile_size": 8, "origin": A, "obstacles": []},
    "from_array": {"rows": [[0, 1]], "wall": 1, "floor": 0, "legend": {}, "tile_size": 8},
    "restore": {"data": {}},
    "apply": {"change": {}},
    "subscribe": {"listener": id},
    "use_waypoints": {"graph": nx.path_graph([A, B])},
    "set_door": {"tile": (1, 0), "state": Door.OPEN},
    "set_tile": {"tile": A, "char": ","},
    "is_walkable": {"position": A},
    "add_obstacle": {"points": [(2, -1), (2.2, 1)], "shape": "ellipse", "low": False},
    "remove_obstacle": {"obstacle": 1},
    "nearest_fit": {"position": A, "radius": 0.3},
    "obstruction": {"eye": A, "target": B, "crouched": True},
    "nearest_walkable": {"position": A},
    "to_pixels": {"position": A},
    "from_pixels": {"pixel": A},
    "links_from": {"tile": A},
    "path": {"start": A, "goal": B},
    "route": {"start": A, "goal": B, "radius": 0.3, "closed": []},
    "reachable": {"start": A, "max_cost": 3, "closed": []},
    "body_fits": {"position": A, "radius": 0.3},
    "body_clear": {"a": A, "b": B, "radius": 0.3},
    "line_of_sight": {"a": A, "b": B},
    "sight_blocker": {"a": A, "b": B},
    "view_polygon": {"position": A, "facing": 0, "angle": 90, "reach": 3},
}
JUNK = [
    *(None, "x", "ab", b"ab", -1, 10**400, 1e300, math.nan, math.inf, 1j, object(), [], [None], [[]], {}),
    *((1,), (1, 2, 3), ("a", "b"), (None, 0), (math.nan, 0), (1e300, 0), {0, 1}, {"a": 1}, [[1], [1, 2]]),
    *(np.zeros(0), np.zeros((2, 2)), np.full((2, 2), 99), np.array("x"), [(1, "a")], [(1e300, 0), A]),
]
CHANGES = [
    {"tile": A, "char": "."},
    {"door": (1, 0), "state": 0},
    {"node": A, "present": True},
    {"obstacle": 5, "points": [A, B], "shape": "line", "low": False},
    {"edge": [A, B], "weight": 1},
    {"attribute": "room", "of": [A], "value": 1},
    {"waypoints": [{"waypoint": A, "present": True, "pos": A}]},
    {"waypoint": A, "present": True, "pos": A},
    {"between": [A, B], "line": [1, False]},
]


@pytest.fixture(params=["tiles", "waypoints", "obstacles"])
def level(request):
    level = parse_grid(".+..")
    if request.param == "obstacles":
        level.add_obstacle([(2, 0.4), (3, 0.4)])
    if request.param == "waypoints":
        level.use_waypoints(nx.path_graph([A, B]))
    return level


def test_every_method_that_takes_arguments_is_tried():
    methods = inspect.getmembers(parse_grid("."), inspect.ismethod)
    public = {name for name, method in methods if name[0] != "_" and inspect.signature(method).parameters}
    assert public - {"set_smoke"} == set(GOOD) - {"__call__"}  # only a world calls that


def still_works(level):
    return Level.restore(level.capture()).path(A, B) == level.path(A, B)


@pytest.mark.parametrize("name", GOOD)
def test_bad_arguments(level, name):
    for key in GOOD[name]:
        for junk in JUNK:
            twin = level.copy()
            with contextlib.suppress(InputError):
                (Level if name == "__call__" else getattr(twin, name))(**GOOD[name] | {key: junk})
            assert still_works(twin)


def test_bad_changes(level):
    for change in CHANGES:
        for key in change:
            for junk in JUNK:
                twin = level.copy()
                with contextlib.suppress(InputError):
                    twin.apply(change | {key: junk})
                assert still_works(twin)


@pytest.mark.parametrize("name", ["tile_size", "origin", "on_change"])
def test_bad_values(level, name):
    for junk in JUNK:
        with contextlib.suppress(InputError):
            setattr(level, name, junk)
        level.set_tile(A, "," if level.to_text()[0] == "." else ".")
        assert all(map(math.isfinite, level.to_pixels(A))) and still_works(level)


@pytest.mark.parametrize(
    ("name", "cause"), [("tilesize", "did you mean 'tile_size'"), ("graph", "cannot be set")]
)
def test_an_attribute_that_would_do_nothing_is_refused(level, name, cause):
    with pytest.raises(InputError, match=cause):
        setattr(level.copy(), name, 8)


@pytest.mark.parametrize("name", ["tiles", "walkable", "solid", "opaque"])
def test_a_level_s_arrays_refuse_writes_and_follow_its_changes(name):
    level = Level.from_array([[0, 0, 2]], wall=1, legend={2: "+"}).copy()
    array, before = getattr(level, name), getattr(level, name).copy()
    with pytest.raises(ValueError, match="read-only"):
        array[0, 0] = 1
    with pytest.raises(TypeError):
        level.doors[2, 0] = level.doors[2, 0]
    level.set_tile((0, 0), "#")
    assert array[0, 0] != before[0, 0]
