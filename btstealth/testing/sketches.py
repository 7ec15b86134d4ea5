"""A small text map of one moment, for a reviewer of a snapshot."""

from collections.abc import Callable

from btstealth.events import Event
from btstealth.guard.guard import Guard
from btstealth.level import Cell, tile_at
from btstealth.level.tiles import CHAR_OF_DOOR, CHAR_OF_TILE
from btstealth.world.world import World

KEY_MOMENTS = ("spotted", "lost", "caught", "heard", "blocked", "gave_way")
LEGEND = "> v < ^ the guard, G other guards, @ an intruder, ? where it was lost or heard"
# Tiles shown round what matters, and the most that are shown on either side of the guard.
MARGIN, REACH = (5, 2), (20, 7)


def sketch(world: World, guard: Guard, event: Event, follows: Callable[[str], bool]) -> list[str]:
    """The rows of the level round a guard and the place of its event."""
    level, here = world.level, guard.tile
    place: Cell = getattr(event, "at", here)
    marks = {place: "?"} if event.kind in ("lost", "heard") else {}
    marks |= {other.tile: "G" for other in world.guards.values() if follows(other.name)}
    marks |= {tile_at(intruder.position): "@" for intruder in world.intruders.values()}
    marks[here] = ">v<^"[int((guard.facing + 45) % 360 // 90)]
    columns, rows = (
        range(
            max(min(here[axis], place[axis]) - MARGIN[axis], here[axis] - REACH[axis], 0),
            min(max(here[axis], place[axis]) + MARGIN[axis], here[axis] + REACH[axis], size - 1) + 1,
        )
        for axis, size in enumerate((level.width, level.height))
    )

    def char(x: int, y: int) -> str:
        door = level.doors.get((x, y))
        return marks.get((x, y)) or (CHAR_OF_TILE[level.tiles[y, x]] if door is None else CHAR_OF_DOOR[door])

    return ["".join(char(x, y) for x in columns) for y in rows]
