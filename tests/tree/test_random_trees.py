"""Properties that hold for any tree of the generic nodes."""

import gc
import weakref
from collections import Counter

import msgspec
import pytest
from tree.spies import agent, changing_results, random_tree

from btstealth.tree import RUNNING


@pytest.fixture(scope="module")
def trees():
    return [random_tree(seed) for seed in range(150)]


def play(root, results):
    root.agent.results = results
    root.tick_once()
    return root.status, root.active_path(), tuple(root.agent.calls)


def test_watching_changes_nothing(trees):
    for seed, tree in enumerate(trees):
        quick, watched, visits = tree.build(agent()), tree.build(agent()), []
        watched.watch(visits)
        for tick, results in enumerate(changing_results(seed, 50)):
            assert play(quick, results) == play(watched, results), (seed, tick)
            if tick % 5 == 0:
                assert quick.capture() == watched.capture(), (seed, tick)
        assert sum(visit.index == 0 for visit in visits) == 50


def test_the_form_that_large_trees_are_compiled_to_changes_nothing(trees, monkeypatch):
    usual = [tree.build(agent()) for tree in trees[:60]]
    monkeypatch.setattr("btstealth.tree.nodes.composites._MOST_UNROLLED", 1)
    monkeypatch.setattr("btstealth.tree.runtime.node._MOST_DEPTH", 2)
    monkeypatch.setattr("btstealth.tree.runtime.node._MOST_ROWS_CLEARED", 0)
    for seed, root in enumerate(usual):
        split = random_tree(seed).build(agent())
        for tick, results in enumerate(changing_results(seed, 40)):
            assert play(root, results) == play(split, results), (seed, tick)
        assert root.capture() == split.capture(), seed


@pytest.mark.parametrize("how", ["restore", "rewind", "adopt"])
def test_a_tree_taken_over_in_mid_run_carries_on_like_the_unbroken_one(trees, how):
    for seed, tree in enumerate(trees):
        unbroken, broken = tree.build(agent()), tree.build(agent())
        for tick, results in enumerate(changing_results(seed, 40)):
            if tick % 13 == seed % 13:
                broken = take_over(broken, how)
            assert play(unbroken, results) == play(broken, results), (seed, tick)
        assert unbroken.capture() == broken.capture(), seed


def take_over(old, how):
    saved = msgspec.msgpack.encode(old.capture())
    new = old if how == "rewind" else old.tree.build(old.agent)
    if how == "adopt":
        new.adopt(old)
        return new
    if how == "rewind":
        calls = list(old.agent.calls)
        for results in changing_results(0, 4):
            play(old, results)
        old.agent.calls = calls
    new.restore(msgspec.msgpack.decode(saved))
    return new


def test_each_entry_gets_exactly_one_exit(trees):
    for seed, tree in enumerate(trees):
        root = tree.build(agent())
        for tick, results in enumerate(changing_results(seed, 30)):
            play(root, results)
            if tick % 11 == 10:
                root.abort()
            hooks = Counter(call.split()[0] for call in root.agent.calls)
            spies_running = sum(part.name == "spy" and part.status is RUNNING for part in root.walk())
            assert hooks["enter"] - hooks["exit"] == spies_running, (seed, tick)
            assert all(part.parent.status is RUNNING for part in root.walk()[1:] if part.status is RUNNING)


def test_a_disposed_tree_is_freed_without_the_collector(trees):
    gc.disable()
    try:
        for seed, tree in enumerate(trees):
            root = tree.build(agent())
            if seed % 2:
                root.watch([])
            for results in changing_results(seed, 10):
                play(root, results)
            alive = [weakref.ref(part) for part in root.walk()]
            root.dispose()
            del root
            assert not [part() for part in alive if part()], seed
    finally:
        gc.enable()
