import itertools
import math
import random

import pytest
from playing import Run, floor_of, patrol, room, rooms_and_doors, vanish_along, world_of

import btstealth
from btstealth.guard.profile import TEMPERS

ROOMS = """
#########################
#.....#.....#.....#.....#
#.....#.....#.....#....H#
###.#####.#####.#####.###
#.......................#
###.#####.#####.#####.###
#.....#.....#.....#.....#
#.....#.....#.....#.....#
#########################
"""
# Stands and lets its awareness fill.
STATUE = {"trees": [{"name": "statue", "root": {"type": "fail"}}], "brain": "statue"}


def hunter_world(grid, at=None, thief=None, **fields):
    return world_of(grid, at, thief, **{"brain": "hunter"} | fields)


def seconds_to_notice(grid=None, thief=(5, 5), pace=0.0, prepare=None, **fields):
    world = world_of(grid or room(12, 9), (1, 5), thief, **STATUE | fields)
    if prepare:
        prepare(world)
    while world.time < 20:
        world.intruders["thief"].position = (thief[0], thief[1] + pace / 30 * (world.tick % 2))
        if any(event.kind == "spotted" for event in world.step()):
            return world.time
    return math.inf


def lose_in(world, *spots):
    for guard in world.guards.values():
        world.tune_guard(guard.name, notice_time=0)
    vanish_along(world, *spots)


def test_hunter_is_the_default_brain():
    assert world_of(room(3, 3)).add_guard("hall", (1, 1)).root.brain.name == "hunter"


def test_a_lit_walker_straight_ahead_at_half_range_takes_notice_time():
    assert seconds_to_notice(pace=2) == pytest.approx(0.6, abs=0.05)
    assert seconds_to_notice(pace=2, notice_time=2) == pytest.approx(2, abs=0.05)


def test_awareness_fills_with_closeness_movement_and_place_in_the_cone():
    standing = seconds_to_notice()
    assert seconds_to_notice(thief=(3, 5)) < standing < seconds_to_notice(thief=(8, 5))
    assert seconds_to_notice(pace=4.8) < seconds_to_notice(pace=2) < standing
    assert standing < seconds_to_notice(thief=(4, 7.6))


def test_dark_lamps_flashlights_and_glass_all_count():
    dark = room(12, 9).replace(".", ",")
    lit, far = seconds_to_notice(), (7, 5)
    assert lit < seconds_to_notice(dark) < seconds_to_notice(dark, flashlight=0)
    assert seconds_to_notice(dark, far) == math.inf
    assert seconds_to_notice(dark, far, prepare=lambda w: w.add_lamp((8, 5))) == seconds_to_notice(thief=far)
    assert seconds_to_notice(dark, far, prepare=lambda w: w.add_lamp((8, 5), on=False)) == math.inf
    assert lit < seconds_to_notice(prepare=lambda world: world.level.set_tile((3, 5), "=")) < math.inf


def test_a_lamp_does_not_shine_through_a_wall_and_can_be_switched():
    world = world_of("#,,#,,#")
    world.add_lamp((1, 0), radius=9)
    assert (world.is_lit((2, 0)), world.is_lit((4, 0))) == (True, False)
    world.switch_lamp((1, 0), on=False)
    assert not world.is_lit((2, 0))


def test_a_hunter_loses_someone_who_runs_into_the_dark_and_a_classic_guard_does_not():
    for brain, sees in [("hunter", []), ("classic", ["thief"])]:
        world = world_of("#....=" + "," * 9, (1, 0), (4, 0), brain=brain, notice_time=0, run_speed=0.1)
        world.step(2)
        world.intruders["thief"].position = (9, 0)
        world.step(30)
        assert world.guards["hall"].sees == sees


def test_awareness_drains():
    world = world_of(room(12, 9), (1, 5), (5, 5), **STATUE)
    vanish_along(world, *[(5, 5)] * 15)
    awareness = world.guards["hall"].memory.awareness
    peak = awareness["thief"]
    world.step(15)
    assert 0 < awareness["thief"] < peak < 1
    world.step(90)
    assert not awareness


