"""Keeps bundled and saved trees working beside a game's own nodes and trees of the same names.

Such a tree uses the game's version of a name where that fits, which is to say where the tree checks without a
fault. Where it does not, the tree is rewritten to use the bundled one, as "btstealth.NAME". Orders and saves
then know the two apart by name, like any others.
"""

import copy
from collections.abc import Iterator
from typing import Any

from ..errors import Fault
from .definition.blueprint import TreeBlueprint
from .definition.definition import Definition
from .definition.fields import TreeName
from .definition.json_text import SLOTS
from .definition.validation import BUNDLED, Validator
from .sources import Findings


def keep_what_fits(found: Findings) -> list[Fault]:
    """Rewrite the definitions that need it, and drop spare ones that are faulty. Returns warnings."""
    originals = {
        BUNDLED + name: _copy_of(original, name=BUNDLED + name)
        for name, original in found.bundled_trees.items()
        if found.definitions[name] is not original
    }
    for name, original in originals.items():
        if found.definitions.get(name) in found.spare:
            found.definitions[name] = original
            found.adaptable.add(original)
    fitter, warnings = _Fitter(found, originals | found.definitions), []
    waiting = [it for it in found.definitions.values() if it in found.adaptable]
    while waiting:
        definition = waiting.pop()
        if not (faults := fitter.faults(definition)):
            continue
        misfits = fitter.misfits(definition)
        found.definitions[definition.name] = fitter.renamed(definition, misfits)
        for what, name in misfits:
            cause = f"keeps the bundled {what} {name!r}, since yours does not fit: {faults[0].cause}"
            warnings.append(definition.fault((), f"{definition.name!r} {cause}", warning=True))
            if what == "tree" and BUNDLED + name not in found.definitions:
                found.definitions[BUNDLED + name] = originals[BUNDLED + name]
                waiting.append(originals[BUNDLED + name])
    while faulty := {
        it: fitter.faults(it) for it in found.definitions.values() if it in found.spare and fitter.faults(it)
    }:
        for definition, (fault, *_) in faulty.items():
            del found.definitions[definition.name], fitter.headers[definition.name]
            warnings.append(Fault(f"left out the saved tree {definition.name!r}: {fault}", warning=True))
    return warnings


def _copy_of(definition: Definition, **header: Any) -> Definition:
    other = copy.copy(definition)
    other.document = copy.deepcopy(definition.document) | header
    return other


class _Fitter:
    def __init__(self, found: Findings, definitions: dict[str, Definition]) -> None:
        self.found = found
        self.headers = {name: TreeBlueprint(name) for name in definitions}
        for definition in definitions.values():
            Validator(definition, found, self.headers).read_header()

    def faults(self, definition: Definition) -> list[Fault]:
        validator = Validator(definition, self.found, self.headers)
        validator.read_nodes()
        return validator.faults

    def misfits(self, definition: Definition) -> list[tuple[str, str]]:
        """The fewest replaced names that it needs the bundled versions of; none if those would not help."""
        needed = sorted({(what, node[key]) for what, node, key in self._replaced_names(definition)})
        if self.faults(self.renamed(definition, needed)):
            return []
        for name in needed.copy():
            if not self.faults(self.renamed(definition, others := [it for it in needed if it != name])):
                needed = others
        return needed

    def renamed(self, definition: Definition, names: list[tuple[str, str]]) -> Definition:
        other = _copy_of(definition) if names else definition
        for what, node, key in list(self._replaced_names(other)):
            if (what, node[key]) in names:
                node[key] = BUNDLED + node[key]
        return other

    def _replaced_names(self, definition: Definition) -> Iterator[tuple[str, dict[str, Any], str]]:
        """Each place where it names a bundled node or tree that another has replaced."""
        found = self.found
        waiting = [definition.document.get("root")]
        while waiting:
            node = waiting.pop()
            if isinstance(node, list):
                waiting += node
            elif isinstance(node, dict):
                waiting += [node.get(slot) for slot in SLOTS]
                if (bundled := found.bundled_nodes.get(str(node.get("type")))) is None:
                    continue
                if found.node_types[bundled.name] is not bundled:
                    yield "node", node, "type"
                for key, field in bundled.fields.items():
                    if TreeName in field.options and f"{BUNDLED}{node.get(key)}" in self.headers:
                        yield "tree", node, key
