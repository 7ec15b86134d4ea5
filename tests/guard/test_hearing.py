"""How far noises carry, and who goes to look."""

import math

import pytest
from hunters import STATUE, hunter_world
from playing import Run, room


def test_a_noise_is_heard_less_through_an_open_door_a_shut_door_and_a_wall():
    def loudness(between):
        world = hunter_world(f"#..{between}..#", (1, 0))
        world.noise((5, 0), 12)
        return Run(world, 1).events("heard")[0]["loudness"]

    assert loudness(".") == loudness("/") > loudness("+") > loudness("#") > 0


def test_sound_goes_round_corners_and_fades_with_the_way_it_travels():
    grid = "\n".join(["#.........#", *["#########.#"] * 3, "#.........#"])
    for spot, heard in [((8, 0), True), ((1, 0), False)]:
        world = hunter_world(grid, (spot[0], 4))
        world.noise(spot, 8)
        assert bool(Run(world, 1).events("heard")) is heard


@pytest.mark.parametrize(
    ("gait", "hearing", "heard"), [("run", 1, True), ("walk", 1, False), ("run", 0, False)]
)
def test_running_is_noisy_and_walking_is_not(gait, hearing, heard):
    world = hunter_world(room(12, 5), (6, 4), facing=90, hearing=hearing)
    world.add_intruder("thief", (1, 1), script=[{gait: (12, 1)}])
    assert bool(Run(world, 2).events("heard")) is heard


@pytest.mark.parametrize("frame_rate", [20, 30, 144])
def test_a_player_moved_by_the_game_is_as_noisy_at_any_frame_rate(frame_rate):
    for speed, heard in [(2, False), (4.8, True)]:
        world, events = hunter_world(room(12, 5), (6, 4), (1, 1), facing=90), []
        for frame in range(2 * frame_rate):
            world.intruders["thief"].position = (1 + speed * frame / frame_rate, 1)
            events += world.update(1 / frame_rate)
        assert any(event.kind == "heard" for event in events) is heard


def sounds_of(world):
    sounds = []
    world.on_tick(lambda: sounds.extend(world.sounds))
    return sounds


@pytest.mark.parametrize(
    ("walk", "run", "speed", "noisy"),
    [(3, 3, 3, False), (5, 4.8, 5, False), (4.5, 4.8, 4.5, False), (5, 4.8, 7, True), (2, 4.8, 12, True)],
)
def test_a_player_s_walk_is_silent_and_its_sprint_is_not_whatever_its_speeds(walk, run, speed, noisy):
    world = hunter_world(room(60, 5), (60, 5), hearing=0)
    thief, sounds = world.add_intruder("thief", (1, 1), walk_speed=walk, run_speed=run), sounds_of(world)
    for frame in range(4 * 23):
        thief.position = (1 + speed * frame / 23, 1)
        world.update(1 / 23)
    assert bool(sounds) is noisy


@pytest.mark.parametrize(("gait", "run_speed", "noisy"), [("walk", 3, False), ("run", 3.2, True)])
def test_a_script_s_gaits_are_told_apart_however_close_their_speeds(gait, run_speed, noisy):
    world = hunter_world(room(30, 5), (30, 5), hearing=0)
    world.add_intruder("thief", (1, 1), walk_speed=3, run_speed=run_speed, script=[{gait: (9, 1)}])
    sounds = sounds_of(world)
    world.step(150)
    assert bool(sounds) is noisy


@pytest.mark.parametrize("movement", ["free", "grid8"])
def test_a_teleport_is_silent_and_so_is_one_diagonal_step_a_turn(movement):
    world = hunter_world(room(30, 9), (30, 9), hearing=0, movement=movement)
    thief, sounds = world.add_intruder("thief", (1, 1), run_speed=3), sounds_of(world)
    for spot in [(2, 2), (3, 3), (4, 4), (5, 5)] * (movement == "grid8") + [(15, 1), (1, 1)]:
        thief.position = spot
        world.step(15)
    assert not sounds


@pytest.mark.parametrize("nearest", ["free", "busy", "classic"])
def test_only_the_nearest_free_guard_goes_to_a_noise(nearest):
    world = hunter_world(room(15, 3))
    for name, x in [("far", 12), ("middle", 9), ("near", 6)]:
        world.add_guard(name, (x, 2), brain="classic" if (name, nearest) == ("near", "classic") else "hunter")
    if nearest == "busy":
        world.guards["near"].orders.push("search", at=(6, 2))
    world.noise((2, 2), 14)
    went = [event["guard"] for event in Run(world, 2, "far").events("order_pushed", order="investigate")]
    assert went == ["near" if nearest == "free" else "middle"]


def test_a_noise_in_a_wall_is_investigated_from_beside_it():
    world = hunter_world(room(9, 1), (1, 1))
    world.noise((8, 0), 30)
    run = Run(world, 5)
    assert not run.events("blocked")
    assert math.dist(run.each("pos", "investigate/look_around")[0], (8, 0)) < 1.3


def test_the_guard_with_the_shortest_walk_goes_to_a_noise_not_one_behind_the_wall():
    world = hunter_world("#............#\n##############\n#............#", (10, 0))
    world.add_guard("next door", (1, 2))
    world.noise((1, 0), 12)
    assert [event["guard"] for event in Run(world, 2).events("order_pushed", order="investigate")] == ["hall"]


def test_two_noises_at_once_each_get_a_guard():
    world = hunter_world(room(21, 3), (11, 1))
    other = world.add_guard("other", (11, 3))
    world.noise((4, 1), 12)
    world.noise((18, 1), 12)
    world.step(10)
    assert {guard.orders.top.args["at"] for guard in (world.guards["hall"], other)} == {(4, 1), (18, 1)}


def test_a_coin_that_strikes_a_wall_is_not_muffled_by_it():
    world = hunter_world(room(9, 3), (4, 2))
    world.noise((1, 0.49), 5)
    assert Run(world, 1).events("heard")


@pytest.mark.parametrize("din", ["one bell", "many bells", "new things"])
def test_a_shot_is_heard_at_once_through_any_din_and_nothing_piles_up(din):
    world = hunter_world(room(28, 10), (5, 5), **STATUE)
    for number in range(6):
        world.add_guard(f"g{number}", (3 + number, 2), brain="statue")
    for frame in range(300):
        for bell in range(1 if din == "one bell" else 4):
            world.noise((8 + bell, 5), 9, f"thing {frame}" if din == "new things" else "a bell")
        world.update(1 / 60)
        assert len(world.simulation.perception.hearing.noises) < 250
    world.noise((5, 6), 20, "a shot")
    world.step()
    assert world.guards["hall"].perceiver.stimuli["noise"].what == "a shot"
    world.step(60)
    assert not world.simulation.perception.hearing.noises


def test_a_distant_shot_is_heard_before_a_near_bell_that_keeps_ringing():
    world = hunter_world(room(28, 3), (5, 2), **STATUE)
    for _ in range(10):
        world.noise((6, 2), 12, "a bell")
        world.step()
    world.noise((6, 2), 12, "a bell")
    world.noise((25, 2), 22, "a shot")
    world.step()
    assert world.guards["hall"].perceiver.stimuli["noise"].what == "a shot"
