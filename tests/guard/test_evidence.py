"""Bodies, doors left open and what the game leaves lying about."""

from hunters import hunter_world
from playing import Run, patrol, room

import btstealth


def test_a_body_is_found_by_sight_and_dealt_with_once():
    world = hunter_world(
        "#.......#\n#######.#\n#.......#", (1, 0), order=patrol((7, 0), (1, 2)), search_time=3
    )
    world.add_guard("second", (2, 0), order=patrol((7, 0), (2, 2)), search_time=3)
    victim = world.add_guard("victim", (4, 2))
    world.knock_out("victim", revivable=False)
    run = Run(world, 60)
    (found,) = run.events("evidence_found")
    assert (found["what"], found["victim"]) == ("a body", "victim")
    assert found["time"] > 3
    assert len(run.events("order_pushed", order="search")) == 1
    assert (victim.position, victim.orders.top.name) == ((4, 2), "unconscious")


def test_a_knocked_out_guard_senses_nothing_until_revived():
    world = hunter_world(room(9, 1), (1, 1), (4, 1))
    world.knock_out("hall")
    world.noise((2, 1), 9)
    assert {event.kind for event in world.step(90)} == {"order_pushed"}
    world.revive("hall")
    assert Run(world, 3).events("caught")


def test_a_door_that_should_be_shut_is_shut_again_but_one_a_guard_opened_is_no_evidence():
    world = hunter_world("#...+....+..#", (1, 0), order=patrol((7, 0), (1, 0)))
    world.open((9, 0))
    run = Run(world, 40)
    assert [event["at"] for event in run.events("evidence_found")] == [[9, 0]]
    assert world.level.doors[9, 0] == btstealth.Door.SHUT


def test_evidence_that_its_finder_was_called_away_from_is_found_again():
    world = hunter_world(room(12, 1), (1, 1))
    world.add_evidence((8, 1), "blood")
    world.step(10)
    world.guards["hall"].orders.push("search", at=(1, 1), expires_in=1)
    assert len(Run(world, 30).events("evidence_found", what="blood")) == 1
    assert not world.evidence


def test_a_door_is_shut_once_its_doorway_clears():
    world = hunter_world("#...+....#\n#...#....#", (1, 0))
    world.open((4, 0))
    guard = world.guards["hall"]
    Run(world, 9, until=lambda _: guard.active.endswith("step out") and guard.position[0] < 3.35)
    world.add_guard("loiterer", (4.2, 0), brain="classic")
    assert not Run(world, 2).events("door_closed")
    assert world.is_occupied((4, 0))
    world.remove("loiterer")
    assert Run(world, 1).events("door_closed")


def test_evidence_that_the_player_clears_away_is_never_found():
    world = hunter_world(room(12, 1), (1, 1), order=patrol((12, 1)))
    world.add_evidence((12.2, 1), "blood")
    assert [evidence.what for evidence in world.evidence] == ["blood"]
    world.remove_evidence((12, 1))
    assert not Run(world, 8).events("evidence_found")


def test_a_body_interrupts_lesser_evidence_but_not_another_body():
    world = hunter_world(room(12, 3), (1, 2))
    world.add_evidence((5, 2), "blood")
    for name, y in [("first", 1), ("second", 3)]:
        world.add_guard(name, (11, y))
        world.knock_out(name)
    found = Run(world, 5).events("evidence_found")
    assert [event["what"] for event in found] == ["blood", "a body"]


def test_a_door_is_not_shut_on_a_body():
    world = hunter_world("#...+....#", (1, 0), search_time=0)
    world.open((4, 0))
    world.add_guard("victim", (4.2, 0))
    world.knock_out("victim")
    run = Run(world, 25)
    assert len(run.events("evidence_found")) == 2
    assert not run.events("door_closed")


def test_a_noise_does_not_pull_a_hunter_off_a_body():
    world = hunter_world(room(12, 3), (1, 2))
    world.add_guard("victim", (8, 2))
    world.knock_out("victim")
    world.step(5)
    world.noise((1, 1), 9)
    assert not Run(world, 2).events("order_pushed", order="investigate")


def test_each_of_several_things_in_one_place_is_found():
    world = hunter_world("." * 9, (0, 0))
    for what in ("blood", "a glove", "blood"):
        world.add_evidence((5, 0), what)
    assert sorted(it["what"] for it in Run(world, 20).events("evidence_found")) == [
        "a glove",
        "blood",
        "blood",
    ]
    assert not world.evidence


def test_a_body_in_a_hiding_place_is_found_only_by_opening_it():
    look_in = {"name": "look_in", "root": {"type": "open_hiding_place", "at": [1, 0]}}
    world = hunter_world(".H", (0, 0), trees=[look_in])
    world.add_guard("victim", (1, 0))
    world.knock_out("victim")
    assert not Run(world, 5).events("evidence_found")
    world.guards["hall"].orders.push("look_in")
    assert Run(world, 1).events("evidence_found", victim="victim")
