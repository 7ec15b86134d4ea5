import copy
import math

import pygame
import pytest
from heist import actions
from heist.app import App
from heist.game import DIAMOND, KEY, REINFORCEMENTS, Game
from heist.props import props
from pygame import Vector2

import btstealth

DT = 1 / 30
STILL, STRIKE = (0, 0), "strike"
# From cover to cover: in by the store, behind the guard in the office, to the vault, and back again.
WAY_IN = [(2, 19), (2, 10), (17, 8), (19, 8), (24, 7), "Finch", (23, 2), (35, 1), (44, 10), (41, 4), (37, 8)]
WAY_OUT = [(44, 10), (35, 1), (19, 8), (17, 8), (2, 10), (2, 19), (2, 24)]


@pytest.fixture
def app(tmp_path):
    pygame.display.init()
    pygame.font.init()
    app = App(pygame.display.set_mode((1280, 720)), tmp_path / "quick.save")
    press(app, pygame.K_RETURN)
    return app


def press(app, key):
    for kind in pygame.KEYDOWN, pygame.KEYUP:
        app.handle(pygame.event.Event(kind, key=key))


def hold(app, seconds, *keys):
    for key in keys:
        app.handle(pygame.event.Event(pygame.KEYDOWN, key=key))
    for _ in range(round(seconds / DT)):
        app.update(DT)
    for key in keys:
        app.handle(pygame.event.Event(pygame.KEYUP, key=key))


def picture(app):
    app.draw()
    return pygame.image.tobytes(app.screen, "RGB")


def events_of(app, kind):
    events = []
    app.game.world.on(kind, events.append)
    return events


def moves_to(game, goal):
    """The eight-way moves that reach a tile, or knock out a guard."""
    if isinstance(goal, str):
        while not actions.knock_out(game):
            yield heading(game, game.world.guards[goal].position)
        yield STRIKE
        return
    for point in game.level.route(game.thief.position, goal).tiles.tolist():
        while math.dist(point, game.thief.position) > 0.3:
            yield heading(game, point)


def heading(game, to):
    return tuple((gap > 0.1) - (gap < -0.1) for gap in Vector2(to) - game.thief.position)


def fork(game):
    return Game(game.world.fork(), copy.deepcopy(game.progress))


def rehearse(game, goals, attempts):
    """Moves that visit every goal unrecognised, found by trying each leg in forks after longer waits."""
    if not goals:
        return []
    for wait, _ in zip(range(30), attempts, strict=False):
        trial, moves = fork(game), [STILL] * (60 * wait)
        for move in moves_to(trial, goals[0]):
            moves.append(move)
            if move == STRIKE:
                actions.knock_out(trial).do()
            else:
                trial.update(DT, Vector2(move))
            if trial.seen or trial.outcome or len(moves) > 60 * wait + 600:
                break
        if trial.outcome == "won":
            return moves
        arrived = not (trial.seen or trial.outcome or len(moves) > 60 * wait + 600)
        if arrived and (rest := rehearse(trial, goals[1:], attempts)) is not None:
            return moves + rest
        game = fork(game)
        game.world.step(60)
        if game.progress.alarms:
            break
    return None


def test_it_can_be_won_from_the_keyboard_without_being_recognised(app):
    spotted = events_of(app, "spotted")
    moves = rehearse(app.game, WAY_IN + WAY_OUT, iter(range(500)))
    assert moves, "found no way to win"
    for move in moves:
        if move == STRIKE:
            press(app, pygame.K_SPACE)
        else:
            across, down = {-1: pygame.K_a, 1: pygame.K_d}, {-1: pygame.K_UP, 1: pygame.K_DOWN}
            hold(app, DT, *filter(None, [across.get(move[0]), down.get(move[1])]))
    assert (app.game.outcome, spotted) == ("won", [])
    assert {KEY, DIAMOND} <= set(app.game.progress.taken)
    app.draw()


def test_walking_in_at_the_front_door_loses_and_r_starts_again(app):
    start = picture(app)
    hold(app, 1.85, pygame.K_w)
    hold(app, 6, pygame.K_d)
    hold(app, 3)
    assert (app.game.outcome, app.game.progress.alarms > 0) == ("caught", True)
    assert picture(app) != start
    press(app, pygame.K_F5)
    assert not app.save_path.exists()
    press(app, pygame.K_r)
    assert picture(app) == start


def test_a_quick_load_carries_on_exactly_as_the_saved_game_did(app):
    def play_on():
        hold(app, 1, pygame.K_d)
        hold(app, 5)
        return app.game.world.state(), app.game.progress

    hold(app, 0.5, pygame.K_w)
    press(app, pygame.K_f)
    press(app, pygame.K_F5)
    first = play_on()
    press(app, pygame.K_F9)
    assert (app.notice, len(app.game.progress.flying), app.game.level.tile_size) == ("Loaded", 1, (40, 40))
    assert play_on() == first


def test_a_missing_or_damaged_save_leaves_the_game_as_it_was(app):
    game = app.game
    press(app, pygame.K_F9)
    assert "no quick-save" in app.notice
    press(app, pygame.K_F5)
    whole = app.save_path.read_bytes()
    for damaged in b"", whole[:-50], whole[:-50] + bytes(50):
        app.save_path.write_bytes(damaged)
        press(app, pygame.K_F9)
        assert app.notice.startswith("Could not load")
    assert app.game is game


