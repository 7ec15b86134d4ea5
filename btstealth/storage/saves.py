"""Save files, and the encoded state that they share with forks and with the keyframes of recordings."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from btstealth.collector import collector_paused
from btstealth.errors import InputError
from btstealth.state import Document, Stateful
from btstealth.storage.containers import MALFORMED, SAVE, compress, decompress, inflate
from btstealth.storage.migration import from_version_1
from btstealth.tree import UnsaveableError, one_graph

Built = TypeVar("Built")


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
    try:
        with collector_paused(), one_graph():
            return msgspec.msgpack.encode(_with_maps_shared({"version": SAVE.version} | simulation.capture()))
    except UnicodeEncodeError as error:
        raise UnsaveableError(f"the text {error.object[:60]!r} is not valid Unicode") from None


def decode_state(state: bytes, build: Callable[[Document], Built]) -> Built:
    """What `build` makes of the state in today's form. Whatever it finds wrong becomes an `InputError`."""
    try:
        with collector_paused(), one_graph():
            return build(_up_to_date(msgspec.msgpack.decode(state, type=Document)))
    except InputError:
        raise
    except MALFORMED as error:
        raise InputError(f"the saved state is damaged: {error}") from None


def _with_maps_shared(state: Document) -> Document:
    """Hunters who had the same report hold the same map, which is most of a state. It goes in once."""
    numbers: dict[bytes, int] = {}
    for memory in (guard["memory"] for guard in state["guards"]):
        if memory["belief"]:
            belief = memory["belief"] = msgspec.structs.asdict(memory["belief"])
            maps = [name for name, value in belief.items() if type(value) is bytes]
            belief["maps"] = {name: numbers.setdefault(belief.pop(name), len(numbers)) for name in maps}
    return state | {"maps": list(numbers)}


def _up_to_date(state: Document) -> Document:
    if "version" not in state:
        return from_version_1(state)
    for belief in filter(None, (guard["memory"]["belief"] for guard in state["guards"])):
        belief |= {name: state["maps"][number] for name, number in belief.pop("maps", {}).items()}
    return state
