"""The project that `btstealth new` writes."""

import os
import tempfile
from pathlib import Path

from btstealth.errors import Fault, InputError
from btstealth.files import make_folder, write_file
from btstealth.testing.writing import write_snapshot_test

_MAP = """\
#################
#.......#.......#
#.......+.......#
#.......#...%%..#
####.####.......#
#.......#########
#################
"""

_SCENARIO = """\
# A sentry who dozes off, and a thief who is too slow to make use of it.
map = "vault.txt"
trees = ["trees"]
seconds = 30

[[guards]]
name = "sentry"
at = [14, 1]
facing = 180
order = { type = "sentry", post = [14, 1], lookout = [10, 4] }

[[intruders]]
name = "thief"
at = [1, 5]
script = [{ wait = 15 }, { walk = [13, 2] }]
"""

_TREE = """\
{
  "name": "sentry",
  "description": "Walk between a post and a lookout, and doze at the post when tired.",
  "params": {"post": {"type": "position"}, "lookout": {"type": "position"}},
  "root": {"type": "repeat", "child":
    {"type": "sequence", "children": [
      {"type": "move_to", "name": "go to the lookout", "to": "{lookout}"},
      {"type": "look_around"},
      {"type": "move_to", "name": "go to the post", "to": "{post}"},
      {"type": "selector", "memory": true, "children": [
        {"type": "sequence", "name": "doze", "children": [
          {"type": "is_tired", "after": 10},
          {"type": "say", "text": "Just resting my eyes."},
          {"type": "wait", "seconds": 3}
        ]},
        {"type": "look_around", "name": "keep watch", "seconds": 1}
      ]}
    ]}
  }
}
"""

_NODES = '''\
"""This game's own nodes. Trees use each one by its function's name."""

import btstealth


@btstealth.condition
def is_tired(guard: btstealth.Guard, after: btstealth.Seconds = 60) -> bool:
    """Whether the guard has been on duty for more than `after` seconds."""
    return guard.now > after
'''

COMMANDS = {
    "btstealth run vault.toml --trees nodes.py": "print each decision",
    "btstealth debug vault.toml --trees nodes.py": "watch it, and edit trees/sentry.json as it runs",
    "btstealth edit vault.toml --trees nodes.py": "change the map, the cast and the trees",
    "pytest --tree-coverage": "check the decisions against the snapshot",
    "pytest --snapshot-update": "accept a change that you meant",
}
USAGE = "\n".join(f"{command:<45} # {purpose}" for command, purpose in COMMANDS.items())

_README = f"""\
# Vault

| file | holds |
|---|---|
| `vault.txt` | the map |
| `vault.toml` | who is on it, and what the thief does |
| `trees/sentry.json` | the sentry's standing order |
| `nodes.py` | `is_tired`, a node that the tree uses |
| `test_vault.py`, `__snapshots__/` | a test, and the decisions that it expects |

In a new environment, first run `python -m pip install ".[debugger,snapshots]"` in a checkout of btstealth.

```sh
{USAGE}
```
"""

FILES = {
    "vault.txt": _MAP,
    "vault.toml": _SCENARIO,
    "trees/sentry.json": _TREE,
    "nodes.py": _NODES,
    "README.md": _README,
}


def write_starter(folder: Path) -> list[Path]:
    """Write the project into a folder and return its files. Nothing is written if any of them is there."""
    with tempfile.TemporaryDirectory() as name:
        draft = Path(name)
        for file, text in FILES.items():
            make_folder((draft / file).parent)
            write_file(draft / file, text.encode())
        write_snapshot_test(draft / "vault.toml", [draft / "nodes.py"])
        files = sorted(path.relative_to(draft) for path in draft.rglob("*") if path.is_file())
        if taken := [folder / file for file in files if os.path.lexists(folder / file)]:
            raise InputError(*(Fault("is there already; choose another folder", path) for path in taken))
        for path in files:
            make_folder((folder / path).parent)
            write_file(folder / path, (draft / path).read_bytes())
    return [folder / file for file in files]
