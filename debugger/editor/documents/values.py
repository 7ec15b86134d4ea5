"""Values inside nested tables and lists, found by their path."""

from typing import Any

from msgspec import UNSET

KeyPath = tuple[str | int, ...]


def value_at(holder: Any, path: KeyPath) -> Any:
    """`UNSET` if it is not there."""
    for key in path:
        try:
            holder = holder[key] if isinstance(holder, dict | list) else UNSET  # type: ignore[index]
        except (LookupError, TypeError):
            return UNSET
    return holder


def with_value(holder: Any, path: KeyPath, value: Any) -> Any:
    """A copy with one value set, or with `UNSET` removed. An index past a list's end adds to it."""
    if not path:
        return value
    key, inner = path[0], with_value(value_at(holder, path[:1]), path[1:], value)
    if isinstance(key, int):
        items = holder if isinstance(holder, list) else []
        return [*items[:key], *([] if inner is UNSET else [inner]), *items[key + 1 :]]
    table = (holder if isinstance(holder, dict) else {}) | {key: inner}
    return {name: item for name, item in table.items() if item is not UNSET}
