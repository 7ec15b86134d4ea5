"""Values and running trees as plain data."""

import collections
import dataclasses
import enum
import sys
import threading

import msgspec
import numpy as np
import pytest
from tree.spies import agent, node, spy, ticks, tree_of

from btstealth.errors import InputError
from btstealth.tree import RUNNING, Key, Leaf, from_plain, one_graph, to_plain

Pair = collections.namedtuple("Pair", "x y")


class Mood(enum.IntEnum):
    CALM = 1


@dataclasses.dataclass(frozen=True, slots=True)
class Clue:
    at: tuple


VALUES = [
    *(None, True, 2**70, -(2**63), 0.1, float("inf"), "text", b"\0", RUNNING, Mood.CALM),
    *((1, [2, (3,)]), {1, 2}, frozenset({(1, 2)}), {(1, 2): "a", 3: None}, {"$": "tuple", "value": [1]}),
    *(collections.deque([1], maxlen=3), Pair(1, 2), Clue((1, 2))),
    *(np.float64(1.5), np.int8(3), np.True_, np.arange(6, dtype="f4").reshape(2, 3), np.zeros((0, 2))),
]


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_values_come_back_as_they_were(value):
    back = from_plain(msgspec.msgpack.decode(msgspec.msgpack.encode(to_plain(value))))
    assert (type(back), repr(back)) == (type(value), repr(value))


@pytest.mark.parametrize(
    "data",
    [
        {"$": "tuple"},
        {"$": "set", "value": [[1]]},
        {"$": "enum", "of": "this:s", "value": 1},
        {"$": "enum", "of": "builtins:print", "value": 1},
        {"$": "dataclass", "of": "builtins:dict", "value": {}},
        {"$": "numpy", "value": ["a"], "dtype": "U100000000", "shape": None},
    ],
)
def test_damaged_values_are_refused_and_nothing_is_imported(data):
    with pytest.raises(InputError):
        from_plain(data)
    assert "this" not in sys.modules


class Locker(Leaf):
    def step(self, guard):
        self.lock = threading.Lock()
        return RUNNING


def test_state_that_cannot_be_saved_names_its_node_and_attribute():
    root = tree_of(node("sequence", node("locker"), name="work"), Locker).build(agent())
    root.tick_once()
    with pytest.raises(
        InputError, match="guard 'ada', node main/work/locker, attribute 'lock': a lock cannot"
    ):
        root.capture()


def test_a_key_that_cannot_be_saved_is_named():
    root = tree_of(spy("a")).build(agent())
    root.write("loop", loop := [])
    loop.append(loop)
    with pytest.raises(InputError, match=r"attribute '\{loop\}': a value that contains itself"):
        root.capture()


def test_state_is_not_restored_into_another_tree():
    root = tree_of(spy("a")).build(agent())
    ticks(root, 1)
    with pytest.raises(InputError, match="has changed since"):
        tree_of(node("idle")).build(agent()).restore(root.capture())
    with pytest.raises(InputError, match="damaged"):
        root.restore(root.capture() | {"nodes": [[9, "RUNNING", None, "", {}]]})


def test_a_leaf_cannot_keep_state_where_a_save_would_miss_it():
    with pytest.raises(TypeError, match="cannot have __slots__"):
        type("Slotted", (Leaf,), {"__slots__": ("count",)})


def test_a_watched_tree_is_still_watched_after_a_rewind():
    root = tree_of(spy("a")).build(agent())
    root.watch(visits := [])
    ticks(root, 1)
    root.restore(root.capture())
    ticks(root, 1)
    assert [(visit.index, visit.entered) for visit in visits] == [
        (0, True),
        (1, True),
        (0, False),
        (1, False),
    ]


@pytest.mark.parametrize(
    "make", [list, dict, set, collections.deque, collections.Counter, lambda: np.zeros(2)]
)
def test_an_object_met_twice_comes_back_as_one_in_whatever_order(make):
    shared, alike = make(), make()
    with one_graph():
        saved = [to_plain(value) for value in (shared, {"held": (shared,)}, alike)]
    with one_graph():
        alike, holder, shared = (from_plain(plain) for plain in reversed(saved))
    assert holder["held"][0] is shared
    assert alike is not shared
    assert type(from_plain(saved[0])) is type(make())


def test_a_list_in_a_blackboard_and_in_a_leaf_is_restored_as_one():
    class Sharing(Leaf):
        into: Key = "bag"

        def enter(self, guard):
            self.bag = []
            self.write(self.into, self.bag)

        def step(self, guard):
            self.bag.append(1)
            return RUNNING

    tree = tree_of(node("sharing"), Sharing)
    root, twin = tree.build(agent()), tree.build(agent())
    ticks(root, 1)
    twin.restore(msgspec.msgpack.decode(msgspec.msgpack.encode(root.capture())))
    ticks(twin, 1)
    assert (root.blackboard["bag"], twin.blackboard["bag"]) == ([1], [1, 1])
