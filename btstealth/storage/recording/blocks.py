"""A recording's blocks in memory: found by tick, and decoded when they are needed."""

import bisect
from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

from btstealth.errors import InputError
from btstealth.level import Level
from btstealth.state import Document
from btstealth.storage.containers import RECORDING, decompress
from btstealth.storage.recording import layout
from btstealth.storage.recording.layout import Block, BlockKind, Edits, Frames, Keyframe, PatchedFrames, Start
from btstealth.storage.recording.packing import Unpacked
from btstealth.storage.stills import set_poses

Value = TypeVar("Value")
_FIRST, _LAST = attrgetter("first"), attrgetter("last")
# Decoded blocks that are kept, for scrubbing to and fro.
_KEPT = 32


class Blocks:
    def __init__(self, data: bytes) -> None:
        version, body = RECORDING.split(data)
        self._frames: type[Frames | PatchedFrames] = Frames if version >= 3 else PatchedFrames
        self.of_kind: dict[int, list[Block]] = {kind: [] for kind in BlockKind}
        # How much of the file has been taken in, the last of those bytes, and whether what follows is bad.
        self.size, self.ending, self.damaged = len(RECORDING.header), data[: len(RECORDING.header)], False
        self.take(body)
        if not all(
            self.of_kind[kind]
            for kind in (BlockKind.START, BlockKind.TREES, BlockKind.KEYFRAME, BlockKind.FRAMES)
        ):
            raise InputError(f"it is {'damaged' if self.damaged else 'truncated'} before its first tick")
        self.start = self.of_kind[BlockKind.START][0].read(Start)
        self._kept: dict[tuple[Block, object], Any] = {}
        self._level, self._edits_made = Level.restore(self.start.level), 0
        self._edits: Edits = []
        self._edit_blocks_read = 0

    def take(self, data: bytes) -> bool:
        """Add the whole blocks in the bytes that come next in the file. True if there were any."""
        blocks, size, self.damaged = layout.split_blocks(data)
        for block in blocks:
            earlier = self.of_kind.setdefault(block.kind, [])
            if block.kind == BlockKind.FRAMES and earlier and block.first != earlier[-1].last + 1:
                raise ValueError(f"tick {earlier[-1].last + 1} is missing")
            earlier.append(block)
        if blocks:
            self.size, self.ending = self.size + size, blocks[-1].to_bytes()
        return bool(blocks)

    def latest(self, kind: BlockKind, tick: int) -> Block:
        return self.of_kind[kind][self._index(kind, tick)]

    def entries(self, kind: BlockKind, document: type[Value], first: int, last: int) -> list[Value]:
        """The documents of the blocks that have anything from `first` to `last`."""
        blocks = self.of_kind[kind]
        start, end = (
            bisect.bisect_left(blocks, first, key=_LAST),
            bisect.bisect_right(blocks, last, key=_FIRST),
        )
        return [self.read(block, document) for block in blocks[start:end]]

    def read(self, block: Block, document: type[Value]) -> Value:
        return self._keep(block, document, lambda: block.read(document))

    def document(self, tick: int) -> Document:
        """A copy of what a tick shows."""
        end = self._index(BlockKind.FRAMES, tick)
        block = self.of_kind[BlockKind.FRAMES][end]
        unpacked = self._keep(block, Unpacked, lambda: self._unpack(end))
        document = unpacked.document(tick - block.first)
        set_poses(document, self._keep(block, "poses", unpacked.poses)[tick - block.first])
        return document

    def _unpack(self, end: int) -> Unpacked:
        """Blocks are unpacked from the last that is whole, or that is still at hand."""
        blocks = self.of_kind[BlockKind.FRAMES]
        chain, before = [blocks[end].read(self._frames)], None
        while end and not chain[-1].whole and not (before := self._kept.get((blocks[end - 1], Unpacked))):
            end -= 1
            chain.append(blocks[end].read(self._frames))
        for frames in reversed(chain):
            before = unpacked = Unpacked.of(frames, before)
        return unpacked

    def state(self, tick: int) -> bytes:
        """What the keyframe at a tick holds, for `rebuild`."""
        blocks, index = self.of_kind[BlockKind.KEYFRAME], self._index(BlockKind.KEYFRAME, tick)
        chain = [self.read(blocks[index], Keyframe)]
        while index and not chain[-1].whole:
            index -= 1
            chain.append(self.read(blocks[index], Keyframe))
        state = b""
        for keyframe in reversed(chain):
            state = decompress(keyframe.state, state)
        return state

    def edited_level(self, tick: int) -> Level:
        """The level with the edits of tiles and graph that were made by the end of a tick."""
        for block in self.of_kind[BlockKind.EDITS][self._edit_blocks_read :]:
            self._edits += block.read(Edits)
            self._edit_blocks_read += 1
        count = bisect.bisect_right(self._edits, tick, key=lambda entry: entry[0])
        if count < self._edits_made:
            self._level, self._edits_made = Level.restore(self.start.level), 0
        for _, edit in self._edits[self._edits_made : count]:
            self._level.apply(edit)
            self._edits_made += 1
        return self._level

    def _index(self, kind: BlockKind, tick: int) -> int:
        return max(bisect.bisect_right(self.of_kind[kind], tick, key=_FIRST) - 1, 0)

    def _keep(self, block: Block, what: object, make: Callable[[], Value]) -> Value:
        value: Value = self._kept.pop((block, what), None) or make()
        self._kept[block, what] = value
        if len(self._kept) > _KEPT:
            del self._kept[next(iter(self._kept))]
        return value
