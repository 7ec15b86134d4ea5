import pytest
from playing import Run, room, vanish_along, world_of

# Stands and looks, whatever it sees.
STATUE = [{"name": "statue", "root": {"type": "notices_at_once"}}]


def statue(grid, at, thief, **fields):
    return world_of(grid, at, thief, trees=STATUE, brain="statue", **fields)


def sees(world, spot=None):
    if spot:
        world.intruders["thief"].position = spot
    world.step()
    return world.guards["hall"].sees == ["thief"]


@pytest.mark.parametrize(
    ("spot", "seen"),
    [
        ((18, 10), True),
        ((18.1, 10), False),
        ((14, 14), True),
        ((14, 14.1), False),
        ((14, 5.9), False),
        ((8.5, 10), True),
        ((8.4, 10), False),
        ((10, 11.5), True),
    ],
)
def test_sight_is_a_circle_plus_a_cone(spot, seen):
    assert sees(statue(room(20, 20), (10, 10), spot)) is seen


@pytest.mark.parametrize(
    ("between", "seen"), [(".", 1), ("/", 1), ("=", 1), ("#", 0), ("+", 0), ("L", 0), ("%", 0)]
)
@pytest.mark.parametrize("facing", [0, 180])
def test_what_stops_the_cone_stops_the_circle(between, seen, facing):
    assert sees(statue(f"#.{between}.#", (1.25, 0), (2.7, 0), facing=facing, radius=0.2)) == seen


def test_walls_that_touch_at_a_corner_allow_no_sight_and_no_catch():
    world = world_of("####\n#.##\n##.#\n####", (1.2, 1.2), (1.6, 1.6), facing=45)
    run = Run(world, 2)
    assert not run.events("spotted")
    assert not world.intruders["thief"].caught


def test_nobody_is_caught_through_glass():
    world = world_of("#.=.#", (1, 0), (3, 0), catch_range=3)
    assert Run(world, 2).events("spotted")
    assert not world.intruders["thief"].caught


def test_a_target_is_held_out_to_give_up_range_but_acquired_only_at_view_range():
    world = statue(room(30, 1), (1, 1), (12, 1))
    assert [sees(world, (x, 1)) for x in (12, 9, 12, 17, 17.5)] == [False, True, True, True, False]
    world.step(30)
    assert not sees(world, (12, 1))


def test_memory_holds_where_when_and_which_way():
    world = statue(room(9, 9), (1, 5), (5, 5))
    vanish_along(world, (5, 5), (5, 5.1), (5, 5.2))
    run = Run(world, 2)
    assert run.each("memory")[-1] == {"thief": {"pos": [5, 5.2], "heading": 90, "time": 0.1}}
    assert [event["at"] for event in run.events("lost")] == [[5, 5]]


def test_a_first_sighting_does_not_reveal_where_the_game_moved_its_player_from():
    headings = []
    for start in [(-9, -9), (40, 40)]:
        world = statue(room(9, 9), (1, 5), start)
        world.step()
        assert sees(world, (5, 5))
        headings.append(world.guards["hall"].memory["thief"].heading)
    assert headings == [0, 0]


@pytest.mark.parametrize("brain", ["simple", "classic"])
def test_a_flickering_target_brings_one_chase_and_one_shout(brain):
    world = world_of(room(60, 1), (1, 1), (7, 1), brain=brain)
    events = []
    for tick in range(300):
        ahead = world.guards["hall"].position[0] + 6
        world.intruders["thief"].position = (ahead, 1) if tick % 6 < 2 else (ahead, -9)
        events += [event.kind for event in world.step()]
    assert (events.count("said"), events.count("spotted"), events.count("order_pushed")) == (1, 1, 2)


def test_a_hiding_place_hides_only_someone_who_was_not_seen_entering():
    world = statue("#....H.#", (1, 0), (5, 0))
    assert [sees(world, (x, 0)) for x in (5, 4, 5)] == [False, True, True]


@pytest.mark.parametrize("spot", [(-3, 1), (1e12, -1e12), (2.5, 400)])
def test_a_player_off_the_map_does_no_harm(spot):
    world = world_of(room(5, 1), (1, 1), (5, 1))
    world.step()
    world.intruders["thief"].position = spot
    world.noise((0, 0), 5)
    assert Run(world, 5).events("lost")


@pytest.mark.parametrize("tile", "#+L=")
@pytest.mark.parametrize("depth", [0.01, 0.3, 0.49])
def test_a_player_pressed_into_something_solid_is_seen_and_caught_from_the_open_side(tile, depth):
    grid = f"###########\n#....#....#\n#....{tile}....#\n#....#....#\n###########"
    for start, facing, is_caught in [((1, 1), 0, True), ((9, 2), 180, False)]:
        world = world_of(grid, start, (4.5 + depth, 2), facing=facing)
        run = Run(world, 3)
        assert bool(run.events("caught")) == is_caught
        assert bool(run.events("spotted")) == (is_caught or tile == "=")


@pytest.mark.parametrize(
    ("to", "cause"),
    [((7, 0), "wall at (5, 0)"), ((1, 2), "45° outside the cone"), ((40, 0), "beyond its range of 16")],
)
def test_a_loss_gives_what_hid_the_target_when_it_went(to, cause):
    world = world_of(".....#....\n" + "..........\n" * 2, (1, 0), (4, 0), run_speed=0.01, turn_speed=0.01)
    world.step()
    world.intruders["thief"].position = to
    world.step()
    world.intruders["thief"].position = (-50, 50)
    assert [event["cause"] for event in Run(world, 1).events("lost")] == [cause]


def test_a_guard_who_is_knocked_out_falls_silent_and_stays_down():
    world = world_of(room(9, 1), (1, 1), (8, 1))
    world.step(2)
    world.knock_out("hall")
    guard, fell_at = world.guards["hall"], world.guards["hall"].position
    world.step()
    assert not world.step(60)
    guard.orders.pop()
    assert not guard.orders.push("walk", to=(5, 1), force=True)
    world.step(60)
    assert (guard.position, guard.orders.top.name) == (fell_at, "unconscious")
