"""The timeline: a lane for each guard, coloured by its order, with marks for events."""

import math
from bisect import bisect_right
from functools import partial

from .. import actions
from ..kit import theme
from ..kit.box import Box, clamp
from ..kit.ui import WHEEL_STEP, Ui
from ..model.run import Run
from ..model.story import MARKED, LogEntry, between, by_tick
from ..state import DebuggerState
from .parts import header

_RULER, _LEAST_LANE, _MOST_LANE = 24, 20, 30
_MARK, _THIN_LANE = 13, 6
_MOST_LISTED = 12
_RULER_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 21600)


def draw_timeline(ui: Ui, state: DebuggerState, box: Box) -> None:
    strip, rest = header(ui, state, box)
    strip.title("Timeline")
    is_zoomed = state.view.time_window is not None
    whole = partial(setattr, state.view, "time_window", None) if is_zoomed else None
    strip.button("time/fit", whole, "fit", "", "Show the whole run", right=True)
    strip.button("time/in", partial(actions.zoom_time, state, 2), "plus", "", "Zoom in on time", right=True)
    out = partial(actions.zoom_time, state, -2) if is_zoomed else None
    strip.button("time/out", out, "minus", "", "Zoom out", right=True)
    if other := state.session.compared:
        strip.command("difference", "First difference", right=True)
        ui.text(f"thin: {other.name}", strip.room, theme.DIM, 11)
    _Timeline(ui, state, rest).draw()


