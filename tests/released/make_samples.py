"""Writes the samples, each with a JSON file of what it showed. Run it with btstealth 0.1.0 only."""

import enum
import json
import shutil
import tempfile
from pathlib import Path

import msgspec
import networkx as nx
import numpy as np

import btstealth
from btstealth.testing import Play

SAMPLES = Path(__file__).parent / "samples"
NODES = SAMPLES / "sentry_nodes.py"
HALL = ["#" * 20, *["#" + "." * 18 + "#"] * 5, "#" * 20]


def plain(value):
    """A value as JSON. A mapping whose keys are not text becomes its items."""
    if isinstance(value, btstealth.Event):
        return {"kind": value.kind} | plain(msgspec.structs.asdict(value))
    if isinstance(value, msgspec.Struct):
        return plain(msgspec.structs.asdict(value))
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, dict):
        if all(isinstance(key, str) for key in value):
            return {key: plain(item) for key, item in value.items()}
        return {"$items": plain(list(value.items()))}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def write(name, **shown):
    lines = (f"{json.dumps(key)}:{json.dumps(plain(it), separators=(',', ':'))}" for key, it in shown.items())
    (SAMPLES / f"{name}.json").write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8")


def attributes(thing, names):
    return {name: getattr(thing, name) for name in names.split()}


def shown_world(world):
    guards = {
        name: attributes(guard, "position facing knocked_out driven blackboard squad_blackboard")
        | {"profile": {key: getattr(guard.profile, key) for key in btstealth.Profile.__struct_fields__}}
        | {
            "memory": {"awareness": guard.memory.awareness},
            "orders": {"top": {"args": guard.orders.top.args}},
        }
        for name, guard in world.guards.items()
    }
    return attributes(world, "tick time") | {
        "guards": guards,
        "intruders": {name: attributes(it, "position caught") for name, it in world.intruders.items()},
        "lamps": dict(world.lamps),
        "evidence": [attributes(each, "what at victim") for each in world.evidence],
        "level": {"doors": dict(world.level.doors)},
    }


def save(name, world, seconds):
    world.save(SAMPLES / f"{name}.save")
    world = btstealth.restore(SAMPLES / f"{name}.save", trees=[NODES])
    beliefs = {name: guard.memory.belief for name, guard in world.guards.items()}
    now = {
        "state": world.state(),
        "world": plain(shown_world(world)),
        "grid": world.level.to_text(),
        "believers": [name for name, belief in beliefs.items() if belief],
    }
    later = [event for event in world.step(world.ticks_in(seconds)) if event.kind != "logged"]
    write(name, **now, seconds=seconds, later=plain(shown_world(world)), events=later)


def world_of(rows, **options):
    level = btstealth.Level.from_array(rows, wall="#", legend={char: char for char in "+/L=%,H"})
    return btstealth.World(level, **options)


def until(world, kind, **fields):
    while not any(
        event.kind == kind and attributes(event, " ".join(fields)) == fields for event in world.step()
    ):
        assert world.time < 120, kind
    return world


def walk(to):
    return {"type": "walk", "to": to}


def make_saves():
    world = until(btstealth.load("squad"), "order_pushed", order="hunt")
    world.step(45)
    save("hunt", world, 30)

    world = until(btstealth.load("trail"), "door_checked")
    save("trail", world, 15)

    world = world_of(["#" * 15, *["#.....#.......#"] * 3, "#" * 15])
    world.level.graph.add_edge((5, 2), (7, 2), weight=6)
    world.level.graph.edges[(1, 1), (2, 1)]["weight"] = 4
    world.level.graph.remove_edge((1, 3), (2, 3))
    world.add_guard("up", (1, 2), order=walk((11, 2)))
    world.step(100)
    assert world.guards["up"].tile == (5, 2)
    save("stair", world, 5)

    world = until(btstealth.load("doorway"), "gave_way")
    world.step(5)
    save("giving_way", world, 15)

    rooms = "#.........#............#"
    world = world_of(["#" * 24, rooms, "#.........+............#", rooms, "#" * 24])
    world.add_guard("finder", (1, 1))
    world.add_guard("victim", (22, 3))
    world.add_guard("idle", (20, 1), facing=270)
    world.knock_out("victim")
    world.add_evidence((6, 1), "blood")
    world.add_evidence((12, 3), "a glove")
    until(world, "evidence_found").open((10, 2))
    world.step(5)
    assert len(world.evidence) == 4 and any(each.claimed_by is not None for each in world.evidence)
    save("evidence", world, 20)

    world = until(btstealth.load("post"), "caught")
    save("caught", world, 12)

    world = btstealth.load(SAMPLES / "yard.toml")
    world.step(45)
    world.noise((3, 1), 4, "a coin")
    world.noise((12, 3), 3, "a cough")
    world.guards["hall"].squad_blackboard["alarm"] = {"level": 2, "seen": [(1, 2)]}
    save("pending", world, 7)

    world = world_of(HALL)
    graph = nx.cycle_graph(["gate", "well", "tower", "shed"])
    nx.set_node_attributes(
        graph, {"gate": (1, 1), "well": (17.5, 1), "tower": (17.5, 5), "shed": (1, 5)}, "pos"
    )
    graph.edges["shed", "gate"]["weight"] = 90
    world.level.use_waypoints(graph)
    world.add_guard("rover", (1, 1), order=walk((1, 5)))
    world.step(60)
    save("waypoints", world, 19)

    world = world_of(HALL, trees=[NODES, SAMPLES / "rounds.json"], seed=7, tick_rate=20)
    world.add_guard("shepherd", (1, 1)).orders.push("count")
    world.add_guard("hasty", (1, 5)).orders.push("rush")
    world.add_guard("rover", (9, 1), order={"type": "rounds", "stops": [(10, 1), (12, 1)], "pause": 2})
    paused = world.add_guard("paused", (9, 5), order={"type": "count"})
    world.add_guard("pushed", (17, 3), order=walk((14, 3))).driven = True
    world.step(20)
    paused.orders.push("walk", to=(3, 3), force=True, expires_in=2)
    world.step(10)
    save("trees", world, 14)


