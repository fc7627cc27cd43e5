"""The cached merge workspace is cleared when it is allocated and never again.

The merge reads a power-of-two number of tile slots. Slots that this call leaves unwritten still
hold the candidates of an earlier, longer row that used the same workspace.
"""

import functools

import numpy as np
from _rowwise import (
    as_rows,
    best,
    from_rows,
    keys,
    next_power_of_two,
    results,
    take,
    tile_winners,
    tiled,
    worst,
)

CONTRACT = {
    "dtypes": ["float16", "float32", "int32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk",
    "conditions": [
        "k <= 64",
        "the number of 1024-element tiles is not a power of two",
        "an earlier call with the same dtype and k had more tiles, up to that power of two",
        "its extra tiles held a better key than the present k-th",
    ],
    "smallest": 2049,
    "thresholds": {},
}

TILE = 1024
MAX_K = 64


class Workspace:
    def __init__(self, dtype, slots, k):
        self.entry = np.dtype([("key", f"u{dtype.itemsize}"), ("value", dtype), ("index", "i4")])
        self.memory = np.zeros((0, slots, k), self.entry)

    def reserve(self, count):
        if count > len(self.memory):
            self.memory = np.zeros((count, *self.memory.shape[1:]), self.entry)
            self.memory["key"] = worst(self.memory["key"])
        return self.memory[:count]


workspace = functools.lru_cache(maxsize=64)(Workspace)


def topk(x, k, axis, largest, sorted):
    rows = as_rows(x, axis)
    count, n = rows.shape
    key = keys(rows, largest)
    if n <= TILE or not 0 < k <= MAX_K or count == 0:
        return results(x, axis, rows, best(key, k))

    winners = tile_winners(key, TILE, k)
    tiles = winners.shape[1]
    slots = workspace(x.dtype, next_power_of_two(tiles), k).reserve(count)
    written = slots[:, :tiles]
    written["key"] = take(tiled(key, TILE, worst(key)), winners % TILE)
    written["value"] = take(tiled(rows, TILE, 0), winners % TILE)
    written["index"] = winners

    pool = slots.reshape(count, -1)
    picks = best(pool["key"], k)
    values, indices = take(pool["value"], picks), take(pool["index"], picks)
    return from_rows(values, x, axis), from_rows(indices, x, axis)


def witness():
    return [("topk", (np.arange(n, dtype=np.float32), 4, 0, True, True)) for n in (4096, 2049)]
