"""A recording gives back what happened, as frames and as live worlds."""

import dataclasses
import json
import random

import numpy as np
import pytest
from msgspec.msgpack import decode, encode
from testing.games import busy_world, hall, meddle

import btstealth
from btstealth.events import Emitted
from btstealth.storage.frames import Frame, GuardFrame, IntruderFrame
from btstealth.storage.recording.layout import BlockKind
from btstealth.storage.recording.packing import Packer
from btstealth.storage.saves import encode_state
from btstealth.world.recording import keyframes as recorder_keyframes
from btstealth.world.replay import DivergenceError, Recording
from btstealth.world.showing import show_world, take_frame

NODES = """
import btstealth

@btstealth.condition
def is_late(guard) -> bool:
    return guard.now > %s
"""
BRAIN = {
    "name": "clock watcher",
    "root": {
        "type": "sequence",
        "children": [{"type": "is_late"}, {"type": "push_order", "order": "walk", "args": {"to": [1, 2]}}],
    },
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.rec"


def assert_alike(recorded, live):
    assert list(recorded.guards) == list(live.guards)
    assert (recorded.tick, recorded.doors, recorded.events) == (live.tick, live.doors, live.events)
    assert (recorded.lamps, len(recorded.sounds)) == (live.lamps, len(live.sounds))
    assert recorded.intruders["thief"].pos == pytest.approx(live.intruders["thief"].pos, abs=1e-3)
    for name, guard in live.guards.items():
        it = recorded.guards[name]
        assert (it.orders, it.active, it.sees, it.down) == (
            guard.orders,
            guard.active,
            guard.sees,
            guard.down,
        )
        assert it.pos == pytest.approx(guard.pos, abs=1e-3)
        assert it.awareness == pytest.approx(guard.awareness, abs=1e-3)
        assert [(o.node, o.cause) for o in it.detail.orders] == [
            (o.node, o.cause) for o in guard.detail.orders
        ]
        assert it.detail.blackboard.keys() == guard.detail.blackboard.keys()
        assert len(it.route) == len(guard.route)


@pytest.mark.parametrize("seed", range(3))
def test_any_tick_of_a_game_that_does_everything_comes_back(seed, path, monkeypatch):
    monkeypatch.setattr(recorder_keyframes, "WORK_BETWEEN_KEYFRAMES", 6000)
    world, dice, ticks = busy_world(seed), random.Random(seed), {}
    world.step(7)
    with world.record(path):
        for _ in range(600):
            meddle(world, dice)
            world.step()
            if dice.random() < 0.03:
                ticks[world.tick] = (
                    take_frame(world.simulation),
                    encode_state(world.simulation),
                    world.level.to_text(),
                )
    recording = Recording(path)
    assert (recording.first_tick, recording.last_tick, recording.notice) == (7, 607, None)
    for tick in dice.sample(list(ticks), 10):
        frame, state, level = ticks[tick]
        assert_alike(recording.frame(tick), frame)
        assert recording.level_at(tick).to_text() == level
        assert decode(encode_state(recording.world_at(tick).simulation)) == decode(state)
    recording.verify()


def test_recording_changes_nothing_and_leaves_no_hook_behind(path):
    plain, recorded = hall(), hall()
    on_change = recorded.level.on_change
    with recorded.record(path):
        assert recorded.step(200) == plain.step(200)
    assert encode_state(recorded.simulation) == encode_state(plain.simulation)
    hooked = recorded.simulation
    assert hooked.after_tick == hooked.before_tick == hooked.dispatcher.after == []
    assert recorded.level.on_change is on_change


def test_the_timeline_lists_every_event_and_every_change_of_stack(path):
    world, events, stacks = hall(), [], [(0, "hall", ["patrol"])]
    with world.record(path):
        for _ in range(400):
            happened = world.step()
            events += [(world.tick, event) for event in happened]
            if world.guards["hall"].orders.names != stacks[-1][2]:
                stacks.append((world.tick, "hall", world.guards["hall"].orders.names))
    assert len(stacks) > 2
    assert (Recording(path).events(), Recording(path).stacks()) == (events, stacks)


def test_no_field_of_a_frame_is_left_to_its_default():
    document = show_world(hall().simulation)
    added_later = {"tick", "time", "doors", "events", "eye", "state"}
    for kind, fields in (
        (Frame, document),
        (GuardFrame, document["guards"]["hall"]),
        (IntruderFrame, document["intruders"]["thief"]),
    ):
        assert set(kind.__struct_fields__) - added_later <= fields.keys()


def test_a_frame_names_the_active_row_and_later_ticks_leave_it_alone():
    world = hall()
    world.guards["hall"].blackboard["seen"] = seen = [1]
    world.step(5)
    frame = take_frame(world.simulation)
    before = repr(frame)
    seen.append(2)
    world.step(300)
    assert repr(frame) == before
    assert take_frame(world.simulation).guards["hall"].detail.blackboard == {"seen": [1, 2]}
    row = world.library.tree("patrol").outline()[frame.guards["hall"].detail.orders[0].node]
    assert f"patrol/{row['path']}" == frame.guards["hall"].active
    assert take_frame(world.simulation, detail=()).guards["hall"].detail is None


def test_only_the_last_of_a_tick_s_player_positions_is_kept(path):
    world = hall()
    with world.record(path):
        for x in (10, 9.5, 9):
            world.intruders["thief"].position = (x, 2)
        world.step()
    assert [change["at"] for _, change in Recording(path).inputs()] == [(9, 2)]


def record_with_own_node(path, late):
    nodes = path.with_name("nodes.py")
    nodes.write_text(NODES % late)
    world = hall(trees=[nodes, BRAIN], brain="clock watcher")
    with world.record(path):
        world.step(90)
    return nodes


def test_it_is_viewable_without_the_user_s_code_and_says_what_simulating_needs(path):
    nodes = record_with_own_node(path, 1)
    recording = Recording(path)
    assert recording.frame(31).guards["hall"].orders == ["patrol", "walk"]
    assert recording.outlines(31)["clock watcher"][2]["type"] == "is_late"
    with pytest.raises(btstealth.InputError, match="is_late"):
        recording.world_at(31)
    assert Recording(path, trees=nodes).world_at(31).guards["hall"].orders.names == ["patrol", "walk"]


def test_a_changed_node_is_reported_at_the_first_tick_that_differs(path):
    nodes = record_with_own_node(path, 1)
    nodes.write_text(NODES % 2)
    recording = Recording(path, trees=nodes)
    assert recording.world_at(30).tick == 30
    for seek in (recording.verify, lambda: recording.world_at(85)):
        with pytest.raises(DivergenceError, match=r"at tick 31 \(1.03 s\).*starts walk") as caught:
            seek()
        assert caught.value.tick == 31


def test_a_change_that_the_world_was_not_told_of_is_reported_too(path):
    world = hall()
    with world.record(path):
        world.step(60)
        world.guards["hall"].locomotion.body.x += 0.5
        world.step(20)
    with pytest.raises(DivergenceError, match=r"tick 61 .*hall was at"):
        Recording(path).verify()


def test_a_reload_of_the_trees_is_crossed(path):
    tree = path.with_name("chatter.json")
    tree.write_text(json.dumps({"root": {"type": "log", "message": "old"}}))
    world = hall(trees=tree, brain="chatter")
    with world.record(path):
        world.step(10)
        tree.write_text(json.dumps({"root": {"type": "log", "message": "newer"}}))
        assert world.reload()
        world.step(10)
    tree.unlink()
    recording = Recording(path)
    recording.verify()
    assert [recording.world_at(tick).events[-1].reason for tick in (10, 11, 20)] == ["old", "newer", "newer"]
    assert [recording.outlines(tick)["chatter"][1]["fields"]["message"] for tick in (10, 11)] == [
        "old",
        "newer",
    ]
    assert recording.outlines(11)["chatter"][1]["file"] == "chatter.json"


def test_a_game_that_survives_a_node_s_exception_keeps_its_ticks_in_step(path):
    @btstealth.condition
    def fragile(guard):
        return 1 / (round(guard.now * 30) - 5) > 0

    trees = [fragile, {"name": "brain", "root": {"type": "fragile"}}]
    world = hall(trees=trees, brain="brain")
    with world.record(path):
        with pytest.raises(btstealth.NodeError):
            world.step(10)
        world.step(10)
    recording = Recording(path, trees)
    assert recording.last_tick == 15
    assert recording.world_at(15).state() == world.state()
    recording.verify()


def test_an_input_that_cannot_be_recorded_is_an_error_that_names_it(path):
    world = hall()
    writer = world.record(path)
    world.step(5)
    world.guards["hall"].blackboard["sprite"] = object()
    with pytest.raises(btstealth.InputError, match="guard 'hall', blackboard key 'sprite'"):
        world.step()
    assert writer.closed
    assert Recording(path).last_tick == 5


def test_a_keyframe_that_cannot_be_taken_costs_only_time(path, monkeypatch):
    class Hoard(btstealth.Leaf):
        def step(self, guard):
            self.thing = object()
            return btstealth.RUNNING

    monkeypatch.setattr(recorder_keyframes, "WORK_BETWEEN_KEYFRAMES", 1)
    trees = [Hoard, {"name": "brain", "root": {"type": "hoard"}}]
    world = hall(trees=trees, brain="brain")
    with world.record(path), pytest.warns(RuntimeWarning, match="attribute 'thing'"):
        world.step(40)
    assert Recording(path, trees).world_at(40).state() == world.state()


def test_edits_of_each_kind_of_blackboard_through_the_world_are_recorded(path):
    world = hall()
    with world.record(path):
        world.step(5)
        for owner in ({"name": "hall"}, {"squad": "guards"}, {"name": "hall", "tree": "patrol"}):
            world.apply({"kind": "blackboard", **owner, "values": {"pause": 0.25}})
        world.step(30)
    assert len(Recording(path).inputs()) == 3
    assert Recording(path).world_at(35).to_bytes() == world.to_bytes()


def test_every_tick_shows_exactly_what_the_live_world_did(path):
    """The recorder passes over what it takes to be unchanged, which must never leave a stale value."""
    world, dice, live = busy_world(4), random.Random(4), {}
    with world.record(path):
        for _ in range(400):
            meddle(world, dice)
            world.step()
            live[world.tick] = take_frame(world.simulation)
    recording = Recording(path)
    for tick, frame in live.items():
        recorded = recording.frame(tick)
        for group in ("guards", "intruders"):
            for name, it in getattr(recorded, group).items():
                for pose in {"pos", "facing", "eye"} & {*it.__struct_fields__}:
                    setattr(it, pose, getattr(getattr(frame, group)[name], pose))
        assert decode(encode(recorded)) == decode(encode(frame))


@dataclasses.dataclass
class Purse:
    coins: int = 0


@pytest.mark.parametrize(
    ("value", "change"),
    [
        ([[1]], lambda it: it[0].append(2)),
        ({"a": (0, [1])}, lambda it: it["a"][1].append(2)),
        ({1}, lambda it: it.add(2)),
        (list(range(300)), lambda it: it.insert(0, -1)),
        (np.zeros(3), lambda it: it.fill(2)),
        ([np.zeros(3)], lambda it: it[0].fill(2)),
        (Purse(), lambda it: setattr(it, "coins", 2)),
    ],
)
def test_a_value_that_is_changed_in_place_while_its_guard_sleeps_is_shown_and_replayed(value, change, path):
    world = hall()
    world.guards["hall"].blackboard["it"] = value
    with world.record(path):
        world.step(5)
        assert world.guards["hall"].locomotion.holding
        change(value)
        world.step()
    recording = Recording(path)
    before, after = (recording.frame(tick).guards["hall"].detail.blackboard for tick in (5, 6))
    assert before != after == take_frame(world.simulation).guards["hall"].detail.blackboard
    assert [tick for tick, _ in recording.inputs()] == [6]
    recording.verify()


def test_a_guard_who_was_told_to_play_dead_is_shown_going_down(path):
    world = hall()
    with world.record(path):
        world.guards["hall"].orders.push("unconscious")
        world.step()
        world.knock_out("hall")
        world.step()
    assert [Recording(path).frame(tick).guards["hall"].down for tick in (1, 2)] == [False, True]


def test_a_world_that_writes_in_every_tick_gets_keyframes_too(path, monkeypatch):
    monkeypatch.setattr(recorder_keyframes, "WORK_BETWEEN_KEYFRAMES", 1)
    with (world := hall(tick_rate=1)).record(path):
        world.step(40)
    assert len(Recording(path)._blocks.of_kind[BlockKind.KEYFRAME]) > 2


def test_an_event_that_cannot_be_recorded_ends_the_recording_before_its_tick(path):
    @btstealth.action
    def show_off(guard):
        if guard.now > 0.1:
            guard.emit(Emitted, "showed off", name="look", data={"sprite": object()})
        return btstealth.RUNNING

    world = hall(trees=[show_off, {"name": "brain", "root": {"type": "show_off"}}], brain="brain")
    world.record(path)
    with pytest.raises(btstealth.InputError, match="'emitted' has no plain form"):
        world.step(9)
    world.step(9)
    assert (Recording(path).last_tick, Recording(path).finished) == (3, True)


def test_no_tick_has_two_long_jobs(path, monkeypatch):
    world, jobs = hall(), []
    monkeypatch.setattr(recorder_keyframes, "WORK_BETWEEN_KEYFRAMES", 1)
    with world.record(path):
        for owner, name in (
            (recorder_keyframes, "encode_state"),
            (recorder_keyframes, "pack"),
            (Packer, "pack"),
        ):
            job = getattr(owner, name)
            monkeypatch.setattr(
                owner, name, lambda *given, job=job: (jobs.append(world.tick), job(*given))[1]
            )
        world.step(220)
        assert len({*jobs}) == len(jobs) > 20


@btstealth.action
def take_loot(guard):
    if guard.clock.tick % 7 == 0:
        guard.level.graph.nodes[1, 1]["loot"].append(-guard.clock.tick)
    return btstealth.RUNNING


@pytest.mark.parametrize("waypoints", [False, True])
def test_a_graph_attribute_that_is_changed_in_place_is_recorded(tmp_path, waypoints):
    def state(level):
        graph = level.graph
        return repr([graph.nodes[1, 1], graph.edges[(1, 1), (2, 1)].get("wear"), graph.graph.get("heat")])

    trees = [btstealth.define_tree("looter", take_loot())]
    world = btstealth.World(btstealth.Level.from_array([[0] * 4] * 3, wall=1), trees=trees)
    world.level.graph.nodes[1, 1]["loot"] = []
    world.add_guard("a", (0, 0), order={"type": "looter"})
    expected = {}
    with world.record(tmp_path / "a.rec"):
        if waypoints:
            world.level.use_waypoints(world.level.graph.subgraph([(1, 1), (2, 1)]))
        graph = world.level.graph
        graph.graph["heat"], graph.edges[(2, 1), (1, 1)]["wear"] = np.zeros(2), {"steps": 0}
        for tick in range(1, 25):
            if tick % 5 == 0:
                graph.nodes[1, 1]["loot"].append(tick)
                graph.edges[(1, 1), (2, 1)]["wear"]["steps"] += 1
                graph.graph["heat"][0] = tick
            world.step()
            expected[tick] = state(world.level)
    recording = btstealth.Recording(tmp_path / "a.rec", trees=trees)
    assert {tick: state(recording.world_at(tick).level) for tick in expected} == expected
    assert {tick: state(recording.level_at(tick)) for tick in expected} == expected
    assert not recording.inputs(21, 24)
