"""The one rule of visibility. Guards, beliefs, the debugger, sweeps and the solver all ask `look`."""

import math
from typing import Any

from msgspec import Struct

from btstealth.actors.bodies import LONGEST_STEP, Actor, Table
from btstealth.geometry import Point, bearing, length, turn_between
from btstealth.level import FEET, SIGHT, TALL, Barriers, Cell, Level, line_clear, subkernel, tile_at
from btstealth.level.barriers import CELLS, TILES, WITHIN_TALL, blocks, is_within, on_map
from btstealth.level.collision import nearest_outside
from btstealth.level.jit import light_kernel
from btstealth.level.sight import cover_between
from btstealth.level.tiles import CONCEALS, IS_DARK, Bytes, Floats
from btstealth.perception.lamps import Lamps

# How a look turns out, from worst to best. FAR and CONCEALED keep hold of a target but do not find one.
OUT_OF_RANGE, OUTSIDE_CONE, BLOCKED, TOO_DARK, TOO_FAINT = range(5)
FAR, CONCEALED, IN_CONE, IN_CIRCLE, TOUCHING = range(10, 15)
# Wider than a body's longest step, so that nobody is ever stopped by someone they have not noticed.
TOUCH_GAP = LONGEST_STEP + 0.1
# The gap at which two bodies have bumped.
BUMP_GAP = 0.02

# Clarity is 1 for someone lit, straight ahead, at half the view range. These scale it.
AT_ARMS_LENGTH, AT_VIEW_RANGE = 1.6, 0.4
AT_CONE_EDGE = 0.6
THROUGH_GLASS = 0.7
IN_THE_DARK, IN_FLASHLIGHT = 0.12, 0.7
# The least clarity of anything that is seen at all.
FAINTEST = 0.1

# All that a look needs to know of the world: the tiles, the barriers, and the lamps that are on.
Optics = tuple[Bytes, Barriers, Floats]


@subkernel
def _beside_tile(tiles: Bytes, x: float, y: float, towards_x: float, towards_y: float) -> tuple[float, float]:
    column, row = math.floor(x + 0.5), math.floor(y + 0.5)
    best_x, best_y, least = x, y, math.inf
    for near_row in range(row - 1, row + 2):
        for near_column in range(column - 1, column + 2):
            if not blocks(tiles, FEET, near_column, near_row):
                out_x = min(max(x, near_column - 0.49), near_column + 0.49)
                out_y = min(max(y, near_row - 0.49), near_row + 0.49)
                depth = length(out_x - x, out_y - y) + 1e-6 * length(out_x - towards_x, out_y - towards_y)
                if depth < least:
                    best_x, best_y, least = out_x, out_y, depth
    return best_x, best_y


@subkernel
def _is_hemmed_in(barriers: Barriers, x: float, y: float) -> bool:
    if not on_map(barriers[TILES], x, y):
        return False
    in_tile = blocks(barriers[TILES], FEET, math.floor(x + 0.5), math.floor(y + 0.5))
    return in_tile or (len(barriers[CELLS]) > 0 and is_within(barriers, WITHIN_TALL, x, y))


@light_kernel
def exposed(
    barriers: Barriers, x: float, y: float, towards_x: float, towards_y: float
) -> tuple[float, float]:
    """Where something at (x, y) shows: there or, in a wall or a shut door, on its nearest open side."""
    if not _is_hemmed_in(barriers, x, y):
        return x, y
    if blocks(barriers[TILES], FEET, math.floor(x + 0.5), math.floor(y + 0.5)):
        return _beside_tile(barriers[TILES], x, y, towards_x, towards_y)
    return nearest_outside(barriers, x, y, towards_x, towards_y)


@light_kernel
def viewpoint(barriers: Barriers, x: float, y: float, facing: float) -> tuple[float, float]:
    """Where a guard looks from, which for one in a wall or a shut door is the side that it faces."""
    if not _is_hemmed_in(barriers, x, y):
        return x, y
    return exposed(barriers, x, y, x + math.cos(math.radians(facing)), y + math.sin(math.radians(facing)))


