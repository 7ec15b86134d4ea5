"""A tree file that is being edited, and so may be unfinished."""

import copy
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..errors import Fault, InputError, did_you_mean
from ..files import read_exact_text
from .definition.blueprint import COMMON_KEYS, NodeType, Place
from .definition.definition import MAX_DEPTH, TOO_DEEP, Definition
from .definition.json_text import SLOTS, Span, Verbatim, indented, literal, node_text, spans_of, tree_text
from .library import Library

TREE = 0
"""The id of the tree itself, whose fields are the header and whose one slot is "root"."""
_BOM = "\ufeff"


@dataclass(eq=False)
class DocumentNode:
    """A node as it is written. `fields` has every key but "type" and those that hold nodes."""

    id: int
    parent: int | None
    slot: str
    """The key of its parent that holds it."""
    place: Place
    type: str
    node_type: NodeType | None
    """None while its type is unknown."""
    fields: dict[str, Any]
    slots: tuple[str, ...]
    written: Any = field(repr=False)
    """Its JSON form, children included: what to `insert` for a copy of it."""
    span: Span = field(repr=False)
    children: list[int] = field(default_factory=list)

    @property
    def disabled(self) -> bool:
        return self.fields.get("disabled") is True


class NodeFault(NamedTuple):
    """`key` is the field or slot at fault, if it is one of those."""

    key: str | None
    cause: str
    warning: bool


class _PlacingDefinition(Definition):
    """Remembers where each of its faults is."""

    @cached_property
    def places(self) -> dict[Fault, Place]:
        return {}

    def fault(self, place: Place, cause: str, warning: bool = False) -> Fault:
        self.places[fault := super().fault(place, cause, warning)] = place
        return fault


