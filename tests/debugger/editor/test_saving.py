"""Nothing is lost, and nothing is written that is not the user's."""

import contextlib
import json
import random
from pathlib import Path

import pygame
import pytest
from btstealth.debugger.editor import file_actions, level_actions, tree_actions
from btstealth.debugger.editor.commands import commands_for
from btstealth.debugger.editor.keyboard import choose
from btstealth.debugger.editor.model.entries import PLACED_TABLES
from btstealth.debugger.editor.model.project import EditorProject
from btstealth.debugger.panels.dialogs import submit_form
from fuzzing import SAMPLES

import btstealth
from btstealth import InputError
from btstealth.formats.scenario import BUNDLED

TILED = {
    "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, "orientation": "orthogonal", "tilesets": [],
    "layers": [
        {"type": "tilelayer", "name": "walls", "width": 4, "height": 3, "data": [1] * 4 + [0] * 4 + [1] * 4},
        {"type": "objectgroup", "name": "cast", "objects": [
            {"id": 1, "name": "ada", "type": "guard", "point": True, "x": 24, "y": 24},
        ]},
    ],
}  # fmt: skip


def set_property(user, entry, key, text):
    user.click(f"entry/{entry}", f"property/{key}")
    user.type(text)
    user.press("return")


def edit_at_random(editor, rng, number):
    tile = rng.randrange(12), rng.randrange(6)
    kind = rng.choice(["tool", "property", "command", "command", "drop"])
    editor.select(
        tab=rng.choice(["Level", "Trees"]), tree=rng.choice([*editor.project.tree_files, "rounds", "stand"])
    )
    editor.select(
        entry=rng.choice([None, *(it.key for it in editor.entries)]),
        node=rng.choice(list(editor.document.nodes)),
    )
    if kind == "tool":
        editor.tool, editor.brush = rng.choice(["paint", "route", *PLACED_TABLES]), rng.choice("#.+,")
        level_actions.apply_tool(editor, tile, (tile[0] + rng.randrange(2), tile[1]))
    elif kind == "property" and editor.properties:
        found = rng.choice(editor.properties)
        editor.put(
            found.path, found.parse(rng.choice([*found.choices[:3], "2", "", "3, 1", "word", "{post}"]))
        )
    elif kind == "drop":
        tree_actions.drop(
            editor, rng.choice(list(editor.document.nodes)), rng.choice(["into", "before", "after"])
        )
    else:
        commands = commands_for(editor)
        commands[rng.choice(sorted(commands.keys() - {"leave", "save_test", "commands"}))].run(editor)
        if editor.palette:
            choose(editor, rng.choice(editor.palette.rows))
        if form := editor.state.view.form:
            form.fields["name"].type(f"made{number}")
            submit_form(editor.state)


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_undone_give_back_the_files_byte_for_byte(edit, vault, seed):
    for name, content in vault().items() if seed % 2 else ():
        Path(name).write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    before, user, rng = vault(), edit(), random.Random(seed)
    editor, workspace = user.editor, user.project.workspace
    for number in range(45):
        with contextlib.suppress(InputError):
            edit_at_random(editor, rng, number)
        editor.palette = user.view.form = user.view.focus = None
        if number % 6 == 0:
            user.look()
    file_actions.save(editor)
    edited, count = vault(), len(workspace.done)
    assert count > 9
    assert edited != before
    for step, files in ((file_actions.undo, before), (file_actions.redo, edited)):
        for _ in range(count):
            step(editor)
        file_actions.save(editor)
        assert vault() == files


def test_a_recovery_file_cannot_make_the_editor_write_other_files(edit):
    Path(".vault.toml.unsaved").write_text('[{"path": "conftest.py", "text": "#", "saved": ""}]')
    with pytest.raises(btstealth.InputError, match=r"names conftest\.py, which the editor never makes"):
        edit()


def test_a_crash_loses_nothing(edit, vault):
    before, user = vault(), edit()
    set_property(user, "ada", "facing", "45")
    user.press("ctrl+n", *"nap", "return")
    assert {name: it for name, it in vault().items() if "unsaved" not in name} == before
    again = edit()
    assert "Recovered" in again.text("toast")
    assert again.project.workspace.texts == user.project.workspace.texts
    again.press("ctrl+s")
    assert vault().keys() == {*before, "trees/nap.json"}
    assert btstealth.load("vault.toml").guards["ada"].orders.names == ["nap"]


