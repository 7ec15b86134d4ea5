"""A tree as it was written, in JSON or Python, and where each part of it stands in its file."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import Fault, InputError, printable
from ...files import read_text
from .blueprint import NodeType, Place, spell_place
from .spec import Spec

MAX_DEPTH = 200
MAX_NODES = 100_000
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit"
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{},\n]|[^\s\[\]{},:"]+')


class Definition:
    """`document` is the tree's JSON form, not yet checked."""

    def __init__(
        self, document: Any, file: str | Path | None = None, text: str = "", line: int | None = None
    ) -> None:
        self.document = document
        self.file = file
        self.text = text
        self.line = line
        self.has_duplicate_keys = False

    @classmethod
    def read(cls, path: Path) -> "Definition":
        return cls.parse(read_text(path), path)

    @classmethod
    def parse(cls, text: str, path: Path | None = None) -> "Definition":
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
        if not self.has_duplicate_keys:
            return []
        counts = Counter(place for place, _ in self._scan())
        repeated = [place for place, count in counts.items() if count > counts.get(place[:-1], 1)]
        return [self.fault(place, f"the key {place[-1]!r} is given twice") for place in repeated]

    def _locate(self, place: Place) -> tuple[str | Path | None, int | None]:
        if self.text and not place:
            return self.file, 1
        if self.text:
            while place and place not in self._lines:
                place = place[:-1]
            return self.file, self._lines.get(place)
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
    def _lines(self) -> dict[Place, int]:
        """Worked out only for a file with a fault, since `json` keeps no positions."""
        return dict(self._scan())

    def _scan(self) -> Iterator[tuple[Place, int]]:
        line, expects_key = 1, False
        place: list[Any] = []
        for token in _TOKEN.findall(self.text):
            if token == "\n":
                line += 1
            elif token in "]}":
                place.pop()
                expects_key = False
            elif token == ",":
                expects_key = isinstance(place[-1], str)
                if not expects_key:
                    place[-1] += 1
            elif expects_key:
                place[-1], expects_key = json.loads(token), False
                yield tuple(place), line
            else:
                if not place or isinstance(place[-1], int):
                    yield tuple(place), line
                if token in "[{":
                    expects_key = token == "{"
                    place.append("" if expects_key else 0)


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip(", \t\r\n")
    if not error.doc.strip():
        return "the file is empty"
    if after.startswith(("//", "/*", "#")):
        return 'JSON has no comments; give the node a "comment" key instead'
    if after.startswith(("]", "}")) and (before.endswith(",") or error.doc[error.pos] == ","):
        return "JSON allows no comma before a closing bracket"
    return f"not valid JSON: {error.msg}"
