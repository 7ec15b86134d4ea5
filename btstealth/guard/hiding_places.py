"""Which hiding places a hunter opens, and when. It tries more of them once it has been tricked."""

import math

from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.level import Cell, tile_at
from btstealth.perception.belief.state import Belief
from btstealth.perception.memory import Lesson
from btstealth.tree import Random

# With fewer hiding places about than this, each stands out more, up to this many times as much.
MANY, MOST_OBVIOUS = 6, 3.0
# Each lesson leaves this share of the chance of overlooking a place. It lasts for this many seconds.
STILL_OVERLOOKED, LESSON_SECONDS = 0.6, 900.0
MOST_LESSONS = 6
# Seconds that a hunter who would overlook every place spends on open ground first.
OPEN_GROUND_FIRST = 9.0
# Seconds for which a place that was opened is taken to be empty.
EMPTY_FOR = 45.0
# How many a route avoids, out to this many tiles past its goal.
MOST_AVOIDED, ROUND_ABOUT = 64, 8.0


def think_of(guard: Guard, belief: Belief, nodes: list[int]) -> None:
    """Sort the hiding places at these nodes into those that the guard will open, and the rest."""
    lessons = [it for it in guard.memory.lessons if guard.now - it.time < LESSON_SECONDS]
    obviousness = min(max(MANY / max(len(nodes), 1), 1), MOST_OBVIOUS)
    overlooks = max(1 - guard.profile.preset.thoroughness * obviousness, 0) * STILL_OVERLOOKED ** len(lessons)
    seen_at, used = guard.memory[belief.target].time, {it.found_in for it in lessons}
    belief.opens_from = seen_at + OPEN_GROUND_FIRST * overlooks
    for node in nodes:
        tile = tile_at(belief.spot(node))
        # Drawn once for each sighting, not for each guard or clue, or numbers alone would find every place.
        if tile in used or Random(guard.seed, f"{tile} {seen_at:.0f}").random() < 1 - overlooks:
            belief.hiding_places.append((node, tile))
        else:
            belief.overlooked.append(node)


def left_out(guard: Guard, belief: Belief) -> list[int]:
    """The nodes of the hiding places that the guard takes to be empty: overlooked, or lately opened."""
    if not belief.opened:
        return belief.overlooked
    belief.opened = {node: time for node, time in belief.opened.items() if guard.now - time < EMPTY_FOR}
    return [*belief.overlooked, *belief.opened]


def passed_over(guard: Guard, belief: Belief) -> list[int]:
    """Those, and the ones that it means to open, but not yet."""
    put_off = belief.hiding_places if guard.now < belief.opens_from else ()
    return [*belief.overlooked, *belief.opened, *(node for node, _ in put_off)]


def in_the_way(guard: Guard, belief: Belief, goal: Point) -> list[Cell]:
    """The hiding places to walk round on the way to a goal, since to walk through one is to search it."""
    here, reach = guard.position, guard.distance_to(goal) + ROUND_ABOUT
    tiles = belief.ground.tiles[passed_over(guard, belief)].tolist()
    return [(x, y) for x, y in tiles if 1 < math.dist(here, (x, y)) <= reach][:MOST_AVOIDED]


def to_open(guard: Guard, belief: Belief) -> list[tuple[int, Cell]]:
    """The hiding places that the guard would open now. None while it runs to newer news."""
    if guard.now < belief.opens_from or belief.lead is not None:
        return []
    return [it for it in belief.hiding_places if it[0] not in belief.opened]


def at_hand(guard: Guard, belief: Belief, reach: float) -> Point | None:
    """A hiding place within reach that is likelier than the average tile to hold the target."""
    here = guard.position
    for node, tile in to_open(guard, belief):
        in_reach = math.dist(here, tile) <= reach and guard.level.line_of_sight(here, tile)
        if in_reach and (node == belief.goal or belief.mass[:, node].sum() > belief.mass.mean() * 3):
            return belief.spot(node)
    return None


def learn(guard: Guard, belief: Belief, gave_up: bool) -> None:
    """As a hunt ends: note a target that was found in a hiding place, or that got away among them."""
    memory, sighting = guard.memory, guard.memory.targets.get(belief.target)
    if sighting is None:
        return
    places = {tile_at(belief.spot(node)) for node in belief.overlooked} | {
        it for _, it in belief.hiding_places
    }
    found_in = tile if (tile := tile_at(sighting.pos)) in places and sighting.time > belief.time else None
    if found_in or (gave_up and not sighting.caught and belief.overlooked):
        memory.lessons = (*memory.lessons[1 - MOST_LESSONS :], Lesson(guard.now, found_in))
