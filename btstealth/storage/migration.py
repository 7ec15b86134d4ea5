"""Saved state of earlier formats, in today's. A part ignores the keys that are not its own."""

import numpy as np

from btstealth.level import tile_at
from btstealth.state import Document


def from_version_1(old: Document) -> Document:
    scene = old["scene"] | {"meant_open": dict.fromkeys(map(tuple, old["scene"]["meant_open"]))}
    lamps = {"by_tile": {tile_at(lamp["at"]): lamp for lamp in old["lamps"]}}
    queue = {"rows": dict.fromkeys(old["route_queue"]), "debt": old["route_debt"]}
    squads = {"boards": old["squad_boards"]}
    return old | {
        "schedule": old["cues"],
        "events": {"last_tick": old["last_events"], "pending": old["pending_events"]},
        "perception": old | {"scene": scene, "lamps": lamps, "hearing": old, "squads": squads},
        "crowd": {"queue": queue, "waiting": dict.fromkeys(old["waiting"])},
        "bodies": _bodies(old),
        "guards": [_guard(guard) for guard in old["guards"]],
        "intruders": [_intruder(intruder) for intruder in old["intruders"]],
    }


def _guard(old: Document) -> Document:
    walker: Document = old["walker"]
    aside = old["aside"] and old["aside"] | {
        "asker": old["aside"]["winner"],
        "way": old["aside"]["keep_clear"][0],
    }
    parts = {"memory": old["known"], "perceiver": old, "locomotion": old | walker | {"aside": aside}}
    return old | walker | parts | {"orders": old | {"stack": old["orders"]}}


def _intruder(old: Document) -> Document:
    walker: Document = old["walker"]
    progress: Document = old["progress"]
    stride = {f"_{key}": progress[key] for key in ("stride_began", "stride_length")}
    return old | walker | stride | {"actor": walker | progress}


def _bodies(old: Document) -> Document:
    bodies = {}
    for group, ghost in (("guards", "knocked_out"), ("intruders", "caught")):
        for walker in (character["walker"] for character in old[group]):
            body = walker["body"]
            eye = {f"eye_{key}": body[key] for key in ("x", "y", "facing", "reach")}
            bodies[walker["row"]] = body | eye | {"knocked_out": 0, "caught": 0, ghost: body["ghost"]}
    rows = sorted(bodies)
    names = bodies[rows[0]] if rows else ()
    return {
        "rows": rows,
        "columns": {key: np.array([bodies[row][key] for row in rows], "<f8").tobytes() for key in names},
    }
