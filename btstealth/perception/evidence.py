"""Signs that something is wrong: a body, a door that should be shut, or whatever the game adds."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from msgspec import Struct

from btstealth.actors.bodies import GUARD, Bodies, Table, is_up
from btstealth.geometry import Point, length
from btstealth.level import Cell, Door, Level, kernel
from btstealth.level.tiles import Floats
from btstealth.perception.sight import MARGIN, any_near
from btstealth.perception.stimuli import Stimulus
from btstealth.perception.visibility import CONCEALED, Optics, Visibility, exposed, look
from btstealth.state import Saved, Shown, Stateful

BODY, OPEN_DOOR, EMPTY_POST = "a body", "an open door", "an empty post"


class Evidence(Struct):
    """Something suspicious for a hunter to find, such as a body or an open door."""

    what: str
    at: Point
    # The knocked-out guard, for a body; the sentry, for an empty post.
    victim: str | None = None
    # The row of the guard who is seeing to it.
    claimed_by: int | None = None


class EvidenceView(Stimulus, kw_only=True):
    """A view of evidence. A body comes first, and then the nearest."""

    evidence: Evidence
    is_concealed: bool


@kernel
def onlookers(bodies: Table, optics: Optics, xs: Floats, ys: Floats) -> list[tuple[int, int, int, float]]:
    """For each spot in a guard's view: that guard's row, the spot's index, the outcome and the distance."""
    found = []
    for row in range(len(bodies)):
        eye = bodies[row]
        eye_x, eye_y, limit = eye.x, eye.y, max(eye.view_range, eye.near_range) + MARGIN
        if eye.kind != GUARD or not is_up(eye) or not any_near(xs, ys, len(xs), eye_x, eye_y, limit):
            continue
        for index in range(len(xs) - 1, -1, -1):
            if max(abs(xs[index] - eye_x), abs(ys[index] - eye_y)) <= limit:
                x, y = exposed(optics[1], xs[index], ys[index], eye_x, eye_y)
                outcome = look(eye, optics, x, y, eye.facing)[0]
                if outcome >= CONCEALED:
                    found.append((row, index, outcome, length(x - eye_x, y - eye_y)))
    return found


@lru_cache(4)  # evidence seldom changes from one tick to the next
def _columns(spots: tuple[Point, ...]) -> tuple[Floats, ...]:
    return tuple(np.array(spots, np.float64).T.copy())


class Scene(Stateful):
    """The evidence that nobody has dealt with yet, as a sense."""

    evidence: Shown[list[Evidence]]
    # The doors that were open at the start, or that a guard has left open.
    meant_open: Saved[dict[Cell, None]]
    door_version: Saved[int]

    def __init__(
        self, level: Level, bodies: Bodies, visibility: Visibility, is_attending: Callable[[int, Point], bool]
    ) -> None:
        self._level, self._bodies, self._visibility = level, bodies, visibility
        self._is_attending = is_attending
        self.evidence = []
        self.meant_open = dict.fromkeys(sorted(level.open_doors))
        self.door_version = level.door_version

    def discard(self, is_gone: Callable[[Evidence], bool]) -> None:
        self.evidence = [each for each in self.evidence if not is_gone(each)]

    def move_body(self, victim: str, to: Point) -> None:
        for evidence in self.evidence:
            if evidence.victim == victim and evidence.what == BODY:
                evidence.at = to

    def note_door_used(self, door: Cell) -> None:
        """A guard has opened or shut a door, which is therefore as it should be."""
        if door in self._level.open_doors:
            self.meant_open[door] = None
        else:
            self.meant_open.pop(door, None)

    def open_as_meant(self, door: Cell) -> None:
        """Open a door for a guard. That makes no evidence, so it calls for no review of the others."""
        is_reviewed = self.door_version == self._level.door_version
        self._level.set_door(door, Door.OPEN)
        self.meant_open[door] = None
        if is_reviewed:
            self.door_version = self._level.door_version

    def sense(self) -> Iterator[tuple[int, Stimulus]]:
        if self.door_version != self._level.door_version:
            self._review_doors()
        for evidence in self.evidence:
            # A claim lapses when its guard is called away.
            if evidence.claimed_by is not None and not self._is_attending(evidence.claimed_by, evidence.at):
                evidence.claimed_by = None
        if not (unclaimed := [each for each in self.evidence if each.claimed_by is None]):
            return
        xs, ys = _columns(tuple([evidence.at for evidence in unclaimed]))
        for row, index, outcome, distance in onlookers(self._bodies.table, self._visibility.optics(), xs, ys):
            it, hidden = unclaimed[index], outcome == CONCEALED
            strength, priority = 1 / (1 + distance), it.what == BODY
            yield (
                row,
                EvidenceView(
                    "evidence", it.at, strength, it.what, priority, evidence=it, is_concealed=hidden
                ),
            )

    def _review_doors(self) -> None:
        open_doors, self.door_version = self._level.open_doors, self._level.door_version
        self.meant_open = {door: None for door in self.meant_open if door in open_doors}
        wrong = open_doors - self.meant_open.keys()
        self.discard(lambda each: each.what == OPEN_DOOR and each.at not in wrong)
        unnoted = wrong.difference(each.at for each in self.evidence if each.what == OPEN_DOOR)
        by_row = sorted(unnoted, key=lambda door: door[::-1])
        self.evidence += [Evidence(OPEN_DOOR, (float(x), float(y))) for x, y in by_row]
