"""A scenario file that is being edited.

tomlkit keeps comments, but it gathers `[[guards]]` that stand apart, and gives the comment over one table
to the table before. So the text is first cut into a section for each table, and tomlkit edits one of those.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from msgspec import UNSET
from tomlkit.items import AoT, InlineTable

from btstealth.errors import Fault, InputError
from btstealth.formats.toml_text import parse_toml
from btstealth.level import Cell

from .text_map import MapDocument
from .values import KeyPath, value_at, with_value

_HEADER = re.compile(r"""[ \t]*\[\[?\s*["']?([\w-]+)["']?\s*(\.?)""")
_BOM = "\ufeff"


class TableText(NamedTuple):
    """`key` is "" for the keys at the top. `lead` is the comment just over it, and `gap` what follows it."""

    key: str
    lead: str
    body: str
    gap: str


class ScenarioDocument:
    def __init__(self, text: str, path: Path | None = None) -> None:
        self.text, self.path = text, path
        self.data = parse_toml(text, path)

    def put(self, path: KeyPath, value: Any) -> "ScenarioDocument":
        """Set a value, or with `UNSET` remove it. An index past a list's end adds to it."""
        if value_at(self.data, path) == value:
            return self
        tables = _cut(self.text.removeprefix(_BOM).replace("\r\n", "\n"))
        own = [number for number, table in enumerate(tables) if table.key == path[0]]
        index = path[1] if len(path) > 1 and isinstance(path[1], int) else None
        is_whole_entry = index is not None and len(path) == 2
        if is_whole_entry and isinstance(value, dict) and path[0] not in tomllib.loads(tables[0].body):
            _add_entry(tables, own[-1] if own else len(tables) - 1, str(path[0]), value)
        elif own and index is not None and is_whole_entry:
            gone = tables.pop(own[index])
            before = tables[own[index] - 1]
            tables[own[index] - 1] = before._replace(gap=before.gap.removesuffix("\n") + gone.gap)
        else:
            at = own[index or 0] if own else 0
            inside = (path[0], 0, *path[2:]) if own and index is not None else path
            tables[at] = tables[at]._replace(body=_edited(tables[at].body, inside, value))
        text = "".join(table.lead + table.body + table.gap for table in tables)
        return self._checked(text, with_value(self.data, path, value))

    def painted(self, tiles: Mapping[Cell, str]) -> "ScenarioDocument":
        """With these characters in its `grid`."""
        grid = MapDocument(self.data["grid"]).painted(tiles).text
        return self.put(("grid",), grid)

    def _checked(self, text: str, expected: dict[str, Any]) -> "ScenarioDocument":
        text = text.replace("\n", "\r\n") if "\r\n" in self.text else text
        edited = ScenarioDocument(_BOM * self.text.startswith(_BOM) + text, self.path)
        if _without_empty(edited.data) != _without_empty(expected):
            raise InputError(
                Fault("is laid out so that this cannot be changed safely; edit its text", self.path)
            )
        return edited


def inline(value: Any) -> str:
    """On one line, spaced as the bundled scenarios are."""
    if isinstance(value, dict):
        members = ", ".join(f"{tomlkit.key(key).as_string()} = {inline(it)}" for key, it in value.items())
        return f"{{ {members} }}" if members else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if value is None:
        raise InputError("a scenario has no null: leave the value out")
    return str(tomlkit.item(value).as_string())


def _without_empty(value: Any) -> Any:
    """The last table of a kind takes its key with it."""
    if isinstance(value, dict):
        return {key: _without_empty(it) for key, it in value.items() if it not in ([], {})}
    return [_without_empty(it) for it in value] if isinstance(value, list) else value


@lru_cache(maxsize=2048)  # an edit leaves all tables but one as they were
def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except ValueError:
        return False
    return True


def _cut(text: str) -> list[TableText]:
    """A line inside a string or a list may look like a header, but then what precedes it does not parse."""
    groups: list[tuple[str, list[str]]] = [("", [])]
    for line in re.findall(r".*\n|.+", text):
        header = _HEADER.match(line)
        if header and not (header[2] and header[1] == groups[-1][0]) and _parses("".join(groups[-1][1])):
            groups.append((header[1], []))
        groups[-1][1].append(line)
    tables, lead = [], ""
    for key, lines in groups:
        end = start = len(lines)
        while end and lines[end - 1].strip()[:1] in ("", "#") and _parses("".join(lines[: end - 1])):
            end -= 1
        while lines is not groups[-1][1] and start > end and lines[start - 1].strip():
            start -= 1
        tables.append(TableText(key, lead, "".join(lines[:end]), "".join(lines[end:start])))
        lead = "".join(lines[start:])
    return tables


def _add_entry(tables: list[TableText], after: int, key: str, entry: dict[str, Any]) -> None:
    before = tables[after]
    body = f"[[{key}]]\n" + "".join(f"{name} = {inline(value)}\n" for name, value in entry.items())
    ended = before.body if before.body.endswith("\n") else before.body + "\n"
    tables[after : after + 1] = [before._replace(body=ended, gap="\n"), TableText(key, "", body, before.gap)]


def _edited(text: str, path: KeyPath, value: Any) -> str:
    document = tomlkit.parse(text)
    holder: Any = document
    # What is missing or is no table is written whole. So is an inline table, which tomlkit spaces badly.
    while len(path) > 1 and value_at(holder, path[:1]) is not UNSET:
        inner = holder[path[0]]
        is_inline = isinstance(inner, InlineTable) and (len(path) == 2 or path[1] not in inner)
        if is_inline or not isinstance(inner, list if isinstance(path[1], int) else dict):
            break
        holder, path = inner, path[1:]
    key, old = path[0], value_at(holder, path[:1])
    value = with_value(old.unwrap() if hasattr(old, "unwrap") else old, path[1:], value)
    if value is UNSET:
        del holder[key]
    elif isinstance(holder, AoT):
        holder.append(value)
    elif isinstance(key, int) and key >= len(holder):
        holder.append(tomlkit.value(inline(value)))
    elif key == "grid" and holder is document:
        quotes = '"""' if old.as_string().startswith('"""') else "'''"
        holder[key] = tomlkit.value(f"{quotes}\n{value}{quotes}")
    else:
        holder[key] = tomlkit.value(inline(value))
    return document.as_string()
