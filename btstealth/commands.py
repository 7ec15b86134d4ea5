"""The one door for changes: everything that a game does to a world is a command."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Literal

import msgspec

from btstealth.errors import HeldErrors, InputError
from btstealth.tree import Library
from btstealth.validation import FREE_FORM, Name, snake_case


class Command(msgspec.Struct, tag=snake_case, tag_field="kind", forbid_unknown_fields=True):
    """A change to a world, as validated data that can be recorded. Subclass it and define `perform`.

    `perform` receives the world, or the part of it that `subject` names.
    """

    subject: ClassVar[Literal["world", "simulation", "guard", "orders", "intruder"]] = "world"

    @property
    def kind(self) -> str:
        """The class's name in snake case: `OpenSafe` is "open_safe"."""
        return str(self.__struct_config__.tag)

    def perform(self, subject: Any, /) -> Any:
        """Make the change. To refuse it, raise `InputError` before changing anything."""
        raise NotImplementedError(f"{type(self).__name__} has no perform(self, world)")

    def check(self, library: Library) -> object:
        """Raise `InputError` for what would be wrong at any time, so that a scenario can say so at load."""
        return None

    def to_dict(self) -> dict[str, Any]:
        """The command as plain data, which `world.apply` also accepts."""
        fields: dict[str, Any] = {"kind": self.kind}
        for name, value in msgspec.structs.asdict(self).items():
            if value is not None or self.subject == "world":
                fields[name] = value if name in FREE_FORM else _plain(value)
        return fields


def _plain(value: object) -> object:
    """What has no plain form is left for checking to refuse, or to convert as it does a vector."""
    try:
        return msgspec.to_builtins(value)
    except TypeError:
        return value


class CharacterCommand(Command):
    name: Name


class Dispatcher:
    """Performs commands, and tells recorders of those that the game gave.

    What a tick, or another command, does by way of a command follows from that and is not recorded.
    """

    def __init__(self) -> None:
        self.held = HeldErrors()
        self.before: list[Callable[[Command], object]] = []
        self.after: list[Callable[[Command], object]] = []
        # How many ticks and commands are under way, one inside another.
        self.depth = 0
        self.ticking = False
        # Work that waits until none is.
        self.postponed: list[Callable[[], object]] = []
        # Counts the changes that simulating again would not repeat, such as an exception in the game's code.
        self.breaks = 0
        self._performed = 0

    def apply(self, command: Command, subject: object) -> Any:
        self._performed += 1
        if self.depth:
            return command.perform(subject)
        for listener in self.before:
            listener(command)
        performed, held, self.depth = self._performed, len(self.held.errors), 1
        try:
            result = command.perform(subject)
        except BaseException as error:
            self.breaks += self._performed > performed or not isinstance(error, InputError)
            raise
        finally:
            self.depth = 0
        self.breaks += len(self.held.errors) > held
        for listener in self.after:
            listener(command)
        self.catch_up()
        self.held.raise_first(held)
        return result

    def note(self, command: Command) -> None:
        """Record a change that the game has made directly, as to its level."""
        self._performed += 1
        for listener in () if self.depth else (*self.before, *self.after):
            listener(command)

    def note_break(self) -> None:
        """The game has done, between ticks, something that no command describes."""
        self.breaks += not self.depth

    @contextlib.contextmanager
    def beyond_replay(self) -> Iterator[None]:
        """A change between ticks that is no command, and that runs the game's code."""
        held, self.depth = len(self.held.errors), 1
        try:
            yield
        finally:
            self.depth, self.breaks = 0, self.breaks + 1
        self.catch_up()
        self.held.raise_first(held)

    def check_idle(self, verb: str) -> None:
        if self.depth:
            raise RuntimeError(
                f"a world cannot be {verb} from inside a node, a sense or a command; "
                "do it between ticks, such as in a callback given to world.on or world.on_tick"
            )

    def when_idle(self, call: Callable[[], object]) -> None:
        if self.depth:
            self.postponed.append(call)
        else:
            call()

    def catch_up(self) -> None:
        while self.postponed:
            self.held.attempt(self.postponed.pop(0))
