"""How a tick that is simulated again differs from its record."""

from typing import Any

import msgspec

from btstealth.state import Document, Fields
from btstealth.storage.recording.packing import FARTHEST


def first_difference(recorded: Document, simulated: Document) -> str | None:
    """What differs by more than a recording's rounding, in words; or None. It takes the poses out of both."""
    # The keyframes of the first format hold no sounds.
    del simulated["sounds"], recorded["sounds"]
    was, now = _take_poses(recorded), _take_poses(simulated)
    is_same = recorded == msgspec.msgpack.decode(msgspec.msgpack.encode(simulated))  # quicker than the search
    if not is_same and (found := _difference(recorded, simulated, "")):
        return found
    for name, (x, y, facing) in was.items():
        *here, faces = now[name]
        here = [min(max(value, -FARTHEST), FARTHEST) for value in here]
        if max(abs(x - here[0]), abs(y - here[1])) > 0.002:
            return f"{name} was at ({x:g}, {y:g}) and is now at ({here[0]:.3f}, {here[1]:.3f})"
        if abs((facing - faces + 180) % 360 - 180) > 0.2:
            return f"{name} faced {facing:g} degrees and now faces {faces:.1f}"
    return None


def _take_poses(document: Document) -> dict[str, tuple[float, ...]]:
    cast = document["guards"] | document["intruders"]
    return {name: (*it.pop("pos"), it.pop("facing")) for name, it in cast.items()}


def _difference(was: Any, now: Any, place: str) -> str | None:
    if was == now:
        return None
    if isinstance(now, msgspec.Struct):
        now = Fields(msgspec.structs.asdict(now))
    if isinstance(was, dict) and isinstance(now, dict):
        # A field that only one version of the library shows is no difference.
        keys = [key for key in was if key in now] if isinstance(now, Fields) else was | now
        pairs = [(key, was.get(key, "nothing"), now.get(key, "nothing")) for key in keys]
    elif isinstance(was, list) and isinstance(now, list | tuple) and len(was) == len(now):
        pairs = list(zip(range(len(was)), was, now, strict=True))
    elif isinstance(was, float) and isinstance(now, float) and abs(was - now) <= 0.002:
        return None
    else:
        return f"{place} was {was!r} and is now {msgspec.to_builtins(now)!r}"
    found = (_difference(old, new, f"{place}.{key}".lstrip(".")) for key, old, new in pairs if old != new)
    return next(filter(None, found), None)
