"""What the characters of one world share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from btstealth.actors.bodies import Bodies
from btstealth.events import Event
from btstealth.geometry import Point
from btstealth.level import Level
from btstealth.level.tiles import Bytes, Floats, Mask
from btstealth.movement.path_queue import Planner
from btstealth.perception.evidence import Scene
from btstealth.perception.hearing import Noise
from btstealth.perception.lamps import Lamps
from btstealth.tree import Clock, Library

if TYPE_CHECKING:
    from btstealth.movement.path_follower import Walker
    from btstealth.perception.perceiver import Senses


class Stage:
    def __init__(self, level: Level, library: Library, seed: int, tick_rate: float) -> None:
        self.level = level
        self.library = library
        self.seed = seed
        self.clock = Clock(dt=1 / tick_rate)
        self.bodies = Bodies()
        self.planner = Planner()
        self.squad_boards: dict[str, dict[str, Any]] = {}
        self.lamps = Lamps()
        self.scene = Scene([], set(level.open_doors), level.door_version)
        self.noises: list[Noise] = []
        self.sounds: list[tuple[Point, float, str]] = []
        # Events not yet handed to the game.
        self.events: list[Event] = []
        # The few that need a call every tick, by body row; everyone else costs nothing.
        self.waiting: dict[int, Walker] = {}
        self.attentive: dict[int, Senses] = {}
        # Who is standing aside at each spot, or on the way there.
        self.refuges: dict[Point, list[Walker]] = {}
        # Guards who will catch a target if this tick's step brings it within reach.
        self.reaching: list[tuple[Senses, str]] = []
        self.ticking = False
        self.cueing = False
        self.on_input: Callable[[dict[str, Any]], None] | None = None

    def optics(self) -> tuple[Bytes, Mask, Mask, Floats]:
        """All that the sight kernels need to know of the level."""
        return self.level.tiles, self.level.opaque, self.level.solid, self.lamps.lit

    def note_input(self, kind: str, **fields: Any) -> None:
        """Report a change that the game made between ticks, in the form that `World.apply` replays."""
        if self.on_input is not None and not (self.ticking or self.cueing):
            self.on_input({"kind": kind, **fields})

    def dismiss(self, row: int) -> None:
        """Forget a body, so that whoever gets its row next inherits nothing."""
        for table in (self.waiting, self.attentive, self.planner.queue):
            table.pop(row, None)
        for noise in self.noises:
            noise.hearers = [hearer for hearer in noise.hearers if hearer[0] != row]
        self.bodies.remove(row)
