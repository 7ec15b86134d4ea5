"""Compiled kernels on disk. Each signature has its own file, so that processes can compile side by side."""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps

# Where a frozen game carries its kernels, which were compiled for any processor when it was built.
_CARRIED = Path(__file__).parent / "kernels"
_IS_CARRIED = getattr(sys, "frozen", False) and _CARRIED.is_dir()


@cache
def folder() -> Path | None:
    """It is inside numba's own cache. There is none if nowhere can be written."""
    if _IS_CARRIED:
        return _CARRIED
    try:
        root = FunctionCache(_digest).cache_path
    except RuntimeError:
        return None
    processor = cpu_target.target_context.codegen().magic_tuple()
    return Path(root, f"kernels-{_digest(sys.implementation.cache_tag, processor)}")


class KernelCache(NullCache):
    """numba's own cache checks only a kernel's file. This checks whatever the kernel takes from any file."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self.name = f"{function.__module__}.{function.__qualname__}"
        self._function, self._options = function, options

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            with self._file(sig).open("rb") as file:
                # A stale file is left unread, since it may name classes that no longer exist.
                if file.readline() != self._recipe() and not _IS_CARRIED:
                    return None
                parts = pickle.load(file)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        rtsys.initialize(target_context)  # all that loading needs of the compiler, which is slow to start
        return CompileResult._rebuild(target_context, *parts)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if _IS_CARRIED or cres.library.has_dynamic_globals:
            return
        with contextlib.suppress(OSError):
            file = self._file(sig)
            file.parent.mkdir(exist_ok=True)
            draft = file.with_name(f"draft-{os.getpid()}")
            draft.write_bytes(self._recipe() + dumps(cres._reduce()))
            draft.replace(file)

    def _file(self, sig: Any) -> Path:
        if (parent := folder()) is None:
            raise FileNotFoundError
        return parent / f"{self.name}-{_digest(*map(str, sig))}.nbc"

    def _recipe(self) -> bytes:
        ingredients = _ingredients(self._function, {}, set())
        return f"{_digest(numba.__version__, self._options, *ingredients)}\n".encode()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _ingredients(value: Any, scope: dict[str, Any], seen: set[object]) -> Iterator[object]:
    """What numba bakes in for `value`: its code, and that of every function and global that it names."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        if value not in seen:
            seen.add(value)
            for part in (value.__code__, value.__defaults__, tuple(value.__annotations__.values())):
                yield from _ingredients(part, value.__globals__, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients((value.co_consts, tuple(map(scope.get, value.co_names))), scope, seen)
    elif isinstance(value, tuple):
        for item in value:
            yield from _ingredients(item, scope, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, value.tobytes()
    elif isinstance(value, EnumMeta):
        yield dict(value.__members__)
    elif isinstance(value, type):
        yield value, getattr(value, "_fields", None)
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, int | float | str | np.generic | np.dtype):
        yield value
