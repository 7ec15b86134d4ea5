"""How soon each brain finds an intruder that has just broken its line of sight.

Episodes are paired: every brain starts from the same places and the same last sighting, against an intruder
that follows the same script. All guards move at one speed, notice at once, are deaf, and never give up.
"""

import argparse
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from generated_levels import caves, main_floor, offices

import btstealth
from btstealth import Level, World
from btstealth.actors.profile import DIFFICULTY_PRESETS
from btstealth.guard.library import guard_library
from btstealth.perception.sighting import Sighting

MISS_SECONDS, SOON_SECONDS = 60, 30
RADII = (4, 8, 12, 16, 24, 32, 48)
EQUAL = {"walk_speed": 4, "run_speed": 4, "notice_time": 0, "hearing": 0, "search_time": MISS_SECONDS}
# The hunter's constants were tuned on the first set alone. Results are reported for the second.
TUNING = ("offices-1", "offices-2", "caves-1", "caves-2", "den312d")
HELD_OUT = ("offices-101", "offices-102", "caves-101", "caves-102", "room-32-32-4", "maze-32-32-2", "den520d")


def _keep_running_to(spot: str, *before: dict[str, Any]) -> dict[str, Any]:
    steps = {
        "type": "sequence",
        "memory": False,
        "children": [*before, {"type": "move_to", "to": spot, "run": True}],
    }
    return {"type": "repeat", "child": {"type": "force", "child": steps}}


TREES = [
    {"name": "lookout", "root": {"type": "notices_at_once"}},
    # The chase that leads up to an episode favours no brain: it only runs to the last sighting.
    {
        "name": "run after",
        "root": _keep_running_to("{spot}", {"type": "last_seen", "target": "thief", "into": "spot"}),
    },
    # An all-knowing guard reads the intruder's true position from a blackboard.
    {"name": "home in", "root": _keep_running_to("{squad.truth}")},
]

Tile = tuple[int, int]
Script = list[dict[str, Any]]


@dataclass(frozen=True)
class Episode:
    level: str
    style: str
    guards: int
    seed: int


@dataclass
class Scene:
    """The moment at which sight breaks."""

    level: Level
    guards: list[tuple[tuple[float, float], float]]
    sighting: Sighting
    intruder: tuple[float, float]
    script: Script


def away(level: Level, rng: random.Random, start: Tile, guard: Tile, near: float, far: float) -> list[Tile]:
    """Tiles `near` to `far` steps off that the intruder can reach well before the guard, shuffled."""
    tiles, costs = level.reachable(guard, far + 8)
    guard_cost = dict(zip(map(tuple, tiles.tolist()), costs.tolist(), strict=True))
    tiles, costs = level.reachable(start, far)
    spots = [
        (x, y)
        for (x, y), cost in zip(tiles.tolist(), costs.tolist(), strict=True)
        if cost >= near and guard_cost.get((x, y), math.inf) > cost + 2 and (x, y) not in level.doors
    ]
    return rng.sample(spots, len(spots))


def flee(level: Level, rng: random.Random, start: Tile, guard: Tile) -> Script:
    """Run a long way off and stay there."""
    return [{"run": spot} for spot in away(level, rng, start, guard, 20, 45)[:1]]


def hide(level: Level, rng: random.Random, start: Tile, guard: Tile) -> Script:
    """Run to a nearby spot that few tiles overlook, and stay there."""

    def exposure(spot: Tile) -> int:
        if level.tiles[spot[::-1]] == btstealth.Tile.HIDING:
            return 0
        return sum(level.line_of_sight(spot, other) for other in level.reachable(spot, 8)[0].tolist())

    spots = [
        spot for spot in away(level, rng, start, guard, 8, 22)[:12] if not level.line_of_sight(start, spot)
    ]
    return [{"run": min(spots, key=exposure)}] if spots else []


def double_back(level: Level, rng: random.Random, start: Tile, guard: Tile) -> Script:
    """Duck out of sight, wait, then sneak back to somewhere behind where the guard began."""
    first, behind = hide(level, rng, start, guard), away(level, rng, guard, start, 8, 25)
    return [*first, {"wait": rng.uniform(2, 8)}, {"walk": behind[0]}] if first and behind else []


