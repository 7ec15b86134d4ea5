"""`level.path` beside `networkx.astar_path` and tcod's A*, on a folder of Moving AI maps and scenarios.

Each library answers the same queries, spread evenly over each scenario file, and returns a list of tiles.
Nothing is cached between queries, and building each library's graph is not timed.
"""

import argparse
import math
import statistics
import time
from pathlib import Path

import networkx as nx
import numpy as np
import tcod.path

from btstealth.formats.levels import load_level
from btstealth.level import warm_up

QUERIES = 40
PUBLISHED_TO = 0.01


def read_scenario(path):
    """The map's file, and rows of (start, goal, published length)."""
    rows = [line.split() for line in path.read_text().splitlines()[1:] if line.strip()]
    queries = [((int(row[4]), int(row[5])), (int(row[6]), int(row[7])), float(row[8])) for row in rows]
    return path.with_name(Path(rows[0][1]).name), queries


def octile(a, b):
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return max(dx, dy) + (math.sqrt(2) - 1) * min(dx, dy)


def microseconds_a_query(find, queries, seconds=0.2):
    """The best of as many passes as fit in `seconds`, and of at least one."""
    passes = []
    while sum(passes) < seconds:
        started = time.process_time()
        for start, goal, _ in queries:
            find(start, goal)
        passes.append(time.process_time() - started)
    return min(passes) / len(queries) * 1e6


def measure(scenario, count):
    map_file, rows = read_scenario(scenario)
    level = load_level(map_file)
    queries = [rows[index] for index in np.linspace(0, len(rows) - 1, count).astype(int)]
    # tcod's A* is in C, and may cut corners, which only shortens its paths.
    peer = tcod.path.AStar(np.ascontiguousarray(level.walkable.T, np.int8), diagonal=math.sqrt(2))
    graph = level.copy().graph.copy()
    return {
        "map": map_file.stem,
        "rows": len(rows),
        "wrong": sum(
            abs(level.path(start, goal).cost - length) > PUBLISHED_TO for start, goal, length in rows
        ),
        "btstealth": microseconds_a_query(level.path, queries),
        "networkx": microseconds_a_query(lambda a, b: nx.astar_path(graph, a, b, octile), queries),
        "tcod": microseconds_a_query(lambda a, b: peer.get_path(*a, *b), queries),
    }


def run(folder, queries=QUERIES):
    """A row for each map: microseconds a query, and how many of all its rows miss the published length."""
    warm_up()
    return [measure(scenario, queries) for scenario in sorted(Path(folder).glob("*.scen"))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds .map files and their .scen files")
    parser.add_argument("--queries", type=int, default=QUERIES, help="how many to time on each map")
    arguments = parser.parse_args()
    rows = run(arguments.folder, arguments.queries)
    if not rows:
        parser.error(f"there are no .scen files in {arguments.folder}")
    print(f"{'map':24}{'rows':>7}{'wrong':>7}{'µs':>9}{'x networkx':>12}{'x tcod':>9}")
    for row in rows:
        ours = row["btstealth"]
        ratios = f"{row['networkx'] / ours:12.0f}{row['tcod'] / ours:9.1f}"
        print(f"{row['map']:24}{row['rows']:7}{row['wrong']:7}{ours:9.1f}{ratios}")
    means = [
        statistics.geometric_mean(row[peer] / row["btstealth"] for row in rows)
        for peer in ("networkx", "tcod")
    ]
    print(f"{'geometric mean':47}{means[0]:12.0f}{means[1]:9.1f}")


if __name__ == "__main__":
    main()
