"""Every key, button, menu and handle of the editor, in any order. Set EDITOR_SEEDS for a longer search."""

import os
import random

import pytest
from btstealth.debugger.editor.commands import commands_for


def act(user, rng):
    keys = [region.key for region in user.ui.regions if not region.key.startswith(("split/", "save_test"))]
    own = [
        key for key in keys if key.startswith(("property/", "item/", "edit/", "entry/", "outline/", "place/"))
    ]
    key = rng.choice(rng.choice([keys, own or keys]))
    commands = [it.keys[0] for name, it in commands_for(user.editor).items() if it.keys and name != "leave"]
    chord = rng.choice([*commands, "Tab", "Return", "Escape", "Up", "Down"]).lower()
    rng.choice(
        [
            *[lambda: user.click(key)] * 3,
            *[lambda: user.press(chord)] * 3,
            lambda: user.right_click(key),
            lambda: user.drag(key, by=(rng.randint(-90, 90), rng.randint(-60, 60))),
            lambda: user.wheel(key, rng.choice([-2, 2])),
            lambda: user.type(rng.choice(["3", "2, 3", "-1", "1e9", "{post}", "walk", "[", "é"])),
        ]
    )()


@pytest.mark.parametrize("seed", range(int(os.environ.get("EDITOR_SEEDS", 1))))
@pytest.mark.parametrize("file", ["vault.toml", "trees/rounds.json"])
def test_random_use_never_breaks_it_and_can_all_be_undone(edit, file, seed):
    user, rng = edit(file), random.Random(seed)
    workspace = user.project.workspace
    before, has_edited = workspace.texts, False
    for _ in range(200 if seed else 60):
        act(user, rng)
        has_edited |= workspace.texts != before
    while workspace.done:
        workspace.undo()
    assert has_edited
    assert before.items() <= workspace.texts.items()
