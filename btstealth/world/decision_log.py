"""Events as lines for people to read."""

from btstealth.errors import printable
from btstealth.events import DoorOpened, Event, OrderEnded, OrderPushed, OrderRefused, OrderResumed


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
        case OrderEnded() if event.reason.startswith(event.outcome):
            text = f"ends {event.order} ({event.reason})"
        case OrderEnded():
            text = f"ends {event.order} ({event.outcome}): {event.reason}"
        case OrderRefused():
            text = f"refuses {event.order}: {event.reason}"
        case _:
            text = event.reason
    return printable(text)


def log_line(time: float, event: Event, name_width: int = 0) -> str:
    return f"{time:7.2f}  {printable(actor(event)):<{name_width}}  {describe(event)}"
