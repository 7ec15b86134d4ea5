"""Turning a path of tiles into the few straight legs that a round body walks.

The path is first laid out as `spots`: rows of x, y and the weight of the link that leads there, or 0.
"""

from btstealth.level.barriers import BARRED, FIXED, TILES, Barriers, tile_of
from btstealth.level.collision import body_clear
from btstealth.level.grid.fitting import MOST_BENDS, ONWARD, X, Y, find_spot, find_way
from btstealth.level.jit import light_kernel, subkernel
from btstealth.level.sight import tiles_clear
from btstealth.level.tiles import Bytes, Floats, Ints


@subkernel
def _can_cut(barriers: Barriers, edited: Bytes, spots: Floats, a: int, b: int, radius: float) -> bool:
    """Whether spot `a` leads straight to spot `b`. The first and last spots share their neighbours' tiles."""
    x0, y0, x1, y1 = spots[a, 0], spots[a, 1], spots[b, 0], spots[b, 1]
    if not body_clear(barriers, BARRED, x0, y0, x1, y1, radius):
        return False
    one_step = min(b, len(spots) - 2) - max(a, 1) <= 1
    return one_step or edited.shape[0] == 0 or tiles_clear(edited, 1, x0, y0, x1, y1)


@subkernel
def _farthest(barriers: Barriers, edited: Bytes, spots: Floats, a: int, end: int, radius: float) -> int:
    """A far spot, up to `end`, that `a` leads straight to: doubling the stride, then halving it."""
    good, bad, stride, trial = a + 1, end + 1, 1, end
    while bad - good > 1:
        if _can_cut(barriers, edited, spots, a, trial, radius):
            good = trial
        else:
            bad = trial
        stride = min(2 * stride, max(end, 2))
        trial = min(good + stride, (good + bad) >> 1)
    return good


@subkernel
def _pull_in(barriers: Barriers, spots: Floats, last: int, radius: float) -> None:
    """Move the goal towards the centre of its tile, along as few axes as let a body stand there."""
    x, y, slack = spots[last, 0], spots[last, 1], max(0.5 - max(radius, 1e-6), 0.0)
    inner_x = min(max(x, spots[last - 1, 0] - slack), spots[last - 1, 0] + slack)
    inner_y = min(max(y, spots[last - 1, 1] - slack), spots[last - 1, 1] + slack)
    for axes in range(4):
        new_x, new_y = inner_x if axes & 1 else x, inner_y if axes & 2 else y
        spots[last, 0], spots[last, 1] = new_x, new_y
        if body_clear(barriers, BARRED, spots[last - 1, 0], spots[last - 1, 1], new_x, new_y, radius):
            return


@subkernel
def _put(spots: Floats, row: int, x: float, y: float, link: float) -> int:
    spots[row, 0], spots[row, 1], spots[row, 2] = x, y, link
    return row + 1


@subkernel
def _lay_out_shaped(
    barriers: Barriers,
    tiles: Ints,
    links: Floats,
    x1: float,
    y1: float,
    radius: float,
    spots: Floats,
    nodes: Floats,
) -> int:
    """Go on from the start in row 0 by each tile's spot, and the bends between, to the goal."""
    count = 1
    for index in range(-1, len(tiles) + 1):
        is_tile = 0 <= index < len(tiles)
        x, y, link = (spots[0, 0], spots[0, 1], 0.0) if index < 0 else (x1, y1, 0.0)
        if is_tile:
            x, y, link = float(tiles[index, 0]), float(tiles[index, 1]), links[index]
        _, x, y = find_spot(barriers, radius, x, y, is_tile)
        has_room = count + MOST_BENDS + len(tiles) - index < len(spots)
        # Round other doors if that can be done, and otherwise through them.
        for heed in (BARRED, FIXED):
            from_x, from_y = spots[count - 1, 0], spots[count - 1, 1]
            if (
                index >= 0
                and has_room
                and not link
                and find_way(barriers, heed, radius, from_x, from_y, x, y, nodes)
            ):
                node = int(nodes[0, ONWARD])
                while node != 1:
                    count, node = (
                        _put(spots, count, nodes[node, X], nodes[node, Y], 0.0),
                        int(nodes[node, ONWARD]),
                    )
                break
        if index >= 0 or x != spots[0, 0] or y != spots[0, 1]:
            count = _put(spots, count, x, y, link)
    return count


@subkernel
def _legs(barriers: Barriers, edited: Bytes, spots: Floats, radius: float, legs: Floats) -> int:
    count, at, end, last = 0, 0, 0, len(spots) - 1
    while at < last:
        if spots[at + 1, 2] > 0:
            at += 1
        else:
            if end <= at:  # no leg may pass the mouth of a link, or skip a tile of an edited edge
                end = at + 1
                while end < last and spots[end + 1, 2] == 0:
                    inside = 1 < end < last - 1 and edited.shape[0] > 0
                    if inside and edited[tile_of(spots[end, 1]), tile_of(spots[end, 0])]:
                        break
                    end += 1
            at = _farthest(barriers, edited, spots, at, end, radius)
        if count == 0 or legs[count - 1, 0] != spots[at, 0] or legs[count - 1, 1] != spots[at, 1]:
            count = _put(legs, count, spots[at, 0], spots[at, 1], spots[at, 2])
    return count


@light_kernel
def smooth(
    barriers: Barriers,
    edited: Bytes,
    closed: Ints,
    tiles: Ints,
    links: Floats,
    x0: float,
    y0: float,
    x1: float,
    y1: float,
    radius: float,
    shaped: bool,
    spots: Floats,
    saved: Ints,
    legs: Floats,
) -> int:
    """Fill `legs` with rows of (x, y, link weight) and return how many there are.

    For the length of the call, the `closed` nodes are BARRED, and the doors on the path are not.
    """
    flags, stride = barriers[TILES], barriers[TILES].shape[1] + 2
    for index in range(len(closed)):
        y, x = closed[index] // stride - 1, closed[index] % stride - 1
        saved[len(tiles) + index] = flags[y, x]
        flags[y, x] |= BARRED
    count = _put(spots, 0, x0, y0, 0.0)
    for index in range(len(tiles)):
        x, y = tiles[index, 0], tiles[index, 1]
        count = _put(spots, count, float(x), float(y), links[index])
        saved[index] = flags[y, x]
        flags[y, x] &= 255 ^ BARRED
    if shaped:
        count = _lay_out_shaped(barriers, tiles, links, x1, y1, radius, spots, legs)
    else:
        count = _put(spots, count, x1, y1, 0.0)
        _pull_in(barriers, spots, count - 1, radius)
    count = _legs(barriers, edited, spots[:count], radius, legs)
    for index in range(len(tiles) - 1, -1, -1):
        flags[tiles[index, 1], tiles[index, 0]] = saved[index]
    for index in range(len(closed) - 1, -1, -1):
        flags[closed[index] // stride - 1, closed[index] % stride - 1] = saved[len(tiles) + index]
    return count
