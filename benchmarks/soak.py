"""A long seeded run on generated levels, with the game using every feature, that checks every invariant.

`python benchmarks/soak.py [TICKS [FIRST SEED]]`. To add a feature, write one function under `@deed`.
"""

import itertools
import json
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx
from generated_levels import caves, main_floor, offices

import btstealth
from btstealth import Guard, Level, World
from btstealth.level.barriers import FIXED
from btstealth.level.collision import body_clear
from btstealth.testing.sweeps.watchdog import Watchdog, destinations

Cell = tuple[int, int]
GUARDS = 12
CHORE = "chore.json"
# The standing order, an order from the game, an escort's `accompany` and one alert.
DEEPEST_STACK = 4
# A guard avoids a door that it found locked for a minute, and waits a while before it tries again.
SECONDS_TO_FORGET_A_LOCK = 75
TICKS_A_LEVEL, TICKS_A_DEED, TICKS_A_LOOK = 25_000, 30, 8


class Game:
    """Does things to a world at random between ticks. With no folder, it leaves out those that need files."""

    def __init__(self, world: World, seed: int, folder: Path | None = None) -> None:
        self.world, self.rng, self.folder, self.names = world, random.Random(seed), folder, itertools.count()
        self.floor = main_floor(world.level)
        self.built: list[Cell] = []
        self.links: list[tuple[Cell, Cell]] = []
        self.recorder: btstealth.Recorder | None = None
        # Each deed comes once in every round.
        self.deeds = (it for _ in itertools.count() for it in self.rng.sample(DEEDS, len(DEEDS)))
        for _ in range(GUARDS):
            swap_a_guard(self)

    def spots(self, count: int) -> list[Cell]:
        level, spots = self.world.level, self.rng.sample(self.floor, count + 20)
        return [it for it in spots if it not in self.built and level.nearest_fit(it) == it][:count]

    def spot(self) -> Cell:
        return self.spots(1)[0]

    def guard(self) -> Guard:
        return self.rng.choice(list(self.world.guards.values()))

    def meddle(self) -> None:
        next(self.deeds)(self)

    def play_a_tick(self) -> None:
        if self.world.tick % TICKS_A_DEED == 0:
            self.meddle()
        for guard in self.world.guards.values():
            if guard.driven and not guard.knocked_out:
                (x, y), (vx, vy), rate = guard.position, guard.intent, self.world.settings.tick_rate
                guard.position = x + vx / rate, y + vy / rate
        self.world.step()


def with_darkness(level: Level) -> Level:
    rows = [row[:14].replace(".", ",") + row[14:] for row in level.to_text().splitlines()]
    return Level.from_array(rows, wall="#", legend={char: char for char in "+%H,"})


def two_floors(seed: int) -> Level:
    """Two floors that only stairs join, so that guards meet on them."""
    halves = (offices(seed + half, 24, 30).to_text().splitlines() for half in (0, 1))
    level = Level.from_array([*map(str.__add__, *halves)], wall="#", legend={char: char for char in "+%H"})
    level.graph.add_edge((22, 1), (25, 1), weight=1)
    level.graph.add_edge((22, 28), (25, 28), weight=5)
    return level


def with_waypoints(seed: int) -> Level:
    level, graph = offices(seed), nx.Graph()
    for start, end in itertools.pairwise(random.Random(seed).sample(main_floor(level), 30)):
        nx.add_path(graph, level.path(start, end).nodes)
    level.use_waypoints(graph)
    return level


def write_chore(file: Path, seconds: int) -> None:
    chore = {"priority": 5, "root": {"type": "look_around", "seconds": seconds}}
    file.write_text(json.dumps(chore), encoding="utf-8")


LEVELS = [two_floors, caves, with_waypoints, lambda seed: with_darkness(offices(seed))]
MOVEMENTS = ["free", "free", "grid4", "free", "grid8"]
DEEDS: list[Callable[[Game], None]] = []


def deed(function: Callable[[Game], None]) -> Callable[[Game], None]:
    DEEDS.append(function)
    return function


