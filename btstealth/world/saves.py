"""Save files: a signature, a version, and one compressed MessagePack document that stands alone."""

import copy
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from btstealth.errors import Fault, InputError
from btstealth.guard.library import guard_library
from btstealth.level import Level
from btstealth.storage.containers import SAVE, decompress
from btstealth.tree import Source, as_sources
from btstealth.world import saved_state
from btstealth.world.world import World


class Save(msgspec.Struct):
    level: dict[str, Any]
    trees: list[dict[str, Any]]
    state: bytes


def to_bytes(world: World) -> bytes:
    save = Save(world.level.capture(), world.library.documents(), saved_state.capture(world))
    return SAVE.header + zlib.compress(msgspec.msgpack.encode(save), 1)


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
        raise error.in_file(path) from None
    world.saved_trees = content.trees
    return world


def fork(world: World) -> World:
    twin = saved_state.rebuild(saved_state.capture(world), world.level.copy(), copy.copy(world.library))
    twin.source, twin.saved_trees, twin.max_catch_up = world.source, world.saved_trees, world.max_catch_up
    return twin


def _unpack(data: bytes) -> Save:
    try:
        return msgspec.msgpack.decode(decompress(SAVE.body_of(data)), type=Save)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(f"it is damaged: {error}") from None