def test_a_file_changed_outside_is_reloaded(designer):
    Path("vault.toml").write_text(Path("vault.toml").read_text().replace('"bo"', '"cy"'))
    Path("vault.txt").write_text(Path("vault.txt").read_text().replace("+", "#"))
    designer.wait(0.3)
    assert "cy" in designer.session.moment.frame.guards
    assert not designer.session.moment.frame.doors
    assert not designer.project.workspace.unsaved


@pytest.mark.parametrize("noticed_by", ["watching", "saving", "recovering"])
def test_when_both_changed_neither_is_lost(edit, noticed_by):
    user = edit()
    set_property(user, "ada", "facing", "45")
    Path("vault.toml").write_text(theirs := Path("vault.toml").read_text().replace('"bo"', '"cy"'))
    if noticed_by == "recovering":
        user = edit()
    user.press("ctrl+s") if noticed_by == "saving" else user.wait(0.3)
    assert Path("vault.toml").read_text() == theirs
    assert "facing = 45" in Path("vault.toml.mine").read_text()
    assert "vault.toml.mine" in user.text("toast")
    user.press("ctrl+z")
    assert "facing = 45" in user.project.scenario.text


def test_a_file_that_is_removed_outside_can_be_saved_again(designer, vault):
    before = vault()
    Path("trees/rounds.json").unlink()
    designer.wait(0.6)
    designer.press("ctrl+s")
    assert vault() == before


def test_a_file_that_is_broken_outside_is_not_saved_over(designer):
    set_property(designer, "ada", "facing", "45")
    Path("vault.toml").write_text("half = [")
    designer.wait(0.3)
    assert "not valid TOML" in designer.text("toast")
    designer.press("ctrl+s")
    assert Path("vault.toml").read_text() == "half = ["


@pytest.mark.parametrize(
    ("button", "is_open", "is_saved"),
    [("cancel", True, False), ("other", False, False), ("submit", False, True)],
)
def test_quitting_with_unsaved_work_asks(designer, button, is_open, is_saved):
    set_property(designer, "ada", "facing", "45")
    designer.send(pygame.QUIT)
    assert designer.debugger.is_open
    designer.click(f"form/{button}")
    assert designer.debugger.is_open == Path(".vault.toml.unsaved").exists() == is_open
    assert ("facing = 45" in Path("vault.toml").read_text()) == is_saved


def test_bundled_files_are_edited_as_copies(edit):
    bundled = {it: it.read_bytes() for it in (BUNDLED / "post.toml", BUNDLED.parent / "trees/stand.json")}
    user = edit("post")
    user.press("ctrl+o", *"stand", "return", "down", "w", *"retry", "return", "ctrl+s")
    assert bundled == {it: it.read_bytes() for it in bundled}
    assert btstealth.load("post.toml").library.trees["stand"].to_json()["root"]["type"] == "retry"


def test_changes_to_a_tiled_map_go_in_a_scenario_beside_it(edit):
    Path("hall.tmj").write_text(drawn := json.dumps(TILED))
    user = edit("hall.tmj")
    user.press("p")
    user.click((3, 1))
    assert "its own editor" in user.text("toast")
    user.press("escape")
    set_property(user, "ada", "facing", "45")
    user.press("ctrl+s")
    assert Path("hall.tmj").read_text() == drawn
    assert Path("hall.toml").read_text() == 'map = "hall.tmj"\n\n[[guards]]\nname = "ada"\nfacing = 45\n'
    (ada,) = btstealth.load("hall.toml").guards.values()
    assert (ada.position, ada.facing) == ((1, 1), pytest.approx(45))
    assert edit("hall.tmj").project.path.name == "hall.toml"


def test_looking_writes_nothing(edit, vault):
    before, user = vault(), edit("new.toml")
    user.send(pygame.QUIT)
    assert not user.debugger.is_open
    assert vault() == before


def test_a_map_s_scenario_keeps_the_walls_and_the_level_that_were_chosen(vault):
    project = json.loads((SAMPLES / "vault.ldtk").read_text())
    project["levels"].append(project["levels"][0] | {"identifier": "Attic", "iid": "attic"})
    Path("two.ldtk").write_text(json.dumps(project))
    Path("cells.csv").write_text("1,1,1\n1,0,1\n")
    for source, options in (
        ("two.ldtk", {"level": "Attic"}),
        ("two.ldtk", {}),
        ("cells.csv", {"walls": ["1"]}),
    ):
        EditorProject(source, **options).workspace.save()
    assert [btstealth.load(it).level.source.level for it in ("two_Attic.toml", "two.toml")] == ["Attic", None]
    assert btstealth.load("cells.toml").level.to_text() == "###\n#.#"
    assert EditorProject("two.ldtk", level="Attic").path.name == "two_Attic.toml"
