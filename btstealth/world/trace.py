"""The two forms of a tick's record: the trace line for programs, and the decision log for people."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from btstealth.errors import printable
from btstealth.events import DoorOpened, Event, OrderEnded, OrderPushed, OrderRefused, OrderResumed
from btstealth.geometry import Point
from btstealth.guard.guard import Guard

if TYPE_CHECKING:
    from btstealth.world.world import World


def trace_line(world: World) -> dict[str, Any]:
    return {
        "tick": world.tick,
        "time": round(world.time, 6),
        "guards": {name: guard_line(guard) for name, guard in world.guards.items()},
        "intruders": {
            name: {"pos": _rounded(intruder.position), "caught": intruder.caught}
            for name, intruder in world.intruders.items()
        },
        "events": [event.to_dict() for event in world.events],
    }


def guard_line(guard: Guard) -> dict[str, Any]:
    return {
        "pos": _rounded(guard.position),
        "facing": round(guard.facing, 3) % 360,
        "orders": guard.orders.names,
        "active": guard.active,
        "sees": list(guard.sees),
        "memory": {
            name: {
                "pos": _rounded(seen.pos),
                "heading": round(seen.heading, 3) % 360,
                "time": round(seen.time, 6),
            }
            for name, seen in guard.memory.items()
        },
    }


def _rounded(point: Point) -> list[float]:
    # Adding zero turns -0.0 into 0.0.
    return [round(point[0], 6) + 0.0, round(point[1], 6) + 0.0]


def actor(event: Event) -> str:
    """Who the event is about."""
    return event.guard or (event.intruder if isinstance(event, DoorOpened) else None) or "-"


def describe(event: Event) -> str:
    """The event as one line of plain text, without its time or actor."""
    match event:
        case OrderPushed():
            text = f"starts {event.order}: {event.reason}"
        case OrderResumed():
            text = f"resumes {event.order}"
        case OrderEnded():
            text = f"ends {event.order} ({event.outcome}): {event.reason}"
        case OrderRefused():
            text = f"refuses {event.order}: {event.reason}"
        case _:
            text = event.reason
    return printable(text)


def log_line(time: float, event: Event, name_width: int = 0) -> str:
    return f"{time:7.2f}  {printable(actor(event)):<{name_width}}  {describe(event)}"