def test_a_glimpse_brings_a_look_then_an_investigation():
    world = hunter_world(room(12, 9), (1, 5), (6, 7))
    vanish_along(world, *[(6, 7)] * 20)
    assert not world.guards["hall"].sees
    run = Run(world, 14)
    assert [stack[-1] for stack in run.changes("orders")] == ["look", "investigate", "return", "stand"]
    assert run.each("facing", "look")[-1] == pytest.approx(math.degrees(math.atan2(2, 5)), abs=0.01)
    assert math.dist(run.each("pos", "investigate")[-1], (6, 7)) < 1.3
    assert run.events("said")


def test_guards_stay_warier_after_an_alert():
    def alert(world):
        vanish_along(world, (1.7, 5))
        world.step(150)

    assert seconds_to_notice(prepare=alert) - 151 / 30 < seconds_to_notice() * 0.8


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


def test_a_belief_spreads_at_the_targets_speed_favouring_its_heading():
    world = hunter_world(
        "#" + "." * 61 + "#\n" + "#" * 31 + "." + "#" * 31 + ("\n" + "#" * 31 + ".") * 5, (31, 6), (31, 0)
    )
    world.tune_guard("hall", run_speed=0.01, walk_speed=0.01)
    world.guards["hall"].facing = 270
    lose_in(world, (31, 0), (31.15, 0))
    world.step(90)
    tiles, chances = world.guards["hall"].memory.belief.chances()
    east, west = chances[tiles[:, 0] > 31].sum(), chances[tiles[:, 0] < 31].sum()
    assert chances.sum() == pytest.approx(1)
    assert east > 4 * west > 0
    assert 10 < abs(tiles[chances > 0][:, 0] - 31).max() <= 4.5 * 3 + 1.5


def test_a_belief_favours_cover_and_is_cleared_only_where_the_target_would_be_noticed():
    grid = room(9, 5).split("\n")
    grid[2] = "#....,..H.#"
    grid[4] = "#.....%...#"
    world = hunter_world(
        "\n".join(grid), (1, 3), (4, 3), run_speed=4, flashlight=0, view_range=12, view_angle=200
    )
    world.guards["hall"].driven = True
    world.level.set_tile((9, 5), ",")
    lose_in(world, (4, 3), (4.1, 3))
    world.tune_guard("hall", notice_time=0.6, view_range=12)
    world.step(150)
    tiles, chances = world.guards["hall"].memory.belief.chances()
    chance = dict(zip(map(tuple, tiles.tolist()), chances, strict=True))
    assert min(chance[8, 2], chance[6, 4], chance[9, 5]) > 20 * max(chance[5, 3], chance[6, 1])


def test_a_belief_follows_the_graphs_links():
    world = hunter_world("#......#...#", (1, 0), (5, 0))
    world.level.graph.add_edge((6, 0), (8, 0), weight=1)
    lose_in(world, (5, 0), (5.1, 0))
    world.intruders["thief"].position = (10, 0)
    assert Run(world, 8).events("caught")


def test_a_beliefs_size_follows_the_area_searched_not_the_map():
    sizes = set()
    for side in (150, 500):
        world = hunter_world(room(side, side), (70, 70), (75, 70))
        lose_in(world, (75, 70), (75.1, 70))
        world.step(30)
        sizes.add(len(world.guards["hall"].memory.belief.chances()[0]))
    assert len(sizes) == 1


@pytest.mark.parametrize("hideout", [(11, 1), (13, 7), (23, 7), (23, 2)])
def test_a_hunt_finds_the_thief_in_any_room_and_opens_the_hiding_place(hideout):
    world = hunter_world(ROOMS, (1, 4), (8, 4))
    lose_in(world, (8, 4), (8.15, 4))
    world.intruders["thief"].position = hideout
    run = Run(world, 25)
    assert run.events("caught")
    assert hideout != (23, 2) or run.events("hiding_place_opened", at=[23, 2])