@subkernel
def _is_lit(optics: Optics, x: float, y: float) -> bool:
    kinds, barriers, lamps = optics
    if not IS_DARK[kinds[math.floor(y + 0.5), math.floor(x + 0.5)]]:
        return True
    for lamp in range(len(lamps)):
        lamp_x, lamp_y = lamps[lamp, 0], lamps[lamp, 1]
        if length(x - lamp_x, y - lamp_y) <= lamps[lamp, 2] and line_clear(
            barriers, SIGHT, lamp_x, lamp_y, x, y
        ):
            return True
    return False


@light_kernel
def is_lit(optics: Optics, x: float, y: float) -> bool:
    """Whether a position on the map is ordinary floor, or dark floor in a lamp's light."""
    return _is_lit(optics, x, y)


@light_kernel
def look(eye: Any, optics: Optics, x: float, y: float, facing: float) -> tuple[int, float]:
    """How a look at a position turns out for a guard who faces this way, and how clear it is."""
    kinds, barriers, _ = optics
    eye_x, eye_y = viewpoint(barriers, eye.x, eye.y, eye.facing)
    distance = length(x - eye_x, y - eye_y)
    in_circle = distance <= eye.near_range
    if not in_circle and distance > eye.reach:
        return OUT_OF_RANGE, 0.0
    turn = abs(turn_between(facing, math.degrees(math.atan2(y - eye_y, x - eye_x))))
    in_cone = turn <= eye.half_angle + 1e-9
    if not (in_circle or in_cone):
        return OUTSIDE_CONE, 0.0
    if not line_clear(barriers, SIGHT, eye_x, eye_y, x, y):
        return BLOCKED, 0.0
    clarity = AT_ARMS_LENGTH + (AT_VIEW_RANGE - AT_ARMS_LENGTH) * min(
        distance / max(eye.view_range, 1e-9), 1.0
    )
    clarity *= 1 - (1 - AT_CONE_EDGE) * min(turn / max(eye.half_angle, 1e-9), 1.0)
    if not _is_lit(optics, x, y):
        in_flashlight = in_cone and distance <= eye.flashlight
        if not (in_flashlight or in_circle):
            return TOO_DARK, 0.0
        clarity *= IN_FLASHLIGHT if in_flashlight else IN_THE_DARK
    if not line_clear(barriers, TALL, eye_x, eye_y, x, y):
        clarity *= THROUGH_GLASS
    clarity = max(clarity, FAINTEST)
    if not in_circle and distance > eye.view_range:
        return FAR, clarity
    if CONCEALS[kinds[math.floor(y + 0.5), math.floor(x + 0.5)]]:
        return CONCEALED, clarity
    return IN_CIRCLE if in_circle else IN_CONE, clarity


@subkernel
def is_covered(eye: Any, barriers: Barriers, x: float, y: float) -> bool:
    """Whether low cover would hide someone who crouched at a position."""
    eye_x, eye_y = viewpoint(barriers, eye.x, eye.y, eye.facing)
    return cover_between(barriers, eye_x, eye_y, x, y) < math.inf


@subkernel
def _is_felt(eye: Any, optics: Optics, x: float, y: float, gap: float) -> bool:
    """Whether a guard feels a body. With no circle, or for one in a hiding place, that takes a bump."""
    if eye.fixed or gap > max(TOUCH_GAP, eye.bump - eye.radius):
        return False
    dx, dy, kinds = x - eye.x, y - eye.y, optics[0]
    column, row, distance = math.floor(x + 0.5), math.floor(y + 0.5), length(dx, dy)
    is_hidden = 0 <= row < kinds.shape[0] and 0 <= column < kinds.shape[1] and CONCEALS[kinds[row, column]]
    if gap <= BUMP_GAP or (eye.near_range > 0 and not is_hidden):
        return True
    # Whoever is in its way is about to be bumped.
    way_x, way_y = eye.intent_x, eye.intent_y
    if not (way_x or way_y):
        way_x, way_y = math.cos(math.radians(eye.facing)), math.sin(math.radians(eye.facing))
    beside = abs(dx * way_y - dy * way_x) / length(way_x, way_y)
    return bool(dx * way_x + dy * way_y > 0 and beside < distance - gap)


