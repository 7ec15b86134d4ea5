"""Waypoints with a wait and a facing, and routes that are walked there and back."""

import pytest
from playing import Run, patrol, room, world_of

from btstealth import InputError

ROUTE = (1, 1), (3, 1), (3, 3), (1, 3)


@pytest.mark.parametrize(
    ("mode", "count", "visits"),
    [("loop", 4, "01230123"), ("ping_pong", 4, "01232101"), ("ping_pong", 2, "0101"), ("ping_pong", 1, "0")],
)
def test_the_order_of_the_stops(mode, count, visits):
    world = world_of(room(3, 3), (1, 1), order=patrol(*ROUTE[:count]) | {"mode": mode, "pause": 0.2})
    stops = Run(world, 10).tiles("patrol/leg/look_around")
    assert "".join(str(ROUTE.index(it)) for it in stops).startswith(visits)


def test_a_waypoint_has_its_own_wait_and_facing_which_a_fork_keeps():
    route = {"at": (3, 1), "wait": 4, "facing": 270}, {"at": (1, 1)}
    world = world_of(room(3, 3), (1, 1), order=patrol(*route))
    world.step(45)
    run = Run(world.fork(), 7)
    seconds_at = {x: run.each("pos").count([x, 1]) / 30 for x in (1, 3)}
    assert seconds_at == pytest.approx({3: 3.5, 1: 1.5}, abs=0.3)
    assert set(run.each("facing")[:100]) == {270}


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (patrol((1, 1), {"at": (2, 2), "wiat": 1}), r"unknown field `wiat` - at `\[1\]`"),
        (patrol({"wait": 1}), "missing required field `at`"),
        (patrol({"at": (1, 1), "wait": -1}), r">= 0.0 - at `\[0\].wait`"),
        (patrol({"at": (1, 1), "facing": float("nan")}), "finite"),
        (patrol((1, 1)) | {"mode": "pingpong"}, "did you mean 'ping_pong'"),
    ],
)
def test_a_slip_in_a_patrol_is_refused(order, cause):
    with pytest.raises(InputError, match=cause):
        world_of(room(3, 3), (1, 1), order=order)
