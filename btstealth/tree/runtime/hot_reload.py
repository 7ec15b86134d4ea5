"""Hot reload: moving the state of a running tree into an edited version of it."""

import difflib
import functools
import itertools
import types
from collections.abc import Iterable
from typing import Any

import msgspec

from ..definition.blueprint import Blueprint
from ..definition.fields import is_same
from ..status import INVALID, RUNNING
from .node import CompiledNode
from .plain import with_current_classes
from .state import NodeError, TreeState


def top_state(
    old: TreeState, state: dict[str, Any], old_args: dict[str, Any], args: dict[str, Any]
) -> dict[str, Any]:
    """The state of the old tree itself, with the arguments that have changed."""
    for board in (state["blackboard"], old.context.guard_board, old.context.squad_board):
        board.update(_renewed(board))
    changed = {key: it for key, it in args.items() if key not in old_args or not is_same(old_args[key], it)}
    return state | {"blackboard": state["blackboard"] | changed}


def _renewed(state: dict[str, Any]) -> dict[str, Any]:
    return {name: with_current_classes(value) for name, value in state.items()}


def take_over(tree: TreeState, new: CompiledNode, old_tree: TreeState, old: CompiledNode) -> None:
    """Move state across. The old node is left idle, so that disposing of it calls no exit."""
    for name in ("status", "feedback"):
        tree.slots[new.slot[name]] = old_tree.slots[old.slot[name]]
    olds, news = old.children, new.children
    matches = _match(tuple(it.blueprint for it in olds), tuple(it.blueprint for it in news)) if olds else []
    pairs = {olds[before]: news[after] for before, after in matches}
    if (gone := old.current_child(old_tree)) and (heir := pairs.get(gone) or _successor(news, pairs, gone)):
        new.set_current_child(tree, heir)
    for old_child, new_child in pairs.items():
        state = old_child.get_state(old_tree)
        if state or old_tree.slots[old_child.row] is RUNNING:
            try:
                new_child.set_state(tree, _renewed(state))
            except NodeError as error:  # it could not be built, so it starts afresh
                tree.deferred = tree.deferred or error
                continue
        take_over(tree, new_child, old_tree, old_child)
    old_tree.slots[old.row] = INVALID


def _successor(
    news: list[CompiledNode], pairs: dict[CompiledNode, CompiledNode], gone: CompiledNode
) -> CompiledNode | None:
    """The child that stands where the running one stood."""
    kept_before = max((old for old in pairs if old.index < gone.index), key=lambda it: it.index, default=None)
    index = pairs[kept_before].index + 1 if kept_before else 0
    return news[index] if index < len(news) else None


@functools.lru_cache(maxsize=1024)  # every guard asks the same
def _match(olds: tuple[Blueprint, ...], news: tuple[Blueprint, ...]) -> list[tuple[int, int]]:
    """Pair identical branches first, wherever they moved to; then those that differ only further down."""
    pairs: dict[int, int] = {}
    for signature in (_branch_signature, _own_signature):
        for pair in (_pair_ends, _pair_in_order, _pair_anywhere):
            taken = set(pairs.values())
            before = {index: signature(node) for index, node in enumerate(olds) if index not in pairs}
            after = {index: signature(node) for index, node in enumerate(news) if index not in taken}
            pairs |= pair(before, after)
    return list(pairs.items())


def _pair_ends(before: dict[int, Any], after: dict[int, Any]) -> dict[int, int]:
    """What is alike at the start and the end. difflib would take quadratic time over a long run of twins."""
    olds, news = list(before), list(after)

    def alike(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
        return dict(itertools.takewhile(lambda pair: before[pair[0]] == after[pair[1]], pairs))

    head = alike(zip(olds, news, strict=False))
    return head | alike(zip(olds[len(head) :][::-1], news[len(head) :][::-1], strict=False))


def _pair_in_order(before: dict[int, Any], after: dict[int, Any]) -> dict[int, int]:
    olds, news = list(before), list(after)
    matcher = difflib.SequenceMatcher(None, list(before.values()), list(after.values()), autojunk=False)
    return {
        olds[a + step]: news[b + step] for a, b, size in matcher.get_matching_blocks() for step in range(size)
    }


def _pair_anywhere(before: dict[int, Any], after: dict[int, Any]) -> dict[int, int]:
    free: dict[Any, list[int]] = {}
    for index, signature in reversed(after.items()):
        free.setdefault(signature, []).append(index)
    return {index: free[signature].pop() for index, signature in before.items() if free.get(signature)}


def _own_signature(node: Blueprint) -> Any:
    """Our composites and decorators survive a change of fields; a leaf or a py_trees part starts afresh."""
    node_type = node.node_type
    if node_type.source is node_type.rules:
        return node_type.name, node.subtree and node.subtree.name
    return node_type.name, _fields_of(node), len(node.children), _code_of(node_type.source)


def _branch_signature(node: Blueprint) -> Any:
    parts, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        parts.append((part.name, _fields_of(part), _own_signature(part)))
        waiting += part.below
    return tuple(parts)


def _fields_of(node: Blueprint) -> bytes:
    """The same for a tree written in Python and for its JSON form, which is what a save holds."""
    return msgspec.json.encode(node.written, enc_hook=repr)


@functools.lru_cache(maxsize=1024)
def _code_of(source: Any) -> Any:
    """What a function or class does, whichever line of its file it has moved to."""
    if isinstance(source, type):
        members = (member for owner in source.__mro__ for member in vars(owner).values())
        return tuple(_code_of(member) for member in members if isinstance(member, types.FunctionType))
    code = source.__code__ if isinstance(source, types.FunctionType) else source
    if not isinstance(code, types.CodeType):
        return None
    constants = (_code_of(it) if isinstance(it, types.CodeType) else repr(it) for it in code.co_consts)
    return code.co_code, code.co_names, tuple(constants)
