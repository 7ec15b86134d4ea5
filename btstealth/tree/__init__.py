"""The behaviour-tree engine, its generic nodes and their JSON form. It knows nothing of guards or maps."""

from .status import FAILURE, INVALID, RUNNING, SUCCESS, Status

# isort: split
from .blueprint import Tree
from .context import Clock, Context, Random
from .definition import Definition, define_tree, param
from .fields import Count, Key, Position, Seconds, TreeName
from .instance import TreeInstance
from .interop import behaviour
from .kinds import Spec
from .leaves import Leaf, action, condition
from .library import Library
from .node import Composite, Node, NodeError
from .plain import UnsaveableError, from_plain, one_graph, to_plain
from .references import ref
from .sources import DataOnly, Source
from .tracing import Visit

__all__ = [
    "FAILURE",
    "INVALID",
    "RUNNING",
    "SUCCESS",
    "Clock",
    "Composite",
    "Context",
    "Count",
    "DataOnly",
    "Definition",
    "Key",
    "Leaf",
    "Library",
    "Node",
    "NodeError",
    "Position",
    "Random",
    "Seconds",
    "Source",
    "Spec",
    "Status",
    "Tree",
    "TreeInstance",
    "TreeName",
    "UnsaveableError",
    "Visit",
    "action",
    "behaviour",
    "condition",
    "define_tree",
    "from_plain",
    "one_graph",
    "param",
    "ref",
    "to_plain",
]
