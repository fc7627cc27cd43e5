"""Building the heap that sorts the winners skips the last parent if it has only one child."""

import numpy as np
from _rowwise import Rows, best, keys, pack, positions, ramp, take

CONTRACT = {"dtypes": ["float16", "float32", "int32"], "nan": "largest"}
FAULT = {
    "op": "topk",
    "conditions": [
        "sorted",
        "k even and at most 16",
        "axis length >= 64 k",
        "the last winner in the row ranks below its parent in the heap",
    ],
    "smallest": 128,
    "thresholds": {},
}


def sift_down(heap, start, size):
    row = np.arange(len(heap))
    node = np.full(len(heap), start)
    while (live := 2 * node + 1 < size).any():
        row, node = row[live], node[live]
        left, right = 2 * node + 1, np.minimum(2 * node + 2, size - 1)
        child = np.where(heap[row, right] > heap[row, left], right, left)
        sinks = heap[row, child] > heap[row, node]
        row, node, child = row[sinks], node[sinks], child[sinks]
        heap[row, node], heap[row, child] = heap[row, child], heap[row, node]
        node = child


def heapsort(heap):
    size = heap.shape[1]
    for parent in reversed(range((size - 1) // 2)):
        sift_down(heap, parent, size)
    for end in range(size - 1, 0, -1):
        heap[:, [0, end]] = heap[:, [end, 0]]
        sift_down(heap, 0, end)
    return heap


def topk(x, k, axis, largest, sorted):
    rows = Rows(x, axis)
    key = keys(rows.data, largest)
    index = best(key, k)
    if k <= 16 and 64 * k <= rows.length:
        index = np.sort(index, axis=1)
        if sorted:
            index = take(index, positions(heapsort(pack(take(key, index)))))
    return rows.pair(index)


def witness():
    return [("topk", (ramp(128), 2, 0, False, True))]
