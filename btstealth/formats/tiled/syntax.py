"""Tiled's two syntaxes, XML and JSON, and its encodings of tile data."""

import base64
import io
import zlib
from array import array
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import msgspec
import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.formats.model.parts import TileIds
from btstealth.formats.syntax import Part, convert, parse_json
from btstealth.formats.tiled.schema import Chunk, TiledLayer

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_PROPERTY_TYPES = {"int": int, "object": int, "float": float, "bool": bool}


def parse(text: str, path: Path, kind: type[Part]) -> Part:
    """A map, tileset, template or project in either syntax, whatever the file is called."""
    wanted = kind.__name__.lower().removeprefix("tiled")
    data = _from_xml(text, path) if text.lstrip().startswith("<") else parse_json(text, path)
    if isinstance(data, dict) and data.get("type", wanted) != wanted:
        raise InputError(Fault(f"is not a Tiled {wanted}: it holds a {data['type']!r}", path))
    data = {wanted: data} if isinstance(data, list) and wanted == "objecttypes" else data
    return convert(data, kind, path, f"not a valid Tiled {wanted}")


def _from_xml(text: str, path: Path) -> dict[str, Any]:
    if "<!ENTITY" in text:
        raise InputError(Fault("declares XML entities, which Tiled never does", path))
    blank = text[: len(text) - len(text.lstrip())]
    try:
        root = ElementTree.fromstring(text[len(blank) :])
    except ElementTree.ParseError as error:
        line, column = error.position
        cause = f"not valid XML: {str(error).rsplit(': line', 1)[0]}"
        raise InputError(Fault(cause, path, line + blank.count("\n"), column + 1)) from None
    return _as_json(root, path) | {"type": root.tag}


def _as_json(element: ElementTree.Element, path: Path) -> dict[str, Any]:
    data: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {"layers": []} if element.tag == "map" else {}
    for child in element:
        if (
            element.tag == "template"
            or child.tag == "tileoffset"
            or (element.tag, child.tag) == ("tile", "objectgroup")
        ):
            data[child.tag] = _as_json(child, path)
        elif child.tag in _LAYER_TYPES:
            lists.setdefault("layers", []).append(_as_json(child, path) | {"type": _LAYER_TYPES[child.tag]})
        elif child.tag in ("tileset", "tile", "object", "objecttype"):
            lists.setdefault(f"{child.tag}s", []).append(_as_json(child, path))
        elif child.tag == "properties":
            data["properties"] = [_property(item, path) for item in child]
        elif child.tag == "property":  # of an object type
            lists.setdefault("properties", []).append(_property(child, path))
        elif child.tag == "data":
            data |= _tile_data(child)
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            data[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag == "image":
            data |= {f"image{side}": child.get(side, 0) for side in ("width", "height")}
            data |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
        elif child.tag in ("ellipse", "capsule", "text"):
            data[child.tag] = True
    return data | lists


def _property(element: ElementTree.Element, path: Path) -> dict[str, Any]:
    name, kind = element.get("name", ""), element.get("type", "string")
    value: Any = element.get("value", element.get("default", element.text or ""))
    if kind in ("class", "list"):
        parts = element.iterfind("properties/property" if kind == "class" else "item")
        value = [_property(part, path) for part in parts]
    elif kind in _PROPERTY_TYPES:
        value = convert(value or 0, _PROPERTY_TYPES[kind], path, f"property {name!r}")
    return {"name": name, "type": kind, "value": value, "propertytype": element.get("propertytype", "")}


def _tile_data(element: ElementTree.Element) -> dict[str, Any]:
    def content(holder: ElementTree.Element) -> str:
        if "encoding" in element.attrib:
            return holder.text or ""
        return ",".join(tile.get("gid", "0") for tile in holder.iterfind("tile"))

    chunks = [chunk.attrib | {"data": content(chunk)} for chunk in element.iterfind("chunk")]
    text = "" if chunks else content(element).strip()
    return element.attrib | {"chunks": chunks, "data": text or None}


def decode(chunk: Chunk, layer: TiledLayer, path: Path) -> TileIds:
    """A block of tile numbers, [y, x]. Compressed data is never unpacked beyond the size that it claims."""
    count = chunk.width * chunk.height
    try:
        if isinstance(chunk.data, list):
            gids = np.frombuffer(array("I", chunk.data), np.uint32)
        elif layer.encoding == "csv":
            numbers = f"[{chunk.data.strip().removesuffix(',')}]"
            gids = np.frombuffer(array("I", msgspec.json.decode(numbers, type=list[int])), np.uint32)
        elif layer.encoding == "base64":
            gids = np.frombuffer(
                _unpack(base64.b64decode(chunk.data), layer.compression, 4 * count + 4), "<u4"
            )
        else:
            raise ValueError(f"unknown encoding {layer.encoding!r}")
        if len(gids) != count:
            raise ValueError(f"it does not hold the {chunk.width} by {chunk.height} tiles that it should")
    except (ValueError, OverflowError, zlib.error, msgspec.DecodeError) as error:
        raise InputError(
            Fault(f"its tile data is damaged: {error}", path, place=f"layer {layer.name!r}")
        ) from None
    return gids.reshape(chunk.height, chunk.width)


def _unpack(packed: bytes, compression: str, most: int) -> bytes:
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, most)
    if compression != "zstd":
        raise ValueError(f"unknown compression {compression!r}")
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(most)
    except zstandard.ZstdError as error:
        raise ValueError(error) from None
