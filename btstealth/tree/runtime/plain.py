"""Python values to and from the plain data that JSON and MessagePack hold. Reading never runs code."""

import collections
import contextlib
import contextvars
import dataclasses
import enum
import re
import sys
from collections.abc import Iterable
from typing import Any

from ...errors import InputError
from .context import Blackboard
from .neighbours import NEIGHBOURS

# A value that plain data has no form for becomes {TAG: its kind, "value": its contents}.
TAG = "$"
# The prefix under which Python files given as sources are in `sys.modules`.
TREE_MODULES = "btstealth_trees."
_SCALARS = frozenset({type(None), bool, float, str})
_NESTED = frozenset({list, dict})
_COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (tuple, set, frozenset, collections.Counter, collections.OrderedDict)
}
_FACTORIES: dict[str, Any] = {kind.__name__: kind for kind in (bool, int, float, str, list, set, dict)}
_VECTORS = ("pygame.math:Vector2", "pygame.math:Vector3")


class UnsaveableError(InputError):
    """State that has no plain form."""


class _ObjectGraph:
    """The objects met so far in one save."""

    def __init__(self) -> None:
        # Each value is held beside its plain form, so that its `id` is not used again.
        self.encoded: dict[int, tuple[Any, Any]] = {}
        self.decoded: dict[int, Any] = {}


_graph: contextvars.ContextVar[_ObjectGraph | None] = contextvars.ContextVar("graph", default=None)

_JOINING = contextlib.nullcontext()


class _Using:
    def __init__(self, graph: _ObjectGraph | None) -> None:
        self._graph = graph

    def __enter__(self) -> None:
        self._token = _graph.set(self._graph)

    def __exit__(self, *error: object) -> None:
        _graph.reset(self._token)


def one_graph() -> contextlib.AbstractContextManager[None]:
    """A block in which a mutable object that `to_plain` meets twice comes back from `from_plain` as one.

    Encode everything of one save in one block, and decode it in one, in any order. An inner block joins
    the outer one. Each mention of an object holds all of it, so any value can also be decoded alone.
    """
    return _JOINING if _graph.get() else _Using(_ObjectGraph())


def to_plain(value: Any) -> Any:
    """`value` as dicts, lists, strings, numbers, booleans and None; or an `UnsaveableError`."""
    try:
        return _encode(value)
    except RecursionError:
        raise UnsaveableError("a value that contains itself cannot be saved") from None


def with_current_classes(value: Any) -> Any:
    """`value`, made again if it holds enums or dataclasses of a source file, which may have been reloaded."""
    with contextlib.suppress(InputError), _Using(_ObjectGraph()):
        text = repr(plain := to_plain(value))
        imported = (f"'{name}:" for folder in NEIGHBOURS.values() for name in folder.names)
        if TREE_MODULES in text or any(name in text for name in imported):
            return from_plain(plain)
    return value


def _tagged(kind: str, value: Any, **more: Any) -> dict[str, Any]:
    return {TAG: kind, "value": value, **more}


def _encode(value: Any) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is tuple:
        return {TAG: "tuple", "value": _encode_items(value)}
    if kind is int:
        return value if -(2**63) <= value < 2**64 else _tagged("int", hex(value))
    if (graph := _graph.get()) is None or (kind is not dict and kind is not list and not _is_mutable(value)):
        return _encode_contents(value)
    if (met := graph.encoded.get(id(value))) is None:
        plain = {TAG: "object", "value": _encode_contents(value), "id": len(graph.encoded)}
        met = graph.encoded[id(value)] = plain, value
    return met[0]


def _encode_items(items: Iterable[Any]) -> list[Any]:
    plain = []
    for item in items:
        plain.append(item if type(item) in _SCALARS else _encode(item))
    return plain


def _is_mutable(value: Any) -> bool:
    if (dataclass := getattr(value, "__dataclass_params__", None)) is not None:
        return not (dataclass.frozen and dataclass.eq)
    return type(value).__hash__ is None


