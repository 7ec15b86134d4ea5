"""Every symbol that the level can show. Whatever draws one names it, so the legend is what is on screen."""

from typing import NamedTuple

from ..kit import theme
from ..kit.theme import Colour

LAMPLIGHT = (255, 214, 140)
SMOKE = (168, 174, 188)
ZONE, STIMULUS = (226, 140, 100), (130, 222, 190)
DOOR = (214, 160, 96)


class Symbol(NamedTuple):
    icon: str
    colour: Colour
    meaning: str


SYMBOLS = {
    "intruder": Symbol("diamond", theme.INTRUDER, "grey once it is caught"),
    "disguised": Symbol("person", theme.INTRUDER, "an intruder who wears another faction"),
    "crouched": Symbol("down", theme.INTRUDER, "unseen close behind low cover"),
    "fixed": Symbol("stop", theme.SLATE, "a guard who never moves, such as a camera"),
    "alarm": Symbol("exclamation", theme.RED, "the guard's alert level"),
    "caution": Symbol("exclamation", theme.AMBER, "the guard's alert level"),
    "zone": Symbol("stop", ZONE, "anyone seen here whose faction is not allowed is a target"),
    "alarm panel": Symbol("bell", theme.RED, "where a guard raises the alarm; a click switches it"),
    "dead panel": Symbol("bell", theme.FAINT, "an alarm panel that is off"),
    "stimulus": Symbol("waves", STIMULUS, "such as a scent; the freshest has a ring at its radius"),
    "sensed": Symbol("minus", STIMULUS, "from a guard to a stimulus that it perceives"),
    "knocked out": Symbol("cross", theme.FAINT, "or caught: a guard who senses nothing"),
    "other run": Symbol("ghost", theme.WHITE, "where someone is in the run that is compared"),
    "belief": Symbol("heat", theme.INTRUDER, "the chance that a hunter's target is on each tile"),
    "could be here": Symbol("heat", theme.GREEN, "the player, by now, without having been noticed"),
    "candidate": Symbol("square", theme.LIME, "a place that the guard scored; the bright one won"),
    "last seen": Symbol("ring", theme.INTRUDER, "with the heading that the target had"),
    "in sight": Symbol("minus", theme.INTRUDER, "from a guard to a target that it has recognised"),
    "clue": Symbol("question", theme.AMBER, "the last glimpse or noise"),
    "awareness": Symbol("gauge", theme.AMBER, "fills as a guard grows sure, and is then red"),
    "noise": Symbol("sound", theme.AMBER, "the ring is how far it carries over open floor"),
    "evidence": Symbol("warning", theme.ORANGE, "that nobody has dealt with"),
    "sight": Symbol("cone", theme.BLUE, "where a guard can make someone out"),
    "far sight": Symbol("cone", theme.EDGE, "where it keeps hold of a target, but notices nobody new"),
    "route": Symbol("route", theme.BLUE, "the way ahead"),
    "waypoint": Symbol("ring", theme.BLUE, "numbered, in the colour of its order"),
    "order's place": Symbol("target", theme.BLUE, "a position among an order's arguments"),
    "selected": Symbol("ring", theme.WHITE, "the guard that the panels are about"),
    "smoke": Symbol("disc", SMOKE, "stops sight and light until it clears"),
    "lamp": Symbol("lamp", LAMPLIGHT, "and what it lights"),
    "lamp off": Symbol("barred", theme.FAINT, "a click switches it"),
    "open door": Symbol("pause", DOOR, "a click shuts it"),
    "shut door": Symbol("door", DOOR, "a click opens it"),
    "locked door": Symbol("lock", theme.RED, "a guard needs its key"),
    "graph": Symbol("mesh", theme.TEAL, "the steps that routes are made of; links are bright"),
}
