"""Faults in trees are all found, each with its place and cause."""

import json
import random
import textwrap
from fractions import Fraction

import pytest
from tree.spies import INNER, SPIES, Spy, agent, node, random_node, spy, ticks, tree_of

import btstealth
from btstealth.errors import InputError
from btstealth.tree import SUCCESS, DataOnly, Leaf, Library, NodeError, TreeName, action, define_tree

FAULTY = """\
{
  "name": "faulty",
  "priorty": 3,
  "params": {"post": {"type": "position"}, "pause": {"type": "numbr"}},
  "root": {"type": "sequence", "children": [
    {"type": "wiat", "seconds": 1},
    {"type": "wait", "second": 1},
    {"type": "wait", "seconds": "soon"},
    {"type": "wait",
     "seconds": 1,
     "seconds": 2},
    {"type": "wait", "seconds": "{paws}"},
    {"type": "wait", "seconds": "{post}"},
    {"type": "subtree", "tree": "iner"},
    {"type": "subtree", "tree": "inner", "args": {"givn": 1}},
    {"type": "subtree", "tree": "faulty", "args": {"post": [1], "pause": 1}},
    {"type": "idle"},
    {"type": "log", "message": "never"}
  ]}
}"""


def faults_of(*sources):
    with pytest.raises(InputError) as caught:
        Library([*SPIES, *sources])
    return [str(fault) for fault in caught.value.faults]


