"""Each kernel's grid, scratch memory and arguments.

Scratch may be dropped while kernels are queued: CuPy's pool reuses it only on the same stream.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..dtypes import DTYPES, INFINITY_BITS, Array
from ..keys import order_keys
from .device import Gpu
from .modules import OF_WIDTH, Module

POSITION = DTYPES["uint32"]
_DIGITS = 256
Code = tuple[int, int]


@cache
def code_of(dtype: np.dtype[Any], descending: bool) -> Code:
    """What kernels make order keys from: the key of zero, and the bits of +inf or 0."""
    return int(order_keys(np.zeros(1, dtype), descending)[0]), INFINITY_BITS.get(dtype, 0)


class Answer(NamedTuple):
    """Where the last `picked` of each row's first `k` go. Indices have 4 bytes or 8."""

    k: int
    picked: int
    values: Array | None
    indices: Array | None

    def arguments(self) -> tuple[Any, ...]:
        k, picked, values, indices = self
        if indices is not None and indices.itemsize == 8:
            return k, picked, values, None, indices
        return k, picked, values, indices, None


class Rows:
    """A C-contiguous matrix of elements' bits, with their first indices if they have moved."""

    def __init__(self, gpu: Gpu, raws: Array, origins: Array | None, code: Code) -> None:
        self.gpu, self.raws, self.code = gpu, raws, code
        self.count, self.n = raws.shape
        self.modules = OF_WIDTH[raws.itemsize]
        self._arguments = (raws, origins, self.n, *code)

    def answer(
        self, k: int, picked: int, values: bool, index_dtype: np.dtype[Any] | None
    ) -> Answer:
        empty, shape = self.gpu.xp.empty, (self.count, picked)
        indices = None if index_dtype is None else empty(shape, index_dtype)
        return Answer(k, picked, empty(shape, self.raws.dtype) if values else None, indices)

    def scratch(self, length: int, indexed: bool) -> Answer:
        return self.answer(length, length, True, POSITION if indexed else None)

    def then(self, scratch: Answer) -> "Rows":
        assert scratch.values is not None
        return Rows(self.gpu, scratch.values, scratch.indices, self.code)

    def split(self, most: int, tile: int) -> tuple[int, int]:
        """Cut each row into parts of whole tiles, none empty. Returns their number and length."""
        span = _ceil(self.n, most * tile) * tile
        return _ceil(self.n, span), span

    def launch(self, module: Module, name: str, blocks: int, *more: Any, threads: int = 0) -> None:
        self.gpu.launch(module, name, blocks, threads or module.threads, *self._arguments, *more)


def select_in_warps(rows: Rows, parts: int, span: int, answer: Answer) -> None:
    short, jobs = rows.modules.short_warp_select, rows.count * parts
    module = short if span <= 32 * short.items else rows.modules.warp_select
    blocks = _ceil(jobs, module.warps)
    rows.launch(module, "select_in_warps", blocks, jobs, parts, span, *answer.arguments())


def group_minima(rows: Rows, log_size: int) -> Rows:
    """The least key of each group, as rows of unsigned integers."""
    module, groups = rows.modules.groups, _ceil(rows.n, 1 << log_size)
    minima = rows.gpu.xp.empty((rows.count, groups), rows.raws.dtype)
    parts, log_lanes = _ceil(rows.n, module.tile), log_size - (module.items - 1).bit_length()
    rows.launch(module, "group_minima", rows.count * parts, parts, log_lanes, groups, minima)
    return Rows(rows.gpu, minima, None, code_of(minima.dtype, False))


def gather_groups(rows: Rows, log_size: int, chosen: Answer, answer: Answer) -> None:
    module = rows.modules.groups
    parts = _ceil(answer.k, module.threads)
    arguments = (parts, log_size, chosen.indices, *answer.arguments())
    rows.launch(module, "gather_groups", rows.count * parts, *arguments)


def select_in_blocks(rows: Rows, answer: Answer) -> None:
    module = rows.modules.radix_select
    most = 32 if rows.count < 2 * rows.gpu.multiprocessors else module.warps
    threads = 32 * min(most, _ceil(rows.n, 32 * module.items))
    rows.launch(module, "select_in_blocks", rows.count, *answer.arguments(), threads=threads)


def select_in_parts(rows: Rows, most: int, answer: Answer) -> None:
    module, width = rows.modules.radix_select, rows.raws.itemsize
    parts, span = rows.split(most, module.tile)
    tables = rows.gpu.xp.empty((width, rows.count, parts + 1, _DIGITS), POSITION)
    for known in range(width):
        so_far = (answer.k, tables, known)
        _tabulate(rows, parts, span, so_far, 8 * (width - 1 - known), tables[known])
    arguments = (parts, span, tables, *answer.arguments())
    rows.launch(module, "collect_parts", rows.count * parts, *arguments)


def rank_in_threads(rows: Rows, answer: Answer) -> None:
    module = rows.modules.tiny_sort
    blocks = _ceil(rows.count, module.threads // rows.n)
    rows.launch(module, "rank_in_threads", blocks, rows.count, *answer.arguments())


def sort_in_blocks(rows: Rows, module: Module, answer: Answer) -> None:
    rows.launch(module, "sort_in_blocks", rows.count, *answer.arguments())


def sort_by_digit(rows: Rows, shift: int, answer: Answer) -> None:
    module = rows.modules.radix_sort
    parts, span = rows.split(max(1, 12 * rows.gpu.multiprocessors // rows.count), module.tile)
    table = rows.gpu.xp.empty((rows.count, parts + 1, _DIGITS), POSITION)
    _tabulate(rows, parts, span, (0, None, 0), shift, table)
    arguments = (parts, span, shift, table, *answer.arguments())
    rows.launch(module, "distribute", rows.count * parts, *arguments)


def scatter(gpu: Gpu, target: Array, indices: Array, source: Array | None) -> None:
    """Write `source`, or ones, at `indices` along the middle axis. All are C-contiguous."""
    module, count = OF_WIDTH[target.itemsize].scatter, indices.size
    arguments = (indices, source, count, indices.shape[1], *target.shape[1:], target)
    gpu.launch(module, "scatter", _ceil(count, module.threads), module.threads, *arguments)


def _tabulate(
    rows: Rows, parts: int, span: int, so_far: tuple[Any, ...], shift: int, table: Array
) -> None:
    """Count a digit in each part and scan the counts. `so_far` is k, the tables and how many."""
    module = rows.modules.radix_select
    rows.launch(module, "count_parts", rows.count * parts, parts, span, *so_far, shift, table)
    threads = 32 * min(32, _ceil(parts, 4))
    rows.gpu.launch(module, "scan_parts", rows.count * _DIGITS // 32, threads, table, parts)


def _ceil(length: int, step: int) -> int:
    return -(-length // step)
