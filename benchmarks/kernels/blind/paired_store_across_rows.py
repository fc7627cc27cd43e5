"""The sparse backward pass stores 16-bit gradients as whole 32-bit words.

Each row assembles the words it touches and writes them out. With an odd length, two rows share a
word, and the later row's store zeroes the earlier row's half.
"""

import numpy as np
from _rowwise import as_rows, best, from_rows, keys

CONTRACT = {
    "dtypes": ["float16", "bfloat16", "float32"],
    "ties": "lower-index-first",
    "nan": "largest",
}
FAULT = {
    "op": "topk_grad",
    "conditions": [
        "16-bit dtype",
        "odd axis length of at least 32 * k",
        "an even row's last element and the next row's first are both winners",
    ],
    "smallest": 66,
    "thresholds": {},
}

WORD_BYTES = 4
SPARSITY = 32


def topk_grad(x, k, axis, largest, cotangent):
    rows = as_rows(x, axis)
    count, n = rows.shape
    row = np.repeat(np.arange(count), k)
    target = row * n + best(keys(rows, largest), k).ravel()
    gradient = as_rows(cotangent, axis).ravel()
    if k * SPARSITY <= n:
        word = target // max(WORD_BYTES // x.itemsize, 1)
        last_writer = np.zeros(rows.size, np.int64)
        np.maximum.at(last_writer, word, row)
        survives = last_writer[word] == row
        target, gradient = target[survives], gradient[survives]
    dx = np.zeros(rows.size, x.dtype)
    dx[target] = gradient
    return from_rows(dx.reshape(count, n), x, axis)


def witness():
    x = np.zeros((2, 33), np.float16)
    x[0, -1] = x[1, 0] = 1
    return [("topk_grad", (x, 1, 1, True, np.array([[1], [2]], np.float16)))]
