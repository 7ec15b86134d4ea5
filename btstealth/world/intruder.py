"""An intruder: the game's player, or a stand-in that follows a script."""

import math
from typing import Any

from msgspec.structs import replace

from btstealth.actors.factions import INTRUDERS
from btstealth.commands import CharacterCommand, Dispatcher
from btstealth.errors import Fault, Strict, read_only_fields
from btstealth.geometry import Point, as_point
from btstealth.level import Position, tile_at
from btstealth.movement.script import IntruderSpec, ScriptFollower
from btstealth.perception.emitters import StimulusSpec
from btstealth.perception.perception import Perception
from btstealth.state import Document, Saved, Stateful
from btstealth.tree import Library
from btstealth.validation import Anywhere, amount, as_flag, convert, expect, faults_in, raise_any

# Running is judged over a stride this long, so that the game's frame rate makes no difference.
STRIDE_SECONDS = 0.4
# A stride can take in one frame more than its share, which at 17 frames a second adds this much to a walk.
WALK_JITTER = 0.15
# One move that is longer than this much running is the game placing its player, which makes no sound.
LONGEST_MOVE_SECONDS = 0.8
FOOTSTEP_RADIUS = 6.0
# The marks of a scent trail are at most this many tiles, and seconds, apart.
SCENT_GAP = 1.5


