"""Checks of single arguments. Each error names the argument and the value received."""

import operator
from collections.abc import Collection
from typing import Any

import ml_dtypes
import numpy as np

from .cuda import device
from .dtypes import DTYPES, FLOATS, INTEGERS, NAME_OF, NAMES, Array
from .ops import Shape

# The longest axis whose indices are all exact in each dtype.
_CAPACITY = {DTYPES[name]: int(np.iinfo(name).max) + 1 for name in INTEGERS} | {
    DTYPES[name]: 2 ** (ml_dtypes.finfo(DTYPES[name]).nmant + 1) + 1 for name in FLOATS
}


def as_dtype(name: str, value: Any, allowed: Collection[str] = NAMES) -> np.dtype[Any]:
    """Return the native form of a dtype, which must be one of `allowed`."""
    try:
        dtype = DTYPES[value] if type(value) is str and value in DTYPES else np.dtype(value)
    except (TypeError, ValueError, SyntaxError):
        dtype = None
    if dtype is not None and value is not None:
        known = NAME_OF.get(dtype if dtype.isnative else dtype.newbyteorder("="))
        if known is not None and known in allowed:
            return DTYPES[known]
    shown = value if isinstance(value, np.dtype) else repr(value)
    raise TypeError(f"{name} must be one of {', '.join(allowed)}; got {shown}")


def as_array(name: str, value: Any, allowed: Collection[str] = NAMES) -> Array:
    """Return `value` as a CuPy array if it is one, else as NumPy's in native byte order."""
    if type(value) is not np.ndarray and not device.gpu_of(value):
        if hasattr(value, "mask") and np.ma.is_masked(value):
            raise TypeError(f"{name} must have no masked elements; got {_brief(value)}")
        try:
            value = np.asarray(value)
        except ValueError as error:
            raise ValueError(f"{name} must be a rectangular array; got {_brief(value)}") from error
    if NAME_OF.get(value.dtype) in allowed:
        return value
    return value.astype(as_dtype(f"the dtype of {name}", value.dtype, allowed))


def as_array_beside(x: Array, name: str, value: Any, allowed: Collection[str]) -> Array:
    """Return `value` as an array where `x` is. It may move to a GPU, but never back."""
    array = as_array(name, value, allowed)
    if type(array) is type(x):
        return array
    if gpu := device.gpu_of(x):
        return gpu.xp.asarray(array)
    raise TypeError(f"{name} must be on the host, as x is; got a CuPy array")


def as_integer(name: str, value: Any) -> int:
    if type(value) is int:
        return value
    if not isinstance(value, bool | np.bool_):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer; got {_brief(value)}")


def as_flag(name: str, value: Any) -> bool:
    """Accept a bool, 0 or 1. Anything else is more likely a misplaced argument than a flag."""
    if value is True or value is False:
        return value
    if not isinstance(value, int | np.integer | np.bool_):
        raise TypeError(f"{name} must be True or False; got {_brief(value)}")
    if value not in (0, 1):
        raise ValueError(f"{name} must be True, False, 1 or 0; got {value}")
    return bool(value)


def as_axis(name: str, value: Any, rank: int) -> int:
    """Return the axis, counted from 0."""
    axis = as_integer(name, value)
    if not -rank <= axis < rank:
        raise ValueError(f"{name} is out of range for x of rank {rank}; got {axis}")
    return axis % rank


def as_count(name: str, value: Any, valid: range, n: int) -> int:
    """Return a `k` that must lie in `valid`, on an axis of length `n`."""
    k = as_integer(name, value)
    if k not in valid:
        bounds = f"must be from {valid[0]} to {valid[-1]}" if valid else "has no valid value"
        raise ValueError(f"{name} {bounds} on an axis of length {n}; got {k}")
    return k


def as_shape(name: str, value: Any) -> Shape:
    try:
        shape = tuple(as_integer(name, length) for length in value)
    except TypeError:
        raise TypeError(f"{name} must be a sequence of integers; got {_brief(value)}") from None
    if any(length < 0 for length in shape):
        raise ValueError(f"{name} must have no negative length; got {shape}")
    return shape


def as_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {_brief(value)}")
    return value


def last_length(x: Array) -> int:
    """The length of the last axis, which `x` must have."""
    if not x.ndim:
        raise ValueError("x must have rank 1 or more; got rank 0")
    return x.shape[-1]


def check_capacity(name: str, dtype: np.dtype[Any], n: int) -> None:
    """Refuse an index dtype that cannot hold every index of an axis of length `n` exactly."""
    if n > _CAPACITY[dtype]:
        raise ValueError(
            f"{name} is too narrow for an axis of length {n}; "
            f"got {dtype}, which can index {_CAPACITY[dtype]} elements"
        )


def check_shape(name: str, array: Array, shape: Shape) -> None:
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}; got {array.shape}")


def _brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."
