"""A game that does everything a game can, recorded. Run this file to write the sample recording."""

import random
from pathlib import Path

from playing import floor_of, patrol, rooms_and_doors, world_of

import btstealth
from btstealth.storage.containers import RECORDING

SAMPLES = Path(__file__).resolve().parents[1] / "recording" / "samples"
HALL = """
#############
#.....+.....#
#.....#.....#
#############
"""


def hall(**guard):
    return world_of(HALL, (1, 1), (11, 2), order=patrol((1, 1), (10, 1)), **guard)


def busy_world(seed, movement="free"):
    world, dice = world_of(rooms_and_doors(seed, 3, 2), seed=seed, movement=movement), random.Random(seed)
    spots = dice.sample(floor_of(world.level), 10)
    for number, brain in enumerate(["hunter", "hunter", "classic"]):
        world.add_guard(f"g{number}", spots[number], brain=brain, order=patrol(*spots[3 + 2 * number :][:2]))
    world.add_intruder("thief", spots[-1])
    world.guards["g0"].blackboard["notes"] = []
    return world


def meddle(world, dice):
    """Move the player, and now and then do something else."""
    thief, level = world.intruders["thief"], world.level
    for _ in range(dice.randint(0, 3)):
        x, y = thief.position
        if level.is_walkable(spot := (x + dice.uniform(-0.1, 0.12), y + dice.uniform(-0.1, 0.1))):
            thief.position = spot
    if dice.random() > 0.08:
        return
    floor, guard = floor_of(level), dice.choice(list(world.guards.values()))
    spot, door = dice.choice(floor), dice.choice(list(level.doors) or [None])
    wall = dice.randrange(1, level.width - 1), 6
    dice.choice(
        [
            lambda: world.noise(spot, 9),
            lambda: door and dice.choice([world.lock, world.unlock, world.open, world.close])(door),
            lambda: door and level.set_door(door, btstealth.Door.OPEN),
            lambda: level.set_tile(wall, dice.choice(".+")),
            lambda: level.graph.add_edge(*dice.sample(floor, 2), weight=2.0),
            lambda: level.add_obstacle(
                [(spot[0] + 0.5, spot[1] + end) for end in (-0.5, 0.5)], low=spot[0] > 6
            ),
            lambda: level.obstacles and level.remove_obstacle(min(level.obstacles)),
            lambda: world.add_smoke(spot, radius=1.5, seconds=2),
            lambda: level.graph.add_node(spot, trodden=[world.tick]),
            lambda: guard.orders.push("walk", to=spot),
            lambda: guard.knocked_out or guard.orders.pop(),
            lambda: setattr(guard, "facing", dice.uniform(0, 360)),
            lambda: guard.blackboard.update(mood=(dice.random(), {1, 2})),
            lambda: guard.blackboard.pop("mood", None),
            lambda: world.guards["g0"].blackboard["notes"].append(world.tick),
            lambda: guard.squad_blackboard.update(alarm=dice.choice([1, 1.0, True])),
            lambda: (thief.release(), setattr(thief, "position", spot)),
            lambda: world.tune_guard(guard.name, view_range=dice.uniform(3, 9)),
            lambda: world.revive(guard.name) if guard.knocked_out else world.knock_out(guard.name),
            lambda: world.add_lamp(spot, 3),
            lambda: world.add_evidence(spot, "blood"),
            lambda: come_or_go(world, spot),
            lambda: setattr(thief, "faction", dice.choice(["staff", "intruders", "guards"])),
            lambda: setattr(thief, dice.choice(["visibility", "scent"]), dice.choice([0, 0.4, 3])),
            lambda: world.set_hostile("guards", dice.choice(["staff", "bandits"]), dice.random() < 0.7),
            lambda: world.add_zone("vault", dice.sample(floor, 30), dice.choice([["guards"], ["staff"]])),
            lambda: "vault" in world.zones and world.remove_zone("vault"),
            lambda: world.add_stimulus("scent", spot, 6, 5, dice.choice(["air", "sight", "sound"])),
            lambda: world.add_alarm_panel(dice.choice(floor[:3]), on=dice.random() < 0.7),
            lambda: world.report("thief", spot),
            lambda: world.lamps and world.switch_lamp(dice.choice(list(world.lamps)), dice.random() < 0.5),
            lambda: world.emit(btstealth.events.Logged(reason="the game's own")),
            lambda: guard.say("Hello"),
        ]
    )()


EXTRAS = [
    {},
    {"faction": "bandits"},
    {"brain": "camera", "fixed": True},
    {"brain": "dog", "senses": ["scent"]},
    {"brain": "civilian", "faction": "staff"},
    {"brain": "escort"},
]


def come_or_go(world, spot):
    if "extra" in world.guards:
        world.remove("extra")
    elif not world.simulation.bodies.overlapping(spot, 0.4):
        world.add_guard("extra", spot, blackboard={"new": True}, **EXTRAS[world.tick % len(EXTRAS)])


def record_sample(path):
    world = hall()
    with world.record(path):
        world.step(10)
        world.level.set_tile((6, 2), ".")
        world.guards["hall"].blackboard["mood"] = "calm"
        world.intruders["thief"].position = (4, 1)
        world.step(80)


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    record_sample(SAMPLES / f"version-{RECORDING.version}.rec")
