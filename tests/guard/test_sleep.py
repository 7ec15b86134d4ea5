"""Guards whose trees would only repeat themselves are passed over, and nothing shows it but the cost."""

import math
import random
from unittest import mock

import pytest
from generated_levels import caves, offices
from manhunt import manhunt
from playing import patrol, room, world_of
from soak import Game

import btstealth
from btstealth.guard.nodes.moving import MoveTo
from btstealth.guard.orders import OrderStack
from btstealth.testing import Play


def fiddle(world, rng):
    """What a game can do to one guard, beyond what the soak's meddler does."""
    guard, spot = rng.choice(list(world.guards.values())), (rng.uniform(1, 18), rng.uniform(1, 18))
    tile, top = world.level.nearest_walkable(spot), guard.orders.top
    deeds = [
        lambda: setattr(guard, "position", tile),
        lambda: setattr(guard, "facing", 45),
        lambda: setattr(guard, "driven", not guard.driven),
        lambda: guard.face(200),
        lambda: guard.move_to(tile),
        lambda: guard.orders.pop(),
        lambda: guard.orders.push("stand", at=tile, expires_in=2),
        lambda: guard.orders.push(top.name, expires_in=0.5, **top.args),
        lambda: top.name == "stand" and top.set_args({"at": top.args["at"], "facing": 10}),
        lambda: world.tune_guard(guard.name, walk_speed=3),
        lambda: world.add_evidence(tile, "blood"),
    ]
    rng.choice(deeds)()


@pytest.mark.parametrize("seed", range(6))
def test_a_run_is_the_same_as_if_every_guard_were_ticked_in_full(seed):
    level, twins = (offices, caves)[seed % 2](seed, 24, 24), []
    for _ in range(2):
        world = btstealth.World(level.copy(), seed=seed, tick_rate=(30, 10, 60)[seed % 3])
        twins.append((world, Game(world, seed), random.Random(seed)))
    (quick, *_), (watched, *_) = twins
    rests = 0
    for tick in range(1000):
        for world, meddler, rng in twins:
            if rng.random() < 1 / 150:
                meddler.meddle()
            if rng.random() < 1 / 20:
                fiddle(world, rng)
        for guard in watched.guards.values():
            guard.context.wake()
        assert quick.step() == watched.step()
        assert tick % 4 or quick.state() == watched.state()
        rests += sum(guard.context.rests_until > quick.time for guard in quick.guards.values())
        if tick % 97 == 0:
            assert quick.to_bytes() == watched.to_bytes()
    assert rests > 1000


@pytest.mark.parametrize("detail", ["nodes", "positions"])
def test_a_snapshot_is_the_same_as_if_every_guard_were_ticked_in_full(detail):
    texts, rests = [], []
    for lets_rest in (True, False):
        world = btstealth.World(offices(3, 24, 24))
        meddler, play = Game(world, 3), Play(world, detail=detail)
        for tick in range(900):
            if tick % 100 == 99:
                meddler.meddle()
            for guard in () if lets_rest else world.guards.values():
                guard.context.wake()
            world.step()
            rests += [guard for guard in world.guards.values() if lets_rest and guard.locomotion.holding]
        texts.append(play.text())
    assert texts[0] == texts[1]
    assert len(rests) > 3000


@pytest.mark.parametrize("brain", ["simple", "classic", "hunter"])
@pytest.mark.parametrize("order", [None, patrol((20, 1), (1, 1))])
def test_an_undisturbed_guard_is_seldom_ticked(brain, order):
    world = world_of(room(20, 3), (1, 1), brain=brain, order=order)
    with mock.patch.object(OrderStack, "run", autospec=True, side_effect=OrderStack.run) as run:
        world.step(900)
    assert 0 < run.call_count < 45


def test_an_order_from_another_guard_s_node_is_taken_up_in_the_same_tick():
    @btstealth.action
    def send_mate(guard):
        world.guards["mate"].orders.push("walk", to=(20, 3))
        return btstealth.Status.SUCCESS

    world = world_of(room(20, 3), (1, 1), trees=[btstealth.define_tree("send", send_mate())])
    mate = world.add_guard("mate", (1, 3))
    world.step(10)
    world.guards["hall"].orders.push("send")
    world.step()
    assert mate.position[0] > 1


def test_a_user_s_version_of_a_bundled_leaf_is_called_every_tick():
    class Stomp(MoveTo):
        def step(self, guard):
            guard.blackboard["steps"] = guard.blackboard.get("steps", 0) + 1
            return super().step(guard)

    march = btstealth.define_tree("march", Stomp(to=(20, 1)))
    world = world_of(room(20, 3), (1, 1), trees=[march], order={"type": "march"})
    world.step(100)
    assert world.guards["hall"].blackboard["steps"] == 100


