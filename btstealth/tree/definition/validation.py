"""Turns definitions into trees, finding every fault on the way."""

import contextlib
import inspect
import itertools
import re
import reprlib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from types import GenericAlias
from typing import Any, Literal

from ...errors import Fault, InputError, did_you_mean
from ...files import read_text
from .blueprint import COMMON_KEYS, Blueprint, NodeRules, NodeType, Place, TreeBlueprint
from .definition import MAX_DEPTH, MAX_NODES, TOO_DEEP, Definition
from .fields import PARAM_TYPES, REQUIRED, Field, Key, Seconds, TreeName, describe
from .json_text import SLOTS
from .references import KEY, is_shared, keys_in, resolve, whole_reference
from .spec import Spec

HEADER = (
    Field("name", str, ""),
    Field("description", str, ""),
    Field("priority", int, 0),
    Field("alert", bool, False),
    Field("cooldown", Seconds, 0.0),
)
_TREE_KEYS = (*(field.name for field in HEADER), "params", "root", "comment", "$schema")
_PARAM_KEYS = ("type", "items", "choices", "default", "description")
_MAX_FAULTS = 200
# Before a name, it means the bundled node or tree, whatever has replaced that.
BUNDLED = "btstealth."


class Registry:
    """The node types that definitions may use."""

    def __init__(self) -> None:
        self.node_types: dict[str, NodeType] = {}
        self.unreadable: set[str] = set()
        """The names of files that have a fault of their own."""
        self.displaced: set[NodeType | None] = set()
        self.bundled_nodes: dict[str, NodeType] = {}
        self.placeholder: type[NodeRules] | None = None
        """What to put in the place of a faulty node, if trees are only to hold old state and never to run."""

    def named(self, name: str, definition: Definition) -> NodeType | None:
        if name.startswith(BUNDLED):
            return self.bundled_nodes.get(name.removeprefix(BUNDLED))
        own = definition.own_types.get(name)
        return own if own and own not in self.displaced else self.node_types.get(name)

    def node_type_for(self, spec: Spec) -> NodeType:
        """The node that was called in Python, unless a later source has replaced it."""
        return self.node_types[spec.node_type.name] if spec.node_type in self.displaced else spec.node_type


