"""Writing a scenario's snapshot test, with the snapshot that makes it pass."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from btstealth.errors import Fault, InputError
from btstealth.files import free_path, make_folder, relative_path, write_file
from btstealth.testing.arguments import FilePath, as_paths
from btstealth.testing.play import Play
from btstealth.validation import expect


def write_snapshot_test(
    scenario: FilePath, trees: Iterable[FilePath] = (), walls: Sequence[str] | None = None
) -> Path:
    """Write a test beside a scenario file, under a name that is not taken, and return its path."""
    expect(scenario, str | os.PathLike, "scenario is a path")
    scenario, trees = Path(scenario), as_paths("trees", trees)
    if not os.path.isfile(scenario):
        raise InputError(Fault("there is no such file", scenario))
    text = Play(scenario, trees=trees, walls=walls).run().text()
    folder = scenario.parent
    path = free_path(folder, "test_" + re.sub(r"[^a-z0-9]+", "_", scenario.stem.lower()).strip("_"), ".py")
    name = path.stem
    arguments = [_literal(scenario.name)]
    if trees:
        arguments.append(f"trees=[{', '.join(_literal(relative_path(it, folder)) for it in trees)}]")
    if walls is not None:
        arguments.append(f"walls=[{', '.join(map(_literal, walls))}]")
    snapshots = folder / "__snapshots__" / name
    make_folder(snapshots)
    write_file(snapshots / f"{name}.txt", text.encode())
    test = f"def {name}(snapshot_decisions):\n    snapshot_decisions({', '.join(arguments)})\n"
    write_file(path, test.encode())
    return path


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)
