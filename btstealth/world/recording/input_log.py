"""Noticing everything that the game does to a world between ticks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from btstealth.tree import UnsaveableError, to_plain

if TYPE_CHECKING:
    from btstealth.world.world import World

# Inputs that run no node's hook, so that a blackboard edit made before one may be replayed after it.
_MOVES = ("place", "move_guard", "turn_guard")

# A blackboard's owner, as the field that names it in an input: ("name", guard) or ("squad", squad).
Owner = tuple[str, str]


class InputLog:
    """Collects inputs in plain form, direct edits of blackboards among them, and edits of the level."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._open = True
        # Set once the game has done something that has no plain form, so that the inputs are incomplete.
        self.problem: UnsaveableError | None = None
        self._inputs: list[Any] = []
        self._level_edits: list[dict[str, Any]] = []
        self._boards = self._copy_boards()
        self._pass_input, world.stage.on_input = world.stage.on_input, self._on_input
        self._pass_edit, world.level.on_change = world.level.on_change, self._on_level_change
        world.before_tick.append(self._notice_edits)

    def take_inputs(self) -> list[Any]:
        """The inputs that came before the tick that has just run. Call it after every tick."""
        inputs, self._inputs, self._boards = self._inputs, [], self._copy_boards()
        return inputs

    def take_level_edits(self) -> list[dict[str, Any]]:
        """Changes of tiles and of the graph since the last call, whoever made them."""
        edits, self._level_edits = self._level_edits, []
        return edits

    def close(self) -> None:
        world, self._open = self._world, False
        world.before_tick = [call for call in world.before_tick if call != self._notice_edits]
        if world.stage.on_input == self._on_input:
            world.stage.on_input = self._pass_input
        if world.level.on_change == self._on_level_change:
            world.level.on_change = self._pass_edit

    def _on_input(self, change: dict[str, Any]) -> None:
        if self._pass_input:
            self._pass_input(change)
        # A guard's or squad's board that is edited through the world is noticed as a direct edit is.
        if not self._open or (change["kind"] == "blackboard" and "tree" not in change):
            return
        if change["kind"] not in _MOVES:
            self._notice_edits()
        if change["kind"] == "add_guard":
            self._boards["name", change["name"]] = _plain_board(change["fields"].get("blackboard", {}))
        try:
            plain = to_plain(change)
        except UnsaveableError as error:
            self.problem = UnsaveableError(f"cannot record the input {change['kind']!r}: {error}")
            return
        # A game that draws faster than the world ticks places its player several times; the last one counts.
        if change["kind"] == "place" and self._inputs and self._inputs[-1] | {"at": plain["at"]} == plain:
            self._inputs.pop()
        self._inputs.append(plain)

    def _on_level_change(self, change: dict[str, Any]) -> None:
        if self._pass_edit:
            self._pass_edit(change)
        # Doors are in every frame.
        if self._open and "door" not in change:
            self._level_edits.append(change)

    def _live_boards(self) -> Iterator[tuple[Owner, dict[str, Any]]]:
        for name, guard in self._world.guards.items():
            yield ("name", name), guard.blackboard
        for name, board in self._world.stage.squad_boards.items():
            yield ("squad", name), board

    def _copy_boards(self) -> dict[Owner, dict[str, Any]]:
        return {owner: _plain_board(board) for owner, board in self._live_boards() if board}

    def _notice_edits(self) -> None:
        for owner, board in self._live_boards():
            if not board and owner not in self._boards:
                continue
            old, new = self._boards.get(owner, {}), _plain_board(board)
            # By repr, since 1 == 1.0 == True and a NaN equals nothing.
            if repr(old) != repr(new):
                self._boards[owner] = new
                try:
                    self._inputs.append(_edit(owner, old, new))
                except UnsaveableError as error:
                    self.problem = error


class _Unsaveable(str):
    """Stands for a value that has no plain form, and says why."""


def _plain_board(board: dict[str, Any]) -> dict[str, Any]:
    plain = {}
    for key, value in board.items():
        try:
            plain[key] = to_plain(value)
        except UnsaveableError as error:
            plain[key] = _Unsaveable(error)
    return plain


def _edit(owner: Owner, old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    values = {key: value for key, value in new.items() if key not in old or repr(value) != repr(old[key])}
    for key, value in values.items():
        if isinstance(value, _Unsaveable) or not isinstance(key, str):
            kind = "squad" if owner[0] == "squad" else "guard"
            cause = value if isinstance(key, str) else "a blackboard's keys are text"
            raise UnsaveableError(f"cannot record {kind} {owner[1]!r}, blackboard key {key!r}: {cause}")
    unset = [key for key in old if key not in new]
    return {"kind": "blackboard", owner[0]: owner[1], "values": values, "unset": unset}