@deed
def swap_a_guard(game: Game) -> None:
    world, rng = game.world, game.rng
    if len(world.guards) >= GUARDS:
        world.remove(game.guard().name)
    at, *route = game.spots(4)
    stops = [{"at": route[0], "wait": 3, "facing": 90}, *route[1:]]
    patrol = {"type": "patrol", "route": stops, "mode": rng.choice(["loop", "ping_pong"])}
    radius = 0.7 if rng.random() < 0.2 and world.level.body_fits(at, 0.7) else 0.3
    if all(guard.distance_to(at) > 1.5 for guard in world.guards.values()):
        world.add_guard(
            f"guard{next(game.names)}",
            at,
            brain=rng.choice(
                ["simple", "classic", "hunter", "hunter", "gunman", "dog", "civilian", "escort"]
            ),
            faction=rng.choice(["guards"] * 4 + ["staff", "bandits"]),
            senses=["scent"],
            order=rng.choice([None, {"type": "walk", "to": route[0]}, *[patrol] * 3]),
            radius=radius,
            radio=rng.random() < 0.3,
            squad=rng.choice(["day", "night"]),
            keys=[door for door in world.level.doors if rng.random() < 0.3],
        )


@deed
def swap_an_intruder(game: Game) -> None:
    world, rng = game.world, game.rng
    if len(world.intruders) >= 2:
        world.remove(next(iter(world.intruders)))
    at, *route = game.spots(6)
    script = [{rng.choice(["walk", "run"]): spot} for spot in route]
    world.add_intruder(
        f"thief{next(game.names)}", at, script=script, evades=rng.random() < 0.5, scent=rng.choice([0, 10])
    )


@deed
def release_and_hide(game: Game) -> None:
    level = game.world.level
    places = [
        (x, y) for y, row in enumerate(level.to_text().splitlines()) for x, it in enumerate(row) if it in "H%"
    ]
    for thief in game.world.intruders.values():
        if thief.caught and places:
            thief.release()
            thief.position = game.rng.choice(places)


@deed
def work_a_door(game: Game) -> None:
    world = game.world
    if locked := sorted(world.level.locked_doors):
        world.unlock(game.rng.choice(locked))
    elif world.level.doors:
        game.rng.choice([world.lock, world.open, world.close])(game.rng.choice(list(world.level.doors)))


@deed
def change_a_tile(game: Game) -> None:
    if len(game.built) >= 8:
        game.world.level.set_tile(game.built.pop(0), ".")
    game.built.append(game.spot())
    game.world.level.set_tile(game.built[-1], game.rng.choice("#=%H,_"))


@deed
def move_an_obstacle(game: Game) -> None:
    level, rng, (x, y) = game.world.level, game.rng, game.spot()
    if len(level.obstacles) >= 8:
        level.remove_obstacle(min(level.obstacles))
    shape = rng.choice(["line", "polygon", "rectangle", "ellipse"])
    points = [
        (x + rng.uniform(-1.5, 1.5), y + rng.uniform(-1.5, 1.5)) for _ in range(2 + (shape == "polygon"))
    ]
    level.add_obstacle(points, shape=shape, low=rng.random() < 0.3)


@deed
def throw_smoke(game: Game) -> None:
    game.world.add_smoke(game.rng.choice([game.spot(), game.guard().position]), radius=2, seconds=12)


@deed
def move_a_vent(game: Game) -> None:
    graph = game.world.level.graph
    if len(game.links) >= 3:
        graph.remove_edges_from([game.links.pop(0)])
    start, end = game.spots(2)
    if start in graph and end in graph and not graph.has_edge(start, end):
        game.links.append((start, end))
        graph.add_edge(start, end, weight=game.rng.choice([1, 4]))


@deed
def work_a_lamp(game: Game) -> None:
    world = game.world
    if len(world.lamps) < 6:
        world.add_lamp(game.spot(), radius=game.rng.uniform(2, 8))
    else:
        world.switch_lamp(game.rng.choice(list(world.lamps)), game.rng.random() < 0.5)


@deed
def change_sides(game: Game) -> None:
    world, rng = game.world, game.rng
    world.set_hostile("guards", "bandits", rng.random() < 0.3)
    world.add_zone("vault", game.spots(20), allowed=["guards", "bandits"])
    for thief in world.intruders.values():
        thief.crouched = world.tick % 4 == 0
        thief.faction, thief.visibility = (
            rng.choice(["intruders", "intruders", "staff"]),
            rng.choice([1, 1, 0.4]),
        )


