"""Guards act only on what they have sensed."""

import random

import pytest
from playing import floor_of, patrol, rooms_and_doors, vanish_along, world_of

BRAINS = ["simple", "classic", "hunter", "gunman", "dog", "civilian", "escort"]


# The hunter meets every set-up, and each other brain one.
@pytest.mark.parametrize(
    ("brain", "seed"),
    [*((brain, number % 3) for number, brain in enumerate(BRAINS)), ("hunter", 0), ("hunter", 1)],
)
def test_moving_an_unsensed_intruder_leaves_the_guards_trace_unchanged(brain, seed):
    def play(shuffle):
        rng = random.Random(seed)
        world = world_of(
            rooms_and_doors(seed, across=6, down=4),
            (1, 1),
            (4, 1),
            brain=brain,
            notice_time=0,
            movement="grid8" if seed == 2 else "free",
        )
        floor = floor_of(world.level)
        for number, at in enumerate(rng.sample(floor[40:], 3)):
            world.add_guard(
                f"g{number}",
                at,
                brain=brain,
                radio=True,
                senses=["scent"],
                order=patrol(*rng.sample(floor, 2)),
            )
        world.add_guard("eye", (3, 0), facing=90, brain="camera", fixed=True)
        world.add_alarm_panel(floor[-1], squad="others")
        world.add_stimulus("scent", floor[60], radius=9, travels=["air", "sight", "sound"][seed])
        if seed == 2:
            for x, y in rng.sample(floor[40:], 12):
                world.level.add_obstacle([(x + 0.2, y + 0.1), (x + 0.7, y + 0.9)], low=x % 2 == 0)
                world.add_smoke((x, y), radius=1, seconds=y)
        vanish_along(world, (4, 1), (4, 1.1))
        guards, lines = list(world.guards.values()), []
        for _ in range(500):
            # Anywhere, even just behind a guard, that nobody will see, touch or take for a running step.
            spot = shuffle.choice(floor)
            hidden = all(not guard.can_see(spot) and guard.distance_to(spot) > 1.3 for guard in guards)
            world.intruders["thief"].position = spot if hidden and world.tick % 2 else (-50, -50)
            world.intruders["thief"].faction = shuffle.choice(
                ["staff", "intruders"] * (world.tick > 2) or ["intruders"]
            )
            if world.tick % 20 == 0:  # a generator, and coins
                world.noise(floor[-2] if world.tick % 40 else rng.choice(floor), 25)
            world.step()
            state = world.state()
            lines.append({key: state[key] for key in ("guards", "events")})
        return lines

    first = play(random.Random(1))
    assert any({"chase", "gunfight", "fetch_help"} & {*line["guards"]["hall"]["orders"]} for line in first)
    assert first == play(random.Random(2))
