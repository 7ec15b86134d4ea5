"""Tells whoever waits for the compiler how far it has got."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

Watcher = Callable[[float], None]

# Every kernel that has been imported, by the name that its files start with.
kernels: dict[str, Any] = {}

_SECONDS_APART = 0.05
_STARTED = time.time()
_watchers: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())
_next_report = 0.0


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """While this thread waits for the compiler, call `watcher` now and then with the share that is done."""
    global _next_report
    token, _next_report = _watchers.set((*_watchers.get(), watcher)), 0.0
    try:
        yield
    finally:
        _watchers.reset(token)


def report(folder: Path | None) -> None:
    """Kernels that another process has just put in `folder` count as done."""
    global _next_report
    if not _watchers.get() or time.monotonic() < _next_report:
        return
    files = folder.glob("*.nbc") if folder else ()
    written = {file.name.partition("-")[0] for file in files if file.stat().st_mtime > _STARTED}
    done = sum(name in written or bool(kernel.overloads) for name, kernel in kernels.items())
    for watcher in _watchers.get():
        watcher(done / len(kernels))
    _next_report = time.monotonic() + _SECONDS_APART
