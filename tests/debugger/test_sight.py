"""The debugger never contradicts a guard about what it sees."""

import itertools
import random
from pathlib import Path

import pygame
import pytest
from btstealth.debugger.kit.canvas import Canvas
from btstealth.debugger.model.run import TickContents
from btstealth.debugger.model.sight import SightAtTick
from btstealth.debugger.overlay import Overlay
from btstealth.debugger.scene.beams import Beams
from btstealth.debugger.scene.camera import Camera

import btstealth
from btstealth.formats.scenario import bundled_scenarios
from btstealth.perception.visibility import CAUSES, CONCEALED, FAR, TOUCHING

CELLAR = """
grid = '''
..,,,,,,,,,
..,,,,H,,,,
..,,,,,,,,,
'''
lamps = [{ at = [8, 0], radius = 1.2 }]
guards = [{ name = "hall", at = [0, 1], brain = "hunter", flashlight = 4, view_range = 10 }]
"""


def paint_around(sight, guard, spot):
    """The share of the floor within a twentieth of a tile that the guard's sight is drawn over."""
    surface, camera = pygame.Surface((5, 5), depth=32), Camera(0, 0, 40).putting(spot, (2.5, 2.5))
    (beams := Beams()).begin(Canvas(surface, 1), camera, sight.level, sight.frame)
    beams.draw_sight(guard, (255, 0, 0), 1, 0)
    return pygame.surfarray.array_red(surface).astype(bool).mean()


@pytest.mark.parametrize("scenario", bundled_scenarios())
def test_explanations_and_cones_agree_with_what_was_sensed(scenario):
    world = btstealth.load(scenario)
    for _ in range(world.ticks_in(world.settings.seconds)):
        # Whenever something happens, and often enough to meet every edge of a cone.
        if not world.step() and world.tick % 5:
            continue
        pairs = [
            (guard, target)
            for guard, target in itertools.product(world.guards.values(), world.intruders.values())
            if guard.distance_to(target.position) < guard.locomotion.body.eye_reach + 2
            if not (target.caught or guard.knocked_out)
        ]
        sight = SightAtTick(*TickContents.of(world, None)[:2]) if pairs else None
        for guard, target in pairs:
            sensed, where = target.name in guard.perceiver.in_sight, (world.tick, guard.name)
            told, worked_out = (
                sight.of_target(guard.name, target.name),
                sight.of_spot(guard.name, target.position),
            )
            assert told.seen == sensed, where
            if sensed and told.cause in (CAUSES[TOUCHING], CAUSES[CONCEALED]):
                continue
            if told.cause.startswith("taken for"):
                assert worked_out.seen, where
                continue
            # The far band holds only those who were seen nearer.
            assert worked_out.seen == sensed or worked_out.cause == told.cause == CAUSES[FAR], where
            paint = paint_around(sight, sight.frame.guards[guard.name], target.position)
            assert paint > 0 if sensed or worked_out.cause == CAUSES[FAR] else paint < 1, where


def test_the_cone_is_drawn_exactly_where_someone_would_be_noticed_in_the_dark(debug):
    Path("cellar.toml").write_text(CELLAR)
    user, rng, verdicts = debug("cellar.toml"), random.Random(1), set()
    user.press("Right")
    moment = user.session.moment
    for _ in range(400):
        spot = (rng.uniform(0, 10), rng.uniform(-0.4, 2.4))
        paint, verdict = paint_around(moment.sight, moment.guard, spot), moment.sight.of_spot("hall", spot)
        assert paint > 0 if verdict.seen else paint < 1, (spot, verdict)
        verdicts.add(verdict.cause)
    assert len(verdicts) > 4
    user.point_at((7, 2))
    assert "hall does not see it: too dark to make anyone out" in user.text()


def test_the_overlay_leaves_unlit_floor_out_of_a_cone(debug):
    Path("cellar.toml").write_text(CELLAR)
    world, screen = btstealth.load("cellar.toml"), pygame.Surface((640, 360), depth=32)
    Overlay(world, ["sight"]).draw(screen)
    painted = [
        any(screen.get_at([*map(int, world.level.to_pixels(it))])[:3]) for it in ((3, 1), (7, 2), (8, 0))
    ]
    assert painted == [True, False, True]


@pytest.mark.parametrize(
    ("tile", "answer"),
    [
        ((12, 5), "hall sees it: clearly, in the cone"),
        ((4, 5), "hall does not see it: beyond its range of 8"),
        ((16, 2), "hall does not see it: 45° outside the cone"),
        ((12, 2), "hall does not see it: wall at (15, 4)"),
    ],
)
def test_pointing_at_a_tile_says_why_it_is_seen_or_not(user, tile, answer):
    user.point_at(tile)
    assert answer in user.text()


def test_why_gives_the_cause_that_the_guard_sensed_and_that_its_lost_event_gives(debug):
    user = debug("museum")
    user.session.look_ahead(10)
    lost = next(it for it in user.session.run.story.entries if it.kind == "lost")
    user.session.select(lost.actor)
    user.session.seek(lost.tick - 14)
    user.look()
    user.click(user.node("chase", "pursue"))
    cause = lost.text.rpartition(": ")[2]
    assert cause.startswith("wall at")
    assert "can_see(target=thief) is false" in user.text("inspector")
    assert f"thief is out of sight: {cause}." in user.text("inspector")


def test_a_guard_that_is_dragged_takes_its_cone_along(user):
    user.go_to(1)
    user.drag("character/hall", (4, 5))
    user.point_at((2, 5))
    assert "hall sees it" in user.text()
