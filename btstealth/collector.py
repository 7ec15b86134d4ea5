"""Keeping Python's garbage collector out of bulk work, and out of play."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes thousands of containers and few cycles, which would set off full collections."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_if_nearly_due() -> None:
    """For the end of loading, which often leaves a full collection due a few seconds into play."""
    if gc.isenabled() and 0 < gc.get_threshold()[2] <= 2 * gc.get_count()[2]:
        gc.collect()
