import gc
import json
import math
import os
import subprocess
import sys
from unittest import mock

import networkx
import numpy as np
import pytest
from playing import Run, patrol, room, walk, world_of

import btstealth
from btstealth.tree.runtime.code import Code


@pytest.mark.parametrize("frame_rate", [7, 30, 60, 144])
def test_the_frame_rate_does_not_change_the_run(frame_rate):
    world, stepped = btstealth.load("post"), btstealth.load("post")
    events = [event for _ in range(8 * frame_rate) for event in world.update(1 / frame_rate)]
    assert (events, world.state()) == (stepped.step(240), stepped.state())


def test_positions_between_ticks_move_smoothly():
    world = world_of(room(20, 1), (1, 1), order=walk((20, 1)))
    world.step()
    drawn = []
    for _ in range(144):
        world.update(1 / 144)
        drawn.append(world.guards["hall"].drawn_at(world.blend)[0])
    assert np.diff(drawn) == pytest.approx(2 / 144)


def test_a_long_pause_is_not_made_up():
    world = btstealth.load("patrol")
    world.update(3600)
    world.update(0)
    assert world.time == 1


def test_callbacks_get_typed_events_and_may_change_the_world():
    world, seen = world_of(room(9, 1), (1, 1), (5, 1)), []
    stop = world.on("spotted", seen.append)
    world.on(btstealth.events.Caught, lambda event: world.remove(event.target))
    world.step(60)
    assert [(type(event), event.guard, event.at) for event in seen] == [
        (btstealth.events.Spotted, "hall", (5, 1))
    ]
    stop()
    world.add_intruder("thief", world.guards["hall"].position)
    world.step(5)
    assert (len(seen), world.intruders) == (1, {})
    with pytest.raises(btstealth.InputError, match="did you mean 'caught'"):
        world.on("cought", print)


def test_characters_come_and_go_in_mid_game():
    world = world_of(room(40, 3), (1, 1), order=walk((40, 1)))
    first = world.guards["hall"]
    for number in range(30):
        world.add_guard(f"g{number}", (number + 2, 3), order=walk((number + 2, 2)))
        world.step()
    world.remove("hall")
    left_at = first.position
    world.add_guard("hall", (1, 1))
    world.step(60)
    assert first.position == left_at != world.guards["hall"].position
    assert all(guard.position[1] == 2 for name, guard in world.guards.items() if name != "hall")


def test_a_broken_wall_opens_a_way_and_a_view():
    world = world_of("#...#...#", (1, 0), (7, 0))
    assert not Run(world, 1).events("spotted")
    world.level.set_tile((4, 0), ".")
    assert Run(world, 3).events("caught")


def test_the_cone_is_a_polygon_clipped_by_walls():
    cone = np.array(world_of(room(4, 20), (1, 10)).guards["hall"].cone())
    assert cone[0].tolist() == [1, 10]
    assert (cone[:, 0].max(), cone[:, 1].min(), cone[:, 1].max()) == pytest.approx((4.5, 6.5, 13.5), abs=1e-3)


def test_a_script_waits_runs_walks_and_opens_doors_until_the_game_takes_over():
    world = world_of("#...+.....#")
    thief = world.add_intruder("thief", (1, 0), script=[{"wait": 1}, {"run": (5.8, 0)}, {"walk": (9, 0)}])
    places = [(world.step(30), thief.position[0])[1] for _ in range(3)]
    assert places == pytest.approx([1, 5.8, 7.8], abs=0.2)
    thief.position = (2, 0)
    world.step(30)
    assert thief.position == (2, 0)


def test_a_caught_intruder_stops_and_is_no_longer_a_target():
    world = world_of(room(9, 1), (1, 1), (3, 1))
    world.step(30)
    world.intruders["thief"].position = (9, 1)
    run = Run(world, 5)
    assert (run.lines[-1]["intruders"]["thief"], run.each("sees")[-1]) == (
        {"pos": [3, 1], "caught": True},
        [],
    )
    world.intruders["thief"].release()
    assert Run(world, 2).events("caught")


