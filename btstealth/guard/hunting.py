"""Keeping a guard's belief up to date with time, its own eyes, fresh clues and the hunters in contact."""

import math

import numpy as np

from btstealth.actors.bodies import Actor
from btstealth.choices import MOST_CANDIDATES, Candidate, Choice
from btstealth.geometry import Point
from btstealth.guard import hiding_places
from btstealth.guard.guard import Guard
from btstealth.level import Cell, Door, Tile, tile_at
from btstealth.level.tiles import CONCEALS, Floats, Ints
from btstealth.perception.belief import choosing, ground, spreading
from btstealth.perception.belief.ground import NOWHERE
from btstealth.perception.belief.spreading import STEP_SECONDS
from btstealth.perception.belief.state import Belief
from btstealth.perception.perceiver import GLIMPSE, STANDING
from btstealth.perception.sighting import Sighting

# Planner work for charting the ground, and for each late step of an old report.
CHARTING_WORK = 1000
CATCH_UP_STEPS = 3
# A belief younger than this is kept though a newer clue lies near its origin.
FRESH_SECONDS = 1.0
# News this fresh and this far off is simply run to, since more will come before the guard gets there.
HOT_SECONDS, HOT_DISTANCE, HOT_REVIEW = 2.0, 12.0, 0.4
# It keeps its route while the news moves by less than this share of the distance left.
SAME_LEAD = 0.3
# On a waypoint graph, a goal is kept while it holds this share of the chance that the best one does.
KEPT_ABOVE = 0.1
# Steps between choosing goals, and between comparing notes with squad-mates.
CHOOSE_EVERY = 5
SHARE_EVERY = 5
# A look that rules out this share of the belief makes a hunter choose again at once.
NEWS = 0.02
# With less than this left, a hunter has been wrong somewhere. It casts about, and every so many steps it
# starts over on all the ground in reach.
EXHAUSTED, START_OVER_EVERY = 1e-4, 50
# Tiles past the target's reach for which a hunter foresees its flight.
FORESIGHT = 12.0
# A hunter leaves a mate's goal to it, unless the mate is this many tiles farther from there.
HEAD_START = 6.0
# How the odds of having gone through a door change when it is seen shut, or open when it should not be.
BEHIND_SHUT_DOOR, BEHIND_OPENED_DOOR = 0.3, 10.0
# The least share of fleeing targets that makes a way worth cutting off.
WORTH_COVERING = 0.08


def keep_up(guard: Guard, target: str) -> Belief | None:
    """The guard's belief about a target, moved on to the present. None until there is one."""
    memory = guard.memory
    sighting, clue = memory.targets.get(target), memory.clue
    if sighting is None:
        return None
    belief, now = memory.belief if memory.belief and memory.belief.target == target else None, guard.now
    if belief is not None and now < belief.thinks_at:
        return belief
    latest = clue if clue is not None and clue.time > sighting.time else sighting
    if belief is None or (latest.time > belief.time and now - belief.time >= FRESH_SECONDS):
        is_hot = latest is sighting and now - sighting.time < HOT_SECONDS and not sighting.is_barred(now)
        if belief and is_hot and guard.distance_to(sighting.pos) >= HOT_DISTANCE:
            _follow_lead(guard, belief, sighting.pos)
            return belief
        # Anyone who has been spotted may run, however slowly they were going.
        speed = max(sighting.speed, guard.profile.run_speed)
        heading = sighting.heading if latest is sighting and sighting.speed else None
        memory.belief = belief = _begin(guard, target, latest.pos, latest.time, speed, heading) or belief
    if belief is not None and belief.lead is None:
        if not belief.is_reached:
            _note_approach(guard, belief, sighting)
        # Hunters alarmed together take their steps on different ticks.
        phase = guard.locomotion.row % 6 / 6 - 1e-6
        due = math.floor((now - belief.time) / STEP_SECONDS - phase)
        for _ in range(min(due - belief.steps, CATCH_UP_STEPS)):
            _step(guard, belief, is_current=belief.steps + 1 == due)
        belief.thinks_at = belief.time + (belief.steps + 1 + phase) * STEP_SECONDS
    return belief