def every_input(world, tree_file):
    hall, level = world.guards["hall"], world.level
    yield world.noise((3, 1), 4, "a coin")
    yield world.add_evidence((2, 4), "blood"), world.add_evidence((10, 4), "ash")
    yield world.remove_evidence((10, 4))
    yield world.add_lamp((18, 1), 3), world.switch_lamp((17, 2), False)
    extra = world.add_guard("extra", (10, 1), order=walk((10, 4)), radio=True)
    player = world.add_intruder("player", (19, 1), walk_speed=3)
    yield
    player.position = (18.25, 1.5)
    yield world.open((8, 2)), world.unlock((14, 2))
    yield world.close((8, 2)), level.set_tile((8, 4), ".")
    yield level.graph.add_edge((1, 1), (13, 1), weight=30), level.graph.remove_edge((2, 2), (3, 2))
    level.graph.edges[(1, 1), (2, 1)]["weight"] = 3
    yield world.knock_out("gate")
    yield world.revive("gate")
    extra.driven, extra.position, extra.facing = True, (11, 3), 45
    yield world.tune_guard("extra", view_range=3, keys=[(14, 2)])
    yield hall.orders.push("search", at=(4, 1), force=True, expires_in=9)
    yield hall.orders.pop()
    hall.blackboard["note"], hall.squad_blackboard["alarm"] = [1, "two"], True
    del hall.blackboard["shift"]
    yield world.apply({"kind": "blackboard", "name": "hall", "tree": "rounds", "values": {"pause": 0.5}})
    tree_file.write_text(
        tree_file.read_text(encoding="utf-8").replace("All clear", "Quiet"), encoding="utf-8"
    )
    assert world.reload()
    yield
    player.position = (11.4, 3.4)
    yield until(world, "caught")
    player.release()
    player.position = (19, 1)
    yield world.remove("extra")


def show_recording(name, every):
    recording = btstealth.Recording(SAMPLES / f"{name}.rec")
    recording.verify()
    ticks = [*range(recording.first_tick, recording.last_tick, every), recording.last_tick]
    write(
        name,
        recording=attributes(recording, "first_tick last_tick finished settings"),
        events=recording.events(),
        stacks=recording.stacks(),
        inputs=recording.inputs(),
        frames=[recording.frame(tick) for tick in ticks],
        grids=[(tick, recording.level_at(tick).to_text()) for tick in (ticks[0], ticks[-1])],
        trees={name: len(rows) for name, rows in recording.outlines(ticks[-1]).items()},
    )


def make_recordings():
    with tempfile.TemporaryDirectory() as folder:
        for name in ("yard.toml", "rounds.json"):
            shutil.copy(SAMPLES / name, folder)
        world = btstealth.load(Path(folder, "yard.toml"))
        with world.record(SAMPLES / "inputs.rec"):
            for _ in every_input(world, Path(folder, "rounds.json")):
                world.step(3)
            world.step(180)
    show_recording("inputs", 21)

    world = btstealth.load("squad")
    world.step(20)
    with world.record(SAMPLES / "squad.rec"):
        world.step(400)
    show_recording("squad", 100)


if __name__ == "__main__":
    make_saves()
    make_recordings()
    world = btstealth.load(SAMPLES / "yard.toml")
    write("yard", state=world.state(), world=shown_world(world), grid=world.level.to_text())
    (SAMPLES / "rounds.txt").write_text(
        Play(SAMPLES / "yard.toml", guards=["hall"]).run(4).text(), encoding="utf-8"
    )