@deed
def work_the_alarms(game: Game) -> None:
    world, rng = game.world, game.rng
    panels = [panel.at for panel in world.alarm_panels]
    world.add_alarm_panel(game.spot() if len(panels) < 3 else rng.choice(panels), "night", rng.random() < 0.7)
    world.add_stimulus("scent", game.spot(), seconds=20, travels=rng.choice(["air", "sight", "sound"]))
    if "eye" not in world.guards:
        world.add_guard(
            "eye",
            game.spot(),
            brain="camera",
            fixed=True,
            squad="day",
            order={"type": "pan", "angles": [0, 170]},
        )
    elif world.intruders and rng.random() < 0.3:
        world.report(rng.choice(list(world.intruders)), game.spot())


@deed
def make_a_noise(game: Game) -> None:
    game.world.noise(game.spot(), 10)


@deed
def leave_evidence(game: Game) -> None:
    if len(blood := [it for it in game.world.evidence if it.what == "blood"]) >= 3:
        game.world.remove_evidence(blood[0].at)
    game.world.add_evidence(game.spot(), "blood")


@deed
def knock_out_or_revive(game: Game) -> None:
    if down := [name for name, guard in game.world.guards.items() if guard.knocked_out or guard.caught]:
        game.world.revive(down[0])
    else:
        game.world.knock_out(game.guard().name)


@deed
def give_an_order(game: Game) -> None:
    if not (guard := game.guard()).knocked_out:
        order, args = game.rng.choice([("walk", {"to": game.spot()}), ("search", {"at": game.spot()})])
        guard.orders.push(order, expires_in=game.rng.choice([None, 5]), **args)


@deed
def tune_a_guard(game: Game) -> None:
    difficulty = game.rng.choice(["forgiving", "normal", "hard"])
    game.world.tune_guard(game.guard().name, difficulty=difficulty, walk_speed=game.rng.uniform(1.5, 3))


@deed
def drive_a_guard(game: Game) -> None:
    chosen = game.guard()
    for guard in game.world.guards.values():
        guard.driven = guard is chosen and game.world.settings.movement == "free"


@deed
def reload_a_tree(game: Game) -> None:
    if not game.folder:
        return
    if len((guard := game.guard()).orders) == 1:
        guard.orders.push("chore", expires_in=3)
    write_chore(game.folder / CHORE, 1 + game.world.tick % 2)
    game.world.reload()


@deed
def save_or_record(game: Game) -> None:
    """In turn: record a run from a save, at times with patched trees; and check that it plays again."""
    if game.recorder:
        game.recorder.close()
        recording, game.recorder = btstealth.Recording(game.folder / "soak.rec"), None
        assert recording.world_at(game.world.tick).state() == game.world.state()
    elif game.folder and game.rng.random() < 0.3:
        before, game.world = game.world, btstealth.restore(game.world.to_bytes(), trees=[game.folder / CHORE])
        assert game.world.fork().step(TICKS_A_DEED) == before.step(TICKS_A_DEED)
        if game.rng.random() < 0.5:
            write_chore(game.folder / CHORE, 1 + game.rng.randrange(2))
            game.world = btstealth.restore(game.world.to_bytes(), [game.folder / CHORE], update_trees=True)
        game.recorder = game.world.record(game.folder / "soak.rec")


def is_exempt(guard: Guard) -> bool:
    """The game answers for where the guards that it drives are, and the others are in nobody's way."""
    return guard.driven or guard.knocked_out or guard.caught or guard.profile.fixed


def broken_invariants(world: World) -> Iterator[str]:
    standing = [guard for guard in world.guards.values() if not is_exempt(guard)]
    walls = world.level.barriers
    for guard in standing:
        if not body_clear(walls, FIXED, *guard.position, *guard.position, guard.profile.radius - 1e-4):
            yield f"{guard} is in a wall"
        if world.settings.movement != "free" and (guard.position != guard.tile or guard.facing % 45):
            yield f"{guard} is off the grid"
        if len(guard.orders) > DEEPEST_STACK:
            yield f"{guard} has too many orders"
    for first, second in itertools.combinations(standing, 2):
        if math.dist(first.position, second.position) < first.profile.radius + second.profile.radius - 1e-6:
            yield f"{first} and {second} overlap"


