"""Who is hostile to whom."""

import numpy as np

from btstealth.level.tiles import Mask
from btstealth.state import Document, Saved, Stateful

GUARDS, INTRUDERS = "guards", "intruders"


class Factions(Stateful):
    """`hostile[a, b]` says whether a guard of the faction numbered `a` takes one of `b` for a target."""

    names: Saved[list[str]]
    hostilities: Saved[list[tuple[str, str]]]

    def __init__(self) -> None:
        self.names = [GUARDS, INTRUDERS]
        self.hostilities = [(GUARDS, INTRUDERS)]
        self.hostile = self._tabulate()

    def number(self, name: str) -> int:
        return self.names.index(name)

    def restore(self, state: Document) -> None:
        super().restore(state)
        self.hostile = self._tabulate()

    def _tabulate(self) -> Mask:
        hostile = np.zeros((len(self.names), len(self.names)), np.bool_)
        for first, second in self.hostilities:
            hostile[self.number(first), self.number(second)] = True
        return hostile | hostile.T
