"""What users stored with version 0.1.0 opens whole. Each sample's JSON file is what that version showed."""

import enum
import json
from collections.abc import Mapping
from pathlib import Path

import pytest

import btstealth
from btstealth.testing import Play

SAMPLES = Path(__file__).parent / "samples"
NODES = [SAMPLES / "sentry_nodes.py"]
SAVES = ["caught", "evidence", "giving_way", "hunt", "pending", "stair", "trail", "trees", "waypoints"]


def held(name):
    return json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))


def assert_shows(now, then, place=""):
    """Everything in `then` is in `now`, which may have gained fields since."""
    if isinstance(then, dict) and "$items" in then:
        assert_shows(sorted(now.items()), sorted(then["$items"], key=lambda item: item[0]), place)
    elif isinstance(then, dict):
        assert then or not now, place
        for key, value in then.items():
            part = now[key] if isinstance(now, Mapping) and key in now else getattr(now, key)
            assert_shows(part, value, f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_shows(*pair, f"{place}[{index}]")
    else:
        assert (now.name if isinstance(now, enum.Enum) else now) == pytest.approx(then, abs=1e-9), place


def restored(name):
    return btstealth.restore(SAMPLES / f"{name}.save", trees=NODES)


def carried_on(name):
    """The world some seconds after a save, its events, and what the save's own version showed."""
    world, then = restored(name), held(name)
    return world, world.step(world.ticks_in(then["seconds"])), then


def milestones(events, guard):
    """What a guard did, apart from how it got by the others."""
    pairs = (
        (it.guard, it.kind) if isinstance(it, btstealth.Event) else (it["guard"], it["kind"]) for it in events
    )
    return [kind for name, kind in pairs if name == guard and kind not in ("gave_way", "logged")]


@pytest.mark.parametrize("name", SAVES)
def test_a_save_opens_whole(name):
    world, then = restored(name), held(name)
    assert_shows(world.state(), then["state"])
    assert_shows(world, then["world"])
    assert world.level.to_text() == then["grid"]
    assert [name for name, guard in world.guards.items() if guard.memory.belief] == then["believers"]


@pytest.mark.parametrize("name", SAVES)
def test_a_save_saves_again_and_the_two_carry_on_alike(name):
    world = restored(name)
    again = btstealth.restore(world.to_bytes(), trees=NODES)
    assert world.step(150) == again.step(150)
    assert world.state() == again.state()


@pytest.mark.parametrize("name", ["caught", "evidence", "giving_way", "stair", "trees", "waypoints"])
def test_guards_finish_what_they_were_doing(name):
    world, events, then = carried_on(name)
    for guard in world.guards.values():
        later = then["later"]["guards"][guard.name]
        assert milestones(events, guard.name) == milestones(then["events"], guard.name)
        assert guard.distance_to(later["position"]) < 0.75
        assert_shows(guard.blackboard, later["blackboard"])
    assert_shows(world.evidence, then["later"]["evidence"])


@pytest.mark.parametrize("name", ["hunt", "trail"])
def test_a_search_goes_on_and_comes_to_an_end(name):
    world = restored(name)
    orders = {name: guard.orders.names for name, guard in world.guards.items()}
    world.step(15)
    assert {name: guard.orders.names for name, guard in world.guards.items()} == orders
    world.step(world.ticks_in(90))
    assert all(len(guard.orders.names) == 1 for guard in world.guards.values())


def test_pending_noises_are_heard_and_scheduled_events_happen():
    world, events, then = carried_on("pending")
    assert next(event.what for event in events if event.kind == "heard") == "a coin"
    assert_shows(world, {key: then["later"][key] for key in ("lamps", "evidence", "level", "intruders")})
    assert world.guards["gate"].knocked_out


def test_graph_edits_and_waypoints_are_kept():
    graph = restored("stair").level.graph
    assert (graph.edges[(5, 2), (7, 2)]["weight"], graph.edges[(1, 1), (2, 1)]["weight"]) == (6, 4)
    assert not graph.has_edge((1, 3), (2, 3))
    level = restored("waypoints").level
    assert level.path("gate", "shed").nodes == ["gate", "well", "tower", "shed"]
    assert tuple(level.graph.nodes["well"]["pos"]) == (17.5, 1)


@pytest.mark.parametrize("name", ["inputs", "squad"])
def test_a_recording_shows_all_that_it_held(name):
    recording, then = btstealth.Recording(SAMPLES / f"{name}.rec"), held(name)
    assert_shows(recording, then["recording"])
    for log in ("events", "stacks", "inputs"):
        assert_shows(getattr(recording, log)(), then[log], log)
    for frame in then["frames"]:
        assert_shows(recording.frame(frame["tick"]), frame, f"frame({frame['tick']})")
    assert [[tick, recording.level_at(tick).to_text()] for tick, _ in then["grids"]] == then["grids"]
    assert {name: len(rows) for name, rows in recording.outlines(recording.last_tick).items()} == then[
        "trees"
    ]


@pytest.mark.parametrize("name", ["inputs", "squad"])
def test_a_recording_s_first_tick_comes_back_to_life(name):
    recording = btstealth.Recording(SAMPLES / f"{name}.rec")
    world = recording.world_at(recording.first_tick)
    for guard, then in held(name)["frames"][0]["guards"].items():
        assert world.guards[guard].distance_to(then["pos"]) < 0.01
        assert world.guards[guard].orders.names == then["orders"]
    assert world.step(60)


def test_every_recorded_input_can_still_be_applied():
    recording = btstealth.Recording(SAMPLES / "inputs.rec")
    world = recording.world_at(recording.first_tick)
    for tick, change in held("inputs")["inputs"]:
        world.step(tick - 1 - world.tick)
        world.apply(change)
    assert world.level.to_text() == recording.level_at(world.tick + 1).to_text()
    assert world.guards["hall"].blackboard == {"note": [1, "two"]}


def test_a_scenario_and_its_tree_load():
    world, then = btstealth.load(SAMPLES / "yard.toml"), held("yard")
    assert_shows(world.state(), then["state"])
    assert_shows(world, then["world"])
    assert world.level.to_text() == then["grid"]
    said = [event.text for _, event in Play(world).run(4).happened("said", guard="hall")]
    assert said == ["All clear at (6, 1) — ça va"]


def test_a_snapshot_is_found_and_still_matches(request, snapshot_decisions):
    stored = SAMPLES.parent / "__snapshots__" / "test_released" / f"{request.node.name}.txt"
    assert stored.read_bytes() == (SAMPLES / "rounds.txt").read_bytes(), "never update this snapshot"
    snapshot_decisions("samples/yard.toml", guards=["hall"], seconds=4)
