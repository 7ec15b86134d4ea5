"""The decorators for compiled code. Neither uses fastmath, so results match on every machine."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_NO_C_WRAPPER: dict[str, Any] = {"no_cfunc_wrapper": True}  # nothing calls a kernel from C


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, and keep the result on disk where anywhere is writable."""
    try:
        compiled = numba.njit(cache=True, **_NO_C_WRAPPER)(function)
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        compiled = numba.njit(**_NO_C_WRAPPER)(function)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """Mark a piece of a kernel. It cannot allocate, which makes it quicker to compile and to call."""
    options: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "forceinline": True, **_NO_C_WRAPPER}
    return register_jitable(**options)(function)
