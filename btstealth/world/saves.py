"""Save files: a signature, a version, and one compressed MessagePack document that stands alone."""

import copy
import os
import struct
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from btstealth.errors import Fault, InputError
from btstealth.guard.library import as_sources, guard_library
from btstealth.level import Level
from btstealth.tree import Source
from btstealth.world import saved_state
from btstealth.world.world import World

SIGNATURE = b"btstealth save\n"
VERSION = 1
MAX_DECOMPRESSED = 512 * 2**20
_HEADER = struct.Struct(f"<{len(SIGNATURE)}sH")


class Save(msgspec.Struct):
    level: dict[str, Any]
    trees: list[dict[str, Any]]
    state: bytes


def to_bytes(world: World) -> bytes:
    save = Save(world.level.capture(), world.library.documents(), saved_state.capture(world))
    return _HEADER.pack(SIGNATURE, VERSION) + zlib.compress(msgspec.msgpack.encode(save), 1)


def restore(save: str | os.PathLike[str] | bytes, trees: Source | Iterable[Source] = ()) -> World:
    """The world in a save file, or in the bytes of one. `trees` supplies any Python nodes that it uses."""
    path = None if isinstance(save, bytes | bytearray | memoryview) else Path(save)
    try:
        content = _unpack(path.read_bytes() if path else bytes(save))  # type: ignore[arg-type]
        # Saved trees go over the user's, so that the run is the same, and under them, for after a reload.
        library = guard_library([content.trees[:], *as_sources(trees), content.trees])
        world = saved_state.rebuild(content.state, Level.restore(content.level), library)
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}", path)) from None
    except InputError as error:
        faults = (
            fault if fault.file else Fault(fault.cause, path, place=fault.place) for fault in error.faults
        )
        raise InputError(*faults) from None
    world.saved_trees = content.trees
    return world


def fork(world: World) -> World:
    twin = saved_state.rebuild(saved_state.capture(world), world.level.copy(), copy.copy(world.library))
    twin.source, twin.saved_trees, twin.max_catch_up = world.source, world.saved_trees, world.max_catch_up
    return twin


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure part way leaves the earlier one whole."""
    path = path.resolve()
    try:
        if path.exists() and not path.is_file():
            raise InputError(Fault("cannot be written: it is not an ordinary file", path))
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(Fault(f"cannot be written: {error.strerror}", path)) from None


def decompress(data: bytes) -> bytes:
    """One whole zlib stream, refused if it is cut short, damaged or too large."""
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(data, MAX_DECOMPRESSED)
    except zlib.error:
        raise InputError("it is damaged") from None
    if not stream.eof:
        too_large = f"it unpacks to more than {MAX_DECOMPRESSED >> 20} MiB, which is the limit"
        raise InputError(too_large if len(content) == MAX_DECOMPRESSED else "it is truncated")
    return content


def _unpack(data: bytes) -> Save:
    if not (data and SIGNATURE.startswith(data[: len(SIGNATURE)])):
        raise InputError("it is not a btstealth save")
    if len(data) < _HEADER.size:
        raise InputError("it is truncated")
    if (version := _HEADER.unpack_from(data)[1]) > VERSION:
        raise InputError(
            f"it was saved by a newer btstealth (format {version}; this one reads up to {VERSION})"
        )
    try:
        return msgspec.msgpack.decode(decompress(data[_HEADER.size :]), type=Save)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(f"it is damaged: {error}") from None