def roam(level: Level, rng: random.Random, start: Tile, guard: Tile) -> Script:
    """Run off, then keep walking from one random spot to another."""
    first, spots = away(level, rng, start, guard, 12, 25)[:1], level.reachable(start, 35)[0].tolist()
    return [{"run": first[0]}, *({"walk": rng.choice(spots)} for _ in range(12))] if first else []


STYLES: dict[str, Callable[[Level, random.Random, Tile, Tile], Script]] = {
    "flee": flee,
    "hide": hide,
    "double back": double_back,
    "roam": roam,
}


@cache
def level_named(name: str, folder: Path | None) -> tuple[Level, list[Tile]]:
    kind, _, seed = name.partition("-")
    generate = {"offices": offices, "caves": caves}.get(kind)
    level = generate(int(seed)) if generate else btstealth.load_level(Path(folder or ".", f"{name}.map"))
    return level, main_floor(level)


@cache
def library() -> btstealth.Library:
    return guard_library(TREES)


def stage_scene(episode: Episode, folder: Path | None) -> Scene:
    """Chase an intruder until it makes a clean break: one that running to the last sighting does not mend."""
    level, floor = level_named(episode.level, folder)
    rng = random.Random(repr(episode))
    while True:
        post = rng.choice(floor)
        around = [(x, y) for x, y in level.reachable(post, 8)[0].tolist() if level.tiles[y, x] == 1]
        starts = [spot for spot in around if math.dist(spot, post) >= 5 and level.line_of_sight(post, spot)]
        script = starts and STYLES[episode.style](level, rng, start := rng.choice(starts), post)
        if (
            script
            and len(around) >= episode.guards
            and (scene := _chase(level, around[: episode.guards], start, script))
        ):
            return scene


def _chase(level: Level, posts: list[Tile], start: Tile, script: Script) -> Scene | None:
    world = World(level.copy(), trees=library())
    for number, post in enumerate(posts):
        facing = math.degrees(math.atan2(start[1] - post[1], start[0] - post[0]))
        world.add_guard(
            f"guard{number}", post, facing=facing, brain="lookout", order={"type": "run after"}, **EQUAL
        )
    thief, scene = world.add_intruder("thief", start, script=script), None
    while not thief.caught and world.time < 30:
        world.step()
        if seer := next((guard for guard in world.guards.values() if guard.sees), None):
            guards = [(guard.position, guard.facing) for guard in world.guards.values()]
            scene = Scene(
                world.level.copy(),
                guards,
                seer.memory["thief"],
                thief.position,
                script[thief.progress.step :],
            )
        elif scene is None:
            return None
        elif any(guard.distance_to(scene.sighting.pos) < 1 for guard in world.guards.values()):
            return (
                None if any(_could_see(guard, thief.position) for guard in world.guards.values()) else scene
            )
    return None


def _could_see(guard: btstealth.Guard, spot: tuple[float, float]) -> bool:
    return guard.distance_to(spot) <= guard.profile.view_range and guard.level.line_of_sight(
        guard.position, spot
    )


def seconds_to_find(scene: Scene, seed: int, brain: str, **profile: Any) -> float:
    world = World(scene.level.copy(), trees=library(), seed=seed)
    thief, seen = world.add_intruder("thief", scene.intruder, script=scene.script), scene.sighting
    for number, (at, facing) in enumerate(scene.guards):
        guard = world.add_guard(f"guard{number}", at, facing=facing, brain=brain, **profile)
        guard.memory.targets["thief"] = Sighting(
            seen.pos, seen.heading, 0, seen.speed, seen.seen_from, lost=True
        )
        if brain == "lookout":
            guard.orders.push("home in")
        else:
            guard.orders.push("chase", target="thief", when_lost="hunt" if brain == "hunter" else "trail")
    board = world.simulation.perception.squads.boards["guards"]
    while world.time < MISS_SECONDS:
        if brain == "lookout" and world.tick % 6 == 0:
            board["truth"] = thief.position
        if any(event.kind == "spotted" for event in world.step()):
            return world.time
    return MISS_SECONDS


