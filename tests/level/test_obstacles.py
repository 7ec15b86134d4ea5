"""Obstacles, low cover and wide bodies, against slow, plain geometry."""

import math
import random
from itertools import pairwise

import msgspec
import networkx as nx
import numpy as np
import pytest
from level.test_routing import any_tile, edges_of, edit
from level.test_sight import is_inside

from btstealth import InputError
from btstealth.formats.text_map import parse_grid
from btstealth.level import Level, Obstacle

SIDE = 9


def open_floor(*obstacles, width=SIDE, height=SIDE):
    return Level(np.ones((height, width), np.uint8), obstacles=obstacles)


def anywhere(rng):
    return rng.uniform(-0.5, SIDE - 0.51), rng.uniform(-0.5, SIDE - 0.51)


def any_obstacle(rng, shapes=("polygon", "line", "rectangle", "ellipse")):
    (x, y), shape = anywhere(rng), rng.choice(shapes)
    count = rng.choice([2, 3]) if shape in ("polygon", "line") else 2
    points = [(x + rng.uniform(-1.5, 1.5), y + rng.uniform(-1.5, 1.5)) for _ in range(count)]
    return Obstacle(points, shape, rng.random() < 0.2)


def cluttered(rng, count=8, **options):
    tiles = np.array([[rng.random() > 0.05 for _ in range(SIDE)] for _ in range(SIDE)], np.uint8)
    return Level(tiles, obstacles=[any_obstacle(rng, **options) for _ in range(count)])


def crosses(obstacle, a, b):
    def hand(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0])

    sides = pairwise(obstacle.outline().tolist())
    return any(hand(a, b, p) != hand(a, b, q) and hand(p, q, a) != hand(p, q, b) for p, q in sides)


