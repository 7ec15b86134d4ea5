"""How soon each brain finds an intruder that has just broken its line of sight.

Episodes are paired: every brain starts from the same places and the same last sighting, against an intruder
that follows the same script, or reacts by the same rule. All guards move at one speed, notice at once,
are deaf, and never give up.
"""

import argparse
import copy
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from generated_levels import caves, locker_rooms, main_floor, maze, offices

import btstealth
from btstealth import Level, World
from btstealth.actors.profile import DIFFICULTY_PRESETS
from btstealth.guard.library import guard_library
from btstealth.level import tile_at
from btstealth.movement.evasion import LIE_LOW, Flight
from btstealth.perception.sighting import Sighting

MISS_SECONDS, SOON_SECONDS = 60, 30
RADII = (4, 8, 12, 16, 24, 32, 48)
EQUAL = {"walk_speed": 4, "run_speed": 4, "notice_time": 0, "hearing": 0, "search_time": MISS_SECONDS}
# The hunter's constants were tuned on the first set alone. Results are reported for the second.
TUNING = ("offices-1", "offices-2", "caves-1", "caves-2", "maze-1", "maze-2", "den312d")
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
    evades: bool
    flight: Flight | None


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


def evade(level: Level, rng: random.Random, start: Tile, guard: Tile) -> Script:
    """Roam, and run for cover from any guard that is seen coming."""
    return roam(level, rng, start, guard)


Style = Callable[[Level, random.Random, Tile, Tile], Script]
STYLES: dict[str, Style] = {
    "flee": flee,
    "hide": hide,
    "double back": double_back,
    "roam": roam,
    "evade": evade,
}


GENERATORS = {"offices": offices, "caves": caves, "maze": maze, "lockers": locker_rooms}


def is_generated(name: str) -> bool:
    kind, _, seed = name.partition("-")
    return kind in GENERATORS and seed.isdigit()


@cache
def level_named(name: str, folder: Path | None) -> tuple[Level, list[Tile]]:
    kind, _, seed = name.partition("-")
    level = (
        GENERATORS[kind](int(seed))
        if is_generated(name)
        else btstealth.load_level(Path(folder or ".", f"{name}.map"))
    )
    return level, main_floor(level)


@cache
def library() -> btstealth.Library:
    return guard_library(TREES)


def stage_scene(episode: Episode, folder: Path | None, style: Style) -> Scene:
    """Chase an intruder until it makes a clean break: one that running to the last sighting does not mend."""
    level, floor = level_named(episode.level, folder)
    rng = random.Random(repr(episode))
    while True:
        post = rng.choice(floor)
        around = [(x, y) for x, y in level.reachable(post, 8)[0].tolist() if level.tiles[y, x] == 1]
        starts = [spot for spot in around if math.dist(spot, post) >= 5 and level.line_of_sight(post, spot)]
        script = starts and style(level, rng, start := rng.choice(starts), post)
        if (
            script
            and len(around) >= episode.guards
            and (scene := _chase(level, around[: episode.guards], start, script, style is evade))
        ):
            return scene


