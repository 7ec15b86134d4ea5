"""Who perceives whom: visibility, factions, disguises, zones, colleagues, cameras, stimuli and alarms."""

import math

import pytest
from hunters import hunter_world, seconds_to_notice
from playing import any_movement, patrol, room, vanish_along, walk, world_of

import btstealth
from btstealth import InputError

SPLIT = "\n".join(["#" * 40, *["#" + "." * 9 + "#" + "." * 28 + "#"] * 3, "#" + "." * 38 + "#", "#" * 40])


def play(world, seconds, kind, **fields):
    events = world.step(world.ticks_in(seconds))
    return [it for it in events if it.kind == kind and all(getattr(it, key) == fields[key] for key in fields)]


def wearing(**values):
    return lambda world: [setattr(world.intruders["thief"], key, value) for key, value in values.items()]


def test_visibility_scales_the_time_to_notice():
    assert seconds_to_notice(prepare=wearing(visibility=0.4)) == pytest.approx(
        seconds_to_notice() / 0.4, rel=0.06
    )


@pytest.mark.parametrize("brain", ["classic", "hunter"])
def test_someone_invisible_is_noticed_only_by_touch(brain):
    world = world_of(room(9, 3), (1, 2), (2, 2), brain=brain)
    world.intruders["thief"].visibility = 0
    assert not play(world, 3, "spotted")
    world.intruders["thief"].position = (1.6, 2)
    assert play(world, 0.1, "spotted")


def disguised(**guard):
    world = hunter_world(room(14, 3), (1, 2), **guard)
    return world, world.add_intruder("thief", (5, 2), faction="staff")


def test_a_disguise_fools_a_guard_who_takes_its_wearer_for_a_colleague():
    world, _ = disguised()
    assert not play(world, 5, "glimpsed")
    assert (world.guards["hall"].sees, world.guards["hall"].in_view) == ([], ["thief"])


def test_a_guard_who_watched_a_disguise_go_on_is_not_fooled_and_one_who_did_not_is():
    world = hunter_world(room(14, 3), (1, 2), (7, 2), catch_range=0)
    world.add_guard("late", (13, 2), squad="other", hearing=0)
    world.step(2)
    world.intruders["thief"].faction = "staff"
    world.guards["late"].facing = 180
    world.guards["late"].orders.push("stand", at=(13, 2), facing=180)
    assert [it.guard for it in play(world, 4, "spotted")] == ["hall"]


def test_a_guard_who_has_recognised_someone_knows_them_in_disguise():
    world = world_of(room(14, 3), (1, 2), (4, 2), brain="simple")
    vanish_along(world, (4, 2))
    world.step(300)
    wearing(faction="staff", position=(4, 2))(world)
    assert play(world, 1, "spotted")


def test_a_guard_who_is_told_of_a_disguise_is_fooled_only_by_another():
    for worn, is_spotted in [("staff", True), ("cooks", False)]:
        world = hunter_world(room(30, 3), (1, 2))
        thief = world.add_intruder("thief", (25, 2), faction="staff")
        world.report("thief", (25, 2))
        thief.faction = worn
        assert bool(play(world, 12, "spotted")) == is_spotted


def test_some_guards_see_through_a_disguise_at_close_range():
    world, thief = disguised(disguise_range=2.5)
    assert not play(world, 3, "spotted")
    thief.position = (3, 2)
    assert play(world, 2, "spotted")


def test_a_zone_makes_a_target_of_anyone_not_allowed():
    world, _ = disguised()
    world.add_zone("kitchen", [(5, 2)], allowed=["staff"])
    assert not play(world, 3, "spotted")
    world.add_zone("vault", {(5, 2), (6, 2)})
    twin = world.fork()
    twin.remove_zone("vault")
    assert play(world, 3, "spotted") and not play(twin, 3, "spotted")


def test_hostile_guards_are_targets_until_peace_is_made():
    world = hunter_world(room(14, 3), (1, 2))
    bandit = world.add_guard("bandit", (6, 2), faction="bandits")
    assert (bandit.squad, play(world, 3, "spotted")) == ("bandits", [])
    world.set_hostile("guards", "bandits")
    assert play(world, 1.3, "spotted", target="bandit")
    truce = world.fork()
    truce.set_hostile("bandits", "guards", hostile=False)
    assert not play(truce, 10, "caught")
    assert len(play(world, 10, "caught")) == 1
    (loser,) = (guard for guard in world.guards.values() if guard.caught)
    assert loser.orders.top.name == "unconscious" and not loser.knocked_out and not world.evidence
    world.revive(loser.name)
    assert not loser.caught


