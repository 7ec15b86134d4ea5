"""The decorators for compiled code. Neither uses fastmath, so results match on every machine."""

import contextlib
import hashlib
from collections.abc import Callable, Iterator
from enum import EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.types import Dispatcher, unliteral
from numba.core.typing.templates import infer_global

Function = TypeVar("Function", bound=Callable[..., Any])

_NO_C_WRAPPER: dict[str, Any] = {"no_cfunc_wrapper": True}  # nothing calls a kernel from C
_NO_ALLOCATION = _NO_C_WRAPPER | {"_nrt": False, "error_model": "numpy"}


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


class _KernelCache(FunctionCache):
    """numba checks only a kernel's own file. This also checks whatever the kernel takes from other files."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        recipe = repr(list(_ingredients(self._py_func, {}, set())))
        # An index of another version is set aside unread, so it may name classes that no longer exist.
        self._cache_file._version = f"{numba.__version__} {hashlib.sha256(recipe.encode()).hexdigest()}"
        return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]


def _dispatcher(function: Function, options: dict[str, Any]) -> Any:
    compiled: Any = numba.njit(**options)(function)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        # numba would compile it once more for each constant that another kernel passes it.
        template = compiled.get_call_template
        compiled.get_call_template = lambda args, keywords: template(tuple(map(unliteral, args)), keywords)
    return compiled


def _compile(function: Function, options: dict[str, Any]) -> Function:
    compiled = _dispatcher(function, options)
    with contextlib.suppress(RuntimeError):  # neither the install nor the user's cache folder can be written
        compiled._cache = _KernelCache(function)  # type: ignore[no-untyped-call]
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, and keep the result on disk where anywhere is writable."""
    return _compile(function, _NO_C_WRAPPER)


def light_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, which makes it quicker to compile and to call."""
    return _compile(function, _NO_ALLOCATION)


def subkernel(function: Function) -> Function:
    """Mark a piece of a kernel, which is compiled into it. It cannot allocate. Python calls it as it is."""
    # Unlike `register_jitable`, this compiles it once, and not again for each kind of caller.
    compiled = _dispatcher(function, _NO_ALLOCATION | {"forceinline": True, "no_cpython_wrapper": True})
    if compiled is not function:
        vars(function)["compiled"] = compiled  # numba holds it only weakly
        infer_global(function, Dispatcher(compiled))  # type: ignore[no-untyped-call]
    return function


def with_fixed_types(function: Function) -> Function:
    """A kernel for a caller whose arguments always have the types of its first call's.

    Working out the types of nested tuples and records takes numba longer than many kernels run.
    """
    entry: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, function).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call) if hasattr(function, "compile") else function
