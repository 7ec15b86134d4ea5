"""What squad-mates share and tell each other, and when they are in contact to do so."""

from collections.abc import Mapping

import msgspec
import numpy as np

from btstealth.actors.bodies import GUARD, Bodies, Table, is_up
from btstealth.geometry import length
from btstealth.level import TALL, Barriers, Level, kernel, line_clear
from btstealth.perception.hearing import Call, Hearing
from btstealth.perception.perceiver import Perceiver
from btstealth.state import Document, Stateful, capture_board, restore_board
from btstealth.tree import Blackboard

# How many times a sighting is passed on after its witness has called it out.
RELAYS = 1
# A hunter works with this many of its nearest mates, however large the squad.
MOST_MATES = 4


@kernel
def in_contact(bodies: Table, row: int, barriers: Barriers, hunting: bool) -> list[tuple[float, int]]:
    """The distance and row of each (`hunting`) guard within a shout, which walls halve, or a radio call."""
    me, found = bodies[row], []
    for other_row in range(len(bodies)):
        other = bodies[other_row]
        if other.kind != GUARD or not is_up(other) or (hunting and not other.hunting) or other_row == row:
            continue
        distance, carries = length(other.x - me.x, other.y - me.y), min(me.shout_range, other.shout_range)
        in_earshot = distance <= carries / 2 or (
            distance <= carries and line_clear(barriers, TALL, me.x, me.y, other.x, other.y)
        )
        if in_earshot or (me.radio and other.radio):
            found.append((distance, other_row))
    return found


class Squads(Stateful):
    def __init__(
        self, level: Level, bodies: Bodies, hearing: Hearing, perceivers: Mapping[int, Perceiver]
    ) -> None:
        self._level, self._bodies, self._hearing, self._perceivers = level, bodies, hearing, perceivers
        self.boards: dict[str, Blackboard] = {}

    def board(self, squad: str) -> Blackboard:
        return self.boards.setdefault(squad, Blackboard())

    def mates_in_contact(self, me: Perceiver, hunting: str | None = None) -> list[Perceiver]:
        """The nearest squad-mates in contact; or the nearest of those who are hunting this target."""
        mates = []
        for _, row in sorted(
            in_contact(self._bodies.table, me.actor.row, self._level.barriers, bool(hunting))
        ):
            mate = self._perceivers[row]
            belief = mate.memory.belief
            if mate.squad == me.squad and (not hunting or (belief is not None and belief.target == hunting)):
                mates.append(mate)
                if len(mates) == MOST_MATES:
                    break
        return mates

    def call_out(self, me: Perceiver, target: str) -> bool:
        """Pass on a target's last sighting, with its original time. False if there is none to pass."""
        sighting = me.memory.targets.get(target)
        if sighting is None or sighting.hops > RELAYS:
            return False
        told = msgspec.structs.replace(
            sighting, hops=sighting.hops + 1, lost=True, unreachable_at=None, delay=0.0
        )
        radios = self._radios(me.squad) if me.profile.radio and not sighting.hops else []
        call = Call(me.actor.name, me.squad, target, told)
        self._hearing.call_out(me.actor.where, me.profile.shout_range, call, radios)
        return True

    def capture(self) -> Document:
        boards = {name: capture_board(board, f"squad {name!r}") for name, board in self.boards.items()}
        return super().capture() | {"boards": boards}

    def restore(self, state: Document) -> None:
        super().restore(state)
        for name, board in state["boards"].items():
            self.board(name).update(restore_board(board))

    def _radios(self, squad: str) -> list[int]:
        rows = np.flatnonzero(self._bodies.table["radio"]).tolist()
        return [row for row in rows if self._perceivers[row].squad == squad]
