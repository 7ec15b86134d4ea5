"""The behaviour-tree engine, its generic nodes and their JSON form. It knows nothing of guards or maps."""

from .status import FAILURE, INVALID, RUNNING, SUCCESS, Status

# isort: split
from .define import define_tree, param
from .definition.definition import Definition
from .definition.fields import Count, Key, Position, Seconds, TreeName, Waypoint
from .definition.references import ref
from .definition.spec import Spec
from .document import TREE, DocumentNode, NodeFault, TreeDocument
from .interop import behaviour
from .library import Library, rules_of
from .nodes.leaves import Leaf, action, condition
from .runtime.behaviours import Composite
from .runtime.context import Blackboard, Clock, Context, Observer, Random
from .runtime.instance import Tree, TreeInstance
from .runtime.plain import UnsaveableError, from_plain, one_graph, to_plain
from .runtime.state import NodeError
from .runtime.tracing import Visit
from .sources import Bundled, DataOnly, Source, Spare, Stored, as_sources

__all__ = [
    "FAILURE",
    "INVALID",
    "RUNNING",
    "SUCCESS",
    "TREE",
    "Blackboard",
    "Bundled",
    "Clock",
    "Composite",
    "Context",
    "Count",
    "DataOnly",
    "Definition",
    "DocumentNode",
    "Key",
    "Leaf",
    "Library",
    "NodeError",
    "NodeFault",
    "Observer",
    "Position",
    "Random",
    "Seconds",
    "Source",
    "Spare",
    "Spec",
    "Status",
    "Stored",
    "Tree",
    "TreeDocument",
    "TreeInstance",
    "TreeName",
    "UnsaveableError",
    "Visit",
    "Waypoint",
    "action",
    "as_sources",
    "behaviour",
    "condition",
    "define_tree",
    "from_plain",
    "one_graph",
    "param",
    "ref",
    "rules_of",
    "to_plain",
]