class TreeDocument:
    """The text of a tree file, and its nodes by id. Each edit returns a new document, so undo is a list.

    An edit changes only the text that it concerns, and every node keeps its id. An edit that cannot be made
    raises `InputError`; one that leaves the tree faulty is made, and shows in `faults`.
    """

    def __init__(self, text: str, library: Library, path: Path | None = None) -> None:
        self.library, self.path = library, path
        self.nodes: dict[int, DocumentNode] = {}
        """Parents first, starting with `TREE`."""
        self.added = TREE
        """The id of the node that `insert`, `wrap` or `replace` made last."""
        self._next_id = TREE
        self._parse(text, {})

    @classmethod
    def read(cls, path: Path, library: Library) -> Self:
        """Text that is not a JSON object is an `InputError`. Anything else that is wrong is in `faults`."""
        return cls(read_exact_text(path), library, path)

    @classmethod
    def new(cls, tree: dict[str, Any], library: Library, path: Path | None = None) -> Self:
        """From a JSON form, which can be as little as `{"name": "sentry"}`."""
        return cls(tree_text(_as_json(tree)) + "\n", library, path)

    def to_bytes(self) -> bytes:
        """The contents of the file."""
        return self.text.encode()

    def with_library(self, library: Library) -> Self:
        """The same document, checked against other nodes and trees."""
        other = copy.copy(self)
        other.library = library
        return other._spliced(0, 0, "")

    def __getitem__(self, node: int) -> DocumentNode:
        if not isinstance(node, int) or node not in self.nodes:
            raise InputError(f"the tree has no node with the id {node!r}")
        return self.nodes[node]

    def branch(self, node: int) -> list[int]:
        """A node and all below it."""
        span = self[node].span
        return [it.id for it in self.nodes.values() if span.start <= it.span.start < span.end]

    @cached_property
    def faults(self) -> dict[int, list[NodeFault]]:
        """What is wrong, by node. What this tree breaks in others is put down to `TREE`."""
        by_place = {node.place: node.id for node in self.nodes.values()}
        faults: dict[int, list[NodeFault]] = {}
        definition = _PlacingDefinition(self.definition.document, self.path, self.definition.text)
        definition.has_duplicate_keys = self.definition.has_duplicate_keys
        for fault in self.library.faults_in(definition):
            if (place := definition.places.get(fault)) is not None:
                size = next(size for size in range(len(place), -1, -1) if place[:size] in by_place)
                key = str(place[size]) if size < len(place) else None
                faults.setdefault(by_place[place[:size]], []).append(
                    NodeFault(key, fault.cause, fault.warning)
                )
            elif not fault.warning:
                faults.setdefault(TREE, []).append(NodeFault(None, str(fault), False))
        return faults

    @property
    def can_run(self) -> bool:
        """Whether a library would take `definition` as a source."""
        return all(fault.warning for faults in self.faults.values() for fault in faults)

    # Fields

    def set_field(self, node: int, key: str, value: Any) -> Self:
        """Any key but those that hold nodes: a field, "name", "comment", or the tree's "priority"."""
        if not isinstance(key, str) or key in ("type", *self[node].slots):
            raise InputError(f"{key!r} is not a field that can be set")
        return self._with_member(self[node].span, key, literal(_as_json(value)))

    def clear_field(self, node: int, key: str) -> Self:
        """Leave a key out, so that it has its default."""
        member = self[node].span.get(key) if key in self[node].fields else None
        return self._without(self[node].span, member) if member else self

    def set_param(self, name: str, param: dict[str, Any] | None) -> Self:
        """Declare one of the tree's parameters, or with None remove it."""
        params = self[TREE].span.get("params")
        if not (params and isinstance(self[TREE].fields["params"], dict)):
            return self if param is None else self.set_field(TREE, "params", {name: param})
        if param is not None:
            return self._with_member(params, name, literal(_as_json(param)))
        return self._without(params, member) if (member := params.get(name)) else self

    def set_disabled(self, node: int, disabled: bool = True) -> Self:
        """A disabled branch stays in the file, but is neither checked nor run."""
        if node == TREE or ((node_type := self[node].node_type) and "disabled" in node_type.fields):
            raise InputError(f"this {self[node].type} cannot be disabled")
        return self.set_field(node, "disabled", True) if disabled else self.clear_field(node, "disabled")

    # Structure

    def insert(
        self, parent: int, node: dict[str, Any], index: int | None = None, slot: str | None = None
    ) -> Self:
        """Add a node, given in JSON form, at the end of the parent's children or in its first empty slot."""
        return self._inserted(parent, self._text_of(node), [], index, slot, ...)._noting(self._next_id)

    def delete(self, node: int) -> Self:
        """Remove a branch, with its entry in its parent's `weights`, `scores` or `cases`."""
        gone = self._below_tree(node)
        parent = self[gone.parent or TREE]
        holder = parent.span.get("children") if gone.slot == "children" else parent.span
        assert holder
        shorter, entries = self._without(holder, gone.span), _entries(parent)
        if entries is None or not isinstance(index := gone.span.key, int) or index >= len(entries):
            return shorter
        return shorter._with_entries(parent, entries[:index] + entries[index + 1 :])

    def move(self, node: int, parent: int, index: int | None = None, slot: str | None = None) -> Self:
        """`index` is where it ends up. Among the same siblings, its weight, score or case goes with it."""
        moved, ids = self._below_tree(node), self.branch(node)
        if parent in ids:
            raise InputError("a branch cannot be moved into itself")
        entries, at = _entries(self[parent]) if moved.parent == parent else None, moved.span.key
        entry = entries[at] if entries and isinstance(at, int) and at < len(entries) else ...
        return self.delete(node)._inserted(parent, self._verbatim(node), ids, index, slot, entry)

    def replace(self, node: int, new: dict[str, Any]) -> Self:
        """Put a node, given in JSON form, in place of a branch."""
        return self._rewritten(node, self._text_of(new), [])._noting(self._next_id)

    def wrap(self, node: int, type_name: str) -> Self:
        """Put a new composite or decorator in a node's place, with that node as its child."""
        written = {"type": type_name} | self._filled(self._node_type(type_name), [node])
        ids = [self._next_id, *self.branch(node)]
        return self._rewritten(node, node_text(written, self._step), ids)._noting(ids[0])

    def unwrap(self, node: int) -> Self:
        """Put a node's only child in its place."""
        if len(children := self[node].children) != 1:
            raise InputError(f"this {self[node].type} has {len(children)} children, not one")
        return self._rewritten(node, self._verbatim(children[0]), self.branch(children[0]))

    def change_type(self, node: int, type_name: str) -> Self:
        """Its children stay, and so do the fields that the new type has too."""
        old, new = self._below_tree(node), self._node_type(type_name)
        kept = {key: it for key, it in old.fields.items() if key in (*new.fields, *COMMON_KEYS, "disabled")}
        if old.slots != new.slots or not isinstance(old.written, dict):
            written = {"type": type_name} | kept | self._filled(new, old.children)
            return self._rewritten(node, node_text(written, self._step), self.branch(node))
        edited = self._with_member(old.span, "type", literal(type_name))
        for key in old.fields.keys() - kept.keys():
            edited = edited.clear_field(node, key)
        return edited

    def _below_tree(self, node: int) -> DocumentNode:
        if node == TREE:
            raise InputError("that cannot be done to the tree itself")
        return self[node]

    def _node_type(self, name: str) -> NodeType:
        if not isinstance(name, str) or name not in self.library.nodes:
            raise InputError(f"unknown node {name!r}{did_you_mean(str(name), self.library.nodes)}")
        return self.library.nodes[name]

    def _filled(self, node_type: NodeType, children: list[int]) -> dict[str, Any]:
        """The slots of a node of this type, with these children in them."""
        texts, slots = [self._verbatim(child) for child in children], node_type.slots
        if slots == ("children",):
            return {"children": texts}
        if len(texts) > len(slots):
            raise InputError(
                f"{node_type.name} has no room for {len(texts)} {'child' if len(texts) == 1 else 'children'}"
            )
        return dict(zip(slots[len(slots) - len(texts) :], texts, strict=True))

    def _inserted(
        self, parent: int, text: str, ids: list[int], index: int | None, slot: str | None, entry: Any
    ) -> Self:
        owner = self[parent]
        taken = {self[child].slot for child in owner.children} - {"children"}
        free = [it for it in owner.slots if it not in taken and slot in (None, it)]
        if not free:
            raise InputError(f"this {owner.type or 'node'} has no room for a {slot or 'child'}")
        if free[0] != "children":
            return self._with_member(owner.span, free[0], text, ids)
        holder = owner.span.get("children")
        if holder is None or self.text[holder.start] != "[":
            return self._with_member(owner.span, "children", "[]")._inserted(
                parent, text, ids, index, slot, entry
            )
        index = len(holder.items) if index is None else index
        if not isinstance(index, int) or not 0 <= index <= len(holder.items):
            raise InputError(f"the index is from 0 to {len(holder.items)}, not {index!r}")
        longer, entries = self._with_item(holder, index, text, ids), _entries(owner)
        if entries is None or owner.node_type is None:
            return longer
        entry = owner.node_type.rules.new_entry if entry is ... else entry
        return longer._with_entries(owner, [*entries[:index], entry, *entries[index:]])

    def _with_entries(self, parent: DocumentNode, entries: list[Any]) -> Self:
        assert parent.node_type
        return self.set_field(parent.id, parent.node_type.rules.one_for_each_child, entries)

    def _noting(self, added: int) -> Self:
        self.added = added
        return self

    # Text

    def _text_of(self, node: dict[str, Any]) -> str:
        if not isinstance(node, dict):
            raise InputError(f'a node is a dict such as {{"type": "wait"}}, not {node!r}')
        written = _as_json(node)
        node_type = self.library.nodes.get(str(written.get("type")))
        if node_type and "children" in node_type.slots:
            written.setdefault("children", [])
        return node_text(written, self._step)

    @property
    def _step(self) -> str:
        """The file's own unit of indentation."""
        first = re.search(r"\n([ \t]+)\S", self.text)
        return first[1] if first else "  "

    def _indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _verbatim(self, node: int) -> Verbatim:
        span = self._below_tree(node).span
        text = self.text[span.start : span.end].replace("\r\n", "\n")
        return Verbatim(text.replace(f"\n{self._indent_at(span.start)}", "\n"))

    def _rewritten(self, node: int, text: str, ids: list[int]) -> Self:
        span = self._below_tree(node).span
        return self._spliced(span.start, span.end, indented(text, self._indent_at(span.start)), ids)

    def _with_member(self, holder: Span, key: str, text: str, ids: list[int] | None = None) -> Self:
        """Set a key of an object. A new one goes where the bundled trees have it."""
        if self.text[holder.start] != "{":
            raise InputError("that is not a node: delete or replace it")
        if member := holder.get(key):
            return self._spliced(
                member.start, member.end, indented(text, self._indent_at(member.begins)), ids
            )
        keys, last = [item.key for item in holder.items], ("root", *SLOTS)
        later = [at for at, it in enumerate(keys) if it in last and (key == "condition" or key not in last)]
        index = min(later, default=len(keys))
        if key in ("type", "name") and holder is not self[TREE].span.get("params"):
            index = int(key == "name" and keys[:1] == ["type"])
        return self._with_item(holder, index, f"{literal(key)}: {text}", ids)

    def _with_item(self, holder: Span, index: int, text: str, ids: list[int] | None) -> Self:
        """Add to a list or an object, spaced as its neighbour is."""
        if not holder.items:
            indent = self._indent_at(holder.start)
            if self.text[holder.start] == "[" or holder is self[TREE].span:
                text = indented(f"\n{text}", self._step) + "\n"
            return self._spliced(holder.start + 1, holder.end - 1, indented(text, indent), ids)
        neighbour = holder.items[min(index, len(holder.items) - 1)]
        before = self.text[: neighbour.begins]
        indent = self._indent_at(neighbour.begins)
        comma = ",\n" if "\n" in before[len(before.rstrip()) :] else ", "
        if index < len(holder.items):
            return self._spliced(neighbour.begins, neighbour.begins, indented(text + comma, indent), ids)
        return self._spliced(neighbour.end, neighbour.end, indented(comma + text, indent), ids)

    def _without(self, holder: Span, item: Span) -> Self:
        items, index = holder.items, holder.items.index(item)
        if len(items) == 1:
            return self._spliced(holder.start + 1, holder.end - 1, "")
        if index + 1 < len(items):
            return self._spliced(item.begins, items[index + 1].begins, "")
        # A child on lines of its own takes the line of its parent's closing brace with it.
        owns_closing = "\n" in self.text[item.begins : item.start]
        return self._spliced(items[index - 1].end, holder.end - 1 if owns_closing else item.end, "")

    def _spliced(self, start: int, end: int, text: str, ids: list[int] | None = None) -> Self:
        """With `text` in place of a range. The nodes in it take `ids`, in order, and then new ones."""
        text = text.replace("\n", "\r\n") if "\r\n" in self.text else text
        starts = {node.span.start: node.id for node in self.nodes.values()}
        shift = len(text) - (end - start)
        kept = {at + shift * (at >= end): id_ for at, id_ in starts.items() if not start <= at < end}
        edited = copy.copy(self)
        vars(edited).pop("faults", None)
        edited._parse(self.text[:start] + text + self.text[end:], kept, range(start, start + len(text)), ids)
        return edited

    def _parse(
        self, text: str, kept: dict[int, int], new: range = range(0), ids: list[int] | None = None
    ) -> None:
        self.text, self.nodes = text, {}
        self.definition = Definition.parse(text.removeprefix(_BOM), self.path)
        """The tree as it stands, to give as a source."""
        if not isinstance(self.definition.document, dict):
            raise InputError(Fault('expected a tree: an object with a "name" and a "root"', self.path, 1))
        given = (ids or [])[::-1]
        self._next_id = max([self._next_id, *(it + 1 for it in given)])
        top = spans_of(text.replace(_BOM, " ", text.startswith(_BOM)))
        waiting: list[tuple[Any, Span, DocumentNode | None, Place]] = [
            (self.definition.document, top, None, ())
        ]
        while waiting:
            written, span, parent, place = waiting.pop()
            if len(place) > 2 * MAX_DEPTH:
                raise InputError(Fault(f"the tree is {TOO_DEEP}", self.path))
            id_ = given.pop() if given and span.start in new else kept.get(span.start, self._next_id)
            self._next_id = max(self._next_id, id_ + 1)
            node = self.nodes[id_] = self._node(id_, written, span, parent, place)
            if parent:
                parent.children.append(id_)
            below = []
            for slot in node.slots:
                held, at = written.get(slot), span.get(slot)
                if at and slot == "children" and isinstance(held, list):
                    below += [(held[i], it, node, (*place, slot, i)) for i, it in enumerate(at.items)]
                elif at and slot != "children" and isinstance(held, dict):
                    below.append((held, at, node, (*place, slot)))
            waiting += sorted(below, key=lambda it: -it[1].start)

    def _node(
        self, id_: int, written: Any, span: Span, parent: DocumentNode | None, place: Place
    ) -> DocumentNode:
        members = written if isinstance(written, dict) else {}
        name = members.get("type") if parent else "tree"
        name = name if isinstance(name, str) else ""
        node_type = self.library.nodes.get(name) if parent else None
        unknown = tuple(it for it in SLOTS if it in members)
        slots = node_type.slots if node_type else unknown if parent else ("root",)
        fields = {
            key: it for key, it in members.items() if key not in slots and (key != "type" or not parent)
        }
        slot = next((it for it in reversed(place) if isinstance(it, str)), "")
        return DocumentNode(
            id_, parent.id if parent else None, slot, place, name, node_type, fields, slots, written, span
        )


def _entries(parent: DocumentNode) -> list[Any] | None:
    """The list, such as `weights`, that has an entry for each of its children."""
    entries = parent.fields.get(parent.node_type.rules.one_for_each_child) if parent.node_type else None
    return entries if isinstance(entries, list) else None


def _as_json(value: Any) -> Any:
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a tree file cannot hold that value: {error}") from None
