"""The scenario and the map that a run was loaded from, watched for edits."""

import contextlib
from collections.abc import Callable

from btstealth.formats.scenario_documents import read_document
from btstealth.world.world import World


class ScenarioFiles:
    def __init__(self, world: World, load: Callable[[], World]) -> None:
        self._load = load
        self._polled: list[int] = []
        self._loaded = self._take_in(world)

    def were_saved(self) -> bool:
        """Whether one has been saved since last asked."""
        before, self._polled = self._polled, self._stamps()
        return before != self._polled

    def edited_world(self) -> World | None:
        """The world as the files now have it, or None if they are as they were last loaded."""
        world = self._load()
        before, self._loaded = self._loaded, self._take_in(world)
        return None if before == self._loaded else world

    def _take_in(self, world: World) -> object:
        """The level is compared too, since a map may draw on further files."""
        assert world.source
        self._paths = [
            world.source,
            world.source.parent / read_document(world.source).get("map", world.source.name),
        ]
        self._polled = self._stamps()
        return self._polled, world.level.capture()

    def _stamps(self) -> list[int]:
        with contextlib.suppress(OSError):  # an editor may be between removing a file and writing it
            return [path.stat().st_mtime_ns for path in self._paths]
        return self._polled
