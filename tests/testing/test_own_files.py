"""No command or call replaces a file that we did not write, and each replaces its own."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image
from tree.terminal import btstealth_command

import btstealth
from btstealth import InputError, files

SWEEP = "sweep post --runs 1 --seconds 1 --jobs 1 -o ."
RENDER = "render post --size 320x320 --seconds 0.2 -o "
OUTPUTS = {
    **{name: RENDER + name for name in ("shot.png", "clip.gif")},
    **dict.fromkeys(("quiet.toml", "report.json", "guards.png"), SWEEP),
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("btstealth.testing.sweeps.runs.QUIET_SECONDS", 1)


def edit(path):
    if path.suffix in (".png", ".gif"):
        with Image.open(path) as picture:
            picture.load()
        picture.putpixel((0, 0), picture.getpixel((40, 30)))
        picture.save(path)
    else:
        assert (json.loads if path.suffix == ".json" else tomllib.loads)(path.read_text())
        path.write_text(path.read_text().replace("1", "2", 1))


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_is_replaced_until_someone_edits_it(name):
    path, words = Path(name), OUTPUTS[name].split()
    path.touch()
    assert [btstealth_command(*words)[0] for _ in range(2)] == [0, 0]
    edit(path)
    edited = path.read_bytes()
    status, _, error = btstealth_command(*words)
    assert (status, name in error, path.read_bytes()) == (2, True, edited)


def test_a_save_replaces_only_a_save():
    world = btstealth.load("post")
    world.save("quick.save")
    world.step()
    world.save("quick.save")
    assert btstealth.restore("quick.save").tick == 1
    world.record("run.rec").close()
    Path("notes.save").write_text("mine")
    for name in ("run.rec", "notes.save"):
        before = Path(name).read_bytes()
        with pytest.raises(InputError, match=f"{name}: exists and is not a save"):
            world.save(name)
        assert Path(name).read_bytes() == before


def test_a_recording_replaces_only_a_recording_whatever_its_name():
    Path("notes.rec").write_text("mine")
    status, _, error = btstealth_command("run", "post", "--record", "notes.rec")
    assert (status, "is not a recording" in error, Path("notes.rec").read_text()) == (2, True, "mine")


def test_an_editor_replaces_only_what_it_read():
    path = Path("tree.json")
    files.write_file(path, b"one", replacing=b"")
    files.write_file(path, b"two", replacing=b"one")
    with pytest.raises(InputError, match="has changed"):
        files.write_file(path, b"three", replacing=b"one")
    assert [(file, file.read_bytes()) for file in Path().iterdir()] == [(path, b"two")]


def test_a_file_is_drafted_in_its_own_folder_and_keeps_its_permissions(monkeypatch):
    """On Windows, a file keeps the permissions of the folder that it was made in."""
    folders, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda old, new: (folders.append(old.parent), replace(old, new)))
    world, path = btstealth.load("post"), Path("quick.save")
    world.save(path)
    path.chmod(0o640)
    mode = path.stat().st_mode
    world.save(path)
    assert (folders, path.stat().st_mode) == ([Path.cwd()] * 2, mode)


def test_a_move_waits_for_a_reader_who_has_the_file_open(monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    path = Path("run.rec")
    path.write_bytes(b"btstealth recording\nold")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    earlier = files.write_keeping_earlier(path, b"btstealth recording\nnew")
    assert (earlier.read_bytes()[-3:], path.read_bytes()[-3:]) == (b"old", b"new")


def test_nothing_else_in_the_package_writes_a_file():
    root, calls = (
        Path(btstealth.__file__).parents[1],
        (".write_text(", ".write_bytes(", '.open("w', ".rename("),
    )
    sources = [*root.glob("btstealth/**/*.py"), *root.glob("debugger/**/*.py")]
    sources.remove(root / "btstealth/level/jit/cache.py")  # which writes only in its own folder
    assert not [file for file in sources if any(call in file.read_text("utf-8") for call in calls)]


def test_redirected_output_is_utf_8_whatever_the_locale():
    Path("t.json").write_text('{"root": {"type": "say", "text": "Halte-là, 盗人!"}}', encoding="utf-8")
    command = [sys.executable, "-c", "from btstealth.cli.app import main; main()", "show", "t.json"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.run([*command, "--format", "json"], env=env, capture_output=True, check=True).stdout
    assert "Halte-là, 盗人!" in shown.decode("utf-8")
