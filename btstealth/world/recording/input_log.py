"""Noticing everything that the game does to a world between ticks."""

import marshal
from typing import Any

from btstealth.commands import Command
from btstealth.level.mutations import Mutations
from btstealth.state import capture_board
from btstealth.tree import UnsaveableError, to_plain
from btstealth.world.simulation import Simulation

# Inputs that run no node's hook, so that a blackboard edit made before one may be replayed after it.
_MOVES = ("place", "move_guard", "turn_guard")
_MARSHALLED = frozenset({type(None), bool, int, float, str, tuple, list, dict})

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
        self._boards, self._mutations = self._copy_boards(), Mutations(world.level)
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
        return edits + self._mutations.take()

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
        if change["kind"] == "add_guard":
            self._boards["name", change["name"]] = _fingerprints(change["fields"].get("blackboard", {}))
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
            self._mutations.note(change)

    def _copy_boards(self) -> dict[Owner, dict[str, object]]:
        """The fingerprints of those that hold anything."""
        boards = {}
        for name, guard in self._world.guards.items():
            if guard.context.guard_board:
                boards["name", name] = _fingerprints(guard.context.guard_board)
        for name, board in self._world.perception.squads.boards.items():
            if board:
                boards["squad", name] = _fingerprints(board)
        return boards

    def _notice_edits(self) -> None:
        for change in self._mutations.take():
            self._level_edits.append(change)
            self._inputs.append(to_plain({"kind": "level", "change": change}))
        before, self._boards = self._boards, self._copy_boards()
        if before == self._boards:
            return
        for owner in before | self._boards:
            old, new = before.get(owner, {}), self._boards.get(owner, {})
            if old != new and (owner[0] == "squad" or owner[1] in self._world.guards):
                self._note_edit(
                    owner,
                    [key for key in new if old.get(key) != new[key]],
                    [key for key in old if key not in new],
                )

    def _note_edit(self, owner: Owner, changed: list[str], unset: list[str]) -> None:
        field, name = owner
        world = self._world
        board = (
            world.guards[name].context.guard_board if field == "name" else world.perception.squads.board(name)
        )
        try:
            whose = f"cannot record {'guard' if field == 'name' else field} {name!r}"
            values = capture_board({key: board[key] for key in changed}, whose)
        except UnsaveableError as error:
            self.problem = error
        else:
            self._inputs.append({"kind": "blackboard", field: name, "values": values, "unset": unset})


def _fingerprints(board: dict[str, Any]) -> dict[str, object]:
    """Something for each value that differs if it does. `==` would take 1 for True, and no NaN for itself."""
    return {key: _fingerprint(value) for key, value in board.items()}


def _fingerprint(value: Any) -> object:
    try:
        if type(value) in _MARSHALLED:
            # Later versions of the format depend on reference counts.
            return marshal.dumps(value, 2)
    except ValueError:
        pass
    try:
        return repr(to_plain(value))
    except UnsaveableError as error:
        return str(error)
