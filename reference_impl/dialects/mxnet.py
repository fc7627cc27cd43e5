"""Apache MXNet's `topk`, `sort` and `argsort`, with their backward passes and inference."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..arguments import (
    as_array,
    as_array_beside,
    as_choice,
    as_dtype,
    as_flag,
    as_integer,
    as_shape,
    check_capacity,
    check_shape,
)
from ..calls import Call, resolve
from ..dispatch import mark, select
from ..dtypes import INT64, NAME_OF, Array
from ..gradients import scatter
from ..ops import OPS, Output, Shape

SORT_DTYPES = ("float32", "float64", "int8", "uint8", "int32", "int64")
TOPK_DTYPES = (*SORT_DTYPES, "float16")
INDEX_DTYPES = ("uint8", "int32", "int64", "float16", "float32", "float64")
_OUTPUTS: dict[str, tuple[Output, ...]] = {
    "value": ("values",),
    "indices": ("indices",),
    "both": ("values", "indices"),
    "mask": ("mask",),
}


class _Plan(NamedTuple):
    """A checked call. The forward pass, the backward pass and inference all start from one."""

    call: Call
    descending: bool
    outputs: tuple[Output, ...]
    types: list[tuple[Shape, np.dtype[Any]]]


def topk(
    x: ArrayLike,
    axis: int | None = -1,
    k: int = 1,
    ret_typ: str = "indices",
    is_ascend: bool = False,
    dtype: DTypeLike = "float32",
) -> Any:
    """The top `k`, or all if `k <= 0`, as `ret_typ` asks: an array, or a pair for "both"."""
    x = as_array("x", x, TOPK_DTYPES)
    return _forward(x, _plan_topk(x.shape, x.dtype, axis, k, ret_typ, is_ascend, dtype))


def sort(x: ArrayLike, axis: int | None = -1, is_ascend: bool = True) -> Array:
    x = as_array("x", x, SORT_DTYPES)
    return _forward(x, _plan_sort(x.shape, x.dtype, axis, is_ascend))


def argsort(
    x: ArrayLike, axis: int | None = -1, is_ascend: bool = True, dtype: DTypeLike = "float32"
) -> Array:
    x = as_array("x", x, SORT_DTYPES)
    return _forward(x, _plan_argsort(x.shape, x.dtype, axis, is_ascend, dtype))


def topk_backward(
    x: ArrayLike, out_grad: ArrayLike, *, req: str = "write", in_grad: Any = None, **kwargs: Any
) -> Array:
    """The gradient of `topk(x, **kwargs)`. With `req="add"`, its sum with `in_grad`."""
    return _backward("topk", x, out_grad, req, in_grad, kwargs)


def sort_backward(
    x: ArrayLike, out_grad: ArrayLike, *, req: str = "write", in_grad: Any = None, **kwargs: Any
) -> Array:
    """The gradient of `sort(x, **kwargs)`. With `req="add"`, its sum with `in_grad`."""
    return _backward("sort", x, out_grad, req, in_grad, kwargs)


def argsort_backward(
    x: ArrayLike, out_grad: ArrayLike, *, req: str = "write", in_grad: Any = None, **kwargs: Any
) -> Array:
    """The gradient of `argsort(x, **kwargs)`, which is zero. With `req="add"`, `in_grad`."""
    return _backward("argsort", x, out_grad, req, in_grad, kwargs)


def infer(
    op: str, shape: Shape, x_dtype: DTypeLike, **kwargs: Any
) -> list[tuple[Shape, np.dtype[Any]]]:
    """Return one `(shape, dtype)` per output of `op`, or raise the error that the op would."""
    planner, allowed = _OPS[as_choice("op", op, _OPS)]
    dtype = as_dtype("x_dtype", x_dtype, allowed)
    return planner(as_shape("shape", shape), dtype, **kwargs).types


def _plan_topk(
    shape: Shape,
    x_dtype: np.dtype[Any],
    /,
    axis: Any = -1,
    k: Any = 1,
    ret_typ: Any = "indices",
    is_ascend: Any = False,
    dtype: Any = "float32",
) -> _Plan:
    index_dtype = as_dtype("dtype", dtype, INDEX_DTYPES)
    k = as_integer("k", k)
    call = resolve(OPS["topk"], shape, axis, k) if k > 0 else resolve(OPS["sort"], shape, axis)
    outputs = _OUTPUTS[as_choice("ret_typ", ret_typ, _OUTPUTS)]
    if "indices" in outputs:
        check_capacity("dtype", index_dtype, call.lanes[1])
    types = [
        (shape if output == "mask" else call.shape, index_dtype if output == "indices" else x_dtype)
        for output in outputs
    ]
    return _Plan(call, not as_flag("is_ascend", is_ascend), outputs, types)


def _plan_sort(
    shape: Shape, x_dtype: np.dtype[Any], /, axis: Any = -1, is_ascend: Any = True
) -> _Plan:
    return _plan_topk(shape, x_dtype, axis, 0, "value", is_ascend)


def _plan_argsort(
    shape: Shape,
    x_dtype: np.dtype[Any],
    /,
    axis: Any = -1,
    is_ascend: Any = True,
    dtype: Any = "float32",
) -> _Plan:
    return _plan_topk(shape, x_dtype, axis, 0, "indices", is_ascend, dtype)


_OPS: dict[str, tuple[Callable[..., _Plan], tuple[str, ...]]] = {
    "topk": (_plan_topk, TOPK_DTYPES),
    "sort": (_plan_sort, SORT_DTYPES),
    "argsort": (_plan_argsort, SORT_DTYPES),
}


def _forward(x: Array, plan: _Plan) -> Any:
    if "mask" in plan.outputs:
        arrays = [mark(x, plan.call, plan.descending)]
    else:
        index_dtype = INT64 if "indices" in plan.outputs else None
        arrays = select(x, plan.call, plan.descending, "values" in plan.outputs, index_dtype)
    results = tuple(
        array.reshape(shape).astype(dtype, copy=False)
        for array, (shape, dtype) in zip(arrays, plan.types)
    )
    return results if len(results) > 1 else results[0]


def _backward(
    op: str, x: Any, out_grad: Any, req: Any, in_grad: Any, kwargs: dict[str, Any]
) -> Array:
    planner, allowed = _OPS[op]
    x = as_array("x", x, allowed)
    same = [NAME_OF[x.dtype]]
    out_grad = as_array_beside(x, "out_grad", out_grad, same)
    adding = req == "add" and in_grad is not None
    onto = as_array_beside(x, "in_grad", in_grad, same) if adding else None
    plan = planner(x.shape, x.dtype, **kwargs)
    check_shape("out_grad", out_grad, plan.types[0][0])
    if as_choice("req", req, ("write", "add")) == "add":
        if onto is None:
            raise ValueError('in_grad is required with req="add"; got None')
        check_shape("in_grad", onto, x.shape)
    if "values" in plan.outputs:
        return scatter(x, plan.call, plan.descending, out_grad, onto)
    return np.zeros_like(x, order="C") if onto is None else onto.copy()
