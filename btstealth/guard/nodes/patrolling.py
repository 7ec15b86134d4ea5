"""The leaf that reads a patrol's waypoints."""

import math
from typing import Any

from btstealth.tree import SUCCESS, Key, Leaf, Position, Seconds, Status, Waypoint


class ReadWaypoint(Leaf):
    """Write a waypoint's position, its wait (or else `pause`) and its facing (or else null) to keys."""

    waypoint: Position | Waypoint
    into: Key
    wait_into: Key
    facing_into: Key
    pause: Seconds = 0

    def step(self, guard: Any) -> Status:
        stop: Any = self.waypoint if isinstance(self.waypoint, dict) else {"at": self.waypoint}
        self.write(self.into, stop["at"])
        self.write(self.wait_into, stop.get("wait", self.pause))
        self.write(self.facing_into, stop.get("facing"))
        return SUCCESS

    def stands_for(self, guard: Any, status: Status) -> float:
        return math.inf
