"""A world from a save."""

import os
from collections.abc import Iterable

from btstealth.errors import Fault, InputError
from btstealth.guard.library import guard_library, library_with
from btstealth.level import Level
from btstealth.storage import saves
from btstealth.tree import Library, Source, as_sources
from btstealth.validation import as_flag, as_path
from btstealth.world.world import World, rebuild


def restore(
    save: str | os.PathLike[str] | bytes, trees: Source | Iterable[Source] = (), update_trees: bool = False
) -> World:
    """The world in a save file, or in the bytes of one. `trees` supplies any Python that it uses.

    With `update_trees` it carries on with today's trees, the bundled ones too, as after a hot reload.
    """
    trees, update_trees = as_sources(trees), as_flag(update_trees, "update_trees")
    path = None if isinstance(save, bytes | bytearray | memoryview) else as_path(save)
    try:
        content = saves.unpack(path.read_bytes() if path else bytes(save))  # type: ignore[arg-type]
        saved = library_with(content.trees, trees, outdated=update_trees)
        world = rebuild(content.state, Level.restore(content.level), saved)
        if update_trees:
            _update_trees(world, guard_library(trees, spare=content.trees))
        return world
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}", path)) from None
    except InputError as error:
        raise error.in_file(path) from None


def _update_trees(world: World, library: Library) -> None:
    try:
        for guard in world.guards.values():
            guard.root.check_reload(library)
    except InputError as error:
        raise InputError(*error.faults, *library.warnings) from None
    world.simulation.move_to(library)
