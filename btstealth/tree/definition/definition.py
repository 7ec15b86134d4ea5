"""A tree as it was written, in JSON or Python, and where each part of it stands in its file."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import Fault, InputError, printable
from ...files import read_text
from .blueprint import NodeType, Place, spell_place
from .json_text import Span, spans_of
from .spec import Spec

MAX_DEPTH = 200
MAX_NODES = 100_000
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit"


class Definition:
    """A tree as it was written, as `define_tree` returns. `document` is its JSON form, not yet checked."""

    def __init__(
        self, document: Any, file: str | Path | None = None, text: str = "", line: int | None = None
    ) -> None:
        self.document = document
        self.file = file
        self.text = text
        self.line = line
        self.has_duplicate_keys = False
        self.own_types: dict[str, NodeType] = {}
        """For the saved JSON form of a Python tree: the nodes that were called to write that."""

    @classmethod
    def read(cls, path: Path) -> "Definition":
        """The tree in a JSON file."""
        return cls.parse(read_text(path), path)

    @classmethod
    def parse(cls, text: str, path: Path | None = None) -> "Definition":
        """The tree in some JSON text. `path` is the file to name in errors."""
        definition = cls(None, path, text)
        try:
            definition.document = json.loads(definition.text, object_pairs_hook=definition._make_object)
        except json.JSONDecodeError as error:
            raise InputError(Fault(_explain(error), path, error.lineno, error.colno)) from None
        except RecursionError:
            raise InputError(Fault(TOO_DEEP, path)) from None
        except ValueError as error:
            raise InputError(Fault(f"not valid JSON: {error}", path)) from None
        return definition

    def _make_object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made = dict(pairs)
        self.has_duplicate_keys |= len(made) < len(pairs)
        return made

    @property
    def name(self) -> str:
        """The tree's `name`, or else its file's."""
        written = self.document.get("name") if isinstance(self.document, dict) else None
        return written if isinstance(written, str) and written else Path(self.file or "tree").stem

    def node_types_used(self) -> Iterator[NodeType]:
        """The nodes that were called to write it in Python, which therefore need no registering."""
        waiting, seen = [] if self.text else [self.document], set()
        while waiting:
            part = waiting.pop()
            if isinstance(part, dict | list | tuple) and id(part) not in seen:
                seen.add(id(part))
                waiting += part.values() if isinstance(part, dict) else part
                if isinstance(part, Spec):
                    yield part.node_type

    def fault(self, place: Place, cause: str, warning: bool = False) -> Fault:
        file, line = self._locate(place)
        shown = (
            spell_place(place) if len(place) < 30 else f"{spell_place(place[:6])}...{spell_place(place[-6:])}"
        )
        return Fault(printable(cause), file, line, place=printable(shown) or None, warning=warning)

    def duplicate_keys(self) -> list[Fault]:
        faults = []
        waiting: list[tuple[Place, Span]] = [((), self._spans)] if self.has_duplicate_keys else []
        while waiting:
            place, span = waiting.pop()
            waiting += [((*place, item.key), item) for item in span.items if item.items]
            repeated = [key for key, count in Counter(item.key for item in span.items).items() if count > 1]
            faults += [self.fault((*place, key), f"the key {key!r} is given twice") for key in repeated]
        return faults

    def _locate(self, place: Place) -> tuple[str | Path | None, int | None]:
        if self.text and not place:
            return self.file, 1
        if self.text:
            span = self._spans
            for step in place:
                if (inner := span.get(step)) is None:
                    break
                span = inner
            return self.file, bisect_right(self._line_ends, span.begins) + 1
        file, line, part = self.file, self.line, self.document
        for step in place:
            try:
                part = part[step]
            except (KeyError, IndexError, TypeError):
                break
            if isinstance(part, Spec):
                file, line = part.file, part.line
        return file, line

    @cached_property
    def _spans(self) -> Span:
        return spans_of(self.text)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip(", \t\r\n")
    if not error.doc.strip():
        return "the file is empty"
    if after.startswith(("//", "/*", "#")):
        return 'JSON has no comments; give the node a "comment" key instead'
    if after.startswith(("]", "}")) and (before.endswith(",") or error.doc[error.pos] == ","):
        return "JSON allows no comma before a closing bracket"
    return f"not valid JSON: {error.msg}"
