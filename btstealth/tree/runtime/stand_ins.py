"""Gives each guard its own py_trees blackboard, clock and dice, which py_trees reaches through globals.

While any thread is inside a py_trees behaviour of ours, those globals are routers. A router leads to the
guard's stand-in on that thread, and to the original everywhere else.
"""

import contextlib
import contextvars
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import py_trees
from py_trees.blackboard import Blackboard

T = TypeVar("T")
_GLOBALS = (
    *((Blackboard, name) for name in ("storage", "metadata", "clients")),
    *((py_trees.timers, "time"), (py_trees.decorators, "time"), (py_trees.behaviours, "random")),
)
_current: contextvars.ContextVar[dict[str, Any] | None] = contextvars.ContextVar("stand_ins", default=None)


class _Router:
    """In a class it is a descriptor, and in a module it passes for the module that it replaces."""

    def __init__(self, owner: Any, name: str) -> None:
        self._owner, self._name, self._original = owner, name, vars(owner)[name]

    def __get__(self, instance: Any = None, owner: Any = None) -> Any:
        stand_ins = _current.get()
        return self._original if stand_ins is None else stand_ins[self._name]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__get__(), name)


_lock = threading.Lock()
_routers: list[_Router] = []
_users = 0


@contextlib.contextmanager
def standing_in(stand_ins: dict[str, Any]) -> Iterator[None]:
    """Have py_trees find these, by the names of its globals, on this thread alone."""
    global _users
    with _lock:
        if not _users:
            _routers[:] = [_Router(owner, name) for owner, name in _GLOBALS]
            for router in _routers:
                setattr(router._owner, router._name, router)
        _users += 1
    token = _current.set(stand_ins)
    try:
        yield
    finally:
        _current.reset(token)
        with _lock:
            _users -= 1
            for router in () if _users else _routers:
                setattr(router._owner, router._name, router._original)


def with_originals(function: Callable[..., T], *arguments: Any) -> T:
    """Call our own nodes, which see py_trees as the game does even below one of its behaviours."""
    token = _current.set(None)
    try:
        return function(*arguments)
    finally:
        _current.reset(token)
