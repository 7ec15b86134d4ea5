"""The decorators for the inner loops, which numba compiles, or which run as plain Python without it.

To give the same results either way, a kernel:
- uses `square` and `math.sqrt` in place of `**` and `math.hypot`, which Python rounds differently;
- does its sums in float64, and never divides by zero;
- indexes an array down to one number, slices its first axis, or takes a `part` of it;
- indexes a table one axis at a time;
- calls numpy's functions, such as `np.copy(array)`, and no method of an array.
"""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

IS_COMPILED = os.environ.get("NUMBA_DISABLE_JIT", "0") == "0" and all(map(find_spec, ("numba", "llvmlite")))
if IS_COMPILED:
    from btstealth.level.jit import compiled as _engine
else:
    from btstealth.level.jit import plain as _engine  # type: ignore[no-redef]

# `part(array, index)` is `array[index]`, where that is itself an array.
part: Callable[[Any, Any], Any] = _engine.part
cache_folder: Callable[[], Path | None] = _engine.folder


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, and keep the result on disk where anywhere is writable."""
    return cast(Function, _engine.kernel(function))


def light_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, which makes it quicker to compile and to call."""
    return cast(Function, _engine.light_kernel(function))


def subkernel(function: Function) -> Function:
    """Mark a piece of a kernel, which is compiled into it. It cannot allocate. Python calls it as it is."""
    return cast(Function, _engine.subkernel(function))


def with_fixed_types(function: Function) -> Function:
    """A kernel for a caller whose arguments always have the types of its first call's.

    Working out the types of nested tuples and records takes numba longer than many kernels run.
    """
    return cast(Function, _engine.with_fixed_types(function))


@subkernel
def square(value: float) -> float:
    return value * value
