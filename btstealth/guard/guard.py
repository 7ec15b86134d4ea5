"""A guard, as the game and the nodes of its trees see it, and the commands that are addressed to one."""

import math
from functools import partial
from typing import Any

import msgspec

from btstealth.actors.profile import Profile
from btstealth.choices import Choice
from btstealth.commands import CharacterCommand, Dispatcher
from btstealth.errors import Fault, InputError, Strict, read_only_fields
from btstealth.events import EventLog, Logged, Said
from btstealth.geometry import Point, as_angle, as_point, turn_between
from btstealth.guard.contact import Contact
from btstealth.guard.orders import UNCONSCIOUS, OrderStack
from btstealth.guard.root import GuardRoot
from btstealth.guard.spec import GuardSpec
from btstealth.level import Cell, Position, tile_at
from btstealth.movement.crowd import Crowd
from btstealth.movement.doors import DoorHandling
from btstealth.movement.locomotion import Locomotion
from btstealth.perception.alarms import AlertLevel
from btstealth.perception.evidence import BODY, Evidence
from btstealth.perception.memory import Memory
from btstealth.perception.perceiver import WARY_SECONDS, Perceiver
from btstealth.perception.perception import Perception
from btstealth.perception.visibility import viewpoint
from btstealth.state import Document, Saved, Shown, Stateful, capture_board, restore_board
from btstealth.tree import Blackboard, Clock, Context, Library, Random, Status
from btstealth.validation import Anywhere, Finite, amount, as_flag, as_text, convert, faults_in, raise_any


