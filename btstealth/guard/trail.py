"""A lost target's trail: at each stop, what to check, which branch to take and how far to press on."""

import math

from btstealth.geometry import Point, ahead, along_and_across, bearing, nearest_on_line, turn_between
from btstealth.guard.guard import Guard
from btstealth.level import tile_at
from btstealth.level.openings import Opening, Survey
from btstealth.perception.memory import Trail
from btstealth.perception.sighting import Sighting

# Tiles: the longest run between two looks round, and the shortest that counts as a way on.
LONGEST_LEG = 7
SHORTEST_LEG = 2
# An opening farther than this to one side of the guard's line is not one that it passes.
SIDE_REACH = 3.0
# One that leads on is still a branch from this far.
FORK_REACH = 5.0
# Openings are found from this far back, since from its own mouth an opening hides nothing.
STEP_BACK = 2
# How much a heading may bend to follow a wall.
BENDS = (0, 15, -15, 30, -30, 45, -45)
# A trail keeps only its latest stops, however long the chase.
STOPS_KEPT = 32


def begin(guard: Guard, sighting: Sighting, approach: list[Point]) -> None:
    """Start from the spot where the target vanished, which the guard has reached along `approach`."""
    guard.memory.trail = Trail(sighting.heading, guard.position, [sighting.seen_from], list(approach))
    take_stock(guard)


def take_stock(guard: Guard) -> None:
    """Decide what to do at the spot the guard has just reached."""
    trail = guard.memory.trail
    if trail is None:
        return
    here: Point = tile_at(guard.position)
    if not guard.level.is_walkable(here):
        trail.to_check, trail.branch, trail.next_stop = [], None, None
        return
    heading, run = _straighten(guard, here, trail.heading)
    if run >= SHORTEST_LEG:
        trail.heading = heading
    back = _free_run(guard, here, trail.heading + 180, STEP_BACK, through_doors=False)
    survey = Survey(guard.level, tile_at(ahead(here, trail.heading, -back)), LONGEST_LEG + STEP_BACK + 2)
    ways = [way for way in survey.openings() if not _is_spent(guard, trail, survey, way)]
    # What the guard stopped for stands, although from this close it may hide nothing, or something deeper in.
    reached, trail.coming, trail.branch, trail.next_stop = trail.coming, [], None, None
    ways = [way for way in ways if not any(_lies_beyond(survey, way, other) for other in reached)]
    fresh = [way for way in ways if not any(_was_in_view(guard, survey, stop, way) for stop in trail.stops)]
    if run >= SHORTEST_LEG:
        _press_on(guard, trail, survey, here, run, ways, fresh, reached)
    else:
        _turn_off(guard, trail, survey, here, ways + reached, fresh + reached)
    # A stair is the way on where the target vanished on it, or where there is no other.
    if len(trail.stops) == 1 or not (trail.next_stop or trail.branch):
        for far_end in guard.level.links_from(here):
            if far_end not in trail.stops:
                trail.branch, trail.next_stop, trail.coming = None, far_end, []
    if trail.to_check or trail.branch:
        trail.waypoint = here
    trail.stops = [*trail.stops[-STOPS_KEPT:], here]
    trail.walked = [*trail.walked[-STOPS_KEPT:], here]


def enter_branch(guard: Guard, branch: Opening) -> None:
    """Carry on from just inside a branch, in the direction that it runs."""
    if trail := guard.memory.trail:
        trail.heading = bearing(branch.mouth, branch.inside)
        trail.walked.append(branch.mouth)
        trail.coming = []
        take_stock(guard)


def _press_on(
    guard: Guard,
    trail: Trail,
    survey: Survey,
    here: Point,
    run: int,
    ways: list[Opening],
    fresh: list[Opening],
    reached: list[Opening],
) -> None:
    """The way ahead is open: peek into what is beside the guard, then run to the next side opening."""
    sides = {}
    for way in fresh:
        along, across = along_and_across(here, trail.heading, way.mouth)
        straight_on = along_and_across(here, trail.heading, way.first)[1] < 0.75
        abreast = ahead(here, trail.heading, max(round(along), 0))
        in_reach = across <= (FORK_REACH if _is_branch(way) else SIDE_REACH) and survey.in_view(
            abreast, way.mouth
        )
        if in_reach and not straight_on and along >= -1 and math.dist(here, way.first) <= LONGEST_LEG + 2:
            sides[way] = round(along)
    # The target was seen going past whatever is beside the spot where it vanished.
    beside = [way for way, along in sides.items() if along <= 0 and len(trail.stops) > 1]
    beside += [way for way in reached if way not in beside]
    distance = min([run, *(along for along in sides.values() if along > 0)])
    trail.next_stop = tile_at(ahead(here, trail.heading, distance))
    trail.coming = [way for way, along in sides.items() if along == distance]
    leads_nowhere = all(along_and_across(here, trail.heading, way.mouth)[0] < 0.75 for way in ways)
    if leads_nowhere or _in_sight(guard, survey, trail.waypoint, ahead(here, trail.heading, SHORTEST_LEG)):
        trail.branch = max(filter(_is_branch, beside), key=lambda way: way.tiles, default=None)
    trail.to_check = [
        way for way in beside if way != trail.branch and math.dist(here, way.mouth) <= SIDE_REACH
    ]


