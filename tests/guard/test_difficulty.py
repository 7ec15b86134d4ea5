"""What the one difficulty setting changes."""

import pytest
from hunters import hunter_world, lose_in, seconds_to_notice
from playing import Run, room

import btstealth
from btstealth.actors.profile import DIFFICULTY_PRESETS


def test_difficulty_is_ordered():
    times = [seconds_to_notice(difficulty=name) for name in DIFFICULTY_PRESETS]
    assert times == sorted(set(times), reverse=True)
    assert btstealth.load("hunt", difficulty="hard").guards["hall"].profile.difficulty == "hard"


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

    for measures in zip(*map(measure, DIFFICULTY_PRESETS), strict=True):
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