class Validator:
    """Fills in a tree from its definition: `read_header` for all first, since they refer to each other."""

    def __init__(self, definition: Definition, found: Registry, trees: Mapping[str, TreeBlueprint]) -> None:
        self.definition = definition
        self.found = found
        self.node_types = found.node_types
        self.trees = trees
        self.tree = trees[definition.name]
        self.faults: list[Fault] = definition.duplicate_keys()
        self._written_keys: set[str] = set()
        self._reads: list[tuple[Place, Field, Any]] = []

    def fault(self, place: Place, cause: str) -> None:
        if len(self.faults) < _MAX_FAULTS:
            self.faults.append(self.definition.fault(place, cause))
            if len(self.faults) == _MAX_FAULTS:
                self.faults.append(self.definition.fault((), f"stopped looking after {_MAX_FAULTS} faults"))

    def read_header(self) -> None:
        document = self.definition.document
        if not self._is_object(document, (), 'a tree: an object with a "name" and a "root"'):
            return
        if "root" not in document:
            hint = ': put this node under "root"' if "type" in document else ""
            self.fault((), f'the tree has no "root"{hint}')
            if hint:
                return
        self._refuse_unknown_keys(document, _TREE_KEYS, (), "a tree has no key")
        for field in HEADER:
            if field.name in document:
                value = self._convert(field, document[field.name], (field.name,))
                if value is not REQUIRED and field.name != "name":
                    setattr(self.tree, field.name, value)
        params = document.get("params", {})
        if self._is_object(params, ("params",), "an object with an entry for each parameter"):
            self.tree.params = {name: self._param(name, written) for name, written in params.items()}

    def _param(self, name: str, written: Any) -> Field:
        place = ("params", name)
        if not KEY.fullmatch(str(name)) or is_shared(name):
            self.fault(place, "a parameter's name is made of letters, digits and underscores")
        if not self._is_object(written, place, 'a parameter such as {"type": "number", "default": 2}'):
            return Field(name)
        self._refuse_unknown_keys(written, _PARAM_KEYS, place, "a parameter has no key")
        annotation, default = self._param_type(written, "type", place), written.get("default", REQUIRED)
        if "items" in written and annotation == list[Any]:
            annotation = GenericAlias(list, self._param_type(written, "items", place))
        elif "items" in written:
            self.fault((*place, "items"), 'only the type "list" has items')
        if "choices" in written:
            words = self._convert(Field("choices", list[str]), written["choices"], (*place, "choices"))
            if annotation is not str or not words:
                self.fault((*place, "choices"), 'choices are one or more words, for the type "string"')
            elif words is not REQUIRED:
                annotation = Literal[tuple(words)]
        if default is None and annotation is not Any:
            annotation = annotation | None
        elif default is not REQUIRED:
            default = self._convert(Field(name, annotation), default, (*place, "default"))
            default = None if default is REQUIRED else default
        return Field(name, annotation, default, str(written.get("description", "")))

    def _param_type(self, written: dict[str, Any], key: str, place: Place) -> Any:
        name = str(written.get(key, "any"))
        if name not in PARAM_TYPES:
            hint = did_you_mean(name, PARAM_TYPES) or f"; the types are {', '.join(PARAM_TYPES)}"
            self.fault((*place, key), f"unknown type {name!r}{hint}")
        return PARAM_TYPES.get(name, Any)

    def read_nodes(self) -> None:
        document = self.definition.document
        if not isinstance(document, dict) or "root" not in document:
            return
        if cause := _past_limits(document["root"]):
            self.fault((), cause)
            return
        self.tree.root = self._node(document["root"], ("root",))  # type: ignore[assignment]
        for place, field, written in () if self.found.placeholder else self._reads:
            self._check_references(place, field, written)

    def _node(self, written: Any, place: Place) -> Blueprint | None:
        if len(self.faults) >= _MAX_FAULTS:
            return None
        if not isinstance(written, dict):
            self.fault(place, _not_a_node(written))
            return None
        if self._is_disabled(written):
            written = {"type": f"{BUNDLED}fail", "name": written.get("name", "disabled")}
        faults = len(self.faults)
        node_type = self._node_type(written, place)
        node = self._blueprint(node_type, written, place) if node_type else None
        if (placeholder := self.found.placeholder) and len(self.faults) > faults:
            del self.faults[faults:]
            name = str(written.get("type")).removeprefix(BUNDLED)
            slots = tuple(it for it in SLOTS if isinstance(written.get(it), dict | list))
            node_type = NodeType(name, object, placeholder, {}, slots)
            node = Blueprint(node_type, name, False, place)
        for slot in node_type.slots if node_type else SLOTS:
            for child_place, child in self._slot(written, slot, place, node_type):
                if node_type and node_type.rules.drops_disabled and self._is_disabled(child):
                    continue
                blueprint = self._node(child, child_place)
                if node:
                    node.children += [blueprint] if blueprint else []
                    node.written_children += 1
        return node

    def _node_type(self, written: dict[str, Any], place: Place) -> NodeType | None:
        name = written.get("type")
        if isinstance(written, Spec):
            return self.found.node_type_for(written)
        if not isinstance(name, str):
            self.fault(place, 'a node needs a "type", such as "sequence"')
        elif node_type := self.found.named(name, self.definition):
            self.tree.node_types[name] = node_type
            return node_type
        elif name in self.trees:
            self.fault((*place, "type"), f'{name!r} is a tree: write {{"type": "subtree", "tree": "{name}"}}')
        else:
            hint = self._python_beside(name) or did_you_mean(name.lower(), self.node_types)
            self.fault((*place, "type"), f"unknown node {name!r}{hint}")
        # Any of its values may be a key that it writes, and reading that key is then no second fault.
        self._written_keys.update(value for value in written.values() if isinstance(value, str))
        return None

    def _python_beside(self, name: str) -> str:
        """A hint, if a Python file in the tree's folder seems to define the node. It is read, not run."""
        spelling = "_?".join(map(re.escape, name[:100].split("_")))
        for file in sorted(Path(self.definition.file).parent.glob("*.py")) if self.definition.file else ():
            with contextlib.suppress(InputError):
                if re.search(rf"(?im)^(def|class) {spelling}_?\(", read_text(file)):
                    return (
                        f"; to use the one in {file.name}, pass that file with --trees, or trees= in Python"
                    )
        return ""

    def _is_disabled(self, written: Any) -> bool:
        if not isinstance(written, dict) or written.get("disabled") is not True:
            return False
        node_type = (
            written.node_type if isinstance(written, Spec) else self.node_types.get(str(written.get("type")))
        )
        return node_type is None or "disabled" not in node_type.fields

    def _slot(
        self, written: dict[str, Any], slot: str, place: Place, node_type: NodeType | None
    ) -> list[tuple[Place, Any]]:
        if slot not in written:
            if node_type:
                self.fault(place, f"{node_type.name} needs {slot!r}")
            return []
        held = written[slot]
        if slot != "children":
            return [((*place, slot), held)]
        if not isinstance(held, list | tuple):
            self.fault((*place, slot), f"expected a list of nodes, got {reprlib.repr(held)}")
            return []
        return [((*place, slot, index), child) for index, child in enumerate(held)]

    def _blueprint(self, node_type: NodeType, written: dict[str, Any], place: Place) -> Blueprint:
        name = written.get("name")
        if "name" in written and not (isinstance(name, str) and name):
            self.fault((*place, "name"), f"a name is text that is not empty, got {reprlib.repr(name)}")
            name = None
        node = Blueprint(node_type, name or node_type.name, name is not None, place)
        if "disabled" in written and "disabled" not in node_type.fields:
            self._convert(Field("disabled", bool), written["disabled"], (*place, "disabled"))
        known = (*node_type.fields, *node_type.slots, *COMMON_KEYS, "disabled")
        self._refuse_unknown_keys(written, known, place, f"{node_type.name} has no field")
        for field in node_type.fields.values():
            if field.name in written:
                self._field(node, field, written[field.name])
            elif field.required:
                self.fault(place, f"{node_type.name} needs {field.name!r}: {describe(field.annotation)}")
            else:
                node.constants[field.attribute] = field.default
            if Key in field.options:
                self._declare(node, field)
        for field in node_type.fields.values():
            if TreeName in field.options:
                self._link(node, field)
        return node

    def _field(self, node: Blueprint, field: Field, written: Any) -> None:
        place = (*node.place, field.name)
        try:
            keys = keys_in(written)
            constant = None if keys else resolve(written, str)
        except (ValueError, RecursionError) as error:
            self.fault(place, str(error) if isinstance(error, ValueError) else TOO_DEEP)
            return
        node.written[field.name] = written
        if keys:
            node.references.append((field, written))
            node.keys.update(keys)
            self._reads.append((place, field, written))
        elif (value := self._convert(field, constant, place)) is not REQUIRED:
            node.constants[field.attribute] = value

    def _declare(self, node: Blueprint, field: Field) -> None:
        key = node.written.get(field.name, field.default)
        if isinstance(key, str):
            self._written_keys.add(key.strip("{}"))
            if not KEY.fullmatch(key):
                cause = f"{key!r} is not a key: write name, guard.name or squad.name, with no braces"
                self.fault((*node.place, field.name), cause)

    def _link(self, node: Blueprint, field: Field) -> None:
        name, is_subtree = node.constants.get(field.attribute), node.node_type.category == "decorator"
        if name is None:
            if is_subtree and any(read is field for read, _ in node.references):
                self.fault((*node.place, field.name), "a subtree is named outright; choose with a switch")
            return
        if name not in self.trees:
            if name not in self.found.unreadable:  # that file has a fault of its own
                self.fault(
                    (*node.place, field.name), f"unknown tree {name!r}{did_you_mean(name, self.trees)}"
                )
            return
        self.tree.linked.add(name)
        if is_subtree:
            node.subtree = self.trees[name]
            node.name, node.named = node.name if node.named else name, True
        else:
            self.tree.linked_orders.add(name)
        args = node.written.get("args") or {}
        if "args" in node.node_type.fields and isinstance(args, dict):
            self._check_args(self.trees[name], args, (*node.place, "args"))

    def _check_args(self, tree: TreeBlueprint, args: dict[str, Any], place: Place) -> None:
        for name, cause in tree.misnamed_args(args):
            self.fault((*place, name) if name in args else place, cause)
        for name, written in args.items():
            if name in tree.params and not keys_in(written):
                self._convert(tree.params[name], written, (*place, name))
            elif name in tree.params and whole_reference(written) in self.tree.params:
                self._reads.append(((*place, name), tree.params[name], written))

    def _check_references(self, place: Place, field: Field, written: Any) -> None:
        known = self.tree.params.keys() | self._written_keys
        for key in dict.fromkeys(keys_in(written)):
            if not is_shared(key) and key not in known:
                hint = did_you_mean(key, known) or '; declare it in "params", or set it first'
                self.fault(place, f"{{{key}}} is not a parameter or a key of this tree{hint}")
        whole = whole_reference(written)
        if whole in self.tree.params and whole not in self._written_keys:
            param = self.tree.params[whole]
            if not field.could_hold(param):
                wanted, given = describe(field.annotation), describe(param.annotation)
                self.fault(place, f"expected {wanted}, but {{{whole}}} is {given}")
        elif not whole and not field.could_hold(Field("", type(written))):
            self.fault(place, f"expected {describe(field.annotation)}, got {reprlib.repr(written)}")

    def _convert(self, field: Field, value: Any, place: Place) -> Any:
        """The converted value, or REQUIRED after a fault."""
        try:
            return field.convert(value)
        except (ValueError, RecursionError) as error:
            self.fault(place, str(error) if isinstance(error, ValueError) else TOO_DEEP)
            return REQUIRED

    def _is_object(self, value: Any, place: Place, wanted: str) -> bool:
        if not isinstance(value, dict):
            self.fault(place, f"expected {wanted}, got {reprlib.repr(value)}")
        return isinstance(value, dict)

    def _refuse_unknown_keys(
        self, keys: Iterable[str], known: Collection[str], place: Place, say: str
    ) -> None:
        for key in keys:
            if key not in known and len(self.faults) < _MAX_FAULTS:
                own = [name for name in known if name not in (*COMMON_KEYS, "disabled", "$schema")]
                hint = did_you_mean(str(key), known) or (f"; it has {', '.join(own)}" if own else "")
                self.fault((*place, key), f"{say} {key!r}{hint}")


def _past_limits(root: Any) -> str | None:
    level, count = [root], 0
    for _ in range(MAX_DEPTH):
        count += len(level)
        if count > MAX_NODES:
            return f"it has more than {MAX_NODES:,} nodes, which is the limit"
        held = (node[slot] for node in level if isinstance(node, dict) for slot in SLOTS if slot in node)
        below = (child for it in held for child in (it if isinstance(it, list | tuple) else [it]))
        if not (level := list(itertools.islice(below, MAX_NODES))):
            return None
    return f"it is {TOO_DEEP}"


def _not_a_node(written: Any) -> str:
    if inspect.isfunction(written) or (isinstance(written, type) and hasattr(written, "tick_once")):
        return f"make a node of {written.__name__} with btstealth.condition, action or behaviour, and call it"
    if hasattr(written, "tick_once"):
        return (
            f"the py_trees behaviour {written.name!r} is one object, which every guard would share: "
            "pass a function that makes it to btstealth.behaviour"
        )
    if hasattr(written, "node_type") or hasattr(written, "_node_type"):
        return f"call {written.__name__}() to make a node of it"
    return f'expected a node such as {{"type": "wait", "seconds": 1}}, got {reprlib.repr(written)}'
