"""Graphcore PopART's `sort`."""

from typing import Any

from numpy.typing import ArrayLike

from .. import forward
from ..arguments import as_array, as_array_beside, as_axis, as_flag, as_integer, check_shape
from ..calls import resolve
from ..dtypes import INTEGERS, NAME_OF, Array
from ..gradients import scatter
from ..ops import OPS

DTYPES = (*INTEGERS, "float16", "float32")


def sort(x: ArrayLike, axis: int = -1, descending: int = 0, stable: int = 0) -> tuple[Array, Array]:
    """The values and indices of the whole axis, in stable order whatever `stable` is."""
    x = as_array("x", x, DTYPES)
    axis, largest = _attributes(x, axis, descending, stable)
    return forward.topk(x, x.shape[axis], axis, largest)


def sort_grad(
    x: ArrayLike, out_grad: ArrayLike, axis: int = -1, descending: int = 0, stable: int = 0
) -> Array:
    """Send the values' gradient back through the indices."""
    x = as_array("x", x, DTYPES)
    out_grad = as_array_beside(x, "out_grad", out_grad, [NAME_OF[x.dtype]])
    axis, largest = _attributes(x, axis, descending, stable)
    check_shape("out_grad", out_grad, x.shape)
    return scatter(x, resolve(OPS["sort"], x.shape, axis), largest, out_grad)


def _attributes(x: Array, axis: Any, descending: Any, stable: Any) -> tuple[int, bool]:
    axis = as_integer("axis", axis)
    as_flag("stable", stable)
    return as_axis("axis", axis, x.ndim), as_flag("descending", descending)