def is_cut_off(guard: Guard, world: World) -> bool:
    level, radius = guard.level, guard.profile.radius
    goals = [*destinations(guard), *filter(None, (order.args.get("at") for order in guard.orders))]
    if charge := world.guards.get(guard.orders.top.args.get("who")):
        goals.append(charge.position)
    directions = {"grid4": 4, "grid8": 8}.get(world.settings.movement, 0)
    walks = level.reachable(guard.position, 12, level.locked_doors, radius=radius if radius > 0.5 else None)[
        1
    ]
    is_shut_in = walks.max(initial=0) < 8
    return is_shut_in or not all(
        level.is_walkable(it)
        and level.route(guard.position, it, radius, level.locked_doors, directions=directions)
        for it in goals
    )


def shares_a_spot(guard: Guard, world: World) -> bool:
    """Whether the game has sent it to a spot where another guard has a post, or is shut in."""
    return any(
        other.distance_to(goal) < guard.profile.radius + other.profile.radius
        and (other.orders.top.name == "stand" or is_cut_off(other, world))
        for goal in destinations(guard)
        for other in world.guards.values()
        if other is not guard and not is_exempt(other)
    )


def stuck_guards(watchdog: Watchdog, excused_until: dict[str, float]) -> Iterator[str]:
    """Only the game excuses a guard, by leaving it no way or no room."""
    world = watchdog.world
    for name, guard in world.guards.items():
        if world.tick % (TICKS_A_LOOK * 8) == 0 and (is_cut_off(guard, world) or shares_a_spot(guard, world)):
            excused_until[name] = world.time + SECONDS_TO_FORGET_A_LOCK
        if world.time < excused_until.get(name, 0):
            watchdog.forgive(name)
    watchdog.look()
    return (f"{it.guard} at {it.at} {it.what}" for it in watchdog.troubles if it.kind == "stuck")


def size_at_rest(world: World) -> int:
    """The size of a save, less the beliefs that hunts hold for a while."""
    twin = world.fork()
    for guard in twin.guards.values():
        guard.memory.belief = None
    return len(twin.to_bytes())


def soak(seed: int, ticks: int) -> tuple[list[str], list[int]]:
    """What went wrong first, if anything, and the size of the world's state at ten points in the run."""
    with tempfile.TemporaryDirectory() as folder:
        write_chore(Path(folder, CHORE), 1)
        level, movement = LEVELS[seed % len(LEVELS)](seed), MOVEMENTS[seed % len(MOVEMENTS)]
        world = World(level, seed=seed, movement=movement, trees=[Path(folder, CHORE)])
        game, excused_until, sizes, broken = Game(world, seed, Path(folder)), {}, [], []
        watchdog = Watchdog(game.world)
        while game.world.tick < ticks and not broken:
            game.play_a_tick()
            world = watchdog.world = game.world
            watchdog.hear(world.events)
            broken += broken_invariants(world)
            if world.tick % TICKS_A_LOOK == 0:
                broken += stuck_guards(watchdog, excused_until)
            if world.tick % (ticks // 10) == 0:
                sizes.append(size_at_rest(world))
        if game.recorder:
            game.recorder.close()
    return [f"seed {seed}, tick {game.world.tick}: {fault}" for fault in broken], sizes


def main(ticks: int = 100_000, first_seed: int = 0) -> None:
    faults, levels = [], max(len(LEVELS), ticks // TICKS_A_LEVEL)
    for seed in range(first_seed, first_seed + levels):
        found, sizes = soak(seed, ticks // levels)
        faults += found
        kilobytes = " ".join(f"{size / 1000:.0f}" for size in sizes)
        print(
            f"level {seed}: state {kilobytes} kB; {sys.getallocatedblocks():,} blocks allocated",
            *found,
            sep="\n",
        )
    sys.exit(f"{len(faults)} invariants broken" if faults else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
