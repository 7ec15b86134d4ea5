"""What the world reports. Every event has a `kind` and a `reason` that a person can read."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Literal

import msgspec

from btstealth.errors import InputError, did_you_mean
from btstealth.level import Cell
from btstealth.state import Document, Stateful
from btstealth.tree import Library, UnsaveableError
from btstealth.validation import descendants, expect, snake_case

Outcome = Literal["success", "failure", "replaced", "superseded", "expired", "cancelled"]
# Reports an event for one character: its class, its reason, and its other fields by name.
Emit = Callable[..., None]


class Event(msgspec.Struct, kw_only=True, omit_defaults=True, tag=snake_case, tag_field="kind"):
    """Something that happened. Read its fields as attributes or by key. `guard` is a name, or None."""

    guard: str | None = None
    reason: str

    @property
    def kind(self) -> str:
        """The class's name in snake case: `OrderPushed` is "order_pushed"."""
        return str(self.__struct_config__.tag)

    def to_dict(self) -> dict[str, Any]:
        """The event as plain JSON data."""
        try:
            fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        except (TypeError, ValueError) as error:
            raise UnsaveableError(f"the event {self.kind!r} has no plain form: {error}") from None
        return fields

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]


class OrderPushed(Event, kw_only=True):
    order: str


class OrderResumed(Event, kw_only=True):
    order: str


class OrderEnded(Event, kw_only=True):
    order: str
    outcome: Outcome


class OrderRefused(Event, kw_only=True):
    order: str


class Spotted(Event, kw_only=True):
    target: str
    at: Cell


class Lost(Event, kw_only=True):
    target: str
    at: Cell
    # What hid the target when it went out of sight, such as "wall at (21, 8)".
    cause: str = ""


class Heard(Event, kw_only=True):
    at: Cell
    what: str
    loudness: float


class Glimpsed(Event, kw_only=True):
    at: Cell


class Told(Event, kw_only=True):
    by: str
    target: str
    at: Cell


class EvidenceFound(Event, kw_only=True):
    what: str
    at: Cell
    victim: str | None = None


class HidingPlaceOpened(Event, kw_only=True):
    at: Cell


class Blocked(Event, kw_only=True):
    by: str


class DoorOpened(Event, kw_only=True):
    at: Cell
    intruder: str | None = None


class DoorClosed(Event, kw_only=True):
    at: Cell


class DoorChecked(Event, kw_only=True):
    at: Cell


class FoundLocked(Event, kw_only=True):
    at: Cell


class CorridorChecked(Event, kw_only=True):
    at: Cell


class BranchTaken(Event, kw_only=True):
    at: Cell


class GaveWay(Event, kw_only=True):
    to: str


class Caught(Event, kw_only=True):
    target: str
    at: Cell


class Revived(Event, kw_only=True):
    who: str


class AlarmRaised(Event, kw_only=True):
    target: str
    at: Cell


class Sensed(Event, kw_only=True):
    what: str
    at: Cell


class Said(Event, kw_only=True):
    text: str


class Emitted(Event, kw_only=True):
    """An `emit` node ran, for the game to act on."""

    name: str
    data: dict[str, Any]


class Logged(Event, kw_only=True):
    """A `log` node ran; the reason is its text."""


class Reloaded(Event, kw_only=True):
    """Tree files changed on disk. When `ok` is false the old trees are still running."""

    ok: bool


def event_types(own: Iterable[object] = ()) -> dict[str, type[Event]]:
    """Every kind of event by name. Where two classes share a name, one among a world's `own` wins."""
    classes = [*(it for it in own if isinstance(it, type) and issubclass(it, Event)), *descendants(Event)]
    return {
        str(kind.__struct_config__.tag): kind for kind in reversed(classes) if not issubclass(kind, _StandIn)
    }


def event_type(kind: str | type[Event], own: Iterable[object] = ()) -> type[Event]:
    if isinstance(kind, type) and issubclass(kind, Event):
        return kind
    expect(kind, str, "an event is named by its kind or its class")
    if kind not in (known := event_types(own)):
        raise InputError(f"there is no event {kind!r}{did_you_mean(kind, known)}")
    return known[kind]


def event_from_dict(fields: dict[str, Any], known: dict[str, type[Event]] | None = None) -> Event:
    """The event again. If the game's class for it is not loaded, a stand-in has the same fields."""
    kind = (known or event_types()).get(fields["kind"])
    if kind is None or not fields.keys() <= {"kind", *kind.__struct_fields__}:
        fitting = (
            it
            for it in descendants(kind or Event)
            if it.__struct_config__.tag == fields["kind"] and fields.keys() <= {"kind", *it.__struct_fields__}
        )
        kind = next(fitting, None) or _stand_in(fields["kind"], tuple(fields))
    return msgspec.convert(fields, kind)


class _StandIn(Event, kw_only=True):
    pass


@cache
def _stand_in(kind: str, names: tuple[str, ...]) -> Any:
    own = [name for name in names if name not in ("kind", *Event.__struct_fields__)]
    return msgspec.defstruct("StandIn", own, bases=(_StandIn,), tag=kind, kw_only=True)


class EventLog(Stateful):
    """A world's events on their way to the game. The game's own classes of event are in `library`."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.pending: list[Event] = []
        self.last_tick: list[Event] = []
        # Those of finished ticks that no call has returned yet, because an exception ended it.
        self.unreturned: list[Event] = []

    def emit(self, guard: str | None, kind: type[Event], reason: str, /, **fields: Any) -> None:
        self.pending.append(kind(guard=guard, reason=reason, **fields))

    def end_tick(self) -> None:
        self.last_tick, self.pending = self.pending, []

    def capture(self) -> Document:
        return {name: [event.to_dict() for event in getattr(self, name)] for name in _QUEUES}

    def restore(self, state: Document) -> None:
        known = event_types(self.library.extensions) if any(map(state.get, _QUEUES)) else {}
        for name in _QUEUES:
            setattr(self, name, [event_from_dict(fields, known) for fields in state.get(name, ())])


_QUEUES = ("pending", "last_tick", "unreturned")
