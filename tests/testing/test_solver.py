"""The solver: its routes are real and the earliest, and its "no" says why."""

import json
import math
import re
from pathlib import Path

import pytest
import solver_checks as checks
from PIL import Image
from playing import patrol, room, world_of
from tree.terminal import btstealth_command

import btstealth
from btstealth import Door, InputError
from btstealth import nodes as n
from btstealth.testing import (
    assert_crossable,
    assert_not_crossable,
    assess,
    find_crossing,
    player_reach,
    solve,
)

# A sentry looks down an alcove, across the one corridor.
CROSSING = """
#############
######.######
######.######
#...........#
#####{}#####
#############
"""
START, GOAL = (1, 3), (11, 3)


def guarded(grid=None, **guard):
    return world_of(grid or CROSSING.format("###"), (6, 1), START, **{"facing": 90} | guard)


def from_text(text, tmp_path):
    (tmp_path / "level.toml").write_text(text)
    return btstealth.load(tmp_path / "level.toml")


@pytest.mark.parametrize("seed", range(12))
def test_a_route_replays_unnoticed_and_its_positions_alone_do_if_it_never_crouches(seed):
    world, start, goal = checks.generated(seed)
    crossing = find_crossing(world, start, goal, 25, crouch=seed % 2)
    assert crossing.is_exhaustive and world.tick == 0
    for with_inputs in {True, seed % 2} if crossing.solution else ():
        assert checks.replay_faults(world, crossing.solution, start, goal, with_inputs) == []


@pytest.mark.parametrize("seed", range(14))
def test_the_answer_is_that_of_an_exhaustive_search(seed):
    solution = solve(*checks.small(seed), 12, run=seed % 2)
    ticks = checks.earliest_by_trying_everything(*checks.small(seed), 12, run=seed % 2)
    assert (solution and len(solution.positions)) == ticks


def test_it_runs_only_where_nobody_hears():
    world = world_of(
        room(40, 1) + "\n" + "#" * 20 + "." + "#" * 21 + "\n", (20, 3), (1, 1), facing=90, hearing=2
    )
    solution = solve(world, (1, 1), (40, 1))
    assert [it.verb for it in solution.stretches] == ["run", "walk", "run"]
    assert solution.seconds < solve(world, (1, 1), (40, 1), run=False).seconds == pytest.approx(19.5, abs=0.1)


def test_a_door_that_opens_lets_footsteps_through(tmp_path):
    def seconds(events):
        grid = room(40, 1)[:-42] + "\n".join("#" * 20 + it + "#" * 21 for it in "+.#")
        guard = "guards = [{ at = [20, 3], facing = 90, near_range = 0 }]"
        world = from_text(f"grid = '''\n{grid}'''\n{guard}\nevents = [{events}]", tmp_path)
        crossing = find_crossing(world, (1, 1), (40, 1))
        assert crossing.is_exhaustive
        return crossing.solution.seconds

    assert seconds("") < seconds("{ time = 1, open = [20, 2] }") == seconds("{ time = 0, open = [20, 2] }")


def test_no_way_names_the_guard_and_how_far_one_gets():
    with pytest.raises(AssertionError, match=r"(?s)get to \(5, 3\).*watched by hall.*Searched 20 s"):
        assert_crossable(guarded(), START, GOAL, 20)
    assert_not_crossable(guarded(), START, GOAL, 20)
    with pytest.raises(AssertionError, match=r"(?s)Crossed unnoticed.*walk to"):
        assert_not_crossable(guarded(facing=270), START, GOAL)


@pytest.mark.parametrize(
    ("grid", "seconds", "reason"),
    [
        ("#.....#.....#", 9, "whatever the guards do"),
        ("#.....L.....#", 9, "Locked doors cut off the goal (11, 0), and nobody opens them: (6, 0)"),
        ("#...........#", 1, "the time runs out"),
    ],
)
def test_no_way_that_is_no_guard_s_doing_gets_its_cause(grid, seconds, reason):
    assert reason in find_crossing(world_of(grid), (1, 0), (11, 0), seconds).gap.reason