def test_every_fault_is_reported_in_one_go(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.json").write_text(FAULTY)
    assert faults_of(INNER, "f.json") == [
        "f.json:3: priorty: a tree has no key 'priorty'; did you mean 'priority'?",
        "f.json:4: params.pause.type: unknown type 'numbr'; did you mean 'number'?",
        "f.json:6: root.children[0].type: unknown node 'wiat'; did you mean 'wait'?",
        "f.json:7: root.children[1].second: wait has no field 'second'; did you mean 'seconds'?",
        "f.json:7: root.children[1]: wait needs 'seconds': seconds (0 or more)",
        "f.json:8: root.children[2].seconds: expected seconds (0 or more), got 'soon'",
        "f.json:11: root.children[3].seconds: the key 'seconds' is given twice",
        "f.json:12: root.children[4].seconds: {paws} is not a parameter or a key of this tree; "
        "did you mean 'pause'?",
        "f.json:13: root.children[5].seconds: expected seconds (0 or more), but {post} is position [x, y]",
        "f.json:14: root.children[6].tree: unknown tree 'iner'; did you mean 'inner'?",
        "f.json:15: root.children[7].args.givn: 'inner' has no parameter 'givn'; did you mean 'given'?",
        "f.json:16: root.children[8].args.post: expected position [x, y], got [1]",
        "f.json:16: root.children[8]: subtrees include each other: faulty -> faulty",
        "f.json:18: warning: root.children[10]: can never run: 'idle' before it never succeeds",
    ]


class Push(Leaf):
    order: TreeName
    args: dict | None = None

    def step(self, guard):
        return SUCCESS


@pytest.mark.parametrize(
    ("root", "cause"),
    [
        (node("wait", seconds=float("nan")), "expected seconds"),
        (node("wait", seconds=float("inf")), "must be finite"),
        (node("wait", seconds=-1), "expected seconds"),
        (node("wait", seconds=True), "expected seconds"),
        (node("wait", seconds="{guard.a} s"), "expected seconds"),
        (node("repeat", spy("a"), times=0), "integer >= 1"),
        (node("force", spy("a"), result="sucess"), "did you mean 'success'"),
        (node("log", message="a { b"), "{{ for a plain brace"),
        (node("log", message="{gaurd.x}"), "is not a reference"),
        (node("set", key="{x}", value=1), "with no braces"),
        (node("repeat", spy("a"), times=1.5), "integer >= 1"),
        (node("WAIT"), "did you mean 'wait'"),
        (node("invert"), "invert needs 'child'"),
        (node("inner"), "'inner' is a tree"),
        (node("parallel", spy("a"), succeed=2), "2 is more than its 1 children"),
        (node("random_selector", spy("a"), weights=[1, 2]), "2 weights for 1 children"),
        (node("subtree", tree="{guard.which}"), "named outright"),
        (node("subtree", tree="inner", args={"given": "{"}), "is not a reference"),
        (node("push", order="inner", args={"given": 3}), "expected string or null, got 3"),
        (node("push", order="missing"), "unknown tree 'missing'"),
        ({"type": "sequence", "children": [Spy]}, "call Spy()"),
    ],
)
def test_one_fault(root, cause):
    (fault,) = faults_of(INNER, Push, {"name": "main", "root": root})
    assert cause in fault


def test_a_cycle_is_named():
    trees = [{"name": a, "root": node("subtree", tree=b)} for a, b in ("ab", "bc", "ca")]
    assert faults_of(*trees) == ["root: subtrees include each other: a -> b -> c -> a"]


@pytest.mark.parametrize(
    ("root", "places"),
    [
        (node("selector", node("wait", seconds=1), spy("a")), ["root.children[1]"]),
        (node("sequence", node("repeat", spy("a")), spy("b")), ["root.children[1]"]),
        (node("selector", node("invert", node("fail")), spy("b")), ["root.children[1]"]),
        (node("switch", spy("a"), spy("b"), value=1, cases=[1, 1]), ["root.children[1]"]),
        (node("random_selector", spy("a"), spy("b"), weights=[0, 1]), ["root.children[0]"]),
        (node("chance", spy("a"), probability=0), ["root.child"]),
        (node("selector", node("repeat", spy("a")), node("timeout", node("idle"), seconds=1), spy("b")), []),
    ],
)
def test_branches_that_can_never_run_are_warned_of(root, places):
    assert [fault.place for fault in Library([*SPIES, {"name": "main", "root": root}]).warnings] == places


def nested(depth, leaf):
    for _ in range(depth - 1):
        leaf = node("sequence", leaf)
    return leaf


def test_a_tree_at_the_depth_limit_works_in_every_way():
    root = tree_of(nested(200, spy("a"))).build(agent())
    assert ticks(root, 3) == "RRR"
    root.watch([])
    assert len(list(root.tick())) == 201
    twin = root.tree.build(agent())
    twin.restore(root.capture())
    twin.suspend()
    twin.dispose()


def test_trees_past_the_limits_are_refused(tmp_path):
    assert "more than 200 levels" in faults_of({"name": "main", "root": nested(201, spy("a"))})[0]
    chain = [{"name": f"t{n}", "root": node("subtree", tree=f"t{n + 1}")} for n in range(2000)]
    for trees in (chain, chain[::-1]):
        assert "more than 200 levels" in faults_of(*trees, {"name": "t2000", "root": spy("a")})[0]
    bomb = [
        {"name": f"t{n + 1}", "root": node("sequence", *[node("subtree", tree=f"t{n}")] * 10)}
        for n in range(40)
    ]
    assert "the limit is 100,000" in faults_of({"name": "t0", "root": spy("a")}, *bomb)[0]
    (tmp_path / "deep.json").write_text("[" * 100_000)
    assert "more than 200 levels" in faults_of(tmp_path / "deep.json")[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a.json:1:1: the file is empty"),
        ('{\n"root": {"type": "idle"},\n}', "no comma before a closing bracket"),
        ('{\n// why\n"root": {"type": "idle"}}', "a.json:2:1: JSON has no comments"),
        ('{"type": "idle"}', 'put this node under "root"'),
        ("[]", "expected a tree"),
    ],
)
def test_files_that_are_not_trees(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    (fault,) = faults_of(tmp_path, {"name": "user", "root": node("subtree", tree="a")})
    assert cause in fault


def test_a_file_saved_on_windows_is_named_after_itself(tmp_path):
    (tmp_path / "Wache.JSON").write_bytes('\ufeff{\r\n"root": {"type": "idle", "name": "müde"}}\r\n'.encode())
    assert Library([tmp_path]).trees["Wache"].outline()[1]["name"] == "müde"


def test_two_trees_of_one_name_in_a_folder_are_a_fault(tmp_path):
    for file in ("a.json", "b.json"):
        (tmp_path / file).write_text(json.dumps({"name": "same", "root": node("idle")}))
    assert "'same' is also in" in faults_of(tmp_path)[0]
    assert Library([tmp_path / "a.json", tmp_path / "b.json"]).trees["same"].definition.file.name == "b.json"


def test_faults_in_python_have_their_line(tmp_path):
    source = """\
        from btstealth.tree import define_tree
        from tree.spies import tree_of, Spy

        main = define_tree(
            "main",
            Spy(label=3),
        )
        """
    (tmp_path / "a.py").write_text(textwrap.dedent(source))
    (tmp_path / "b.py").write_text("import math\nmath.sqrt(-1)\ndefine_tree()\n")
    first, second = faults_of(tmp_path)
    assert first.endswith("a.py:6: root.label: expected string, got 3")
    assert "b.py:2: ValueError" in second


def test_data_never_runs_python(tmp_path):
    (tmp_path / "a.py").write_text("raise SystemExit")
    assert Library([DataOnly(tmp_path)]).trees == Library([tmp_path], allow_python=False).trees == {}
    assert "never runs Python" in faults_of(DataOnly(tmp_path / "a.py"))[0]


def test_libraries_do_not_share_nodes_and_later_sources_win():
    def maker(result):
        @action
        def act(guard):
            guard.calls.append(result)
            return SUCCESS

        return act

    first, second = maker(1), maker(2)
    both = define_tree("both", node("sequence", first(), second()))
    guard = agent()
    Library([both]).trees["both"].build(guard).tick_once()
    Library([first, maker(3), both]).trees["both"].build(guard).tick_once()
    assert guard.calls == [1, 2, 3, 2]
    assert "act" not in Library().nodes


JUNK = [None, True, -1, 0, 1e308, 10**400, "", "{", "{x}", "{note}", "main", "wait", "\ud800", [], [[]], {}]
JUNK += [{"type": []}, {"type": "idle"}, {"given": "{"}, [1, 2], {"a": {"type": {}}}]


def mutate(dice, document):
    holders, waiting = [], [document]
    while waiting:
        if isinstance(part := waiting.pop(), dict | list) and part:
            holders.append(part)
            waiting += part.values() if isinstance(part, dict) else part
    holder = dice.choice(holders)
    key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if dice.random() < 0.2:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(dice.choice(JUNK)))


