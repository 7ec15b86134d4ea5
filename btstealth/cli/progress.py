"""A progress bar on the terminal, if there is one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Gives a function that takes what is being done and the share of it that is done."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("Starting, which takes longer the first time", total=1)
    with bar if bar.console.is_terminal else nullcontext():
        yield lambda what, share: bar.update(task, description=what, completed=share)
