"""The "{name}" references that read blackboards."""

import functools
import re
from collections.abc import Callable
from typing import Any

KEY = re.compile(r"(?:(?:guard|squad)\.)?[^\W\d]\w*")
_PIECE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|\{")


def is_shared(key: str) -> bool:
    return "." in key


def whole_reference(value: Any) -> str | None:
    """The key, when `value` is one reference and nothing else."""
    return _whole_key(value) if isinstance(value, str) else None


@functools.lru_cache(maxsize=4096)
def _whole_key(text: str) -> str | None:
    match = _PIECE.fullmatch(text)
    return match[1] if match else None


def keys_in(value: Any) -> list[str]:
    """Every key that `value` refers to. A malformed reference is a `ValueError`."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [key for item in value for key in keys_in(item)]
    if not isinstance(value, str):
        return []
    matches = [match for match in _PIECE.finditer(value) if match[0] not in ("{{", "}}")]
    for match in matches:
        if not KEY.fullmatch(match[1] or ""):
            raise ValueError(
                f"{match[0]!r} is not a reference: write {{name}}, {{guard.name}} or {{squad.name}}, "
                "or {{ for a plain brace"
            )
    return [match[1] for match in matches]


def resolve(value: Any, read: Callable[[str], Any]) -> Any:
    """`value` with each reference replaced by what `read` gives for its key."""
    if isinstance(value, str):
        key = _whole_key(value)
        if key:
            return read(key)
        if "{" not in value and "}" not in value:
            return value
        return _PIECE.sub(lambda match: as_text(read(match[1])) if match[1] else match[0][0], value)
    if isinstance(value, dict):
        return {name: resolve(item, read) for name, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(resolve(item, read) for item in value)
    return value


def as_text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"({', '.join(map(as_text, value))})"
    return f"{round(value, 2):.15g}" if isinstance(value, float) else str(value)


def ref(key: str) -> Any:
    """The reference "{key}", typed so that it fits any field of a node."""
    return f"{{{key}}}"
