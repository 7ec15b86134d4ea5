"""Leaves that find, follow, talk to and revive anyone who is not a target, by sight alone."""

from btstealth.geometry import bearing, label
from btstealth.guard.guard import Guard
from btstealth.guard.nodes.moving import ARMS_LENGTH
from btstealth.perception.stimuli import Stimulus
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Status, action

# Tiles: how far a speaking voice carries, and how far a follower lets its leader get before it sets off.
SPEAKING_RANGE = 3.0
SLACK = 0.8


class SeesColleague(Leaf):
    """Whether the guard sees someone who is not a target. Writes the nearest one's name to `into`.

    `who` and `faction` filter them. With `down`, it looks only for someone who is knocked out; without, only
    for someone who is not.
    """

    into: Key
    who: str | None = None
    faction: str | None = None
    down: bool = False

    def step(self, guard: Guard) -> Status:
        for actor in guard.perceiver.look_round():
            is_meant = self.who in (None, actor.name) and self.faction in (None, actor.faction)
            is_as_wanted = not actor.body.caught and bool(actor.body.knocked_out) == self.down
            if is_meant and is_as_wanted and guard.perceiver.locate(actor.name):
                guard.because(f"saw {actor.name} at {label(actor.where)}")
                self.write(self.into, actor.name)
                return SUCCESS
        return FAILURE


class FindColleague(Leaf):
    """Write to `into` where a colleague is, or was last seen. Fails if the guard has never seen it."""

    who: str
    into: Key

    def step(self, guard: Guard) -> Status:
        guard.perceiver.locate(self.who)
        if (spot := guard.memory.colleagues.get(self.who)) is None:
            return FAILURE
        self.write(self.into, spot)
        return SUCCESS


class Follow(Leaf):
    """Keep within `distance` of a colleague, running to catch up. With `until_near`, succeed when near.

    Out of view, it goes to where the colleague was last seen, and fails if nobody is there. If it cannot get
    there, it forgets the spot.
    """

    who: str
    distance: float = 1.5
    run: bool = False
    until_near: bool = False

    def enter(self, guard: Guard) -> None:
        self.is_near = self.is_behind = False

    def step(self, guard: Guard) -> Status:
        in_view, spot = guard.perceiver.locate(self.who), guard.memory.colleagues.get(self.who)
        if spot is None:
            return FAILURE
        guard.locomotion.followed = guard.locomotion.clock.tick
        gap = guard.distance_to(spot) - self.distance
        self.is_near = in_view and gap <= SLACK * self.is_near
        self.is_behind = gap > (SLACK if self.is_behind else 3 * SLACK)
        if in_view and spot != guard.position:
            guard.locomotion.face(bearing(guard.position, spot))
        if self.is_near:
            return SUCCESS if self.until_near else RUNNING
        status = guard.locomotion.move_to(spot, self.run or self.is_behind or not in_view)
        if status is FAILURE and not in_view:
            del guard.memory.colleagues[self.who]  # or it would try that spot for ever, and never give up
        return RUNNING if status is RUNNING else FAILURE


def _can_speak_to(guard: Guard, who: str) -> bool:
    """Turns to whoever is in view and near enough."""
    if (
        not guard.perceiver.locate(who)
        or guard.distance_to(spot := guard.memory.colleagues[who]) > SPEAKING_RANGE
    ):
        return False
    guard.face(bearing(guard.position, spot))
    return True


@action
def talk_to(guard: Guard, who: str, text: str) -> Status:
    """Say something to a colleague in view within three tiles, who perceives a stimulus of kind `talk`."""
    if not _can_speak_to(guard, who):
        return FAILURE
    guard.say(text)
    guard.perception.post(who, Stimulus("talk", guard.position, what=f'{guard.name} saying "{text}"'))
    return SUCCESS


@action
def tell(guard: Guard, who: str, target: str) -> Status:
    """Pass the last sighting of a target to a colleague of any squad, in view and within three tiles."""
    can_tell = _can_speak_to(guard, who)
    return SUCCESS if can_tell and guard.perception.squads.tell(guard.perceiver, who, target) else FAILURE


@action
def revive(guard: Guard, who: str) -> Status:
    """Wake a knocked-out colleague within arm's length. Fails if it is not `revivable`."""
    at_hand = guard.perceiver.locate(who) and guard.distance_to(guard.memory.colleagues[who]) <= ARMS_LENGTH
    return SUCCESS if at_hand and guard.contact.revive(who, guard.emit) else FAILURE
