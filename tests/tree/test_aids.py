"""`check`, `show`, `nodes`, `schema` and `load_tree`."""

import ast
import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pytest
from tree.spies import agent, node, ticks
from tree.terminal import btstealth_command

import btstealth
from btstealth import nodes as n

ROOT = Path(__file__).resolve().parents[2]
MINE = '''
import btstealth

@btstealth.condition
def is_tired(guard, after: btstealth.Seconds = 60) -> bool:
    """Whether the shift has been long."""
    return guard.shift > after
'''
AWKWARD = 'say "hi" \\N\n<b>&amp;</b> #1; `x` ]) \x1b[31m é'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)


def write(file, root, **header):
    Path(file).write_text(json.dumps({**header, "root": root}))


def output(*arguments):
    status, out, err = btstealth_command(*arguments)
    assert (status, err) == (0, "")
    return out


@pytest.mark.parametrize(("file", "form"), [("docs/nodes.md", "markdown"), ("btstealth/nodes.pyi", "stub")])
def test_generated_files_are_current(file, form):
    current = (ROOT / file).read_text(encoding="utf-8") == output("nodes", "--format", form)
    assert current, f"run: btstealth nodes --format {form} > {file}"


def test_the_stub_names_what_the_module_has():
    stub = ast.parse((ROOT / "btstealth/nodes.pyi").read_text(encoding="utf-8"))
    assert sorted(it.name for it in stub.body if isinstance(it, ast.FunctionDef)) == n.__all__


def test_nodes_lists_the_users_own():
    listed = output("nodes", "is_tired", "--trees", "mine.py")
    assert "is_tired(after: seconds (0 or more) = 60)\n      Whether the shift has been long." in listed
    assert btstealth_command("nodes", "wiat") == (2, "", "unknown node 'wiat'; did you mean 'wait'?\n")


def test_a_tree_runs_with_no_world():
    write("a.json", node("is_tired", after=30))
    guard = agent()
    guard.shift = 31
    assert ticks(btstealth.load_tree("a.json", trees=["mine.py"]).build(guard), 1) == "S"
    with pytest.raises(btstealth.InputError, match="has no tree"):
        btstealth.load_tree("mine.py")


def test_check_reads_files_together():
    write("a.json", node("subtree", tree="b"))
    write("b.json", node("is_tired"))
    Path("s.toml").write_text("grid = '...'\n[[guards]]\nat = [0, 0]\nbrain = 'a'")
    assert (
        output("check", "s.toml", "a.json", "b.json", "mine.py")
        == output("check", ".")
        == "No faults found.\n"
    )
    Path("bad.txt").write_text("#?#")
    status, _, err = btstealth_command("check", "a.json", "bad.txt", "s.toml", "missing.json")
    assert status == 2
    assert sorted(line.split(":")[0] for line in err.splitlines()) == ["a.json", "bad.txt", "missing.json"]


def test_check_looks_at_a_tree_that_a_later_file_replaces():
    write("a.json", node("wiat"), name="same")
    write("b.json", node("idle"), name="same")
    assert btstealth_command("check", "a.json", "b.json")[2].startswith("a.json:1: root.type: unknown node")


def test_a_warning_alone_passes():
    write("a.json", node("sequence", node("fail"), node("idle")))
    status, _, err = btstealth_command("check", "a.json")
    assert (status, "can never run" in err) == (0, True)


def test_the_bundled_trees_and_scenarios_have_no_warnings():
    assert output("check", ROOT / "trees") == "No faults found.\n"


def test_show_as_text():
    write("a.json", node("selector", node("repeat", node("wait", seconds=1, name="rest")), node("fail")))
    assert output("show", "a.json").splitlines() == [
        "a",
        "`- selector",
        "   |- repeat",
        "   |  `- rest (wait)  seconds=1",
        "   `- fail",
    ]


def test_python_to_json_and_back_loses_nothing():
    from btstealth.tree.export.drawing import as_json

    written = btstealth.define_tree(
        "all",
        n.for_each(
            n.while_(n.can_see(), n.move_to(btstealth.ref("spot"), True, comment="why")),
            items=[(1, 2)],
            as_="spot",
        ).named(AWKWARD),
        description="Everything a tree can say.",
        priority=3,
        alert=True,
        cooldown=2,
        params={"names": list[str], "pause": btstealth.param(btstealth.Seconds, None, "how long")},
    )
    original = btstealth.load_tree(written)
    Path("all.json").write_text(as_json(original), encoding="utf-8")
    back = btstealth.load_tree("all.json")
    assert back.to_json() == original.to_json() == json.loads(json.dumps(written.document))
    assert (back.params, back.priority, back.alert, back.cooldown) == (original.params, 3, True, 2)
    assert back.root.children[0].children[1].constants == {"run": True, "within": 0}


@pytest.mark.parametrize("form", ["text", "json", "dot", "mermaid"])
def test_names_cannot_reach_the_terminal_as_control_codes(form):
    write("a.json", node("idle", name=AWKWARD + "\x9b"))
    assert output("show", "a.json", "--format", form).replace("\n", "").isprintable()


def test_names_stay_text_in_mermaid():
    write("a.json", node("idle", name=AWKWARD))
    label = re.search(r'n1\("([\w .,=#;]*)"\)\n', output("show", "a.json", "--format", "mermaid"))[1]
    assert (
        re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label)
        == output("show", "a.json").split("`- ")[1].strip()
    )


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_names_stay_text_in_graphviz():
    write("a.json", node("idle", name=AWKWARD))
    dot = output("show", "a.json", "--format", "dot")
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=dot.encode(), capture_output=True).stdout)
    (text,) = (step["text"] for step in drawn["objects"][1]["_ldraw_"] if "text" in step)
    assert text == output("show", "a.json").split("`- ")[1].strip()


def validator(*arguments):
    schema = json.loads(output("schema", *arguments))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_tree_schema_agrees_with_the_checker():
    trees = validator("--trees", "mine.py")
    for file in (ROOT / "trees").glob("*.json"):
        trees.validate(json.loads(file.read_text(encoding="utf-8")))
    trees.validate(
        {"root": node("sequence", node("is_tired", after="{guard.x}"), node("move_to", to=[1, "{y}"]))}
    )
    bad = [
        node("is_tired", after=-1),
        node("is_tired", afer=1),
        node("wiat"),
        node("wait"),
        node("move_to", to=[1]),
    ]
    assert not [it for it in bad if trees.is_valid({"root": node("invert", it)})]


def test_the_scenario_schema_knows_the_orders():
    scenarios = validator("scenario")
    for file in (ROOT / "maps").glob("*.toml"):
        scenarios.validate(tomllib.loads(file.read_text(encoding="utf-8")))
    bad = [{"order": {"type": "patrol"}}, {"order": {"type": "patrl"}}, {"brain": "none"}, {"view_rang": 1}]
    assert not [it for it in bad if scenarios.is_valid({"grid": ".", "guards": [{"at": [0, 0], **it}]})]
