"""A crossing and how hard it is, as one PNG."""

import itertools
import math
import textwrap
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from btstealth.geometry import Point
from btstealth.testing.floor_plans import (
    BACKGROUND,
    FLOOR,
    MARGIN,
    TEXT,
    WARNING,
    draw_plan,
    png,
    tile_pixels,
)
from btstealth.testing.solver.crossing import Crossing
from btstealth.testing.solver.difficulty import Assessment
from btstealth.testing.solver.problem import Problem

SAFE, WATCHED = (38, 112, 88), (52, 70, 122)
WALKING, RUNNING, GUARD, IDLE = (255, 255, 255), (253, 231, 37), (255, 150, 70), (165, 170, 182)
LEGEND = {
    "safe": SAFE,
    "watched at times": WATCHED,
    "out of reach": FLOOR,
    "walk": WALKING,
    "run": RUNNING,
    "guard": GUARD,
    "guard who changes nothing": IDLE,
    "tightest or farthest point": WARNING,
}
LEAST_WIDTH, LINE_HEIGHT, CHARACTER_WIDTH = 960, 20, 7
# A shorter wait, in seconds, is not marked.
LEAST_WAIT = 0.5
Colour = tuple[int, int, int]


def draw_crossing(crossing: Crossing, assessment: Assessment) -> bytes:
    problem = crossing.search.problem
    level = problem.world.level
    colours = np.where(
        assessment.safe[..., None], SAFE, np.where(assessment.reached[..., None], WATCHED, FLOOR)
    )
    plan = draw_plan(level, colours)
    sketch = _Sketch(plan, tile_pixels(level))
    colours_of = {name: IDLE if name in assessment.idle_guards else GUARD for name in problem.world.guards}
    for name, trail in _trails(problem).items():
        sketch.line(trail, colours_of[name], 1)
    _draw_route(sketch, crossing, assessment)
    for name, guard in problem.world.guards.items():
        sketch.mark(guard.position, colours_of[name], name)
    width = max(plan.width, LEAST_WIDTH)
    notes = [*([crossing.gap.reason] if crossing.gap else []), *assessment.text(crossing).splitlines()]
    lines = [
        line
        for note in notes
        for line in textwrap.wrap(note.replace("×", " times"), width // CHARACTER_WIDTH)
    ]
    top = 52 + LINE_HEIGHT * (len(lines) + 2)
    picture = Image.new("RGB", (width + 2 * MARGIN, top + plan.height + MARGIN), BACKGROUND)
    picture.paste(plan, (MARGIN, top))
    pen, left, font = ImageDraw.Draw(picture), MARGIN, sketch.font
    pen.text((MARGIN, MARGIN), crossing.headline, TEXT, ImageFont.load_default(20))
    for number, line in enumerate(lines):
        pen.text((MARGIN, 48 + number * LINE_HEIGHT), line, TEXT, font)
    for name, colour in LEGEND.items():
        pen.rectangle((left, top - 28, left + 14, top - 14), colour, IDLE)
        pen.text((left + 20, top - 29), name, TEXT, font)
        left += 38 + int(pen.textlength(name, font))
    return png(picture)


class _Sketch:
    """Draws in tiles. Labels keep clear of each other and of the picture's edge."""

    def __init__(self, image: Image.Image, size: int) -> None:
        self._image, self._pen, self._size = image, ImageDraw.Draw(image), size
        self.font = ImageFont.load_default(14)
        self._labels: list[tuple[float, float, float]] = []

    def _at(self, spot: Point) -> Point:
        return (spot[0] + 0.5) * self._size, (spot[1] + 0.5) * self._size

    def line(self, spots: Iterable[Point], colour: Colour, width: int) -> None:
        """A jump, as by a stair, is a hairline."""
        for start, end in itertools.pairwise(spots):
            self._pen.line(
                [self._at(start), self._at(end)], colour, 1 if math.dist(start, end) > 1.5 else width
            )

    def mark(self, spot: Point, colour: Colour, label: str, ring: bool = False) -> None:
        (x, y), radius = self._at(spot), max(self._size * (0.55 if ring else 0.28), 3)
        box = x - radius, y - radius, x + radius, y + radius
        self._pen.ellipse(box, None if ring else colour, colour if ring else BACKGROUND, 3 if ring else 1)
        width = self._pen.textlength(label, self.font)
        left = x + radius + 3 if x + radius + 3 + width < self._image.width else x - radius - 3 - width
        for top in (y - 8 + 16 * shift for shift in (0, -1, 1, -2, 2)):
            if not any(
                left < end and start < left + width and abs(top - row) < 16
                for start, end, row in self._labels
            ):
                self._labels.append((left, left + width, top))
                self._pen.text((left, top), label, colour, self.font, stroke_width=2, stroke_fill=BACKGROUND)
                return


def _trails(problem: Problem) -> dict[str, list[Point]]:
    """Where each guard walks when nothing disturbs it."""
    world = problem.undisturbed()
    trails = {name: [guard.position] for name, guard in world.guards.items()}
    stride = max(round(problem.rate / 5), 1)
    for _ in range(problem.ticks // stride):
        world.step(stride)
        for name in trails.keys() & world.guards.keys():
            trails[name].append(world.guards[name].position)
    return trails


def _draw_route(sketch: _Sketch, crossing: Crossing, assessment: Assessment) -> None:
    problem, solution = crossing.search.problem, crossing.solution
    marks = [
        (problem.start, "start"),
        *((stop, "via") for stop in problem.stops[:-1]),
        (problem.stops[-1], "goal"),
    ]
    if solution:
        ends = [*(it.time for it in solution.stretches[1:]), solution.seconds]
        for (time, verb, tile), end in zip(solution.stretches, ends, strict=False):
            spots = solution.positions[max(round(time * problem.rate) - 1, 0) : round(end * problem.rate)]
            sketch.line(spots, RUNNING if verb == "run" else WALKING, 3)
            if verb == "wait" and end - time >= LEAST_WAIT:
                marks.append((tile, f"wait {end - time:.1f} s"))
        for _, origin, spot in solution.coins:
            sketch.line([origin, spot], RUNNING, 1)
            sketch.mark(spot, RUNNING, "coin", ring=True)
    for tile, label in marks:
        sketch.mark(tile, WALKING, label)
    if squeeze := assessment.tightest:
        sketch.mark(squeeze.tile, WARNING, f"{squeeze.slack:.1f} s of slack", ring=True)
    elif crossing.gap:
        sketch.mark(crossing.gap.closest, WARNING, "farthest", ring=True)
