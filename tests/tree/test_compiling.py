"""What is particular to trees that become Python functions: their text, and Python's own limits."""

import pytest
from tree.spies import agent, calls, node, spy, ticks, tree_of

from btstealth.tree import NodeError
from btstealth.tree.runtime import code

HOSTILE = ["'", '"""', "\\", "\n1/0\n", "$child", "$node.x", "%s", "); raise SystemExit(", "\0", "\ud800"]


def sources_for(text, monkeypatch):
    """The code for a tree that has this text wherever a tree file can have text."""
    leaves = [
        spy(text, name=text, comment=text),
        node("act", label=text, extra=f"{text}{{given}}"),
        node("set", key="slots", value={text: [text]}),
        node("compare", left=text, right="{slots}", op="!="),
    ]
    chosen = node(
        "switch",
        node("for_each", node("sequence", *leaves), items=[text], **{"as": "tree"}),
        value=text,
        cases=[text],
    )
    inner = {"name": text, "description": text, "params": {"given": {"default": text}}, "root": chosen}
    sources, compile_ = [], code._compile
    with monkeypatch.context() as patch:
        patch.setattr(code, "_compile", lambda source: sources.append(source) or compile_(source))
        root = tree_of(node("subtree", tree=text, args={"given": text}), inner).build(agent(**{text: "S"}))
        assert ticks(root, 1) == "S"
        root.watch([])
        assert ticks(root, 1) == "S"
    assert calls(root.agent, "extra") == [f"extra {text}{text}"] * 2
    return sources


@pytest.mark.parametrize("text", HOSTILE, ids=ascii)
def test_no_text_of_a_tree_reaches_its_code(text, monkeypatch):
    harmless = sources_for("harmless", monkeypatch)
    assert len(harmless) == 3
    assert sources_for(text, monkeypatch) == harmless


WRAPPERS = {
    "sequence": lambda child: node("sequence", child, node("succeed")),
    "switch": lambda child: node("switch", child, value=1, cases=[1]),
    "parallel": lambda child: node("parallel", child),
    "for_each": lambda child: node("for_each", child, items=[1]),
    "timeout": lambda child: node("timeout", child, seconds=9),
}


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_tree_at_the_limit_of_depth_runs_is_watched_and_names_its_errors(wrap):
    written = spy("a")
    for _ in range(199):
        written = WRAPPERS[wrap](written)
    tree = tree_of(written)
    root, twin = tree.build(agent()), tree.build(agent())
    assert ticks(root, 1) == "R"
    twin.adopt(root)
    twin.watch(visits := [])
    twin.restore(twin.capture())
    assert (ticks(twin, 1), len(visits), twin.active_row(), twin.tip().name) == ("R", 201, 200, "spy")
    twin.agent.results = {"a": "no such result"}
    with pytest.raises(NodeError, match="spy: KeyError") as caught:
        twin.tick_once()
    assert caught.value.index == 200


def test_a_wide_tree_is_compiled_only_where_it_runs_and_alike_branches_only_once():
    branch = node("sequence", node("check", label="a"), spy("b"))
    tree = tree_of(node("selector", *[branch] * 1000, spy("c"), *[branch] * 1000))
    before = code._compile.cache_info().misses
    root, twin = tree.build(agent()), tree.build(agent(a="S"))
    assert ticks(root, 2) == "RR"
    assert code._compile.cache_info().misses - before <= 4
    twin.restore(root.capture())
    ticks(twin, 1)
    assert calls(twin.agent) == ["step a", "enter b", "step b", "exit c INVALID after 2"]
