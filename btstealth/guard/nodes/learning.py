"""Leaves that learn from noises: which are harmless, and which are meant to draw the guard off."""

import math

import numpy as np
from msgspec.structs import replace

from btstealth.choices import MOST_CANDIDATES, Candidate, Choice
from btstealth.geometry import Point, label
from btstealth.guard.guard import Guard
from btstealth.level.tiles import COVER
from btstealth.perception.hearing import Audible, Noise
from btstealth.perception.memory import Landing, NoiseSource
from btstealth.tree import FAILURE, SUCCESS, Count, Key, Leaf, Seconds, Status, action

# A noise is the same as another of its name within this many tiles, unless it is this many times as loud.
SAME_PLACE, LOUDER = 1.0, 1.5
MOST_SOURCES, FORGET_SOURCE_AFTER = 16, 600.0
# A noise from the same place is a lone one again after this many seconds of quiet.
QUIET_SECONDS = 2.5
MOST_LANDINGS = 8
# Tiles: how far a thing is thrown, and how far apart two places to look for its thrower are.
SHORTEST_THROW, LONGEST_THROW, APART = 3.0, 12.0, 4.0
# How many plain tiles, and how many with cover, are tried as a thrower's place.
MOST_TRIED = 100


def _noise_heard(guard: Guard) -> Noise | None:
    """This tick's noise. Footsteps teach nothing, since someone is making them."""
    heard = guard.perceiver.stimulus("noise", Audible)
    return None if heard is None or heard.noise.repeats else heard.noise


def _source_of(guard: Guard, noise: Noise) -> NoiseSource | None:
    for source in guard.memory.noise_sources:
        is_alike = source.what == noise.what and noise.radius <= LOUDER * source.radius
        is_recent = guard.now - source.last_heard < FORGET_SOURCE_AFTER
        if is_alike and is_recent and math.dist(source.at, noise.at) <= SAME_PLACE:
            return source
    return None


def _revise(guard: Guard, old: NoiseSource | None, new: NoiseSource) -> None:
    kept = [it for it in guard.memory.noise_sources if it is not old]
    guard.memory.noise_sources = (*kept[1 - MOST_SOURCES :], new)


def _proved_nothing(guard: Guard, source: NoiseSource) -> bool:
    """Whether the guard has been to look, is done with that, and has seen nobody there since."""
    errand, since = guard.orders.top.errand, source.looked_into
    if since is None or (errand is not None and math.dist(errand, source.at) <= SAME_PLACE):
        return False
    seen = guard.memory.targets.values()
    return not any(it.time >= since and math.dist(it.pos, source.at) <= APART for it in seen)


@action
def dismiss_noise(guard: Guard, after: Count = 5) -> Status:
    """Count this tick's noise, and succeed if the guard should ignore it.

    A noise is ignored once it has come `after` times from one place, if the guard has looked there and found
    nobody, or is hunting. Squad-mates farther away then ignore it too. Put it before `hears_noise`.
    """
    if (noise := _noise_heard(guard)) is None:
        return FAILURE
    memory, now, known = guard.memory, guard.now, _source_of(guard, noise)
    source = NoiseSource(noise.at, noise.what, noise.radius, now)
    source = source if known is None else replace(known, last_heard=now, times=known.times + 1)
    _revise(guard, known, source)
    if source.times < after:
        if known is None or now - known.last_heard >= QUIET_SECONDS:
            memory.landings = (*memory.landings[1 - MOST_LANDINGS :], Landing(noise.at, now, guard.position))
        return FAILURE
    memory.landings = tuple(it for it in memory.landings if math.dist(it.at, source.at) > SAME_PLACE)
    if _proved_nothing(guard, source):
        noise.taken_by = noise.taken_by or guard.name
        return SUCCESS
    return SUCCESS if guard.locomotion.body.hunting else FAILURE


@action
def note_looking_into_noise(guard: Guard) -> Status:
    """Remember that the guard is going to investigate this tick's noise, for `dismiss_noise`."""
    noise = _noise_heard(guard)
    if noise is not None and (source := _source_of(guard, noise)) is not None:
        _revise(guard, source, replace(source, looked_into=guard.now))
    return SUCCESS


class SuspectsThrower(Leaf):
    """Whether `dismiss_noise` has counted `after` isolated noises in `seconds`, the last in this tick.

    Writes to `into` up to three places that they could have been thrown from, likeliest first.
    """

    into: Key
    after: Count = 4
    seconds: Seconds = 300

    def step(self, guard: Guard) -> Status:
        landings = [it for it in guard.memory.landings if guard.now - it.time <= self.seconds]
        if len(landings) < min(self.after, MOST_LANDINGS) or landings[-1].time < guard.now:
            return FAILURE
        if not (places := _throwing_places(guard, landings[-4:])):
            return FAILURE
        guard.choice = Choice("where it was thrown from", guard.now, tuple(places))
        guard.because(f"heard one noise too many, at {label(landings[-1].at)}")
        self.write(self.into, [it.at for it in places[:3]])
        return SUCCESS


def _throwing_places(guard: Guard, landings: list[Landing]) -> list[Candidate]:
    """Places that overlook the landings, above all the latest, and that were hidden from the guard."""
    level, view_range = guard.level, guard.profile.view_range
    last = level.nearest_walkable(landings[-1].at)
    tiles = level.reachable(last, LONGEST_THROW, list(guard.memory.locked_doors))[0]
    cover = COVER[level.tiles[tiles[:, 1], tiles[:, 0]]]
    groups = np.flatnonzero(cover == 1), np.flatnonzero(cover > 1)
    places = []
    for index in np.concatenate([it[:: len(it) // MOST_TRIED + 1] for it in groups]).tolist():
        x, y = tiles[index].tolist()
        spot: Point = float(x), float(y)
        overlooked, score = 0, 0.0
        for landing in landings:
            throw, weight = math.dist(spot, landing.at), 2 if landing is landings[-1] else 1
            if SHORTEST_THROW <= throw <= LONGEST_THROW and level.line_of_sight(spot, landing.at):
                stood = landing.heard_from
                is_exposed = math.dist(spot, stood) <= view_range and level.line_of_sight(spot, stood)
                overlooked += 1
                score += weight * (0.4 if is_exposed and cover[index] == 1 else 1) - 0.01 * throw
        if overlooked:
            note = f"overlooks {overlooked} of {len(landings)}"
            places.append(Candidate(spot, round(score * float(cover[index]) ** 0.2, 2), note))
    best: list[Candidate] = []
    for place in sorted(places, key=lambda it: -it.score):
        if len(best) < MOST_CANDIDATES and all(math.dist(place.at, it.at) >= APART for it in best):
            best.append(place)
    return best