def test_guards_patrol_and_chase_over_the_users_own_waypoint_graph():
    graph = networkx.cycle_graph([(1, 1), (9, 1), (9, 5), (1, 5)])
    level = btstealth.Level.from_array(np.ones((7, 11), bool), floor=True)
    level.use_waypoints(graph)
    world = btstealth.World(level)
    world.add_guard("hall", (1, 1), order=patrol((9, 5), (1, 1)))
    assert all(x in (1, 9) or y in (1, 5) for x, y in Run(world, 15).tiles())
    world.add_intruder("thief", (5, 3))
    assert Run(world, 30).events("caught")


@pytest.mark.parametrize("bad", [math.nan, math.inf, -1, "3"])
@pytest.mark.parametrize(
    "use",
    [
        lambda world, bad: world.update(bad),
        lambda world, bad: world.step(bad),
        lambda world, bad: world.noise((1, 1), bad),
        lambda world, bad: world.add_lamp((1, 1), bad),
        lambda world, bad: world.add_guard("new", (2, 2), walk_speed=bad),
        lambda world, bad: world.add_intruder("new", (2, 2), script=[{"wait": bad}]),
        lambda world, bad: world.tune_guard("hall", radius=bad),
        lambda world, bad: world.guards["hall"].orders.push("patrol", route=[(1, 1)], pause=bad),
        lambda world, bad: btstealth.World(world.level, tick_rate=bad),
    ],
)
def test_a_bad_amount_is_refused_where_it_comes_in(use, bad):
    world = world_of(room(3, 3), (1, 1))
    before = world.to_bytes()
    with pytest.raises(btstealth.InputError):
        use(world, bad)
    assert world.to_bytes() == before


@pytest.mark.parametrize("bad", [(math.nan, 1), (1, math.inf), (1,), None, "ab"])
def test_a_bad_position_is_refused(bad):
    world = world_of(room(3, 3), (1, 1), (3, 3))
    for character in (world.guards["hall"], world.intruders["thief"]):
        with pytest.raises(btstealth.InputError, match="two finite numbers"):
            character.position = bad


def test_numpy_numbers_are_as_good_as_plain_ones():
    world = world_of(room(9, 3))
    guard = world.add_guard(
        "hall", np.array([1, 1]), facing=np.float32(90), order=patrol(*np.array([[5, 1], [1, 1]]))
    )
    world.update(np.float32(0.5))
    assert guard.position[0] == pytest.approx(2)
    assert json.dumps(world.state())


def test_everything_the_game_does_can_be_replayed_from_its_plain_form():
    world, log = world_of("#....+....#\n#.........#", (1, 0), (9, 1), brain="hunter"), []
    twin = world.fork()
    world.simulation.dispatcher.after.append(lambda command: log.append(command.to_dict()))
    guard, thief = world.guards["hall"], world.intruders["thief"]
    deeds = [
        lambda: world.add_guard("new", (3, 1), order=walk((7, 0))),
        lambda: setattr(guard, "position", (2, 0)),
        lambda: setattr(guard, "facing", 180),
        lambda: guard.orders.push("walk", to=(4, 1), expires_in=9),
        guard.orders.pop,
        lambda: world.tune_guard("hall", view_range=3),
        lambda: world.lock((5, 0)),
        lambda: world.level.set_tile((1, 1), ","),
        lambda: world.level.add_obstacle([(2.2, 0.6), (2.9, 1.4)], shape="ellipse"),
        lambda: world.level.remove_obstacle(min(world.level.obstacles, default=0)),
        lambda: world.add_smoke((3, 0), radius=1, seconds=0.5),
        lambda: world.add_lamp((1, 1)),
        lambda: world.noise((4, 0), 5),
        lambda: world.knock_out("new"),
        lambda: world.add_evidence((4, 0), "blood"),
        lambda: world.revive("new"),
        lambda: setattr(thief, "position", (8, 1)),
        thief.release,
        lambda: setattr(guard, "driven", True),
        lambda: world.add_intruder("second", (9, 0), script=[{"run": (6, 1)}]),
        lambda: world.remove("new"),
    ]
    for deed in deeds:
        deed()
        assert log or thief.caught
        while log:
            twin.apply(json.loads(json.dumps(log.pop(0))))
        assert twin.step(3) == world.step(3)
        assert twin.to_bytes() == world.to_bytes()


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, check=True
    )


