"""How bad input is reported: every fault has a place and a cause."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Fault:
    """One thing wrong with the input. `place` is a path inside the file, such as `guards[0].at`."""

    cause: str
    file: str | Path | None = None
    line: int | None = None
    column: int | None = None
    place: str | None = None
    warning: bool = False

    def __str__(self) -> str:
        position = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        parts = (position, "warning" if self.warning else None, self.place, self.cause)
        return printable(": ".join(part for part in parts if part))


class InputError(ValueError):
    """A file or argument that cannot be used. `faults` lists everything found wrong with it."""

    def __init__(self, *faults: Fault | str) -> None:
        super().__init__(*faults)
        self.faults = [fault if isinstance(fault, Fault) else Fault(fault) for fault in faults]

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint to append to a message, or nothing when no known word is close."""
    close = difflib.get_close_matches(word, sorted(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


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


def printable(text: str) -> str:
    """Users' text with line breaks and terminal escapes made visible."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
