"""A scenario or a tree that is being edited, with the files that it draws on."""

import contextlib
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from btstealth.authoring import is_tree_file
from btstealth.errors import Fault, InputError
from btstealth.files import free_path, read_text, relative_path
from btstealth.formats.levels import read_map
from btstealth.formats.scenario import Scenario, bundled_scenarios, find_scenario
from btstealth.formats.text_map import read_grid
from btstealth.level import Cell
from btstealth.tree import Library, TreeDocument
from btstealth.tree.sources import stamp
from btstealth.world.world import World

from ..documents.scenario import ScenarioDocument, inline
from ..documents.text_map import MapDocument
from .building import WorldSources, build, is_json
from .recovery import Recovery
from .workspace import EditorWorkspace, OpenDocument, is_bundled

Changes = dict[Path, OpenDocument]
_ROOM = ["#" * 28, *[f"#{'.' * 26}#"] * 14, "#" * 28]
EMPTY_SCENARIO = "seconds = 30\ngrid = '''\n" + "\n".join(_ROOM) + "\n'''\n"


def new_tree(name: str) -> dict[str, Any]:
    steps = {"type": "sequence", "children": [{"type": "look_around"}]}
    return {"name": name, "root": {"type": "repeat", "child": steps}}


class OpenTree(NamedTuple):
    """`path` is None for a tree that is bundled, and so is copied when edited, or written in Python."""

    document: TreeDocument
    path: Path | None
    is_python: bool = False


class EditorProject:
    def __init__(self, source: str, trees: Sequence[Path] = (), **options: Any) -> None:
        self.library = Library()
        self.path, first_text = _file_for(source, options)
        self.is_tree = self.path.suffix.lower() != ".toml"
        self.workspace = EditorWorkspace(self._parse)
        if first_text is not None:
            self.workspace.documents[self.path] = self._parse(self.path, first_text)
        elif self.path.suffix.lower() != ".py":
            self.workspace.open(self.path)
        self.recovery = Recovery(self.workspace, self.path)
        # What is running: as the files stand, unless there are `faults`.
        self.running = WorldSources(self.path, tuple(path.resolve() for path in trees), options)
        self.faults: list[Fault] = []
        self._built: object = None
        self._stamps: object = None
        self._library_of: object = None
        self._drawn: tuple[object, dict[str, Any]] = (None, {})
        self._trees: dict[str, tuple[object, OpenTree]] = {}

    def _parse(self, path: Path, text: str) -> OpenDocument:
        if is_json(path):
            return TreeDocument(text, self.library, path)
        return ScenarioDocument(text, path) if path == self.path else MapDocument(text)

    @property
    def scenario(self) -> ScenarioDocument:
        document = self.workspace.documents[self.path]
        assert isinstance(document, ScenarioDocument)
        return document

    @property
    def is_stale(self) -> bool:
        return self._built != self.workspace.texts

    def rebuild(self) -> World | Library | None:
        """A world, or for a tree alone a library. None if there is nothing new that can run."""
        before, built = (self.running, self._stamps), self._build()
        # A faulty tree is opened so that it can be mended, and so that something can stand in for it.
        if self._open_trees(fault.file for fault in self.faults):
            built = self._build()
        self._open_trees(tree.definition.file for tree in self.library.trees.values())
        self.running = (
            replace(self.running, texts=self.workspace.texts | self.running.texts) if built else self.running
        )
        self._built, self._stamps = self.workspace.texts, self._other_files()
        return None if before == (self.running, self._stamps) else built

    def _open_trees(self, files: Iterable[str | Path | None]) -> bool:
        """Those that are the user's JSON. Returns whether any was not open yet."""
        known = len(self.workspace.documents)
        for path in {Path(file).resolve() for file in files if file and is_json(Path(file))}:
            if path != self._map_path and not is_bundled(path):
                with contextlib.suppress(InputError):
                    self.workspace.open(path)
        return len(self.workspace.documents) > known

    def _build(self) -> World | Library | None:
        wanted, known = replace(self.running, texts=self.workspace.texts), self.library.trees
        # A new copy of a bundled tree last ran as that tree.
        copied = {
            path: known[name].definition.text for name, path in self.tree_files.items() if name in known
        }
        last_good = copied | self.workspace.saved | self.running.texts
        built: World | Library | None
        built, sources, self.faults = build(
            wanted, WorldSources.library if self.is_tree else self._world, last_good
        )
        if built is not None:
            self.running, self.library = sources, built.library if isinstance(built, World) else built
        return built

    def _world(self, sources: WorldSources) -> World:
        texts = {path: text for path, text in sources.texts.items() if is_json(path)}
        key = texts, self.scenario.data.get("trees"), self._other_files()
        world = sources.world(self.library if key == self._library_of else None)
        self._library_of = key
        return world

    def take_outside_changes(self) -> list[str]:
        news = self.workspace.take_outside_changes()
        if self._stamps != self._other_files():
            self._built = None
        return news

    def _other_files(self) -> object:
        """Python, maps and trees that are not open here."""
        stamps = stamp([*self.library.sources, *self.running.trees, self._map_path or ()], allow_python=True)
        return {path: it for path, it in stamps.items() if path.resolve() not in self.workspace.documents}

    # The map

    @property
    def _map_path(self) -> Path | None:
        name = None if self.is_tree else self.scenario.data.get("map")
        return (self.path.parent / name).resolve() if isinstance(name, str) else None

    @property
    def drawn(self) -> dict[str, Any]:
        """What a Tiled or LDtk map draws, in the shape of a scenario."""
        choices = {
            key: self.running.options.get(key) or self.scenario.data.get(key) for key in ("walls", "level")
        }
        if self._drawn[0] != (key := (path := self._map_path, self._stamps, choices)):
            self._drawn = key, {}
            with contextlib.suppress(InputError):
                self._drawn = (
                    key,
                    json.loads(json.dumps(read_map(path, Scenario, **choices)[1] if path else {})),
                )
        return self._drawn[1]

    def painted(self, tiles: Mapping[Cell, str]) -> Changes:
        if (path := self._map_path) is None:
            return {self.path: self.scenario.painted(tiles)}
        try:
            if "walls" in self.scenario.data or self.running.options.get("walls") or is_bundled(path):
                raise InputError
            read_grid(read_text(path), path)
        except InputError:
            raise InputError(
                f"Only a text map is painted here. Change {path.name} in its own editor, and save it."
            ) from None
        document = self.workspace.open(path)
        assert isinstance(document, MapDocument)
        return {path: document.painted(tiles)}

    # Trees

    @property
    def tree_files(self) -> dict[str, Path]:
        """The open trees, by name."""
        documents = self.workspace.documents.items()
        return {it.definition.name: path for path, it in documents if isinstance(it, TreeDocument)}

    def tree(self, name: str) -> OpenTree | None:
        path, running = self.tree_files.get(name), self.library.trees.get(name)
        source = self.workspace.documents[path] if path else running
        if source is None:
            return None
        if self._trees.get(name, (None,))[0] != (key := (source, self.library)):
            if isinstance(source, TreeDocument):
                found = OpenTree(source.with_library(self.library), path)
            else:
                assert running
                text, written = running.definition.text, running.definition.document
                text = text or json.dumps(written, default=repr)
                found = OpenTree(TreeDocument(text, self.library), None, not running.definition.text)
            self._trees[name] = key, found
        return self._trees[name][1]

    def with_new_tree(self, document: TreeDocument, after: Changes | None = None) -> Changes:
        """In a file of the user's: beside the tree, or in a folder that the scenario reads."""
        name = document.definition.name
        scenario = (self.workspace.documents | (after or {})).get(self.path)
        names = scenario.data.get("trees", ()) if isinstance(scenario, ScenarioDocument) else ()
        listed = [self.path.parent / str(it) for it in names]
        folders = [
            it.resolve()
            for it in (*listed, *self.running.trees)
            if os.path.isdir(it) and not is_bundled(it / name)
        ]
        folder = self.path.parent if self.is_tree else folders[0] if folders else self.path.parent / "trees"
        path = folder / f"{name}.json"
        if path in self.workspace.documents or os.path.lexists(path):
            raise InputError(Fault("is there already", path))
        document.path = path
        changes: Changes = {path: document}
        if isinstance(scenario, ScenarioDocument) and folder not in folders:
            changes[self.path] = scenario.put(("trees", len(listed)), relative_path(path, self.path.parent))
        return changes


