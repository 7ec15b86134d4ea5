"""Finds the nodes and trees in whatever a library is given: paths, modules and Python objects."""

import inspect
import os
import re
import sys
import traceback
import types
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from ..errors import Fault, InputError
from ..files import read_text
from .definition.blueprint import NodeType
from .definition.definition import Definition
from .definition.spec import NodeFactory
from .definition.validation import Registry
from .interop import behaviour
from .nodes.leaves import Leaf
from .runtime.behaviours import LightBehaviour
from .runtime.instance import Tree
from .runtime.neighbours import NEIGHBOURS, FileStamp, stamp_of
from .runtime.plain import TREE_MODULES

Source = Any
"""A path, a module, a node, a tree or its JSON form, a `DataOnly`, or a list of those."""

# A folder may hold the game itself and its build scripts, which must not be run.
_DEFINES_NODES = re.compile(
    r"@(\w+\.)?(condition|action|sense|behaviour)\b|\b(define_tree|behaviour)\(|^class \w+\(.*\bLeaf\b"
    # A game may well have a `Command` that is not ours.
    r"|\(btstealth\.Command\b|^from btstealth import (\([^)]*|.*)\bCommand\b",
    re.MULTILINE,
)

Stamp = dict[Path, FileStamp]


@dataclass(frozen=True)
class DataOnly:
    """A path that a data file named, from which only JSON is read."""

    path: str | Path


class Bundled(list[Source]):
    """Sources whose nodes and trees remain at hand for each other when later ones replace them."""


class Stored(list[Source]):
    """Trees that came with a save. Like bundled ones, they are no one's to correct."""


class Spare(Stored):
    """Saved trees that are left out if they have a fault."""


class Findings(Registry):
    """Everything found in some sources. Later finds replace earlier ones of the same name."""

    def __init__(self, allow_python: bool, extension_types: tuple[type, ...] = ()) -> None:
        super().__init__()
        self.allow_python = allow_python
        self.extension_types = extension_types
        self.extensions: dict[int, Any] = {}
        self.definitions: dict[str, Definition] = {}
        self.faults: list[Fault] = []
        self.bundled_trees: dict[str, Definition] = {}
        self.adaptable: set[Definition] = set()
        self.spare: set[Definition] = set()

    def add(self, source: Source) -> None:
        try:
            self._add(source)
        except InputError as error:
            self.faults += error.faults

    def _add(self, source: Source) -> None:
        if isinstance(source, DataOnly):
            self._add_path(Path(source.path), allow_python=False)
        elif isinstance(source, str | os.PathLike):
            self._add_path(Path(source), self.allow_python)
        elif isinstance(source, Bundled | Stored):
            self._add_group(source)
        elif isinstance(source, list | tuple):
            for item in source:
                self.add(item)
        elif isinstance(source, types.ModuleType):
            self._add_module(source)
        elif isinstance(source, Tree | Definition | dict):
            self._add_definition(source)
        elif self._is_extension(source):
            self.extensions[id(source)] = source
        elif node_type := node_type_of(source):
            self.displaced = (self.displaced | {self.node_types.get(node_type.name)}) - {node_type}
            self.node_types[node_type.name] = node_type
        else:
            raise InputError(
                f"{source!r} is not a path, module, tree or node; a function needs @condition or @action"
            )

    def _add_group(self, group: Bundled | Stored) -> None:
        before = dict(self.definitions)
        self.add(list(group))
        added = {name: it for name, it in self.definitions.items() if it is not before.get(name)}
        self.adaptable.update(it for it in added.values() if isinstance(it.document, dict))
        if isinstance(group, Bundled):
            self.bundled_trees |= added
            self.bundled_nodes |= self.node_types
            return
        self.spare.update(added.values() if isinstance(group, Spare) else ())
        for name in added.keys() & before.keys():
            added[name].own_types = {it.name: it for it in before[name].node_types_used()}

    def _is_extension(self, value: Any) -> bool:
        if isinstance(value, type):
            return issubclass(value, self.extension_types) and value not in self.extension_types
        return isinstance(value, self.extension_types)

    def _add_definition(self, source: Tree | Definition | dict[str, Any]) -> None:
        if isinstance(source, Tree):
            source = source.definition
        definition = source if isinstance(source, Definition) else Definition(source)
        self.definitions[definition.name] = definition
        for node_type in definition.node_types_used():
            if not node_type.inline:
                self.node_types.setdefault(node_type.name, node_type)

    def _add_path(self, path: Path, allow_python: bool) -> None:
        if path.suffix.lower() == ".py" and not allow_python:
            cause = "a scenario never runs Python; pass this file with --trees, or trees= in Python"
            raise InputError(Fault(cause, path))
        here, is_folder = dict[str, Definition](), os.path.isdir(path)
        for file in files_in(path, allow_python):
            before = dict(self.definitions) if is_folder else {}
            self._add_file(file, named=file == path)
            for name, definition in self.definitions.items() if is_folder else ():
                if before.get(name) is not definition:
                    first = here.setdefault(name, definition)
                    if first.file != definition.file:
                        self.faults.append(definition.fault(("name",), f"{name!r} is also in {first.file}"))

    def _add_file(self, file: Path, named: bool) -> None:
        try:
            if file.suffix.lower() == ".py":
                if named or defines_nodes(file):
                    self._add_module(run_python(file))
            else:
                definition = Definition.read(file)
                if named or not _is_other_data(definition.document):
                    self._add_definition(definition)
        except InputError as error:
            self.unreadable.add(file.stem)
            self.faults += error.faults

    def _add_module(self, module: types.ModuleType) -> None:
        for name, value in list(vars(module).items()):
            if name.startswith("_"):
                continue
            if isinstance(value, Definition | Tree) or self._is_extension(value):
                self.add(value)
            elif isinstance(value, NodeFactory) or _is_node_class(value, module):
                self._add_member(node_type_of(value), module)

    def _add_member(self, node_type: NodeType | None, module: types.ModuleType) -> None:
        """Importing a node does not bring back one that was replaced, or an older reading of its file."""
        if node_type and node_type.source.__module__ != module.__name__ and node_type.name in self.node_types:
            known = self.node_types[node_type.name]
            if node_type in self.displaced or (
                known is not node_type and _file_of(known) == _file_of(node_type)
            ):
                self.displaced.add(node_type)
                return
        self.add(node_type)


