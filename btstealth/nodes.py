"""Every bundled node as a function, for writing trees in Python. `nodes.pyi` has their signatures."""

from btstealth.guard.library import guard_library
from btstealth.tree.kinds import Maker
from btstealth.tree.reference import python_name

_makers = {python_name(name): Maker(kind) for name, kind in guard_library().nodes.items()}
__all__ = sorted(_makers)
globals().update(_makers)