def test_a_failed_save_keeps_the_last_one(app, monkeypatch):
    def fail(_):
        raise OSError("the disk is full")

    press(app, pygame.K_F5)
    good = app.save_path.read_bytes()
    hold(app, 1)
    monkeypatch.setattr("os.fsync", fail)
    press(app, pygame.K_F5)
    assert (app.notice, app.save_path.read_bytes()) == ("Could not save: the disk is full", good)


def test_coins_and_running_are_heard_and_walking_is_not(app):
    heard = events_of(app, "heard")
    app.game.thief.position = (19, 7)
    hold(app, 1, pygame.K_d)
    assert heard == []
    press(app, pygame.K_f)
    hold(app, 0.6)
    assert (heard[0].guard, heard[0].what) == ("Finch", "a coin")
    app.game.thief.position = (18, 26)
    hold(app, 1, pygame.K_w, pygame.K_LSHIFT)
    assert ("Esk", "footsteps") in [(event.guard, event.what) for event in heard]


def test_a_lamp_switched_off_in_front_of_a_guard_brings_it_over(app):
    app.game.thief.position = (21, 1)
    press(app, pygame.K_e)
    hold(app, 0.1)
    assert not app.game.world.is_lit((21, 1))
    assert app.game.world.guards["Finch"].orders.top.name == "investigate"


def test_the_vault_needs_its_key_and_other_doors_open_and_shut(app):
    doors = app.game.level.doors
    app.game.thief.position = (40, 10)
    hold(app, 0.5, pygame.K_w)
    press(app, pygame.K_e)
    assert doors[40, 9] == btstealth.Door.LOCKED
    app.game.thief.position = (8, 4)
    hold(app, 0.8, pygame.K_d)
    assert doors[9, 4] == btstealth.Door.OPEN
    press(app, pygame.K_e)
    assert doors[9, 4] == btstealth.Door.SHUT


def test_a_guard_is_knocked_out_from_behind_only_and_woken_when_found(app):
    world = app.game.world
    esk = world.guards["Esk"]
    app.game.thief.position = (16, 20)
    press(app, pygame.K_SPACE)
    assert not esk.knocked_out
    app.game.thief.position = (18, 20)
    press(app, pygame.K_SPACE)
    assert esk.knocked_out
    app.draw()
    app.game.thief.position, esk.position = (8, 26), (31, 11)
    hold(app, 10)
    assert not esk.knocked_out


def test_walking_into_a_guard_s_back_stops_short_of_being_felt(app):
    app.game.thief.position = (24, 8)
    hold(app, 0.9, pygame.K_w)
    assert (app.game.thief.position[1], app.game.seen) == (pytest.approx(6.1, abs=0.06), False)


def test_lifting_the_diamond_starts_a_search_and_spoils_a_disguise(app):
    app.game.thief.position, app.game.thief.faction = (41, 4), "staff"
    hold(app, 0.5)
    assert (app.game.goal.name, app.game.disguised, app.game.disguises) == ("van", False, [])
    assert "search" in app.game.world.guards["Brook"].orders.names


def test_the_camera_raises_the_alarm_unless_its_wire_is_cut(app):
    def stand_in_the_vault():
        app.game.thief.position = (42, 4)
        hold(app, 8)
        return app.game.progress.alarms > 0, "Gale" in app.game.world.guards

    app.game.thief.position = (44, 4.6)
    press(app, pygame.K_F5)
    assert stand_in_the_vault() == (True, True)
    press(app, pygame.K_F9)
    press(app, pygame.K_e)
    assert stand_in_the_vault() == (False, False)
    app.draw()


@pytest.mark.parametrize(
    ("at", "witnesses"), [((14, 20), set()), ((23, 3), {"Finch"}), ((31, 25), {"Rex"})], ids=str
)
def test_overalls_fool_a_guard_but_not_in_the_office_and_never_the_dog(app, at, witnesses):
    spotted = events_of(app, "spotted")
    app.game.thief.position = (12, 8)
    press(app, pygame.K_e)
    app.game.thief.position = at
    hold(app, 2)
    assert {event.guard for event in spotted} == witnesses
    assert (app.game.disguised, app.game.trespassing) == (True, "Finch" in witnesses)
    app.draw()


def test_the_dog_follows_a_trail_into_a_wardrobe_and_cannot_be_knocked_out(app):
    app.game.thief.position = (35.2, 25)
    assert not actions.knock_out(app.game)
    app.game.thief.position = (35, 26)
    assert app.game.hidden
    hold(app, 5)
    assert app.game.outcome == "caught"


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_guard_who_gets_to_a_live_panel_brings_reinforcements_who_join_the_hunt(app, is_cut):
    world = app.game.world
    app.game.thief.position = (18, 18)
    if is_cut:
        press(app, pygame.K_e)
    app.game.thief.position = (12, 20)
    hold(app, 2)
    assert world.guards["Esk"].orders.top.name == "sound_alarm"
    app.game.thief.position = (1, 19)
    hold(app, 2.5)
    newcomers = [world.guards[name].orders.top.name for name in REINFORCEMENTS if name in world.guards]
    assert newcomers == ([] if is_cut else ["hunt", "hunt"])
    app.draw()


def test_every_treasure_can_be_reached(app):
    assert all(app.game.level.route(app.game.thief.position, each.at) for each in props("Loot"))


def test_f3_shows_and_hides_the_overlay(app):
    hold(app, 1)
    plain = picture(app)
    press(app, pygame.K_F3)
    assert picture(app) != plain
    press(app, pygame.K_F3)
    assert picture(app) == plain
