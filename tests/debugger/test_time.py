import random

import pygame
import pytest
from btstealth.debugger.model import checkpoints, run, story

import btstealth


def test_space_and_the_button_play_and_pause(user):
    user.press("Space")
    user.wait(1)
    user.click("play")
    user.wait(1)
    assert (user.session.tick, user.session.playing) == (30, False)
    assert "1.00 s" in user.text()


def test_speed_changes_how_much_is_played(user):
    user.press(",", ",", "Space")
    user.wait(2)
    assert user.session.tick == 15
    user.click("faster")
    user.wait(1)
    assert user.session.tick == 30


def test_play_stops_at_the_scenarios_end_and_can_go_on(user):
    user.go_to(5.9)
    user.press("Space")
    user.wait(1)
    assert (user.session.tick, user.session.playing) == (180, False)
    user.press("Space")
    user.wait(0.5)
    assert user.session.tick == 195


def test_ticks_step_both_ways_and_stop_at_the_start(user):
    user.press("Left", "Right", "Right", "Right")
    user.click("previous_tick")
    assert user.session.tick == 2
    user.press("End", "Page Up")
    assert user.session.tick == 150
    user.click("start")
    assert user.session.tick == 0


def test_nodes_step_both_ways_in_the_order_that_they_ran(user):
    user.go_to(1)
    seen = []
    while user.session.tick <= 31:
        user.press("Down")
        seen.append((user.session.tick, user.state.node_in_question()[1].title))
    names = [name for _, name in seen[:-1]]
    assert names[:3] == ["classic", "chase on sight", "notices_at_once"]
    assert (names[3], names[-1]) == ("patrol", "move_to")
    for expected in seen[-2::-1]:
        user.press("Up")
        assert (user.session.tick, user.state.node_in_question()[1].title) == expected


def test_a_node_that_has_only_begun_has_no_result_yet(user):
    user.go_to(1)
    user.press("Down", "Down")
    assert "chase on sight has begun" in user.text("inspector")
    user.press("Down")
    assert "notices_at_once is false" in user.text("inspector")


def test_decisions_step_both_ways_through_the_filtered_log(user):
    world = btstealth.load("corridor.toml")
    ticks = [world.tick for _ in range(180) if any(event.kind == "spotted" for event in world.step())]
    user.press("/", *"spotted", "Return", "shift+Right")
    assert user.session.tick == ticks[0]
    assert "saw thief" in user.text("log")
    assert "starts" not in user.text("log")
    user.click("log/clear", "previous_decision")
    assert 0 < user.session.tick < ticks[0]


def test_clicking_a_line_of_the_log_goes_to_its_tick_and_guard(user):
    user.session.look_ahead(10)
    user.look()
    user.click("entry/1")
    assert (user.session.tick, user.session.guard) == (1, "post")
    user.click("log/guard")
    assert {entry.actor for entry in user.state.log} == {"post"}


def test_the_timeline_scrubs_and_zooms(user):
    track = user.region("track/post").box
    user.click("track/post")
    assert (user.session.tick, user.session.guard) == (90, "post")
    user.drag("ruler", by=(round(-track.w / 4), 0))
    assert user.session.tick == pytest.approx(45, abs=1)
    user.wheel("ruler", 2)
    user.drag("ruler", by=(round(-track.w / 4), 0))
    assert user.session.tick == pytest.approx(70, abs=1)


def test_an_event_mark_goes_to_its_event(user):
    user.session.look_ahead(10)
    user.look()
    user.click(next(region.key for region in user.ui.regions if region.key.startswith("mark/hall")))
    assert {"spotted", "caught", "lost"} & {event.kind for event in user.session.moment.frame.events}


def state_of(world):
    return world.state(), world.level.door_version


def test_debugging_never_changes_a_runs_trace(debug):
    world = btstealth.load("museum")
    trace = [state_of(world)] + [(world.step(), state_of(world))[1] for _ in range(900)]
    user, rng = debug("museum"), random.Random(1)
    user.press("Right")
    user.right_click(user.node("patrol", "look_around"))
    user.click("item/10/fails")
    for _ in range(15):
        user.go_to(rng.uniform(0, 28))
        user.press(*rng.choices(["Left", "Right", "Up", "Down", "Tab", "Space"], k=2))
        user.wait(0.1)
        assert state_of(user.session.moment.world) == trace[user.session.tick]
    assert not user.session.run.warning


def test_a_long_run_holds_a_bounded_amount_and_can_still_be_rewound(debug, monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_CHECKPOINTS", 12)
    monkeypatch.setattr(story, "MOST_ENTRIES", 40)
    monkeypatch.setattr(run, "KEPT_PASSES", 200)
    user = debug("museum")
    user.go_to(3)
    early = user.session.moment.world.state()
    for seconds in range(10, 200, 10):
        user.go_to(seconds)
    held = user.session.run
    assert len(held.checkpoints.kept) == 12
    assert 30 <= len(held.story.entries) <= 40
    assert len(held._passes) <= 400
    assert len(held._sounds) <= 200
    user.go_to(3)
    assert user.session.moment.world.state() == early
    assert not held.warning


def test_a_tick_has_one_picture_however_it_was_reached(debug, monkeypatch):
    def level():
        user.view.toast = None
        user.look()
        return pygame.image.tobytes(user.surface.subsurface(user.ui.pixels(user.view.level_box)), "RGB")

    monkeypatch.setattr(run, "KEPT_PASSES", 100)
    user, stepped = debug("museum"), {}
    user.go_to(13)
    for tick in range(391, 460):
        user.session.seek(tick)
        if tick % 10 == 0:
            stepped[tick] = level()
        assert user.session.moment.frame.tick == tick
    user.session.look_ahead(10)
    for tick in random.Random(1).sample(list(stepped), len(stepped)):
        user.session.seek(tick)
        assert level() == stepped[tick], tick
    user.session.seek(424)
    assert user.session.moment.sounds


def test_marks_that_merge_show_their_count_and_lead_to_each_event(debug):
    user = debug("museum")
    user.session.look_ahead(10)
    user.look()
    events = [it for it in user.session.run.story.by_actor["gallery"] if it.kind in story.MARKED]
    marks = [region.key for region in user.ui.regions if region.key.startswith("mark/gallery")]
    counts = [int(user.text(mark) or 1) for mark in marks]
    assert len(marks) < sum(counts) == len(events)
    visited = set()
    for mark, count in zip(marks, counts, strict=True):
        for _ in range(count):
            user.click(mark)
            visited.add(user.session.tick)
    assert visited == {it.tick for it in events}
