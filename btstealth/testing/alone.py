"""One tree with no map and no guard, ticked with chosen nodes stubbed."""

import itertools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from btstealth.authoring import load_tree
from btstealth.errors import InputError, did_you_mean, printable
from btstealth.storage.frames import shown
from btstealth.testing.arguments import expect, whole_number
from btstealth.tree import FAILURE, INVALID, RUNNING, SUCCESS, Node, Source, Status, Tree, TreeInstance, Visit
from btstealth.tree.references import resolve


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
    expect("stubs", stubs, Mapping | None, "a dict")
    expect("args", args, Mapping | None, "a dict")
    expect("dt", dt, Real, "a number of seconds")
    checked = tree if isinstance(tree, Tree) else load_tree(tree, trees)
    root = checked.build(_NoGuard() if agent is None else agent, args, dt=dt, seed=seed)
    put_in_stubs(root, stubs or {})
    visits: list[Visit] = []
    logged: list[str] = []
    root.watch(visits)
    root.context.log = logged.append
    nodes, boards, run = root.walk(), _boards(root), TreeTicks(checked.name, [], [], [])
    for _ in range(ticks):
        root.tick_once()
        before, boards = boards, _boards(root)
        outputs = [_spell(nodes[it.index], it) for it in visits if not nodes[it.index].parts()]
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


class _StubNode(Node):
    def __init__(self, original: Node, stub: Stub) -> None:
        super().__init__(original.name)
        self.blueprint, self.scope, self.parent = original.blueprint, original.scope, original.parent
        self._stub, self._calls = stub, 0

    def run(self) -> Status:
        answer = self._answer()
        if isinstance(answer, bool):
            answer = SUCCESS if answer else FAILURE
        if not isinstance(answer, Status) or answer is INVALID:
            raise self.error(f"its stub gave {answer!r}, not True, False, {SUCCESS}, {FAILURE} or {RUNNING}")
        self.status, self._calls = answer, self._calls + 1
        return answer

    def _answer(self) -> object:
        stub, tick = self._stub, self.scope.tree.clock.tick
        if callable(stub):
            return stub(Call(tick, resolve(self.blueprint.written, self.scope.read), self.scope.write))
        if isinstance(stub, Mapping):
            if not (started := [first for first in stub if first <= tick]):
                raise self.error(f"its stub says nothing of tick {tick}")
            return stub[max(started)]
        if isinstance(stub, list | tuple) and stub:
            return stub[min(self._calls, len(stub) - 1)]
        return stub


def put_in_stubs(root: TreeInstance, stubs: Mapping[Any, Stub]) -> None:
    # Of several stubs that fit a node, the one that says most wins: outline row, path, then name, then type.
    keys = [(row["index"], row["path"], row["name"], row["type"]) for row in root.tree.outline()][1:]
    known = set(itertools.chain(*keys))
    for key in stubs:
        if key not in known:
            raise InputError(f"{root.name!r} has no node {key!r} to stub{did_you_mean(str(key), map(str, known))}")
    for node, names in zip(root.walk()[1:], keys, strict=True):
        if (name := next((name for name in names if name in stubs), None)) is None:
            continue
        siblings = node.parent.children if node.parent else []
        if node not in siblings:
            raise InputError(f"{name!r} is inside a py_trees behaviour; stub that behaviour instead")
        siblings[siblings.index(node)] = _StubNode(node, stubs[name])


def _boards(root: TreeInstance) -> dict[str, str]:
    boards = {"": root.blackboard, "guard.": root.context.guard_board, "squad.": root.context.squad_board}
    return {prefix + key: _as_json(it) for prefix, board in boards.items() for key, it in board.items()}


def _spell(node: Node, visit: Visit) -> str:
    fields = ", ".join(f"{name}={_as_json(value)}" for name, value in sorted(visit.fields.items()))
    return f"{node.name}({fields}) {visit.status.value}"


def _as_json(value: Any) -> str:
    return json.dumps(shown(value), ensure_ascii=False)
