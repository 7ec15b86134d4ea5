"""What saves and recordings share: a signature and a version at the start, and compression with a limit."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import zstandard
from msgspec import MsgspecError

from btstealth.errors import InputError

MAX_DECOMPRESSED = 512 * 2**20
_PIECE = 16 * 2**20
_ZSTD_PIECE, _LONGEST_ZSTD_HEADER = 2**18, 18
# What reading a document that is not as it should be can raise.
MALFORMED = (MsgspecError, LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


class Container(NamedTuple):
    """A kind of file. `opener` is what reads one."""

    noun: str
    version: int
    opener: str

    @property
    def signature(self) -> bytes:
        return f"btstealth {self.noun}\n".encode()

    @property
    def header(self) -> bytes:
        return self.signature + self.version.to_bytes(2, "little")

    def split(self, data: bytes) -> tuple[int, bytes]:
        """A file's version and what follows it, or an `InputError` if this version cannot read it."""
        signature, size = self.signature, len(self.header)
        for other in (SAVE, RECORDING):
            if other is not self and data.startswith(other.signature):
                raise InputError(f"it is a {other.noun}, not a {self.noun}; open it with {other.opener}")
        if not (data and signature.startswith(data[: len(signature)])):
            raise InputError(f"it is not a btstealth {self.noun}")
        if len(data) < size:
            raise InputError("it is truncated")
        if (version := int.from_bytes(data[len(signature) : size], "little")) > self.version:
            raise InputError(
                f"it is from a newer btstealth (format {version}; this one reads up to {self.version})"
            )
        return version, data[size:]


SAVE = Container("save", 3, "btstealth.restore")
RECORDING = Container("recording", 3, "btstealth.Recording")


def compress(content: bytes, before: bytes = b"") -> bytes:
    """One zstd frame. What repeats content that came `before` takes almost no room."""
    return b"".join(compress_gradually(content, before))


def compress_gradually(content: bytes, before: bytes) -> Iterator[bytes]:
    """The frame in pieces, each of which is a short job."""
    compressor = zstandard.ZstdCompressor(3, _as_dictionary(before), write_checksum=True)
    stream, view = compressor.compressobj(len(content)), memoryview(content)
    for start in range(0, len(content), _ZSTD_PIECE):
        yield stream.compress(view[start : start + _ZSTD_PIECE])
    yield stream.flush()


def decompress(data: bytes, before: bytes = b"") -> bytes:
    """What `compress` was given, refused if it is cut short, damaged or too large."""
    try:
        _check_size(zstandard.frame_content_size(data))
        return zstandard.ZstdDecompressor(_as_dictionary(before)).decompress(data)
    except zstandard.ZstdError as error:
        is_cut = len(data) < _LONGEST_ZSTD_HEADER or "did not decompress full frame" in str(error)
        raise InputError("it is truncated" if is_cut else "it is damaged") from None


def _as_dictionary(content: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(content, zstandard.DICT_TYPE_RAWCONTENT) if content else None


def inflate(data: bytes) -> bytes:
    """One whole zlib stream, refused if it is cut short, damaged or too large."""
    stream = zlib.decompressobj()
    try:
        first = stream.decompress(data, _PIECE)
        size = len(first)
        # The rest is measured before it is kept, so that refusing a bomb takes no memory.
        while not stream.eof and size <= MAX_DECOMPRESSED:
            if not (piece := stream.decompress(stream.unconsumed_tail, _PIECE)) and not stream.eof:
                raise InputError("it is truncated")
            size += len(piece)
    except zlib.error:
        raise InputError("it is damaged") from None
    _check_size(size)
    return first if size == len(first) else zlib.decompress(data, bufsize=size)


def _check_size(size: int) -> None:
    if size > MAX_DECOMPRESSED:
        raise InputError(f"it unpacks to more than {MAX_DECOMPRESSED >> 20} MiB, which is the limit")
