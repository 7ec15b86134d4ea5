"""A guard, as the game and the nodes of its trees see it."""

import math
from typing import Any

from btstealth.actors.profile import GuardSpec, Profile, read_only_fields
from btstealth.events import Event, Logged, Said
from btstealth.geometry import Point, as_angle, as_point, turn_between
from btstealth.guard.orders import OrderStack
from btstealth.guard.root import GuardRoot
from btstealth.guard.stage import Stage
from btstealth.level import Cell, Position, tile_at
from btstealth.movement.locomotion import Motion
from btstealth.perception.memory import Memory
from btstealth.perception.perceiver import Senses
from btstealth.perception.visibility import FAINTEST, UNSEEN, view_of
from btstealth.tree import Blackboard, Context, Random, Status


class Guard:
    """Nothing here says where an intruder is, other than what the guard has sensed."""

    def __init__(self, stage: Stage, name: str, spec: GuardSpec, row: int | None = None) -> None:
        self._stage = stage
        self.name = name
        self.spec = spec
        self.profile: Profile = spec
        self.level = stage.level
        self.squad = spec.squad
        self.keys: frozenset[Cell] = frozenset(spec.keys)
        self.memory = Memory()
        boards = Blackboard(), stage.squad_boards.setdefault(spec.squad, Blackboard())
        self.random = Random(stage.seed, name)
        self.context = Context(self, name, stage.clock, self.random, *boards, self.log)
        self.senses = Senses(self, stage)
        self.motion = Motion(self, stage, spec.at, row)
        self.motion.body.facing = self.motion.body.from_facing = spec.facing % 360
        self.fit(spec)
        self._cause = (-1, "")
        self.orders = OrderStack(self)
        self.root = GuardRoot(name, stage.library.tree(spec.brain).instantiate(self.context), self.orders)

    def __repr__(self) -> str:
        return f"<Guard {self.name!r} at {self.position} {self.orders.names}>"

    @property
    def now(self) -> float:
        """The world's game time."""
        return self._stage.clock.now

    @property
    def position(self) -> Point:
        """Set it to put the guard somewhere, or to report where the game's physics has moved a driven one."""
        body = self.motion.body
        return body.x, body.y

    @position.setter
    def position(self, value: Position) -> None:
        spot = as_point(value, f"the position of {self.name}")
        self._stage.note_input("move_guard", name=self.name, at=spot)
        self.motion.place(spot)

    @property
    def facing(self) -> float:
        return self.motion.body.facing

    @facing.setter
    def facing(self, angle: float) -> None:
        self.motion.body.facing = self.motion.body.from_facing = as_angle(angle)
        self._stage.note_input("turn_guard", name=self.name, facing=self.facing)

    @property
    def driven(self) -> bool:
        """While true, the guard only states its `intent`, and the game moves it by setting `position`."""
        return bool(self.motion.body.driven)

    @driven.setter
    def driven(self, driven: bool) -> None:
        self._stage.note_input("drive_guard", name=self.name, driven=bool(driven))
        self.motion.body.driven = bool(driven)

    @property
    def intent(self) -> Point:
        """The velocity, in tiles a second, that the guard wanted in the last tick."""
        body = self.motion.body
        return body.intent_x, body.intent_y

    @property
    def knocked_out(self) -> bool:
        return bool(self.motion.body.ghost)

    @property
    def sees(self) -> list[str]:
        """The targets in sight that it has recognised."""
        return self.senses.sees

    @property
    def active(self) -> str:
        """The path to the node that is running, such as "chase/pursue/move_to"."""
        order = self.orders.top
        path = order.active_path()
        return f"{order.name}/{path}" if path else order.name

    @property
    def route(self) -> list[Point]:
        """The line that it is walking, from where it stands; empty when it is going nowhere."""
        motion = self.motion
        return motion.way_ahead() if motion.course.points and (motion.travelling or motion.aside) else []

    def drawn_at(self, blend: float) -> Point:
        """Where to draw the guard, given `world.blend`."""
        return self.motion.drawn_at(blend)

    def drawn_facing(self, blend: float) -> float:
        """Which way to draw it facing, given `world.blend`."""
        body = self.motion.body
        return (body.from_facing + turn_between(body.from_facing, body.facing) * blend) % 360

    def cone(self, blend: float = 1, reach: float | None = None) -> list[Point]:
        """The outline of its cone, clipped exactly as it sees; or only of the part within `reach`."""
        reach = self.motion.body.reach if reach is None else reach
        return self._outline(blend, self.spec.view_angle, reach)

    def circle(self, blend: float = 1) -> list[Point]:
        """The outline of what it notices all round."""
        return self._outline(blend, 360, self.spec.near_range)

    def _outline(self, blend: float, angle: float, reach: float) -> list[Point]:
        outline = self.level.view_polygon(self.drawn_at(blend), self.drawn_facing(blend), angle, reach)
        return [(x, y) for x, y in outline.tolist()]

    def can_see(self, spot: Position) -> bool:
        """Whether a position is in its circle or cone."""
        return self._view_of(spot)[0] != UNSEEN

    def clarity(self, spot: Position) -> float:
        """How fast it would notice someone walking there: 1 is `notice_time`, and 0 is never."""
        clarity = self._view_of(spot)[1]
        return clarity if clarity >= FAINTEST else 0.0

    def _view_of(self, spot: Position) -> tuple[int, float]:
        stage = self._stage
        return view_of(stage.bodies.table, self.motion.row, *stage.optics(), *as_point(spot))

    def distance_to(self, spot: Position) -> float:
        return math.dist(self.position, spot)

    def move_to(self, to: Position, run: bool = False) -> Status:
        """For nodes: head for a position during this tick. Say it every tick until it is not RUNNING."""
        self._note_intent()
        return self.motion.move_to((to[0], to[1]), run)

    def face(self, angle: float) -> None:
        """For nodes: turn towards an angle during this tick."""
        self._note_intent()
        self.motion.face(as_angle(angle))

    def _note_intent(self) -> None:
        """One that does not come from the guard's own trees lasts for a tick, so sleep must not hold it."""
        if self.motion.holding or not self.context.rests_until:
            self.root.brain.disturb()

    def wake(self) -> None:
        """End its sleep, because something that one of the game's own nodes reads has changed."""
        self.context.wake()

    @property
    def blackboard(self) -> dict[str, Any]:
        """What the guard's trees share, as `{guard.key}`."""
        return self.context.depend_on(self.context.guard_board)

    @property
    def squad_blackboard(self) -> dict[str, Any]:
        """What its squad shares, as `{squad.key}`."""
        return self.context.depend_on(self.context.squad_board)

    def say(self, text: str) -> None:
        self.emit(Said, f'says "{text}"', text=text)

    def log(self, message: str) -> None:
        self.emit(Logged, message)

    def because(self, cause: str) -> None:
        """For nodes: the reason to log for any order that is given or ended later in this tick."""
        self._cause = (self._stage.clock.tick, cause)

    @property
    def cause(self) -> str:
        tick, cause = self._cause
        if tick == self._stage.clock.tick:
            return cause
        return f"decided by {self.orders.top.name if self.orders.is_running else self.root.brain.name}"

    def emit(self, kind: type[Event], reason: str, **fields: Any) -> None:
        self._stage.events.append(kind(guard=self.name, reason=reason, **fields))

    def fit(self, spec: GuardSpec) -> None:
        """Take on a spec's profile and keys. Games use `world.tune_guard`, which checks them."""
        self.spec = self.profile = spec
        self.keys = frozenset(spec.keys)
        body = self.motion.body
        body.radius, body.turn_speed, body.flashlight = spec.radius, spec.turn_speed, spec.flashlight
        body.hearing, body.shout_range, body.radio = (
            spec.hearing * spec.temper.ears,
            spec.shout_range,
            spec.radio,
        )
        body.near_range, body.half_angle = spec.near_range, spec.view_angle / 2
        body.view_range = body.reach = spec.view_range
        if (trip := self.motion.trip) is not None:
            body.speed = spec.run_speed if trip.run else spec.walk_speed

    @property
    def tile(self) -> Cell:
        return tile_at(self.position)


read_only_fields(Guard, Profile.__struct_fields__, "change a profile value with world.tune_guard(name, ...)")
