"""Save files, and the encoded state that they share with forks and with the keyframes of recordings."""

import contextlib
from collections.abc import Iterator
from typing import Any

import msgspec

from btstealth.errors import InputError
from btstealth.state import Document, Stateful
from btstealth.storage.containers import MALFORMED, SAVE, compress, decompress, inflate
from btstealth.storage.migration import from_version_1
from btstealth.tree import UnsaveableError, one_graph


class Save(msgspec.Struct):
    level: dict[str, Any]
    trees: list[dict[str, Any]]
    state: bytes


def pack(save: Save) -> bytes:
    return SAVE.header + compress(msgspec.msgpack.encode(save))


def unpack(data: bytes) -> Save:
    version, body = SAVE.split(data)
    try:
        return msgspec.msgpack.decode(decompress(body) if version >= 3 else inflate(body), type=Save)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(f"it is damaged: {error}") from None


def encode_state(simulation: Stateful) -> bytes:
    """Everything but the level and the trees' definitions, as MessagePack."""
    with one_graph():
        state = {"version": SAVE.version} | simulation.capture()
    try:
        return msgspec.msgpack.encode(state)
    except UnicodeEncodeError as error:
        raise UnsaveableError(f"the text {error.object[:60]!r} is not valid Unicode") from None


@contextlib.contextmanager
def decoding(state: bytes) -> Iterator[Document]:
    """The state in today's form. Whatever the block finds wrong with it becomes an `InputError`."""
    try:
        document = msgspec.msgpack.decode(state, type=Document)
        with one_graph():
            yield document if "version" in document else from_version_1(document)
    except InputError:
        raise
    except MALFORMED as error:
        raise InputError(f"the saved state is damaged: {error}") from None
