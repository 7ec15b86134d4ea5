"""What the readers of editors' files share: JSON, checked shapes, and the files that a file names."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from btstealth.errors import Fault, InputError
from btstealth.files import read_text

Part = TypeVar("Part")
Pixels = Annotated[float, Meta(ge=-1e9, le=1e9)]
Extent = Annotated[int, Meta(ge=0, le=10**9)]
Coordinate = Annotated[int, Meta(ge=-(10**9), le=10**9)]
TileSide = Annotated[int, Meta(ge=1, le=10**6)]


def parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(Fault(f"not valid JSON: {error.msg}", path, error.lineno, error.colno)) from None
    except ValueError as error:
        raise InputError(Fault(f"not valid JSON: {error}", path)) from None


def convert(data: Any, kind: type[Part], path: Path, what: str) -> Part:
    try:
        return msgspec.convert(data, kind, strict=False)  # not strict, since XML holds numbers as text
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(Fault(f"{what}: {error}", path)) from None


@lru_cache(maxsize=256)
def beside(referrer: Path, name: str) -> Path:
    return Path(os.path.normpath(referrer.parent / name.replace("\\", "/")))


def read_beside(referrer: Path, name: str, what: str) -> tuple[str, Path]:
    path = beside(referrer, name)
    if not os.path.isfile(path):
        raise InputError(Fault(f"its {what} {name!r} is missing: there is no file {str(path)!r}", referrer))
    return read_text(path), path