def gaps(level, points):
    """How far each point is from the nearest wall or side, or 0 inside an obstacle."""
    walls = np.argwhere(np.pad(level.solid, 1, constant_values=True))[:, ::-1] - 1
    least = np.linalg.norm(np.maximum(abs(points[:, None] - walls) - 0.5, 0), axis=2).min(1)
    for obstacle in level.obstacles.values():
        inside = np.zeros(len(points), bool)
        for a, b in pairwise(obstacle.outline()):
            share = np.clip((points - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
            least = np.minimum(least, np.linalg.norm(points - a - share[:, None] * (b - a), axis=1))
            if obstacle.is_closed and a[1] != b[1]:
                to_the_right = a[0] + (points[:, 1] - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) > points[:, 0]
                inside ^= to_the_right & ((a[1] > points[:, 1]) != (b[1] > points[:, 1]))
        least[inside] = 0
    return least


def test_sight_and_bodies_follow_the_shapes():
    rng, seen, fitted = random.Random(0), 0, 0
    for _ in range(12):
        level = cluttered(rng)
        bare, spots = Level(level.tiles), [anywhere(rng) for _ in range(60)]
        for (a, b), gap in zip(pairwise(spots), gaps(level, np.array(spots)), strict=False):
            hidden = any(not it.low and crosses(it, a, b) for it in level.obstacles.values())
            clear = bare.line_of_sight(a, b) and not hidden
            assert level.line_of_sight(a, b) == level.line_of_sight(b, a) == clear
            assert (level.sight_blocker(a, b) is None) == clear
            assert level.is_walkable(a) == (gap > 0) and level.body_fits(a, 0.3) == (gap > 0.3)
            seen, fitted = seen + clear, fitted + (gap > 0.3)
    assert 100 < seen < 600 and 100 < fitted < 600


def test_no_line_slips_through_a_joint():
    level = open_floor(Obstacle([(3, 1), (4, 4)]), Obstacle([(4, 4), (3, 7)]))
    assert not level.line_of_sight((1, 4), (7, 4)) and not level.line_of_sight((2, 2), (6, 6))


def test_a_cone_holds_just_what_can_be_seen_past_shapes_and_smoke():
    rng, wrong, seen = random.Random(1), 0, 0
    for _ in range(40):
        level, eye = cluttered(rng), anywhere(rng)
        level.set_smoke([(*anywhere(rng), rng.uniform(0.5, 2))])
        polygon = level.view_polygon(eye, 0, 360, 5)
        for spot in (anywhere(rng) for _ in range(60)):
            visible = math.dist(eye, spot) < 5 and level.line_of_sight(eye, spot)
            wrong, seen = wrong + (is_inside(polygon, *spot) != visible), seen + visible
    assert seen > 300 and wrong <= 2  # curves are drawn as chords


@pytest.mark.parametrize("radius", [0.2, 0.3, 0.6])
def test_a_route_is_found_wherever_the_body_fits_and_keeps_clear(radius):
    rng, walked = random.Random(2), 0
    lattice = np.mgrid[0 : SIDE * 8, 0 : SIDE * 8].reshape(2, -1).T
    for _ in range(5):
        level = cluttered(rng, 14 if radius < 0.5 else 5, shapes=["rectangle", "ellipse"])
        roomy = lattice[gaps(level, lattice / 8 - 0.5) > radius + 0.03]
        floor = nx.Graph()
        floor.add_nodes_from(map(tuple, roomy.tolist()))
        floor.add_edges_from(
            (a, b) for a in floor for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in floor
        )
        for region in (sorted(it) for it in nx.connected_components(floor) if len(it) > 100):
            for start, goal in pairwise(np.array(rng.sample(region, 8)) / 8 - 0.5):
                points = [start, *level.route(start, goal, radius).points]
                line = np.concatenate([np.linspace(a, b, 40) for a, b in pairwise(points)])
                assert gaps(level, line).min() > radius - 1e-6 and (points[-1] == goal).all()
                walked += 1
    assert walked > 25


@pytest.mark.parametrize("thickness", [0, 0.3, 2])
@pytest.mark.parametrize("x", [4, 4.2, 4.5])
def test_a_gap_is_taken_if_and_only_if_the_body_fits(x, thickness):
    for top in np.arange(3, 4, 0.13):
        for gap, radius, fits in (0.6, 0.3, True), (0.59, 0.3, False), (0.4, 0.2, True), (1.3, 0.66, False):
            ends = [(x, -1), (x + thickness, top)], [(x, top + gap), (x + thickness, SIDE)]
            level = open_floor(*(Obstacle(it, "rectangle" if thickness else "line") for it in ends))
            assert (level.route((1, 1), (7.5, 7), radius) is not None) == fits
            assert (level.path((1, 1), (8, 7)) is not None) == (gap >= 0.6)
    assert nx.has_path(level.graph, (1, 1), (8, 7))


@pytest.mark.parametrize("radius", [0.1, 0.2, 0.3, 0.45])
def test_a_narrow_passage_between_thin_walls_is_taken_at_any_angle(radius):
    rng = random.Random(0)
    for angle in np.arange(0, math.pi, 0.11):
        half, middle = radius * 1.03 + rng.uniform(0, 0.2), np.array([rng.uniform(4, 5), rng.uniform(4, 5)])
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        wall = np.array([(12, -2), (half, -2), (half, 2), (12, 2)])
        level = open_floor(*(Obstacle(it @ turn + middle, "line") for it in (wall, -wall)))
        assert level.route(*(np.array([(0, -3), (0, 3)]) @ turn + middle), radius), angle


@pytest.mark.parametrize("directions", [4, 8])
@pytest.mark.parametrize("radius", [0.2, 0.3, 0.7])
def test_a_route_by_centres_is_the_shortest_that_the_body_can_step_along(radius, directions):
    rng = random.Random(0)
    for _ in range(6):
        level, steps = cluttered(rng, 5), nx.Graph()
        level.route((0, 0), (1, 1), radius, directions=directions)
        level.add_obstacle(any_obstacle(rng, ["line"]).points, shape="line")
        for x, y in np.ndindex(SIDE, SIDE):
            for dx, dy in [(1, 0), (0, 1), (1, 1), (-1, 1)][: directions // 2]:
                if level.body_clear((x, y), (x + dx, y + dy), radius):
                    steps.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy))
        for start in rng.sample(sorted(steps), 3):
            costs = nx.single_source_dijkstra_path_length(steps, start)
            for goal in steps:
                route = level.route(start, goal, radius, directions=directions)
                assert (route and route.cost) == pytest.approx(costs.get(goal))


def test_a_diagonal_step_among_obstacles_cuts_no_corner_of_a_door():
    level = parse_grid("./..\n....")
    level.add_obstacle([(3, 0), (3, 1)])
    assert level.route((0, 0), (1, 1), directions=8).cost == 2


def test_a_small_body_gets_wherever_the_usual_one_does():
    walls = [[(-1, 2), (3.45, 2), (3.45, 6), (-1, 6)], [(3.75, 2), (3.75, 6)], [(9, 2), (4.4, 2), (4.4, 6)]]
    plug = [(3.45, 6), (3.75, 6)]
    level = open_floor(*(Obstacle(it, "line") for it in (*walls, plug)))
    for radius in (0.1, 0.12, 0.2, 0.3):
        assert level.route((4, 0), (4, 8), radius).points[-1].tolist() == [4, 8]


def test_a_passage_between_thin_walls_needs_no_tile_s_centre():
    for left in np.arange(3, 3.4, 0.05):
        walls = [(-1, 2), (left, 2), (left, 6), (-1, 6)], [(9, 2), (left + 0.62, 2), (left + 0.62, 6), (9, 6)]
        assert open_floor(*(Obstacle(it, "line") for it in walls)).route((4, 0), (4, 8))


@pytest.mark.parametrize("x", [3.5, 4, 4.1])
def test_a_thin_wall_cuts_the_graph_until_it_is_removed(x):
    level = open_floor()
    before, wall = edges_of(level), level.add_obstacle([(x, -1), (x, SIDE)])
    assert not nx.has_path(level.graph, (0, 0), (8, 0)) and level.walkable.all()
    for start, goal, home in (x - 0.31, x + 0.31, 0), (x + 0.31, x - 0.31, 8):
        assert level.route((start, 4), (goal, 4)) is None and level.path((start, 4), (goal, 4)) is None
        assert level.route((start, 4), (home, 4)) and [home, 4] in level.reachable((start, 4), 9)[0].tolist()
    level.remove_obstacle(wall)
    assert edges_of(level) == before and level.line_of_sight((0, 0), (8, 0))
    with pytest.raises(InputError, match="no obstacle"):
        level.remove_obstacle(wall)


def test_the_same_shapes_and_edits_give_the_same_level_however_it_came_about():
    rng = random.Random(3)
    for _ in range(12):
        level, changes = cluttered(rng, 3), []
        replayed = level.copy()
        level.subscribe(changes.append)
        for _ in range(25):
            if (choice := rng.random()) < 0.35:
                points, shape, low = any_obstacle(rng)
                level.add_obstacle(points, shape=shape, low=low)
            elif choice < 0.55 and level.obstacles:
                level.remove_obstacle(rng.choice(list(level.obstacles)))
            else:
                edit(rng, level)
            level.route(anywhere(rng), anywhere(rng), rng.choice([0.2, 0.7]))
        changes, saved = msgspec.msgpack.decode(msgspec.msgpack.encode([changes, level.capture()]))
        for change in changes:
            replayed.apply(change)
        for twin in (replayed, Level.restore(saved), level.copy()):
            assert twin.capture() == level.capture() and edges_of(twin) == edges_of(level)
            for radius in (0.2, 0.3, 0.7) * 4:
                trip = anywhere(rng), anywhere(rng), radius
                ours, theirs = level.route(*trip), twin.route(*trip)
                assert (ours and ours.points.tolist()) == (theirs and theirs.points.tolist())


def test_paths_among_obstacles_match_networkx():
    rng = random.Random(4)
    for _ in range(25):
        level = cluttered(rng)
        for _ in range(rng.choice([0, 6])):
            edit(rng, level)
        for tile in list(level.doors):
            level.set_tile(tile, ".")
        start = rng.choice(list(level.graph))
        costs = nx.single_source_dijkstra_path_length(level.graph, start)
        for goal in (any_tile(rng, level) for _ in range(30)):
            path = level.path(start, goal)
            assert (path and path.cost) == pytest.approx(costs.get(goal))


def test_adding_and_removing_for_ever_takes_no_more_memory():
    level = open_floor(Obstacle([(1, 1), (3, 3)], "ellipse"))
    for _ in range(150):
        level.remove_obstacle(level.add_obstacle([(0, 0), (8, 8)], shape="ellipse"))
    assert len(level.barriers[2]) < 8000 and not level.is_walkable((2, 2)) and level.is_walkable((5, 5))


@pytest.mark.parametrize(("radius", "row"), [(0.5, 1), (0.9, 5.5), (1, 5.5), (1.5, 11), (2, 17.5)])
def test_a_wide_body_takes_the_nearest_way_that_it_fits(radius, row):
    wall = "#.###..###...###....#"
    level = parse_grid("\n".join("." * 6 + char * 3 + "." * 6 for char in wall))
    route = level.route((2.5, 2), (11.5, 2), radius)
    assert all(level.body_clear(a, b, radius) for a, b in pairwise([(2.5, 2), *route.points]))
    assert np.interp(7, *np.vstack([(2.5, 2), route.points]).T) == pytest.approx(row, abs=0.11)
    level.set_tile((7, 17), "#")
    assert (level.route((2.5, 2), (11.5, 2), radius) is None) == (radius == 2)


def test_a_wide_body_needs_both_leaves_of_a_door_and_room_at_a_link():
    level = parse_grid("....#....\n....+....\n....+....\n....#....\n#.#####.#")
    assert level.route((1, 1), (7, 1), 0.9) and not level.route((1, 1), (7, 1), 0.9, closed=[(4, 1)])
    doors = list(level.doors)
    level.graph.add_edge((1, 4), (7, 4))
    assert level.route((1, 1), (7, 1), 0.3, doors) and not level.route((1, 1), (7, 1), 0.9, doors)
    level.graph.add_edge((1, 2), (7, 2))
    assert level.route((1, 1), (7, 1), 0.9, doors).links.any()


def test_an_obstacle_cuts_a_waypoint_edge_and_one_added_across_it_is_a_link():
    level = open_floor()
    level.use_waypoints(nx.cycle_graph([(1, 1), (7, 1), (7, 7), (1, 7)]))
    level.add_obstacle([(1.3, 0), (1.3, 2)])
    assert level.path((1, 1), (7, 1)).cost == pytest.approx(18)
    level.graph.remove_edge((1, 1), (7, 1))
    level.graph.add_edge((1, 1), (7, 1))
    assert level.route((1, 1), (7, 1)).links.any()


@pytest.mark.parametrize("as_tile", [True, False])
def test_low_cover_stops_feet_and_hides_only_someone_crouched_close_behind(as_tile):
    level = parse_grid("...._....." if as_tile else "." * 10)
    if not as_tile:
        level.add_obstacle([(3.5, -1), (4.5, 1)], shape="rectangle", low=True)
    assert level.path((0, 0), (9, 0)) is None and level.line_of_sight((0, 0), (5, 0))
    hidden = [x for x in (2, 3, 5, 5.9, 6.1, 9) if level.obstruction((0, 0), (x, 0), crouched=True)]
    assert hidden == [5, 5.9] and level.obstruction((0, 0), (5, 0), crouched=True) == ("low cover", (4, 0))


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        ([(1, 1), (1, 1)], {}, "two or more different"),
        ([(1, 1), (math.nan, 1)], {}, "two or more different"),
        ([(1, 1), (2, 2), (3, 1)], {"shape": "ellipse"}, "two opposite corners"),
        ([(1, 1), (2, 2)], {"shape": "elipse"}, "did you mean 'ellipse'"),
    ],
)
def test_a_bad_obstacle_is_refused_and_changes_nothing(points, options, cause):
    level = open_floor()
    with pytest.raises(InputError, match=cause):
        level.add_obstacle(points, **options)
    assert level.capture() == open_floor().capture()


def test_edited_edges_are_the_user_s_and_not_an_obstacle_s():
    level = open_floor(Obstacle([(3.5, 0), (3.5, 9)]))
    level.graph.remove_edge((0, 0), (1, 0))
    level.graph.add_edge((3, 1), (4, 1), weight=2)
    assert level.edited_edges() == [((0, 0), (1, 0), math.inf), ((3, 1), (4, 1), 2)]
    assert level.route((2, 1), (5, 1)).links.tolist() == [0, 2, 0]
