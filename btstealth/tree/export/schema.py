"""JSON Schema for tree files, generated from the signatures of a library's nodes."""

from typing import Any

import msgspec

from ..definition.blueprint import NodeType
from ..definition.fields import PARAM_TYPES, Field, Key, TreeName
from ..definition.references import KEY
from ..definition.validation import HEADER
from ..library import Library

DIALECT = "http://json-schema.org/draft-07/schema#"
Schema = dict[str, Any]
_NODE = {"$ref": "#/definitions/node"}
_REFERENCE = {"$ref": "#/definitions/reference"}
_TEXT = {"type": "string"}


def type_schema(annotation: Any, definitions: Schema) -> Schema:
    """The schema of a Python type, in the draft that editors know best. Named parts go in `definitions`."""
    try:
        (schema,), named = msgspec.json.schema_components([annotation], ref_template="#/definitions/{name}")
    except TypeError:  # a class that has no JSON form; such a field is given in Python or by reference
        return {}
    definitions.update(_to_draft_7(named))
    converted: Schema = _to_draft_7(schema)
    return converted


def _to_draft_7(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_to_draft_7(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    converted = {key: _to_draft_7(value) for key, value in schema.items()}
    if "prefixItems" in converted:
        converted["items"] = converted.pop("prefixItems")
    return converted


def _or_reference(schema: Schema) -> Schema:
    """A reference can stand for a value, or for any part of one."""
    schema = dict(schema)
    for key in ("items", "anyOf"):
        inner = schema.get(key)
        if isinstance(inner, list):
            schema[key] = [_or_reference(item) for item in inner]
        elif isinstance(inner, dict):
            schema[key] = _or_reference(inner)
    return {"anyOf": [schema, _REFERENCE]} if schema else schema


def field_schema(field: Field, library: Library, definitions: Schema, references: bool = True) -> Schema:
    schema = type_schema(field.annotation, definitions)
    if Key in field.options:
        schema["pattern"] = f"^{KEY.pattern}$".replace(r"[^\W\d]\w*", r"[^\s{}.0-9][^\s{}.]*")
    elif TreeName in field.options:
        # Suggested and not required, since a tree may be newer than the schema.
        schema["examples"] = sorted(library.trees)
    elif references:
        schema = _or_reference(schema)
    if not field.required and isinstance(field.default, str | int | float | list | tuple | dict | None):
        schema["default"] = msgspec.to_builtins(field.default, enc_hook=repr)
    return schema | ({"description": field.description} if field.description else {})


def _node_schema(node_type: NodeType, library: Library, definitions: Schema) -> Schema:
    properties = {"type": {"description": node_type.doc}, "name": _TEXT | {"minLength": 1}, "comment": {}}
    properties["disabled"] = {"type": "boolean"}
    properties |= {
        name: field_schema(field, library, definitions) for name, field in node_type.fields.items()
    }
    properties |= {
        slot: {"type": "array", "items": _NODE} if slot == "children" else _NODE for slot in node_type.slots
    }
    required = [*(name for name, field in node_type.fields.items() if field.required), *node_type.slots]
    return {
        "if": {"properties": {"type": {"const": node_type.name}}, "required": ["type"]},
        "then": {"properties": properties, "required": required, "additionalProperties": False},
    }


def tree_schema(library: Library) -> Schema:
    """The schema of a tree file that may use any of the library's nodes."""
    node_types = sorted(library.nodes.values(), key=lambda node_type: node_type.name)
    definitions: Schema = {"reference": _TEXT | {"pattern": r"^\{[^{}]+\}$"}}
    types = {
        "enum": [node_type.name for node_type in node_types],
        "enumDescriptions": [node_type.doc for node_type in node_types],
    }
    definitions["node"] = {
        "type": "object",
        "properties": {"type": types},
        "required": ["type"],
        "allOf": [_node_schema(node_type, library, definitions) for node_type in node_types],
    }
    param_type = {"enum": list(PARAM_TYPES)}
    param = {
        "type": "object",
        "properties": {"type": param_type, "items": param_type, "default": {}, "description": _TEXT}
        | {"choices": {"type": "array", "items": _TEXT, "minItems": 1}},
        "additionalProperties": False,
    }
    properties = {field.name: field_schema(field, library, definitions, references=False) for field in HEADER}
    properties |= {"params": {"type": "object", "additionalProperties": param}, "root": _NODE}
    return {
        "$schema": DIALECT,
        "title": "btstealth tree",
        "type": "object",
        "properties": properties | {"comment": {}, "$schema": _TEXT},
        "required": ["root"],
        "additionalProperties": False,
        "definitions": definitions,
    }


def scenario_schema(library: Library, scenario: type, order_owner: str) -> Schema:
    """The schema of the `scenario` struct, with the library's trees as the brains and orders of a guard."""
    definitions: Schema = {}
    top = type_schema(scenario, definitions)
    orders = []
    for name, tree in sorted(library.trees.items()):
        params = {key: field_schema(it, library, definitions, False) for key, it in tree.params.items()}
        required = [key for key, param in tree.params.items() if param.required]
        properties = {"type": {"description": tree.description}, **params}
        then = {"properties": properties, "required": required, "additionalProperties": False}
        orders.append({"if": {"properties": {"type": {"const": name}}, "required": ["type"]}, "then": then})
    names = {"enum": sorted(library.trees)}
    guard = definitions[order_owner]["properties"]
    guard["brain"] = names
    guard["order"] = {"type": "object", "properties": {"type": names}, "required": ["type"], "allOf": orders}
    body = definitions.pop(top["$ref"].rpartition("/")[2])
    return {"$schema": DIALECT, **body, "title": "btstealth scenario", "definitions": definitions}
