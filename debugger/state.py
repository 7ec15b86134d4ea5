"""The whole state of the debugger, as its panels and commands are handed it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from btstealth.storage.frames import GuardFrame, IntruderFrame

from .kit import theme
from .kit.controls import Form
from .model.outline import OutlineNode
from .model.reach import PlayerReach
from .model.sections import Section
from .model.session import Session
from .model.story import LogEntry
from .scene.beams import Beams
from .scene.camera import Camera
from .scene.terrain import Terrain
from .view import Toast, ViewState


@dataclass
class DebuggerState:
    """`trees` and `walls` are what the run was loaded with, for the tests that are saved from it."""

    session: Session
    title: str
    trees: list[Path] = field(default_factory=list)
    walls: list[str] | None = None
    view: ViewState = field(default_factory=ViewState)
    reach: PlayerReach = field(default_factory=PlayerReach)
    beams: Beams = field(default_factory=Beams)
    terrain: Terrain = field(default_factory=Terrain)
    # What an editor does instead, by the name of a button's command.
    overrides: dict[str, Callable[[], object]] = field(default_factory=dict)

    @property
    def camera(self) -> Camera:
        view, moment = self.view, self.session.moment
        camera = view.camera or Camera.fitting(moment.level, view.level_box)
        followed: GuardFrame | IntruderFrame | None = moment.guard if view.follow_guard else None
        if self.session.driver and view.camera:
            followed = moment.frame.intruders.get(self.session.driver.name)
        if followed and not view.carrying:
            view.camera = camera = camera.putting(followed.pos, view.level_box.centre)
        return camera

    @property
    def log(self) -> list[LogEntry]:
        view, session = self.view, self.session
        guard = session.guard if view.log_selected_only else None
        return view.log_filter.apply(session.run.story, view.log_search.text, guard)

    def node_in_question(self) -> tuple[Section, OutlineNode] | None:
        """The node that was clicked, or else the one at which the tick stands."""
        session = self.session
        sections, error = session.moment.sections, session.crash and session.crash.node
        for section in sections:
            nodes = section.outline.nodes
            if self.view.node and self.view.node[0] == section.key and self.view.node[1] < len(nodes):
                return section, nodes[self.view.node[1]]
        for section in sections:
            if error and (error.guard, error.tree) == (session.guard, section.outline.name):
                return section, section.outline.nodes[error.index]
        return next(((it, it.active) for it in sections if it.is_current and it.active), None)

    def tell(self, text: str, icon: str = "check", seconds: float = 5) -> None:
        self.view.toast = Toast(text, icon, theme.GREEN if icon == "check" else theme.BLUE, seconds)

    def warn(self, text: str) -> None:
        self.view.toast = Toast(text, "warning", theme.AMBER, 20)

    def ask(self, form: Form) -> None:
        self.session.pause()
        self.view.form, self.view.focus = form, next(iter(form.fields.values()), None)
