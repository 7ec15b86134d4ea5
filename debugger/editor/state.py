"""The whole state of the editor, and the one door by which edits reach the project."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import UNSET

from btstealth.errors import InputError
from btstealth.level import Cell
from btstealth.tree import TREE, Library, Tree, TreeDocument
from btstealth.world.world import World

from .. import opening
from ..kit.controls import TextField
from ..kit.palette import Palette
from ..model.alone.stubbed import StubbedRun
from ..state import DebuggerState
from .documents.values import KeyPath
from .model import entries, nodes
from .model.entries import Entry
from .model.project import Changes, EditorProject, OpenTree
from .model.properties import Property
from .model.verdict import BackgroundSolver, query_for

EditorTab = Literal["Level", "Trees", "Run"]


class Selection(NamedTuple):
    """With no `entry`, the level tab shows the scenario's own settings."""

    tab: EditorTab = "Level"
    entry: tuple[str, int] | None = None
    tree: str = ""
    node: int = TREE


@dataclass(eq=False)
class Typing:
    """The property that has the keyboard."""

    path: KeyPath
    field: TextField
    error: str = ""
    # The completion that Enter would take, if any.
    chosen: int | None = None


@dataclass
class Editor:
    project: EditorProject
    state: DebuggerState
    selection: Selection = field(default_factory=Selection)
    # "select", "paint", "route", or the table that a click adds to.
    tool: str = "select"
    brush: str = "#"
    # The tiles at the two ends of a drag that is drawing something.
    stroke: tuple[Cell, Cell] | None = None
    # Strokes of the brush that the run on screen does not have yet.
    pending_paint: list[tuple[Cell, Cell, str]] = field(default_factory=list)
    # The property that a click on the map sets.
    picking: KeyPath | None = None
    palette: Palette | None = None
    folded: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    # A node being dragged.
    carried: int | None = None
    solver: BackgroundSolver = field(default_factory=BackgroundSolver)
    is_closed: bool = False
    # What each list last scrolled into sight.
    revealed: dict[str, object] = field(default_factory=dict)
    _typing: Typing | None = None
    _follows_entry: bool = False
    _cached: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def select(self, **changes: Any) -> None:
        self.selection = self.selection._replace(**changes)
        self.picking, self._follows_entry = None, "entry" in changes

    @property
    def entries(self) -> list[Entry]:
        project = self.project
        if project.is_tree:
            return []
        return self._cache(
            "entries", (project.scenario, project.faults, project.drawn), lambda: entries.entries_of(project)
        )

    @property
    def entry(self) -> Entry | None:
        return next((it for it in self.entries if it.key == self.selection.entry), None)

    @property
    def tree(self) -> OpenTree | None:
        return self.project.tree(self.selection.tree)

    @property
    def document(self) -> TreeDocument:
        if (tree := self.tree) is None:
            raise InputError("Open a tree first.")
        return tree.document

    @property
    def node(self) -> int:
        return self.selection.node if self.selection.node in self.document.nodes else TREE

    @property
    def properties(self) -> list[Property]:
        """Those of whatever is selected in the tab that is showing."""

        def find() -> list[Property]:
            if self.selection.tab == "Trees":
                return nodes.node_properties(self.document, self.node) if self.tree else []
            if self.selection.tab == "Run":
                return []
            entry, project = self.entry, self.project
            return entries.entry_properties(project, entry) if entry else entries.settings_properties(project)

        key = (
            self.selection,
            self.project.workspace.documents.copy(),
            self.project.library,
            self.entries,
            self.project.faults,
        )
        return self._cache("properties", key, find)

    def property_at(self, path: KeyPath | None) -> Property | None:
        return next((it for it in self.properties if it.path == path), None)

    def _cache(self, name: str, key: object, find: Callable[[], list[Any]]) -> list[Any]:
        if name not in self._cached or self._cached[name][0] != key:
            self._cached[name] = key, find()
        found: list[Any] = self._cached[name][1]
        return found

    # Edits

    def edit(self, name: str, changes: Changes, gesture: object = None) -> None:
        self.project.workspace.edit(name, changes, self.selection, gesture)

    def edit_entry(self, name: str, entry: Entry, values: dict[KeyPath, Any], gesture: object = None) -> None:
        document, index = entries.with_values(self.project, entry, values)
        self.edit(name, {self.project.path: document}, gesture)
        self.selection, self._follows_entry = self.selection._replace(entry=(entry.table, index)), True

    def edit_tree(
        self, name: str, document: TreeDocument, gesture: object = None, also: Changes | None = None
    ) -> None:
        tree, project = self.tree, self.project
        assert tree
        if tree.is_python:
            raise InputError(
                "A tree that is written in Python is read-only here. Save it as JSON to edit a copy."
            )
        if document.definition.name != self.selection.tree and project.tree(document.definition.name):
            raise InputError(f"There is a tree called {document.definition.name} already.")
        if document.text == tree.document.text:
            return
        changes = {tree.path: document} if tree.path else project.with_new_tree(document, also)
        self.edit(name, (also or {}) | changes, gesture)
        if tree.path is None:
            self.state.tell(
                f"You are now editing your own copy of {self.selection.tree}, {next(iter(changes)).name}.",
                "copy",
            )
        self.selection = self.selection._replace(tree=document.definition.name)

    def put(self, path: KeyPath, value: Any, gesture: object = None) -> None:
        """Set a property of whatever is selected, or part of one. `UNSET` gives it its default."""
        key = next(it for it in reversed(path) if isinstance(it, str))
        name = f"{'Clear' if value is UNSET else 'Set'} {'order' if path == ('order', 'type') else key}"
        if self.selection.tab == "Trees":
            self.edit_tree(name, nodes.with_property(self.document, self.node, path, value), gesture)
        elif (entry := self.entry) is None:
            self.edit(name, {self.project.path: self.project.scenario.put(path, value)}, gesture)
        elif path == ("order", "type"):
            order = entries.new_order(self.project, entry, value)
            self.edit_entry(f"{name} of {entry.name}", entry, {("order",): order}, gesture)
        else:
            self.edit_entry(f"{name} of {entry.name}", entry, {path: value}, gesture)

    # Typing

    @property
    def typing(self) -> Typing | None:
        return self._typing if self._typing and self._typing.field is self.state.view.focus else None

    def type_in(self, found: Property) -> None:
        """Each keystroke that makes a value of the right type is an edit."""

        def changed() -> None:
            text, typing.error = typing.field.text, ""
            offered = found.completions(text)
            typing.chosen = 0 if text and offered and (found.choices or "{" in text) else None
            try:
                if found.is_closed and text and text not in found.names and "{" not in text:
                    raise InputError("" if offered else f"nothing is called {text!r}")
                if found.references is None or text.count("{") <= text.count("}") or "{{" in text:
                    self.put(found.path, found.parse(text), typing)
            except InputError as error:
                typing.error = "" if typing.chosen is not None else str(error)

        typing = self._typing = Typing(found.path, TextField(found.text, found.hint, changed))
        self.state.view.focus, self.picking = typing.field, None

    def type_in_first_missing(self) -> None:
        """The first value that the selection cannot do without. A position can be clicked instead."""
        if needed := next((it for it in self.properties if it.field.required and not it.text), None):
            self.type_in(needed)
            self.picking = needed.path if needed.is_position and not self.project.is_tree else None

    # Running

    def refresh(self) -> bool:
        """Simulate the files as they now stand. Returns whether they had changed."""
        project, session = self.project, self.state.session
        if is_stale := project.is_stale:
            built = project.rebuild()
            if isinstance(built, World):
                self.solver.ask(project.running, query_for(built))
                session.restart(built)
            elif built and isinstance(run := session.run, StubbedRun):
                run.use(_main_tree(project), built)
                session.look_again(session.tick)
        if not session.pending:
            self.pending_paint.clear()
        if self._follows_entry and not session.pending:
            self._follows_entry = False
            if self.entry:
                session.select(self.entry.name)
        return is_stale


def _main_tree(project: EditorProject) -> Tree:
    trees = project.library.trees.values()
    found = [it for it in trees if it.definition.file and Path(it.definition.file).resolve() == project.path]
    if not found:
        raise InputError(f"{project.path.name} has no tree")
    return found[0]


def open_editor(project: EditorProject) -> Editor:
    recovered = project.recovery.restore()
    news = project.take_outside_changes()
    if (built := project.rebuild()) is None:
        raise InputError(*project.faults)
    if isinstance(built, Library):
        state = opening.open_tree(lambda: (_main_tree(project), project.library))
        editor = Editor(project, state, Selection("Trees", tree=_main_tree(project).name))
    else:
        editor = Editor(project, state := opening.open_world(built))
        editor.solver.ask(project.running, query_for(built))
    state.trees, state.walls = list(project.running.trees), project.running.options.get("walls")
    state.tell("Each change is simulated at once. Ctrl+P lists every command.", "pencil")
    if recovered:
        names = ", ".join(path.name for path in recovered)
        state.warn("\n".join([f"Recovered your unsaved work on {names}. Undo puts it aside.", *news]))
    return editor