def test_a_start_in_view_or_in_a_wall_gets_its_cause():
    assert find_crossing(guarded(), (6, 3), GOAL).gap.reason == "The start (6, 3) is in view of hall."
    with pytest.raises(InputError, match=r"(?s)start \(0, 3\) is in the wall.*goal \(99, 3\) is off the map"):
        solve(guarded(), (0, 3), (99, 3))


def test_darkness_hides_until_a_lamp_is_lit():
    world = guarded(CROSSING.format("###").replace("#...........#", "#,,,,,,,,,,,#"), flashlight=0)
    assert solve(world, START, GOAL, 10)
    world.add_lamp((6, 3))
    assert not solve(world, START, GOAL, 10)


def test_it_crouches_behind_low_cover():
    world = guarded(CROSSING.format("###").replace("######.######\n#..", "######_######\n#.."))
    assert not solve(world, START, GOAL, 10, crouch=False)
    solution = solve(world, START, GOAL, 10)
    assert solution.inputs and checks.replay_faults(world, solution, START, GOAL) == []


def test_a_disguise_passes_but_not_in_a_zone_or_before_a_guard_who_knows_it():
    world = guarded()
    world.intruders["thief"].faction = "staff"
    assert find_crossing(world, START, GOAL, 10).solution
    knowing = world.fork()
    knowing.guards["hall"].memory.unmask("thief")
    world.add_zone("vault", tiles=[(6, 3)], allowed=["guards"])
    for crossing in (find_crossing(it, START, GOAL, 10) for it in (world, knowing)):
        assert (crossing.is_exhaustive, crossing.gap.guards) == (True, ["hall"])


def test_smoke_hides_only_while_it_lasts():
    def crosses(seconds):
        world = guarded()
        world.add_smoke((6, 2), radius=0.8, seconds=seconds)
        crossing = find_crossing(world, START, GOAL, 10)
        return crossing.is_exhaustive, bool(crossing.solution)

    assert [crosses(1), crosses(8)] == [(True, False), (True, True)]


def test_a_camera_on_a_wall_watches_and_a_thin_wall_screens():
    world = world_of(room(11, 3), thief=START)
    world.add_guard("eye", (6, 0), facing=90, brain="camera", fixed=True)
    assert find_crossing(world, START, GOAL, 10, run=False).gap.guards == ["eye"]
    world.level.add_obstacle([(2.5, 2.5), (9.5, 2.5)])
    assert solve(world, START, GOAL, 10)


def test_it_leaves_no_scent_where_a_dog_will_come():
    world = world_of(room(40, 1) + "\n" + "#" * 20 + "." + "#" * 21, thief=(1, 1))
    world.add_guard("rex", (20, 3), facing=90, brain="dog", senses=["scent"], near_range=0, hearing=0)
    world.level.set_tile((20, 2), ".")
    assert solve(world, None, (40, 1), 15)
    world.intruders["thief"].scent = 5
    crossing = find_crossing(world, None, (40, 1), 15)
    assert crossing.is_exhaustive and "scent would be picked up" in crossing.gap.reason


def test_a_dog_s_round_is_no_safe_spot():
    world = world_of(room(30, 1), thief=(1, 1))
    world.add_guard(
        "rex", (30, 1), facing=180, senses=["scent"], order={"type": "walk", "to": (15, 1)}, view_range=0
    )
    world.intruders["thief"].scent = 1
    hard = assess(find_crossing(world, None, (2, 1), 10))
    assert hard.reached[1, 13] and hard.safe[1].nonzero()[0].tolist() == list(range(1, 11))


def test_it_hides_while_a_patrol_goes_by():
    grid, route = "#" * 30 + "\n#" + "." * 28 + "#\n" + "#" * 8 + "{}" + "#" * 21, patrol((1, 1), (28, 1))
    assert not solve(world_of(grid.format("#"), (28, 1), order=route, facing=180), (2, 1), (28, 1), 40)
    solution = solve(world_of(grid.format("H"), (28, 1), order=route, facing=180), (2, 1), (28, 1), 40)
    assert ("wait", (8, 2)) in [it[1:] for it in solution.stretches]


