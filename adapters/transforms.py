"""An op under the transforms of JAX and MLX, whose rules are code apart from its kernel."""

from __future__ import annotations

from typing import Any

MAPPED_WHEN = [
    {"option": "mapped", "is": True, "ranks": {"min": 2}, "axis_none": False, "empty": False}
]


def with_transforms(contract: dict[str, Any]) -> dict[str, Any]:
    """The contract with the option `twice` on each gradient, and `mapped` on each other op."""
    twice = {"options": {"twice": [False, True]}}
    mapped = {"options": {"mapped": [False, True]}, "when": MAPPED_WHEN}
    ops = contract["ops"].items()
    return contract | {"ops": {op: keys | (twice if "_grad" in op else mapped) for op, keys in ops}}


def along(vmap: Any, op: Any, x: Any, axis: Any, mapped: bool, drops_axis: bool = False) -> Any:
    """`op(x, axis)`. If `mapped`, the last dimension that is not ordered is left to `vmap`."""
    if not (mapped and x.ndim > 1 and axis in range(-x.ndim, x.ndim)):
        return op(x, axis)
    last = x.ndim - 1
    if axis % x.ndim == last:
        over, inner, out = last - 1, max(axis - 1, -1), last - 1
    else:
        over, inner, out = last, axis + (axis < 0), last - drops_axis
    return vmap(lambda part: op(part, inner), in_axes=over, out_axes=out)(x)


def pulled_back(vjp: Any, forward: Any, x: Any, cotangent: Any, ones: Any) -> Any:
    """The gradient of `forward`. Given `ones` like `x`, it is reached as a second derivative.

    The first derivative scatters `cotangent * forward(x)`, so that of its sum scatters `cotangent`.
    """
    if ones is None:
        return vjp(forward, x, cotangent)
    return vjp(lambda a: vjp(forward, a, cotangent * forward(a)), x, ones)
