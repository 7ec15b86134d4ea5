"""The layout of a recording: a signature and a version, then blocks that are only ever appended.

Each block has a kind, a range of ticks and a checksum, and holds one compressed document. A file that
stops anywhere is therefore good up to its last whole block.
"""

import struct
import zlib
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from btstealth.storage import containers
from btstealth.storage.settings import Settings

# Kind, first tick, last tick, length. A checksum of these and the payload follows the payload.
_BLOCK_HEADER = struct.Struct("<BqqI")
_CHECKSUM_SIZE = 4
# Raise it with each release in which guards decide differently.
RULES = 3

Content = TypeVar("Content")


class BlockKind(IntEnum):
    START = 1
    TREES = 2
    KEYFRAME = 3
    LOG = 4
    INPUTS = 5
    EDITS = 6
    FRAMES = 7
    END = 8


class Start(Struct):
    settings: Settings
    level: dict[str, Any]
    # The scenario's file name.
    source: str | None
    rules: int = 1


class Trees(Struct):
    """The trees in force from this block's tick on."""

    documents: list[dict[str, Any]]
    outlines: dict[str, list[dict[str, Any]]]


class Keyframe(Struct):
    """The world after a tick, before the game's next inputs."""

    # Compressed against the keyframe before it, unless this one is `whole`.
    state: bytes
    whole: bool
    level_versions: tuple[int, int]
    # Set when the tick cannot be reached by simulating the one before, as after a reload of the trees.
    cut: bool = False


class Timeline(Struct):
    """What a timeline shows of a run of ticks. Each entry starts with its tick."""

    events: list[tuple[int, dict[str, Any]]] = []
    # A guard's order names whenever they change. They are empty once it has left the world.
    stacks: list[tuple[int, str, list[str]]] = []


# What the game did just before each tick, as `to_plain` gives it.
Inputs = list[tuple[int, dict[str, Any]]]
# Changes to the level's tiles and graph, with the tick by whose end each was made.
Edits = list[tuple[int, dict[str, Any]]]


class Frames(Struct):
    """A run of ticks with as many characters."""

    # Each tick's encoded `Settled`, or nothing if that is as before, and its encoded `Still`. They are
    # compressed against the last tick of the block before, unless this one is `whole`.
    stills: bytes
    whole: bool
    # Compressed: each character's x, y and facing over the ticks, as the differences of their differences.
    tracks: bytes


class PatchedFrames(Struct):
    """What the first two formats have instead, as JSON."""

    # For each tick, how it differs from the one before; or from nothing, at the start of a `whole` block.
    patches: list[dict[str, Any]]
    whole: bool
    tracks: list[list[int]]


class Block(NamedTuple):
    kind: int
    first: int
    last: int
    payload: bytes

    def read(self, kind: type[Content]) -> Content:
        content = containers.inflate(self.payload)
        decode: Any = msgspec.json.decode if kind is PatchedFrames else msgspec.msgpack.decode
        document: Content = decode(content, type=kind)
        return document

    def to_bytes(self) -> bytes:
        data = _BLOCK_HEADER.pack(self.kind, self.first, self.last, len(self.payload)) + self.payload
        return data + zlib.crc32(data).to_bytes(_CHECKSUM_SIZE)


def pack(kind: BlockKind, first: int, last: int, document: object) -> bytes:
    level = 0 if isinstance(document, Frames | Keyframe) else 6  # those are compressed already
    return Block(kind, first, last, zlib.compress(msgspec.msgpack.encode(document), level)).to_bytes()


def split_blocks(data: bytes) -> tuple[list[Block], int, bool]:
    """The whole blocks at the start of `data`, their size in bytes, and whether a damaged one follows."""
    blocks: list[Block] = []
    start = 0
    while (body := start + _BLOCK_HEADER.size) <= len(data):
        kind, first, last, length = _BLOCK_HEADER.unpack_from(data, start)
        end = body + length
        if end + _CHECKSUM_SIZE > len(data):
            break
        if zlib.crc32(data[start:end]).to_bytes(_CHECKSUM_SIZE) != data[end : end + _CHECKSUM_SIZE]:
            return blocks, start, True
        blocks.append(Block(kind, first, last, data[body:end]))
        start = end + _CHECKSUM_SIZE
    return blocks, start, False
