"""NumPy's vectorised sort of integers, shared among threads when a row is long."""

from ..dtypes import Array
from .threads import pieces, spread


def sort_in_place(rows: Array) -> None:
    parts = pieces(rows.shape[1], rows.itemsize)
    if len(parts) == 1:
        rows.sort(axis=1)
        return
    # Partition at the boundaries between threads, middle first. Then the parts are independent.
    level = [parts]
    while level:
        spread(lambda group: _split(rows, group), level)
        halves = (half for group in level for half in _halves(group))
        level = [half for half in halves if len(half) > 1]
    spread(lambda part: rows[:, part].sort(axis=1), parts)


def _halves(group: list[slice]) -> tuple[list[slice], list[slice]]:
    return group[: len(group) // 2], group[len(group) // 2 :]


def _split(rows: Array, group: list[slice]) -> None:
    start, middle = group[0].start, _halves(group)[1][0].start
    rows[:, start : group[-1].stop].partition(middle - start, axis=1)