ALARMS = {
    "guard": (
        lambda guard, game: guard.blackboard.get("alarm"),
        lambda guard, game: guard.blackboard.update(alarm=1),
    ),
    "squad": (
        lambda guard, game: guard.squad_blackboard.get("alarm"),
        lambda guard, game: game["board"].update(alarm=1),
    ),
    "game": (lambda guard, game: game.get("alarm"), lambda guard, game: (game.update(alarm=1), guard.wake())),
}


@pytest.mark.parametrize("restored", [False, True])
@pytest.mark.parametrize("where", ALARMS)
def test_a_game_s_own_nodes_let_a_guard_sleep_until_what_they_read_changes(where, restored):
    (read, sound), game, asked = ALARMS[where], {}, []

    @btstealth.condition(stands_for=math.inf)
    def alarm_is_on(guard):
        asked.append(guard.now)
        return bool(read(guard, game))

    @btstealth.action(stands_for=math.inf)
    def march(guard):
        return guard.move_to((40, 1))

    brain = btstealth.define_tree(
        "own", btstealth.nodes.sequence(alarm_is_on(), btstealth.nodes.push_order("return"))
    )
    trees = [brain, btstealth.define_tree("away", march())]
    world = world_of(room(40, 3), (1, 1), trees=trees, brain="own", order={"type": "away"})
    world = world.fork() if restored else world
    guard = world.guards["hall"]
    game["board"] = guard.squad_blackboard
    world.step(90)
    assert len(asked) < 8
    assert guard.position[0] > 4
    sound(guard, game)
    world.step()
    assert guard.orders.top.name == "return"


def test_a_squad_s_blackboard_wakes_only_those_who_read_it():
    world = world_of(room(20, 3), (1, 1))
    board = world.guards["hall"].squad_blackboard
    with mock.patch.object(OrderStack, "run", autospec=True, side_effect=OrderStack.run) as run:
        for board["time"] in range(100):
            world.step()
    assert run.call_count < 8


def test_hunters_sleep_between_thoughts_and_the_hunt_is_the_same():
    quick, watched = manhunt(4), manhunt(4)
    hunting = resting = 0
    for tick in range(300):
        for guard in watched.guards.values():
            guard.wake()
        quick.step(), watched.step()
        hunters = [guard for guard in quick.guards.values() if guard.orders.top.name == "hunt"]
        hunting += len(hunters)
        resting += sum(guard.locomotion.holding for guard in hunters)
        if tick % 50 == 49:
            assert quick.state() == watched.state()
    assert quick.to_bytes() == watched.to_bytes()
    assert resting > hunting / 2 > 2000


@pytest.mark.parametrize(
    "response",
    [
        {"type": "push_order", "order": "walk", "args": {"to": [9, 3]}},
        {"type": "keep_facing", "angle": 90},
        {"type": "move_to", "to": [3, 3]},
        {"type": "stay_wary", "seconds": 2},
        {"type": "end_order"},
    ],
)
def test_an_order_sleeps_on_while_the_brain_asks_a_condition_every_tick(response):
    asked = []

    @btstealth.condition
    def bell_rings(guard) -> bool:
        asked.append(guard.now)
        return 200 < guard.clock.tick % 300 < 215

    brain = {
        "name": "own",
        "root": {"type": "sequence", "memory": False, "children": [{"type": "bell_rings"}, response]},
    }
    quick, watched = (
        world_of(room(20, 3), (1, 1), brain="own", trees=[brain, bell_rings], order=patrol((20, 1), (1, 1)))
        for _ in range(2)
    )
    resting = 0
    for _ in range(900):
        watched.guards["hall"].wake()
        quick.step(), watched.step()
        assert quick.state() == watched.state()
        resting += quick.guards["hall"].locomotion.holding
    assert quick.to_bytes() == watched.to_bytes()
    assert len(asked) == 2 * 900
    assert resting > 700


def test_peace_ends_a_sleeping_hunter_s_hunt_at_once():
    world = world_of(room(40, 9), (1, 1), (39, 9), brain="hunter")
    world.report("thief", (30, 5))
    guard = world.guards["hall"]
    while not (guard.orders.top.name == "hunt" and guard.context.rests_until > world.time + 0.1):
        world.step()
        assert world.time < 5
    world.set_hostile("guards", "intruders", False)
    world.step()
    assert guard.orders.top.name == "return"


def test_an_alarm_wakes_everyone_whom_it_puts_on_alert():
    brain = {"name": "deaf", "root": {"type": "fail"}}
    alarmed = {"type": "sequence", "children": [{"type": "alert_is"}, {"type": "keep_facing", "angle": 90}]}
    order = {"name": "attend", "root": {"type": "selector", "children": [alarmed, {"type": "idle"}]}}
    world = world_of(room(40, 9), None, (39, 9), trees=[brain, order])
    for x in range(1, 31):
        world.add_guard(f"guard{x}", (x, 1), brain="deaf", order={"type": "attend"})
    world.step(5)
    world.report("thief", (39, 9))
    world.step()
    assert {guard.active for guard in world.guards.values()} == {"attend/keep_facing"}