def until_next_thought(guard: Guard, *fields: object) -> float:
    """Seconds for which the guard's belief stays as it is."""
    belief = guard.memory.belief
    return 0.0 if belief is None else belief.thinks_at - guard.clock.now


def choose_goal(guard: Guard, belief: Belief) -> Point | None:
    """Where the guard expects to find the most per second, leaving its mates' goals to them."""
    if belief.lead is not None:
        return belief.lead
    if belief.steps - belief.chosen_at >= CHOOSE_EVERY or belief.chosen_at < 0:
        tiles, costs, ways, _, passes, per_parent, *_ = belief.ground
        count = belief.nodes_within(belief.reach(belief.steps) + FORESIGHT)
        claims, reached = _claims(guard, belief), _walk_out(guard, belief, count)
        chances = choosing.forecast(belief.mass, costs, ways, passes, per_parent, count)
        if passed_over := hiding_places.passed_over(guard, belief):
            chances[passed_over] = 0
        if (left := float(chances[:count].sum())) < EXHAUSTED:
            chances[:] = 0
        # A score is in hundredths of what is left of the belief, for each tile walked.
        scale = 100 / (left or 1)
        taken = np.array(list(claims.values()), np.float64).reshape(-1, 2)
        rates = choosing.rates_of_return(chances, tiles, ways, *reached, taken, belief.goal)
        best = choosing.best_apart(rates, tiles, MOST_CANDIDATES)
        candidates = [_candidate(belief, node, rate * scale, reached[2], claims) for node, rate in best]
        guard.choice = Choice("where to look next", guard.now, tuple(candidates))
        # On a waypoint graph the ground lacks some of the guard's ways, so going by rates would dither.
        is_kept = guard.level.uses_waypoints and belief.goal != NOWHERE
        if not (is_kept and chances[belief.goal] > (KEPT_ABOVE * chances[best[0][0]] if best else 0)):
            belief.goal = best[0][0] if best else NOWHERE
        belief.chosen_at = belief.steps
    return None if belief.goal == NOWHERE else belief.spot(belief.goal)


def find_exit(guard: Guard, belief: Belief) -> tuple[Point, float] | None:
    """A spot on the target's likely way that the guard can reach first, and when the target would pass it.

    A choke point, a narrow tile through which much of the graph is reached, beats open floor.
    """
    tiles, costs, ways, _, passes, *_ = belief.ground
    count = int(np.flatnonzero(passes >= WORTH_COVERING).max(initial=0)) + 1
    tiles, costs, ways, passes = tiles[:count], costs[:count], ways[:count], passes[:count]
    distance = _walk_out(guard, belief, belief.nodes_within(costs[-1] + FORESIGHT))[2][:count]
    passes_at = belief.time + costs / belief.speed
    worth = passes * (guard.now + distance / guard.profile.run_speed <= passes_at)
    claims = _claims(guard, belief)
    for x, y in claims.values():
        worth[np.hypot(tiles[:, 0] - x, tiles[:, 1] - y) < choosing.MATES_GROUND / 2] = 0
    is_narrow = (ways != NOWHERE).sum(1) <= 3
    scores = worth * (worth >= WORTH_COVERING) * (1 + 2 * is_narrow)
    if not (best := choosing.best_apart(scores, tiles, MOST_CANDIDATES)):
        return None
    candidates = [
        Candidate(
            belief.spot(it),
            round(score, 2),
            f"{worth[it]:.0%} flee this way" + ", a choke point" * bool(is_narrow[it]),
        )
        for it, score in best
    ]
    candidates += [Candidate(spot, 0, claimed_by=name) for name, spot in claims.items()]
    guard.choice = Choice("where to cut the target off", guard.now, tuple(candidates[:MOST_CANDIDATES]))
    node = best[0][0]
    belief.goal = node
    return belief.spot(node), float(passes_at[node])


