"""Start-up and every other feature, timed through the interface that users call, small and large."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from generated_levels import main_floor, offices
from timing import best_of, table

import btstealth
from btstealth.testing import Play

Timing = tuple[str, str, float]
COMMAND = [sys.executable, "-c", "from btstealth.cli.app import main; main()"]


def command(*arguments: object, repeats: int = 3, **environment: str) -> float:
    line = [*COMMAND, *map(str, arguments)]
    return best_of(
        lambda: subprocess.run(line, check=True, capture_output=True, env=os.environ | environment), repeats
    )


def start_up(folder: Path) -> Iterator[Timing]:
    first_tick = ("run", "museum", "--seconds", 0.03)
    yield "`--help`", "", command("--help")
    yield "start to first tick", "museum", command(*first_tick)
    yield (
        "the same, compiling",
        "museum",
        command(*first_tick, repeats=1, NUMBA_CACHE_DIR=str(folder / "cache")),
    )


def write_maps(level: btstealth.Level, folder: Path) -> dict[str, Path]:
    rows, walls = level.to_text().split("\n"), (~level.walkable).astype(int)
    size = f'width="{level.width}" height="{level.height}"'
    layer = {"type": "tilelayer", "name": "walls", "width": level.width, "height": level.height}
    sizes = {"width": level.width, "height": level.height, "tilewidth": 16, "tileheight": 16}
    ldtk = {"identifier": "Offices", "pxWid": 16 * level.width, "pxHei": 16 * level.height}
    grid = {"__identifier": "Collisions", "__type": "IntGrid", "__gridSize": 16}
    grid |= {"__cWid": level.width, "__cHei": level.height}
    texts = {
        "txt": "\n".join(rows),
        "map": f"type octile\nheight {level.height}\nwidth {level.width}\nmap\n"
        + "\n".join("".join(".@"[wall] for wall in row) for row in walls.tolist()),
        "tmx": f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">'
        f'<layer name="walls" {size}>'
        f'<data encoding="csv">{",".join(map(str, walls.ravel().tolist()))}</data></layer></map>',
        "csv": "\n".join(",".join(map(str, row)) for row in walls.tolist()),
        "ldtk": json.dumps(
            {"levels": [ldtk | {"layerInstances": [grid | {"intGridCsv": walls.ravel().tolist()}]}]}
        ),
        "tmj": json.dumps(
            {"orientation": "orthogonal", **sizes, "layers": [layer | {"data": walls.ravel().tolist()}]}
        ),
    }
    for suffix, text in texts.items():
        (folder / f"level.{suffix}").write_text(text)
    return {suffix: folder / f"level.{suffix}" for suffix in texts}


def loading(folder: Path) -> Iterator[Timing]:
    for side in (48, 1000):
        for suffix, path in write_maps(offices(9, side, side), folder).items():
            yield (
                f"load a .{suffix} map",
                f"{side}×{side}",
                best_of(partial(btstealth.load_level, path, ["1"] if suffix == "csv" else None), 3),
            )


def write_scenario(folder: Path, side: int, guards: int) -> Path:
    level, rng = offices(9, side, side), random.Random(0)
    (folder / "floor.txt").write_text(level.to_text())
    text = 'map = "floor.txt"\ntrees = ["patrol.json"]\n'
    for at in rng.sample(main_floor(level), guards):
        route = rng.choices(level.reachable(at, 20)[0].tolist(), k=3)
        text += f'[[guards]]\nat = {list(at)}\norder = {{ type = "patrol", route = {route} }}\n'
    (folder / "level.toml").write_text(text)
    (folder / "patrol.json").write_text(json.dumps(btstealth.load_tree("patrol").to_json()))
    return folder / "level.toml"


def with_a_world(folder: Path, side: int, guards: int) -> Iterator[Timing]:
    scenario, save = write_scenario(folder, side, guards), folder / "quick.save"
    world, wall = btstealth.load(scenario), (side // 2, 0)
    world.step(60)

    def edit_and_reload() -> None:
        with (folder / "patrol.json").open("a") as file:
            file.write(" ")
        assert world.reload()

    def break_a_wall() -> None:
        world.level.set_tile(wall, "#" if world.level.is_walkable(wall) else ".")
        world.step()

    calls: dict[str, Callable[[], object]] = {
        "load a scenario": lambda: btstealth.load(scenario),
        "a tick": world.step,
        "a tick after breaking a wall": break_a_wall,
        "`state()`": world.state,
        "`reload()`, nothing changed": world.reload,
        "`reload()` after an edit": edit_and_reload,
        "save": lambda: world.save(save),
        "restore": lambda: btstealth.restore(save),
        "fork": world.fork,
        "snapshot 10 s": lambda: Play(scenario).run(10),
    }
    size = f"{guards:,} guards, {side}×{side}"
    yield from ((name, size, best_of(call, 3)) for name, call in calls.items())
    yield "`check`", size, command("check", scenario, repeats=1)
    yield (
        "`render` at 5 s",
        size,
        command("render", scenario, "--time", 5, "-o", folder / "out.png", repeats=1),
    )


def sweeping(folder: Path) -> Iterator[Timing]:
    for runs in (10, 200):
        yield (
            "`sweep`",
            f"museum, {runs} runs",
            command("sweep", "museum", "--runs", runs, "-o", folder / f"{runs}", repeats=1),
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        groups = [
            start_up(folder),
            loading(folder),
            with_a_world(folder, 48, 5),
            with_a_world(folder, 256, 1000),
            sweeping(folder),
        ]
        rows = [
            {"what": what, "input": size, "ms": seconds * 1e3}
            for group in groups
            for what, size, seconds in group
        ]
    print(table(rows))


if __name__ == "__main__":
    main()