def test_a_guard_makes_out_colleagues_by_the_rule_of_sight():
    world = hunter_world(SPLIT, (5, 2))
    for name, at in {"far": (9, 2), "near": (7, 2), "behind": (2, 2), "walled off": (11, 2)}.items():
        world.add_guard(name, at)
    assert world.guards["hall"].in_view == ["near", "far"]


def test_a_camera_on_a_wall_calls_its_own_squad_from_any_distance():
    world = hunter_world(SPLIT, (38, 1), (5, 3))
    world.add_guard("other", (38, 3), squad="other")
    eye = world.add_guard("eye", (5, 0), facing=90, brain="camera", fixed=True)
    assert {it.guard for it in play(world, 2, "told")} == {"hall"}
    assert (world.alert_level("guards"), world.alert_level("other")) == ("alarm", "calm")
    lines = [it.text for it in play(world, 15, "said")]
    assert "You can't have gone far." not in lines
    assert world.intruders["thief"].caught and eye.position == (5, 0)


def test_a_hunter_does_not_say_of_someone_on_camera_that_they_cannot_have_gone_far():
    assert [it.text for it in play(btstealth.load("camera"), 5, "said")] == ["On my way!"]


def test_a_camera_reports_each_alarm_that_it_raises_once():
    assert [it.guard for it in play(btstealth.load("camera"), 8, "alarm_raised")] == ["eye"]


def panning(at, angles, grid=None, **fields):
    order = {"type": "pan", "angles": angles, "pause": 0.2}
    return world_of(grid or room(9, 5), at, brain="camera", fixed=True, order=order, **fields)


@pytest.mark.parametrize("movement", ["free", "grid4"])
@pytest.mark.parametrize(
    ("at", "grid", "facing", "side"),
    [((5, 0), None, 0, 1), ((5, 6), None, 0, -1), ((1, 1), "...\n###\n...", 270, -1)],
)
def test_a_camera_pans_a_half_turn_across_its_room_and_not_through_its_wall(movement, at, grid, facing, side):
    world = panning(at, [180, 0], grid, facing=facing, movement=movement)
    outwards = [
        side * math.sin(math.radians((world.step(), world.guards["hall"].facing)[1])) for _ in range(90)
    ]
    assert min(outwards) > -1e-6 and max(outwards) > 0.99


def test_a_camera_holds_on_something_half_seen_instead_of_panning_past():
    world = panning((5, 0), [170, 10], facing=170, view_angle=40, turn_speed=60, near_range=0)
    world.add_intruder("thief", (5, 4))
    assert play(world, 3, "spotted")


def test_a_fixed_guard_blocks_nobody_and_leaves_no_body():
    world = hunter_world(room(9, 1), (1, 1), order={"type": "walk", "to": (9, 1)})
    eye = world.add_guard("eye", (5, 1), fixed=True)
    assert not play(world, 5, "gave_way") and not world.is_occupied((5, 1))
    world.knock_out("eye")
    assert (world.guards["hall"].tile, eye.position, world.evidence) == ((9, 1), (5, 1), [])


@pytest.mark.parametrize(
    ("travels", "wall", "facing", "is_sensed"),
    [
        ("air", ".", 180, True),
        ("air", "+", 0, False),
        ("air", "=", 0, False),
        ("sight", "=", 0, True),
        ("sight", ".", 180, False),
        ("sound", "+", 180, True),
        ("sound", "#", 0, False),
    ],
)
def test_a_stimulus_travels_in_its_own_way(travels, wall, facing, is_sensed):
    world = hunter_world(f"..{wall}..", (1, 0), facing=facing, senses=["odd"])
    world.add_guard("numb", (4, 0), facing=180)
    world.add_stimulus("odd", (3, 0), radius=6, seconds=1, travels=travels)
    assert [(it.kind, it.at, it.until) for it in world.stimuli] == [("odd", (3, 0), 1)]
    assert [it.guard for it in play(world.fork(), 2, "sensed")] == ["hall"] * is_sensed
    world.step(32)
    assert not world.guards["hall"].perceiver.sensed and not world.stimuli


def test_a_dog_follows_a_scent_into_a_hiding_place_and_never_speaks():
    world, clean = btstealth.load("dog"), btstealth.load("dog")
    clean.intruders["thief"].scent = 0
    assert {it.text for it in play(world, 20, "said")} == {"Woof!"}
    assert world.intruders["thief"].caught and not play(clean, 20, "caught")


@pytest.mark.parametrize("movement", ["free", "grid4"])
def test_a_dog_drops_the_trail_of_someone_whom_it_has_caught(movement):
    world = btstealth.load("dog", movement=movement)
    assert len(play(world, 15, "order_pushed")) == 4 and world.intruders["thief"].caught