def _chase(level: Level, posts: list[Tile], start: Tile, script: Script, evades: bool) -> Scene | None:
    world = World(level.copy(), trees=library())
    for number, post in enumerate(posts):
        facing = math.degrees(math.atan2(start[1] - post[1], start[0] - post[0]))
        world.add_guard(
            f"guard{number}", post, facing=facing, brain="lookout", order={"type": "run after"}, **EQUAL
        )
    thief, scene = world.add_intruder("thief", start, script=script, evades=evades), None
    while not thief.caught and world.time < 30:
        world.step()
        if seer := next((guard for guard in world.guards.values() if guard.sees), None):
            guards = [(guard.position, guard.facing) for guard in world.guards.values()]
            scene = Scene(
                world.level.copy(),
                guards,
                seer.memory["thief"],
                thief.position,
                script[thief.actor.step :],
                evades,
                copy.copy(thief.actor.flight),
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


def open_scene(scene: Scene, seed: int, brain: str, **profile: Any) -> World:
    world, seen = World(scene.level.copy(), trees=library(), seed=seed), scene.sighting
    thief = world.add_intruder("thief", scene.intruder, script=scene.script, evades=scene.evades)
    if scene.flight is not None:
        thief.actor.flight = Flight(scene.flight.refuge, LIE_LOW)
    for number, (at, facing) in enumerate(scene.guards):
        guard = world.add_guard(f"guard{number}", at, facing=facing, brain=brain, **profile)
        guard.memory.targets["thief"] = Sighting(
            seen.pos, seen.heading, 0, seen.speed, seen.seen_from, lost=True
        )
        if brain == "lookout":
            guard.orders.push("home in")
        else:
            guard.orders.push("chase", target="thief", when_lost="hunt" if brain == "hunter" else "trail")
    return world


def is_in_hiding_place(world: World) -> bool:
    x, y = tile_at(world.intruders["thief"].position)
    return world.level.tiles[y, x] == btstealth.Tile.HIDING


class Find(NamedTuple):
    seconds: float
    was_in_hiding_place: bool
    # Whether a classic guard got as far as its search, before which the radius makes no difference.
    has_searched: bool


def find(scene: Scene, seed: int, brain: str, **profile: Any) -> Find:
    world, has_searched = open_scene(scene, seed, brain, **profile), False
    while world.time < MISS_SECONDS:
        if brain == "lookout" and world.tick % 6 == 0:
            world.guards["guard0"].squad_blackboard["truth"] = world.intruders["thief"].position
        events = world.step()
        has_searched |= any(it.kind == "order_pushed" and it.order == "search" for it in events)
        if any(it.kind == "spotted" for it in events):
            break
    return Find(world.time, is_in_hiding_place(world), has_searched)


CONTENDERS: dict[str, dict[str, Any]] = {
    **{f"classic {radius}": {"brain": "classic", "search_radius": radius, **EQUAL} for radius in RADII},
    **{name: {"brain": "hunter", "difficulty": name, **EQUAL} for name in ("normal", "relentless")},
    "all-knowing": {"brain": "lookout", **EQUAL},
}
# Difficulty also acts on the very senses, pace and patience that are held equal above.
AS_SHIPPED = {f"default {name}": {"brain": "hunter", "difficulty": name} for name in DIFFICULTY_PRESETS}


def play(job: tuple[Episode, Path | None, dict[str, dict[str, Any]]]) -> dict[str, float]:
    episode, folder, contenders = job
    scene = stage_scene(episode, folder, STYLES[episode.style])
    finds: dict[str, Find] = {}
    for name, contender in contenders.items():
        first = finds.get(f"classic {RADII[0]}")
        is_same = first is not None and contender["brain"] == "classic" and not first.has_searched
        finds[name] = first if is_same else find(scene, episode.seed, **contender)
    # Judged by every contender's run, so that leaving these episodes out favours none.
    hid = any(it.was_in_hiding_place for it in finds.values())
    return {name: it.seconds for name, it in finds.items()} | {"hid": hid}


def play_all(
    levels: Iterable[str], seeds: int, folder: Path | None, contenders: dict[str, dict[str, Any]], jobs: int
) -> dict[Episode, dict[str, float]]:
    available = [name for name in levels if is_generated(name) or folder]
    episodes = [
        Episode(level, style, guards, seed)
        for level in available
        for style in STYLES
        for guards in (1, 3)
        for seed in range(seeds)
    ]
    with ProcessPoolExecutor(jobs) as pool:
        return dict(
            zip(
                episodes,
                pool.map(play, [(episode, folder, contenders) for episode in episodes], chunksize=8),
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

    groups = {
        "all": groups.pop("all"),
        "not in a hiding place": [it for it in results.values() if not it["hid"]],
    } | groups
    names = "classic", "normal", "relentless", "all-knowing"
    yield f"| episodes | n | {' | '.join(names)} | normal ÷ classic | relentless ÷ classic |"
    yield "|---" * 8 + "|"
    for title, rows in groups.items():
        columns = {name: [times[name] for times in rows] for name in names}
        ratios = [ratio_with_interval(columns[name], columns["classic"]) for name in names[1:3]]
        yield f"| {title} | {len(rows)} | {' | '.join([*map(summary, columns.values()), *ratios])} |"


def summary(times: list[float]) -> str:
    soon = [100.0 * (seconds <= SOON_SECONDS) for seconds in times]
    return f"{with_interval(times, ' s')}, {with_interval(soon, '%')}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="?", type=Path, help="a folder of Moving AI maps")
    parser.add_argument(
        "--seeds", type=int, default=8, help="episodes for each level, intruder and squad size"
    )
    parser.add_argument("--tuning", action="store_true", help="use the levels that the hunter was tuned on")
    parser.add_argument("--difficulties", action="store_true", help="compare them, with the default profile")
    parser.add_argument("--jobs", type=int, help="processes; by default, one for each core")
    options = parser.parse_args()
    levels, contenders = (
        TUNING if options.tuning else HELD_OUT,
        AS_SHIPPED if options.difficulties else CONTENDERS,
    )
    results = play_all(levels, options.seeds, options.maps, contenders, options.jobs)
    if options.difficulties:
        for name in AS_SHIPPED:
            print(f"{name}: {summary([times[name] for times in results.values()])}")
    else:
        print(*report(results), sep="\n")


if __name__ == "__main__":
    main()
