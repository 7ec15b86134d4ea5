import py_trees
import pytest
from playing import Run, patrol, room, walk, world_of

import btstealth


def tree(name, root, **header):
    return {"name": name, "root": root, **header}


IDLE = {"type": "idle"}


def test_the_stack_of_subtrees_is_the_stack_of_orders():
    world = world_of(room(9, 3), (1, 1), (6, 1), order=patrol((1, 3), (1, 1)))
    guard = world.guards["hall"]
    world.step()
    brain, stack = guard.root.children
    assert (brain.name, [child.name for child in stack.children]) == ("classic", ["patrol", "chase"])
    assert stack is guard.orders
    assert all(isinstance(node, py_trees.behaviour.Behaviour) for node in guard.root.iterate())
    assert guard.root.tip().name == "move_to"
    assert "pursue" in py_trees.display.unicode_tree(guard.root, show_status=True)
    assert guard.active == "chase/pursue/move_to"


def test_only_the_top_order_runs_and_the_one_below_carries_on():
    world = world_of(room(9, 3), (1, 1), order=patrol((9, 1), (1, 1)))
    world.step(30)
    assert world.guards["hall"].orders.push("walk", to=(1, 3))
    run = Run(world, 8)
    assert run.changes("orders") == [["patrol", "walk"], ["patrol"]]
    assert run.tiles("walk")[-1] == (1, 3)
    assert (9, 1) in run.tiles("patrol")
    assert [event["outcome"] for event in run.events("order_ended")] == ["success"]
    assert len(run.events("order_resumed", order="patrol")) == 1


def test_a_lower_priority_is_refused_with_a_reason_unless_forced():
    world = world_of(room(12, 3), (1, 1), (8, 1))
    orders = world.guards["hall"].orders
    world.step()
    assert orders.push("walk", to=(1, 3)) is False
    (refusal,) = world.step()
    assert (refusal.kind, refusal["order"]) == ("order_refused", "walk")
    assert "outranked by chase" in refusal.reason
    assert orders.push("walk", to=(1, 3), force=True)
    world.step(3)
    assert orders.names == ["stand", "chase", "walk"]


def test_an_order_given_again_is_refreshed_in_place():
    world = world_of(room(9, 3), (1, 1))
    orders = world.guards["hall"].orders
    orders.push("walk", to=(9, 1))
    first = orders.top
    orders.push("walk", to=[9, 1])
    assert orders.top is first
    orders.push("walk", to=(9, 3))
    assert (orders.names, orders.top.args) == (["stand", "walk"], {"to": (9, 3)})


def test_a_new_alert_supersedes_older_alerts():
    world = world_of(room(9, 3), (1, 1))
    orders = world.guards["hall"].orders
    for order, args in [("return", {}), ("search", {"at": (5, 2)}), ("chase", {"target": "thief"})]:
        assert orders.push(order, **args)
        assert orders.names == ["stand", order]


def test_a_replaced_order_shows_no_tick_of_the_one_below():
    world = world_of(room(9, 3), (1, 1), order=patrol((9, 1), (1, 1)), search_time=2)
    world.step(30)
    world.guards["hall"].orders.push("search", at=(5, 3))
    run = Run(world, 10)
    assert run.changes("orders") == [["patrol", "search"], ["patrol", "return"], ["patrol"]]
    assert len(run.events("order_resumed")) == 1


def test_a_failed_order_cools_down_before_a_brain_gives_it_again():
    trees = [
        tree("flop", {"type": "fail"}, cooldown=2),
        tree("keen", {"type": "push_order", "order": "flop"}),
    ]
    run = Run(world_of(room(3, 3), (1, 1), trees=trees, brain="keen"), 5)
    assert [event["time"] for event in run.events("order_pushed", order="flop")] == pytest.approx(
        [0, 2, 4], abs=0.05
    )
    assert len(run.events("order_refused")) == 3


def test_a_suspended_orders_timers_stop():
    trees = [tree("nap", {"type": "wait", "seconds": 2}), tree("fuss", {"type": "wait", "seconds": 3})]
    world = world_of(room(3, 3), (1, 1), trees=trees)
    world.guards["hall"].orders.push("nap")
    world.step(30)
    world.guards["hall"].orders.push("fuss")
    assert Run(world, 6).events("order_ended", order="nap")[0]["time"] == pytest.approx(5, abs=0.1)


def test_an_order_expires_even_while_suspended():
    world = world_of(
        room(3, 3), (1, 1), trees=[tree("stale", IDLE), tree("fuss", {"type": "wait", "seconds": 2})]
    )
    orders = world.guards["hall"].orders
    orders.push("stale", expires_in=1)
    orders.push("fuss")
    run = Run(world, 3)
    assert run.events("order_ended", order="stale", outcome="expired")
    assert [event["order"] for event in run.events("order_resumed")] == ["stand"]


def test_a_guard_whose_last_order_ends_stands_where_it_is():
    run = Run(world_of(room(9, 1), (1, 1), order=walk((5, 1))), 6)
    assert run.changes("orders") == [["walk"], ["stand"]]
    assert set(map(tuple, run.each("pos", "stand"))) == {(5, 1)}


def test_orders_that_replace_each_other_do_not_hang_the_tick():
    trees = [tree(name, {"type": "replace_order", "order": other}) for name, other in ("ab", "ba")]
    world = world_of(room(3, 3), (1, 1), trees=trees)
    world.guards["hall"].orders.push("a")
    assert len(world.step(10)) < 100
    assert len(world.guards["hall"].orders) == 2


def test_a_branch_that_takes_over_keeps_its_destination():
    alarm = {"type": "compare", "left": "{guard.alarm}"}
    branches = [
        {"type": "sequence", "memory": False, "children": [alarm, {"type": "move_to", "to": [1, 3]}]},
        {"type": "move_to", "to": [9, 1]},
    ]
    trees = [tree("errand", {"type": "selector", "children": branches})]
    world = world_of(room(9, 3), (1, 1), trees=trees, order={"type": "errand"})
    world.step(30)
    world.guards["hall"].blackboard["alarm"] = True
    assert Run(world, 5).each("pos")[-1] == [1, 3]


@pytest.mark.parametrize(
    ("order", "args", "message"),
    [
        ("wlak", {}, "did you mean 'walk'"),
        ("walk", {}, "needs the argument 'to'"),
        ("walk", {"to": "x"}, "position"),
    ],
)
def test_a_bad_order_is_an_input_error(order, args, message):
    orders = world_of(room(3, 3), (1, 1)).guards["hall"].orders
    with pytest.raises(btstealth.InputError, match=message):
        orders.push(order, **args)
    assert orders.names == ["stand"]


def test_alerts_that_begin_together_start_over_a_few_ticks():
    world = world_of(room(70, 9))
    guards = [world.add_guard(f"guard{x}", (x, 1)) for x in range(1, 71)]
    world.step()
    for guard in guards:
        guard.orders.push("investigate", at=(guard.position[0], 9))
    started = []
    for _ in range(4):
        world.step()
        started.append(sum(guard.active != "investigate" for guard in guards))
    assert started == [20, 40, 60, 70]
