"""The shortest-path kernel: A* with jump points on the plain grid, and ordinary A* around edited edges.

Nothing is precomputed, so a wall can change at any moment and a route depends only on the level as it is.
Nodes are indices into `cells`, the grid laid out flat with a border of wall. Adding 0 to an int32 widens it,
so that numba compiles each piece for one signature only.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from btstealth.level.heap import drop_least, push
from btstealth.level.jit import light_kernel, subkernel
from btstealth.level.tiles import Bits, Bytes, Floats, Ints

# Bits of a cell.
WALL = 1
CLOSED = 2  # a wall for this search only
DOOR = 4
EDITED = 8  # has rows in the table of edited edges
IRREGULAR = 16  # within a step of an edited edge, where the grid's symmetries do not hold
SHAPED = 32  # within a step of a cell whose steps an obstacle, or a body's size, has changed
UNEVEN = IRREGULAR | SHAPED
BLOCKED = WALL | CLOSED

# Columns of `notes`, which hold what a search knows of each node. Stamps save clearing them.
STAMP, PARENT, ARRIVAL, FLOODED, QUEUE = range(5)
# An arrival is a direction (0 east, clockwise to 7), or ANY_WAY plus a row of the edge table.
ANY_WAY = 8
STRAIGHT_WAYS = 0b01010101
_LOWEST_BIT = np.array([(ways & -ways).bit_length() - 1 for ways in range(256)])
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))

NO_GOAL = -1
INDEX = 2**31 - 1  # shows the compiler that an index is not negative, which saves it a test
DIAGONAL = math.sqrt(2)
LONGEST_JUMP = 32  # keeps a short route in a vast hall from scanning all of it
PREFER_PROGRESS = 1 + 1e-10  # among equal estimates, expand the node nearest the goal
TURNING = 2.0**-36  # without diagonals, among equal paths, keep straight on; it must not outweigh progress
FLOOD_AFTER = 64  # expansions; most searches have ended by then
SMALL_SIDE = 64  # the tiles of a map no larger than this each have a number
LEAST_LINK = 1e-9  # a link of weight 0 must still read as a link


class _Graph(NamedTuple):
    cells: Bits
    flips: Bytes  # for each cell, a bit for each step that it has and plain tiles would not, or the reverse
    steps: Ints  # what each direction adds to a node
    ends: Ints  # with `weights`, the table of edited edges
    weights: Floats


class _Query(NamedTuple):
    goal: int
    portals: Ints
    scale: float
    beyond: float
    limit: float
    diagonals: bool
    square: bool  # no step is diagonal and none is edited, so the estimate can add rows and columns


class _Memory(NamedTuple):
    stamp: int  # on a node that this search has reached; one more once it is expanded
    notes: Ints
    costs: Floats
    keys: Floats
    heap: Ints


@subkernel
def _row(node: int, stride: int) -> int:
    """`node // stride`, several times as fast."""
    return int((node + 0.5) * (1 / stride))


@subkernel
def _octile(a: int, b: int, stride: int) -> float:
    rows = _row(a, stride) - _row(b, stride)
    dx, dy = abs(a - b - rows * stride), abs(rows)
    return max(dx, dy) + (DIAGONAL - 1) * min(dx, dy)


@subkernel
def _estimate(node: int, goal: int, stride: int, portals: Ints, beyond: float) -> float:
    """A lower bound on the cost to the goal: straight there, or to a cheap edge and `beyond` from it."""
    best = _octile(node, goal, stride)
    for index in range(portals.shape[0]):
        best = min(best, _octile(node, portals[index] + 0, stride) + beyond)
    return best


@subkernel
def _corners(cells: Bits, steps: Ints, node: int, way: int) -> int:
    """The bits of the two cells that a diagonal step passes between."""
    return cells[node + steps[way - 1]] | cells[node + steps[(way + 1) & 7]] if way & 1 else 0


@subkernel
def plain_step(cells: Bits, steps: Ints, node: int, way: int) -> bool:
    return not (cells[node] | cells[node + steps[way]] | _corners(cells, steps, node, way)) & WALL


@subkernel
def way_between(cells: Bits, flips: Bytes, steps: Ints, node: int, other: int) -> int:
    """The direction of the walk between two nodes, or ANY_WAY if only a link could join them."""
    for way in range(8):
        if node + steps[way] == other:
            return way if plain_step(cells, steps, node, way) != flips[node] >> way & 1 else ANY_WAY
    return ANY_WAY


@subkernel
def _first_edge(ends: Ints, node: int) -> int:
    low, high = 0, ends.shape[0]
    while low < high:
        middle = (low + high) >> 1
        if ends[middle, 0] < node:
            low = middle + 1
        else:
            high = middle
    return low


@subkernel
def _ways_on(cells: Bits, steps: Ints, node: int, arrival: int) -> int:
    """A bit for each direction that no equally short path reaches without passing through `node`."""
    if cells[node] & WALL:
        return 0
    if arrival >= ANY_WAY or cells[node] & UNEVEN:
        return 255
    ways = 1 << arrival
    for turn in range(-1, 2, 2):
        side = (arrival + 2 * turn) & 7
        if arrival & 1:
            ways |= 1 << ((arrival + turn) & 7)
        elif cells[node - steps[arrival] + steps[side]] & BLOCKED:
            ways |= 1 << side | 1 << ((arrival + turn) & 7)
    return ways


@subkernel
def _jump_straight(cells: Bits, steps: Ints, node: int, way: int, goal: int) -> int:
    step = steps[way]
    side = steps[(way + 2) & 7]
    left, right = cells[node - side & INDEX] & BLOCKED == 0, cells[node + side & INDEX] & BLOCKED == 0
    for count in range(1, LONGEST_JUMP):
        node = node + step & INDEX
        if cells[node] & (BLOCKED | UNEVEN):
            return 0 if cells[node] & BLOCKED else count
        was_left, was_right = left, right
        left, right = cells[node - side & INDEX] & BLOCKED == 0, cells[node + side & INDEX] & BLOCKED == 0
        if (node == goal) | (left > was_left) | (right > was_right):
            return count
    return LONGEST_JUMP - 1


@subkernel
def _jump(cells: Bits, steps: Ints, node: int, way: int, goal: int) -> int:
    """How many steps lead to the next node worth a look in one direction; 0 for a dead end."""
    if way & 1 == 0 and goal != NO_GOAL:
        return _jump_straight(cells, steps, node, way, goal)
    count = 0
    while not (cells[node + steps[way]] | _corners(cells, steps, node, way)) & BLOCKED:
        node += steps[way]
        count += 1
        if node == goal or goal == NO_GOAL or cells[node] & UNEVEN:
            return count
        if _jump_straight(cells, steps, node, way - 1, goal) or _jump_straight(
            cells, steps, node, (way + 1) & 7, goal
        ):
            return count
    return 0


@subkernel
def _offer(
    query: _Query, memory: _Memory, stride: int, size: int, node: int, other: int, arrival: int, cost: float
) -> int:
    """Queue `other` if this is the best way to it so far. Returns the heap's size."""
    stamp, notes, costs, keys, heap = memory
    seen, cost = notes[other, STAMP], costs[node] + cost
    if cost > query.limit or seen > stamp or (seen == stamp and cost >= costs[other]):
        return size
    notes[other, STAMP], notes[other, PARENT], notes[other, ARRIVAL] = stamp, node, arrival
    costs[other] = cost
    if query.square:
        rows = _row(other, stride) - _row(query.goal, stride)
        cost += (abs(rows) + abs(other - query.goal - rows * stride)) * PREFER_PROGRESS
    elif query.scale > 0:
        cost += (
            _estimate(other, query.goal, stride, query.portals, query.beyond) * query.scale * PREFER_PROGRESS
        )
    return push(keys, heap, size, cost, other)