def test_a_dog_sniffs_at_someone_whose_disguise_fools_it_and_goes_back_to_its_round():
    world = btstealth.load("dog")
    world.remove("thief")
    thief = world.add_intruder("thief", (9, 1), scent=20, faction="staff", script=[{"walk": (15, 4)}])
    assert play(world, 12, "order_pushed", order="follow_scent")
    assert world.guards["rex"].distance_to(thief.position) < 2.5
    assert not play(world, 12, "order_pushed", order="follow_scent")
    assert world.guards["rex"].orders.top.name == "patrol"


def test_a_cowering_civilian_runs_again_from_someone_who_comes_near():
    world = world_of(room(40, 3), (7, 2), (3, 2), brain="civilian", facing=180)
    world.step(150)
    clerk = world.guards["hall"]
    world.intruders["thief"].position = (clerk.position[0] - 1, clerk.position[1])
    world.step(120)
    assert clerk.distance_to(world.intruders["thief"].position) > 6


def test_a_cornered_civilian_does_not_think_it_safe_with_the_target_in_sight():
    world = world_of(room(8, 1), (7, 1), (4, 1), brain="civilian", facing=180)
    assert not play(world, 15, "order_pushed", order="return")
    world.remove("thief")
    assert play(world, 12, "order_pushed", order="return")


def test_a_civilian_tells_a_guard_who_makes_the_arrest():
    assert [it.guard for it in play(btstealth.load("civilian"), 15, "caught")] == ["watchman"]


def test_an_escort_keeps_by_its_charge_and_goes_back_to_it_after_a_fight():
    world = btstealth.load("escort")
    gaps = [
        (world.step(15), world.guards["bodyguard"].distance_to(world.guards["envoy"].position))[1]
        for _ in range(60)
    ]
    assert max(gaps[:30]) < 3.5 and gaps[-1] < 3.5 and world.guards["bandit"].caught


def escorted(**fields):
    world = world_of(room(14, 3), (1, 2), brain="escort", blackboard={"charge": "envoy"}, **fields)
    return world, world.add_guard("envoy", (7, 2), brain="civilian", faction="guests")


def test_an_escort_looks_round_for_a_charge_who_is_behind_it():
    world, envoy = escorted(facing=180)
    world.step(240)
    assert world.guards["hall"].distance_to(envoy.position) < 2


@pytest.mark.parametrize("movement", ["free", "grid4"])
def test_an_escort_wakes_its_charge(movement):
    world, _ = escorted(movement=movement)
    world.step(15)
    world.knock_out("envoy")
    assert play(world, 4, "revived", who="envoy")


def test_an_alert_rises_decays_and_changes_patrols():
    world = world_of(room(30, 3), (1, 2), (-9, -9), order=patrol((30, 2), (1, 2)))
    guard, seen = world.guards["hall"], []
    world.report("thief", (5, 2))
    for _ in range(70):
        world.step(30)
        seen.append((world.alert_level(), round(math.hypot(*guard.intent)), guard.active))
    assert [seen[second][0] for second in (0, 28, 31, 58, 61)] == [
        "alarm",
        "alarm",
        "caution",
        "caution",
        "calm",
    ]
    assert {speed for level, speed, _ in seen if level == "alarm"} >= {4}
    assert {speed for _, speed, _ in seen[40:]} <= {0, 1, 2}
    assert any("look all round" in active for _, _, active in seen[31:59])


def test_the_player_can_stop_an_alarm_at_its_panel():
    def told(meddle):
        world = btstealth.load("alarm")
        world.step(45)
        assert (world.guards["sentry"].orders.top.name, world.alert_level()) == ("sound_alarm", "caution")
        meddle(world)
        return bool(play(world, 3, "told", guard="rounds")), world.alert_level() == "alarm"

    assert told(lambda world: None) == (True, True)
    assert told(lambda world: world.knock_out("sentry")) == (False, False)
    assert told(lambda world: world.add_alarm_panel((11, 0), on=False)) == (False, False)


@pytest.mark.parametrize("movement", ["free", "grid4"])
@pytest.mark.parametrize(("at", "facing", "thief"), [((7, 1), 0, (12, 1)), ((5, 1), 180, (0, 1))])
def test_a_panel_on_a_wall_between_two_rooms_is_worked_from_either(movement, at, facing, thief):
    world = hunter_world("\n".join(["......#......"] * 4), at, thief, facing=facing, movement=movement)
    world.add_alarm_panel((6, 3))
    assert play(world, 4, "alarm_raised")


@pytest.mark.parametrize("news", ["alarm", "arrest"])
def test_a_guard_stops_running_for_a_panel_that_is_no_longer_needed(news):
    world = hunter_world(room(30, 3), (6, 2), (2, 2), facing=180, radio=True)
    world.add_alarm_panel((24, 0))
    assert play(world, 1.2, "order_pushed", order="sound_alarm")
    if news == "alarm":
        world.report("thief", (2, 2))
    else:
        world.add_guard("mate", (1, 2), radio=True)
    assert not [it for it in play(world, 8, "alarm_raised") if it.guard]