def covers(belief: Belief, tile: Cell) -> bool:
    """Whether the target could get to a tile, as far as the belief goes."""
    return ground.node_at(belief.ground.tiles, *tile) != NOWHERE


def write_off(belief: Belief, tile: Cell, within: float = 0) -> None:
    """Drop the mass round a tile that has been opened, or that cannot be got at."""
    tiles = belief.ground.tiles
    belief.mass[:, np.hypot(tiles[:, 0] - tile[0], tiles[:, 1] - tile[1]) <= within] = 0
    belief.goal, belief.chosen_at = NOWHERE, -1


def note_opened(guard: Guard, tile: Cell) -> None:
    """The guard is opening a hiding place, which its mates in contact then leave alone too."""
    if (mine := guard.memory.belief) is not None:
        for belief in (mine, *(it for _, it in _mates(guard, mine))):
            belief.opened = belief.opened | {it: guard.now for it, at in belief.hiding_places if at == tile}


def _follow_lead(guard: Guard, belief: Belief, spot: Point) -> None:
    if belief.lead is None or math.dist(belief.lead, spot) > SAME_LEAD * guard.distance_to(belief.lead):
        belief.lead, belief.goal = spot, NOWHERE
        guard.choice = Choice("where to look next", guard.now, (Candidate(spot, 1, "just reported"),))
    belief.thinks_at = guard.now + HOT_REVIEW - 1e-6


def _note_approach(guard: Guard, belief: Belief, sighting: Sighting) -> None:
    """The time allowed for a hunt does not run while the guard is making its way to the ground."""
    belief.is_reached = covers(belief, guard.tile)
    if belief.is_reached or belief.barred or not guard.locomotion.travelling:
        return
    if (route := guard.locomotion.course.points) and covers(belief, tile_at(route[-1])):
        sighting.hold_age(guard.now, 0)


def _walk_out(guard: Guard, belief: Belief, count: int) -> tuple[Ints, Ints, Floats]:
    """The guard's way to each node, stopping where it has since been blocked."""
    tiles, costs, ways, *_ = belief.ground
    for x, y in (*guard.memory.locked_doors, *belief.barred):
        if (node := ground.node_at(tiles, x, y)) != NOWHERE:
            ways = np.where(ways == node, np.int32(NOWHERE), ways)
    return choosing.walk_out(tiles, costs, ways, count, *guard.position)


def _begin(
    guard: Guard, target: str, origin: Point, time: float, speed: float, heading: float | None
) -> Belief | None:
    if not guard.locomotion.queue.afford(CHARTING_WORK):
        return None
    patch = guard.perception.charts.round(origin, heading, tuple(guard.memory.locked_doors))
    belief = Belief.over(patch, target, origin, time, speed)
    kinds = guard.level.tiles[patch.tiles[:, 1], patch.tiles[:, 0]]
    doors = np.flatnonzero(kinds == Tile.DOOR.value)
    columns = doors.tolist(), map(tuple, patch.tiles[doors].tolist()), patch.costs[doors].tolist()
    belief.unread_doors = list(zip(*columns, strict=True))
    hiding_places.think_of(guard, belief, np.flatnonzero(CONCEALS[kinds]).tolist())
    return belief


