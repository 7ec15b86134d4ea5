"""Frames made small: a track of numbers for each pose, and for the rest, stills that mostly repeat."""

from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np

from btstealth.state import Document
from btstealth.storage.containers import compress, decompress
from btstealth.storage.recording.layout import Frames, PatchedFrames
from btstealth.storage.stills import Settled, Still

# Tracks keep thousandths of a tile and tenths of a degree.
_STEPS = np.array([1000, 1000, 10])
FARTHEST = 1e12
# A tick's `Settled` and its `Still`.
Encoded = tuple[bytes, bytes]


def pack_frames(stills: list[Encoded], poses: list[float], before: Encoded | None) -> Frames:
    """Consecutive ticks with as many characters. With no still `before`, they stand alone."""
    exact = np.array(poses, np.float64).reshape(-1, 3)
    steps = np.rint(exact.clip(-FARTHEST, FARTHEST) * _STEPS).astype(np.int64).reshape(len(stills), -1)
    for _ in range(2):
        steps[1:] -= steps[:-1]
    encode = msgspec.msgpack.encode
    tracks = compress(encode(steps.T.tolist()))
    news = [
        (b"" if it[0] is last[0] else it[0], it[1]) for last, it in pairwise([before or (b"", b""), *stills])
    ]
    return Frames(compress(encode(news), b"".join(before or ())), not before, tracks)


class Unpacked(NamedTuple):
    """A block of frames. Each tick is `Encoded`, or in a format before the third a document."""

    ticks: list[Any]
    tracks: list[list[int]]

    @classmethod
    def of(cls, frames: Frames | PatchedFrames, before: "Unpacked | None") -> "Unpacked":
        tick: Any = before.ticks[-1] if before and not frames.whole else None
        if isinstance(frames, PatchedFrames):
            return cls([tick := _patched(tick or {}, patch) for patch in frames.patches], frames.tracks)
        news = msgspec.msgpack.decode(decompress(frames.stills, b"".join(tick or ())), type=list[Encoded])
        stills = [tick := (settled or tick[0], still) for settled, still in news]
        return cls(stills, msgspec.msgpack.decode(decompress(frames.tracks), type=list[list[int]]))

    def document(self, index: int) -> Document:
        """A copy of what a tick shows, without the poses."""
        if type(tick := self.ticks[index]) is tuple:
            decode = msgspec.msgpack.decode
            return decode(tick[1], type=Still).document(decode(tick[0], type=Settled))
        return msgspec.to_builtins(tick)  # type: ignore[no-any-return]

    def poses(self) -> list[list[float]]:
        """For each tick, each character's x, y and facing in turn."""
        tracks = np.array(self.tracks, np.int64).reshape(len(self.tracks), len(self.ticks))
        steps = tracks.cumsum(axis=1).cumsum(axis=1).T
        return (steps / np.tile(_STEPS, len(tracks) // 3)).tolist()  # type: ignore[no-any-return]


def _patched(old: Any, patch: Document) -> Any:
    """A patched copy. Under each key: [] drops it, [value] replaces it, and a patch goes inside it."""
    if type(old) is list:
        return list(_patched({str(index): item for index, item in enumerate(old)}, patch).values())
    new = dict(old)
    for key, change in patch.items():
        if type(change) is dict:
            new[key] = _patched(old[key], change)
        elif change:
            new[key] = change[0]
        else:
            del new[key]
    return new