def test_a_stair_takes_its_time_and_a_removed_edge_bars_the_way():
    world = guarded()
    world.level.graph.add_edge((3, 3), (9, 3), weight=8)
    assert solve(world, START, GOAL, run=False).seconds == pytest.approx(6, abs=0.1)
    world.level.graph.add_edge((5, 3), (7, 3), weight=1)
    assert solve(world, START, GOAL, run=False).seconds == pytest.approx(4.5, abs=0.1)
    world.level.graph.remove_edge((10, 3), GOAL)
    assert not solve(world, START, GOAL, 20)


def test_a_door_is_shut_again_and_a_lock_needs_its_key():
    world = world_of("#..+..L..#")
    solution = solve(world, (1, 0), (8, 0), keys=[(6, 0)])
    solution.play(world)
    assert (world.level.doors, world.intruders["player"].position) == (
        {(3, 0): Door.SHUT, (6, 0): Door.LOCKED},
        (8, 0),
    )
    assert len(solution.inputs) == 4


def test_it_waits_for_what_the_scenario_makes_happen(tmp_path):
    events = """events = [
        { time = 3, unlock = [3, 0] },
        { time = 6, input = { kind = "level", change = { tile = [6, 0], char = "." } } },
        { time = 1, input = { kind = "place", name = "other", at = [1, 0] } },
    ]"""
    cast = 'intruders = [{ at = [1, 0] }, { name = "other", at = [2, 0] }]'
    solution = solve(from_text(f'grid = "#..L..#..#"\n{events}\n{cast}', tmp_path), None, (8, 0), run=False)
    assert 7 < solution.seconds < 7.6


def test_stops_are_made_in_their_order():
    solution = solve(world_of(room(9, 1)), (5, 1), (5, 1), via=[(9, 1), (1, 1)], run=False)
    assert solution.positions.index((9, 1)) < solution.positions.index((1, 1))
    assert solution.seconds == pytest.approx(8, abs=0.1)


def test_a_coin_draws_a_sentry_away():
    grid = "\n".join(["#############", "#...........#", "#=####.######", "#...........#", "#############"])
    world = world_of(grid.replace("=", "."), (6, 1), START, facing=90, brain="hunter")
    assert not solve(world, START, GOAL, 30)
    crossing = find_crossing(world, START, GOAL, 30, coins=1)
    ((_, origin, spot),) = crossing.solution.coins
    assert math.dist(origin, spot) <= 6 and "not exhaustive" in crossing.text()
    noticed = [it for it in crossing.solution.play(world) if it.kind in checks.NOTICING]
    assert [(it.kind, it.what) for it in noticed] == [("heard", "a coin")]


def test_a_sense_of_the_game_s_own_refutes_a_route_and_another_is_found():
    @btstealth.sense
    def tremor(guard, world):
        if any(btstealth.tile_at(it.position) == (5, 1) for it in world.intruders.values()):
            return btstealth.Stimulus("tremor", (5, 1))

    brain = btstealth.define_tree("mole", n.sequence(n.perceives("tremor"), n.say("Who is there?")))
    world = world_of(room(9, 2) + "\n#.#", trees=[tremor, brain])
    world.add_guard("mole", (1, 4), facing=90, senses=["tremor"], brain="mole")
    crossing = find_crossing(world, (1, 1), (9, 1), 20)
    assert (5, 1) not in map(btstealth.tile_at, crossing.solution.positions)
    assert not crossing.is_exhaustive