def _file_of(node_type: NodeType) -> Path:
    module = node_type.source.__module__
    return Path(getattr(sys.modules.get(module), "__file__", None) or module).resolve()


def _is_node_class(value: Any, module: types.ModuleType) -> bool:
    if isinstance(value, type) and issubclass(value, Leaf):
        is_base = value.step is Leaf.step and (value is Leaf or bool(value.__subclasses__()))
        return not is_base
    is_own_behaviour = isinstance(value, type) and value.__module__ == module.__name__
    return is_own_behaviour and _is_stock_class(value)


def _is_stock_class(value: type) -> bool:
    return (
        issubclass(value, Behaviour)
        and not issubclass(value, LightBehaviour)
        and not inspect.isabstract(value)
    )


def node_type_of(source: Any) -> NodeType | None:
    if isinstance(source, NodeFactory):
        return source.node_type
    if isinstance(source, type) and issubclass(source, Leaf):
        return source._node_type
    if isinstance(source, type) and _is_stock_class(source):
        return behaviour(source).node_type
    return source if isinstance(source, NodeType) else None


def files_in(path: Path, allow_python: bool) -> list[Path]:
    """A file itself; or a folder's trees, leaving out hidden files, schemas and Python tests."""
    if not os.path.isdir(path):
        return [path]
    suffixes = (".json", ".py") if allow_python else (".json",)
    return [file for file in files_under(path, suffixes) if not _is_foreign_file(file.name)]


def defines_nodes(file: Path) -> bool:
    return _DEFINES_NODES.search(read_text(file)) is not None


def files_under(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """The files with these endings in any case, outside hidden folders and virtual environments."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_foreign_folder(Path(parent, name))]
        files += [Path(parent, name) for name in names if name.lower().endswith(suffixes)]
    return sorted(files)


def _is_other_data(document: Any) -> bool:
    """A Tiled map or tileset, or a sweep's report, which may well share a folder with trees."""
    return (
        isinstance(document, dict)
        and "root" not in document
        and bool({"tilewidth", "pictures"} & set(document))
    )


def _is_foreign_folder(folder: Path) -> bool:
    return folder.name.startswith((".", "__", "site-packages")) or (folder / "pyvenv.cfg").exists()


def _is_foreign_file(name: str) -> bool:
    is_test = name == "conftest.py" or (name.startswith("test_") and name.endswith(".py"))
    return is_test or name.startswith((".", "__")) or name.endswith("schema.json")


def run_python(file: Path) -> types.ModuleType:
    """Run a file, unless this very text has been run already: then worlds agree on its classes.

    No bytecode is cached, since that misses an edit made within the same second.
    """
    name, text, folder = f"{TREE_MODULES}{file.stem}", read_text(file), file.resolve().parent
    previous, version = sys.modules.get(name), (str(file), folder, text, NEIGHBOURS[folder].edits())
    if previous and vars(previous).get("__source__") == version:
        return previous
    module = types.ModuleType(name)
    module.__file__, module.__package__ = str(file.resolve()), ""
    sys.modules[name] = module  # dataclasses and saved values find their classes through it
    try:
        with NEIGHBOURS[folder].importing(folder):
            exec(compile(text, str(file), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        sys.modules[name] = previous or module
        raise InputError(_python_fault(error, file)) from error
    vars(module)["__source__"] = version
    return module


def _python_fault(error: BaseException, file: Path) -> Fault:
    if isinstance(error, SyntaxError):
        return Fault(f"SyntaxError: {error.msg}", error.filename or file, error.lineno, error.offset)
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)
    ]
    return Fault(f"{type(error).__name__}: {error}", file, lines[-1] if lines else None)


def stamp(sources: Iterable[Source], allow_python: bool) -> Stamp:
    """For each file among the sources, a value that changes when it or its imports are edited."""
    stamps: Stamp = {}
    for source in sources:
        if isinstance(source, list | tuple):
            stamps |= stamp(source, allow_python)
        elif isinstance(source, DataOnly):
            stamps |= stamp([source.path], allow_python=False)
        elif isinstance(source, str | os.PathLike):
            stamps |= {file: _stamp_with_imports(file) for file in files_in(Path(source), allow_python)}
    return stamps


def _stamp_with_imports(file: Path) -> FileStamp:
    own = stamp_of(file)
    if own and file.suffix.lower() == ".py":
        return *own, NEIGHBOURS[file.resolve().parent].edits()
    return own


def anchored(source: Source, folder: Path) -> Source:
    """The source, with any relative path in it taken from `folder`."""
    if isinstance(source, DataOnly):
        return DataOnly(folder / source.path)
    if isinstance(source, list | tuple) and not all(isinstance(item, dict) for item in source):
        return type(source)([anchored(item, folder) for item in source])
    return folder / source if isinstance(source, str | os.PathLike) else source


def as_sources(trees: Source | Iterable[Source]) -> list[Source]:
    """One path, module or tree may be given in place of a list of them."""
    is_one = isinstance(trees, str | os.PathLike | dict) or not isinstance(trees, Iterable)
    return [trees] if is_one else list(trees)
