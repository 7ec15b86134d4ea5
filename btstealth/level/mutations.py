"""Noticing graph attributes changed in place, as by `list.append`, which the graph cannot report."""

import contextlib
from typing import Any

from btstealth.level.graph import Change, attribute_changes
from btstealth.level.level import Level
from btstealth.level.watched import Owner
from btstealth.tree import UnsaveableError, from_plain, to_plain

_IMMUTABLE = type(None), bool, int, float, str, bytes


class Mutations:
    """Keeps a copy of each attribute that can change in place. Tell it of each change to the level."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._start()

    def note(self, change: Change) -> None:
        if self._graph is not self._level._router.graph:
            self._start()
        elif "attribute" in change:
            self._watch(self._graph.owner(*change["of"]), from_plain(change["attribute"]))

    def take(self) -> list[Change]:
        """What has changed since the last call, as the assignments that repeat it."""
        with contextlib.suppress(ValueError):  # as arrays raise when compared
            if self._values == self._copies:
                return []
        changes: list[Change] = []
        for (owner, key), before in list(self._copies.items()):
            if not _are_equal(before, value := self._values[owner, key]) and self._watch(owner, key):
                changes += attribute_changes(owner, {key: value}, strict=False)
        return changes

    def _start(self) -> None:
        self._graph = self._level._router.graph
        self._values: dict[tuple[Owner, Any], Any] = {}
        self._copies: dict[tuple[Owner, Any], Any] = {}
        for owner, attributes in self._graph.attributes.items():
            for key in attributes:
                self._watch(owner, key)

    def _watch(self, owner: Owner, key: Any) -> bool:
        """False if it has gone, cannot change, or cannot be saved."""
        value = self._graph.attributes.get(owner, {}).get(key)
        if not isinstance(value, _IMMUTABLE):
            with contextlib.suppress(UnsaveableError):
                self._copies[owner, key], self._values[owner, key] = from_plain(to_plain(value)), value
                return True
        self._copies.pop((owner, key), None)
        self._values.pop((owner, key), None)
        return False


def _are_equal(copy: Any, value: Any) -> bool:
    with contextlib.suppress(ValueError):
        if copy == value:
            return True
    try:
        return repr(to_plain(copy)) == repr(to_plain(value))
    except UnsaveableError:
        return False
