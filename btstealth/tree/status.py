"""The results a node can give. Importing this first makes py_trees safe to import anywhere."""

import contextlib
import io
import sys
from typing import Final

# py_trees reads `sys.stdout.encoding` on import, and a windowed game on Windows has no stdout.
with contextlib.redirect_stdout(sys.stdout or io.TextIOWrapper(io.BytesIO(), encoding="ascii")):
    from py_trees.common import Status as Status

SUCCESS: Final = Status.SUCCESS
FAILURE: Final = Status.FAILURE
RUNNING: Final = Status.RUNNING
INVALID: Final = Status.INVALID
