"""The solver plays the heist, and the game's own rules judge the result."""

from heist.game import BELL, DIAMOND, KEY, Game
from heist.props import props
from pygame import Vector2

from btstealth.testing import assert_crossable


def follow(game, solution):
    for index in range(len(solution.positions)):
        solution.steer(game.world, index)
        game.update(1 / 30, Vector2())


def test_the_solver_finds_a_way_to_the_diamond_and_back_and_the_game_calls_it_a_win():
    game, noticed = Game.new(), []
    world, loot = game.world, {each.name: each.at for each in props("Loot")}
    for kind in "glimpsed", "spotted":
        world.on(kind, noticed.append)
    world.on("heard", lambda event: event.what in ("a coin", BELL) or noticed.append(event))
    follow(game, assert_crossable(world, None, loot[KEY], coins=2))
    assert KEY in game.progress.taken
    keys = world.level.locked_doors
    follow(game, assert_crossable(world, None, loot[DIAMOND], keys=keys, coins=1))
    assert DIAMOND in game.progress.taken
    # A callback sends guards to the bell, and the solver's forks have no callbacks. So let it ring first.
    for _ in range(6):
        game.update(1 / 30, Vector2())
    follow(game, assert_crossable(world, None, props("Getaway")[0].at, 180, keys=keys, coins=2))
    assert (game.outcome, noticed) == ("won", [])
