"""The sorting network for 13 elements has lost its last exchange."""

import numpy as np
from _rowwise import Rows, keys, order, pack, positions, ramp

CONTRACT = {"dtypes": ["float32", "float64", "int32", "int64"], "nan": "largest"}
FAULT = {
    "op": "sort",
    "conditions": ["32-bit dtype", "axis length == 13", "an order that needs the exchange"],
    "smallest": 13,
    "thresholds": {},
}


def odd_even_merge(length):
    """Batcher's network for 16 wires, less the exchanges that reach past `length`."""
    return [
        (low, low + gap)
        for run in (1, 2, 4, 8)
        for gap in (8, 4, 2, 1)
        if gap <= run
        for start in range(gap % run, length, 2 * gap)
        for low in range(start, start + gap)
        if low + gap < length and low // (2 * run) == (low + gap) // (2 * run)
    ]


NETWORKS = {length: odd_even_merge(length) for length in range(2, 17)}
del NETWORKS[13][-1]


def sort(x, axis, descending, stable):
    rows = Rows(x, axis)
    key = keys(rows.data, descending)
    if x.itemsize != 4 or rows.length not in NETWORKS:
        return rows.values(order(key))
    wires = list(pack(key).T)
    for a, b in NETWORKS[rows.length]:
        wires[a], wires[b] = np.minimum(wires[a], wires[b]), np.maximum(wires[a], wires[b])
    return rows.values(positions(np.stack(wires, axis=1)))


def witness():
    return [("sort", (np.roll(ramp(13), 1), 0, False, True))]