def _encode_contents(value: Any) -> Any:
    kind = type(value)
    if kind is dict or kind is Blackboard:
        plain = {}
        for key, item in value.items():
            if type(key) is not str or key == TAG:
                return _tagged("dict", [_encode_items(pair) for pair in value.items()])
            plain[key] = item if type(item) in _SCALARS else _encode(item)
        return plain
    if kind is list:
        return _encode_items(value)
    if kind is set or kind is frozenset:
        with _Using(None):
            ordered = sorted(value, key=lambda item: repr(_encode(item)))
        return _tagged(kind.__name__, _encode_items(ordered))
    if kind is bytes:
        return _tagged("bytes", value.hex())
    if kind is collections.deque:
        return _tagged("deque", _encode_items(value), limit=value.maxlen)
    if kind is collections.Counter or kind is collections.OrderedDict:
        return _tagged(kind.__name__, _encode_contents(dict(value)))
    if kind is collections.defaultdict and value.default_factory in _FACTORIES.values():
        return _tagged("defaultdict", _encode_contents(dict(value)), of=value.default_factory.__name__)
    return _encode_object(value)


def _encode_object(value: Any) -> Any:
    kind = type(value)
    name = f"{kind.__module__}:{kind.__qualname__}"
    if kind.__module__ == "numpy" and hasattr(value, "dtype") and value.dtype.kind in "biufU":
        shape = list(value.shape) if kind.__name__ == "ndarray" else None
        dtype = "U" if value.dtype.kind == "U" else value.dtype.str
        return _tagged("numpy", value.ravel().tolist(), dtype=dtype, shape=shape)
    if name in _VECTORS:
        return _tagged("vector", list(value), of=name)
    if "<locals>" not in name:
        if isinstance(value, enum.Enum):
            return _tagged("enum", _encode(value.value), of=name)
        if _is_named_tuple(kind):
            return _tagged("namedtuple", _encode_items(value), of=name)
        if dataclasses.is_dataclass(kind):
            state = {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
            return _tagged("dataclass", _encode_contents(state | getattr(value, "__dict__", {})), of=name)
    raise UnsaveableError(
        f"a {kind.__qualname__} cannot be saved: keep numbers, text, collections, numpy arrays, "
        "or enums and dataclasses defined at the top of a module"
    )


def from_plain(data: Any) -> Any:
    """The value that `to_plain` was given, or an `InputError` if `data` is damaged."""
    try:
        return _decode(data)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"a saved value is damaged: {error!r}") from None


def _decode(data: Any) -> Any:
    if type(data) is list:
        items = []
        for item in data:
            items.append(_decode(item) if type(item) in _NESTED else item)
        return items
    if type(data) is not dict:
        return data
    if TAG not in data:
        value = data.copy()
        for key, item in data.items():
            if type(item) in _NESTED:
                value[key] = _decode(item)
        return value
    if (tag := data[TAG]) == "object" and (graph := _graph.get()):
        if data["id"] not in graph.decoded:
            graph.decoded[data["id"]] = _decode(data["value"])
        return graph.decoded[data["id"]]
    value = _decode(data["value"])
    if tag in _COLLECTIONS:
        return _COLLECTIONS[tag](value)
    match tag:
        case "object":
            return value
        case "dict":
            return dict(value)
        case "int":
            return int(value, 16)
        case "bytes":
            return bytes.fromhex(value)
        case "deque":
            return collections.deque(value, data["limit"])
        case "defaultdict":
            return collections.defaultdict(_FACTORIES[data["of"]], value)
        case "vector" if data["of"] in _VECTORS:
            return _find_class(data["of"])(value)
        case "numpy":
            return _decode_numpy(value, data["dtype"], data["shape"])
    return _decode_object(tag, _find_class(data["of"]), value)


def _decode_numpy(items: list[Any], dtype: str, shape: Iterable[int] | None) -> Any:
    import numpy as np  # only here, so that trees alone do not pay for importing it

    if not re.fullmatch(r"U|[<>|][biuf]\d\d?", dtype):
        raise TypeError(f"{dtype!r} is not a type of array that is saved")
    array = np.array(items, dtype=dtype)
    return array[0] if shape is None else array.reshape(tuple(shape))


def _decode_object(tag: str, kind: type, value: Any) -> Any:
    if tag == "enum" and issubclass(kind, enum.Enum):
        return kind(value)
    if tag == "namedtuple" and _is_named_tuple(kind):
        return tuple.__new__(kind, value)
    if tag == "dataclass" and dataclasses.is_dataclass(kind):
        made = object.__new__(kind)
        for attribute, item in value.items():
            object.__setattr__(made, attribute, item)
        return made
    raise TypeError(f"{kind.__qualname__} is no {tag}")


def _is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def _find_class(name: str) -> type:
    """Looks only in modules that are loaded already, and past their hooks, so that nothing is imported."""
    module, _, path = name.partition(":")
    found: Any = sys.modules.get(module)
    for part in path.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    if not isinstance(found, type):
        raise InputError(f"a saved value needs the class {path} from {module}, which is not loaded")
    return found