CONTENDERS: dict[str, dict[str, Any]] = {
    **{f"classic {radius}": {"brain": "classic", "search_radius": radius, **EQUAL} for radius in RADII},
    "hunter": {"brain": "hunter", **EQUAL},
    "all-knowing": {"brain": "lookout", **EQUAL},
    # Difficulty acts on the very senses, pace and patience that are held equal above.
    **{name: {"brain": "hunter", "difficulty": name} for name in DIFFICULTY_PRESETS},
}


def play(job: tuple[Episode, Path | None, list[str]]) -> dict[str, float]:
    episode, folder, names = job
    scene = stage_scene(episode, folder)
    return {name: seconds_to_find(scene, episode.seed, **CONTENDERS[name]) for name in names}


def play_all(
    levels: Iterable[str], seeds: int, folder: Path | None, names: list[str]
) -> dict[Episode, dict[str, float]]:
    available = [name for name in levels if name.startswith(("offices", "caves")) or folder]
    episodes = [
        Episode(level, style, guards, seed)
        for level in available
        for style in STYLES
        for guards in (1, 3)
        for seed in range(seeds)
    ]
    with ProcessPoolExecutor() as pool:
        return dict(
            zip(
                episodes,
                pool.map(play, [(episode, folder, names) for episode in episodes], chunksize=8),
                strict=True,
            )
        )


def with_interval(values: list[float], unit: str = "") -> str:
    """The mean and its 95% confidence interval."""
    margin = 1.96 * statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.fmean(values):.1f} ± {margin:.1f}{unit}"


def ratio_with_interval(ours: list[float], theirs: list[float]) -> str:
    """The ratio of two paired means, and its 95% bootstrap interval."""
    picks = np.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    low, high = np.percentile(np.array(ours)[picks].sum(1) / np.array(theirs)[picks].sum(1), [2.5, 97.5])
    return f"{sum(ours) / sum(theirs):.2f} ({low:.2f} to {high:.2f})"


def report(results: dict[Episode, dict[str, float]]) -> Iterator[str]:
    """Markdown tables. Classic's radius is the best, in hindsight, for each level and number of guards."""
    by_setup = defaultdict(list)
    for episode, times in results.items():
        by_setup[episode.level, episode.guards].append(times)
    for rows in by_setup.values():
        best = min(RADII, key=lambda radius: sum(times[f"classic {radius}"] for times in rows))
        for times in rows:
            times["classic"] = times[f"classic {best}"]
    groups = defaultdict(list)
    for key in (
        lambda _: "all",
        lambda e: f"{e.guards} guard{'s' * (e.guards > 1)}",
        lambda e: e.style,
        lambda e: e.level,
    ):
        for episode, times in results.items():
            groups[key(episode)].append(times)

    def cell(rows: list[dict[str, float]], name: str) -> str:
        soon = [100.0 * (times[name] <= SOON_SECONDS) for times in rows]
        return f"{with_interval([times[name] for times in rows], ' s')}, {with_interval(soon, '%')}"

    yield "| episodes | n | classic | hunter | all-knowing | hunter's time ÷ classic's | hunter 5 s slower |"
    yield "|---" * 7 + "|"
    for title, rows in groups.items():
        ratio = ratio_with_interval([times["hunter"] for times in rows], [times["classic"] for times in rows])
        lost = statistics.fmean(times["hunter"] > times["classic"] + 5 for times in rows)
        cells = " | ".join(cell(rows, name) for name in ("classic", "hunter", "all-knowing"))
        yield f"| {title} | {len(rows)} | {cells} | {ratio} | {lost:.0%} |"
    yield from ("", "| difficulty | hunter, default profile |", "|---|---|")
    yield from (f"| {name} | {cell(groups['all'], name)} |" for name in DIFFICULTY_PRESETS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="?", type=Path, help="a folder of Moving AI maps")
    parser.add_argument(
        "--seeds", type=int, default=20, help="episodes for each level, intruder and squad size"
    )
    parser.add_argument("--tuning", action="store_true", help="use the levels that the hunter was tuned on")
    options = parser.parse_args()
    levels = TUNING if options.tuning else HELD_OUT
    print(*report(play_all(levels, options.seeds, options.maps, list(CONTENDERS))), sep="\n")


if __name__ == "__main__":
    main()
