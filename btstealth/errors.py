"""How bad input is reported: every fault has a place and a cause."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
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

    def in_file(self, file: str | Path | None) -> "InputError":
        """The same error, with this file named in each fault that names none."""
        return InputError(*(fault if fault.file else replace(fault, file=file) for fault in self.faults))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint to append to a message, or nothing when no known word is close."""
    close = difflib.get_close_matches(word, sorted(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def nobody_called(name: str, role: str, known: Iterable[str]) -> str:
    """What to say of a guard's or intruder's name that is not among the known ones."""
    return f"no {role} is called {name!r}{did_you_mean(name, known)}"


def printable(text: str) -> str:
    """Users' text with line breaks and terminal escapes made visible."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
