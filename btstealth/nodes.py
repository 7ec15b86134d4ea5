"""Every bundled node as a function, for writing trees in Python. `nodes.pyi` has their signatures."""

from btstealth.guard.library import guard_library
from btstealth.tree.definition.spec import NodeFactory
from btstealth.tree.export.catalogue import python_name

_makers = {python_name(name): NodeFactory(node_type) for name, node_type in guard_library().nodes.items()}
__all__ = sorted(_makers)
globals().update(_makers)