class _Timeline:
    def __init__(self, ui: Ui, state: DebuggerState, box: Box) -> None:
        self.ui, self.state, self.session, self.run = ui, state, state.session, state.session.run
        self.other = state.session.compared
        self.names = list(self.run.story.lanes | (self.other.story.lanes if self.other else {}))
        gutter = clamp(max((ui.width(name, 11, True) for name in self.names), default=0) + 22, 44, 110)
        self.track = Box(box.x + gutter, box.y, box.w - gutter - 14, box.h)
        self.lanes = box.cut_top(_RULER)[1]
        self.lane = math.floor(clamp((self.lanes.h - 6) / max(1, len(self.names)), _LEAST_LANE, _MOST_LANE))
        self.lane = max(self.lane, _LEAST_LANE + _THIN_LANE - 2) if self.other else self.lane
        self.scroll = state.view.scrolls["lanes"]
        self.scroll.content = len(self.names) * self.lane + 4
        self._keep_up()
        self.start, self.span = actions.time_window(state)

    def _keep_up(self) -> None:
        """Bring the playhead and the selected guard into sight when they change."""
        view, tick, guard = self.state.view, self.session.tick, self.session.guard
        start, span = actions.time_window(self.state)
        if view.time_window and tick != view.timeline_saw[0] and not start <= tick <= start + span:
            view.time_window = (tick - span * (0.1 if tick > start else 0.9), span)
        if guard != view.timeline_saw[1] and guard in self.names:
            top = self.names.index(guard) * self.lane
            self.scroll.offset = clamp(self.scroll.offset, top + self.lane - self.lanes.h, top)
        view.timeline_saw = (tick, guard)

    def x_of(self, tick: float) -> float:
        return self.track.x + (tick - self.start) / self.span * self.track.w

    def tick_at(self, x: float) -> float:
        return self.start + clamp((x - self.track.x) / self.track.w, 0, 1) * self.span

    def draw(self) -> None:
        ui = self.ui
        self._scrubber("ruler", self.track.inset(-6)._replace(h=_RULER), None)
        self._ruler()
        with ui.scrolled("lanes", self.lanes, self.scroll) as top:
            first = max(0, int((self.lanes.y - top) // self.lane))
            for index in range(first, min(len(self.names), first + math.ceil(self.lanes.h / self.lane) + 1)):
                self._lane(
                    self.names[index], Box(self.lanes.x, top + index * self.lane, self.lanes.w, self.lane)
                )
        self._flags()
        if self.track.x - 1 <= (x := self.x_of(self.session.tick)) <= self.track.right + 1:
            y = self.track.y + _RULER - 1
            ui.rule((x, y), (x, self.track.bottom), theme.WHITE)
            ui.polygon([(x - 4, y - 5), (x + 4, y - 5), (x, y)], theme.WHITE)

    def _scrubber(self, key: str, box: Box, guard: str | None) -> None:
        pointer, session = self.ui.pointer, self.session

        def scrub(*_: object) -> None:
            session.seek(round(self.tick_at(pointer.at[0])))

        def click() -> None:
            session.select(guard or "")
            scrub()

        def scroll(dx: float, dy: float) -> None:
            if dx:
                self.state.view.time_window = (self.start + dx * self.span / 10, self.span)
            elif guard and self.scroll.content > self.lanes.h:
                self.scroll.offset -= dy * WHEEL_STEP
            else:
                actions.zoom_time(self.state, dy, self.tick_at(pointer.at[0]))

        tip = "Drag to scrub; the wheel zooms"
        if guard and box.holds(pointer.at):
            tick, tips = self.tick_at(pointer.at[0]), []
            for run in filter(None, (self.run, self.other)):
                lane, prefix = run.story.lanes.get(guard, []), f"{run.name}: " if self.other else ""
                if index := bisect_right(lane, tick, key=by_tick):
                    since, order = lane[index - 1]
                    tips.append(f"{prefix}{order}, from {since / session.tick_rate:.2f} s")
            tip = "\n".join(tips)
        self.ui.link(key, box, click, drag=scrub, scroll=scroll, tip=tip)

    def _ruler(self) -> None:
        ui, rate, top = self.ui, self.session.tick_rate, self.track.y
        least = self.span / rate * 52 / self.track.w
        step = next((step for step in _RULER_STEPS if step >= least), math.ceil(least))
        for count in range(
            math.ceil(self.start / rate / step), math.floor((self.start + self.span) / rate / step) + 1
        ):
            seconds = count * step
            x, label = self.x_of(seconds * rate), f"{seconds:g} s" if step < 60 else f"{seconds / 60:g} min"
            ui.rule((x, top + _RULER - 5), (x, top + _RULER - 2), theme.EDGE)
            box = Box.around((x, top + 10), ui.width(label, 10) + 1, 14).moved_into(ui.clip.inset(4))
            ui.text(label, box, theme.FAINT, 10)

    def _lane(self, name: str, row: Box) -> None:
        ui, chosen = self.ui, name == self.session.guard
        label = row.cut_left(self.track.x - row.x)[0]
        hot = ui.link(f"lane/{name}", label, partial(self.session.select, name))
        if chosen:
            ui.fill(row, theme.HOVER)
        ui.text(
            name,
            Box(label.x + 12, label.y, label.w - 18, label.h),
            theme.TEXT if chosen or hot else theme.DIM,
            11,
            chosen,
        )
        bar = Box(self.track.x, row.y + 2, self.track.w, row.h - 4)
        self._scrubber(f"track/{name}", bar.inset(0, -2), name)
        ui.fill(bar, theme.VOID)
        if self.other:
            thin, bar = bar.cut_bottom(_THIN_LANE - 2, 1)
            self._spans(self.other, name, thin, None)
            for box, entries in self._marks(self.other, name, thin):
                ui.disc((box.x + _MARK / 2, thin.centre[1]), 3, _look(entries)[1], theme.VOID)
        marks = self._marks(self.run, name, bar)
        self._spans(self.run, name, bar, [box for box, _ in marks])
        for box, entries in marks:
            icon, colour = _look(entries)
            ui.plate(box.inset(-0.5, -0.5), theme.VOID, radius=_MARK)
            symbol, count = box.cut_left(_MARK)
            ui.icon(icon, symbol.centre, colour, _MARK - 3, 1.9)
            if len(entries) > 1:
                ui.text(str(len(entries)), count, theme.TEXT, 10)
            self._link(entries, box)

    def _link(self, entries: list[LogEntry], box: Box) -> None:
        """Each click goes to the next of them."""
        lines = [
            f"{it.tick / self.session.tick_rate:.2f} s: {it.actor} {it.text}" for it in entries[:_MOST_LISTED]
        ]
        lines += [f"and {len(entries) - len(lines)} more"] if len(entries) > len(lines) else []
        following = entries[bisect_right(entries, self.session.tick, key=by_tick) % len(entries)]
        go = partial(actions.show_entry, self.state, following)
        self.ui.link(f"mark/{entries[0].actor}/{entries[0].tick}", box, go, tip="\n".join(lines))

    def _spans(self, run: Run, name: str, bar: Box, marks: list[Box] | None) -> None:
        """Spans thinner than a unit are passed over, so that a long run costs no more than a short one."""
        ui, lane, end = self.ui, run.story.lanes.get(name, []), min(self.start + self.span, run.last)
        index = max(0, bisect_right(lane, self.start, key=by_tick) - 1)
        while index < len(lane) and lane[index].tick <= end:
            tick, order = lane[index]
            until = min(lane[index + 1].tick, end) if index + 1 < len(lane) else end
            left, right = self.x_of(max(tick, self.start)), self.x_of(until)
            if order:
                colour = theme.order_colour(order)
                span = Box(left, bar.y, max(2, right - left), bar.h)
                ui.fill(span, theme.mix(theme.VOID, colour, 0.75 if marks is None else 0.46))
                if not self.other:
                    ui.fill(span.cut_bottom(2)[0], colour)
                if marks is not None:
                    self._name_span(order, bar, left, right, marks)
            index = max(index + 1, bisect_right(lane, self.tick_at(left + 2), key=by_tick) - 1)

    def _name_span(self, order: str, bar: Box, left: float, right: float, marks: list[Box]) -> None:
        w, x = self.ui.width(order, 10) + 1, left + 4
        for mark in marks if right - left > w else ():
            if x - 3 < mark.right and mark.x < x + w + 2:
                x = mark.right + 3
        if x + w + 2 <= right:
            self.ui.text(order, Box(x, bar.y, w, bar.h - 2 * (not self.other)), theme.TEXT, 10)

    def _marks(self, run: Run, name: str, bar: Box) -> list[tuple[Box, list[LogEntry]]]:
        """Left to right. Each takes in the events whose own marks would touch it."""
        entries = between(run.story.marks.get(name, []), self.start, self.start + self.span)
        marks, first = [], 0
        while first < len(entries):
            box, end = Box.around((self.x_of(entries[first].tick), bar.centre[1]), _MARK, _MARK), first + 1
            while end < (
                reached := bisect_right(entries, self.tick_at(box.right + _MARK / 2 + 1), key=by_tick)
            ):
                box, end = box._replace(w=_MARK + self.ui.width(str(reached - first), 10) + 4), reached
            marks.append((box, entries[first:end]))
            first = end
        return marks

    def _flags(self) -> None:
        """Where the user changed things, and where the run broke."""
        ui, run, top = self.ui, self.run, self.track.y + _RULER
        flags = [
            (it, theme.LIME) for it in between(run.story.edits, self.start, self.start + self.span)[-50:]
        ]
        if run.crash and self.start <= run.crash.tick <= self.start + self.span:
            flags.append((LogEntry(run.crash.tick, "a node", "", f"raised {run.crash.summary}"), theme.RED))
        for entry, colour in flags:
            x = self.x_of(entry.tick)
            ui.rule((x, top), (x, self.track.bottom), colour)
            ui.icon("diamond", (x, top - 3), colour, 11)
            self._link([entry], Box.around((x, top - 3), 10, 10))


def _look(entries: list[LogEntry]) -> tuple[str, theme.Colour]:
    """That of the most telling."""
    return theme.event_look(min((it.kind for it in entries[:100]), key=MARKED.index))
