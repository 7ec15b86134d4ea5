"""Laying out a level with the mouse and the keyboard."""

import runpy
import time
from pathlib import Path

import pytest
from btstealth.debugger.editor.model.entries import PLACED_TABLES, TABLES

import btstealth


def guard(user, index=0):
    return user.project.scenario.data["guards"][index]


def test_from_nothing_to_a_playable_scenario(edit):
    user = edit("bank")
    user.click("tool/paint")
    user.drag((8, 1), (8, 14))
    user.click("brush/shut door", (8, 3), "tool/guards")
    user.drag((10, 2), (10, 6))
    user.click("tool/route", (10, 9), "tool/intruders", (2, 2), "tool/route", (9, 3), "edit/save")
    world = btstealth.load("bank.toml")
    assert world.level.to_text().splitlines()[3] == f"#{'.' * 7}+{'.' * 18}#"
    assert guard(user) == {
        "name": "guard1",
        "at": [10, 2],
        "facing": 90,
        "order": {"type": "patrol", "route": [[10, 2], [10, 9]]},
    }
    world.step(60)
    assert world.guards["guard1"].position[1] > 2
    assert world.intruders["intruder1"].position[0] > 3


@pytest.mark.parametrize("table", PLACED_TABLES)
def test_everything_with_a_place_can_be_drawn_copied_and_removed(designer, table):
    before = designer.project.scenario.text
    count = len(designer.project.scenario.data.get(table, ()))
    designer.click(f"tool/{table}")
    designer.drag((2, 3), (3, 3))
    assert not designer.project.faults
    assert {it.path[0] for it in designer.editor.properties} == TABLES[table].keys()
    designer.press("ctrl+d")
    assert len(designer.project.scenario.data[table]) == count + 2
    designer.press("delete")
    designer.editor.select(entry=(table, count))
    designer.press("delete")
    assert designer.project.scenario.text == before


def test_a_drag_is_one_edit_and_shows_in_the_run_at_the_same_tick(designer):
    designer.go_to(1)
    designer.drag("marker/bo", (8, 1), release=False)
    designer.point_at((8, 2))
    assert designer.session.tick == 30
    assert designer.session.run.world_at(0).guards["bo"].position == (8, 2)
    assert guard(designer, 1)["order"]["at"] == [8, 2]
    assert [it.name for it in designer.project.workspace.done] == ["Move bo"]


def test_cones_and_places_are_dragged(designer):
    designer.click("marker/ada")
    designer.drag("grip/view_range", (5, 1))
    designer.drag("grip/view_angle", (4, 2))
    designer.drag("grip/facing", (1, 3))
    designer.drag("place/order.post", (5, 2))
    assert [guard(designer)[key] for key in ("view_range", "view_angle", "facing")] == [4, 35, 90]
    assert guard(designer)["order"]["post"] == [5, 2]
    assert designer.session.moment.world.guards["ada"].profile.view_range == 4


def test_a_wall_painted_over_a_guard_shows_and_only_that_guard_is_left_out(designer):
    designer.press("p")
    designer.click((9, 1))
    assert not designer.session.moment.level.is_walkable((9, 1))
    assert list(designer.session.moment.frame.guards) == ["ada"]
    assert "left out" in designer.text("status")
    designer.press("escape")
    designer.drag("marker/bo", (8, 2))
    assert list(designer.session.moment.frame.guards) == ["ada", "bo"]


def test_a_value_of_the_wrong_type_is_shown_and_not_applied(designer):
    designer.click("entry/ada", "property/facing")
    designer.type("up")
    designer.press("return")
    assert "expected number" in designer.text()
    assert "facing" not in guard(designer)


def test_an_order_is_chosen_by_completion_and_given_what_it_needs(designer):
    designer.click("entry/bo", "property/order.type")
    designer.press(*"patr", "return")
    designer.click("property/order.route/pick", (7, 1))
    assert guard(designer, 1)["order"] == {"type": "patrol", "route": [[9, 1], [7, 1]]}


def test_a_text_field_has_selection_and_the_clipboard(designer):
    designer.click("entry/ada", "property/name")
    designer.press("end", "shift+left", "shift+left", "ctrl+x", "home", "ctrl+v", "ctrl+v", "return")
    assert guard(designer)["name"] == "dadaa"
    assert len(designer.project.workspace.done) == 1


def test_no_text_overlaps_in_the_smallest_window(edit):
    user = edit(size=(1120, 620))
    for step in ("entry/ada", "tool/paint", "edit/Trees", "outline/3", "edit/insert"):
        user.click(step)
        assert not user.overlapping_text(), step


@pytest.mark.parametrize("solving", [True])
def test_the_verdict_follows_the_edits_and_is_saved_as_a_test(designer, solving):
    def verdict():
        deadline = time.monotonic() + 240
        while designer.editor.solver.is_busy and time.monotonic() < deadline:
            time.sleep(0.05)
            designer.debugger.update(0)
        designer.look()
        return designer.text("status")

    designer.click("entry/thief")
    designer.drag("place/script.1.walk", (9, 2))
    assert "No way" in verdict()
    designer.click("entry/bo")
    designer.press("delete")
    assert "Crossed unnoticed" in verdict()
    designer.click("save_test")
    designer.press("return")
    assert Path("test_vault_1.py").exists()
    runpy.run_path("test_vault_1_crossing.py")["test_vault_1_crossing"]()
    designer.click("edit/watch")
    designer.wait(1.5)
    assert designer.session.moment.frame.intruders["thief"].pos == pytest.approx((9, 2), abs=0.3)