@light_kernel
def look_at(eye: Any, optics: Optics, other: Any) -> tuple[int, float, float, float]:
    """As `look`, for someone's body, which may also be touched. Also gives the position at which it shows."""
    barriers = optics[1]
    x, y = exposed(barriers, other.x, other.y, eye.x, eye.y)
    outcome, clarity = look(eye, optics, x, y, eye.facing)
    clarity *= other.visibility
    if outcome >= FAR and clarity < FAINTEST:
        outcome, clarity = TOO_FAINT, 0.0
    if outcome >= FAR and other.crouched and is_covered(eye, barriers, x, y):
        outcome, clarity = BLOCKED, 0.0
    gap = length(x - eye.x, y - eye.y) - eye.radius - other.radius
    if _is_felt(eye, optics, x, y, gap) and line_clear(barriers, FEET, eye.x, eye.y, x, y):
        outcome = TOUCHING
    return outcome, clarity, x, y


@light_kernel
def look_from(bodies: Table, row: int, optics: Optics, x: float, y: float) -> tuple[int, float]:
    return look(bodies[row], optics, x, y, bodies[row].facing)


@light_kernel
def look_between(bodies: Table, row: int, optics: Optics, other: int) -> tuple[int, float, float, float]:
    return look_at(bodies[row], optics, bodies[other])


class Verdict(Struct, omit_defaults=True):
    """Whether a guard made someone out, and why or why not."""

    seen: bool
    cause: str
    clarity: float = 0.0
    # The tile that was in the way.
    blocker: Cell | None = None


CAUSES = {
    TOO_DARK: "too dark to make anyone out",
    TOO_FAINT: "too faint to make out",
    FAR: "far off, where a target is followed but not noticed",
    CONCEALED: "in a hiding place, where only someone who was seen to go in is noticed",
    IN_CONE: "in the cone",
    IN_CIRCLE: "in the circle",
    TOUCHING: "close enough to touch",
}


class Visibility:
    """The rule, applied to one level and its lamps."""

    def __init__(self, level: Level, lamps: Lamps) -> None:
        self.level, self.lamps = level, lamps

    def optics(self) -> Optics:
        return self.level.tiles, self.level.barriers, self.lamps.lit

    def is_lit(self, spot: Point) -> bool:
        return not self.level.is_walkable(spot) or is_lit(self.optics(), *spot)

    def look(self, actor: Actor, spot: Point) -> tuple[int, float]:
        return look_from(actor.bodies.table, actor.row, self.optics(), *spot)

    def can_see(self, actor: Actor, spot: Point) -> bool:
        return self.look(actor, spot)[0] >= FAR

    def explain(self, bodies: Table, row: int, spot: Point, outcome: int, clarity: float) -> Verdict:
        """The outcome of a look at a spot, in words."""
        if outcome in CAUSES:
            return Verdict(outcome >= IN_CONE, CAUSES[outcome], clarity)
        eye = bodies[row]
        here = viewpoint(self.level.barriers, eye["x"], eye["y"], eye["facing"])
        if outcome == OUT_OF_RANGE:
            return Verdict(False, f"beyond its range of {eye['reach']:g}")
        if outcome == OUTSIDE_CONE:
            outside = abs(turn_between(eye["facing"], bearing(here, spot))) - eye["half_angle"]
            return Verdict(False, f"{outside:.{0 if outside >= 1 else 1}f}° outside the cone")
        what, blocker = self.level.obstruction(here, spot, crouched=True) or ("wall", tile_at(spot))
        return Verdict(False, f"{what} at {blocker}", blocker=blocker)