def test_damaged_files_give_input_errors_and_nothing_else(tmp_path):
    file, refused = tmp_path / "main.json", 0
    for seed in range(600):
        dice = random.Random(seed)
        params = {key: {"type": "string", "default": "x"} for key in ("note", "item")}
        document = json.loads(
            json.dumps({"name": "main", "cooldown": 1, "params": params, "root": random_node(dice, 2)})
        )
        mutate(dice, document)
        text = json.dumps(document, indent=1)
        if seed % 4 == 0:
            at = dice.randrange(len(text))
            text = (
                text[:at] + dice.choice(['"', "{", "]", ",", "\\", "", "\0"]) + text[at + dice.randrange(4) :]
            )
        file.write_text(text)
        try:
            for tree in Library([*SPIES, INNER, file]).trees.values():
                ticks(tree.build(agent()), 3)
        except InputError as error:
            refused += 1
            str(error).encode()
        except NodeError as error:
            assert error.__cause__ is None, seed  # a bad value on a blackboard shows only when it is read
    assert 400 < refused < 600


def test_other_things_that_a_game_registers_are_collected_from_the_same_sources(tmp_path):
    (tmp_path / "mine.py").write_text("from fractions import Fraction\nclass Mine(Fraction): ...")
    half = Fraction(1, 2)
    mine, given = Library([tmp_path / "mine.py", half, half], extension_types=(Fraction,)).extensions
    assert (mine.__name__, given) == ("Mine", half)


def test_a_folder_s_files_of_wrapped_behaviours_and_commands_are_run_and_its_game_is_not(tmp_path):
    files = {
        "wrapped": "import btstealth\n@btstealth.behaviour\ndef same(child): return child",
        "one": "import btstealth\nclass One(btstealth.Command): ...",
        "two": "from btstealth import (\n    Command,\n)\nclass Two(Command): ...",
        "game": "from btstealth import load\nraise SystemExit\nclass Jump(Command): ...",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    library = Library([tmp_path], extension_types=(btstealth.Command,))
    assert ("same" in library.nodes, [it.__name__ for it in library.extensions]) == (True, ["One", "Two"])


def test_an_unknown_node_whose_python_lies_beside_the_tree_says_how_to_load_it(tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit\nclass IsTired(Leaf): ...")
    (tmp_path / "main.json").write_text(json.dumps({"root": node("is_tired")}))
    with pytest.raises(
        InputError, match=r"unknown node 'is_tired'; .* mine\.py, pass that file with --trees"
    ):
        Library([tmp_path / "main.json"])


@pytest.mark.parametrize(
    "bad", [None, 5, "x y", [[]], object(), float("nan")], ids=lambda it: type(it).__name__
)
def test_a_bad_call_works_or_is_an_input_error(bad):
    tree, refused = tree_of(node("idle")), 0
    root = tree.build()
    for call in (
        *(Library, Library().tree, btstealth.load_tree, action, btstealth.condition, btstealth.behaviour),
        *(btstealth.param, tree.check_args, tree.instantiate, root.set_args, root.restore, root.adopt),
        lambda it: root.watch(it) or root.watch(None),
        lambda it: root.write(it, 1),
        lambda it: action(stands_for=it),
        lambda it: btstealth.load_tree("chase", trees=it),
        lambda it: btstealth.load_tree(tree, name=it),
        lambda it: Library([define_tree(it, node("idle"))]),
        lambda it: Library([define_tree("main", it)]),
        *(
            lambda it, key=key: Library([define_tree("main", node("idle"), **{key: it})])
            for key in ("params", "priority")
        ),
        *(lambda it, key=key: tree.build(**{key: it}).tick_once() for key in ("args", "dt", "seed")),
    ):
        try:
            call(bad)
        except InputError:
            refused += 1
    assert refused > 12
    root.tick_once()
    root.dispose()
    with pytest.raises(InputError, match="disposed"):
        root.tick_once()
