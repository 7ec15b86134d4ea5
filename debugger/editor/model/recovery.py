"""A hidden copy of all unsaved work, beside the file that is being edited, so that a crash loses none."""

import contextlib
import os
from pathlib import Path

import msgspec

from btstealth.errors import Fault, InputError
from btstealth.files import relative_path, write_file

from .building import is_json
from .workspace import EditorWorkspace

_SIGNATURE = b"btstealth copy of unsaved work\n"


class UnsavedFile(msgspec.Struct):
    path: str
    text: str
    # What the edits began from, or None for a new file.
    saved: str | None


class Recovery:
    def __init__(self, workspace: EditorWorkspace, main: Path) -> None:
        self._workspace, self._main = workspace, main
        self.path = main.with_name(f".{main.name}.unsaved")
        self._kept: list[UnsavedFile] = []

    def keep(self) -> None:
        workspace, folder = self._workspace, self.path.parent
        files = [
            UnsavedFile(
                relative_path(path, folder), workspace.documents[path].text, workspace.saved.get(path)
            )
            for path in workspace.unsaved
            if path in workspace.documents and workspace.done + workspace.undone
        ]
        if files != self._kept:
            self._kept = files  # first, so that a folder which cannot be written is reported once
            write_file(self.path, _SIGNATURE + msgspec.json.encode(files)) if files else self.discard()

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()

    def restore(self) -> list[Path]:
        """Bring back what was left, as one edit. A file that has changed since is then an outside change."""
        if not os.path.isfile(self.path):
            return []
        try:
            content = self.path.read_bytes().removeprefix(_SIGNATURE)
            files = msgspec.json.decode(content, type=list[UnsavedFile])
            paths = [self._path_of(file) for file in files]
        except (OSError, ValueError, msgspec.DecodeError) as error:
            cause = f"holds unsaved work but cannot be read ({error}); move it away"
            raise InputError(Fault(cause, self.path)) from None
        workspace, changes = self._workspace, {}
        for file, path in zip(files, paths, strict=True):
            changes[path] = workspace.parse(path, file.text)
            if file.saved is not None:
                workspace.documents[path] = workspace.parse(path, file.saved)
                workspace.saved[path] = file.saved
            else:
                workspace.saved.pop(path, None)
        workspace.edit("Recover unsaved work", changes)
        self._kept = files
        return list(changes)

    def _path_of(self, file: UnsavedFile) -> Path:
        """The editor makes only its own file and trees. A map must be there already."""
        path = (self.path.parent / file.path).resolve()
        if not ((path.is_file() and file.saved is not None) or path == self._main or is_json(path)):
            raise ValueError(f"it names {file.path}, which the editor never makes")
        return path
