import itertools
import json
import random
from pathlib import Path

import numpy as np
import pygame
import pytest
from btstealth.debugger.commands import COMMANDS
from btstealth.debugger.kit import text, theme
from btstealth.debugger.overlay import Overlay
from btstealth.debugger.scene.scene import LAYERS

import btstealth


def pixels(user):
    return pygame.surfarray.array3d(user.surface.subsurface(user.ui.pixels(user.view.level_box)))


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160), (1280, 1400)])
def test_no_text_overlaps_or_is_shortened_in_any_panel(debug, size):
    user = debug("museum", size)
    user.session.look_ahead(10)
    for seconds, guard, clicks in (
        (12, "gallery", ["tab/Memory"]),
        (28, "gallery", ["tab/Timing"]),
        (45, "relief", ["layers"]),
        (36, "relief", ["keys"]),
    ):
        user.view.menu = None
        user.session.select(guard)
        user.go_to(seconds)
        user.click(*clicks)
        assert user.overlapping_text() == []
        assert [region.tip for region in user.ui.regions if region.key == "shortened"] == []


def test_every_button_has_a_tooltip_and_every_key_is_listed(user):
    buttons = [region for region in user.ui.regions if region.key in COMMANDS]
    assert len(buttons) > 15
    assert all(region.tip for region in buttons)
    user.point_at("next_decision")
    user.wait(0.6)
    assert "Next decision in the log Shift+Right" in user.text()
    user.press("?")
    assert all(f"{it.keys[0]} {it.title}" in user.text("key_list") for it in COMMANDS.values())


def test_each_status_has_a_shape_of_its_own():
    assert len({icon for icon, _ in theme.STATUSES.values()}) == len(theme.STATUSES)


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "art"])  # see test_map_art.py
def test_each_layer_draws_something_and_toggles(debug, layer):
    shown_by = {"belief": "hunt", "candidates": "hunt", "zones": "disguise", "stimuli": "dog"}
    user = debug(shown_by.get(layer, "museum"))
    user.go_to(3 if layer in shown_by else 12)
    before = pixels(user)
    user.click("layers", LAYERS[layer].title)
    user.press("Escape")
    user.wait(2 if layer == "reach" else 0)
    user.point_at("play")
    assert (pixels(user) != before).any()


def test_the_level_pans_zooms_about_the_pointer_follows_and_fits(user):
    start = user.pixel((3, 2))
    user.wheel((3, 2), 3)
    assert user.pixel((3, 2)) == pytest.approx(start, abs=1)
    assert user.pixel((4, 2))[0] - start[0] > 70
    user.drag((3, 2), by=(40, 30))
    assert user.pixel((3, 2)) == pytest.approx((start[0] + 40, start[1] + 30), abs=1)
    user.press("f", "Page Down")
    assert user.pixel("character/hall") == pytest.approx(user.view.level_box.centre, abs=1)
    user.click("fit")
    assert user.pixel((3, 2)) == start


def test_guards_are_selected_on_the_level_and_from_the_list(user):
    user.click("character/post")
    assert user.session.guard == "post"
    user.click("guards", "hall")
    assert user.session.guard == "hall"


def test_branches_fold_and_unfold(user):
    user.go_to(1)
    handle = user.node("patrol", "leg").replace("node/", "fold/")
    user.click(handle)
    assert "look_around" not in user.text("tree/patrol")
    user.click(handle)
    assert "look_around" in user.text("tree/patrol")


def test_panels_and_text_can_be_resized(user):
    width = user.view.level_box.w
    user.drag("split/side", by=(-100, 0))
    assert user.view.level_box.w == pytest.approx(width - 100, abs=2)
    user.press("ctrl+=")
    assert user.ui.scale > 1


def test_odd_names_and_an_empty_level_are_drawn(debug):
    name = json.dumps("a\u0000b\n\t" + "\u5b88\u885b" * 80)
    Path("odd.toml").write_text(f'grid = "....."\n[[guards]]\nname = {name}\nat = [1, 0]\n')
    user = debug("odd.toml")
    user.press("Page Down")
    assert user.overlapping_text() == []
    Path("empty.txt").write_text("...\n")
    user = debug("empty.txt")
    user.press("Right", "Down", "Tab", "i", "b", "f")
    assert "This level has no guards." in user.text()


def test_an_accent_looks_the_same_however_it_is_stored():
    whole, apart = (text.image(name, 12, False, theme.TEXT) for name in ("Zo\u00eb", "Zoe\u0308"))
    assert pygame.image.tobytes(whole, "RGBA") == pygame.image.tobytes(apart, "RGBA")


