"""Values as the debugger writes them, and as the user types them."""

import json
from collections.abc import Mapping
from typing import Any

from btstealth.errors import InputError
from btstealth.geometry import is_pair
from btstealth.perception.visibility import Verdict

_CLARITIES = ((1.2, "very clearly"), (0.7, "clearly"), (0.3, "dimly"), (0, "barely"))


def show(value: Any) -> str:
    """Brief and rounded, with a pair of numbers as a position."""
    if isinstance(value, bool) or value is None:
        return json.dumps(value)
    if isinstance(value, float):
        return f"{round(value, 2) + 0.0:.10g}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(show, value))
        return f"({items})" if is_pair(value) else f"[{items}]"
    if isinstance(value, dict):
        return f"{{{show_fields(value)}}}"
    return str(value) or '""'


def show_fields(fields: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in fields.items())


def typed_form(value: Any) -> str:
    """The text that `parse` reads back as this value."""
    return json.dumps(value, ensure_ascii=False, default=repr)


def parse(text: str) -> Any:
    """JSON, a position such as `4, 1` or `(4, 1)`, or else plain words."""
    text = text.strip()
    for attempt in (text, f"[{text.removeprefix('(').removesuffix(')')}]") if text else ():
        try:
            value = json.loads(attempt)
        except (ValueError, RecursionError):
            continue
        try:
            json.dumps(value, allow_nan=False)
        except ValueError:
            raise InputError(f"{text} is not a finite number") from None
        return value
    if text.startswith(("[", "{", '"', "(")):
        raise InputError(f"{text} is not valid JSON")
    return text


def duration(seconds: float) -> str:
    """Real time, such as a node takes."""
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def percent(share: float) -> str:
    """To two figures, so that a small chance does not read as none."""
    return f"{float(f'{100 * share:.2g}'):g}%" if share >= 1e-5 else "0%"


def grounds(verdict: Verdict) -> str:
    """Why someone is seen, and how well; or why not."""
    how = next(words for least, words in _CLARITIES if verdict.clarity >= least)
    return f"{how}, {verdict.cause}" if verdict.seen and verdict.clarity else verdict.cause
