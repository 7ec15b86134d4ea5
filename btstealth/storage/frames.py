"""One tick as a viewer needs it: plain data, for reading only, that later ticks leave as it is.

Whatever a system declares as `Shown` is here under its own name, or else in `state`.
"""

import math
import reprlib
from collections.abc import Collection, Mapping
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from btstealth.actors.bodies import ROW
from btstealth.actors.factions import GUARDS, INTRUDERS, Zone
from btstealth.choices import Choice
from btstealth.events import Event
from btstealth.geometry import Point
from btstealth.level import Cell, Door, Level
from btstealth.perception.alarms import AlarmPanel
from btstealth.perception.emitters import Emitter
from btstealth.perception.evidence import Evidence
from btstealth.perception.hearing import Sound
from btstealth.perception.lamps import Lamp, Lamps
from btstealth.perception.memory import Clue
from btstealth.perception.sighting import Sighting
from btstealth.perception.smoke import Cloud
from btstealth.perception.stimuli import Stimulus
from btstealth.perception.visibility import Verdict, Visibility, look_between, look_from
from btstealth.state import Document

# A blackboard value is shown down to this depth and up to this many items.
DEEPEST, MOST_ITEMS = 6, 200


class TreeFrame(Struct, omit_defaults=True):
    """A guard's brain, or one of its orders. Every order but the top one is suspended."""

    name: str
    # The row of the tree's outline at which its last tick ended.
    node: int
    blackboard: dict[str, Any]
    args: dict[str, Any] = {}
    cause: str = ""
    priority: int = 0


class Detail(Struct):
    """What only a close look at one guard needs."""

    brain: TreeFrame
    orders: list[TreeFrame]
    blackboard: dict[str, Any]
    locked_doors: list[Cell]


class Eye(Struct, gc=False):
    """Where a guard stood, which way it faced and how far it saw when it looked, before the tick's step."""

    pos: Point
    facing: float
    reach: float


class GuardFrame(Struct, gc=False):
    pos: Point
    facing: float
    radius: float
    view_range: float
    view_angle: float
    near_range: float
    flashlight: float
    # How far its cone goes in this tick: more than `view_range` while it holds a target.
    reach: float
    squad: str
    # Knocked out or caught.
    down: bool
    orders: list[str]
    active: str
    sees: list[str]
    memory: dict[str, Sighting]
    awareness: dict[str, float]
    wary_until: float
    clue: Clue | None
    # The waypoints ahead of `pos`.
    route: list[Point]
    detail: Detail | None
    eye: Eye
    views: dict[str, Verdict] = {}
    choice: Choice | None = None
    faction: str = GUARDS
    fixed: bool = False
    alarm_until: float = 0.0
    sensed: list[Stimulus] = []
    state: dict[str, Any] = {}


class IntruderFrame(Struct):
    pos: Point
    facing: float
    radius: float
    caught: bool
    faction: str = INTRUDERS
    visibility: float = 1.0
    crouched: bool = False
    state: dict[str, Any] = {}


class Frame(Struct):
    """What a recording stores about one tick, for playback."""

    tick: int
    time: float
    guards: dict[str, GuardFrame]
    intruders: dict[str, IntruderFrame]
    # Each squad's blackboard.
    squads: dict[str, dict[str, Any]]
    doors: dict[Cell, Door]
    lamps: list[Lamp]
    evidence: list[Evidence]
    sounds: list[Sound]
    events: list[Event]
    zones: dict[str, Zone] = {}
    stimuli: list[Emitter] = []
    alarm_panels: list[AlarmPanel] = []
    smoke: list[Cloud] = []
    state: dict[str, Any] = {}

    def explain_view(self, level: Level, guard: str, spot: Point, intruder: str | None = None) -> Verdict:
        """Whether the guard would have made out someone at a spot in this tick, and why.

        An `intruder` is judged as it was: crouched, faint, or near enough to touch.
        """
        seer, table = self.guards[guard], np.zeros(2, ROW)
        if seer.down:
            return Verdict(False, "the guard is out of action")
        eye, other = table
        (eye["x"], eye["y"]), eye["facing"], eye["reach"] = msgspec.structs.astuple(seer.eye)
        eye["half_angle"] = seer.view_angle / 2
        for name in ("view_range", "near_range", "flashlight", "radius", "fixed"):
            eye[name] = getattr(seer, name)
        visibility, (x, y) = Visibility(level, Lamps(self.lamps)), map(float, spot)
        if intruder is None:
            return visibility.explain(table, 0, (x, y), *look_from(table, 0, visibility.optics(), x, y))
        other["x"], other["y"] = x, y
        for name in ("radius", "visibility", "crouched"):
            other[name] = getattr(self.intruders[intruder], name)
        outcome, clarity, x, y = look_between(table, 0, visibility.optics(), 1)
        return visibility.explain(table, 0, (x, y), outcome, clarity)


def as_frame(
    document: Document, tick: int, time: float, doors: dict[Cell, Door], events: list[Event]
) -> Frame:
    """The frame for what a world showed. It uses the document up, and shares nothing with it."""
    document.update(tick=tick, time=time, doors={}, events=[])
    _sort_out([document], Frame)
    _sort_out(document["guards"].values(), GuardFrame)
    _sort_out(document["intruders"].values(), IntruderFrame)
    frame = msgspec.msgpack.decode(msgspec.msgpack.encode(document), type=Frame)
    frame.doors, frame.events = doors, events
    return frame


def _sort_out(documents: Collection[Document], kind: type[Struct]) -> None:
    """Move into `state` whatever has no field of its own. The documents all have the same keys."""
    others = [key for key in next(iter(documents), ()) if key not in kind.__struct_fields__]
    for fields in documents:
        fields["state"] = dict(zip(others, map(fields.pop, others), strict=False))


def shown(value: Any, depth: int = DEEPEST) -> Any:
    """A copy of a blackboard value for display, made only of what JSON holds."""
    kind = type(value)
    if kind is str:
        return _text(value)
    if kind is bool or value is None:
        return value
    if kind is float:
        return value if math.isfinite(value) else repr(value)
    if kind is int and abs(value) < 2**63:
        return value
    if depth and (kind is list or kind is tuple) and len(value) <= MOST_ITEMS:
        return [shown(item, depth - 1) for item in value]
    if depth and kind is dict and len(value) <= MOST_ITEMS:
        return {_text(key): shown(item, depth - 1) for key, item in value.items()}
    return _text(_BRIEF.repr(value))


_BRIEF = reprlib.Repr()
_BRIEF.maxother = 120


def shown_board(board: Mapping[str, Any]) -> dict[str, Any]:
    return {_text(key): shown(value) for key, value in board.items()}


def _text(value: object) -> str:
    """Text that a file can hold."""
    return text if (text := str(value)).isascii() else text.encode(errors="backslashreplace").decode()
