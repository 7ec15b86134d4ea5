"""`btstealth sweep`: what it finds, that it replays, and that where it runs makes no difference."""

import json
import shlex
from pathlib import Path

import pytest
from fuzzing import SAMPLES
from PIL import Image
from playing import patrol, room, world_of
from tree.terminal import btstealth_command

import btstealth
from btstealth.testing import sweep
from btstealth.testing.sweeps.intruders import STYLES, IntruderGenerator
from btstealth.testing.sweeps.watchdog import Watchdog

SCENARIO = """
grid = '''
###################
#.......#.....#...#
#.......+.....L...#
#.......#.....#...#
###################
'''
seconds = 40
trees = ["trees"]

[[guards]]
name = "hall"
at = [1, 2]
%s
"""
GOOD = 'order = { type = "patrol", route = [[1, 2], [12, 2]] }'
DITHER = {
    "root": {
        "type": "sequence",
        "children": [
            {"type": "wait", "seconds": 0.5},
            {"type": "push_order", "order": "walk", "args": {"to": [7, 1]}},
            {"type": "wait", "seconds": 0.5},
            {"type": "end_order"},
        ],
    }
}
NODES = """
import btstealth
import py_trees

@btstealth.behaviour
def hurry(child):
    return py_trees.decorators.Timeout("hurry", child, duration=2)

@btstealth.condition
def is_fine(guard) -> bool:
    if guard.now > 15:
        raise ValueError("startled")
    return guard.perceiver.recognise_everyone()
"""


@pytest.fixture(autouse=True)
def scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(guard, **trees):
        Path("trees").mkdir(exist_ok=True)
        for name, tree in trees.items():
            Path("trees", f"{name}.json").write_text(json.dumps(tree))
        Path("my level.toml").write_text(SCENARIO % guard)
        return "my level.toml"

    return write


def test_a_sound_scenario_gets_its_table_json_and_pictures(scenario):
    spare = {"root": {"type": "selector", "children": [{"type": "succeed"}, {"type": "idle"}]}}
    scenario(f"{GOOD}\n[[guards]]\nat = [1, 1]\nview_range = 0\nbrain = 'spare'", spare=spare)
    status, out, err = btstealth_command("sweep", "my level.toml", "--runs", 6, "--jobs", 1, "-o", "out")
    report = json.loads(Path("out/report.json").read_text())
    assert (status, err, report["findings"]) == (0, "", [])
    assert "Stuck guards: none\nThrashing: none" in out
    assert (
        0
        < report["catches"]["caught"]
        == report["catches_by_guard"]["hall"]
        <= report["catches"]["intruders"]
        == 6
    )
    assert any(line.endswith("spare.json:1: spare: idle") for line in report["nodes_never_reached"])
    assert "stand" not in report["trees_never_run"] and "simple" in report["trees_never_run"]
    assert report["floor_never_seen"]["areas"][0] == {"tiles": 9, "at": [16, 2]}
    assert [Image.open(file).format for file in report["pictures"]] == ["PNG"] * 4


@pytest.mark.parametrize(
    ("guard", "trees", "kind", "what"),
    [
        ('order = { type = "patrol", route = [[1, 2], [16, 2]] }', {}, "stuck", "turned back"),
        ("order = { type = 'stand', at = [16, 2] }", {}, "stuck", "no progress"),
        (GOOD, {"return": {"priority": 10, "alert": True, "root": {"type": "idle"}}}, "stuck", "stood still"),
        (GOOD + '\nbrain = "dither"', {"dither": DITHER}, "thrashing", "6 times in"),
    ],
)
def test_what_is_planted_is_found_and_its_command_replays_it(scenario, guard, trees, kind, what):
    file = scenario(guard, **trees)
    report = sweep(file, 2, jobs=1, seconds=70, intruders=len(trees))
    (finding,) = report.findings
    assert (finding.kind, finding.guard, what in finding.what) == (kind, "hall", True)
    assert finding.debug in report.text()
    words = shlex.split(finding.replay)
    assert btstealth_command(*words[1:], "--seconds", 1)[0] == 0
    world = btstealth.load(words[2])
    watchdog = Watchdog(world)
    for tick in range(world.ticks_in(70)):
        if tick % 8 == 0:
            watchdog.look()
        watchdog.hear(world.step())
    assert [(it.at, round(it.time, 6), it.what) for it in watchdog.troubles] == [
        (finding.at, finding.time, finding.what)
    ]


