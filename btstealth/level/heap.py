"""A binary min-heap on two arrays, for kernels. The caller keeps its size."""

from btstealth.level.jit import subkernel
from btstealth.level.tiles import Floats, Ints


@subkernel
def push(keys: Floats, items: Ints, size: int, key: float, item: int) -> int:
    """Add an item and return the new size."""
    at = size
    while at > 0:
        parent = (at - 1) >> 1
        if keys[parent] <= key:
            break
        keys[at] = keys[parent]
        items[at] = items[parent]
        at = parent
    keys[at] = key
    items[at] = item
    return size + 1


@subkernel
def drop_least(keys: Floats, items: Ints, size: int) -> int:
    """Remove the item at index 0 and return the new size."""
    size -= 1
    key = keys[size]
    at, child = 0, 1
    while child < size:
        child += keys[child + 1] < keys[child]
        if keys[child] >= key:
            break
        keys[at] = keys[child]
        items[at] = items[child]
        at, child = child, 2 * child + 1
    keys[at] = key
    items[at] = items[size]
    return size
