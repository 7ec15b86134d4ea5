"""Kernels as numba compiles them. None uses fastmath, so results match on every machine."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.core.compiler import Compiler, Flags
from numba.core.types import Dispatcher, unliteral
from numba.core.typing.templates import infer_global

from btstealth.level.jit import progress
from btstealth.level.jit.cache import KernelCache, folder

__all__ = ["folder", "kernel", "light_kernel", "part", "subkernel", "with_fixed_types"]

_NO_C_WRAPPER: dict[str, Any] = {"no_cfunc_wrapper": True}  # nothing calls a kernel from C
_NO_ALLOCATION = _NO_C_WRAPPER | {"_nrt": False, "error_model": "numpy"}


class _Flags(Flags):
    """numba compares its flags at each operator that it types, in a way that takes 7% of compiling."""

    def values(self) -> Any:
        return self._values


class _Compiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.flags = _Flags(self.state.flags)  # type: ignore[no-untyped-call]
        with event.install_listener("numba:run_pass", _Pulse()):
            return super().compile_extra(func)  # type: ignore[no-untyped-call]


class _Pulse(event.Listener):
    def on_start(self, event: object) -> None:
        progress.report(folder())

    def on_end(self, event: object) -> None:
        pass


def _dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    compiled: Any = numba.njit(pipeline_class=_Compiler, **options)(function)
    # numba would compile it once more for each constant that another kernel passes it.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, keywords: template(tuple(map(unliteral, args)), keywords)
    return compiled


def kernel(function: Callable[..., Any], options: dict[str, Any] = _NO_C_WRAPPER) -> Any:
    compiled = _dispatcher(function, options)
    compiled._cache = KernelCache(function, options)
    progress.kernels[compiled._cache.name] = compiled
    return compiled


def light_kernel(function: Callable[..., Any]) -> Any:
    return kernel(function, _NO_ALLOCATION)


def subkernel(function: Callable[..., Any]) -> Any:
    # Unlike `register_jitable`, this compiles it once, and not again for each kind of caller.
    compiled = _dispatcher(function, _NO_ALLOCATION | {"forceinline": True, "no_cpython_wrapper": True})
    vars(function)["compiled"] = compiled  # numba holds it only weakly
    infer_global(function, Dispatcher(compiled))
    return function


@numba.njit(inline="always")  # a subkernel cannot return an array
def part(array: Any, index: Any) -> Any:
    return array[index]


def with_fixed_types(function: Any) -> Any:
    entry: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = function.compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return call
