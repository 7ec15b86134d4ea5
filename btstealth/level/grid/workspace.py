"""The working memory that searches run in."""

import threading

import numpy as np

from btstealth.level.grid.search import QUEUE


class Workspace:
    """Arrays that searches reuse. Their pages cost memory only once a search has touched them."""

    def __init__(self, cells: int = 0, room: int = 0) -> None:
        self.cells, self.room = cells, room
        self.stamp = 0
        self.notes = np.zeros((cells, QUEUE + 1), np.int32)
        self.costs = np.empty(cells)
        self.keys = np.empty(4 * room)
        self.heap = np.empty(4 * room, np.int32)
        self.trail = np.empty((room, 2), np.int32)
        self.trail_bytes = self.trail.ravel().view(np.uint8).data
        self.values = np.empty(room)
        self.numbers = np.empty(room, np.int64)
        self.spots = np.empty((room, 3))
        self.legs = np.empty((room, 4))  # until there are legs, `find_way` searches in it


class _Workspaces(threading.local):
    current = Workspace()


_workspaces = _Workspaces()


def workspace(cells: int, room: int) -> Workspace:
    """This thread's workspace with a fresh stamp. `room` is twice the nodes, plus the edited edges."""
    space = _workspaces.current
    if space.cells < cells or space.room < room or space.stamp > 2**30:
        space = _workspaces.current = Workspace(max(cells, space.cells), max(room + room // 4, space.room))
    space.stamp += 2
    return space