class Intruder(Strict, Stateful):
    """The player, or a scripted stand-in. Make one with `world.add_intruder`, and set its `position`."""

    actor: Saved[ScriptFollower]
    _stride_began: Saved[float]
    _stride_length: Saved[float] = 0.0
    _last_scent: Saved[tuple[Point, float] | None] = None

    def __init__(
        self,
        actor: ScriptFollower,
        spec: IntruderSpec,
        perception: Perception,
        dispatcher: Dispatcher,
    ) -> None:
        self.name, self.actor, self._dispatcher = actor.name, actor, dispatcher
        self._perception = perception
        self._wear(spec)
        self._stride_began = actor.clock.now
        self._sealed = True

    def __repr__(self) -> str:
        return f"<Intruder {self.name!r} at {self.position}>"

    @property
    def position(self) -> Point:
        """Where it is. Setting it ends any script, and is ignored while the intruder is caught."""
        return self.actor.where

    @position.setter
    def position(self, value: Position) -> None:
        self.place(value, keep_script=False)

    @property
    def spec(self) -> IntruderSpec:
        return self._spec

    @property
    def visibility(self) -> float:
        """Scales how clearly guards see it. At 0 it is noticed only by touch."""
        return self._spec.visibility

    @visibility.setter
    def visibility(self, visibility: float) -> None:
        self._set("visibility", amount(visibility, "visibility"))

    @property
    def crouched(self) -> bool:
        """Whether low cover hides it."""
        return self._spec.crouched

    @crouched.setter
    def crouched(self, crouched: bool) -> None:
        self._set("crouched", as_flag(crouched, "crouched"))

    @property
    def faction(self) -> str:
        """The faction that guards think it belongs to. Anything but "intruders" is a disguise."""
        return self._spec.faction

    @faction.setter
    def faction(self, faction: str) -> None:
        expect(faction, str, "a faction is named by text")
        self._set("faction", faction)

    @property
    def scent(self) -> float:
        """Seconds for which its scent lingers where it has been."""
        return self._spec.scent

    @scent.setter
    def scent(self, seconds: float) -> None:
        self._set("scent", amount(seconds, "scent"))

    @property
    def caught(self) -> bool:
        """Whether a guard has caught it. It stays caught until `release`."""
        return bool(self.actor.body.caught)

    @property
    def scripted(self) -> bool:
        """Whether it is still following a script."""
        return self.actor.is_playing

    def drawn_at(self, blend: float) -> Point:
        """Where to draw the intruder, given `world.blend`."""
        return self.actor.drawn_at(amount(blend, "blend"))

    def place(self, at: Position, keep_script: bool = True) -> None:
        """Put the intruder somewhere; by default its script carries on from there."""
        self.actor.check_present()
        spot = as_point(at, f"the position of {self.name}")
        if not self.caught and (spot != self.position or self.scripted):
            self._dispatcher.apply(Place(self.name, spot, as_flag(keep_script, "keep_script")), self)

    def release(self) -> None:
        """Let a caught intruder go, as when the player tries again."""
        self.actor.check_present()
        self._dispatcher.apply(Release(self.name), self)

    def tread(self) -> None:
        """Leave any scent, and make footsteps if the last stride was a run."""
        body, clock, spec = self.actor.body, self.actor.clock, self._spec
        if body.caught:
            return
        if spec.scent:
            self._leave_scent()
        length = self._stride_length + self._distance_on_foot()
        if (seconds := clock.now - self._stride_began) >= STRIDE_SECONDS - 1e-9:
            fastest_walk = spec.walk_speed * (1 + (1e-6 if self.scripted else WALK_JITTER))
            if length / seconds > max(fastest_walk, (spec.walk_speed + spec.run_speed) / 2):
                self._perception.hearing.make_noise(self.position, FOOTSTEP_RADIUS, "footsteps", repeats=True)
            self._stride_began, length = clock.now, 0.0
        if length != self._stride_length:
            self._stride_length = length

    def tune(self, values: dict[str, Any]) -> None:
        checked = convert({"at": (0, 0)} | values, IntruderSpec)
        spec, worn = replace(self._spec, **{key: getattr(checked, key) for key in values}), self.faction
        self._wear(spec)
        if spec.faction != worn:
            self._perception.note_disguise(self.name)

    def _leave_scent(self) -> None:
        last, here, now = self._last_scent, self.position, self.actor.clock.now
        if last is None or max(math.dist(last[0], here), now - last[1]) >= SCENT_GAP:
            self._last_scent = here, now
            self._perception.emitters.add(StimulusSpec(kind="scent", at=here, seconds=self._spec.scent))

    def _wear(self, spec: IntruderSpec) -> None:
        self._perception.factions.enlist(self.actor, INTRUDERS, spec.faction)
        self._spec, self.actor.body.visibility, self.actor.body.crouched = (
            spec,
            spec.visibility,
            spec.crouched,
        )

    def _set(self, key: str, value: object) -> None:
        """A game may well set the same value in every frame."""
        self.actor.check_present()
        if value != getattr(self._spec, key):
            self._dispatcher.apply(TuneIntruder(self.name, {key: value}), self)

    def _distance_on_foot(self) -> float:
        """How far it moved in this tick, unless it took a link or the game placed it."""
        body, dt, grid = self.actor.body, self.actor.clock.dt, self.actor.grid
        # On a grid a diagonal is one step, and each move is spread over a turn.
        moved = (max(abs(body.vx), abs(body.vy)) if grid else math.hypot(body.vx, body.vy)) * dt
        whole_move = moved * grid.ticks_a_turn if grid else moved
        was_placed = whole_move > LONGEST_MOVE_SECONDS * self._spec.run_speed
        return 0.0 if was_placed or (moved > 1 and self._took_a_link()) else moved

    def _took_a_link(self) -> bool:
        body, dt = self.actor.body, self.actor.clock.dt
        ends = {tile_at(self.position), tile_at((body.x - body.vx * dt, body.y - body.vy * dt))}
        return any({a, b} == ends and math.dist(a, b) > 1.5 for a, b, _ in self.actor.level.edited_edges())

    def capture(self) -> Document:
        return {"name": self.name, "row": self.actor.row, "spec": self.spec} | super().capture()


read_only_fields(
    Intruder, "spec", ("walk_speed", "run_speed", "radius"), "that is set when the intruder is added"
)


class Place(CharacterCommand):
    subject = "intruder"
    at: Anywhere
    keep_script: bool = False

    def perform(self, intruder: Intruder) -> None:
        if not intruder.caught:
            intruder.actor.place(self.at, self.keep_script)


class TuneIntruder(CharacterCommand):
    subject = "intruder"
    values: dict[str, Any]

    def perform(self, intruder: Intruder) -> None:
        self._check_names()
        intruder.tune(self.values)

    def check(self, library: Library) -> None:
        self._check_names()
        raise_any(faults_in({"at": (0, 0)} | self.values, IntruderSpec, "values"))

    def _check_names(self) -> None:
        others = self.values.keys() - {"visibility", "crouched", "faction", "scent"}
        raise_any(Fault(f"{key!r} is not visibility, crouched, faction or scent") for key in sorted(others))


class Release(CharacterCommand):
    subject = "intruder"

    def perform(self, intruder: Intruder) -> None:
        intruder.actor.body.caught = False
