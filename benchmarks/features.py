"""Start-up and every other feature, timed through the interface that users call, small and large.

`python benchmarks/features.py [GROUP ...]` runs some of the groups, or all.
"""

import gc
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from btstealth.debugger.editor.model.project import EditorProject
from btstealth.debugger.editor.state import Editor, open_editor
from generated_levels import main_floor, offices
from timing import best_of, cpu_seconds, table

import btstealth
from btstealth import nodes
from btstealth.testing import Play, find_crossing

Timing = tuple[str, str, float]
Spot = tuple[int, int]
Feature = Callable[[btstealth.World, Spot, str], object]
# The second is 16 times the first.
SIZES = ((64, 30), (256, 480))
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


def _guard(**fields: object) -> Feature:
    return lambda world, spot, name: world.add_guard(name, spot, **fields)


def _visitor(**fields: object) -> Feature:
    """An intruder who walks about near where it starts."""

    def add(world: btstealth.World, spot: Spot, name: str) -> None:
        far = world.level.reachable(spot, 15)[0][-1].tolist()
        world.add_intruder(name, spot, script=[{"walk": far}, {"walk": spot}], **fields)

    return add


def _zone(world: btstealth.World, spot: Spot, name: str) -> None:
    world.add_zone(name, world.level.reachable(spot, 4)[0].tolist())
    _visitor(faction="staff")(world, spot, name)


def _alarm(world: btstealth.World, spot: Spot, name: str) -> None:
    world.add_alarm_panel(spot)
    if not world.intruders:
        world.add_intruder("ghost", (-50, -50))
        world.report("ghost", spot)


def _scent(world: btstealth.World, spot: Spot, name: str) -> None:
    world.add_stimulus("scent", spot, radius=6)
    world.add_guard(name, spot, brain="dog", senses=["scent"])


def _faction(world: btstealth.World, spot: Spot, name: str) -> None:
    world.add_guard(name, spot, faction=(faction := f"gang{len(world.guards) % 8}"))
    world.set_hostile("guards", faction)


def _crate(world: btstealth.World, spot: Spot, name: str) -> None:
    x, y = spot
    world.level.add_obstacle([(x - 0.3, y - 0.3), (x + 0.3, y + 0.3)], shape="rectangle")


@btstealth.sense
def hunch(guard: btstealth.Guard) -> None:
    """A sense of the game's own that finds nothing."""


SKULK = btstealth.define_tree(
    "skulk",
    nodes.repeat(nodes.sequence(nodes.find_cover("{at}", "spot"), nodes.find_line_of_sight("{at}", "spot"))),
    params={"at": btstealth.param(btstealth.Position)},
)
FEATURES: dict[str, Feature] = {
    "nothing": lambda world, spot, name: None,
    "hostile factions": _faction,
    "disguised intruders": _visitor(faction="staff"),
    "zones, with a trespasser each": _zone,
    "scents, with a dog each": _scent,
    "intruders who leave a scent": _visitor(faction="staff", scent=5),
    "evading intruders": _visitor(evades=True),
    "guards with a sense of their own": _guard(senses=["hunch"]),
    "cameras": _guard(brain="camera", fixed=True),
    "alarm panels, and an alarm": _alarm,
    "guards who query tactics without a pause": lambda world, spot, name: world.add_guard(
        name, spot, order={"type": "skulk", "at": spot}
    ),
    "smoke": lambda world, spot, name: world.add_smoke(spot),
    "lamps": lambda world, spot, name: world.add_lamp(spot),
    "obstacles": _crate,
}


def growth(folder: Path) -> Iterator[dict[str, object]]:
    """A third as many of a feature as there are guards is added in mid-game, and two seconds are played."""
    for side, guards in SIZES:
        world = btstealth.load(write_scenario(folder, side, guards), trees=[hunch, SKULK])
        world.step(60)
        free = [it for it in main_floor(world.level)[::7] if not world.is_occupied(it)]
        spots = random.Random(1).sample(free, guards // 3)
        for feature, add in FEATURES.items():
            twin = world.fork()
            gc.collect()  # the twin before
            adding = [cpu_seconds(partial(add, twin, spot, f"new{n}")) for n, spot in enumerate(spots)]
            ticks = [cpu_seconds(twin.step) for _ in range(60)]
            times = {
                "ms to add one": statistics.mean(adding),
                "mean tick": statistics.mean(ticks),
                "worst tick": max(ticks),
            }
            yield {"what": feature, "input": f"{len(spots)} among {guards} guards, {side}×{side}"} | {
                name: seconds * 1e3 for name, seconds in times.items()
            }


def tools(folder: Path) -> Iterator[Timing]:
    for side, guards in SIZES:
        scenario = write_scenario(folder, side, guards)
        world, on_a_grid = btstealth.load(scenario), btstealth.load(scenario, movement="grid4")
        world.step(60), on_a_grid.step(60)
        save, floor = world.to_bytes(), main_floor(world.level)
        start = max(floor[::97], key=lambda it: min(guard.distance_to(it) for guard in world.guards.values()))
        editor = open_editor(EditorProject(str(scenario)))
        editor.select(entry=("guards", 0))

        def edit(editor: Editor = editor) -> None:
            editor.put(("view_range",), editor.entry.amount("view_range") + 1)
            editor.refresh()

        calls: dict[str, Callable[[], object]] = {
            "a turn on `grid4`": on_a_grid.turn,
            "restore with `update_trees`": partial(btstealth.restore, save, update_trees=True),
            "the solver searches 10 s": partial(find_crossing, world, start, floor[-1], 10),
            "the same on `grid4`": partial(find_crossing, on_a_grid, start, floor[-1], 10),
            "open the editor": lambda scenario=scenario: open_editor(EditorProject(str(scenario))),
            "an edit": edit,
        }
        for name, call in calls.items():
            yield name, f"{guards} guards, {side}×{side}", min(cpu_seconds(call) for _ in range(3))


def worlds(folder: Path) -> Iterator[Timing]:
    yield from with_a_world(folder, 48, 5)
    yield from with_a_world(folder, 256, 1000)


def main(*chosen: str) -> None:
    for group in (start_up, loading, worlds, sweeping, tools, growth):
        if group.__name__ in chosen or not chosen:
            with tempfile.TemporaryDirectory() as folder:
                rows = [
                    it if isinstance(it, dict) else {"what": it[0], "input": it[1], "ms": it[2] * 1e3}
                    for it in group(Path(folder))
                ]
            print(table(rows), end="\n\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
