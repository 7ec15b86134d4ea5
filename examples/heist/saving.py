"""Quick-saves: the game's own progress and the world's bytes, in one file."""

import os
from pathlib import Path

import msgspec

import btstealth

from .game import Game, Progress

# What `save` and `load` raise for a full disk, a missing file or a damaged one.
FAILURES = (OSError, msgspec.DecodeError, btstealth.InputError)


class Save(msgspec.Struct):
    progress: Progress
    world: bytes


def save(game: Game, path: Path) -> None:
    """Write beside the old save and then swap, so that a failure leaves the old one whole."""
    draft = path.with_name(f"{path.name}.draft")
    with draft.open("wb") as file:
        file.write(msgspec.msgpack.encode(Save(game.progress, game.world.to_bytes())))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def load(path: Path) -> Game:
    saved = msgspec.msgpack.decode(path.read_bytes(), type=Save)
    return Game(btstealth.restore(saved.world), saved.progress)
