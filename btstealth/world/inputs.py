"""Replaying what the game did between ticks, from the plain form that `Stage.note_input` gives."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from btstealth.errors import InputError

if TYPE_CHECKING:
    from btstealth.world.world import World

# Inputs that are a call of the world's method of the same name.
_WORLD_METHODS = ("noise", "remove", "knock_out", "revive", "add_evidence", "remove_evidence", "add_lamp")
KINDS = (
    *_WORLD_METHODS,
    *("add_guard", "add_intruder", "tune_guard", "level", "place", "release"),
    *("move_guard", "turn_guard", "drive_guard", "push", "pop", "blackboard"),
)


def apply(world: World, change: Mapping[str, Any]) -> None:
    try:
        _apply(world, dict(change))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the input {dict(change)!r} cannot be applied: {error!r}") from None


def _apply(world: World, fields: dict[str, Any]) -> None:
    kind = fields.pop("kind")
    match kind:
        case _ if kind in _WORLD_METHODS:
            getattr(world, kind)(**fields)
        case "add_guard" | "add_intruder":
            getattr(world, kind)(fields["name"], fields["at"], **fields.get("fields", {}))
        case "tune_guard":
            world.tune_guard(fields["name"], **fields["values"])
        case "level":
            world.level.apply(fields["change"])
        case "place":
            world.intruders[fields["name"]].place(fields["at"], fields.get("keep_script", False))
        case "release":
            world.intruders[fields["name"]].release()
        case "move_guard":
            world.guard(fields["name"]).position = fields["at"]
        case "turn_guard":
            world.guard(fields["name"]).facing = fields["facing"]
        case "drive_guard":
            world.guard(fields["name"]).driven = fields["driven"]
        case "push":
            options = {"force": fields.get("force", False), "expires_in": fields.get("expires_in")}
            world.guard(fields["name"]).orders.push(fields["order"], **options, **fields.get("args", {}))
        case "pop":
            world.guard(fields["name"]).orders.pop()
        case "blackboard" if "tree" in fields:
            _edit_tree_keys(world, fields)
        case "blackboard":
            _edit_blackboard(world, fields)
        case _:
            raise InputError(f"there is no input of kind {kind!r}")


def _edit_blackboard(world: World, fields: dict[str, Any]) -> None:
    """Set `values` and drop the keys in `unset`, on the board of the guard `name` or of `squad`."""
    if "squad" in fields:
        board = world.stage.squad_boards.setdefault(fields["squad"], {})
    else:
        board = world.guard(fields["name"]).blackboard
    world.stage.note_input("blackboard", **fields)
    board.update(fields.get("values", {}))
    for key in fields.get("unset", ()):
        board.pop(key, None)


def _edit_tree_keys(world: World, fields: dict[str, Any]) -> None:
    """Set `values` among the parameters and keys of a guard's brain, or of one of its orders."""
    guard, values = world.guard(fields["name"]), fields["values"]
    tree = next((tree for tree in (guard.root.brain, *guard.orders) if tree.name == fields["tree"]), None)
    if tree is None:
        raise InputError(f"{guard.name} is not running a tree called {fields['tree']!r}")
    if args := {key: value for key, value in values.items() if key in tree.tree.params}:
        tree.set_args(tree.args | args)
    for key in [key for key in values if key not in args]:
        tree.scope.write(key, values[key])
    world.stage.note_input("blackboard", **fields)
