"""Command lines for a person to paste into a terminal."""

import math
import os
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from btstealth.errors import printable


def command(*words: object) -> str:
    texts = ["btstealth", *(short_path(word) if isinstance(word, Path) else str(word) for word in words)]
    return printable(subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts))


def short_path(path: Path) -> str:
    """From the working folder if the file is under it, and never mistakable for an option."""
    path, here = path.resolve(), Path.cwd().resolve()
    text = str(path.relative_to(here) if path.is_relative_to(here) else path)
    return f".{os.sep}{text}" if text.startswith("-") else text


def options(name: str, values: Iterable[object]) -> Sequence[object]:
    return [word for value in values if value is not None for word in (name, value)]


def time_option(time: float) -> Sequence[str]:
    """Rounded down, since a time between two ticks means the later."""
    return "--time", f"{math.floor(time * 1e4 + 1e-6) / 1e4:.4f}".rstrip("0").rstrip(".")
