"""Reading and writing users' files, with any failure as an `InputError` that names the file.

Every write goes through here, and replaces only what is ours: a save or a recording by another of its kind,
and an output that nobody has edited since.
"""

import contextlib
import hashlib
import itertools
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path

from btstealth.errors import Fault, InputError

# Saves and recordings start with this, a word for their kind and a line break.
_SIGNATURE = b"btstealth "
_MOVE_TRIES, _SECONDS_BETWEEN_TRIES = 20, 0.05
_unsaved: ContextVar[dict[Path, str] | None] = ContextVar("unsaved", default=None)


def _png_comment(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return (len(chunk) - 4).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")


# For each kind of output: how it holds a comment, and how many of its last bytes must follow that.
_COMMENTS: dict[str, tuple[Callable[[bytes], bytes], int]] = {
    ".png": (_png_comment, 12),
    ".gif": (lambda text: b"!\xfe%c%b\0" % (len(text), text), 1),
    ".toml": (lambda text: b"\n# %b" % text, 1),
    ".json": (lambda text: b',\n  "comment": "%b"' % text, 3),
}


@contextlib.contextmanager
def reading_unsaved(texts: Mapping[Path, str]) -> Iterator[None]:
    """Inside, these files read as an editor has them, whether or not they are on disk."""
    token = _unsaved.set({path.resolve(): text for path, text in texts.items()})
    try:
        yield
    finally:
        _unsaved.reset(token)


def unsaved_text(path: Path) -> str | None:
    texts = _unsaved.get()
    text = texts.get(path.resolve()) if texts and "\0" not in str(path) else None
    return text and text.removeprefix("\ufeff").replace("\r\n", "\n")


def read_text(path: Path) -> str:
    """The text of a user's file, with any failure as an `InputError` that names it."""
    if (text := unsaved_text(path)) is not None:
        return text
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}", path)) from None
    except UnicodeDecodeError as error:
        if error.object.startswith(_SIGNATURE):
            kind = error.object[len(_SIGNATURE) :].partition(b"\n")[0][:20].decode("ascii", "replace")
            raise InputError(Fault(f"is a {kind}, which cannot be used here", path)) from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Fault("is not UTF-8 text; save it as UTF-8", path, line)) from None
    except ValueError:
        raise InputError(Fault(f"{str(path)!r} is not a usable file name")) from None


def read_exact_text(path: Path) -> str:
    """With its line ends and byte order mark, for an editor that is to keep them."""
    read_text(path)  # for its errors
    return path.read_bytes().decode()


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """A name that is not taken: the stem itself, or else with _2, _3 and so on after it."""
    paths = (folder / f"{stem}{f'_{number}' * (number > 1)}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def write_file(path: Path, content: bytes, *, replacing: bytes | None = None) -> None:
    """Write a file in one step, so that a failure part way leaves an earlier one whole.

    An editor passes what it read as `replacing`, and may then replace exactly that.
    """
    with _writing(path):
        if replacing is None:
            check_replaceable(path, content)
        elif path.exists() and not (path.is_file() and path.read_bytes() == replacing):
            raise InputError(Fault("has changed since it was read, so it is left as it is", path))
        target = path.resolve()
        # Not from `tempfile`, whose files and folders only their owner may read.
        draft = target.with_name(f".saving-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with contextlib.suppress(OSError):
                shutil.copymode(target, draft)
            _move(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def write_output(path: Path, content: bytes) -> None:
    """Write a picture, scenario or report with its own checksum in a comment, by which an edit shows."""
    write_file(path, _sealed(content, path.suffix.lower()))


def write_keeping_earlier(path: Path, content: bytes) -> Path | None:
    """As `write_file`, but a file that it replaces is kept as NAME.previous. Returns where, if so."""
    with _writing(path):
        check_replaceable(path, content)
        if not (target := path.resolve()).exists():
            write_file(path, content)
            return None
        names = (f"{target}.previous{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
        earlier = Path(next(name for name in names if not os.path.lexists(name)))
        _move(target, earlier)
        try:
            write_file(path, content)
        except BaseException:
            _move(earlier, target)
            raise
        return earlier


def check_replaceable(path: Path, content: bytes = b"") -> None:
    """Refuse as writing would, so that long work is not done in vain. An output needs no `content`."""
    with _writing(path):
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(Fault("cannot be written: it is not an ordinary file", path))
        if content.startswith(_SIGNATURE):
            signature = content[: content.index(b"\n") + 1]
            with path.open("rb") as file:
                is_ours = signature.startswith(file.read(len(signature)))
            cause = f"is not a {signature[len(_SIGNATURE) : -1].decode()}"
        else:
            is_ours = not path.stat().st_size or _is_unedited_output(path)
            cause = "btstealth did not write it, or it has been edited"
        if not is_ours:
            raise InputError(Fault(f"exists and {cause}; delete it, or choose another name", path))


def _sealed(content: bytes, suffix: str) -> bytes:
    comment, tail = _COMMENTS[suffix]
    checksum = hashlib.sha256(content).hexdigest()[:16]
    return content[:-tail] + comment(f"written by btstealth, checksum {checksum}".encode()) + content[-tail:]


def _is_unedited_output(path: Path) -> bool:
    if (suffix := path.suffix.lower()) not in _COMMENTS:
        return False
    data, tail, size = path.read_bytes(), _COMMENTS[suffix][1], len(_sealed(b"", suffix))
    return data == _sealed(data[: -tail - size] + data[-tail:], suffix)


def _move(source: Path, target: Path) -> None:
    """Windows moves no file that is open, as one is for a moment when a debugger follows it."""
    for _ in range(_MOVE_TRIES - 1):
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    source.replace(target)


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(Fault(f"cannot be written: {error.strerror}", path)) from None
    except InputError:
        raise
    except (ValueError, RuntimeError):  # a null character; a loop of links
        raise InputError(Fault(f"{str(path)!r} is not a usable file name")) from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(Fault(f"cannot be made a folder: {error.strerror}", folder)) from None


def relative_path(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()
