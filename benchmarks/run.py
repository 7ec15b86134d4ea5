"""Every benchmark, each in a process of its own: `python benchmarks/run.py [FOLDER OF MOVING AI MAPS]`."""

import subprocess
import sys
from pathlib import Path

NEED_MAPS = ("routing",)
TAKE_MAPS = ("routing", "crowds", "search_quality")
BENCHMARKS = (
    "tree_tick",
    "routing",
    "obstacles",
    "frames",
    "crowds",
    "features",
    "recording",
    "debugger_frames",
    "editing",
    "search_quality",
    "hiding",
    "solver",
    "shipping",
    "soak",
)


def main(maps: str | None = None) -> None:
    for name in BENCHMARKS:
        print(f"\n## {name}\n", flush=True)
        if name in NEED_MAPS and not maps:
            print("skipped: it needs the folder of maps")
            continue
        arguments = [maps] if maps and name in TAKE_MAPS else []
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
