"""Everything about the window that is not about the run: what is open, chosen, scrolled and folded."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from .kit import theme
from .kit.box import Box, Point
from .kit.controls import Form, Menu, Scroll, TextField
from .kit.theme import Colour
from .model.story import LogFilter
from .scene.camera import Camera
from .scene.scene import USUAL_LAYERS

Tab = Literal["Why", "Senses", "Memory", "Blackboard", "Timing", "Breakpoints"]


@dataclass
class Toast:
    text: str
    icon: str = "check"
    colour: Colour = theme.GREEN
    seconds: float = 5.0


@dataclass
class TreeView:
    """How one tree is shown."""

    x: float = 0.0
    y: float = 0.0
    # Nodes that the user has folded or unfolded. The rest follow the active path.
    folds: dict[int, bool] = field(default_factory=dict)
    # The branches that were folded to fit, the tick last shown, and what they were fitted to.
    fitted: tuple[frozenset[int], int, object] = (frozenset(), 0, None)
    # What was last scrolled into sight, so that it is not done again over the user's own scrolling.
    revealed: object = None


@dataclass
class ViewState:
    # With no camera, the whole level is fitted to its box.
    camera: Camera | None = None
    level_box: Box = field(default_factory=lambda: Box(0, 0, 1, 1))
    follow_guard: bool = False
    layers: set[str] = field(default_factory=lambda: set(USUAL_LAYERS))
    making_noise: bool = False
    # A character being dragged, and where it would land.
    carrying: tuple[str, Point] | None = None

    # A section's key and a node's index.
    node: tuple[str, int] | None = None
    open_section: str | None = None
    closed_sections: set[str] = field(default_factory=set)
    unfold_all: bool = False
    trees: defaultdict[str, TreeView] = field(default_factory=lambda: defaultdict(TreeView))
    tab: Tab = "Why"

    # The first tick shown and how many are, or None for the whole run.
    time_window: tuple[float, float] | None = None
    timeline_saw: tuple[int, str | None] = (0, None)
    log_search: TextField = field(default_factory=lambda: TextField(hint="Filter"))
    log_filter: LogFilter = field(default_factory=LogFilter)
    log_selected_only: bool = False
    # The tick at which the log was scrolled by hand, and its first row. At any other tick it follows.
    log_scrolled: tuple[int, float] | None = None

    scrolls: defaultdict[str, Scroll] = field(default_factory=lambda: defaultdict(Scroll))
    splits: dict[str, float] = field(
        default_factory=lambda: {"side": 0.375, "dock": 0.28, "log": 0.47, "inspector": 0.29}
    )
    magnification: float = 1.0
    focus: TextField | None = None
    menu: Menu | None = None
    form: Form | None = None
    showing_keys: bool = False
    toast: Toast | None = None
