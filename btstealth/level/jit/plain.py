"""Kernels as plain Python, for a game that ships without numba.

They see each array as a memoryview, and each table as ctypes rows. Those yield Python's own numbers, which
are quicker than numpy's and, like numba's, do not overflow or round at the width of the array.
"""

import ctypes
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numpy as np


def kernel(function: Callable[..., Any]) -> Any:
    @wraps(function)
    def call(*arguments: Any) -> Any:
        return _as_arrays(_rebound(function)(*map(_view, arguments)))

    return call


light_kernel = kernel


def subkernel(function: Callable[..., Any]) -> Any:
    return function


with_fixed_types = subkernel


def part(array: Any, index: Any) -> Any:
    return _view(np.asarray(array)[index])


def folder() -> None:
    """Nothing is compiled, so nothing is kept."""


@cache
def _rebound(function: FunctionType) -> FunctionType:
    """The same code, whose globals are as a kernel sees them."""
    scope = dict(function.__globals__)
    for name in scope.keys() & function.__code__.co_names:
        value = getattr(scope[name], "__wrapped__", scope[name])
        if isinstance(value, FunctionType) and value is not part:
            scope[name] = _rebound(value)
        else:
            scope[name] = _Numpy() if value is np else _view(value)
    return FunctionType(function.__code__, scope, argdefs=function.__defaults__)


class _Numpy:
    """numpy, with views in place of the arrays that it makes."""

    def __getattr__(self, name: str) -> Any:
        value = getattr(np, name)
        is_function = callable(value) and not isinstance(value, type)
        vars(self)[name] = (lambda *arguments: _view(value(*arguments))) if is_function else value
        return vars(self)[name]


def _view(value: Any) -> Any:
    kind = type(value)
    if kind is float or kind is int:
        return value
    if kind is np.ndarray:
        if value.dtype.names is None:
            return value.data
        if not value.flags.c_contiguous:
            raise TypeError("a kernel takes a table whose rows lie side by side")
        return _rows(value.dtype, value.shape).from_address(value.ctypes.data)
    if isinstance(value, tuple):
        return tuple.__new__(kind, map(_view, value))
    return value.item() if isinstance(value, np.generic) else value


@cache
def _row(dtype: np.dtype[Any]) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype)


def _rows(dtype: np.dtype[Any], shape: tuple[int, ...]) -> "type[ctypes.Array[Any]]":
    rows = _row(dtype)
    for size in reversed(shape):
        rows *= size
    return rows  # type: ignore[no-any-return]


def _as_arrays(result: Any) -> Any:
    if type(result) is tuple and memoryview in map(type, result):
        return tuple(map(_as_arrays, result))
    return np.asarray(result) if type(result) is memoryview else result