@subkernel
def _expand(graph: _Graph, query: _Query, memory: _Memory, size: int, node: int) -> int:
    """Follow a node's edited edges, then the grid steps that they have not replaced."""
    cells, flips, steps, ends, weights = graph
    ways, stride = _ways_on(cells, steps, node, memory.notes[node, ARRIVAL] + 0), steps[2] + 0
    goal = query.goal
    if not query.diagonals:  # jump points rely on diagonals, so take each step singly
        ways, goal = STRAIGHT_WAYS if ways else 0, NO_GOAL
    edge = _first_edge(ends, node) if cells[node] & EDITED else ends.shape[0]
    while edge < ends.shape[0] and ends[edge, 0] == node:
        other = ends[edge, 1] + 0
        replaced = way_between(cells, flips, steps, node, other)
        ways &= ~(1 << replaced)
        allowed = query.diagonals or not replaced & 1
        if allowed and not (cells[other] | _corners(cells, steps, node, replaced)) & CLOSED:
            size = _offer(query, memory, stride, size, node, other, ANY_WAY + edge, float(weights[edge]))
        edge += 1
    flipped = flips[node] & ways if cells[node] & SHAPED else 0
    while ways:
        way, ways = _LOWEST_BIT[ways & 255] & 7, ways & ways - 1
        if flipped >> way & 1:
            shut = (cells[node + steps[way]] | _corners(cells, steps, node, way)) & CLOSED
            count = 0 if shut or plain_step(cells, steps, node, way) else 1
        else:
            count = _jump(cells, steps, node, way, goal)
        if count:
            length = count * (DIAGONAL if way & 1 else 1.0)
            if not query.diagonals and way != memory.notes[node, ARRIVAL]:
                length += TURNING
            size = _offer(query, memory, stride, size, node, node + count * steps[way] & INDEX, way, length)
    return size