def _lies_beyond(survey: Survey, way: Opening, other: Opening) -> bool:
    """Whether `way` is `other` again, or farther into it."""
    along = along_and_across(other.mouth, bearing(other.mouth, other.first), way.first)[0]
    return way.first == other.first or (along >= 1 and survey.in_view(other.inside, way.first))


def _is_branch(way: Opening) -> bool:
    return way.leads_on and not way.is_door


def _turn_off(
    guard: Guard, trail: Trail, survey: Survey, here: Point, ways: list[Opening], fresh: list[Opening]
) -> None:
    """The way ahead is shut: follow the bend, or choose between the branches."""
    ways = [
        way for way in ways if way in fresh or along_and_across(here, trail.heading, way.inside)[0] > -1.5
    ]
    trail.to_check = []
    if not ways:
        return

    def promise(way: Opening) -> tuple[float, ...]:
        hidden = sum(not _in_sight(guard, survey, trail.waypoint, tile) for tile in (way.first, way.inside))
        steps = round(math.dist(here, way.mouth) / 2)
        swerve = round(abs(turn_between(trail.heading, bearing(here, way.inside))) / 20)
        return (
            hidden,
            way in fresh,
            way.leads_on,
            -steps,
            not way.is_door,
            -swerve,
            way.tiles,
            guard.random.random(),
        )

    best = max(ways, key=promise)
    trail.to_check = [way for way in fresh if way != best and math.dist(here, way.mouth) <= 1.5]
    if len(ways) > 1:
        trail.branch = best
    else:
        trail.heading, trail.next_stop = bearing(best.mouth, best.inside), best.first


def _free_run(guard: Guard, start: Point, heading: float, limit: int, through_doors: bool = True) -> int:
    """How many whole tiles the guard believes it can go in a straight line."""
    level, locked_doors = guard.level, guard.memory.locked_doors
    shut = locked_doors if through_doors else level.doors
    last = tile_at(start)
    for step in range(1, limit + 1):
        x, y = tile = tile_at(ahead(start, heading, step))
        crossed = (tile,) if x == last[0] or y == last[1] else (tile, (x, last[1]), (last[0], y))
        if any(not level.is_walkable(spot) or spot in shut for spot in crossed):
            return step - 1
        last = tile
    return limit


def _straighten(guard: Guard, here: Point, heading: float) -> tuple[float, int]:
    """The direction near `heading` that makes the most progress along it, and how far that is open."""
    run = _free_run(guard, here, heading, LONGEST_LEG)
    square = round(heading / 90) * 90.0
    if run == LONGEST_LEG and heading == square:
        return heading, run
    angles = (square, square + math.copysign(90, heading - square), *(heading + bend for bend in BENDS))
    options = []
    for angle in angles:
        bend = abs(turn_between(heading, angle))
        if bend <= 75:
            run = _free_run(guard, here, angle, LONGEST_LEG)
            # Corridors mostly run square, so a square line wins a near tie.
            options.append(
                (run * math.cos(math.radians(bend)) + 0.5 * (angle % 90 == 0 and run > 1), angle % 360, run)
            )
    return max(options, key=lambda option: option[0])[1:]


def _is_spent(guard: Guard, trail: Trail, survey: Survey, way: Opening) -> bool:
    """Whether the guard came that way, or has tried that door."""
    if way.is_door and (way.first in trail.doors_checked or way.first in guard.memory.locked_doors):
        return True
    passed = nearest_on_line([*trail.walked, guard.position], way.inside)
    if guard.distance_to(passed) > FORK_REACH and math.dist(passed, way.inside) <= SIDE_REACH:
        return survey.in_view(passed, way.inside)
    return math.dist(passed, way.inside) < 0.9


def _in_sight(guard: Guard, survey: Survey, eye: Point, spot: Point) -> bool:
    return math.dist(eye, spot) <= guard.profile.view_range and survey.in_view(eye, spot)


def _was_in_view(guard: Guard, survey: Survey, eye: Point, way: Opening) -> bool:
    return not way.is_door and _in_sight(guard, survey, eye, way.inside)