def _step(guard: Guard, belief: Belief, is_current: bool) -> None:
    tiles, costs, ways, stops, passes, per_parent, *_ = belief.ground
    stride, count = belief.speed * STEP_SECONDS, belief.nodes_within(belief.reach(belief.steps))
    hops = math.ceil(min(stride, 8) - 1e-9)
    for hop in range(1, hops + 1):
        before, count = count, belief.nodes_within(belief.reach(belief.steps + hop / hops))
        spreading.spread(belief.mass, costs, ways, stops, passes, per_parent, stride / hops, before, count)
    belief.steps += 1
    if belief.steps % START_OVER_EVERY == 0 and belief.mass.sum() < EXHAUSTED:
        belief.mass[spreading.HIDING, :count] = 100 * EXHAUSTED * stops[:count]
    if left_out := hiding_places.left_out(guard, belief):
        belief.mass[:, left_out] = 0
        if belief.goal in left_out:
            belief.chosen_at = -1
    if not is_current:
        return
    profile, reach, belief.look = guard.profile, belief.reach(belief.steps), None
    sight = max(profile.view_range, profile.near_range)
    if belief.links or guard.distance_to(belief.origin) <= reach + sight + 2:
        legs, optics = guard.locomotion, guard.perception.visibility.optics()
        keenness = STEP_SECONDS / max(
            profile.notice_time * GLIMPSE / STANDING / guard.perceiver.alertness(), 1e-9
        )
        gone, look = spreading.rule_out(
            belief.mass, tiles[:count], legs.bodies.table, legs.row, optics, keenness
        )
        belief.look = None if math.isnan(look) else look
        if gone > NEWS:
            belief.chosen_at = -1
        _read_doors(guard, belief, stride * belief.steps)
    if (belief.steps + guard.locomotion.row // 6) % SHARE_EVERY == 0:
        for _, other in _mates(guard, belief):
            _share(belief, other)


def _read_doors(guard: Guard, belief: Belief, reach: float) -> None:
    """A door in view that the target has had time to pass says something about whether it did."""
    level, here, view_range = guard.level, guard.position, guard.profile.view_range
    for unread in belief.unread_doors:
        node, door, cost = unread
        if cost + 2 > reach:
            break
        if math.dist(here, door) > view_range:
            continue
        # The floor at the near foot of the door, since a shut one hides its own middle.
        x, y = door
        feet = (x + math.copysign(0.7, here[0] - x), y), (x, y + math.copysign(0.7, here[1] - y))
        if any(map(guard.clarity, feet)):
            belief.unread_doors = [other for other in belief.unread_doors if other is not unread]
            belief.chosen_at = -1
            _, costs, ways, *_ = belief.ground
            if level.doors.get(door, Door.OPEN) != Door.OPEN:
                spreading.weigh_beyond(belief.mass, costs, ways, node % len(costs), BEHIND_SHUT_DOOR)
            elif door not in guard.perception.scene.meant_open:
                spreading.weigh_beyond(belief.mass, costs, ways, node % len(costs), BEHIND_OPENED_DOOR)


def _share(belief: Belief, other: Belief) -> None:
    """What either hunter has ruled out stays ruled out. The second to take a step does this for both."""
    if (other.time, other.steps) == (belief.time, belief.steps) and other.tile_bytes == belief.tile_bytes:
        shared = np.minimum(belief.mass, other.mass)
        for mine, theirs in ((belief, other), (other, belief)):
            # A hiding place that one has not thought of is not ruled out.
            kept = mine.mass[:, theirs.overlooked]
            mine.mass[:] = shared
            mine.mass[:, theirs.overlooked] = kept
            mine.opened = theirs.opened | mine.opened


def _mates(guard: Guard, belief: Belief) -> list[tuple[Actor, Belief]]:
    mates = guard.perception.squads.mates_in_contact(guard.perceiver, belief.target)
    return [(mate.actor, mate.memory.belief) for mate in mates if mate.memory.belief is not None]


def _claims(guard: Guard, belief: Belief) -> dict[str, Point]:
    """The goals that the guard leaves to its mates. A mate's word does not turn it from ground at hand."""
    goals = [(mate, it.spot(it.goal)) for mate, it in _mates(guard, belief) if it.goal != NOWHERE]
    here = guard.position
    return {
        mate.name: at for mate, at in goals if math.dist(mate.where, at) < math.dist(here, at) + HEAD_START
    }


def _candidate(
    belief: Belief, node: int, score: float, distance: Floats, claims: dict[str, Point]
) -> Candidate:
    spot = belief.spot(node)
    note = f"{distance[node]:.0f} to walk" + ", favoured as its present goal" * (node == belief.goal)
    mate = next((name for name, at in claims.items() if math.dist(at, spot) < choosing.MATES_GROUND), "")
    return Candidate(spot, round(score, 2), note, mate)
