"""The modules that a Python source imports from its own folder, which hot reload follows too.

One that the game had imported already is the game's: running it again would give the game two of everything.
"""

import contextlib
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

FileStamp = tuple[int, ...] | None


def stamp_of(file: Path) -> FileStamp:
    """When a file was last written, and its size."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class Neighbours:
    """Those of one folder."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._stamps: dict[Path, FileStamp] = {}
        self._edits = self._edits_applied = 0

    def edits(self) -> int:
        """A count that rises when any of them has been edited."""
        stamps = {file: stamp_of(file) for file in self._stamps}
        self._edits += stamps != self._stamps
        self._stamps = stamps
        return self._edits

    @contextlib.contextmanager
    def importing(self, folder: Path) -> Iterator[None]:
        """Let a source import from its folder. After an edit, all are read again, as they use each other."""
        if self._edits_applied != self._edits:
            self._edits_applied = self._edits
            for name in self.names:
                sys.modules.pop(name, None)
        before, writes_no_bytecode = set(sys.modules), sys.dont_write_bytecode
        sys.path.insert(0, str(folder))
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            sys.path.remove(str(folder))
            sys.dont_write_bytecode = writes_no_bytecode
            self._note(folder, before - self.names)

    def _note(self, folder: Path, others: set[str]) -> None:
        for name in sys.modules.keys() - others:
            parts, file = name.split("."), getattr(sys.modules[name], "__file__", None)
            path = folder.joinpath(*parts)
            if parts[0] not in others and file in (f"{path}.py", str(path / "__init__.py")):
                self.names |= {name, parts[0]}
                self._stamps.setdefault(Path(file), stamp_of(Path(file)))


NEIGHBOURS: defaultdict[Path, Neighbours] = defaultdict(Neighbours)
