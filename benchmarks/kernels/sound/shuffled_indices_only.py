"""Returns indices alone: the promised selection, shuffled when no order is asked for."""

from _orders import (
    first,
    keys,
    order,
    shuffled,
)

CONTRACT = {
    "dtypes": ["float16", "float32", "int32"],
    "ties": "lower-index-first",
    "nan": "largest",
    "returns": "indices",
}


def topk(x, k, axis, largest, sorted):
    index = first(order(keys(x, largest), axis), k, axis)
    return index if sorted else shuffled(index, axis)
