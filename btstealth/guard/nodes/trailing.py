"""Leaves that follow a lost target's trail."""

from btstealth.events import BranchTaken, CorridorChecked, DoorChecked
from btstealth.geometry import Point, ahead, bearing, compass, turn_between
from btstealth.guard import trail
from btstealth.guard.guard import Guard
from btstealth.level import tile_at
from btstealth.level.openings import Opening
from btstealth.perception.memory import Trail
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Leaf, Seconds, Status, action, condition

# A spot on the trail where a colleague stands counts as reached from this near.
NEAR_ENOUGH = 1.5
# How far a guard leans towards a door to see round its frame.
LEAN = 0.45


def _run_to(guard: Guard, spot: Point) -> Status:
    status, result = guard.locomotion.move_to(spot, run=True), guard.locomotion.result
    if status is RUNNING:
        # Done a step early, so that the guard runs on without a hitch while its tree picks what is next.
        near_enough = min(guard.profile.run_speed * guard.clock.dt, LEAN)
    else:
        near_enough = NEAR_ENOUGH if result is not None and result.by_people else 0
    return SUCCESS if guard.distance_to(spot) <= near_enough else status


def _keep_running(guard: Guard, known: Trail) -> None:
    """Head for what is next in this same tick, though its own leaf starts only in the next."""
    spot = (
        known.to_check[0].mouth if known.to_check else known.branch.first if known.branch else known.next_stop
    )
    if spot is not None:
        guard.locomotion.move_to(spot, run=True)


class GoToLastSeen(Leaf):
    """Run to the tile where a target was last seen, and pick up its trail from there."""

    target: str

    def enter(self, guard: Guard) -> None:
        guard.memory.trail = None
        self.approach = [guard.position]

    def step(self, guard: Guard) -> Status:
        sighting = guard.memory.targets.get(self.target)
        if sighting is None:
            return FAILURE
        if guard.distance_to(self.approach[-1]) >= 1:
            self.approach = [*self.approach[-trail.STOPS_KEPT :], guard.position]
        status = _run_to(guard, tile_at(sighting.pos))
        if status is RUNNING:
            # However long the way round, half of the chase is left for the trail.
            sighting.hold_age(guard.now, guard.profile.chase_time / 2)
        elif status is SUCCESS:
            trail.begin(guard, sighting, self.approach)
        return status


@action
def follow_heading(guard: Guard) -> Status:
    """Run on the way the target was going, round bends, as far as the next junction. Fails at a dead end."""
    known = guard.memory.trail
    if known is None or known.next_stop is None:
        return FAILURE
    status = _run_to(guard, known.next_stop)
    if status is SUCCESS:
        trail.take_stock(guard)
        _keep_running(guard, known)
    return status


@condition
def at_dead_end(guard: Guard) -> bool:
    """Whether the trail has reached a dead end."""
    known = guard.memory.trail
    return known is not None and not (known.next_stop or known.branch or known.to_check)


@condition
def at_fork(guard: Guard) -> bool:
    """Whether the trail splits here."""
    known = guard.memory.trail
    return known is not None and known.branch is not None


class TakeHiddenBranch(Leaf):
    """At a fork, enter the branch that was out of sight from the previous waypoint."""

    def enter(self, guard: Guard) -> None:
        known = guard.memory.trail
        if known is not None and (branch := known.branch):
            way = compass(bearing(branch.mouth, branch.inside))
            reason = f"takes the way {way} at {branch.mouth}, which was out of sight"
            guard.emit(BranchTaken, reason, at=branch.first)

    def step(self, guard: Guard) -> Status:
        known = guard.memory.trail
        if known is None or (branch := known.branch) is None:
            return FAILURE
        status = _run_to(guard, branch.first)
        if status is SUCCESS:
            trail.enter_branch(guard, branch)
            _keep_running(guard, known)
        return status


def _next_to_check(guard: Guard) -> Opening | None:
    known = guard.memory.trail
    return known.to_check[0] if known is not None and known.to_check else None


@condition
def passing_door(guard: Guard) -> bool:
    """Whether the trail is passing a door that has not been checked."""
    way = _next_to_check(guard)
    return way is not None and way.is_door


@condition
def passing_corridor(guard: Guard) -> bool:
    """Whether the trail is passing a side corridor that has not been checked."""
    way = _next_to_check(guard)
    return way is not None and not way.is_door


class _Peek(Leaf):
    """Go to an opening's mouth, turn to it, and look in for a moment."""

    seconds: Seconds = 0.3

    def enter(self, guard: Guard) -> None:
        self.turned_at: float | None = None
        self.lag = guard.locomotion.take_lag()

    def step(self, guard: Guard) -> Status:
        known, way = guard.memory.trail, _next_to_check(guard)
        if known is None or way is None:
            return FAILURE
        status = self._approach(guard, way) if self.turned_at is None else self._look_in(guard, way)
        if status is RUNNING:
            return RUNNING
        # One that cannot be got at is passed over: the chase presses on.
        del known.to_check[0]
        if way.is_door:
            known.doors_checked = [*known.doors_checked[-trail.STOPS_KEPT :], way.first]
        return SUCCESS

    def _approach(self, guard: Guard, way: Opening) -> Status:
        if (status := _run_to(guard, way.mouth)) is not SUCCESS:
            return status
        angle = guard.locomotion.nearest_facing(bearing(guard.position, way.inside))
        guard.face(angle)
        if abs(turn_between(guard.facing, angle)) > 30:
            return RUNNING
        self.turned_at = self.now - min(self.lag, self.seconds / 2)
        return RUNNING if self._begin_looking(guard, way) else FAILURE

    def _look_in(self, guard: Guard, way: Opening) -> Status:
        guard.face(bearing(way.mouth, way.inside))
        if way.is_door:
            guard.locomotion.move_to(ahead(way.mouth, bearing(way.mouth, way.first), LEAN), run=True)
        return SUCCESS if self.now - (self.turned_at or 0) >= self.seconds - 1e-9 else RUNNING

    def _begin_looking(self, guard: Guard, way: Opening) -> bool:
        raise NotImplementedError


class CheckDoor(_Peek):
    """Open the door being passed and look in from the threshold."""

    def _begin_looking(self, guard: Guard, way: Opening) -> bool:
        opened = guard.distance_to(way.first) <= NEAR_ENOUGH and guard.doors.open(way.first)
        reason = f"{'looks through' if opened else 'tries'} the door at {way.first}"
        guard.emit(DoorChecked, reason, at=way.first)
        return opened


class CheckCorridor(_Peek):
    """Look down the side corridor being passed, from its mouth."""

    def _begin_looking(self, guard: Guard, way: Opening) -> bool:
        direction = compass(bearing(way.mouth, way.inside))
        guard.emit(CorridorChecked, f"looks {direction} down the side way at {way.mouth}", at=way.first)
        return True