@subkernel
def _flood(cells: Bits, steps: Ints, ends: Ints, notes: Ints, stamp: int, head: int, tail: int) -> int:
    """Spread one node further from the goal. Returns the queue's new tail, or 0 on meeting the search."""
    node = notes[head, QUEUE] + 0
    if notes[node, STAMP] >= stamp:
        return 0
    edge = _first_edge(ends, node) if cells[node] & EDITED else ends.shape[0]
    way = 0
    while way < 8 or (edge < ends.shape[0] and ends[edge, 0] == node):
        if way < 8:
            other, shut = node + steps[way], BLOCKED
            way += 1 if cells[node] & SHAPED else 2
        else:
            other, shut = ends[edge, 1] + 0, CLOSED
            edge += 1
        if not cells[other] & shut and notes[other, FLOODED] != stamp:
            notes[other, FLOODED] = stamp
            notes[tail, QUEUE] = other
            tail += 1
    return tail


@subkernel
def _record(trail: Ints, values: Floats, row: int, node: int, stride: int, value: float) -> None:
    y = _row(node, stride)
    trail[row, 0], trail[row, 1], values[row] = node - y * stride - 1, y - 1, value


@subkernel
def _trace(graph: _Graph, notes: Ints, node: int, body: bool, trail: Ints, links: Floats) -> int:
    """Write the path that ends at `node` into the end of `trail`, and return its first row."""
    cells, flips, steps, _, weights = graph
    row, stride = len(trail) - 1, steps[2] + 0
    while notes[node, PARENT] != node:
        parent, arrival = notes[node, PARENT] + 0, notes[node, ARRIVAL] + 0
        way = arrival if arrival < ANY_WAY else way_between(cells, flips, steps, parent, node)
        link = max(weights[arrival - ANY_WAY], LEAST_LINK) if way == ANY_WAY else 0.0
        while node != parent:
            _record(trail, links, row, node, stride, link)
            row -= 1
            node = parent if way == ANY_WAY else node - steps[way]
            if body and _corners(cells, steps, node, way) & DOOR:  # a body cannot brush past a door's corner
                corner = node + steps[way - 1]
                corner = node + steps[(way + 1) & 7] if cells[corner] & DOOR else corner
                _record(trail, links, row, corner, stride, link)
                row -= 1
    _record(trail, links, row, node, stride, 0.0)
    return row


@light_kernel
def search(
    cells: Bits,
    flips: Bytes,
    steps: Ints,
    ends: Ints,
    weights: Floats,
    portals: Ints,
    closed: Ints,
    start: int,
    goal: int,
    scale: float,
    beyond: float,
    limit: float,
    body: bool,
    diagonals: bool,
    stamp: int,
    notes: Ints,
    costs: Floats,
    keys: Floats,
    heap: Ints,
    trail: Ints,
    values: Floats,
    numbers: NDArray[np.int64],
) -> tuple[int, float, int]:
    """Search from `start`, and return (first row of the path in `trail` or -1, cost, nodes expanded).

    With a goal, `values` gets the weight of the link into each tile of the path, or 0, and `numbers` its
    number. With NO_GOAL, `trail` and `values` get each node expanded and its cost, up to `limit`.
    """
    for index in range(closed.shape[0]):
        cells[closed[index]] |= CLOSED if closed[index] != start else 0
    graph = _Graph(cells, flips, steps, ends, weights)
    query = _Query(goal, portals, scale, beyond, limit, diagonals, not (diagonals or len(ends)))
    memory = _Memory(stamp, notes, costs, keys, heap)
    notes[start, STAMP], notes[start, PARENT], notes[start, ARRIVAL] = stamp, start, ANY_WAY
    costs[start], keys[0], heap[0] = 0.0, 0.0, start
    size, expanded, row, head, tail = 1, 0, -1, 0, 0
    if goal != NO_GOAL:
        notes[0, QUEUE], notes[goal, FLOODED], tail = goal, stamp, 1
        size = 0 if cells[goal] & CLOSED else 1
    while size > 0:
        node = heap[0] & INDEX
        size = drop_least(keys, heap, size)
        if notes[node, STAMP] > stamp:
            continue
        notes[node, STAMP] = stamp + 1
        if node == goal:
            row = _trace(graph, notes, node, body, trail, values)
            for index in range(row, len(trail)):
                numbers[index] = trail[index, 0] * SMALL_SIDE + trail[index, 1]
            break
        if goal == NO_GOAL:
            _record(trail, values, expanded, node, steps[2] + 0, costs[node])
        expanded += 1
        # A flood from the goal finds out that it is shut in at the cost of its room, not of the map.
        if head < tail and expanded % 4 == 0 and expanded > FLOOD_AFTER:
            tail = _flood(cells, steps, ends, notes, stamp, head, tail)
            head += 1
            if head == tail:
                break
        size = _expand(graph, query, memory, size, node)
    for index in range(closed.shape[0]):
        cells[closed[index]] &= ~CLOSED
    return row, costs[goal], expanded
