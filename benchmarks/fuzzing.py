"""Reads damaged copies of each kind of file: `python benchmarks/fuzzing.py [ROUNDS [SEED [FILE]]]`.

A file must load or be refused with an `InputError` that names it, and either must be quick.
"""

import contextlib
import copy
import json
import math
import random
import re
import shutil
import sys
import tempfile
import time
import tomllib
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from btstealth.debugger.editor.model import entries
from btstealth.debugger.editor.model.project import EditorProject
from btstealth.debugger.editor.state import open_editor
from msgspec import UNSET

import btstealth
from btstealth.formats.scenario_documents import to_toml
from btstealth.testing import find_crossing
from btstealth.testing.diffing import compare_runs
from btstealth.testing.solver.export import write_scenario

SAMPLES = Path(__file__).with_name("samples")
MOST_SECONDS = 3
NUMBERS = [0, -1, 1, 2, 0.5, 1e-9, 33, 999, 65536, 10**9, -(10**9), 2**32, 10**30, 1e308, math.inf, math.nan]
WORDS = [
    "",
    " ",
    ".",
    "..",
    "[",
    "[1]",
    "{a = 1}",
    "{x}",
    "1,2",
    "a\0b",
    "é" * 300,
    "true",
    "object",
    "class",
]
OTHERS = [None, True, [], {}, [[]], [1, 1], [[1, 1]], [1e9, 1e9], ["a"], [{}], {"a": 1}]
CELLS = [*'01,;\t"#. \n\r\0\f\ufeff²{<', "", "1.0", "-", "nan", "1e999", "9" * 400, "\n" * 3, "1," * 3000]


