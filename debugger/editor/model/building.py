"""Makes a world of files as they stand in the editor, leaving out whatever is faulty."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import btstealth
from btstealth.errors import Fault, InputError
from btstealth.files import read_text, reading_unsaved
from btstealth.formats.scenario_documents import to_toml
from btstealth.formats.toml_text import parse_toml
from btstealth.guard.library import guard_library
from btstealth.tree import Definition, Library
from btstealth.world.world import World

Built = TypeVar("Built")
_ENTRY = re.compile(r"(\w+)(?:\[(\d+)\])?")


@dataclass(frozen=True)
class WorldSources:
    """All that loading takes. It is plain data, so that another process can load the same."""

    path: Path
    trees: tuple[Path, ...] = ()
    # For `btstealth.load`.
    options: dict[str, Any] = field(default_factory=dict)
    texts: dict[Path, str] = field(default_factory=dict)

    def world(self, library: Library | None = None) -> World:
        """A `library` that has these trees already saves checking and compiling them again."""
        with reading_unsaved(self.texts):
            return btstealth.load(
                self.path, trees=library or [*self._unsaved_trees(), *self.trees], **self.options
            )

    def library(self) -> Library:
        """For a tree alone. Its subtrees may be in files of their names beside it."""
        with reading_unsaved(self.texts):
            files = [self.path]
            for file in files:
                named = re.findall(r'"(?:tree|order)":\s*"(\w+)"', read_text(file))
                beside = dict.fromkeys(self.path.with_name(f"{name}.json") for name in named)
                files += [it for it in beside if os.path.isfile(it) and it not in files]
            return guard_library([*self._unsaved_trees(), *self.trees, *files[::-1]])

    def _unsaved_trees(self) -> list[Path]:
        """A folder of trees does not list them yet."""
        return [path for path in self.texts if is_json(path) and not os.path.isfile(path)]


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def build(
    sources: WorldSources, make: Callable[[WorldSources], Built], last_good: dict[Path, str]
) -> tuple[Built | None, WorldSources, list[Fault]]:
    """What could be made, the sources that made it, and the faults that were worked round."""
    faults: dict[Fault, None] = {}
    while True:
        try:
            return make(sources), sources, list(faults)
        except InputError as error:
            found = [fault for fault in error.faults if not fault.warning]
        # Once entries are left out, the places of further faults are no longer those in the file.
        if not any(fault.file == sources.path and not is_json(sources.path) for fault in faults):
            faults |= dict.fromkeys(found)
        texts = sources.texts | (_good_trees(sources, found, last_good) or _good_entries(sources, found))
        if texts == sources.texts:
            return None, sources, list(faults)
        sources = replace(sources, texts=texts)


def _good_trees(sources: WorldSources, faults: list[Fault], last_good: dict[Path, str]) -> dict[Path, str]:
    """The faulty trees as they last ran; failing that every tree so; and failing that, idle ones."""
    faulty = {Path(fault.file).resolve() for fault in faults if fault.file and is_json(Path(fault.file))}
    older = {
        path: it for path, it in last_good.items() if is_json(path) and it != sources.texts.get(path, it)
    }
    if not faulty or older:
        return {path: older[path] for path in faulty & older.keys() or (older if faulty else ())}
    return {path: _idle(sources.texts[path], path) for path in faulty & sources.texts.keys()}


def _idle(text: str, path: Path) -> str:
    definition = Definition.parse(text.removeprefix("\ufeff"), path)
    params = definition.document.get("params")
    loose = {name: {"type": "any", "default": None} for name in params} if isinstance(params, dict) else {}
    return json.dumps({"name": definition.name, "params": loose, "root": {"type": "idle"}})


def _good_entries(sources: WorldSources, faults: list[Fault]) -> dict[Path, str]:
    if is_json(sources.path) or sources.path not in sources.texts:
        return {}
    data = parse_toml(sources.texts[sources.path], sources.path)
    places = {entry_of(fault) for fault in faults if fault.file == sources.path}
    data = {
        key: [it for index, it in enumerate(value) if (key, index) not in places]
        if isinstance(value, list)
        else value
        for key, value in data.items()
        if (key, None) not in places
    }
    return {sources.path: to_toml(data)}


def entry_of(fault: Fault) -> tuple[str, int | None]:
    """The scenario's key that a fault is under, and the index in it."""
    found = _ENTRY.match(fault.place or "")
    return (found[1], int(found[2]) if found[2] else None) if found else ("", None)
