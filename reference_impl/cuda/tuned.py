"""The tuned path: choose kernels by the number of rows, their length and k.

Nothing depends on the data, so a call only queues launches. Each stage hands the next a shorter
row in which ties still stand in index order.
"""

from math import isqrt
from typing import Any

import numpy as np

from ..calls import Call
from ..dtypes import INT64, Array, bits
from . import launches
from .device import Gpu
from .launches import Answer, Rows, code_of

TINY_ROW = 32
"""Up to this length, comparing every pair costs less than a warp to a row."""
WARP_K = 32
"""The most that one warp keeps."""
WARP_PART = 2048
"""The shortest part of a row that repays a warp of its own."""
BLOCK_ROW = 1 << 15
"""Past this length, a row is shortlisted or split rather than left to one block."""
GROUP_SIZES = (16, 512)


def suits(call: Call) -> bool:
    """Positions in a row take 32 bits, with room for a tile more. A grid holds 2^31 - 1 blocks."""
    outer, n, inner = call.lanes
    return n <= (1 << 32) - (1 << 20) and outer * inner < 1 << 31


def first_of_rows(
    gpu: Gpu,
    rows: Array,
    call: Call,
    descending: bool,
    values: bool,
    index_dtype: np.dtype[Any] | None,
    ordered: bool = True,
) -> list[Array]:
    """The picked values' bits, their indices or both, each as a new (rows, picked) array."""
    source = Rows(gpu, bits(rows), None, code_of(rows.dtype, descending))
    written = index_dtype if index_dtype is None or index_dtype.itemsize >= 4 else INT64
    answer = source.answer(call.depth, call.picked, values, written)
    _fill(source, answer, ordered)
    outputs = [] if answer.values is None else [answer.values]
    if answer.indices is not None:
        outputs.append(answer.indices.astype(index_dtype, copy=False))
    return outputs


put = launches.scatter


def _fill(rows: Rows, answer: Answer, ordered: bool) -> None:
    n, k = rows.n, answer.k
    if n <= TINY_ROW:
        launches.rank_in_threads(rows, answer)
    elif k <= WARP_K:
        _select_few(rows, answer)
    elif answer.picked < k or not ordered:
        _select(rows, answer)
    elif 2 * k <= n and n > rows.modules.warp_sort.tile:
        chosen = rows.scratch(k, answer.indices is not None)
        _select(rows, chosen)
        _sort(rows.then(chosen), answer)
    else:
        _sort(rows, answer)


def _select_few(rows: Rows, answer: Answer) -> None:
    """Split rows among as many warps as fill the GPU, then select among their winners."""
    while (parts := min(rows.n // WARP_PART, 32 * rows.gpu.multiprocessors // rows.count)) > 1:
        parts, span = rows.split(parts, 32 * rows.modules.warp_select.items)
        winners = rows.scratch(parts * answer.k, answer.indices is not None)
        launches.select_in_warps(rows, parts, span, winners._replace(k=answer.k, picked=answer.k))
        rows = rows.then(winners)
    launches.select_in_warps(rows, 1, rows.n, answer)


def _select(rows: Rows, answer: Answer) -> None:
    """The first k in index order, or only the k-th."""
    while rows.n > BLOCK_ROW and rows.n >= 4 * GROUP_SIZES[0] * answer.k:
        rows = _shortlist(rows, answer.k, answer.indices is not None)
    parts = min(rows.n // (BLOCK_ROW // 2), 4 * rows.gpu.multiprocessors // rows.count)
    if parts > 3:
        launches.select_in_parts(rows, parts, answer)
    else:
        launches.select_in_blocks(rows, answer)


def _shortlist(rows: Rows, k: int, indexed: bool) -> Rows:
    """The k groups that hold the first k. Their size balances the two selections that follow."""
    size = min(max(isqrt(rows.n // k), GROUP_SIZES[0]), GROUP_SIZES[1])
    log_size = size.bit_length() - 1
    minima = launches.group_minima(rows, log_size)
    chosen = minima.answer(k, k, False, launches.POSITION)
    _select(minima, chosen)
    gathered = rows.scratch(k << log_size, indexed)
    launches.gather_groups(rows, log_size, chosen, gathered)
    return rows.then(gathered)


def _sort(rows: Rows, answer: Answer) -> None:
    modules = rows.modules
    for module in (modules.warp_sort, modules.short_block_sort, modules.block_sort):
        if rows.n <= module.tile:
            launches.sort_in_blocks(rows, module, answer)
            return
    *early, last = range(0, 8 * rows.raws.itemsize, 8)
    for shift in early:
        moved = rows.scratch(rows.n, answer.indices is not None)
        launches.sort_by_digit(rows, shift, moved)
        rows = rows.then(moved)
    launches.sort_by_digit(rows, last, answer)
