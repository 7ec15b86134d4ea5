"""Whatever a game calls, in whatever order and with whatever arguments, it keeps a world that it can use."""

import contextlib
import inspect
import math
import random

import numpy as np
import pytest
from testing.games import busy_world, hall, meddle

import btstealth
from btstealth import InputError

BAD = [
    None,
    "x",
    "\ud800",
    -1,
    math.nan,
    math.inf,
    10**400,
    (1,),
    ("a", "b"),
    (math.nan, 1),
    {},
    object(),
    np.zeros((2, 2)),
]
GOOD = {
    **dict.fromkeys(["at", "spot", "to"], (2, 1)),
    **{"name": "hall", "door": (6, 1), "kind": "scent", "order": "return", "target": "thief"},
    **{"first": "guards", "second": "staff", "tiles": [(1, 1)], "callback": print, "on": True},
    **dict.fromkeys(["what", "text", "message", "cause"], "words"),
    **dict.fromkeys(["radius", "dt", "seconds", "blend", "angle"], 1),
    **{
        "command": {"kind": "pop", "name": "hall"},
        "event": btstealth.events.Logged(reason="r"),
        "path": "file",
    },
}
METHODS = {
    "world": [name for name in dir(btstealth.World) if name[0] != "_" and name != "record"],
    "guard": "can_see clarity distance_to cone circle drawn_at drawn_facing move_to face say log because".split(),  # noqa: E501, SIM905
    "orders": ["push"],
    "thief": ["place", "drawn_at"],
}


def parts_of(world):
    guard = world.guards["hall"]
    return {"world": world, "guard": guard, "orders": guard.orders, "thief": world.intruders["thief"]}


def bad_calls(owner):
    """For each argument of each method, and each attribute that can be set: a call that takes its value."""
    kind = type(parts_of(hall())[owner])
    for name in METHODS[owner]:
        if inspect.isfunction(method := getattr(kind, name)):
            named = [
                it
                for it in list(inspect.signature(method).parameters.values())[1:]
                if it.kind != it.VAR_KEYWORD
            ]
            for target in named:

                def call(part, value, name=name, named=named, target=target):
                    given = {it: GOOD[it.name] for it in named if it.default is it.empty} | {target: value}
                    by_place = [given.pop(it) for it in named if it.kind == it.POSITIONAL_ONLY]
                    getattr(part, name)(*by_place, **{it.name: value for it, value in given.items()})

                yield f"{name}({target.name})", call
    for name, attribute in inspect.getmembers(kind, lambda it: isinstance(it, property)):
        if attribute.fset and owner != "orders":
            yield name, lambda part, value, name=name: setattr(part, name, value)


@pytest.mark.parametrize("owner", METHODS)
def test_a_bad_argument_is_an_input_error_or_does_no_harm(owner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start, refused = hall(), 0
    for label, call in bad_calls(owner):
        world = start.fork()
        part = parts_of(world)[owner]
        for value in BAD:
            try:
                call(part, value)
            except InputError:
                refused += 1
            except Exception as error:
                pytest.fail(f"{label} with {value!r:.40} raised {error!r:.200}")
        assert world.fork().step(3) == world.step(3), label
    assert refused > 10


@pytest.mark.parametrize(
    ("owner", "name", "message"),
    [
        ("thief", "visibilty", "did you mean 'visibility'"),
        ("guard", "facng", "did you mean 'facing'"),
        ("guard", "squad", "cannot be set"),
        ("guard", "view_range", "tune_guard"),
        ("world", "max_catchup", "did you mean 'max_catch_up'"),
        ("world", "tick", "cannot be set"),
    ],
)
def test_setting_an_attribute_that_would_do_nothing_is_refused(owner, name, message):
    with pytest.raises(InputError, match=message):
        setattr(parts_of(hall())[owner], name, 1)


def test_a_word_that_is_not_among_the_choices_is_refused_with_the_choices():
    with pytest.raises(
        btstealth.InputError, match="difficulty: 'HARD' is not one of forgiving, easy, normal"
    ):
        btstealth.load("post", difficulty="HARD")


def test_load_takes_a_level_and_an_added_guard_has_the_world_s_difficulty():
    world = btstealth.load(hall().level.copy(), difficulty="easy").fork()
    assert world.add_guard("a", (1, 1)).profile.difficulty == "easy"
    assert world.add_guard("b", (3, 1), difficulty="normal").profile.difficulty == "normal"


def use_a_stale_handle(guard, thief, dice):
    calls = [
        *(lambda name=name, value=value: setattr(guard, name, value) for name, value in STALE.items()),
        lambda: guard.orders.push("return"),
        guard.orders.pop,
        lambda: guard.move_to((2, 2)),
        lambda: guard.say("Boo"),
        lambda: guard.in_view,
        lambda: setattr(thief, "position", (3, 3)),
        lambda: setattr(thief, "faction", "staff"),
        thief.release,
    ]
    with pytest.raises(InputError, match="removed"):
        dice.choice(calls)()


STALE = {"position": (2, 2), "facing": 10, "driven": True}


@pytest.mark.parametrize(("seed", "movement"), [(0, "free"), (1, "free"), (2, "grid4"), (3, "grid8")])
def test_no_order_of_calls_and_subscriptions_spoils_a_save_or_a_recording(seed, movement, tmp_path):
    world, dice, path = busy_world(seed, movement), random.Random(seed), tmp_path / "run.rec"
    gone = world.add_guard("gone", world.level.nearest_walkable((9, 9))), world.add_intruder("ghost", (1, 1))
    world.step()
    world.remove("gone"), world.remove("ghost")
    recorders, saves = [], []

    def act(*_):
        meddle(world, dice)
        guard = dice.choice(list(world.guards.values()))
        if dice.random() < 0.05:
            use_a_stale_handle(*gone, dice)
        elif dice.random() < 0.02:
            dice.choice([lambda: guard.move_to((2, 2)), lambda: guard.face(45)])()
        elif dice.random() < 0.06:
            saves.append(world.to_bytes())

    steps = [
        lambda: world.on_tick(act),
        lambda: world.on(btstealth.Event, act),
        lambda: setattr(world.level, "on_change", lambda change: world.noise((3, 3), 4)),
        lambda: recorders.append(world.record(path)),
        lambda: (undo := world.on_tick(list), undo(), undo()),
    ]
    for step in dice.sample(steps, len(steps)):
        step()
        with contextlib.suppress(InputError):
            world.step(60)
    recorders[0].close()
    btstealth.Recording(path).verify()
    assert saves
    for save in saves[:4]:
        btstealth.restore(save).step(5)


def test_a_list_that_guards_and_a_squad_share_is_restored_as_one():
    world = hall()
    other = world.add_guard("other", (3, 2))
    other.blackboard["todo"] = other.squad_blackboard["todo"] = world.guards["hall"].blackboard["same"] = [1]
    for twin in (world.fork(), btstealth.restore(world.to_bytes())):
        hall_guard, other = twin.guards.values()
        assert other.blackboard["todo"] is other.squad_blackboard["todo"] is hall_guard.blackboard["same"]
