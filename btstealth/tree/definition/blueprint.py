"""A checked tree and the types of its nodes, shared by every guard that runs it."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ...errors import Fault, InputError, did_you_mean
from ..status import FAILURE, SUCCESS, Status
from .fields import Field, Key, copied
from .references import keys_in, resolve, whole_reference

COMMON_KEYS = ("type", "name", "comment")
Place = tuple[str | int, ...]
Endings = frozenset[Status]
EITHER: Endings = frozenset({SUCCESS, FAILURE})


class NodeRules:
    """What a type of node can say of itself before it runs. `below` has the `endings` of each child."""

    category: ClassVar[str] = "action"
    slots: ClassVar[tuple[str, ...]] = ()
    """The keys that hold other nodes."""
    carry_on: ClassVar[Status | None] = None
    """For a node that tries its children from first to last: the result on which it goes to the next."""
    concurrent: ClassVar[bool] = False
    """Whether several children can be running at once."""
    drops_disabled: ClassVar[bool] = False
    """Whether it can do without a child that is disabled. If not, that child fails."""
    one_for_each_child: ClassVar[str] = ""
    """The field, if any, that is a list with an entry for each child. An editor adds `new_entry` to it."""
    new_entry: ClassVar[Any] = 1
    why_skipped: ClassVar[str] = ""
    """Why a child did not run, when that is always so for one reason: "is cooling down"."""
    why_another: ClassVar[str] = ""
    """Why another child ran, for a node that picks among them. `{field}` stands for a field's value."""

    @classmethod
    def remembers(cls, fields: Mapping[str, Any]) -> bool:
        """Whether, with these fields written, it carries on from its running child and not from its first."""
        return False

    @classmethod
    def faults(cls, node: "Blueprint") -> Iterator[tuple[str, str]]:
        """Each field that does not fit the node's children, with the cause."""
        return iter(())

    @classmethod
    def unreachable(cls, node: "Blueprint", below: list[Endings]) -> Iterator[tuple["Blueprint", str]]:
        """Each child that can never run, with the cause."""
        return iter(())

    @classmethod
    def endings(cls, node: "Blueprint", below: list[Endings]) -> Endings:
        """The results with which it can finish."""
        return EITHER


@dataclass(frozen=True, eq=False)
class NodeType:
    """The one signature behind a node's JSON form, checks, schema and reference entry.

    `source` is the function or class as written, and `rules` the class that checks and runs it.
    """

    name: str
    source: Any
    rules: type[NodeRules]
    fields: dict[str, Field]
    slots: tuple[str, ...] = ()
    stands_for: float | Callable[..., float] = 0.0

    @classmethod
    def of(
        cls, name: str, source: Any, rules: type[NodeRules], fields: Iterable[Field], **more: Any
    ) -> "NodeType":
        by_name = {field.name: field for field in fields}
        for reserved in (*COMMON_KEYS, "child", "children"):
            if reserved in by_name:
                raise TypeError(f"{name} cannot have a field called {reserved!r}: every node has that key")
        return cls(name.removesuffix("_"), source, rules, by_name, **more)

    @property
    def category(self) -> str:
        return self.rules.category

    @property
    def inline(self) -> bool:
        """Whether it was made from a lambda, and so has no name by which to find it."""
        return not self.source.__name__.isidentifier()

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.source.__doc__ or "")

    @property
    def plain_doc(self) -> str:
        """Without Markdown, and with each paragraph on one line."""
        return re.sub(r"(?<!\n)\n(?!\n)", " ", self.doc).replace("`", "")

    def keys_written(self, fields: Mapping[str, Any]) -> list[str]:
        """The blackboard keys that a node with these fields writes."""
        keys = (fields.get(name, it.default) for name, it in self.fields.items() if Key in it.options)
        return [key for key in keys if isinstance(key, str)]


