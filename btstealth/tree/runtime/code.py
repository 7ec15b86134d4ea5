"""Builds the Python function that ticks a tree.

Its source holds only the templates of node types, numbers and generated names. Everything that came from a
tree file is handed to the function as an object, under such a name.
"""

import contextlib
import functools
import types
from collections.abc import Callable, Iterator
from typing import Any

from ..status import FAILURE, INVALID, RUNNING, SUCCESS, Status
from .state import TreeState, Variant

Tick = Callable[[TreeState], Status]


class Code:
    """One function in the making. `rows` says which node each line is for, so that errors can name it."""

    def __init__(self, variant: Variant, first_row: int) -> None:
        self.variant = variant
        self.first_row = first_row
        self.lines = ["def tick(tree, SUCCESS, FAILURE, RUNNING):"]  # as defaults, which are quickest to read
        self.rows = [first_row]
        self.indent = "    "
        self.depth = 0
        """How many nodes enclose the line being written."""
        self.nodes_written = 0
        self._names: dict[str, Any] = {"INVALID": INVALID}

    def constant(self, value: Any) -> str:
        """The name by which the function knows an object."""
        if value is None or value is True or value is False:
            return repr(value)
        self._names[name := f"k{len(self._names)}"] = value
        return name

    def slot(self, index: int) -> str:
        """Branches of a large tree get their indices as objects, so that alike ones compile only once."""
        return f"slots[{self.constant(index) if self.first_row else index}]"

    def add(self, row: int, line: str) -> None:
        self.lines.append(self.indent + line)
        self.rows.append(row)

    @contextlib.contextmanager
    def indented(self, by: str = "    ") -> Iterator[None]:
        outer, length = self.indent, len(self.lines)
        self.indent += by
        yield
        if by and len(self.lines) == length and self.lines[-1].endswith(":"):
            self.add(self.rows[-1], "pass")
        self.indent = outer

    def function(self) -> Tick:
        # A copy, since the interpreter tunes a code object to the globals that it runs with.
        code = _compile("\n".join(self.lines)).replace()
        return types.FunctionType(code, self._names, None, (SUCCESS, FAILURE, RUNNING))


@functools.lru_cache(maxsize=512)  # each world compiles the bundled trees again
def _compile(source: str) -> types.CodeType:
    module = compile(source, "<btstealth tree>", "exec", dont_inherit=True)
    return next(it for it in module.co_consts if isinstance(it, types.CodeType))
