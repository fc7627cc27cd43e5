"""A checked call: an op, a shape and arguments, resolved without data."""

from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .arguments import (
    as_axis,
    as_choice,
    as_count,
    as_dtype,
    as_flag,
    as_integer,
    as_shape,
    check_capacity,
)
from .dtypes import DTYPES, FLOATS, INT64, INTEGERS, NAMES
from .ops import OPS, Op, Shape

# `topk_values` and `topk_indices` are `topk` with one of its outputs.
_DECLARED = OPS | {
    f"topk_{output}": Op(f"topk_{output}", "first", (output,), OPS["topk"].parameters)
    for output in OPS["topk"].outputs
}
_DEFAULTS = {"axis": -1, "largest": True, "sorted": True, "descending": False}


class Call(NamedTuple):
    lanes: tuple[int, int, int]
    """The input seen as (outer, n, inner), to be ordered along the middle."""
    depth: int
    """How many leading ranks of each row the answer needs."""
    picked: int
    """How many of those ranks, the last ones, are picked."""
    shape: Shape
    """The shape of the values, the indices and the cotangent."""


def resolve(op: Op, shape: Shape, axis: Any, k: Any = 0) -> Call:
    """Check `axis` and `k` against `shape`."""
    if type(axis) is not int and axis is not None:
        axis = as_integer("axis", axis)
    return _resolve(op.name, shape, axis, k if type(k) is int else as_integer(op.parameters[0], k))


@lru_cache(maxsize=256)
def _resolve(name: str, shape: Shape, axis: int | None, k: int) -> Call:
    op = _DECLARED[name]
    if axis is None:
        lanes = (1, prod(shape), 1)
    else:
        axis = as_axis("axis", axis, len(shape))
        lanes = (prod(shape[:axis]), shape[axis], prod(shape[axis + 1 :]))
    n = lanes[1]
    if op.takes_k:
        k = as_count(op.parameters[0], k, op.k_range(n), n)
    elif not op.k_range(n):
        raise ValueError(f"{op.name} needs a non-empty axis; got axis={axis} of x of shape {shape}")
    count = op.count(n, k)
    return Call(lanes, k if op.picks == "nth" else count, count, op.picked_shape(shape, axis, k))


def as_index_dtype(value: Any, call: Call) -> np.dtype[Any]:
    if type(value) is str and value == "int64":  # The default, which holds any index.
        return INT64
    dtype = as_dtype("index_dtype", value, INTEGERS)
    check_capacity("index_dtype", dtype, call.lanes[1])
    return dtype


def infer(op: str, shape: Any, dtype: Any, **arguments: Any) -> list[tuple[Shape, np.dtype[Any]]]:
    """Return one `(shape, dtype)` per output of `op`, or raise the error that the op would.

    `arguments` are the op's own, by keyword, without its arrays.

    >>> infer("topk", (8, 100), "float32", k=5, index_dtype="int32")
    [((8, 5), dtype('float32')), ((8, 5), dtype('int32'))]
    """
    declared = _DECLARED[as_choice("op", op, _DECLARED)]
    shape = as_shape("shape", shape)
    dtype = as_dtype("dtype", dtype, FLOATS if declared.is_gradient else NAMES)
    given = _bind(declared, arguments)
    k = given[declared.parameters[0]] if declared.takes_k else 0
    call = resolve(declared, shape, given["axis"], k)
    outputs = {
        "values": (call.shape, dtype),
        "mask": (shape, DTYPES["bool"]),
        "gradient": (shape, dtype),
    }
    if "indices" in declared.outputs:
        outputs["indices"] = (call.shape, as_index_dtype(given["index_dtype"], call))
    return [outputs[output] for output in declared.outputs]


def _bind(op: Op, arguments: dict[str, Any]) -> dict[str, Any]:
    """Fill in defaults, and refuse missing and unknown arguments and bad flags."""
    given: dict[str, Any] = {name: _DEFAULTS[name] for name in op.parameters if name in _DEFAULTS}
    flags = [name for name in given if name != "axis"]
    if "indices" in op.outputs:
        given["index_dtype"] = "int64"
    required = op.parameters[:1] if op.takes_k else ()
    for name, value in arguments.items():
        if name not in given and name not in required:
            raise TypeError(f"{op.name} takes no argument {name}; got {name}={value!r}")
        given[name] = as_flag(name, value) if name in flags else value
    for name in required:
        if name not in given:
            raise TypeError(f"{op.name} needs the argument {name}")
    return given