@pytest.mark.parametrize(
    "guard",
    [
        {},
        {"order": patrol((1, 1), (2, 1))},
        {"order": patrol((1, 1), (9, 1)) | {"pause": 45}},
        {"order": patrol((9, 1), (1, 1)), "walk_speed": 0.05},
    ],
)
def test_a_post_a_short_beat_a_long_pause_and_a_slow_walk_are_not_stuck(guard):
    world = world_of(room(9, 1), (1, 1), tick_rate=4, **guard)
    watchdog = Watchdog(world)
    for _ in range(400):
        watchdog.look()
        watchdog.hear(world.step())
    assert watchdog.troubles == []


@pytest.mark.parametrize("pace", [0, 4])
def test_a_guard_who_never_arrives_and_never_says_so_is_stuck(pace):
    world = world_of(room(20, 1), (1, 1), tick_rate=4, order=patrol((20, 1), (1, 1)))
    watchdog = Watchdog(world)
    for tick in range(400):
        world.guards["hall"].position = (1 + pace * (tick % 2), 1)
        watchdog.look()
        world.step()
    assert [trouble.kind for trouble in watchdog.troubles] == ["stuck"]


def test_made_up_intruders_vary_start_unseen_and_go_only_where_they_can():
    world = btstealth.load("museum")
    parts = [IntruderGenerator(world).write({"name": "thief"}, seed) for seed in range(40)]
    assert parts[7] == IntruderGenerator(world).write({"name": "thief"}, 7)
    assert {part.style for part in parts} == set(STYLES)
    assert len({tuple(part.entry["at"]) for part in parts}) > 30
    for _, entry, _ in parts:
        assert not any(guard.can_see(entry["at"]) for guard in world.guards.values())
        assert all(
            world.level.path(entry["at"], step[pace])
            for step in entry["script"]
            for pace in step.keys() & {"walk", "run"}
        )


@pytest.mark.parametrize("movement", ["free", "grid4", "grid8"])
def test_a_made_up_intruder_finishes_its_script_before_it_leaves(movement):
    for seed in range(6):
        world = world_of(
            room(30, 30), (1, 1), brain="simple", view_range=0, hearing=0, movement=movement, tick_rate=10
        )
        _, entry, leaves_at = IntruderGenerator(world).write({"name": "thief"}, seed)
        world.remove("hall")
        thief = world.add_intruder(**entry)
        world.step(world.ticks_in(leaves_at + 1))
        last = [step[pace] for step in entry["script"] for pace in step.keys() & {"walk", "run"}][-1]
        assert thief.position == pytest.approx(last, abs=0.2), seed


def test_a_guard_whom_the_map_draws_and_the_scenario_tunes_is_swept_as_one():
    Path("s.toml").write_text(
        f"map = '{SAMPLES / 'vault.tmx'}'\nguards = [{{ name = 'ada', view_range = 7 }}]"
    )
    sweep("s.toml", 1, jobs=1, seconds=1, out="out")
    guards = btstealth.load("out/quiet.toml").guards
    assert (len(guards), guards["ada"].view_range, guards["ada"].hearing) == (2, 7, 0.5)


def test_the_quiet_watch_leaves_out_knock_outs_even_of_a_guard_who_comes_later(scenario):
    late = "[[events]]\ntime = 0.2\ninput = { kind = 'add_guard', name = 'late', at = [5, 1] }\n"
    knock_outs = "".join(f"[[events]]\ntime = 0.5\nknock_out = '{it}'\n" for it in ("late", "hall"))
    sweep(scenario(late + knock_outs), 1, jobs=1, seconds=1, out="out")
    world = btstealth.load("out/quiet.toml")
    world.step(30)
    assert not world.guards["hall"].knocked_out


