"""Why a guard's active node changed, read from the nodes that two ticks visited."""

from functools import lru_cache
from typing import Any

from btstealth.guard.mind import TreeRun
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Tree, Visit

_RESULTS = {SUCCESS: "succeeded", FAILURE: "failed"}


def cause_of_change(before: TreeRun, now: TreeRun) -> str:
    """The first node to give a new result. One that answers as it did before is no cause, and is left out."""
    if before.tree is not now.tree:
        return ""
    rows, earlier = _outline(now.tree), {visit.index: visit.status for visit in before.visits}
    for visit in _as_they_ended(now.visits):
        if visit.status in _RESULTS and earlier.get(visit.index, visit.status) is not visit.status:
            return f"{rows[visit.index]['name']} {_RESULTS[visit.status]}"
    # A loop starts its next pass in the tick after the last one ended.
    leaf = before.visits[-1]
    return (
        "" if leaf.status is RUNNING else f"{rows[leaf.index]['name']} {_RESULTS.get(leaf.status, 'raised')}"
    )


@lru_cache(maxsize=64)
def _outline(tree: Tree) -> list[dict[str, Any]]:
    return tree.outline()


def _as_they_ended(visits: list[Visit]) -> list[Visit]:
    order = sorted(range(len(visits)), key=lambda index: (index + visits[index].below, -index))
    return [visits[index] for index in order]