def test_a_report_raises_the_alarm_once_however_often_it_is_made():
    world, raised = hunter_world(SPLIT, (1, 1), (-9, -9)), []
    for wait in (1, 1, 40, 1):
        world.report("thief", (5, 2))
        raised.append([(it.guard, it.target, it.at) for it in play(world, wait, "alarm_raised")])
    assert raised == [[(None, "thief", (5, 2))], [], [], [(None, "thief", (5, 2))]]


def test_reinforcements_join_a_hunt_in_progress_and_not_one_that_is_over():
    world = hunter_world(SPLIT, (1, 1), (-9, -9))
    world.report("thief", (5, 2))
    for seconds, name, order in [(5, "soon", "hunt"), (60, "late", "stand")]:
        world.step(world.ticks_in(seconds))
        guard = world.add_guard(name, (38, 1 if name == "soon" else 3))
        world.step(2)
        assert guard.orders.top.name == order


@pytest.mark.parametrize("revivable", [True, False])
def test_a_hunter_wakes_a_colleague_who_can_be_woken(revivable):
    world = hunter_world(room(9, 3), (1, 2))
    victim = world.add_guard("victim", (6, 2))
    world.knock_out("victim", revivable=revivable)
    assert [it.who for it in play(world, 6, "revived")] == ["victim"] * revivable
    assert victim.knocked_out != revivable


@pytest.mark.parametrize(("facing", "order"), [(0, "investigate"), (180, "stand")])
def test_a_hunter_who_sees_a_lamp_go_out_comes_to_look(facing, order):
    world = hunter_world(room(9, 3).replace(".", ","), (1, 2), facing=facing)
    world.add_lamp((7, 2))
    world.switch_lamp((7, 2), on=False)
    world.step()
    assert world.guards["hall"].orders.top.name == order


@pytest.mark.parametrize("is_dragged_off", [True, False])
def test_a_hunter_misses_a_sentry_from_its_post(is_dragged_off):
    world = hunter_world(SPLIT, (38, 4), facing=180, order=patrol((12, 4)))
    sentry = world.add_guard("sentry", (13, 2))
    if is_dragged_off:
        world.knock_out("sentry")
        sentry.position = (1, 1)
    found = play(world, 20, "evidence_found")
    assert [(it.what, it.victim) for it in found] == [("an empty post", "sentry")] * is_dragged_off


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: world.set_hostile("guards", "guards"), "itself"),
        (lambda world: world.add_zone("vault", [(99, 1)]), "off the map"),
        (lambda world: world.add_zone("vault", [(1, 1)], allowed="guards"), "allowed"),
        (lambda world: world.remove_zone("vault"), "no zone"),
        (lambda world: world.report("theif", (1, 1)), "did you mean 'thief'"),
        (lambda world: world.alert_level("gaurds"), "did you mean 'guards'"),
        (lambda world: world.add_stimulus("scent", (1, 1), travels="water"), "travels"),
        (lambda world: [world.add_zone("z", [(1, 1)], [f"f{n}"]) for n in range(70)], "at most 63"),
    ],
)
def test_a_bad_call_says_why(call, message):
    with pytest.raises(InputError, match=message):
        call(hunter_world(room(5, 1), (1, 1), (5, 1)))


def test_a_guard_who_opens_no_doors_goes_round():
    world = hunter_world(
        "..+..\n.###.\n.....", (0, 0), order={"type": "walk", "to": (4, 0)}, opens_doors=False
    )
    assert not play(world, 10, "door_opened")
    assert world.guards["hall"].tile == (4, 0)


def test_a_camera_on_a_grid_keeps_its_own_angle():
    world = btstealth.load("camera", movement="grid4")
    assert world.guards["eye"].facing == 135 and play(world, 8, "spotted", guard="eye")


def test_a_reinforcement_knows_that_the_alarm_has_been_raised():
    world = btstealth.load("alarm")
    world.step(world.ticks_in(6))
    assert world.guards["relief"].alert_level == "alarm"


@any_movement
def test_an_escort_who_cannot_fit_through_after_its_charge_gives_up(movement):
    grid = "\n".join(f"#......{it}......#" for it in "###.###")
    world = world_of(grid, (2, 3), brain="escort", radius=0.7, movement=movement)
    world.add_guard("envoy", (5, 3), order=walk((8, 0)))
    events = [it for it in world.step(450) if it.guard == "hall"]
    assert ("accompany", "failure") in [(it.order, it.outcome) for it in events if it.kind == "order_ended"]
