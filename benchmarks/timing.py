"""What the benchmarks share."""

import time
from collections.abc import Callable, Iterable, Mapping


def best_of(call: Callable[[], object], repeats: int = 5) -> float:
    """The seconds that the quickest of several calls took."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def cpu_seconds(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return time.process_time() - started


def _shown(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(rows: Iterable[Mapping[str, object]]) -> str:
    """Rows with the same keys as a Markdown table."""
    rows = list(rows)
    cells = [[_shown(value) for value in row.values()] for row in rows]
    lines = [list(rows[0]), ["---"] * len(rows[0]), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