def test_random_use_never_breaks_it(debug):
    user, rng = debug(), random.Random(1)
    keys = [it.keys[0] for name, it in COMMANDS.items() if name not in ("save_test", "larger", "keys")]
    for size in itertools.islice(itertools.cycle([(1280, 720), (500, 300)]), 60):
        user.resize(size)
        key = rng.choice([region.key for region in user.ui.regions if region.key != "save_test"])
        rng.choice([user.click, user.click, user.right_click, lambda it: user.drag(it, by=(30, -20))])(key)
        user.press(rng.choice(keys).replace("Shift", "shift").replace("Ctrl", "ctrl"))
        user.wait(0.1)
    assert len(user.session.runs) > 1
    assert not any(run.warning or run.crash for run in user.session.runs)


@pytest.mark.parametrize(("camera", "zoom"), [((0, 0), 1), (pygame.Rect(300, 100, 9, 9), 2)])
def test_the_overlay_draws_cones_where_the_game_has_them_and_changes_nothing(debug, camera, zoom):
    world, twin = btstealth.load("corridor.toml"), btstealth.load("corridor.toml")
    overlay, screen = Overlay(world, layers=LAYERS.keys() - {"graph"}), pygame.Surface((640, 360), depth=32)
    overlay.draw(screen, camera, zoom)

    def is_painted(position):
        x, y = (np.array(world.level.to_pixels(position)) - tuple(camera)[:2]) * zoom
        return any(screen.get_at((int(x), int(y)))[:3])

    assert is_painted((13, 5.2))
    assert not is_painted((13, 4))
    overlay.layers.add("graph")
    for _ in range(20):
        world.step(6)
        twin.step(6)
        overlay.draw(screen, camera, zoom)
        assert world.state() == twin.state()


def test_the_overlay_refuses_a_misspelt_layer(debug):
    with pytest.raises(btstealth.InputError, match="did you mean 'sight'"):
        Overlay(btstealth.load("corridor.toml"), layers=["sihgt"])


def nodes_shown(user, section):
    return {region.key for region in user.ui.regions if region.key.startswith(f"node/{section}/")}


def test_stepping_folds_nothing_that_was_open(debug):
    user = debug("hunt")
    user.go_to(3)
    user.press("Down")
    start, rows = user.session.tick, user.view.trees["hunt"].fitted[0]
    while user.session.tick == start:
        assert user.view.trees["hunt"].fitted[0] == rows
        assert nodes_shown(user, "hunt")
        assert nodes_shown(user, "brain hunter")
        user.session.step_node(2)
        user.look()
    user.go_to(5)
    for _ in range(10):
        before = user.view.trees["hunt"].fitted[0]
        user.press("Right")
        assert user.view.trees["hunt"].fitted[0] <= before


def test_the_nodes_that_chose_the_running_branch_stay_marked(debug):
    yes, no = (
        {"type": "compare", "name": name, "left": 1, "op": op, "right": 2}
        for name, op in (("yes", "<"), ("no", ">"))
    )
    then = {"type": "sequence", "children": [yes, {"type": "idle"}]}
    Path("hunter.json").write_text(
        json.dumps({"name": "walk", "root": {"type": "selector", "memory": True, "children": [no, then]}})
    )
    user = debug(trees=[Path("hunter.json")])
    user.click("lane/post", "push_order", "walk", "form/submit")
    user.go_to(5)
    section = next(it for it in user.session.moment.sections if it.key == "walk")
    assert {section.outline.nodes[index].name: it for index, it in section.choosers.items()} == {
        "yes": "success",
        "no": "failure",
    }
    assert section.outline.nodes[1].has_memory
    user.click(user.node("walk", "no"))
    assert "reached because it failed" in user.text("inspector")


def test_a_long_name_keeps_both_ends():
    names = [
        text.shortened(f"night_watchman_of_the_east_wing_{number}", 100, 12, False) for number in (17, 18)
    ]
    assert [(it[:5], "…" in it, it[-3:]) for it in names] == [("night", True, "_17"), ("night", True, "_18")]


def test_the_legend_names_what_is_drawn_and_nothing_else(debug):
    user = debug("museum")
    user.go_to(12)
    user.click("legend")
    listed = {item.label for item in user.view.menu.items()}
    assert {
        "chase",
        "noise",
        "lamp",
        "locked door",
        "evidence",
        "foliage",
        "with memory",
        "spotted",
    } <= listed
    assert not {"belief", "knocked out", "hunt"} & listed


def test_belief_has_a_scale_and_a_number_under_the_pointer(debug):
    user = debug("hunt")
    user.go_to(4)
    tiles, chances = user.session.moment.world.guards["hall"].memory.belief.chances()
    assert f"belief 0 {chances.max():.0%}" in user.text()
    user.point_at(tuple(tiles[chances.argmax()].tolist()), dy=-12)
    assert f"hall's belief {chances.max():.0%}" in user.text()
