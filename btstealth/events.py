"""What the world reports. Every event has a `kind` and a `reason` that a person can read."""

from typing import Any, Literal

import msgspec

from btstealth.errors import InputError, did_you_mean
from btstealth.level import Cell

Outcome = Literal["success", "failure", "replaced", "superseded", "expired", "cancelled"]


class Event(msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="kind"):
    """Read its fields as attributes or by key. `guard` is None when no guard was involved."""

    guard: str | None = None
    reason: str

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return fields

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]


class OrderPushed(Event, kw_only=True, tag="order_pushed"):
    order: str


class OrderResumed(Event, kw_only=True, tag="order_resumed"):
    order: str


class OrderEnded(Event, kw_only=True, tag="order_ended"):
    order: str
    outcome: Outcome


class OrderRefused(Event, kw_only=True, tag="order_refused"):
    order: str


class Spotted(Event, kw_only=True, tag="spotted"):
    target: str
    at: Cell


class Lost(Event, kw_only=True, tag="lost"):
    target: str
    at: Cell


class Heard(Event, kw_only=True, tag="heard"):
    at: Cell
    what: str
    loudness: float


class Glimpsed(Event, kw_only=True, tag="glimpsed"):
    at: Cell


class Told(Event, kw_only=True, tag="told"):
    by: str
    target: str
    at: Cell


class EvidenceFound(Event, kw_only=True, tag="evidence_found"):
    what: str
    at: Cell
    victim: str | None = None


class HidingPlaceOpened(Event, kw_only=True, tag="hiding_place_opened"):
    at: Cell


class Blocked(Event, kw_only=True, tag="blocked"):
    by: str


class DoorOpened(Event, kw_only=True, tag="door_opened"):
    at: Cell
    intruder: str | None = None


class DoorClosed(Event, kw_only=True, tag="door_closed"):
    at: Cell


class DoorChecked(Event, kw_only=True, tag="door_checked"):
    at: Cell


class FoundLocked(Event, kw_only=True, tag="found_locked"):
    at: Cell


class CorridorChecked(Event, kw_only=True, tag="corridor_checked"):
    at: Cell


class BranchTaken(Event, kw_only=True, tag="branch_taken"):
    at: Cell


class GaveWay(Event, kw_only=True, tag="gave_way"):
    to: str


class Caught(Event, kw_only=True, tag="caught"):
    target: str
    at: Cell


class Said(Event, kw_only=True, tag="said"):
    text: str


class Logged(Event, kw_only=True, tag="logged"):
    """A `log` node ran; the reason is its text."""


class Reloaded(Event, kw_only=True, tag="reloaded"):
    """Tree files changed on disk. When `ok` is false the old trees are still running."""

    ok: bool


def event_types() -> dict[str, type[Event]]:
    """Every kind of event, by name."""
    return {str(kind.__struct_config__.tag): kind for kind in Event.__subclasses__()}


def event_type(kind: str) -> type[Event]:
    if kind not in (known := event_types()):
        raise InputError(f"there is no event {kind!r}{did_you_mean(kind, known)}")
    return known[kind]


def event_from_dict(fields: dict[str, Any]) -> Event:
    return msgspec.convert(fields, event_types()[fields["kind"]])
