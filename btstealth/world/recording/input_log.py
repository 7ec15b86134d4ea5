"""Noticing everything that the game does to a world between ticks."""

from collections.abc import Iterator
from typing import Any

from btstealth.commands import Command
from btstealth.tree import UnsaveableError, to_plain
from btstealth.world.simulation import Simulation

# Inputs that run no node's hook, so that a blackboard edit made before one may be replayed after it.
_MOVES = ("place", "move_guard", "turn_guard")

# A blackboard's owner, as the field that names it in an input: ("name", guard) or ("squad", squad).
Owner = tuple[str, str]


class InputLog:
    """Collects inputs in plain form, direct edits of blackboards among them, and edits of the level."""

    def __init__(self, world: Simulation) -> None:
        self._world = world
        # Set once the game has done something that has no plain form, so that the inputs are incomplete.
        self.problem: UnsaveableError | None = None
        self._inputs: list[Any] = []
        self._level_edits: list[dict[str, Any]] = []
        self._boards = self._copy_boards()
        self._hooks: list[tuple[list[Any], object]] = [
            (world.before_tick, self._notice_edits),
            (world.dispatcher.before, self._before_command),
            (world.dispatcher.after, self._after_command),
        ]
        for hooks, hook in self._hooks:
            hooks.append(hook)
        self._unsubscribe = world.level.subscribe(self._on_level_change)

    def take_inputs(self) -> list[Any]:
        """The inputs that came before the tick that has just run. Call it after every tick."""
        inputs, self._inputs, self._boards = self._inputs, [], self._copy_boards()
        return inputs

    def take_level_edits(self) -> list[dict[str, Any]]:
        """Changes of tiles and of the graph since the last call, whoever made them."""
        edits, self._level_edits = self._level_edits, []
        return edits

    def close(self) -> None:
        self._unsubscribe()
        while self._hooks:
            hooks, hook = self._hooks.pop()
            hooks.remove(hook)

    def _before_command(self, command: Command) -> None:
        if command.kind not in _MOVES:
            self._notice_edits()

    def _after_command(self, command: Command) -> None:
        change = command.to_dict()
        # A guard's or squad's board that is edited through the world is noticed as a direct edit is.
        if change["kind"] == "blackboard" and "tree" not in change:
            return
        if change["kind"] in ("add_guard", "remove"):
            self._boards["name", change["name"]] = _plain_board(
                change.get("fields", {}).get("blackboard", {})
            )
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
        # Doors are in every frame.
        if "door" not in change:
            self._level_edits.append(change)

    def _live_boards(self) -> Iterator[tuple[Owner, dict[str, Any]]]:
        for name, guard in self._world.guards.items():
            yield ("name", name), guard.context.guard_board
        for name, board in self._world.perception.squads.boards.items():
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