class Guard(Strict, Stateful):
    """A character that runs behaviour trees. Make one with `world.add_guard`.

    Nodes receive it as their first argument. Its public members reveal only what it has sensed or been told.
    `orders` is its order stack, and `memory` maps each target's name to its last sighting. Profile values,
    such as `view_range`, can be read as attributes.
    """

    memory: Saved[Memory]
    perceiver: Saved[Perceiver]
    locomotion: Saved[Locomotion]
    orders: Saved[OrderStack]
    # Its latest choice among places, for the debugger.
    choice: Shown[Choice | None] = None
    _settable = ("choice",)

    def __init__(
        self, name: str, spec: GuardSpec, row: int | None, *, seed: int, clock: Clock, library: Library,
        crowd: Crowd, perception: Perception, contact: Contact, events: EventLog, dispatcher: Dispatcher,
    ) -> None:  # fmt: skip
        self.name, self.seed, self.level = name, seed, perception.visibility.level
        self.faction, self.squad = spec.faction, spec.faction if spec.squad is None else spec.squad
        self.clock, self.perception, self.contact, self._dispatcher = clock, perception, contact, dispatcher
        self.emit = emit = partial(events.emit, name)
        self.random = Random(seed, name)
        boards = Blackboard(), perception.squads.board(self.squad)
        self.context = Context(self, name, clock, self.random, *boards, self.log)
        self.memory, wake = Memory(), self.context.wake
        self.doors = DoorHandling(self.memory, perception.scene, perception.visibility, clock, emit)
        brain = library.tree(spec.brain).instantiate(self.context)
        self.locomotion = legs = crowd.add_guard(name, spec.at, row, self.doors, emit, wake)
        legs.body.facing = legs.body.from_facing = legs.body.eye_facing = spec.facing % 360
        if spec.fixed:
            # It takes no steps, so it need not keep to a grid's facings.
            legs.body.fixed, legs.grid = True, None
        self.perceiver = Perceiver(
            legs, self.squad, self.memory, perception.visibility, perception.factions, clock, emit, wake
        )
        perception.add(self.perceiver, spec.senses)
        self.orders = OrderStack(self.context, library, legs, dispatcher, emit)
        self.orders.brain_name = spec.brain
        self.root = GuardRoot(name, brain, self.orders)
        self.fit(spec)
        legs.body.eye_reach = legs.body.reach
        self._sealed = True

    def __repr__(self) -> str:
        return f"<Guard {self.name!r} at {self.position} {self.orders.names}>"

    @property
    def now(self) -> float:
        """The world's game time."""
        return self.clock.now

    @property
    def profile(self) -> GuardSpec:
        """Its tuning values. Change them with `world.tune_guard`."""
        return self._spec

    @property
    def keys(self) -> frozenset[Cell]:
        """The tiles of the doors that it can unlock."""
        return self.doors.keys

    @property
    def blackboard(self) -> dict[str, Any]:
        """The values that this guard's trees share, which they read as `{guard.key}`."""
        return self.context.depend_on(self.context.guard_board)

    @property
    def squad_blackboard(self) -> dict[str, Any]:
        """The values that its squad shares, which trees read as `{squad.key}`."""
        return self.context.depend_on(self.context.squad_board)

    @property
    def position(self) -> Point:
        """Set it to put the guard somewhere, or to report where the game's physics has moved a driven one."""
        body = self.locomotion.body
        return body.x, body.y

    @position.setter
    def position(self, value: Position) -> None:
        self._apply(MoveGuard(self.name, as_point(value, f"the position of {self.name}")))

    @property
    def tile(self) -> Cell:
        """The tile that it stands on."""
        return tile_at(self.position)

    @property
    def facing(self) -> float:
        """Its direction in degrees: 0 is east and 90 is south. It can be set."""
        return self.locomotion.body.facing

    @facing.setter
    def facing(self, angle: float) -> None:
        self._apply(TurnGuard(self.name, as_angle(angle)))

    @property
    def driven(self) -> bool:
        """While true, the guard only states its `intent`, and the game moves it by setting `position`."""
        return bool(self.locomotion.body.driven)

    @driven.setter
    def driven(self, driven: bool) -> None:
        self._apply(DriveGuard(self.name, as_flag(driven, "driven")))

    @property
    def intent(self) -> Point:
        """The velocity, in tiles a second, that the guard wanted in the last tick."""
        body = self.locomotion.body
        return body.intent_x, body.intent_y

    @property
    def knocked_out(self) -> bool:
        """Whether it is out of action after `world.knock_out`."""
        return bool(self.locomotion.body.knocked_out)

    @property
    def caught(self) -> bool:
        """Whether a hostile guard has caught it. It is then out of action until `world.revive`."""
        return bool(self.locomotion.body.caught)

    @property
    def alert_level(self) -> AlertLevel:
        """Its own alert level, from what it knows: "calm", "caution" or "alarm"."""
        return self.memory.alert_level(self.clock.now)

    @property
    def in_view(self) -> list[str]:
        """The names of everyone that it can see, including colleagues."""
        self.locomotion.check_present()
        held = [name for name, view in self.perceiver.views.items() if view.seen]
        return list(dict.fromkeys([*(actor.name for actor in self.perceiver.look_round()), *held]))

    @property
    def sees(self) -> list[str]:
        """The targets in sight that it has recognised."""
        return self.perceiver.sees

    @property
    def active(self) -> str:
        """The path to the node that is running, such as "chase/pursue/move_to"."""
        order = self.orders.top
        path = order.active_path()
        return f"{order.name}/{path}" if path else order.name

    @property
    def route(self) -> list[Point]:
        """The line that it is walking, from where it stands; empty when it is going nowhere."""
        legs = self.locomotion
        return legs.way_ahead() if legs.course.points and (legs.travelling or legs.aside) else []

    def drawn_at(self, blend: float) -> Point:
        """Where to draw the guard, given `world.blend`."""
        return self.locomotion.drawn_at(amount(blend, "blend"))

    def drawn_facing(self, blend: float) -> float:
        """Which way to draw it facing, given `world.blend`."""
        body = self.locomotion.body
        return (body.from_facing + turn_between(body.from_facing, body.facing) * amount(blend, "blend")) % 360

    def cone(self, blend: float = 1, reach: float | None = None) -> list[Point]:
        """The outline of its cone, clipped exactly as it sees; or only of the part within `reach`."""
        reach = self.locomotion.body.reach if reach is None else amount(reach, "reach")
        return self._outline(blend, self._spec.view_angle, reach)

    def circle(self, blend: float = 1) -> list[Point]:
        """The outline of the circle that it sees in every direction."""
        return self._outline(blend, 360, self._spec.near_range)

    def can_see(self, spot: Position) -> bool:
        """Whether a position is in its circle or cone, and not too dark to make out."""
        return self.clarity(spot) > 0

    def clarity(self, spot: Position) -> float:
        """How fast it would notice someone walking there: 1 is `notice_time`, and 0 is never."""
        self.locomotion.check_present()
        return self.perception.visibility.look(self.locomotion, as_point(spot))[1]

    def distance_to(self, spot: Position) -> float:
        """The straight-line distance to a position, in tiles."""
        try:
            return math.dist(self.position, spot)
        except (TypeError, ValueError, OverflowError):
            return math.dist(self.position, as_point(spot))

    def move_to(self, to: Position, run: bool = False) -> Status:
        """For nodes: move towards a position in this tick. Call it in every tick while it is RUNNING."""
        self._intend()
        return self.locomotion.move_to(as_point(to), as_flag(run, "run"))

    def face(self, angle: float) -> None:
        """For nodes: turn towards an angle during this tick."""
        self._intend()
        self.locomotion.face(as_angle(angle))

    def wake(self) -> None:
        """End its sleep, because something that one of the game's own nodes reads has changed."""
        self.context.wake()

    def say(self, text: str) -> None:
        """Emit a `said` event, for the game to show or voice."""
        self._act()
        text = as_text(self.memory.voice or text)
        self.emit(Said, f'says "{text}"', text=text)

    def log(self, message: str) -> None:
        """Write to the decision log, as a `logged` event."""
        self._act()
        self.emit(Logged, as_text(message))

    def because(self, cause: str) -> None:
        """For nodes: the reason to log for any order that is given or ended later in this tick."""
        self.orders.cause = (self.clock.tick, as_text(cause), None)

    def fit(self, spec: GuardSpec) -> None:
        """Take on a spec's profile and keys. Games use `world.tune_guard`, which checks them."""
        self.wake()
        self._spec, self.doors.keys, self.doors.has_hands = spec, frozenset(spec.keys), spec.opens_doors
        self.locomotion.fit(spec)
        self.perceiver.fit(spec)

    def capture(self) -> Document:
        state = {
            "name": self.name,
            "row": self.locomotion.row,
            "spec": self._spec,
            "random": self.random.state,
        }
        state["blackboard"] = capture_board(self.context.guard_board, f"guard {self.name!r}")
        return state | super().capture() | {"brain": self.root.brain.capture()}

    def restore(self, state: Document) -> None:
        self.context.guard_board.update(restore_board(state["blackboard"]))
        self.random.state = int(state["random"])
        self.root.brain.restore(state["brain"])
        super().restore(state)

    def _outline(self, blend: float, angle: float, reach: float) -> list[Point]:
        facing = self.drawn_facing(blend)
        eye = viewpoint(self.level.barriers, *self.drawn_at(blend), facing)
        return [(x, y) for x, y in self.level.view_polygon(eye, facing, angle, reach).tolist()]

    def _apply(self, command: CharacterCommand) -> None:
        self.locomotion.check_present()
        self.wake()
        self._dispatcher.apply(command, self)

    def _intend(self) -> None:
        """An intent from outside the guard's own trees lasts for a tick, so sleep must not hold it."""
        self._act()
        if not self.root.is_running:
            self.root.was_nudged = True
            self.wake()

    def _act(self) -> None:
        if not self._dispatcher.depth:
            self.locomotion.check_present()
            self._dispatcher.note_break()


