"""Finding one level of an LDtk project, wherever it is kept."""

from pathlib import Path
from typing import Any

from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.formats.ldtk.schema import LdtkDefinitions, LdtkProject, LevelEntry
from btstealth.formats.syntax import convert, parse_json, read_beside


def find_level(data: Any, path: Path, name: str | None) -> tuple[LevelEntry, LdtkDefinitions, Path]:
    """The level, and the definitions and path of its project. `data` is a project or a level's own file."""
    if isinstance(data, dict) and "layerInstances" in data:
        level = convert(data, LevelEntry, path, "not a valid LDtk level")
        # Only the project has the names of IntGrid values. LDtk names the levels' folder after it.
        text, file = read_beside(path, f"../{path.absolute().parent.name}.ldtk", "project")
        return _choose([level], name, path), _project(parse_json(text, file), file).defs, file
    project = _project(data, path)
    level = _choose([it for world in (project, *project.worlds) for it in world.levels], name, path)
    if level.layer_instances is None and level.external_rel_path:
        text, file = read_beside(path, level.external_rel_path, "level")
        level = convert(parse_json(text, file), LevelEntry, file, "not a valid LDtk level")
    return level, project.defs, path


def _project(data: Any, path: Path) -> LdtkProject:
    return convert(data, LdtkProject, path, "not a valid LDtk project")


def _choose(levels: list[LevelEntry], name: str | None, path: Path) -> LevelEntry:
    if not levels:
        raise InputError(Fault("is not an LDtk project with a level in it", path))
    if name is None:
        return levels[0]
    matches = [level for level in levels if name in (level.identifier, level.iid)]
    matches = matches or [level for level in levels if level.identifier.casefold() == name.casefold()]
    if len(matches) == 1:
        return matches[0]
    names = [level.identifier for level in levels]
    cause = f"no level is called {name!r}{did_you_mean(name, names)}. It has {', '.join(map(repr, names))}"
    if matches:
        cause = (
            f"{len(matches)} levels are called {name!r}; give an iid: {', '.join(it.iid for it in matches)}"
        )
    raise InputError(Fault(cause, path))
