from .alone import Call as Call
from .alone import TreeTicks as TreeTicks
from .alone import tick_alone as tick_alone
from .coverage import TreeCoverage as TreeCoverage
from .decisions import Decision as Decision
from .play import Play as Play
from .sweeps.sweeping import sweep as sweep
from .writing import write_snapshot_test as write_snapshot_test
