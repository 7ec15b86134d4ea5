"""Compiles every kernel that a game can call, the solver's too, and prints the folder that holds them."""

import numpy as np

from btstealth.level import Level, jit
from btstealth.testing.solver.crossing import find_crossing
from btstealth.world.world import World


def compile_all() -> None:
    world = World(Level.from_array(np.array([[0, 0, 1, 0]]), wall=1))
    world.add_guard("guard", (3, 0))
    search = find_crossing(world, (0, 0), (3, 0), 1).search
    search.world.level.set_tile((2, 0), ".")
    search.step()


if __name__ == "__main__":
    compile_all()
    print(jit.cache_folder())