def test_a_game_that_shares_a_folder_with_its_nodes_is_not_run(scenario):
    name = scenario(GOOD)
    Path("trees/game.py").write_text("raise SystemExit")
    assert sweep(name, 1, jobs=1, seconds=1, trees=["trees"]).runs == 1


def test_an_exception_in_a_sense_is_a_finding_with_its_seed(scenario):
    Path("senses.py").write_text(
        "import btstealth\n@btstealth.sense\ndef tremor(guard): 1 / (guard.now < 0.5)"
    )
    report = sweep(scenario('senses = ["tremor"]'), 2, jobs=1, seconds=1, trees=["senses.py"])
    (finding,) = report.findings
    assert (finding.kind, finding.seeds, finding.time) == ("error", [0, 1], pytest.approx(0.5, abs=0.05))
    assert "ZeroDivisionError: division by zero. In the sense 'tremor' of guard 'hall'" in report.text()


def files_of(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def test_processes_and_a_cluster_give_the_same_files_and_a_node_s_error_is_a_finding(scenario):
    Path("nodes.py").write_text(NODES)
    rush = {"root": {"type": "hurry", "child": {"type": "move_to", "to": [12, 1]}}}
    guards = (
        "\n[[guards]]\nat = [7, 3]\nbrain = 'nervous'\n[[guards]]\nat = [1, 1]\norder = { type = 'rush' }"
    )
    file = scenario(GOOD + guards, nervous={"root": {"type": "is_fine"}}, rush=rush)
    options = {"trees": ["nodes.py"], "out": "out", "seconds": 20}
    (finding,) = sweep(file, 5, jobs=1, **options).findings
    assert (finding.kind, finding.what) == ("error", "nervous/is_fine: ValueError: startled")
    assert finding.replay.endswith("--trees nodes.py")
    alone = files_of("out")
    sweep(file, 5, jobs=2, **options)
    assert files_of("out") == alone
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=4, processes=False, **local) as cluster:
        sweep(file, 5, scheduler=cluster.scheduler_address, **options)
    assert files_of("out") == alone


def test_a_worker_needs_none_of_the_files(scenario, tmp_path):
    from btstealth.testing.sweeps.plan import make_plan
    from btstealth.testing.sweeps.runs import play_batch

    Path("nodes.py").write_text(NODES)
    Path("map.txt").write_text(room(9, 5))
    scenario("", nervous={"root": {"type": "is_fine"}})
    Path("s.toml").write_text(
        'map = "map.txt"\ntrees = ["trees"]\nguards = [{ at = [1, 1], brain = "nervous" }]'
    )
    plan = make_plan(btstealth.load("s.toml", trees="nodes.py"), [Path("nodes.py")], None, 10, None, False)
    before = play_batch(plan, range(2))
    for file in ("nodes.py", "map.txt", "s.toml", "trees/nervous.json"):
        Path(file).unlink()
    assert play_batch(plan, range(2)) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["patrol", "--runs", 0], "runs is a whole number"),
        (["patrol", "--jobs", -1], "jobs is a whole number"),
        (["patrol", "--seconds", "nan"], "seconds must be a finite number"),
        (["patrol", "--own-scripts", "--intruders", 2], "own scripts"),
        (["map.txt"], "has no guards"),
        (["patrol", "-o", "map.txt"], "cannot be made a folder"),
    ],
)
def test_bad_arguments_are_refused_before_any_run(arguments, message):
    Path("map.txt").write_text(room(3, 3))
    status, _, err = btstealth_command("sweep", *arguments)
    assert (status, message in err) == (2, True), err
    assert [file.name for file in Path().iterdir()] == ["map.txt"]
