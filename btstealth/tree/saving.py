"""The state of a running tree, to and from plain data."""

from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .node import Node
from .plain import UnsaveableError, from_plain, to_plain
from .status import INVALID, RUNNING, Status

if TYPE_CHECKING:
    from .instance import TreeInstance


def capture(tree: "TreeInstance") -> dict[str, Any]:
    """A row for each node that has run or holds state: index, status, current child, feedback, state."""
    rows = []
    for index, node in tree.built():
        state = node.get_state()
        if state or node.status is not INVALID:
            current = None if node.current_child is None else node.parts().index(node.current_child)
            plain = {name: _plain_attribute(node, name, value) for name, value in state.items()}
            rows.append([index, node.status.value, current, str(node.feedback_message), plain])
    return {"shape": tree.tree.shape, "nodes": rows}


def _plain_attribute(node: Node, attribute: str, value: Any) -> Any:
    try:
        return to_plain(value)
    except UnsaveableError as error:
        if attribute == "blackboard":
            for key, item in value.items():
                _plain_attribute(node, f"{{{key}}}", item)
        guard = node.scope.tree.context.name
        raise UnsaveableError(
            f"guard {guard!r}, node {node.path()}, attribute {attribute!r}: {error}"
        ) from None


def _node_at(node: Node, row: int) -> Node:
    while row:
        node = [child for child in node.parts() if child.blueprint.offset <= row][-1]
        row -= node.blueprint.offset
    return node


def restore(tree: "TreeInstance", data: dict[str, Any]) -> None:
    try:
        if data["shape"] != tree.tree.shape:
            raise InputError(f"the tree {tree.name!r} has changed since its state was saved")
        if tree.has_run:
            _rebuild(tree)
        for index, status, current, feedback, plain in data["nodes"]:
            node = _node_at(tree, index)
            node.status = Status(status)
            node.current_child = None if current is None else node.parts()[current]
            node.feedback_message = feedback
            if plain or node.status is RUNNING:
                node.set_state({name: from_plain(value) for name, value in plain.items()})
    except InputError:
        raise
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the saved state of the tree {tree.name!r} is damaged: {error!r}") from None


def _rebuild(tree: "TreeInstance") -> None:
    """A tree that has run holds state that the save does not mention."""
    visits = tree.visits
    tree.watch(None)
    for _, node in tree.built()[1:]:
        node.release()
    tree.children = [tree.tree.root.build(tree.scope, tree)]
    tree.watch(visits)
