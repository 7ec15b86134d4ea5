"""Why a guard's active node changed, read from the nodes that two ticks visited."""

from functools import lru_cache
from typing import Any

from btstealth.guard.root import TreeRun
from btstealth.tree import FAILURE, SUCCESS, Tree, Visit

_RESULTS = {SUCCESS: "succeeded", FAILURE: "failed"}


def cause_of_change(before: TreeRun, now: TreeRun) -> str:
    """The leaf behind the first new result. A node that answers as it did before is no cause."""
    if before.tree is not now.tree:
        return ""
    rows, earlier = _outline(now.tree), {visit.index: visit.status for visit in before.visits}
    visits = now.visits
    for start in sorted(range(len(visits)), key=lambda index: (index + visits[index].below, -index)):
        visit, innermost = visits[start], visits[start + visits[start].below]
        if visit.status in _RESULTS and earlier.get(visit.index, visit.status) is not visit.status:
            return _spell(rows, innermost) or _spell(rows, visit)
    # A loop starts its next pass in the tick after the last one ended.
    return _spell(rows, before.visits[-1])


def _spell(rows: list[dict[str, Any]], visit: Visit) -> str:
    return f"{rows[visit.index]['name']} {_RESULTS[visit.status]}" if visit.status in _RESULTS else ""


@lru_cache(maxsize=64)
def _outline(tree: Tree) -> list[dict[str, Any]]:
    return tree.outline()
