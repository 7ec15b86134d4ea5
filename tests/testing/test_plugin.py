"""The plugin and the starter project, through pytest itself."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from tree.terminal import btstealth_command

from btstealth.guard.library import BUNDLED_TREES
from btstealth.testing import write_snapshot_test

DOCS = Path(__file__).resolve().parents[2] / "docs"
TESTS = """
import btstealth
from btstealth.testing import Play, tick_alone

def test_chase(snapshot_decisions):
    snapshot_decisions("hall.toml", trees=["chase.json"])

def test_steered(snapshot_decisions, request):
    play = Play("patrol", detail="orders").run(1)
    play.world.noise((1, 1), 0)
    snapshot_decisions(play, name="start")
    if request.config.option.update_snapshots:
        play.run(1)
    else:
        next(iter(play.world.guards.values())).orders.pop()
    snapshot_decisions(play.run(1), name="end")

def test_names(snapshot_decisions):
    for seconds, name in enumerate(["ab", "a/b", "AB"], 1):
        snapshot_decisions("post", seconds=seconds, name=name, detail="positions")

def test_own_nodes(snapshot_decisions, request):
    world = btstealth.load("hall.toml", trees=["nodes.py"])
    world.add_guard("other", (2 if request.config.option.update_snapshots else 10, 1), brain="classic")
    snapshot_decisions(world)

def test_alone(snapshot_decisions, request):
    stubs = {"move_to": request.config.option.update_snapshots, "keep_facing": True, "look_around": True}
    snapshot_decisions(tick_alone("stand", 2, stubs=stubs, args={"at": (1, 1)}))
"""
HALL = """
grid = '''
############
#..........#
############
'''
seconds = 4
guards = [{ name = "hall", at = [1, 1], brain = "classic" }]
intruders = [{ name = "thief", at = [7, 1] }]
"""


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]
    # The inner run is no worker of this one's.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_XDIST")}
    done = subprocess.run([*command, *arguments], cwd=folder, env=env, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


def swap_branches(node, first, second):
    children = node.get("children", [node["child"]] if "child" in node else [])
    names = [child.get("name") for child in children]
    if first in names and second in names:
        a, b = names.index(first), names.index(second)
        children[a], children[b] = children[b], children[a]
    for child in children:
        swap_branches(child, first, second)


@pytest.fixture
def failures(tmp_path):
    """What pytest says once the snapshots have been written and then everything has been changed."""
    folder, chase = tmp_path, json.loads((BUNDLED_TREES / "chase.json").read_text())
    for name, text in {"test_game.py": TESTS, "hall.toml": HALL, "chase.json": json.dumps(chase)}.items():
        (folder / name).write_text(text)
    (folder / "nodes.py").write_text(
        "import btstealth\n@btstealth.condition\ndef is_late(guard) -> bool: ..."
    )
    examples = re.findall(r"(?ms)^```python\n(.*?)^```", (DOCS / "testing.md").read_text("utf-8"))
    (folder / "test_manual.py").write_text("\n".join(examples))
    status, out = run_pytest(folder, "--snapshot-update")
    assert (status, "11 snapshots generated" in out) == (0, True), out
    assert len({file.name.lower() for file in folder.glob("__snapshots__/test_game/test_names*")}) == 3
    swap_branches(chase["root"], "make the arrest", "pursue")
    (folder / "chase.json").write_text(json.dumps(chase))
    (folder / "test_game.py").write_text(
        TESTS + "\ndef test_new(snapshot_decisions): snapshot_decisions('post')"
    )
    status, out = run_pytest(folder, f"--basetemp={folder / 'temp'}")
    assert status == 1
    return dict(re.findall(r"(?ms)^_+ (\w+) _+\n(.*?)(?=^_+ \w+ _+$|^-+ snapshot|^=+)", out))


def test_each_kind_of_failure_is_explained_as_the_docs_say(failures):
    def without_times(text):
        return re.sub(r"\d+\.\d+|tick \d+", "T", text).replace("\\", "/")

    assert without_times(failures["test_chase"]) in without_times((DOCS / "testing.md").read_text("utf-8")), (
        failures["test_chase"]
    )
    assert sorted(failures) == ["test_alone", "test_chase", "test_new", "test_own_nodes", "test_steered"]
    assert re.match(r"There is no snapshot \S+test_new.txt. .*--snapshot-update", failures["test_new"])
    assert re.search(r"See it: btstealth debug \S+failure.rec --time 1.0333\n", failures["test_steered"])
    assert "test_steered[end].txt" in failures["test_steered"]
    assert re.search(r"failure.rec --trees nodes.py --time", failures["test_own_nodes"])
    assert "- ticks 1-2: RUNNING at keep post/keep_facing" in failures["test_alone"]


def test_the_starter_passes_from_anywhere_and_its_coverage_is_reported(tmp_path):
    project = tmp_path / "my game"
    assert btstealth_command("new", project)[0] == 0
    odd = project / 'it\'s "é" $(x).toml'.replace('"', "" if sys.platform == "win32" else '"')
    odd.write_text(HALL)
    assert [write_snapshot_test(odd).name for _ in range(2)] == ["test_it_s_x.py", "test_it_s_x_2.py"]
    (project / "trees" / "spare.json").write_text('{"root": {"type": "idle"}}')
    status, out = run_pytest(tmp_path, "-n", "1", "--tree-coverage-min=100")
    assert ("3 passed" in out, "11 of 12 nodes reached (91%)" in out) == (True, True), out
    assert (status, "spare.json:1: spare: idle" in out) == (1, True)


def test_the_starter_overwrites_nothing(tmp_path):
    (tmp_path / "nodes.py").write_text("mine")
    status, _, err = btstealth_command("new", tmp_path)
    assert (status, "nodes.py: is there already" in err) == (2, True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("nodes.py", "mine")]


def test_the_plugin_imports_nothing_heavy():
    program = "import sys, btstealth.testing.plugin; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"numpy", "numba", "networkx", "py_trees", "msgspec", "syrupy"} & set(modules.stdout.split())
