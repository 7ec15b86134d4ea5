"""Where two lists of decision lines part, told so that it can be taken in at a glance."""

import collections
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

# What starts a line of a snapshot that illustrates it and is not compared.
SKETCH_MARK = "         | "
LINES_BEFORE, LINES_AFTER = 3, 3
_TIME = re.compile(r" *(\d+\.\d\d)  ")


class LineDifference(NamedTuple):
    """The last lines that agree, and the first few of each side from where they do not."""

    before: list[str]
    old: list[str]
    new: list[str]

    @property
    def time(self) -> float | None:
        """When the earlier of the two differing decisions was made."""
        times = (_TIME.match(lines[0]) for lines in (self.old, self.new) if lines)
        return min((float(match[1]) for match in times if match), default=None)

    def headline(self, old_name: str, new_name: str) -> list[str]:
        """The decision that differs, beside what the same guard decided on the other side."""
        old, new = self.old[:1], self.new[:1]
        if old and new and (first := _stamp(old[0])) != (second := _stamp(new[0])):
            if first < second:
                new = [line for line in self.new if _stamp(line)[1] == first[1]][:1]
            else:
                old = [line for line in self.old if _stamp(line)[1] == second[1]][:1]
        width = max(len(old_name), len(new_name)) + 1
        sides = (old_name, old), (new_name, new)
        return [
            f"  {name + ':':<{width}}{lines[0] if lines else '   no such decision'}" for name, lines in sides
        ]

    def lines(self) -> list[str]:
        """The place where they part, as a diff."""
        old, new = self.old[:LINES_AFTER], self.new[:LINES_AFTER]
        # Stop where the two sides come together again.
        for kept, added in sorted(itertools.product(range(len(self.old)), range(len(self.new))), key=sum):
            if self.old[kept] == self.new[added]:
                old, new = old[:kept], new[:added]
                break
        marked = zip(" -+", (self.before, old, new), strict=True)
        return [f"{mark} {line}" for mark, lines in marked for line in lines]


def compared_lines(text: str) -> list[str]:
    """A snapshot's lines without its maps, and without what an editor or a checkout may have changed."""
    lines = (line.rstrip() for line in text.removeprefix("\ufeff").splitlines())
    return [line for line in lines if line and not line.startswith(SKETCH_MARK.rstrip())]


def first_difference(old: Iterable[str], new: Iterable[str]) -> LineDifference | None:
    """Reads no further than it has to."""
    olds, news = iter(old), iter(new)
    before: collections.deque[str] = collections.deque(maxlen=LINES_BEFORE)
    for was, now in itertools.zip_longest(olds, news):
        if was != now:
            old_lines, new_lines = (
                [] if first is None else [first, *itertools.islice(rest, 20)]
                for first, rest in ((was, olds), (now, news))
            )
            return LineDifference(list(before), old_lines, new_lines)
        before.append(was)
    return None


def _stamp(line: str) -> tuple[float, str]:
    """A decision's time and guard, by which decisions are in order."""
    match = _TIME.match(line)
    return (float(match[1]), line[match.end() :].split("  ")[0]) if match else (0.0, "")
