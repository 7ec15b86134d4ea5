"""What guards learn from noises and from being tricked, and the hiding places that they overlook."""

from hunters import hunter_world, lose_in
from playing import Run, patrol, room

from btstealth.actors.profile import DIFFICULTY_PRESETS

HALL = """
##################
#............#...#
#............#...#
#................#
#............#...#
#............#...#
##################
"""
COINS = (5, 1), (7, 4), (4, 4), (6, 2)
LOCKERS = "\n".join(["#" * 26, "#" + "H#" * 12 + "#", "#" + "." * 24 + "#", "#" * 26])


def orders_given(world, seconds, noises):
    """The orders that start while some noises are made, once a second."""
    given = []
    for _ in range(seconds):
        for noise in noises:
            world.noise(*noise)
        given += [it.order for it in world.step(world.ticks_in(1)) if it.kind == "order_pushed"]
    return given


def test_a_generator_is_looked_into_once_by_one_guard_and_then_ignored():
    world = hunter_world(room(12, 5), (1, 1), order=patrol((1, 1), (1, 5)), tick_rate=10)
    world.add_guard("mate", (12, 5))
    generator = (5, 3), 12, "a generator"
    assert orders_given(world, 12, [generator]).count("investigate") == 1
    twin = world.fork()
    assert "investigate" not in orders_given(twin, 20, [generator])
    assert twin.guards["hall"].orders.names == ["patrol"]
    for news in ((5, 3), 12, "a shot"), ((5, 3), 30, "a generator"), ((8, 1), 12, "a generator"):
        assert "investigate" in orders_given(world.fork(), 1, [news])


def test_a_generator_does_not_draw_a_hunt_to_itself_for_long():
    world = hunter_world(room(40, 5), (1, 1), (5, 1), tick_rate=10)
    lose_in(world, (5, 1))
    orders_given(world, 12, [((1, 5), 60, "a generator")])
    assert world.guards["hall"].memory.belief.time < 6


def throw_coins(thief):
    world = hunter_world(HALL, (4, 3), thief, facing=180, tick_rate=10, view_range=5)
    given = []
    for coin in COINS:
        given.append(orders_given(world, 1, [(coin, 8, "a coin")])[-1])
        places = world.guards["hall"].orders.top.args.get("places")
        world.step(0 if places else 70)
    return world, given, places


def test_the_fourth_coin_sends_a_guard_to_where_it_could_have_come_from():
    world, given, places = throw_coins((15, 3))
    assert given == ["investigate"] * 3 + ["seek_thrower"]
    assert all(world.level.line_of_sight(place, COINS[-1]) for place in places)
    assert Run(world, 20).events("spotted")
    assert throw_coins((-50, -50))[2] == places


def opened_in_a_hunt(world):
    world.guards["hall"].position, world.guards["hall"].facing = (1, 2), 0
    lose_in(world, (4, 2))
    events = world.step(world.ticks_in(22))
    return [it.at for it in events if it.kind == "hiding_place_opened"]


def locker_world(seed, difficulty="normal"):
    # The search is given the same time, and pace, at every difficulty.
    search_time = 18 / DIFFICULTY_PRESETS[difficulty].patience
    fields = {"search_time": search_time, "walk_speed": 6, "run_speed": 6, "difficulty": difficulty}
    return hunter_world(LOCKERS, (1, 2), (4, 2), seed=seed, tick_rate=5, **fields)


def test_more_hiding_places_are_thought_of_the_harder_it_is():
    def share(seed, difficulty):
        lose_in(world := locker_world(seed, difficulty), (4, 2))
        world.step(5)
        return len(world.guards["hall"].memory.belief.hiding_places) / 12

    shares = [sum(share(seed, name) for seed in range(8)) / 8 for name in DIFFICULTY_PRESETS]
    assert shares == sorted(set(shares)) and 0.2 < shares[2] < 0.5


def test_a_guard_who_has_been_given_the_slip_opens_more_of_them():
    worlds = [locker_world(seed) for seed in range(2)]
    counts = [sum(len({*opened_in_a_hunt(world)}) for world in worlds) for _ in range(3)]
    assert counts[2] > 1.5 * counts[0]


def test_a_place_where_the_thief_was_found_is_always_opened():
    world = locker_world(0, "forgiving")
    lose_in(world, (4, 2))
    world.step(10)
    guard = world.guards["hall"]
    place = guard.memory.belief.spot(guard.memory.belief.overlooked[0])
    guard.position, world.intruders["thief"].position = (place[0], 1.5), place
    assert Run(world, 3).events("caught")
    world.intruders["thief"].release()
    world.intruders["thief"].position = -50, -50
    world.step(10)
    assert place in opened_in_a_hunt(world)


def test_a_hunter_walks_round_a_hiding_place_that_it_overlooks():
    def is_found(seed):
        grid = "\n".join(["#" * 26, room(24, 3)])
        world = hunter_world(grid, (1, 3), (4, 3), seed=seed, difficulty="forgiving", tick_rate=10)
        world.level.set_tile((9, 3), "H")
        for x in range(11, 24, 2):
            world.level.set_tile((x, 5), "H")
        lose_in(world, (4, 3))
        world.step(6)
        world.intruders["thief"].position = 9, 3
        return any(it.kind == "spotted" for it in world.step(100))

    assert sum(map(is_found, range(8))) <= 2
