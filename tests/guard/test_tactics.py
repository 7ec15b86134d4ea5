"""Choosing where to stand, and the gunman who is built from that."""

import math

import pytest
from playing import Run, room, world_of

import btstealth

PILLAR = """
###############
#.............#
#...#.........#
#.............#
###############
"""


def doing(grid, at, node, *others):
    tree = {"name": "try", "root": node}
    world = world_of(grid, at, trees=[tree], order={"type": "try"})
    for number, spot in enumerate(others):
        world.add_guard(f"mate{number}", spot, order={"type": "try"})
    return world, world.guards["hall"]


def outcome(world, seconds=10):
    return Run(world, seconds).events("order_ended", guard="hall")[0]["outcome"]


def test_cover_is_out_of_sight_and_the_best_places_are_kept():
    world, guard = doing(PILLAR, (6, 2), {"type": "find_cover", "threat": [12, 2], "into": "guard.spot"})
    assert outcome(world, 0.1) == "success"
    scores = [it.score for it in guard.choice.candidates]
    assert guard.blackboard["spot"] == guard.choice.candidates[0].at == (3, 2)
    assert len(scores) > 1 and scores == sorted(scores, reverse=True)
    assert not any(world.level.line_of_sight(it.at, (12, 2)) for it in guard.choice.candidates)


def test_there_is_no_cover_in_an_empty_room():
    world, _ = doing(room(9, 5), (2, 2), {"type": "find_cover", "threat": [7, 2], "into": "guard.spot"})
    assert outcome(world, 0.1) == "failure"


def test_cover_is_not_reached_by_running_past_the_threat():
    grid = ".############.\n.############.\n.............."
    world, guard = doing(grid, (8, 2), {"type": "find_cover", "threat": [10, 2], "into": "guard.spot"})
    world.step()
    assert guard.blackboard["spot"] == (0, 1)


def test_mates_choose_different_places():
    node = {"type": "find_line_of_sight", "to": [12, 2], "farthest": 4, "into": "guard.spot"}
    world, _ = doing(PILLAR, (1, 2), node, (2, 2))
    world.step()
    spots = [it.blackboard["spot"] for it in world.guards.values()]
    assert math.dist(*spots) >= 1.5 and all(math.dist(spot, (12, 2)) <= 4 for spot in spots)


@pytest.mark.parametrize("start", [(1, 2), (38, 2), (40, 1)])
def test_keeping_a_distance_closes_in_or_backs_off(start):
    node = {"type": "keep_distance", "to": [39, 2], "nearest": 4, "farthest": 6, "run": True}
    world, guard = doing(room(42, 3), start, node)
    assert outcome(world) == "success"
    assert 4 <= guard.distance_to((39, 2)) <= 6


def test_fleeing_takes_the_long_way_out_and_fails_when_cornered():
    grid = "#####.#################\n#####.#################\n#####.................."
    world, guard = doing(grid, (5, 2), {"type": "flee", "threat": [5, 0]})
    assert outcome(world) == "success" and guard.distance_to((5, 0)) >= 12
    world, guard = doing(room(30, 1), (4, 1), {"type": "flee", "threat": [6, 1]})
    assert outcome(world) == "failure" and guard.tile == (1, 1)


def test_an_emitted_event_is_the_same_after_a_restore():
    world, _ = doing(room(3, 3), (1, 1), {"type": "emit", "event": "wave", "data": {"at": (1, 2)}})
    (event,) = (it for it in world.step() if it.kind == "emitted")
    assert (event.guard, event.name, event.data) == ("hall", "wave", {"at": [1, 2]})
    assert event in world.fork().events


def test_a_gunman_fires_only_at_what_it_sees_from_a_distance_and_reloads_in_cover():
    world = world_of(PILLAR, (8, 2), (9, 2), brain="gunman")
    guard, shots, hidden = world.guards["hall"], 0, set()
    for _ in range(300):
        if any(event.kind == "emitted" for event in world.step()):
            shots += 1
            assert guard.sees and 3 <= guard.distance_to((9, 2)) <= 6
        if guard.active.endswith("reload"):
            hidden.add(not world.level.line_of_sight(guard.position, (9, 2)))
    assert shots >= 6 and hidden == {True} and not world.intruders["thief"].caught


def test_a_gunfight_carries_on_alike_from_a_save():
    world = btstealth.load("gunman")
    for _ in range(8):
        world.step(23)
        twin = world.fork()
        assert twin.step(30) == world.step(30) and twin.state() == world.state()
