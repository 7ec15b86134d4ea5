"""Ordinary slips and set-ups, none of which may lose a file, hide a fault or end in a traceback."""

import collections
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from tree.terminal import btstealth_command

import btstealth

SCENARIO = 'grid = "#...#"\n[[guards]]\nat = [1, 0]\n'
IN_A_WALL = SCENARIO.replace("[1, 0]", "[0, 0]")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(texts):
        for name, text in texts.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)

    return write


def test_the_checkout_works_without_being_installed_and_a_star_import_needs_no_pygame():
    code = """
import sys
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
from btstealth import *
assert load("museum").guards["hall"] and "pygame" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)


def test_a_recording_does_not_replace_a_file_of_another_kind(files):
    files({"level.toml": SCENARIO})
    status, _, error = btstealth_command("run", "level.toml", "--record", "level.toml")
    assert (status, Path("level.toml").read_text()) == (2, SCENARIO)
    assert "is not a recording" in error


@pytest.mark.parametrize("name", ["quiet.toml", "guards.png", "report.json"])
def test_a_sweep_does_not_write_over_the_users_files(files, name):
    files({"level.toml": SCENARIO, name: SCENARIO})
    status, _, error = btstealth_command("sweep", "level.toml", "--runs", "1", "-o", ".")
    assert (status, Path(name).read_text()) == (2, SCENARIO)
    assert name in error


def test_a_sweep_replaces_an_earlier_one_unless_it_is_sweeping_one_of_its_files(files):
    files({"level.toml": SCENARIO})
    options = ("--runs", "1", "--seconds", "1", "-o", "out")
    statuses = [
        btstealth_command("sweep", it, *options)[0] for it in ("level.toml", "level.toml", "out/quiet.toml")
    ]
    assert statuses == [0, 0, 2]


@pytest.mark.parametrize("name", ["game/UP.TOML", "game/deep/level.toml", "game/X.TMX"])
def test_check_finds_levels_anywhere_in_a_folder(files, name):
    Path("game").mkdir()
    files({name: IN_A_WALL})
    status, _, error = btstealth_command("check", "game")
    assert status == 2
    assert Path(name).name in error


def test_a_tiled_map_in_a_folder_is_not_taken_for_a_tree(files):
    layer = {"type": "tilelayer", "name": "walls", "width": 2, "height": 1, "data": [1, 0]}
    sizes = {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8}
    files({"game/level.json": json.dumps({"layers": [layer], **sizes}), "game/tiles.json": json.dumps(sizes)})
    assert btstealth_command("check", "game")[0] == 0


def test_one_fault_in_a_guard_does_not_hide_its_others(files):
    files({"level.toml": IN_A_WALL + "facng = 1\n"})
    error = btstealth_command("check", "level.toml")[2]
    assert "facng" in error and "in a wall" in error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"a\\u001b[2J" = 1', r"a\x1b[2J"),
        ('"a.b" = 1', "unknown key"),
        ('trees = ["a\\u0000b"]', "not a usable file name"),
        (f'trees = ["{"a" * 300}"]', "cannot be read"),
        ("text = '''", "level.toml:4"),
        (
            'events = [{ time = 0, input = { kind = "add_guard", name = "new", at = [1, 0] } }]',
            "level.toml: the event at time 0: guard1 is already standing",
        ),
    ],
)
def test_odd_scenarios_get_a_message(files, line, message):
    files({"level.toml": f"{line}\n{SCENARIO}"})
    status, _, error = btstealth_command("run", "level.toml")
    assert status == 2
    assert message in error


def test_a_save_given_as_a_scenario_is_called_a_save(files):
    btstealth.load("post").save("quick.save")
    assert "quick.save: is a save" in btstealth_command("run", "quick.save")[2]
    assert btstealth_command("run", "post", "--seconds", "1e308")[0] == 2


def test_hot_reload_follows_its_files_when_the_game_changes_directory(files, monkeypatch):
    files({"level.toml": 'trees = ["trees"]\n' + SCENARIO, "trees/mine.json": '{"root": {"type": "idle"}}'})
    world = btstealth.load("level.toml")
    monkeypatch.chdir("trees")
    assert not world.reload()
    files({"mine.json": '{"root": {"type": "succeed"}}'})
    assert world.reload()


def test_the_containers_that_game_code_keeps_are_saved():
    world = btstealth.load("post")
    kept = {
        "seen": collections.defaultdict(list, {(1, 2): [3]}),
        "tally": collections.Counter("aab"),
        "queue": collections.OrderedDict(b=1, a=2),
        "aim": pygame.Vector2(1.5, 2),
    }
    world.guards["sentry"].blackboard.update(kept)
    restored = btstealth.restore(world.to_bytes()).guards["sentry"].blackboard
    assert [(type(it), it) for it in restored.values()] == [(type(it), it) for it in kept.values()]
    assert restored["seen"]["new"] == []


def test_checking_a_folder_runs_only_the_python_that_defines_nodes(files):
    nodes = "import btstealth\n@btstealth.condition\ndef is_late(guard) -> bool: ...\n"
    tree = '{"root": {"type": "is_late"}}'
    files({"game/main.py": "import btstealth\nopen('ran', 'w')", "game/nodes.py": nodes, "game/t.json": tree})
    assert btstealth_command("check", "game")[0] == 0
    assert not Path("ran").exists()


def test_setting_a_profile_value_on_a_character_is_not_silently_ignored():
    world = btstealth.load("post")
    with pytest.raises(AttributeError, match="tune_guard"):
        world.guards["sentry"].view_range = 3
    with pytest.raises(AttributeError):
        world.intruders["thief"].run_speed = 3
    assert (world.guards["sentry"].view_range, world.intruders["thief"].run_speed) == (8, 4.8)


def test_vectors_and_arrays_serve_wherever_a_character_takes_a_position(files):
    files({"level.toml": 'grid = "#..L..#"'})
    world = btstealth.load("level.toml")
    guard = world.add_guard(
        "hall", (1, 0), keys=[pygame.Vector2(3, 0)], blackboard={"a": pygame.Vector2(1, 2)}
    )
    thief = world.add_intruder("thief", (4, 0), script=[{"walk": pygame.Vector2(5, 0)}])
    assert (guard.keys, thief.spec.script[0].walk) == ({(3, 0)}, (5, 0))
    assert isinstance(guard.blackboard["a"], pygame.Vector2)
    world.tune_guard("hall", keys=np.array([[3.0, 0.0]]))
    assert guard.keys == {(3, 0)}
    with pytest.raises(btstealth.InputError, match="two finite numbers"):
        guard.can_see((float("nan"), 0))


def test_text_that_is_not_valid_unicode_is_refused_where_it_would_be_lost():
    world = btstealth.load("post")
    with pytest.raises(btstealth.InputError, match="not valid Unicode"):
        world.add_intruder("caf\udce9", (1, 1))
    next(iter(world.guards.values())).blackboard["file"] = "caf\udce9"
    with pytest.raises(btstealth.InputError, match="not valid Unicode"):
        world.to_bytes()