def test_the_trace_is_the_same_byte_for_byte_under_any_hash_seed():
    code = "from btstealth.cli.running import run; run('museum', as_json=True)"
    assert python(code, PYTHONHASHSEED="1").stdout == python(code, PYTHONHASHSEED="2").stdout != b""


def test_a_windowed_game_needs_no_standard_streams_and_nothing_compiles_in_mid_game():
    python("""
import sys
from unittest import mock
sys.stdout = sys.stderr = None
import btstealth, numba.core.dispatcher
from btstealth.formats.scenario import bundled_scenarios
worlds = [btstealth.load(name) for name in bundled_scenarios()]
numba.core.dispatcher.Dispatcher.compile = None
for world in worlds:
    world.step(world.ticks_in(world.settings.seconds))
    for guard in world.fork().guards.values():
        guard.cone(), guard.can_see((1, 1))
""")


def test_the_facing_and_cone_are_drawn_between_ticks_too():
    world = world_of(room(9, 9), (5, 5), facing=355, order={"type": "stand", "facing": 90})
    guard = world.guards["hall"]
    world.step()
    assert [guard.drawn_facing(blend) for blend in (0, 0.5, 1)] == pytest.approx([355, 1, 7])
    assert max(math.dist(point, (5, 5)) for point in guard.cone(0.5, reach=2)) == pytest.approx(2)
    assert guard.cone(0) != guard.cone(1) == guard.cone()


def test_a_tick_callback_gets_every_sound_once_at_any_frame_rate():
    world, sounds = world_of(room(3, 3)), []
    world.on_tick(lambda: sounds.extend(world.sounds))
    world.noise((1, 1), 4, "a coin")
    for dt in (0.01, 0.2, 0.01):
        world.update(dt)
    assert sounds == [((1, 1), 4, "a coin")]


def test_no_tree_is_compiled_in_mid_game():
    # A tree of the game's own, so that the orders are not those that other tests have compiled already.
    chase = {"name": "chase", "params": {"target": {"type": "string"}, "when_lost": {"type": "string"}}}
    chase["root"] = {"type": "replace_order", "order": "mope"}
    mope = {"name": "mope", "root": {"type": "wait", "seconds": 1}}
    world = world_of(
        room(9, 3), (1, 1), (4, 1), brain="hunter", trees=[chase | {"alert": True, "priority": 50}, mope]
    )
    with mock.patch.object(Code, "function", side_effect=AssertionError):
        given = {event.order for event in world.step(60) if event.kind == "order_pushed"}
    assert {"chase", "mope"} <= given


@pytest.mark.parametrize(("young_collections", "full_ones"), [(2, 0), (9, 1)])
def test_a_full_collection_that_loading_has_left_nearly_due_comes_before_play(young_collections, full_ones):
    world = world_of(room(3, 3))
    with (
        mock.patch("gc.get_count", return_value=(0, 0, young_collections)),
        mock.patch("gc.get_threshold", return_value=(700, 10, 10)),
        mock.patch("gc.collect") as collect,
    ):
        world.step()
        assert collect.call_count == full_ones
        world.step(5), world.fork().step()
        assert collect.call_count == full_ones


def test_a_crowd_s_stimuli_set_off_no_collection():
    world = world_of(room(30, 30))
    for number in range(28):
        world.add_guard(
            f"camera{number}", (1 + number, 1), facing=90, brain="camera", fixed=True, view_range=40
        )
        world.add_intruder(f"visitor{number}", (1 + number, 20))
    world.step(300)
    thresholds = gc.get_threshold()
    gc.set_threshold(700)
    try:
        before = gc.get_stats()[0]["collections"]
        world.step(30)
        assert gc.get_stats()[0]["collections"] - before < 5
    finally:
        gc.set_threshold(*thresholds)
