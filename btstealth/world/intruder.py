"""An intruder: the game's player, or a stand-in that follows a script."""

import math

from btstealth.commands import CharacterCommand, Dispatcher
from btstealth.errors import Strict, read_only_fields
from btstealth.geometry import Point, as_point
from btstealth.level import Position, tile_at
from btstealth.movement.script import IntruderSpec, ScriptFollower
from btstealth.perception.hearing import Hearing
from btstealth.state import Document, Saved, Stateful
from btstealth.validation import Anywhere, amount, as_flag

# Running is judged over a stride this long, so that the game's frame rate makes no difference.
STRIDE_SECONDS = 0.4
FOOTSTEP_RADIUS = 6.0


class Intruder(Strict, Stateful):
    actor: Saved[ScriptFollower]
    _stride_began: Saved[float]
    _stride_length: Saved[float] = 0.0

    def __init__(self, actor: ScriptFollower, spec: IntruderSpec, dispatcher: Dispatcher) -> None:
        self.name, self.actor, self.spec, self._dispatcher = actor.name, actor, spec, dispatcher
        self._stride_began = actor.clock.now
        self._sealed = True

    def __repr__(self) -> str:
        return f"<Intruder {self.name!r} at {self.position}>"

    @property
    def position(self) -> Point:
        """Setting it hands the intruder to the game and ends its script. One who is caught stays put."""
        return self.actor.where

    @position.setter
    def position(self, value: Position) -> None:
        self.place(value, keep_script=False)

    @property
    def caught(self) -> bool:
        return bool(self.actor.body.caught)

    @property
    def scripted(self) -> bool:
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

    def tread(self, hearing: Hearing) -> None:
        """Make footsteps if the last stride was a run."""
        body, clock, spec = self.actor.body, self.actor.clock, self.spec
        if body.caught:
            return
        moved = math.hypot(body.vx, body.vy) * clock.dt
        length = self._stride_length + (0.0 if moved > 1 and self._took_a_link() else moved)
        if (seconds := clock.now - self._stride_began) >= STRIDE_SECONDS - 1e-9:
            # Faster than anyone runs is the game placing its player, which makes no sound.
            if (spec.walk_speed + spec.run_speed) / 2 < length / seconds < 2 * spec.run_speed:
                hearing.make_noise(self.position, FOOTSTEP_RADIUS, "footsteps", repeats=True)
            self._stride_began, length = clock.now, 0.0
        if length != self._stride_length:
            self._stride_length = length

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


class Release(CharacterCommand):
    subject = "intruder"

    def perform(self, intruder: Intruder) -> None:
        intruder.actor.body.caught = False