def test_a_hunt_gives_up_in_time_even_when_a_locked_door_hides_the_rest():
    world = hunter_world("#......L......#", (1, 0), (5, 0))
    lose_in(world, (5, 0), (5.1, 0))
    run = Run(world, 45)
    assert run.events("order_ended", order="hunt")[0]["time"] == pytest.approx(30, abs=0.2)
    assert len(run.events("blocked")) <= 3
    assert run.each("orders")[-1] == ["stand"]


@pytest.mark.parametrize(
    ("fields", "x", "told"),
    [({}, 9, True), ({}, 55, False), ({"radio": True}, 55, True), ({"squad": "cooks"}, 9, False)],
)
def test_a_sighting_is_passed_on_by_shout_or_radio_with_its_original_time(fields, x, told):
    world = hunter_world(room(60, 1), (5, 1), (1, 1), facing=180, radio=True)
    mate = world.add_guard("mate", (x, 1), **fields)
    world.tune_guard("hall", notice_time=0)
    vanish_along(world, (1, 1))
    world.step(60)
    assert (mate.orders.top.name == "hunt") is told
    assert not told or mate.memory["thief"].time == pytest.approx(1 / 30)


def test_a_squad_cannot_alarm_itself_for_ever_and_gives_up_one_by_one():
    world = hunter_world(ROOMS, (1, 4), (8, 4), radio=True, search_time=6)
    for name, at in [("b", (2, 1)), ("c", (2, 7))]:
        world.add_guard(name, at, radio=True, search_time=6)
    lose_in(world, (8, 4), (8.15, 4))
    run = Run(world, 40)
    ends = [event["time"] for event in run.events("order_ended", order="hunt")]
    assert len(ends) == 3
    assert all(later - earlier > 1 for earlier, later in itertools.pairwise(ends))
    assert all(guard.orders.names == ["stand"] for guard in world.guards.values())


def test_hunters_in_contact_split_the_ground():
    def share_of_time_with_one_goal(**contact):
        world = hunter_world(room(41, 41), (19, 20), (22, 20), **contact)
        mate = world.add_guard("mate", (18, 20), **contact)
        lose_in(world, (22, 20), (22.15, 20))
        goals = []
        for _ in range(20):
            world.step(10)
            beliefs = [guard.memory.belief for guard in (mate, world.guards["hall"])]
            goals += [math.dist(*(belief.spot(belief.goal) for belief in beliefs))] if all(beliefs) else []
        return sum(gap < 8 for gap in goals[6:]) / len(goals[6:])

    assert share_of_time_with_one_goal(radio=True) < 0.1 < share_of_time_with_one_goal(shout_range=0)


@pytest.mark.parametrize("radio", [False, True])
def test_hunters_share_what_they_have_ruled_out_only_in_contact(radio):
    world = hunter_world(room(41, 1), (14, 1), (21, 1), radio=radio, shout_range=0)
    mate = world.add_guard("mate", (28, 1), facing=180, radio=radio, shout_range=0)
    lose_in(world, (21, 1))
    for guard in world.guards.values():
        guard.driven = True
    world.step(180)
    tiles, chances = mate.memory.belief.chances()
    seen_only_by_hall = chances[(tiles[:, 0] > 14) & (tiles[:, 0] < 19)].sum()
    assert (seen_only_by_hall < 0.01) == radio


def test_a_guard_who_is_told_cuts_the_target_off_at_a_choke_point_and_covers_it():
    grid = ["#" + "." * 20 + "#" + "." * 20] * 9
    grid[4] = "#" + "." * 41
    world = hunter_world("\n".join(grid), (1, 4), (5, 4), radio=True)
    world.add_guard("mate", (26, 8), radio=True)
    lose_in(world, (5, 4), (5.15, 4))
    run = Run(world, 5, "mate")
    assert math.dist(run.each("pos", "hunt/cut off/cover exit")[0], (21, 4)) <= 1