def _file_for(source: str, options: dict[str, Any]) -> tuple[Path, str | None]:
    """The file to edit, and its first text if it is new. What we must not write gets a new file."""
    path = Path(source)
    if not os.path.lexists(path) and source not in bundled_scenarios():
        path = path if path.suffix else path.with_name(f"{path.name}.toml")
        if path.suffix.lower() not in (".toml", ".json"):
            raise InputError(
                Fault("there is no such file; a new one is a .toml scenario or a .json tree", path)
            )
        if not os.path.isdir(path.parent):
            raise InputError(Fault("there is no such folder", path.parent))
        text = TreeDocument.new(new_tree(path.stem), Library()).text if is_json(path) else EMPTY_SCENARIO
        return path.resolve(), None if os.path.lexists(path) else text
    path = find_scenario(source).resolve()
    if is_bundled(path):
        return free_path(Path.cwd().resolve(), path.stem, path.suffix), read_text(path)
    if path.suffix.lower() == ".toml" or is_tree_file(path):
        return path, None
    for beside in sorted(path.parent.glob("*.toml")):
        with contextlib.suppress(InputError):
            data = ScenarioDocument(read_text(beside)).data if beside.stem.startswith(path.stem) else {}
            if (data.get("map"), data.get("level")) == (path.name, options.get("level")):
                return beside, None
    keys = {"map": path.name} | {key: it for key, it in options.items() if it is not None}
    stem = path.stem + (re.sub(r"\W+", "_", f"_{keys['level']}") if "level" in keys else "")
    return free_path(path.parent, stem, ".toml"), "".join(
        f"{key} = {inline(it)}\n" for key, it in keys.items()
    )
