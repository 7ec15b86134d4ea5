import pytest
from btstealth.debugger import opening
from btstealth.debugger.model.hearing import explain_hearing

import btstealth
from btstealth.perception.hearing import Sound

CAST = {
    "near": ((3, 1), {}, "Heard a coin at (1, 1), 0.30 s ago: at 75% loudness."),
    "second": ((5, 1), {}, "at 50% loudness, and left it to near."),
    "plain": ((4, 2), {"brain": "classic"}, "but the brain classic took no note of it."),
    "far": (
        (14, 1),
        {},
        "Did not hear a coin at (1, 1), 0.30 s ago: 13.0 tiles away, and it hears that within 8.",
    ),
    "walled": ((1, 4), {"brain": "classic"}, "3.0 tiles away, but what is in the way makes it as far as 9.0"),
    "deaf": ((2, 2), {"hearing": 0}, "it is deaf."),
    "down": ((3, 4), {}, "down was knocked out."),
}


def cellar():
    world = btstealth.World(btstealth.Level.from_array([[0] * 16] * 3 + [[1] * 16, [0] * 16], wall=1))
    for name, (at, fields, _) in CAST.items():
        world.add_guard(name, at, **{"brain": "hunter"} | fields)
    world.knock_out("down")
    return world


@pytest.mark.parametrize("recorded", [False, True])
def test_a_click_on_a_noise_says_why_each_guard_did_or_did_not_hear_it(debug, recorded):
    world = cellar()
    world.step(29)
    if recorded:
        with world.record("run.rec"):
            world.noise((1, 1), 8, "a coin")
            world.step(20)
    else:
        world.noise((1, 1), 8, "a coin")
    user = debug("run.rec" if recorded else opening.open_world(world))
    user.go_to(1.3)
    user.click("noise/0")
    for name, (_, _, answer) in CAST.items():
        user.session.select(name)
        user.look()
        assert answer in user.text("inspector")


def test_a_noise_that_is_only_just_made_has_no_answer_until_it_arrives(debug):
    user = debug(opening.open_world(cellar()))
    user.click("noise", (8, 1), "tab/Senses")
    assert "Step on to learn whether it hears a noise at (8, 1)." in user.text("inspector")
    user.press("Right", "Right", "Right")
    assert "Heard a noise at (8, 1)" in user.text("inspector")


def test_a_noise_that_louder_ones_crowd_out_is_said_to_be(debug):
    world = btstealth.World(btstealth.Level.from_array([[0] * 16] * 3, wall=1))
    world.add_guard("hall", (1, 1))
    world.noise((8, 1), 8, "a pin")
    for number in range(12):
        world.noise((2, 1), 8, f"gong {number}")
    run = opening.open_world(world).session.run
    verdict = explain_hearing(run, "hall", 1, Sound((8, 1), 8, "a pin"))
    assert not verdict.heard
    assert "listening to gong" in verdict.cause
