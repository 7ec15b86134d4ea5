"""What squad-mates tell each other, and when they are in contact to do so."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from btstealth.actors.bodies import GUARD, Table
from btstealth.geometry import length
from btstealth.level import kernel, sight_clear
from btstealth.level.tiles import Mask
from btstealth.perception.hearing import Report, make_noise

if TYPE_CHECKING:
    from btstealth.guard.guard import Guard

# How many times a sighting is passed on after its witness has called it out.
RELAYS = 1
# A hunter works with this many of its nearest mates, however large the squad.
MOST_MATES = 4


@kernel
def in_contact(bodies: Table, row: int, solid: Mask) -> list[tuple[float, int]]:
    """The distance and row of each hunting guard within a shout, which walls halve, or a radio call."""
    me, found = bodies[row], []
    for other_row in range(len(bodies)):
        other = bodies[other_row]
        if other.kind != GUARD or not other.hunting or other_row == row:
            continue
        distance, carries = length(other.x - me.x, other.y - me.y), min(me.shout_range, other.shout_range)
        in_earshot = distance <= carries / 2 or (
            distance <= carries and sight_clear(solid, me.x, me.y, other.x, other.y)
        )
        if in_earshot or (me.radio and other.radio):
            found.append((distance, other_row))
    return found


def fellow_hunters(guard: Guard, target: str) -> list[Guard]:
    """The nearest squad-mates in contact who are hunting the same target."""
    bodies, mates = guard.motion.stage.bodies, []
    for _, row in sorted(in_contact(bodies.table, guard.motion.row, guard.level.solid)):
        mate = bodies.owners[row].guard
        belief = mate.memory.known.belief
        if mate.squad == guard.squad and belief is not None and belief.target == target:
            mates.append(mate)
            if len(mates) == MOST_MATES:
                break
    return mates


def call_out(guard: Guard, target: str) -> bool:
    """Pass on the last sighting of a target, with its original time. False if there is nothing to pass on."""
    sighting = guard.memory.known.targets.get(target)
    if sighting is None or sighting.hops > RELAYS:
        return False
    stage = guard.motion.stage
    told = msgspec.structs.replace(sighting, hops=sighting.hops + 1, lost=True, unreachable_at=None)
    report = Report(guard.name, guard.squad, target, told, by_radio=guard.profile.radio and not sighting.hops)
    make_noise(stage, guard.position, guard.profile.shout_range, "a shout", report)
    return True
