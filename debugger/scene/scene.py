"""What there is to draw of a level at one tick, and the layers that it comes in."""

from dataclasses import dataclass, field
from typing import NamedTuple

from btstealth.choices import Choice
from btstealth.level import Level
from btstealth.level.tiles import Mask
from btstealth.perception.hearing import Sound
from btstealth.storage.frames import Frame
from btstealth.world.world import World

from ..kit import theme
from ..kit.theme import Colour
from .legend import STIMULUS, ZONE
from .map_art import WALL_OUTLINE


class SceneLayer(NamedTuple):
    title: str
    icon: str
    colour: Colour
    legend: str


LAYERS = {
    "art": SceneLayer("Map art", "layers", WALL_OUTLINE, "with what was taken for walls outlined"),
    "sight": SceneLayer("Sight", "cone", theme.BLUE, "where a guard can make someone out"),
    "routes": SceneLayer("Routes", "route", theme.BLUE, "the way ahead, and numbered waypoints"),
    "memory": SceneLayer("Memory", "ring", theme.INTRUDER, "last seen, with heading and age; clues"),
    "awareness": SceneLayer(
        "Awareness", "gauge", theme.AMBER, "a ring that fills until it is sure; the alert level"
    ),
    "belief": SceneLayer("Belief", "heat", theme.INTRUDER, "where a hunter thinks its target is"),
    "candidates": SceneLayer(
        "Candidates", "square", theme.LIME, "places that the guard scored, and who claimed them"
    ),
    "noise": SceneLayer("Noise", "sound", theme.AMBER, "how far it carries over open floor"),
    "stimuli": SceneLayer("Stimuli", "waves", STIMULUS, "scents and the like, and who perceives them"),
    "zones": SceneLayer("Zones", "stop", ZONE, "and the factions that are allowed in each"),
    "light": SceneLayer("Light", "lamp", theme.AMBER, "lamps, and what they light"),
    "evidence": SceneLayer("Evidence", "warning", theme.ORANGE, "not yet dealt with"),
    "doors": SceneLayer("Doors", "door", theme.ORANGE, "open, shut or locked"),
    "reach": SceneLayer("Player's reach", "heat", theme.GREEN, "where the player could be by now, unnoticed"),
    "graph": SceneLayer("Navigation graph", "mesh", theme.TEAL, "steps and links"),
    "names": SceneLayer("Names", "label", theme.TEXT, "and what guards say"),
}
USUAL_LAYERS = frozenset(LAYERS) - {"graph", "reach"}


@dataclass
class LevelScene:
    """With no `selected` guard, all are drawn alike. Belief needs `world`, which a bare recording lacks."""

    frame: Frame
    level: Level
    world: World | None
    selected: str | None = None
    # Recent sounds, each with its age in seconds.
    sounds: list[tuple[float, Sound]] = field(default_factory=list)
    speech: dict[str, str] = field(default_factory=dict)
    # The level as guards saw it, if they have changed it since.
    sensed_level: Level | None = None
    # Whether each guard's name is followed by its active node, where no panel shows that.
    names_say_more: bool = False
    # The same tick in another run.
    ghosts: Frame | None = None
    # The places among which the selected guard has chosen.
    choice: Choice | None = None
    # The tiles where the player could be, by row and column.
    reach: Mask | None = None

    def in_focus(self, guard: str) -> bool:
        return self.selected in (None, guard)
