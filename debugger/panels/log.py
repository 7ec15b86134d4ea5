"""The decision log, which keeps the tick on screen in sight."""

from bisect import bisect_right
from functools import partial

from .. import actions
from ..kit import theme
from ..kit.box import Box, clamp
from ..kit.ui import Ui
from ..model.story import LogEntry, by_tick
from ..state import DebuggerState
from .parts import Strip, header, placeholder

_LINE, _PADDING, _MOST_LINES = 15, 5, 4


def draw_log(ui: Ui, state: DebuggerState, box: Box) -> None:
    strip, rest = header(ui, state, box)
    _tools(ui, state, strip)
    if entries := state.log:
        with ui.within(rest):
            _Log(ui, state, rest, entries).draw()
    else:
        placeholder(
            ui, rest, "No decision matches." if state.session.run.story.entries else "No decisions yet."
        )


def _tools(ui: Ui, state: DebuggerState, strip: Strip) -> None:
    view = state.view
    strip.title("Decisions")
    only = partial(actions.toggle, view, "log_selected_only")
    strip.button(
        "log/guard", only, "person", "", "Only the selected guard's", right=True, on=view.log_selected_only
    )
    if view.log_search.text:
        strip.button("log/clear", view.log_search.replace, "cross", "", "Clear the filter", right=True)
    box = strip.take(min(190, strip.room.w - 4), right=True, gap=4).inset(2, 1)
    focus = partial(setattr, view, "focus", view.log_search)
    ui.field("log/search", box, view.log_search, view.focus is view.log_search, focus)


class _Log:
    def __init__(self, ui: Ui, state: DebuggerState, box: Box, entries: list[LogEntry]) -> None:
        self.ui, self.state, self.box, self.entries = ui, state, box, entries
        session = state.session
        self.tick, self.rate = session.tick, session.tick_rate
        self.time_width = ui.width(f"{session.run.planned / self.rate:.2f}", 11) + 1
        self.actor_width = clamp(max(ui.width(it, 11, True) for it in session.run.story.by_actor) + 1, 20, 76)
        self.text_x = box.x + 10 + self.time_width + 8 + self.actor_width + 24

    def draw(self) -> None:
        view, box, entries = self.state.view, self.box, self.entries
        last_first = self._first_that_ends_at(len(entries), box.h)
        if view.log_scrolled and view.log_scrolled[0] == self.tick:
            first = clamp(view.log_scrolled[1], 0, last_first)
        else:
            first = min(
                self._first_that_ends_at(bisect_right(entries, self.tick, key=by_tick), box.h * 0.72),
                last_first,
            )

        def move(rows: float) -> None:
            nonlocal first
            first = clamp(first + rows, 0, last_first)
            view.log_scrolled = (self.tick, first)

        self.ui.region("log", box, scroll=lambda dx, dy: move(-2 * dy))
        y, index = box.y + 2, round(first)
        while index < len(entries) and (y + self._height(index) <= box.bottom or index == round(first)):
            self._row(index, Box(box.x, y, box.w, self._height(index)), round(first))
            y, index = y + self._height(index), index + 1
        row = _LINE + _PADDING
        self.ui.scrollbar("log", box, first * row, last_first * row + box.h, lambda by: move(by / row))

    def _lines(self, index: int) -> tuple[str, ...]:
        return self.ui.wrap(self.entries[index].text, self.box.right - 12 - self.text_x, 11, _MOST_LINES)

    def _height(self, index: int) -> float:
        return len(self._lines(index)) * _LINE + _PADDING

    def _first_that_ends_at(self, end: int, room: float) -> int:
        first, room = end, room - 2
        while first and (room := room - self._height(first - 1)) >= 0:
            first -= 1
        return min(first, max(0, end - 1))

    def _row(self, index: int, row: Box, first: int) -> None:
        ui, entry, entries = self.ui, self.entries[index], self.entries

        def go() -> None:
            actions.show_entry(self.state, entry)
            self.state.view.log_scrolled = (entry.tick, first)

        hot = ui.link(f"entry/{index}", row, go)
        if entry.tick == self.tick or hot:
            ui.fill(
                row, theme.mix(theme.PANEL, theme.ACCENT, 0.16) if entry.tick == self.tick else theme.RAISED
            )
        is_ahead = entry.tick > self.tick
        if is_ahead and (index == 0 or entries[index - 1].tick <= self.tick):
            ui.rule((row.x, row.y), (row.right, row.y), theme.mix(theme.PANEL, theme.ACCENT, 0.7))
        icon, colour = theme.event_look(entry.kind)
        colour = theme.order_colour(entry.order) if entry.order else colour
        line = Box(row.x + 10, row.y + _PADDING / 2, self.time_width, _LINE)
        ui.text(f"{entry.tick / self.rate:.2f}", line, theme.FAINT, 11, align=1)
        actor = Box(line.right + 8, line.y, self.actor_width, _LINE)
        ui.text(
            entry.actor,
            actor,
            theme.FAINT if is_ahead else theme.DIM,
            11,
            entry.actor == self.state.session.guard,
        )
        ui.icon(
            icon,
            (self.text_x - 11, line.centre[1]),
            theme.mix(theme.PANEL, colour, 0.5 if is_ahead else 1),
            12,
            1.8,
        )
        for number, words in enumerate(self._lines(index)):
            room = Box(self.text_x, line.y + number * _LINE, row.right - 12 - self.text_x, _LINE)
            ui.text(words, room, theme.FAINT if is_ahead else theme.TEXT, 11)
