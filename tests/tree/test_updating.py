"""Old saves with today's trees, and a game's names beside the bundled ones."""

from pathlib import Path

import pytest
from playing import room, world_of
from tree.spies import node

import btstealth
from btstealth import RUNNING, SUCCESS, InputError, Leaf, action, condition, define_tree, nodes
from btstealth.guard.library import guard_library

SAMPLES = Path(__file__).parents[1] / "released" / "samples"


def saved(*trees, order="job"):
    world = world_of(room(20, 3), (1, 1), trees=trees, order={"type": order})
    world.step(3)
    return world.to_bytes()


def updated(save, *trees):
    """The guard's blackboard a tick on, once the world has shown that it can be saved again."""
    world = btstealth.restore(save, trees=trees, update_trees=True)
    world = btstealth.restore(world.to_bytes(), trees=trees)
    world.step()
    return world.guards["hall"].blackboard


class Count(Leaf):
    by: int = 1

    def enter(self, guard):
        self.count = 0

    def step(self, guard):
        guard.blackboard["count"] = self.count = self.count + self.by
        return RUNNING


def job(*steps):
    return {"name": "job", "root": node("sequence", node("increment", key="guard.starts"), *steps)}


def test_an_edited_tree_is_taken_up_and_an_unchanged_leaf_carries_on():
    save = saved(Count, job(node("count")))
    assert updated(save, Count, job(node("idle"), node("count"))) == {"starts": 1, "count": 4}
    assert updated(save, Count, job(node("count", by=10))) == {"starts": 1, "count": 10}
    assert updated(save, Count) == {"starts": 1, "count": 4}


def test_a_leaf_that_has_gained_state_or_changed_its_fields_starts_afresh():
    def gained(self, guard):
        self.set_up()

    def set_up(self):
        self.count, self.more = 100, []

    save = saved(Count, job(node("count", by=2)))
    with_state = type("Count", (Count,), {"enter": gained, "set_up": set_up})
    assert updated(save, with_state, job(node("count", by=2))) == {"starts": 1, "count": 102}
    retyped = type(
        "Count",
        (Leaf,),
        {"__annotations__": {"pace": int}, "by": 7, "enter": Count.enter, "step": Count.step},
    )
    with pytest.raises(InputError, match="no field 'by'"):
        btstealth.restore(save, trees=[retyped])
    assert updated(save, retyped, job(node("count", pace=1))) == {"starts": 1, "count": 7}


def remember_goal(leaf):
    leaf.goal = 9


class Phased(Count):
    def step(self, guard):
        if self.count == 0:
            self.goal = 9
        return super().step(guard) if self.goal else SUCCESS


class Helped(Count):
    def enter(self, guard):
        super().enter(guard)
        remember_goal(self)

    def step(self, guard):
        return super().step(guard) if all(self.goal > it for it in (1, 2)) else SUCCESS


class Late(Count):
    def step(self, guard):
        if self.count == 50:
            self.goal = 9
        return super().step(guard)


@pytest.mark.parametrize("later", [Phased, Helped])
def test_a_leaf_starts_afresh_wherever_it_sets_the_state_that_it_has_gained(later):
    assert updated(saved(Count, job(node("count"))), type("Count", (later,), {})) == {"starts": 1, "count": 1}


def test_an_unchanged_leaf_carries_on_though_it_has_yet_to_set_some_of_its_state():
    assert updated(saved(Late, job(node("late"))), Late) == {"starts": 1, "count": 4}


def test_a_saved_tree_that_no_longer_checks_is_dropped_unless_a_guard_runs_it():
    rest = {"name": "rest", "root": node("idle")}
    caller = {"name": "caller", "root": node("subtree", tree="job")}
    assert updated(saved(Count, job(node("count")), rest, caller, order="rest")) == {}
    with pytest.raises(InputError, match=r"left out the saved tree 'job': .*unknown node 'count'"):
        updated(saved(Count, job(node("count"))))


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_python_tree_may_change_shape(is_saved):
    first = nodes.succeed() if is_saved else condition(lambda guard: True)()
    save = saved(define_tree("job", nodes.sequence(first, Count())))
    today = define_tree("job", nodes.sequence(nodes.succeed(), first, Count()))
    assert updated(save, today) == {"count": 4 if is_saved else 1}


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.save")), ids=lambda file: file.stem)
def test_a_save_of_version_0_1_moves_to_todays_trees(file):
    then, now = (btstealth.restore(file, [SAMPLES / "sentry_nodes.py"], it) for it in (False, True))
    assert now.library.tree("hunter").to_json() == guard_library().tree("hunter").to_json()
    assert then.library.trees.keys() <= now.library.trees.keys()
    assert [it.orders.names for it in now.guards.values()] == [it.orders.names for it in then.guards.values()]
    now.step(60)


def orders_on_sight(*trees):
    world = world_of(room(20, 3), (1, 1), trees=trees, brain="classic")
    world.add_intruder("thief", (8, 1))
    world.step(2)
    world = btstealth.restore(world.to_bytes(), trees=trees)
    world.step(2)
    return world.guards["hall"]


def test_bundled_trees_use_the_games_version_of_a_name_only_where_it_fits():
    @action
    def say(guard, volume: int):
        guard.blackboard["volume"] = volume
        return SUCCESS

    assert orders_on_sight(say).active == "chase/pursue/move_to"
    unrelated = {"name": "chase", "priority": 50, "root": node("say", volume=3)}
    guard = orders_on_sight(say, unrelated)
    assert guard.active == "btstealth.chase/pursue/move_to"
    assert any(
        "keeps the bundled tree 'chase'" in it.cause for it in guard_library([say, unrelated]).warnings
    )
    # It suits the classic brain, though not the others, which also say what to do when the target is lost.
    meant = unrelated | {"params": {"target": {"type": "string"}}}
    assert orders_on_sight(say, meant).blackboard == {"volume": 3}
    with pytest.raises(InputError, match="say has no field 'text'"):
        guard_library([say, {"name": "mine", "root": node("say", text="hello")}])


@pytest.mark.parametrize("third", range(3))
def test_every_bundled_name_can_be_the_games_own(third):
    def own_node(name):
        def mine(guard, unheard_of: int): ...

        mine.__name__ = name
        return action(mine)

    bundled = guard_library()
    own_nodes = list(map(own_node, list(bundled.nodes)[third::3]))
    names = list(bundled.trees)[third::3]
    trees = [{"name": it, "params": {"odd": {}}, "root": own_nodes[0](1)} for it in names]
    library = guard_library([*own_nodes, *trees])
    for name, tree in library.trees.items():
        if name not in names:
            assert tree.program.shape == bundled.tree(name.removeprefix("btstealth.")).program.shape


def test_a_python_tree_keeps_its_own_node_of_a_bundled_name_through_a_save():
    own = define_tree("job", type("Watch", (Count,), {})())
    world = btstealth.restore(saved(own), trees=[own])
    world.step()
    assert world.guards["hall"].blackboard == {"count": 4}


def test_a_bundled_tree_is_shared_only_while_its_names_mean_the_same():
    @condition
    def hunt_is_on(guard, target: str):
        return False

    bundled, library = guard_library().trees, guard_library([hunt_is_on]).trees
    assert library["stand"] is bundled["stand"]
    assert library["hunt"].node_types["hunt_is_on"] is hunt_is_on.node_type
    assert library["sound_alarm"] is not bundled["sound_alarm"], "it pushes the hunt"
    own = guard_library([{"name": "stand", "root": node("idle")}])
    assert own.tree("stand").root.name == "idle"
