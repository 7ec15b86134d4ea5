"""Frames made small: a track of numbers for each pose, and for the rest, stills that mostly repeat."""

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
# A seek unpacks about this much at most.
MOST_TICKS_CHAINED, MOST_BYTES_CHAINED = 450, 32 * 2**20
# A tick's `Settled` and its `Still`.
Encoded = tuple[bytes, bytes]


class Packer:
    """Holds consecutive ticks with as many characters, until they are packed as a block."""

    def __init__(self) -> None:
        self.ticks: list[Encoded] = []
        self._poses: list[list[float]] = []
        # The last tick that was packed, unless the next block is to be whole; and the last that was added.
        self._before = self._latest = b"", b""
        # Bytes in hand; and the bytes and ticks since the last whole block.
        self.size = self._chained_size = self._chained_ticks = 0

    def has_room_for(self, poses: list[float]) -> bool:
        return not self._poses or len(poses) == len(self._poses[0])

    def add(self, tick: Encoded, poses: list[float]) -> None:
        is_repeat = tick[0] is self._latest[0]
        self.ticks.append((b"", tick[1]) if is_repeat else tick)
        self._poses.append(poses)
        self._latest, self.size = tick, self.size + sum(map(len, self.ticks[-1]))

    def pack(self) -> Frames:
        exact = np.array(self._poses, np.float64).reshape(-1, 3).clip(-FARTHEST, FARTHEST)
        steps = np.rint(exact * _STEPS).astype(np.int64).reshape(len(self.ticks), -1)
        for _ in range(2):
            steps[1:] -= steps[:-1]
        encode, before = msgspec.msgpack.encode, b"".join(self._before)
        frames = Frames(compress(encode(self.ticks), before), not before, compress(encode(steps.T.tolist())))
        self._chained_size += self.size
        self._chained_ticks += len(self.ticks)
        if self._chained_ticks >= MOST_TICKS_CHAINED or self._chained_size >= MOST_BYTES_CHAINED:
            self._latest, self._chained_size, self._chained_ticks = (b"", b""), 0, 0
        self._before, self.ticks, self._poses, self.size = self._latest, [], [], 0
        return frames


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
