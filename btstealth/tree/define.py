"""Writing a tree in Python."""

from collections.abc import Hashable, Mapping
from typing import Any, get_args, get_origin

from ..errors import InputError
from .definition.definition import Definition
from .definition.fields import PARAM_TYPES, REQUIRED
from .definition.spec import Spec, caller
from .nodes.leaves import Leaf


def param(type: Any = Any, default: Any = REQUIRED, description: str = "") -> dict[str, Any]:
    """A parameter of a tree. `type` is a name such as "position", or the Python type that it stands for."""
    if not isinstance(type, Hashable):
        raise InputError(f"a parameter's type is a name or a Python type, not {type!r}")
    names = {**{annotation: name for name, annotation in PARAM_TYPES.items()}, float: "number"}
    names |= {list: "list", dict: "object"}
    written = {"type": type if isinstance(type, str) else names.get(type, str(type))}
    if type not in names and get_origin(type) is list:
        written = {"type": "list", "items": param(get_args(type)[0])["type"]}
    written |= {} if default is REQUIRED else {"default": default}
    return written | ({"description": description} if description else {})


def define_tree(
    name: str,
    root: Spec | Leaf,
    *,
    description: str = "",
    priority: int = 0,
    alert: bool = False,
    cooldown: float = 0,
    params: Mapping[str, Any] | None = None,
) -> Definition:
    """A tree written in Python. Each of `params` is a type, or a `param(type, default)`."""
    if not isinstance(name, str) or not isinstance(params, Mapping | None):
        raise InputError(f"define_tree takes a name and a dict of params, not {name!r} and {params!r}")
    declared = {key: it if isinstance(it, dict) else param(it) for key, it in (params or {}).items()}
    optional = {"description": description, "priority": priority, "alert": alert, "cooldown": cooldown}
    given = {key: value for key, value in (optional | {"params": declared}).items() if value}
    file, line = caller()
    return Definition({"name": name, **given, "root": root}, file, line=line)
