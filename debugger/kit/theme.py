"""Colours, and the shapes that say the same thing without them."""

import zlib
from functools import lru_cache

Colour = tuple[int, int, int]

VOID = (12, 14, 19)
PANEL = (21, 24, 32)
RAISED = (30, 34, 45)
HOVER = (43, 49, 64)
LINE = (42, 47, 61)
EDGE = (66, 74, 94)
TEXT = (228, 232, 241)
DIM = (156, 165, 184)
FAINT = (116, 125, 146)
WHITE = (255, 255, 255)

BLUE = (96, 165, 250)
GREEN = (74, 206, 142)
RED = (248, 106, 106)
AMBER = (250, 196, 72)
ORANGE = (251, 146, 70)
VIOLET = (176, 142, 252)
PINK = (246, 122, 204)
TEAL = (64, 204, 208)
SLATE = (140, 158, 196)
LIME = (172, 212, 90)

ACCENT = BLUE
SELECTED = (38, 56, 84)
INTRUDER = PINK

STATUSES = {
    "success": ("check", GREEN),
    "failure": ("cross", RED),
    "running": ("play", AMBER),
    "pending": ("dots", BLUE),
    "raised": ("warning", RED),
    "suspended": ("pause", SLATE),
}
NODE_ICONS = {"sequence": "sequence", "selector": "question", "parallel": "parallel", "subtree": "tree"}
ORDERS = {
    "patrol": BLUE,
    "gunfight": RED,
    "stand": SLATE,
    "walk": TEAL,
    "return": GREEN,
    "look": (236, 226, 130),
    "investigate": AMBER,
    "seek_thrower": AMBER,
    "search": ORANGE,
    "hunt": VIOLET,
    "chase": RED,
    "pan": SLATE,
    "keep_in_sight": RED,
    "accompany": TEAL,
    "follow_scent": (130, 222, 190),
    "fetch_help": ORANGE,
    "sound_alarm": ORANGE,
    "unconscious": FAINT,
}
_OTHER_ORDERS = (LIME, (222, 178, 140), (130, 222, 190), (206, 160, 222), (150, 200, 240))
_EVENTS = STATUSES | {
    "wrote": ("diamond", AMBER),
    "order_pushed": ("push", DIM),
    "order_resumed": ("resume", DIM),
    "order_ended": ("stop", DIM),
    "order_refused": ("barred", FAINT),
    "spotted": ("eye", RED),
    "lost": ("question", ORANGE),
    "heard": ("sound", AMBER),
    "glimpsed": ("eye", AMBER),
    "told": ("speech", BLUE),
    "evidence_found": ("warning", ORANGE),
    "hiding_place_opened": ("search", VIOLET),
    "corridor_checked": ("search", DIM),
    "what_if": ("pencil", LIME),
    "blocked": ("barred", ORANGE),
    "found_locked": ("lock", ORANGE),
    "caught": ("flag", GREEN),
    "alarm_raised": ("bell", RED),
    "sensed": ("waves", TEAL),
    "revived": ("plus", GREEN),
    "emitted": ("push", LIME),
    "said": ("speech", DIM),
    "reloaded": ("reload", BLUE),
    "branch_taken": ("branch", DIM),
    "door_opened": ("door", DIM),
    "door_closed": ("door", DIM),
    "door_checked": ("door", DIM),
}


def order_colour(order: str) -> Colour:
    return ORDERS.get(order) or _OTHER_ORDERS[zlib.crc32(order.encode(errors="replace")) % len(_OTHER_ORDERS)]


def event_look(kind: str) -> tuple[str, Colour]:
    return _EVENTS.get(kind, ("dot", DIM))


@lru_cache(maxsize=1024)
def mix(base: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, other, strict=True))
    return red, green, blue
