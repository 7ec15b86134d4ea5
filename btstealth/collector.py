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


def collect_if_nearly_due(containers: int) -> None:
    """For the end of loading: collect now, if making this many more would bring a full collection near."""
    young, middle, old = gc.get_threshold()
    if gc.isenabled() and young * middle * old and gc.get_count()[2] + containers / young / middle >= old / 2:
        gc.collect()
