"""One tree with no map and no guard, ticked with chosen nodes stubbed."""

import itertools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

from btstealth.authoring import load_tree
from btstealth.errors import InputError, did_you_mean, printable
from btstealth.storage.frames import shown
from btstealth.testing.arguments import whole_number
from btstealth.tree import FAILURE, INVALID, RUNNING, SUCCESS, Source, Status, Tree, TreeInstance, Visit
from btstealth.tree.definition.blueprint import Blueprint
from btstealth.tree.runtime.node import CompiledNode, Layout
from btstealth.tree.runtime.state import TreeState
from btstealth.validation import expect


@dataclass(frozen=True)
class Call:
    """What a stub that is a function is given. `write(key, value)` sets a blackboard key."""

    tick: int
    fields: dict[str, Any]
    write: Callable[[str, Any], None]


Answer = Status | bool
Stub = Answer | Sequence[Answer] | Mapping[int, Answer] | Callable[[Call], Answer]


@dataclass(frozen=True)
class TreeTicks:
    """What a tree did, with one entry a tick in each list."""

    name: str
    statuses: list[Status]
    active: list[str]
    # The leaves that ran, with their fields and results; changes to blackboards; and what was logged.
    outputs: list[list[str]]

    def text(self) -> str:
        """The snapshot, in which ticks that are alike share an entry."""
        lines, tick = [f"tree {self.name}"], 1
        for (status, active, outputs), alike in itertools.groupby(
            zip(self.statuses, self.active, self.outputs, strict=True)
        ):
            last = tick + len(list(alike)) - 1
            span = f"tick {tick}" if last == tick else f"ticks {tick}-{last}"
            lines += [f"{span}: {status.value} at {active}", *(f"    {output}" for output in outputs)]
            tick = last + 1
        return "".join(f"{printable(line)}\n" for line in lines)


def tick_alone(
    tree: Source,
    ticks: int,
    *,
    stubs: Mapping[str, Stub] | None = None,
    args: Mapping[str, Any] | None = None,
    trees: Source | Iterable[Source] = (),
    agent: Any = None,
    dt: float = 1 / 30,
    seed: int = 0,
) -> TreeTicks:
    """Tick a tree, or anything that `load_tree` takes, a number of times.

    `stubs` stands in for nodes, by type, name or path. A stub is a status or a bool; a list of them, one a
    call, whose last repeats; a dict of them by the tick from which each holds; or a function of a `Call`.
    """
    whole_number("ticks", ticks, 1, 10**9)
    expect(stubs, Mapping | None, "stubs is a dict")
    expect(args, Mapping | None, "args is a dict")
    expect(dt, Real, "dt is a number of seconds")
    checked = tree if isinstance(tree, Tree) else load_tree(tree, trees)
    root = with_stubs(checked, stubs or {}).build(
        _NoGuard() if agent is None else agent, args, dt=dt, seed=seed
    )
    visits: list[Visit] = []
    logged: list[str] = []
    root.watch(visits)
    root.context.log = logged.append
    nodes, boards, run = root.tree.program.nodes, _boards(root), TreeTicks(checked.name, [], [], [])
    for _ in range(ticks):
        root.tick_once()
        before, boards = boards, _boards(root)
        outputs = [
            _spell(nodes[it.index], it)
            for it in visits
            if isinstance(nodes[it.index], _StubNode) or not nodes[it.index].children
        ]
        outputs += [
            f"{{{key}}} = {value}" for key, value in boards.items() if before.get(key, "null") != value
        ]
        run.statuses.append(root.status)
        run.active.append(root.active_path())
        run.outputs.append(outputs + [f"logs {_as_json(message)}" for message in logged])
        visits.clear()
        logged.clear()
    root.dispose()
    return run


class _NoGuard:
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no guard to ask for {name!r}: stub this node, or pass agent=")


class _StubNode(CompiledNode):
    saved = {"calls": 0}
    logic = """
        $restless
        result = $node.answer(tree, $calls)
        $calls += 1
    """

    def __init__(self, stub: Stub, layout: Layout, blueprint: Blueprint, parent: CompiledNode) -> None:
        # Without its references, so that a key which the real node would have needed may be unset.
        super().__init__(layout, replace(blueprint, references=[], constants={}), parent)
        self._stub, self.blueprint = stub, blueprint

    def answer(self, tree: TreeState, calls: int) -> Status:
        answer = self._given(tree, calls)
        if isinstance(answer, bool):
            return SUCCESS if answer else FAILURE
        if not isinstance(answer, Status) or answer is INVALID:
            raise self.error(
                tree, f"its stub gave {answer!r}, not True, False, {SUCCESS}, {FAILURE} or {RUNNING}"
            )
        return answer

    def _given(self, tree: TreeState, calls: int) -> object:
        stub, tick = self._stub, tree.context.clock.tick
        if callable(stub):
            return stub(Call(tick, dict(self.written_fields(tree)), partial(self.scope.write, tree)))
        if isinstance(stub, Mapping):
            if not (started := [first for first in stub if first <= tick]):
                raise self.error(tree, f"its stub says nothing of tick {tick}")
            return stub[max(started)]
        if isinstance(stub, list | tuple) and stub:
            return stub[min(calls, len(stub) - 1)]
        return stub


def with_stubs(tree: Tree, stubs: Mapping[Any, Stub]) -> Tree:
    """A copy of a tree with some nodes stubbed, by row in its outline, path, name or type."""
    # Of several stubs that fit a node, the one that says most wins.
    keys = {it["index"]: (it["index"], it["path"], it["name"], it["type"]) for it in tree.outline()[1:]}
    known = set(itertools.chain(*keys.values()))
    for key in stubs:
        if key not in known:
            hint = did_you_mean(str(key), map(str, known))
            raise InputError(f"{tree.name!r} has no node {key!r} to stub{hint}")
    fitting = {row: [stubs[name] for name in names if name in stubs] for row, names in keys.items()}
    return tree.with_stand_ins({row: partial(_StubNode, fits[0]) for row, fits in fitting.items() if fits})


def blackboards_of(root: TreeInstance) -> dict[str, Any]:
    """Every value that a tree can read, by the key that it would write in a reference."""
    boards = {"": root.blackboard, "guard.": root.context.guard_board, "squad.": root.context.squad_board}
    return {prefix + key: it for prefix, board in boards.items() for key, it in board.items()}


def _boards(root: TreeInstance) -> dict[str, str]:
    return {key: _as_json(it) for key, it in blackboards_of(root).items()}


def _spell(node: CompiledNode, visit: Visit) -> str:
    fields = ", ".join(f"{name}={_as_json(value)}" for name, value in sorted(visit.fields.items()))
    return f"{node.blueprint.name}({fields}) {visit.status.value}"


def _as_json(value: Any) -> str:
    return json.dumps(shown(value), ensure_ascii=False)
