"""Hot reload: moving the state of a running tree into an edited version of it."""

import difflib
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .fields import is_same
from .node import Node
from .status import INVALID, RUNNING

if TYPE_CHECKING:
    from .instance import TreeInstance


def adopt(new: "TreeInstance", old: "TreeInstance") -> None:
    state = old.get_state()
    changed = {
        key: it for key, it in new.args.items() if key not in old.args or not is_same(old.args[key], it)
    }
    new.set_state(state | {"blackboard": state["blackboard"] | changed})
    _take_over(new, old)
    old.dispose()


def _take_over(new: Node, old: Node) -> None:
    """Move state across. The old node is left idle, so that disposing of it calls no exit."""
    new.status, new.feedback_message = old.status, old.feedback_message
    olds, news = old.parts(), new.parts()
    pairs = _match(olds, news)
    for old_child, new_child in pairs.items():
        state = old_child.get_state()
        if state or old_child.status is RUNNING:
            new_child.set_state(state)
        new_child.scope.changed()
        _take_over(new_child, old_child)
    if old.current_child is not None:
        new.current_child = pairs.get(old.current_child) or _successor(olds, news, pairs, old.current_child)
    old.status = INVALID


def _successor(olds: list[Node], news: list[Node], pairs: dict[Node, Node], gone: Node) -> Node | None:
    """The child that stands where the running one stood."""
    kept_before = [pairs[node] for node in olds[: olds.index(gone)] if node in pairs]
    index = news.index(kept_before[-1]) + 1 if kept_before else 0
    return news[index] if index < len(news) else None


def _match(olds: list[Node], news: list[Node]) -> dict[Node, Node]:
    """Pair identical branches first, wherever they moved to; then those that differ only further down."""
    pairs: dict[Node, Node] = {}
    for signature in (_branch_signature, _own_signature):
        for keep_order in (True, False):
            taken = set(pairs.values())
            left = [node for node in olds if node not in pairs], [node for node in news if node not in taken]
            pairs |= _pair(*left, signature, keep_order)
    return pairs


def _pair(
    olds: list[Node], news: list[Node], signature: Callable[[Node], Any], keep_order: bool
) -> dict[Node, Node]:
    before, after = list(map(signature, olds)), list(map(signature, news))
    if keep_order:
        blocks = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        return {olds[a + step]: news[b + step] for a, b, size in blocks for step in range(size)}
    pairs = {}
    for node, wanted in zip(olds, before, strict=True):
        if wanted in after:
            index = after.index(wanted)
            pairs[node], after[index] = news[index], None
    return pairs


def _own_signature(node: Node) -> Any:
    """Our composites and decorators survive a change of fields; a leaf or a py_trees part starts afresh."""
    blueprint = node.blueprint
    kind = blueprint.kind
    if kind.source is kind.node_class:
        return kind.name, blueprint.subtree and blueprint.subtree.name
    return kind.name, repr(blueprint.written), len(blueprint.children), _code_of(kind.source)


def _branch_signature(node: Node) -> Any:
    return tuple((part.name, repr(part.blueprint.written), _own_signature(part)) for part in node.walk())


def _code_of(source: Any) -> Any:
    """What a function or class does, whichever line of its file it has moved to."""
    if isinstance(source, type):
        return tuple(_code_of(member) for owner in source.__mro__ for member in vars(owner).values())
    code = source.__code__ if isinstance(source, types.FunctionType) else source
    if not isinstance(code, types.CodeType):
        return None
    constants = (_code_of(constant) or repr(constant) for constant in code.co_consts)
    return code.co_code, code.co_names, tuple(constants)
