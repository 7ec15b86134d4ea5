"""The open files: their documents, the history of edits, and what is on disk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from btstealth.errors import Fault, InputError
from btstealth.files import free_path, make_folder, read_exact_text, write_file
from btstealth.formats.scenario import BUNDLED
from btstealth.guard.library import BUNDLED_TREES
from btstealth.tree import TreeDocument

from ..documents.scenario import ScenarioDocument
from ..documents.text_map import MapDocument

OpenDocument = ScenarioDocument | MapDocument | TreeDocument


def is_bundled(path: Path) -> bool:
    return path.resolve().parent in (BUNDLED.resolve(), BUNDLED_TREES)


@dataclass
class Edit:
    """One step of the history. A file that it made has None `before`. `context` is for whoever made it."""

    name: str
    before: dict[Path, OpenDocument | None]
    after: dict[Path, OpenDocument | None]
    context: Any = None
    # Edits with the same gesture, such as one drag or one field's typing, are one step.
    gesture: object = None


class EditorWorkspace:
    def __init__(self, parse: Callable[[Path, str], OpenDocument]) -> None:
        self.parse = parse
        self.documents: dict[Path, OpenDocument] = {}
        # Each file's text when it was last read or written.
        self.saved: dict[Path, str] = {}
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._unreadable: dict[Path, bytes] = {}

    @property
    def texts(self) -> dict[Path, str]:
        return {path: document.text for path, document in self.documents.items()}

    @property
    def unsaved(self) -> list[Path]:
        texts = self.texts
        return [path for path in self.saved | texts if texts.get(path) != self.saved.get(path)]

    def open(self, path: Path) -> OpenDocument:
        if path not in self.documents and path in self.saved:
            raise InputError(Fault("its making has been undone", path))
        if path not in self.documents:
            self.documents[path] = self.parse(path, text := read_exact_text(path))
            self.saved[path] = text
        return self.documents[path]

    def edit(
        self, name: str, changes: Mapping[Path, OpenDocument], context: Any = None, gesture: object = None
    ) -> None:
        texts = self.texts
        after: dict[Path, OpenDocument | None] = {
            path: it for path, it in changes.items() if it.text != texts.get(path)
        }
        if not after:
            return
        before = {path: self.documents.get(path) for path in after}
        if gesture is not None and self.done and self.done[-1].gesture == gesture:
            begun = self.done.pop()
            before, after, context = before | begun.before, begun.after | after, begun.context
        self.done.append(Edit(name, before, after, context, gesture))
        self.undone.clear()
        self._show(after)

    def undo(self) -> Edit:
        self.undone.append(edit := self.done.pop())
        self._show(edit.before)
        return edit

    def redo(self) -> Edit:
        self.done.append(edit := self.undone.pop())
        self._show(edit.after)
        return edit

    def save(self) -> list[Path]:
        """A file whose making was undone is removed. None is replaced unless it is as it was last read."""
        for path in (paths := self.unsaved):
            if is_bundled(path):
                raise InputError(Fault("is one of btstealth's own files, which are never written", path))
            if path in self.documents:
                make_folder(path.parent)
                text = self.documents[path].text
                write_file(path, text.encode(), replacing=self.saved.get(path, "").encode())
                self.saved[path] = text
            elif self.saved.pop(path).encode() == _bytes_of(path):
                path.unlink()
        return paths

    def take_outside_changes(self) -> list[str]:
        """Reload each file that another program has saved, as an edit. Returns what to tell the user."""
        news = []
        for path in list(self.documents):
            found = _bytes_of(path)
            if not found and self._unreadable.get(path) == b"":
                self.saved.pop(path, None)  # gone for two looks, so not just being saved
            if not found:
                self._unreadable[path] = b""
                continue
            if found == self.saved.get(path, "").encode():
                self._unreadable.pop(path, None)
                continue
            if found == self._unreadable.get(path):
                continue
            self._unreadable[path] = found  # so that a broken file is reported once
            theirs, ours = self.parse(path, read_exact_text(path)), self.documents[path].text
            if ours in (self.saved.get(path), theirs.text):
                news.append(f"Reloaded {path.name}.")
            else:
                kept = free_path(path.parent, path.name, ".mine")
                write_file(kept, ours.encode())
                news.append(
                    f"{path.name} was changed by another program, and is shown as it is now. "
                    f"Your unsaved version is in {kept.name}, and Undo brings it back."
                )
            del self._unreadable[path]
            self.saved[path] = theirs.text
            self.edit(f"Reload {path.name}", {path: theirs})
        return news

    def _show(self, documents: Mapping[Path, OpenDocument | None]) -> None:
        self.documents = {path: it for path, it in {**self.documents, **documents}.items() if it is not None}


def _bytes_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None
