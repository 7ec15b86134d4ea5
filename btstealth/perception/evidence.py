"""Signs that something is wrong: a body, a door that should be shut, or whatever the game adds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from btstealth.geometry import Point
from btstealth.level import Cell, Door
from btstealth.perception.visibility import onlookers

if TYPE_CHECKING:
    from btstealth.guard.stage import Stage

BODY, OPEN_DOOR = "a body", "an open door"


class Evidence(Struct):
    what: str
    at: Point
    # The knocked-out guard, for a body.
    victim: str | None = None
    # The row of the guard who is seeing to it.
    claimed_by: int | None = None


class Scene(Struct):
    """The evidence that nobody has dealt with yet."""

    evidence: list[Evidence] = []
    # The doors that were open at the start, or that a guard has left open.
    meant_open: set[Cell] = set()
    door_version: int = 0


def note_door_used(stage: Stage, door: Cell) -> None:
    """A guard has opened or shut a door, which is therefore as it should be."""
    if door in stage.level.open_doors:
        stage.scene.meant_open.add(door)
    else:
        stage.scene.meant_open.discard(door)


def open_as_meant(stage: Stage, door: Cell) -> None:
    """Open a door for a guard. That makes no evidence, so it calls for no review of the others."""
    scene, level = stage.scene, stage.level
    is_reviewed = scene.door_version == level.door_version
    level.set_door(door, Door.OPEN)
    scene.meant_open.add(door)
    if is_reviewed:
        scene.door_version = level.door_version


def show_evidence(stage: Stage) -> None:
    """Bring each piece of evidence that nobody is seeing to before the guards who can see it."""
    scene, level, bodies = stage.scene, stage.level, stage.bodies
    if scene.door_version != level.door_version:
        _review_doors(stage)
    unclaimed = [it for it in scene.evidence if it.claimed_by is None or not _is_being_seen_to(stage, it)]
    if unclaimed:
        xs, ys = np.array(list(zip(*(evidence.at for evidence in unclaimed), strict=True)), np.float64)
        for row, index in onlookers(bodies.table, *stage.optics(), xs, ys):
            bodies.owners[row].guard.senses.behold(unclaimed[index])


def _is_being_seen_to(stage: Stage, evidence: Evidence) -> bool:
    """A claim lapses when its guard is called away."""
    claimant = getattr(stage.bodies.owners.get(evidence.claimed_by or 0), "guard", None)
    if claimant is not None and evidence.at in claimant.orders.top.args.values():
        return True
    evidence.claimed_by = None
    return False


def _review_doors(stage: Stage) -> None:
    scene, open_doors = stage.scene, stage.level.open_doors
    scene.door_version = stage.level.door_version
    scene.meant_open &= open_doors
    wrong = open_doors - scene.meant_open
    scene.evidence = [each for each in scene.evidence if each.what != OPEN_DOOR or each.at in wrong]
    unnoted = wrong.difference(each.at for each in scene.evidence if each.what == OPEN_DOOR)
    by_row = sorted(unnoted, key=lambda door: door[::-1])
    scene.evidence += [Evidence(OPEN_DOOR, (float(x), float(y))) for x, y in by_row]
