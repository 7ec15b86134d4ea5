"""Turning a path of tiles into the few straight legs that a round body walks."""

from btstealth.level.geometry import body_clear, sight_clear
from btstealth.level.jit import kernel, subkernel
from btstealth.level.tiles import Floats, Ints, Mask


@subkernel
def _can_cut(barred: Mask, edited: Mask, spots: Floats, a: int, b: int, last: int, radius: float) -> bool:
    """Whether spot `a` leads straight to spot `b`. Spots 0 and `last` share their neighbours' tiles."""
    x0, y0, x1, y1 = spots[a, 0], spots[a, 1], spots[b, 0], spots[b, 1]
    if not body_clear(barred, x0, y0, x1, y1, radius):
        return False
    one_step = min(b, last - 1) - max(a, 1) <= 1
    return one_step or edited.shape[0] == 0 or sight_clear(edited, x0, y0, x1, y1)


@subkernel
def _farthest(barred: Mask, edited: Mask, spots: Floats, a: int, end: int, last: int, radius: float) -> int:
    """A far spot, up to `end`, that `a` leads straight to: doubling the stride, then halving it."""
    if _can_cut(barred, edited, spots, a, end, last, radius):
        return end
    good, bad, stride = a + 1, end, 2
    while bad - good > 1:
        trial = min(good + stride, (good + bad) >> 1)
        stride = min(2 * stride, end)
        if _can_cut(barred, edited, spots, a, trial, last, radius):
            good = trial
        else:
            bad = trial
    return good


@subkernel
def _pull_in(barred: Mask, spots: Floats, last: int, radius: float) -> None:
    """Move the goal towards the centre of its tile, along as few axes as let a body stand there."""
    x, y, slack = spots[last, 0], spots[last, 1], max(0.5 - max(radius, 1e-6), 0.0)
    inner_x = min(max(x, spots[last - 1, 0] - slack), spots[last - 1, 0] + slack)
    inner_y = min(max(y, spots[last - 1, 1] - slack), spots[last - 1, 1] + slack)
    for axes in range(4):
        new_x, new_y = inner_x if axes & 1 else x, inner_y if axes & 2 else y
        spots[last, 0], spots[last, 1] = new_x, new_y
        if body_clear(barred, spots[last - 1, 0], spots[last - 1, 1], new_x, new_y, radius):
            return


@subkernel
def _legs(barred: Mask, edited: Mask, tiles: Ints, spots: Floats, radius: float, legs: Floats) -> int:
    last = tiles.shape[0] + 1
    count, at, end = 0, 0, 0
    while at < last:
        if spots[at + 1, 2] > 0:
            at += 1
        else:
            if end <= at:  # no leg may pass the mouth of a link, or skip a tile of an edited edge
                end = at + 1
                while end < last and spots[end + 1, 2] == 0:
                    inside = 1 < end < last - 1 and edited.shape[0] > 0
                    if inside and edited[tiles[end - 1, 1], tiles[end - 1, 0]]:
                        break
                    end += 1
            at = _farthest(barred, edited, spots, at, end, last, radius)
        repeated = count > 0 and legs[count - 1, 0] == spots[at, 0] and legs[count - 1, 1] == spots[at, 1]
        if not repeated:
            for column in range(3):
                legs[count, column] = spots[at, column]
            count += 1
    return count


@kernel
def smooth(
    barred: Mask,
    edited: Mask,
    closed: Ints,
    tiles: Ints,
    links: Floats,
    x0: float,
    y0: float,
    x1: float,
    y1: float,
    radius: float,
    spots: Floats,
    saved: Ints,
    legs: Floats,
) -> int:
    """Fill `legs` with rows of (x, y, link weight) and return how many there are.

    `barred` marks walls and all doors. For the length of the call, it also marks the `closed` nodes and
    frees the doors that the path goes through.
    """
    stride, last = barred.shape[1] + 2, tiles.shape[0] + 1
    for index in range(closed.shape[0]):
        y, x = closed[index] // stride - 1, closed[index] % stride - 1
        saved[last + index] = barred[y, x]
        barred[y, x] = True
    for index in range(last - 1):
        x, y = tiles[index, 0], tiles[index, 1]
        spots[index + 1, 0], spots[index + 1, 1], spots[index + 1, 2] = x, y, links[index]
        saved[index] = barred[y, x]
        barred[y, x] = False
    spots[0, 0], spots[0, 1], spots[0, 2] = x0, y0, 0.0
    spots[last, 0], spots[last, 1], spots[last, 2] = x1, y1, 0.0
    _pull_in(barred, spots, last, radius)
    count = _legs(barred, edited, tiles, spots, radius, legs)
    for index in range(last - 2, -1, -1):
        barred[tiles[index, 1], tiles[index, 0]] = saved[index] != 0
    for index in range(closed.shape[0] - 1, -1, -1):
        barred[closed[index] // stride - 1, closed[index] % stride - 1] = saved[last + index] != 0
    return count