def test_a_body_is_found_by_sight_and_dealt_with_once():
    world = hunter_world(
        "#.......#\n#######.#\n#.......#", (1, 0), order=patrol((7, 0), (1, 2)), search_time=3
    )
    world.add_guard("second", (2, 0), order=patrol((7, 0), (2, 2)), search_time=3)
    victim = world.add_guard("victim", (4, 2))
    world.knock_out("victim")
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
    assert not world.stage.scene.evidence


def test_difficulty_is_ordered():
    times = [seconds_to_notice(difficulty=name) for name in TEMPERS]
    assert times == sorted(set(times), reverse=True)
    assert btstealth.load("hunt", difficulty="hard").guards["hall"].profile.difficulty == "hard"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("brain", ["simple", "classic", "hunter"])
def test_moving_an_unsensed_intruder_leaves_the_guards_trace_unchanged(brain, seed):
    def play(shuffle):
        rng = random.Random(seed)
        world = world_of(rooms_and_doors(seed, across=6, down=4), (1, 1), (4, 1), brain=brain, notice_time=0)
        floor = floor_of(world.level)
        for number, at in enumerate(rng.sample(floor[40:], 3)):
            world.add_guard(f"g{number}", at, brain=brain, radio=True, order=patrol(*rng.sample(floor, 2)))
        vanish_along(world, (4, 1), (4, 1.1))
        guards, lines = list(world.guards.values()), []
        for _ in range(500):
            # Anywhere, even just behind a guard, that nobody will see, touch or take for a running step.
            spot = shuffle.choice(floor)
            hidden = all(not guard.can_see(spot) and guard.distance_to(spot) > 1.3 for guard in guards)
            world.intruders["thief"].position = spot if hidden and world.tick % 2 else (-50, -50)
            world.step()
            lines.append({key: world.state()[key] for key in ("guards", "events")})
        return lines

    first = play(random.Random(1))
    assert any("chase" in line["guards"]["hall"]["orders"] for line in first)
    assert first == play(random.Random(2))


def test_a_guard_who_is_looking_around_keeps_its_eyes_on_a_glimpse():
    world = hunter_world(room(9, 9), (5, 5), notice_time=3)
    world.guards["hall"].orders.push("investigate", at=(5, 6))
    world.add_intruder("thief", (7, 5))
    world.guards["hall"].memory.known.awareness["thief"] = 0.4
    assert Run(world, 2.3).events("spotted")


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


def test_a_target_that_keeps_ducking_out_of_sight_is_not_shouted_at_each_time():
    world, said = hunter_world(room(60, 1), (1, 1), (7, 1), notice_time=0), []
    world.on("said", lambda event: said.append(event.text))
    for _ in range(5):
        vanish_along(world, (world.guards["hall"].position[0] + 1.4, 1))
        world.step(40)
    assert said == ["Stop right there!", "You can't have gone far."]


def test_a_door_seen_shut_or_wrongly_open_changes_the_odds_behind_it():
    def chance_in_the_north_room(door, opened=False):
        grid = f"#.......#\n#.......#\n####{door}####\n.........\n####/####\n#.......#\n#.......#"
        world = hunter_world(grid, (0, 3), (4, 3))
        world.guards["hall"].driven = True
        lose_in(world, (4, 3))
        if opened:
            world.open((4, 2))
        world.step(90)
        tiles, chances = world.guards["hall"].memory.belief.chances()
        return chances[tiles[:, 1] < 2].sum() / chances[tiles[:, 1] > 4].sum()

    odds = [chance_in_the_north_room("+"), chance_in_the_north_room("/"), chance_in_the_north_room("+", True)]
    assert 1.25 * odds[0] < odds[1] < odds[2] / 2


def test_a_shout_is_passed_on_once_and_no_farther():
    world = hunter_world(room(60, 1), (5, 1), (1, 1), facing=180, notice_time=0)
    line = [world.add_guard(f"at {x}", (x, 1)) for x in (15, 25, 35)]
    vanish_along(world, (1, 1))
    world.step(10)
    assert [guard.orders.top.name for guard in line] == ["hunt", "hunt", "stand"]


