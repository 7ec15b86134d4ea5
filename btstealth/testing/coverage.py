"""Which nodes of which trees have run, and with what results."""

import contextlib
import dis
import inspect
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock
from weakref import WeakKeyDictionary

from btstealth.errors import printable
from btstealth.guard.library import BUNDLED_TREES
from btstealth.testing.arguments import Paths, as_paths
from btstealth.testing.commands import short_path
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Leaf, Library, Observer, Tree, TreeInstance
from btstealth.tree.definition.blueprint import Blueprint
from btstealth.tree.sources import files_in


class Site(NamedTuple):
    """A node where it is written. It is the same site in every guard, world and subtree that uses it."""

    file: str
    tree: str
    place: tuple[str | int, ...]
    label: str
    line: int | None
    # The results that it can give; for leaves only, since those of the others follow from theirs.
    results: tuple[str, ...]

    def __str__(self) -> str:
        file = self.file and short_path(Path(self.file)) + (f":{self.line}" if self.line else "") + ": "
        return printable(f"{file}{self.tree}: {self.label}")

    def is_inside(self, other: "Site") -> bool:
        return self[:2] == other[:2] and self != other and self.place[: len(other.place)] == other.place


class TreeCoverage:
    """Use `with coverage.measuring():` round anything that runs trees, in a world or alone."""

    def __init__(self) -> None:
        # The results that each known node has given, RUNNING among them.
        self.seen: dict[Site, set[str]] = {}
        self._sites: WeakKeyDictionary[Tree, dict[Blueprint, set[str]]] = WeakKeyDictionary()
        self._results: defaultdict[Blueprint, set[str]] = defaultdict(set)

    @contextlib.contextmanager
    def measuring(self) -> Iterator["TreeCoverage"]:
        """Count the nodes of every tree that runs inside this `with` block."""
        with (
            _after(TreeInstance, "__init__", self._follow),
            _after(Library, "__init__", self._list_nodes),
            # The bundled library is made once, and is reloaded each time that it is used.
            _after(Library, "reload", self._list_nodes),
        ):
            yield self

    def add(self, seen: Iterable[tuple[Site, Iterable[str]]]) -> None:
        """Take in what another process measured."""
        for site, results in seen:
            self.seen.setdefault(site, set()).update(results)

    def sites(self, paths: Paths = ()) -> list[Site]:
        """The nodes written under `paths`. By default the user's own; failing those, the bundled."""
        roots, known = _resolved(paths), sorted(self.seen, key=lambda site: site[:2])
        if roots:
            return [
                it for it in known if it.file and any(Path(it.file).is_relative_to(root) for root in roots)
            ]
        return [it for it in known if Path(it.file).parent != BUNDLED_TREES] or known

    def never_reached(self, paths: Paths = ()) -> list[Site]:
        """The nodes that never ran."""
        return [site for site in self.sites(paths) if not self.seen[site]]

    def never_returned(self, paths: Paths = ()) -> list[tuple[Site, str]]:
        """Each result that a leaf can give and, though it ran, never did."""
        reached = (site for site in self.sites(paths) if self.seen[site])
        return [
            (site, result) for site in reached for result in site.results if result not in self.seen[site]
        ]

    def never_loaded(self, paths: Paths) -> list[Path]:
        """The JSON files under `paths` that no library read."""
        files = {site.file for site in self.seen}
        found = (file for path in _resolved(paths) for file in files_in(path, allow_python=False))
        return [file for file in found if file.suffix.lower() == ".json" and str(file) not in files]

    def percent(self, paths: Paths = ()) -> float:
        """The share of the nodes that were reached."""
        sites = self.sites(paths)
        return 100 * sum(bool(self.seen[site]) for site in sites) / len(sites) if sites else 0.0

    def report(self, paths: Paths = ()) -> str:
        """The report that `pytest --tree-coverage` prints."""
        paths = _resolved(paths)
        sites, missed = self.sites(paths), self.never_reached(paths)
        sections = {
            "Never loaded": list(map(short_path, self.never_loaded(paths))),
            "Never reached": [spell_branch(site, below) for site, below in branches(missed)],
            "Never returned": [f"{site}: {result}" for site, result in self.never_returned(paths)],
        }
        lines = [f"{len(sites) - len(missed)} of {len(sites)} nodes reached ({int(self.percent(paths))}%)"]
        for title, entries in sections.items():
            lines += [f"{title}:", *(f"  {entry}" for entry in entries)] if entries else []
        return "\n".join(lines)

    def _list_nodes(self, library: Library) -> None:
        for tree in library.trees.values():
            self._results_by_node(tree)

    def _follow(self, instance: TreeInstance) -> None:
        self._results.update(self._results_by_node(instance.tree))
        if not any(it.results is self._results for it in instance.context.observers):
            instance.context.observers.append(Observer(results=self._results))

    def _results_by_node(self, tree: Tree) -> dict[Blueprint, set[str]]:
        if tree not in self._sites:
            results = {}
            for blueprint, site in sites_of(tree):
                results[blueprint] = self.seen.setdefault(site, set())
                if isinstance(blueprint.subtree, Tree):
                    results |= self._results_by_node(blueprint.subtree)
            self._sites[tree] = results
        return self._sites[tree]


def _after(owner: type, name: str, tell: Callable[[Any], None]) -> contextlib.AbstractContextManager[Any]:
    method = getattr(owner, name)

    def patched(self: object, *arguments: Any, **keywords: Any) -> Any:
        result = method(self, *arguments, **keywords)
        tell(self)
        return result

    return mock.patch.object(owner, name, patched)


def sites_of(tree: Tree) -> Iterator[tuple[Blueprint, Site]]:
    """A tree's own nodes, parents first, without those of its subtrees."""
    file = str(Path(tree.definition.file).resolve()) if tree.definition.file else ""
    waiting = [tree.root]
    while waiting:
        node = waiting.pop()
        waiting += node.children[::-1]
        label = f'{node.node_type.name} "{node.name}"' if node.named else node.node_type.name
        line = tree.definition.fault(node.place, "").line
        yield node, Site(file, tree.name, node.place, label, line, _possible_results(node))


def branches(sites: list[Site]) -> list[tuple[Site, int]]:
    """The topmost of some nodes, which are given parents first, each with how many of them are below it."""
    tops: list[tuple[Site, int]] = []
    for site in sites:
        if tops and site.is_inside(tops[-1][0]):
            tops[-1] = tops[-1][0], tops[-1][1] + 1
        else:
            tops.append((site, 0))
    return tops


def spell_branch(site: Site, below: int) -> str:
    return f"{site}, and the {below} below it" if below else str(site)


def _resolved(paths: Paths) -> list[Path]:
    return [path.resolve() for path in as_paths("paths", paths)]


def _possible_results(node: Blueprint) -> tuple[str, ...]:
    """An action can give the results that its code names; or either, if it passes on another's."""
    ends, source = (SUCCESS.value, FAILURE.value), node.node_type.source
    if node.node_type.category != "action":
        return ends if node.node_type.category == "condition" else ()
    function = source.step if isinstance(source, type) and issubclass(source, Leaf) else source
    if (code := getattr(inspect.unwrap(function), "__code__", None)) is None:
        return ()
    steps = itertools.pairwise(dis.get_instructions(code))
    returned = [before.argval for before, step in steps if step.opname == "RETURN_VALUE"]
    if any(value not in (*ends, RUNNING.value, None) for value in returned):
        return ends
    return tuple(end for end in ends if end in code.co_names)