read_only_fields(
    Guard, "profile", Profile.__struct_fields__, "change a profile value with world.tune_guard(name, ...)"
)


class GuardCommand(CharacterCommand):
    subject = "guard"


class MoveGuard(GuardCommand):
    at: Anywhere

    def perform(self, guard: Guard) -> None:
        guard.locomotion.place(self.at)
        if guard.knocked_out:
            guard.perception.scene.move_body(self.name, guard.position)


class TurnGuard(GuardCommand):
    facing: Finite

    def perform(self, guard: Guard) -> None:
        legs = guard.locomotion
        legs.body.facing = legs.body.from_facing = legs.nearest_facing(self.facing % 360)


class DriveGuard(GuardCommand):
    driven: bool

    def perform(self, guard: Guard) -> None:
        if self.driven and guard.locomotion.grid:
            raise InputError("a guard on a grid cannot be driven; set its `position` between turns instead")
        guard.locomotion.body.driven = self.driven


class TuneGuard(GuardCommand):
    values: dict[str, Any]

    def perform(self, guard: Guard) -> None:
        self._check_names()
        guard.fit(convert(msgspec.structs.asdict(guard.profile) | self.values, GuardSpec))

    def check(self, library: Library) -> None:
        self._check_names()
        raise_any(faults_in({"at": (0, 0)} | self.values, GuardSpec, "values"))

    def _check_names(self) -> None:
        fixed = set(GuardSpec.__struct_fields__) - {"keys", *Profile.__struct_fields__}
        raise_any(Fault(f"{key!r} is not a profile value") for key in sorted(fixed & self.values.keys()))


class KnockOut(GuardCommand):
    revivable: bool = True

    def perform(self, guard: Guard) -> None:
        body = guard.locomotion.body
        body.out_for_good = not self.revivable
        if not guard.knocked_out:
            body.knocked_out = True
            guard.orders.give(UNCONSCIOUS, {}, "disabled" if body.fixed else "knocked out", force=True)
            if not body.fixed:
                guard.perception.scene.evidence.append(Evidence(BODY, guard.position, self.name))


class Revive(GuardCommand):
    def perform(self, guard: Guard) -> bool:
        if not (guard.knocked_out or guard.caught):
            return False
        guard.perception.scene.discard(lambda it: it.victim == self.name)
        guard.locomotion.stand_up()
        if not guard.profile.fixed:
            guard.memory.wary_until = guard.now + WARY_SECONDS
        guard.orders.replace("return", {}, "success", "came round")
        return True
