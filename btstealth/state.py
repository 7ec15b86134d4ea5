"""State, declared once.

A system annotates each attribute that must outlive a tick as `Saved[...]`, or as `Shown[...]` if people
should see it too. Saves, forks, keyframes, frames and the debugger's panels all follow from that. An
attribute that a save lacks keeps the value that the constructor gave it.
"""

import inspect
from collections import ChainMap
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

import msgspec

from btstealth.tree import UnsaveableError, from_plain, to_plain

T = TypeVar("T")
Saved = Annotated[T, "saved"]
Shown = Annotated[T, "saved", "shown"]
Document = dict[str, Any]


class Fields(dict[str, Any]):
    """Shown values by name. Unlike another dict, it may gain keys from one version to the next."""


class _Layout(NamedTuple):
    values: type[msgspec.Struct]
    read: Callable[[Any], tuple[Any, ...]]
    parts: list[str]
    # Dotted paths, its parts' among them.
    shown: list[str]


class Stateful:
    """Its saved attributes are anything that msgspec can encode, or other `Stateful` parts."""

    def capture(self) -> Document:
        """The state, for encoding at once: it is not a copy."""
        layout = self._layout()
        state = dict(zip(layout.values.__struct_fields__, layout.read(self), strict=False))
        for name in layout.parts:
            state[name] = getattr(self, name).capture()
        return state

    def restore(self, state: Document) -> None:
        layout = self._layout()
        for name, value in msgspec.structs.asdict(msgspec.convert(state, layout.values)).items():
            if value is not msgspec.UNSET:
                object.__setattr__(self, name, value)
        for name in layout.parts:
            if name in state:
                getattr(self, name).restore(state[name])

    def show(self, fields: Fields) -> None:
        """Add what is shown, of this and of its parts."""
        names, read = self.shown()
        fields.update(zip(names, read(self), strict=True))

    @classmethod
    @cache
    def shown(cls) -> tuple[list[str], Callable[[Any], tuple[Any, ...]]]:
        """The names of what is shown, and a function that reads their values."""
        paths = cls._layout().shown
        return [path.rpartition(".")[2] for path in paths], _reader(paths)

    @classmethod
    @cache
    def _layout(cls) -> _Layout:
        values, parts, shown = [], [], []
        hints = (inspect.get_annotations(owner) for owner in cls.__mro__ if issubclass(owner, Stateful))
        for name, hint in ChainMap(*hints).items():
            kind, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
            if isinstance(kind, type) and issubclass(kind, Stateful) and "saved" in marks:
                parts.append(name)
                shown += [f"{name}.{path}" for path in kind._layout().shown]
            elif "saved" in marks:
                values.append((name, kind, msgspec.UNSET))
                shown += [name] * ("shown" in marks)
        return _Layout(
            msgspec.defstruct(cls.__name__, values), _reader([it[0] for it in values]), parts, shown
        )


def _reader(paths: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    """Always of a tuple, which `attrgetter` gives only for two or more."""
    read = attrgetter(*paths, *["__class__"] * (2 - len(paths)))
    return read if len(paths) > 1 else lambda owner: read(owner)[: len(paths)]


def capture_board(board: dict[str, Any], owner: str) -> Document:
    """A blackboard in plain form, or an `UnsaveableError` that names its owner and the key."""
    plain = {}
    for key, value in board.items():
        try:
            if not isinstance(key, str):
                raise UnsaveableError("a blackboard's keys are text")
            plain[key] = to_plain(value)
        except UnsaveableError as error:
            raise UnsaveableError(f"{owner}, blackboard key {key!r}: {error}") from None
    return plain


def restore_board(plain: Document) -> dict[str, Any]:
    return {key: from_plain(value) for key, value in plain.items()}