def _slots(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _slots(data[key])


def _damage_data(data: Any, rng: random.Random) -> Any:
    """Change one value: to an odd one of its own type or of another, to one from elsewhere, or to none."""
    slots = list(_slots(data))
    (holder, key), (other, other_key) = rng.choices(slots, k=2)
    alike = [it[at] for it, at in slots if type(it[at]) is type(holder[key])]
    odd = WORDS if isinstance(holder[key], str) else NUMBERS
    if rng.random() < 0.1:
        del holder[key]
    elif rng.random() < 0.15 and isinstance(holder, dict):
        holder[rng.choice([str(other_key), rng.choice(WORDS)])] = copy.deepcopy(
            rng.choice([other[other_key], *NUMBERS])
        )
    else:
        holder[key] = copy.deepcopy(rng.choice(rng.choice([odd, odd, alike, OTHERS, [other[other_key]]])))
    return data


def _damage_xml(text: str, rng: random.Random) -> str:
    elements = list((root := ElementTree.fromstring(text)).iter())
    element, other = rng.choices(elements, k=2)
    if rng.random() < 0.2:
        element.insert(0, copy.deepcopy(other)) if rng.random() < 0.7 else element.clear()
    elif names := list(rng.choice([element, element, other]).attrib):
        known = [value for it in elements for value in it.attrib.values()]
        value = rng.choice(rng.choice([NUMBERS, NUMBERS, WORDS, known]))
        element.set(rng.choice(names), str(value).replace("\0", ""))
    return ElementTree.tostring(root, "unicode")


def damage(text: str, suffix: str, rng: random.Random) -> str:
    """Mostly keeps the syntax sound, so that the damage gets past the parser."""
    if rng.random() < 0.9:
        if suffix == ".toml":
            return to_toml(_damage_data(tomllib.loads(text), rng))
        if text.startswith("<"):
            return _damage_xml(text, rng)
        if found := re.search(r"(?s)^(.*?)([\[{]\".*|\[\{.*)", text):
            lines = found[2].splitlines() if suffix == ".jsonl" else [found[2]]
            number = rng.randrange(len(lines))
            lines[number] = json.dumps(_damage_data(json.loads(lines[number]), rng))
            return found[1] + "\n".join(lines)
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(CELLS) + text[at + rng.randrange(3) :]


def play(name: str, **options: Any) -> Callable[[], object]:
    return lambda: btstealth.load(name, **options).step(8)


def edit() -> None:
    """Open the editor, look at everything, and change the first of each table."""
    editor = open_editor(project := EditorProject("edited.toml"))
    for entry in {it.table: it for it in reversed(editor.entries)}.values():
        assert all(
            it.text is not None and it.places() is not None for it in entries.entry_properties(project, entry)
        )
        with contextlib.suppress(btstealth.InputError):
            editor.edit_entry("Move", entry, {("at",): [2, 3]})
    with contextlib.suppress(btstealth.InputError):
        editor.edit("Paint", project.painted({(1, 2): "%"}))
    editor.refresh()


def recover() -> None:
    project = EditorProject("unsaved.toml")
    open_editor(project)
    assert all(path.is_file() or path.suffix == ".json" for path in project.workspace.unsaved)


READERS: dict[str, Callable[[], object]] = {
    **dict.fromkeys(("vault.tmx", "props.tsx", "guard.tx", "game.tiled-project"), play("vault.tmx")),
    **{name: play(name) for name in ("vault.tmj", "vault.ldtk", "vault.txt", "arena.map", "vault.toml")},
    **{name: play(name, walls=["1"]) for name in ("values.csv", "digits.txt")},
    "route.toml": play("route.toml"),
    "trace.jsonl": lambda: compare_runs(Path("trace.jsonl"), Path("whole.jsonl"), "positions"),
    "edited.toml": edit,
    ".unsaved.toml.unsaved": recover,
}


def write_samples() -> None:
    """Into the working folder: those that people write, and those that btstealth does."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    world = btstealth.load("vault.toml")
    trace = "\n".join(json.dumps((world.step(), world.state())[1]) for _ in range(8))
    for name in ("trace.jsonl", "whole.jsonl"):
        Path(name).write_text(trace)
    crossing = find_crossing(world := btstealth.load("vault.tmx"), None, (6, 0), 2)
    write_scenario(Path("route.toml"), world, None, crossing.search.problem, crossing.solution)
    for name in ("edited.toml", "unsaved.toml"):
        shutil.copy("vault.toml", name)
    (project := EditorProject("unsaved.toml")).rebuild()
    changes = {project.path: project.scenario.put(("seed",), UNSET)} | project.painted({(1, 2): "%"})
    project.workspace.edit("Change", changes)
    project.recovery.keep()


def judge(read: Callable[[], object]) -> tuple[bool, str | None]:
    """Whether it loaded, and what was wrong with how it was read."""
    started, loaded = time.process_time(), False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            read()
        loaded = True
    except btstealth.InputError as error:
        if not error.faults or not all(fault.file and fault.cause for fault in error.faults):
            return False, f"no file is named: {str(error)[:200]}"
    except Exception as error:
        call = traceback.extract_tb(error.__traceback__)[-1]
        return False, f"{error!r:.200} at {Path(call.filename).name}:{call.lineno}"
    taken = time.process_time() - started
    return loaded, f"it took {taken:.0f} s" if taken > MOST_SECONDS else None


def fuzz(name: str, rounds: int, seed: int = 0) -> tuple[int, dict[str, str]]:
    """How many damaged copies of a sample loaded, and each fault with a text that shows it."""
    path, rng, loaded, faults = Path(name), random.Random(seed), 0, {}
    sound = path.read_text("utf-8")
    READERS[name]()
    for _ in range(rounds):
        text = sound
        with contextlib.suppress(ValueError, IndexError, ElementTree.ParseError):  # too damaged to go on
            for _ in range(rng.choice([1, 1, 2])):
                text = damage(text, path.suffix, rng)
        path.write_text(text, "utf-8")
        is_loaded, fault = judge(READERS[name])
        loaded += is_loaded
        faults |= {fault: text} if fault else {}
    path.write_text(sound, "utf-8")
    return loaded, faults


def main(rounds: str = "300", seed: str = "0", *names: str) -> None:
    kept, count = Path(tempfile.mkdtemp(prefix="btstealth-faults-")), 0
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_samples()
        for name in names or READERS:
            loaded, faults = fuzz(name, int(rounds), int(seed))
            print(f"{name}: {loaded} of {rounds} loaded", flush=True)
            for fault, text in faults.items():
                (file := kept / f"{(count := count + 1)}-{name}").write_text(text, "utf-8")
                print(f"  {file}: {fault}", flush=True)
    sys.exit(1) if count else kept.rmdir()


if __name__ == "__main__":
    main(*sys.argv[1:])
