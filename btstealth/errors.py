"""How bad input is reported: every fault has a place and a cause."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import ClassVar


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


def nobody_called(name: object, role: str, known: Iterable[str]) -> str:
    """What to say of a guard's or intruder's name that is not among the known ones."""
    return f"no {role} is called {name!r}{did_you_mean(str(name), known)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """Users' text with line breaks and terminal escapes made visible."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


class ReadOnlyError(InputError, AttributeError):
    """An attribute that is misspelt, or is not the game's to set."""


class Strict:
    """Once sealed, it refuses to set a public attribute that has no setter, since that would do nothing."""

    _settable: ClassVar[tuple[str, ...]] = ()
    _sealed = False

    def __setattr__(self, name: str, value: object) -> None:
        if self._sealed and name[0] != "_" and not self._can_set(name):
            owner = type(self).__name__.lower()
            if name in dir(self):
                raise ReadOnlyError(f"{owner}.{name} cannot be set")
            raise ReadOnlyError(
                f"{owner} has no {name!r}{did_you_mean(name, filter(self._can_set, dir(self)))}"
            )
        object.__setattr__(self, name, value)

    def _can_set(self, name: str) -> bool:
        return name in self._settable or getattr(getattr(type(self), name, None), "fset", None) is not None


def read_only_fields(owner: type, record: str, names: Iterable[str], advice: str) -> None:
    """Show fields of the attribute `record` as attributes of their own, which refuse to be set."""

    def refuse(self: object, value: object) -> None:
        raise ReadOnlyError(advice)

    for name in names:
        setattr(owner, name, property(attrgetter(f"{record}.{name}"), refuse))


class HeldErrors:
    """Exceptions from the game's code, kept until the work that they would have cut short is done."""

    def __init__(self) -> None:
        self.errors: list[Exception] = []

    def attempt(self, call: Callable[..., object], *arguments: object) -> None:
        try:
            call(*arguments)
        except Exception as error:
            self.errors.append(error)

    def raise_first(self, since: int) -> None:
        """Raise the first that was kept after the first `since`, if any was."""
        if len(self.errors) > since:
            (first, *others), self.errors = self.errors[since:], self.errors[:since]
            for other in others[:5]:
                first.add_note(f"Also raised: {type(other).__name__}: {other}")
            raise first
