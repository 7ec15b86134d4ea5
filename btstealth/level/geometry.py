"""Lines of sight and round bodies on a grid of square tiles. Everything off the map is wall."""

import math

from btstealth.level.jit import kernel, subkernel
from btstealth.level.tiles import Mask

# A body may touch a wall. This much overlap is forgiven, so that rounding cannot wedge it there.
TOUCH = 1e-9


@subkernel
def blocks(mask: Mask, x: int, y: int) -> bool:
    return x < 0 or y < 0 or y >= mask.shape[0] or x >= mask.shape[1] or mask[y, x]


@subkernel
def on_map(mask: Mask, x: float, y: float) -> bool:
    return -0.5 <= x < mask.shape[1] - 0.5 and -0.5 <= y < mask.shape[0] - 0.5


@kernel
def first_blocker(opaque: Mask, x0: float, y0: float, x1: float, y1: float) -> tuple[bool, int, int]:
    """Whether anything stops a line that starts on the map, and the first tile that does."""
    x, y = math.floor(x0 + 0.5), math.floor(y0 + 0.5)
    end_x, end_y = math.floor(x1 + 0.5), math.floor(y1 + 0.5)
    if x == end_x and y == end_y:
        return False, x, y
    step_x = 1 if x1 > x0 else -1
    step_y = 1 if y1 > y0 else -1
    while not blocks(opaque, x, y):
        if x == end_x and y == end_y:
            return False, x, y
        # Which side of the line the next corner lies on. It has no division, so corners are exact.
        side = abs(x + 0.5 * step_x - x0) * abs(y1 - y0) - abs(y + 0.5 * step_y - y0) * abs(x1 - x0)
        if y == end_y or (side < 0 and x != end_x):
            x += step_x
        elif x == end_x or side > 0:
            y += step_y
        elif blocks(opaque, x + step_x, y) and blocks(opaque, x, y + step_y):
            return True, x + step_x, y
        else:
            x += step_x
            y += step_y
    return True, x, y


@kernel
def sight_clear(opaque: Mask, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether two positions see each other. Two in the same tile always do."""
    if not (on_map(opaque, x0, y0) and on_map(opaque, x1, y1)):
        return False
    if x1 < x0 or (x1 == x0 and y1 < y0):  # always walking the same way makes sight exactly symmetric
        x0, y0, x1, y1 = x1, y1, x0, y0
    return not first_blocker(opaque, x0, y0, x1, y1)[0]


@subkernel
def _line_touches_tile(x: float, y: float, dx: float, dy: float, reach: float) -> bool:
    """Whether the line from (x, y), going (dx, dy), comes within `reach` of the tile centred on (0, 0)."""
    if (
        abs(x + dx / 2) <= 0.5 + abs(dx) / 2
        and abs(y + dy / 2) <= 0.5 + abs(dy) / 2
        and abs(x * dy - y * dx) <= (abs(dx) + abs(dy)) / 2
    ):
        return True
    for end in range(2):
        gap_x, gap_y = max(abs(x + end * dx) - 0.5, 0.0), max(abs(y + end * dy) - 0.5, 0.0)
        if gap_x * gap_x + gap_y * gap_y < reach * reach:
            return True
    length_squared = dx * dx + dy * dy
    for corner in range(4):
        to_x, to_y = (corner & 1) - 0.5 - x, (corner >> 1) - 0.5 - y
        across = to_x * dy - to_y * dx
        if 0 < to_x * dx + to_y * dy < length_squared and across * across < reach * reach * length_squared:
            return True
    return False


@kernel
def body_clear(solid: Mask, x0: float, y0: float, x1: float, y1: float, radius: float) -> bool:
    """Whether a round body can slide from one position to another without overlapping a solid tile."""
    if not (on_map(solid, x0, y0) and on_map(solid, x1, y1)):
        return False
    reach = max(radius - TOUCH, TOUCH)
    dx, dy = x1 - x0, y1 - y0
    for x in range(math.floor(min(x0, x1) - reach + 0.5), math.floor(max(x0, x1) + reach + 0.5) + 1):
        enters, leaves = y0, y1
        if abs(dx) > 1:  # only the stretch of a long line that is near this column matters
            enters = y0 + dy * min(max((x - 0.5 - reach - x0) / dx, 0.0), 1.0)
            leaves = y0 + dy * min(max((x + 0.5 + reach - x0) / dx, 0.0), 1.0)
        top, bottom = min(enters, leaves) - reach, max(enters, leaves) + reach
        for y in range(math.floor(top + 0.5), math.floor(bottom + 0.5) + 1):
            if blocks(solid, x, y) and _line_touches_tile(x0 - x, y0 - y, dx, dy, reach):
                return False
    return True


@kernel
def body_fits(solid: Mask, x: float, y: float, radius: float) -> bool:
    """Whether a round body can stand at a position without overlapping a solid tile."""
    return body_clear(solid, x, y, x, y, radius)
