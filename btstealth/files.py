"""Reading and writing users' files, with any failure as an `InputError` that names the file."""

import os
import tempfile
from pathlib import Path

from btstealth.errors import Fault, InputError


def read_text(path: Path) -> str:
    """The text of a user's file, with any failure as an `InputError` that names it."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}", path)) from None
    except UnicodeDecodeError as error:
        if error.object.startswith(b"btstealth "):
            kind = error.object[10:].partition(b"\n")[0][:20].decode("ascii", "replace")
            raise InputError(Fault(f"is a {kind}, which cannot be used here", path)) from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Fault("is not UTF-8 text; save it as UTF-8", path, line)) from None
    except ValueError:
        raise InputError(Fault(f"{str(path)!r} is not a usable file name")) from None


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure part way leaves the earlier one whole."""
    path = path.resolve()
    try:
        if path.exists() and not path.is_file():
            raise InputError(Fault("cannot be written: it is not an ordinary file", path))
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(Fault(f"cannot be written: {error.strerror}", path)) from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(Fault(f"cannot be made a folder: {error.strerror}", folder)) from None


def relative_path(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()
