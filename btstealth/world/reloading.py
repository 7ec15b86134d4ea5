"""Hot reload: moving every guard to edited trees, or none of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from btstealth.errors import InputError
from btstealth.events import Reloaded
from btstealth.tree import Library

if TYPE_CHECKING:
    from btstealth.world.world import World


def reload(world: World) -> bool:
    library = world.library
    old = library.trees, library.nodes
    library.sources = [source for source in library.sources if source is not world.saved_trees]
    try:
        if not library.reload():
            return False
        for guard in world.guards.values():
            guard.root.check_reload(library)
    except InputError as error:
        library.trees, library.nodes = old
        world.stage.events.append(Reloaded(reason=f"kept the old trees: {error}", ok=False))
        return False
    move_to(world, library)
    return True


def move_to(world: World, library: Library) -> None:
    """Put every guard on a library's trees, which are known to fit."""
    world.stage.library = library
    for guard in world.guards.values():
        guard.root.reload(library)
    world.stage.events.append(Reloaded(reason="reloaded the trees", ok=True))