def test_a_noise_during_a_hunt_moves_the_belief_there():
    world = hunter_world(ROOMS, (1, 4), (8, 4))
    lose_in(world, (8, 4), (8.15, 4))
    world.step(90)
    world.noise((2, 7), 30)
    world.step(5)
    guard = world.guards["hall"]
    assert (guard.orders.top.name, guard.memory.belief.origin) == ("hunt", (2, 7))


def test_a_harder_hunter_hears_farther_runs_longer_and_gives_up_later():
    def measure(difficulty):
        world = hunter_world(room(90, 9), (1, 5), (4, 5), difficulty=difficulty, search_time=12)
        lose_in(world, (4, 5), (4.1, 5))
        world.step(20)
        x, y = world.guards["hall"].tile
        world.noise((x + 2, y), 9)
        run = Run(world, 45)
        running = sum(speed > 3 for speed in run.speeds("hunt"))
        return run.events("heard")[0]["loudness"], running, run.events("order_ended", order="hunt")[0]["time"]

    for measures in zip(*map(measure, TEMPERS), strict=True):
        assert list(measures) == sorted(set(measures))


@pytest.mark.parametrize(("difficulty", "least", "most"), [("forgiving", 2, 12), ("normal", 20, 20)])
def test_an_easier_hunter_overlooks_some_hiding_places(difficulty, least, most):
    def is_found(seed):
        world = hunter_world(
            "#.......#\n######H##", (1, 0), (5, 0), seed=seed, difficulty=difficulty, tick_rate=10
        )
        lose_in(world, (5, 0))
        world.step(6)
        world.intruders["thief"].position = (6, 1)
        world.step(100)
        return world.intruders["thief"].caught

    assert least <= sum(map(is_found, range(20))) <= most


def test_opening_a_hiding_place_shows_whoever_is_in_it_at_once():
    world = hunter_world("#.......H#", (1, 0), (4, 0))
    lose_in(world, (4, 0))
    world.tune_guard("hall", notice_time=30)
    world.step(16)
    world.intruders["thief"].position = (8, 0)
    run = Run(world, 6)
    assert run.events("spotted")[0]["time"] - run.events("hiding_place_opened")[0]["time"] < 0.05


def test_a_body_interrupts_lesser_evidence_but_not_another_body():
    world = hunter_world(room(12, 3), (1, 2))
    world.add_evidence((5, 2), "blood")
    for name, y in [("first", 1), ("second", 3)]:
        world.add_guard(name, (11, y))
        world.knock_out(name)
    found = Run(world, 5).events("evidence_found")
    assert [event["what"] for event in found] == ["blood", "a body"]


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


def test_a_door_is_not_shut_on_a_body():
    world = hunter_world("#...+....#", (1, 0), search_time=0)
    world.open((4, 0))
    world.add_guard("victim", (4.2, 0))
    world.knock_out("victim")
    run = Run(world, 25)
    assert len(run.events("evidence_found")) == 2
    assert not run.events("door_closed")


def test_a_hunter_who_is_told_of_a_target_that_it_cannot_reach_tries_only_now_and_then():
    world = hunter_world("#....=....#\n#....=....#", (2, 0), (8, 0))
    world.add_guard("mate", (1, 1), facing=180, view_range=0)
    assert 0 < len(Run(world, 25).events("blocked", guard="mate")) <= 4


def test_a_hunter_stops_pushing_at_a_sentry_who_cannot_make_way():
    world = hunter_world(room(30, 1), (4, 1), (8, 1))
    world.add_guard("sentry", (14, 1), brain="classic")
    lose_in(world, (8, 1), (8.1, 1))
    assert 0 < len(Run(world, 25).events("blocked", guard="hall")) <= 3


def test_a_noise_does_not_pull_a_hunter_off_a_body():
    world = hunter_world(room(12, 3), (1, 2))
    world.add_guard("victim", (8, 2))
    world.knock_out("victim")
    world.step(5)
    world.noise((1, 1), 9)
    assert not Run(world, 2).events("order_pushed", order="investigate")
