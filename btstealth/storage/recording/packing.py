"""Frames made small: a track of numbers for what moves every tick, and patches for the rest."""

from typing import Any, NamedTuple

import msgspec
import numpy as np

from btstealth.events import Event
from btstealth.level import Cell, Door
from btstealth.level.tiles import Floats
from btstealth.state import Document, Fields
from btstealth.storage.frames import Frame, as_frame
from btstealth.storage.recording.layout import Frames

# Tracks keep thousandths of a tile and tenths of a degree.
_STEPS = np.array([1000, 1000, 10])
_FARTHEST = 1e12


class Flat(NamedTuple):
    """A frame without its tick and events, with each character's x, y and facing set apart."""

    document: Document
    poses: Floats


def flatten(shown: Fields, doors: dict[Cell, Door], before: Flat | None = None) -> Flat:
    """It takes the poses out of `shown`. Most guards have only moved since `before`, and keep its copy."""
    poses = [(*character.pop("pos"), character.pop("facing")) for character in _characters(shown)]
    earlier = before.document["guards"] if before else {}
    document: Document = msgspec.to_builtins(shown | {"guards": None})
    document["guards"] = {
        name: was if (was := earlier.get(name)) == fields else msgspec.to_builtins(fields)
        for name, fields in shown["guards"].items()
    }
    # One character a door, in the order of the level's rows, from which their tiles are known.
    document["doors"] = bytes(doors.values()).translate(_DOOR_DIGITS).decode()
    return Flat(document, np.array(poses, np.float64).reshape(-1, 3))


_DOOR_DIGITS = bytes.maketrans(bytes(Door), "".join(str(int(door)) for door in Door).encode())


def unflatten(
    flat: Flat, before: Flat, tick: int, time: float, doors: list[Cell], events: list[Event]
) -> Frame:
    """The frame again. `doors` are the doors' tiles. Guards looked from their poses `before`."""
    document, earlier = _posed(flat), _posed(before)["guards"]
    for name, guard in document["guards"].items():
        guard["eye"] = dict(earlier.get(name, guard))
    return as_frame(document, tick, time, dict(zip(doors, door_states(flat), strict=True)), events)


def _posed(flat: Flat) -> Document:
    document = flat.document.copy()
    for group in ("guards", "intruders"):
        document[group] = {name: dict(it) for name, it in document[group].items()}
    for character, (x, y, facing) in zip(_characters(document), flat.poses.tolist(), strict=True):
        character["pos"], character["facing"] = (x, y), facing
    return document


def guard_lines(flat: Flat) -> dict[str, Document]:
    guards = zip(flat.document["guards"].items(), flat.poses.tolist(), strict=False)
    return {
        name: {
            "pos": pose[:2],
            "facing": pose[2],
            "orders": [*map(str, it["orders"])],
            "active": str(it["active"]),
        }
        for (name, it), pose in guards
    }


def door_states(flat: Flat) -> list[Door]:
    states = list(Door)
    return [states[int(digit)] for digit in flat.document["doors"]]


def pack_frames(flats: list[Flat], before: Flat | None) -> Frames:
    """Consecutive frames with the same characters. With no frame `before`, they stand alone."""
    documents = [before.document if before else {}, *(flat.document for flat in flats)]
    patches = [_patch(documents[index], flat.document) for index, flat in enumerate(flats)]
    poses = np.stack([flat.poses for flat in flats])
    steps = np.rint(poses.clip(-_FARTHEST, _FARTHEST) * _STEPS).astype(np.int64).reshape(len(flats), -1)
    tracks = np.diff(np.diff(steps, axis=0, prepend=0), axis=0, prepend=0)
    return Frames(patches, before is None, tracks.T.tolist())


def unpack_frames(frames: Frames, before: Flat | None) -> list[Flat]:
    ticks = len(frames.patches)
    tracks = np.array(frames.tracks, np.int64).reshape(len(frames.tracks), ticks)
    poses = tracks.cumsum(axis=1).cumsum(axis=1).T.reshape(ticks, len(tracks) // 3, 3) / _STEPS
    document, flats = before.document if before and not frames.whole else {}, []
    for patch, pose in zip(frames.patches, poses, strict=True):
        document = _patched(document, patch)
        flats.append(Flat(document, pose))
    return flats


def first_difference(recorded: Flat, shown: Fields, doors: dict[Cell, Door]) -> str | None:
    """What differs by more than a recording's rounding, in words; or None."""
    simulated = flatten(shown, doors)
    # The keyframes of the first format hold no sounds.
    shown = Fields(shown, doors=simulated.document["doors"], sounds=recorded.document["sounds"])
    if found := _difference(recorded.document, shown, ""):
        return found
    names = [*recorded.document["guards"], *recorded.document["intruders"]]
    for name, was, now in zip(names, recorded.poses.tolist(), simulated.poses.tolist(), strict=True):
        here = [min(max(value, -_FARTHEST), _FARTHEST) for value in now[:2]]
        if max(abs(was[0] - here[0]), abs(was[1] - here[1])) > 0.002:
            return f"{name} was at ({was[0]:g}, {was[1]:g}) and is now at ({now[0]:.3f}, {now[1]:.3f})"
        if abs((was[2] - now[2] + 180) % 360 - 180) > 0.2:
            return f"{name} faced {was[2]:g} degrees and now faces {now[2]:.1f}"
    return None


def _characters(document: Document) -> list[Document]:
    return [*document["guards"].values(), *document["intruders"].values()]


def _patch(old: Document, new: Document) -> Document:
    """Under each key that differs: [] to drop it, [value] to replace it, or a patch for what is inside."""
    patch: Document = {}
    for key, value in new.items():
        if key not in old:
            patch[key] = [_rounded(value)]
        elif value is not (was := old[key]) and value != was:
            if _has_same_order(was, value):
                patch[key] = _patch(was, value)
            elif type(value) is type(was) is list and len(value) == len(was):
                patch[key] = _patch(_numbered(was), _numbered(value))
            else:
                patch[key] = [_rounded(value)]
    if len(old) > len(new) or not new.keys() >= old.keys():
        patch |= {key: [] for key in old if key not in new}
    return patch


def _has_same_order(old: Any, new: Any) -> bool:
    """Whether both are dicts, and patching the one gives the keys of the other in their order."""
    if type(old) is not dict or type(new) is not dict:
        return False
    keys = list(new)
    return keys == list(old) or keys == [key for key in old | new if key in new]


def _numbered(items: list[Any]) -> Document:
    return {str(index): item for index, item in enumerate(items)}


def _patched(old: Any, patch: Document) -> Any:
    """A patched copy, which shares what is unchanged."""
    if type(old) is list:
        return list(_patched(_numbered(old), patch).values())
    new = dict(old)
    for key, change in patch.items():
        if type(change) is dict:
            new[key] = _patched(old[key], change)
        elif change:
            new[key] = change[0]
        else:
            del new[key]
    return new


def _rounded(value: Any) -> Any:
    kind = type(value)
    if kind is float:
        return round(value, 3) if abs(value) >= 0.1 else float(f"{value:.3g}")
    if kind is list or kind is tuple:
        return [_rounded(item) for item in value]
    if kind is dict:
        return {key: _rounded(item) for key, item in value.items()}
    return value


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
        return f"{place} was {was!r} and is now {_rounded(msgspec.to_builtins(now))!r}"
    found = (_difference(old, new, f"{place}.{key}".lstrip(".")) for key, old, new in pairs)
    return next(filter(None, found), None)