@dataclass(eq=False, slots=True)
class Blueprint:
    """One node of a tree. `written` has its fields as written; `constants` those with no reference."""

    node_type: NodeType
    name: str
    named: bool
    place: Place
    written: dict[str, Any] = field(default_factory=dict)
    constants: dict[str, Any] = field(default_factory=dict)
    references: list[tuple[Field, Any]] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    """The keys that its references read."""
    children: list["Blueprint"] = field(default_factory=list)
    written_children: int = 0
    """How many children it was given, faulty ones included."""
    subtree: "TreeBlueprint" = None  # type: ignore[assignment]

    @property
    def below(self) -> list["Blueprint"]:
        """Its children once subtrees are expanded."""
        return [self.subtree.root] if self.subtree else self.children

    def read_references(self, read: Callable[[str], Any]) -> dict[str, Any]:
        values = {}
        for declared, written in self.references:
            key = whole_reference(written)
            try:
                values[declared.attribute] = declared.convert(read(key) if key else resolve(written, read))
            except ValueError as error:
                unset = [key for key in keys_in(written) if read(key) is None]
                cause = f"{{{unset[0]}}} is not set" if unset else f"{written!r}: {error}"
                raise ValueError(f"field {declared.name!r}: {cause}") from None
        return values


@dataclass(eq=False)
class TreeBlueprint:
    """A tree's header, parameters and nodes."""

    name: str
    description: str = ""
    priority: int = 0
    alert: bool = False
    cooldown: float = 0.0
    params: dict[str, Field] = field(default_factory=dict)
    root: Blueprint = field(default=None, repr=False)  # type: ignore[assignment]
    file: str | None = None
    node_types: dict[str, NodeType] = field(default_factory=dict, repr=False)
    """What each node name in it meant when it was checked."""
    linked: set[str] = field(default_factory=set, repr=False)
    """The trees that it names, as subtrees or as orders."""
    linked_orders: set[str] = field(default_factory=set, repr=False)

    def check_args(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """`args` converted to the parameters' types, with defaults filled in."""
        if type(args) is not dict and not isinstance(args, Mapping):
            raise InputError(f"the arguments of {self.name!r} are a dict by name, not {args!r}")
        checked, causes = {}, []
        for name, param in self.params.items():
            try:
                if name in args:
                    checked[name] = param.convert_copy(args[name])
                elif not param.required:
                    checked[name] = copied(param.default)
            except ValueError as error:
                causes.append((name, f"argument {name!r} of {self.name!r}: {error}"))
        if len(checked) < len(self.params) or not args.keys() <= checked.keys():
            raise InputError(*(Fault(cause) for _, cause in self.misnamed_args(args) + causes))
        return checked

    def misnamed_args(self, args: Mapping[str, Any]) -> list[tuple[str, str]]:
        """The name of each unknown or missing argument, with what is wrong."""
        causes = []
        for name in args:
            if name not in self.params:
                hint = did_you_mean(str(name), self.params) or f"; it has {', '.join(self.params) or 'none'}"
                causes.append((name, f"{self.name!r} has no parameter {name!r}{hint}"))
        for name, param in self.params.items():
            if param.required and name not in args:
                causes.append((name, f"{self.name!r} needs the argument {name!r}"))
        return causes

    def outline(self) -> list[dict[str, Any]]:
        """The tree with its subtrees expanded: a row for each node, parents first. Row 0 is the tree.

        `path` is the form that `active_path` gives. `tree`, `file` and `place` say where it was written.
        """
        top = {"index": 0, "parent": None, "type": "tree", "category": "tree", "name": self.name}
        rows = [top | {"named": True, "path": "", "fields": {}} | self._origin(())]
        waiting = [(self.root, self, 0, "")]
        while waiting:
            node, owner, parent, prefix = waiting.pop()
            index, path, node_type = len(rows), prefix + node.name, node.node_type
            row = {"index": index, "parent": parent, "type": node_type.name, "category": node_type.category}
            row |= {"name": node.name, "named": node.named, "path": path, "fields": copied(node.written)}
            rows.append(row | owner._origin(node.place))
            inner = f"{path}/" if node.named else prefix
            waiting += [(child, node.subtree or owner, index, inner) for child in reversed(node.below)]
        return rows

    def _origin(self, place: Place) -> dict[str, Any]:
        return {"tree": self.name, "file": self.file, "place": spell_place(place)}


def spell_place(place: Place) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
