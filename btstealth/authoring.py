"""Loading one tree, with the bundled nodes and trees at hand."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.guard.library import guard_library
from btstealth.tree import Definition, Source, Tree, as_sources


def load_tree(tree: Source, trees: Source | Iterable[Source] = (), name: str | None = None) -> Tree:
    """The tree in a JSON or Python file, a `define_tree`, or a JSON form; or a bundled one by name.

    `trees` supplies the nodes and subtrees that it uses. `name` picks one from a file that has several.
    """
    sources = as_sources(trees)
    if isinstance(tree, str) and not Path(tree).suffix and not os.path.isfile(tree):
        return guard_library(sources).tree(tree)
    tree = Definition(tree) if isinstance(tree, dict) else tree
    library = guard_library([*sources, tree])
    if name is not None or isinstance(tree, Definition | Tree):
        return library.tree(name or tree.name)
    file = Path(getattr(tree, "__file__", None) or str(tree)).resolve()
    found = [it for it in library.trees.values() if Path(it.definition.file or "").resolve() == file]
    if len(found) != 1:
        names = ", ".join(it.name for it in found)
        raise InputError(
            Fault(f"has several trees; name one of {names}" if found else "has no tree", str(tree))
        )
    return found[0]


def is_tree_file(path: Path) -> bool:
    """JSON may also be a map."""
    suffix = path.suffix.lower()
    return suffix == ".py" or (suffix == ".json" and not holds(path, r'"(tilewidth|layerInstances)"\s*:'))


def holds(path: Path, pattern: str) -> bool:
    with suppress(InputError):  # whatever goes on to read the file reports that
        return re.search(pattern, read_text(path)) is not None
    return False