def test_how_hard_it_is():
    grid, route = (
        "#" * 30 + "\n#" + "." * 28 + "#\n" + "#" * 8 + "H" + "#" * 21 + "\n\n#.#",
        patrol((1, 1), (28, 1)),
    )
    world = world_of(grid, (28, 1), order=route, facing=180)
    world.add_guard("idle", (1, 4), hearing=0)
    hard = assess(crossing := find_crossing(world, (2, 1), (28, 1), 60, run=False))
    assert (hard.direct_seconds, hard.idle_guards, hard.safe.nonzero()) == (13, ["idle"], (2, 8))
    assert hard.tightest.guard == "hall" and hard.without["hall"] < crossing.solution.seconds
    # Staying there for longer than the slack is what gets the player seen.
    world.add_intruder("player", (2, 1))
    for index in range(round(hard.tightest.time * 30)):
        crossing.solution.steer(world, index)
        world.step()
    assert "spotted" not in [event.kind for event in world.step(round(hard.tightest.slack * 30))]
    assert "spotted" in [event.kind for event in world.step()]


@pytest.mark.parametrize(("movement", "longest"), [("grid4", 1), ("grid8", math.sqrt(2))])
def test_on_a_grid_a_route_is_played_turn_by_turn(movement, longest):
    world = btstealth.load("museum", movement=movement)
    world.step(4)  # part way through a turn
    solution = solve(world, (2, 2), (28, 4))
    assert solution.inputs and {it.verb for it in solution.stretches} == {"wait", "walk"}
    spots, noticed = [], []
    while (index := world.tick - 4) < len(solution.positions):
        solution.steer(world, index)
        spots.append(world.intruders["thief"].position)
        noticed += [event for event in world.turn() if event.kind in checks.NOTICING]
    assert (spots[0], spots[-1], noticed) == ((2, 2), (28, 4), [])
    assert max(map(math.dist, spots, spots[1:])) == pytest.approx(longest)
    assert all((index + 4) % 15 == 0 for index in solution.inputs.keys() - {0})


def test_on_a_grid_the_quickest_route_takes_a_turn_for_each_step_and_a_coin_lands_between_turns():
    seconds = [solve(world_of(room(5, 5), movement=it), (1, 1), (5, 4)).seconds for it in ("grid4", "grid8")]
    assert seconds == pytest.approx([3.5, 2], abs=0.04)
    grid = "\n".join(["#############", "#...........#", "#.####.######", "#...........#", "#############"])
    world = world_of(grid, (6, 1), START, facing=90, brain="hunter", movement="grid8")
    assert find_crossing(world, START, GOAL, 30).gap.guards == ["hall"]
    assert [index % 15 for index in solve(world, START, GOAL, 30, coins=1).inputs] == [0]


def test_where_the_player_could_be_by_now():
    reach = player_reach(guarded(), run=False)
    assert [reach.reachable_at(tick)[3].nonzero()[0].tolist() for tick in (300, 16)] == [
        [1, 2, 3, 4, 5],
        [1, 2],
    ]


def test_the_manual_s_examples_hold():
    page, names = Path(__file__).parents[2] / "docs" / "solver.md", {}
    exec(re.search(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))[1], names)
    assert len([test() for name, test in names.items() if name.startswith("test_")]) == 2


def test_the_command_writes_a_scenario_that_replays_and_a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["solve", "museum", "--from", "2,2", "--to", "28,4", "--seconds", 20]
    status, out, _ = btstealth_command(*words, "--json", "-o", "route.toml", "--picture", "route.png")
    answer, world = json.loads(out), btstealth.load("route.toml")
    assert (status, answer["crossable"], Image.open("route.png").format) == (0, True, "PNG")
    for position in answer["positions"]:
        assert not [event for event in world.step() if event.kind in checks.NOTICING]
        assert list(world.intruders["thief"].position) == position
    assert world.ticks_in(world.settings.seconds) == world.tick
    assert btstealth_command(*words[:-1], 2, "-o", "none.toml")[0] == 1 and not Path("none.toml").exists()
    for bad in (["--via", "x"], ["--via", "nan,1"], ["--coins", -1], ["-o", "route.txt"], ["--player", "x"]):
        assert btstealth_command(*words, *bad)[0] == 2
