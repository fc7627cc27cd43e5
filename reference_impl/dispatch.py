"""The one core under every op: the first ranks of each row, by the path that suits the size."""

from .calls import Call
from .dtypes import Array, bits
from .general import first_indices, take
from .keys import order_keys


def select(x: Array, call: Call, descending: bool, values: bool, indices: bool) -> list[Array]:
    """Return the picked values, their int64 indices or both, each as (outer, picked, inner)."""
    outputs = _general(x.reshape(call.lanes), call.depth, descending, values, indices)
    if call.picked < call.depth:
        return [output[:, call.depth - call.picked :].copy() for output in outputs]
    return outputs


def _general(lanes: Array, k: int, descending: bool, values: bool, indices: bool) -> list[Array]:
    outer, n, inner = lanes.shape
    rows = lanes.transpose(0, 2, 1).reshape(outer * inner, n)
    order = first_indices(order_keys(rows, descending), k)
    outputs = [take(bits(rows), order).view(rows.dtype)] if values else []
    if indices:
        outputs.append(order)
    if inner == 1:
        return [output.reshape(outer, k, 1) for output in outputs]
    return [output.reshape(outer, inner, k).transpose(0, 2, 1).copy() for output in outputs]
