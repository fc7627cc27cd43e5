"""Small changes to a concrete case. The reducer and the search for a trigger share them."""

from collections.abc import Iterator
from math import prod
from random import Random

import numpy as np

from ...reference_impl.dtypes import Array, bits
from ...reference_impl.general import first_indices
from ...reference_impl.keys import order_keys
from ...reference_impl.ops import Shape
from ...suites.case import Case, from_rows, laid_out
from ...suites.distributions import key_space
from ...suites.layouts import CONTIGUOUS
from ...suites.patterns import PATTERN_TABLES, Pattern, fill
from .features import neighbours, whole_numbers

_FREE_GROWTH = 1 << 18


def with_call(case: Case, **changes: object) -> Case:
    return case._replace(call=case.call._replace(**changes))  # type: ignore[arg-type]


def with_rows(case: Case, rows: Array) -> Case:
    """The case with other values, given as a matrix of rows."""
    return laid_out(from_rows(rows, case.x.shape, case.dim), case.call, case.layout)


def refilled(case: Case, seed: int, pattern: Pattern | None = None) -> Case:
    """The case with new values in this pattern, or in one without special values."""
    if pattern is None:
        rng = Random(seed)
        pattern = Pattern(*(rng.choice(table) for table in PATTERN_TABLES))._replace(special="none")
    shape, call = (case.rows, case.length), case.call
    return with_rows(case, fill(pattern, case.x.dtype, shape, call.k, call.descending, seed))


def mirrored(rows: Array) -> Array:
    """Values in the opposite order: what was largest is now smallest."""
    if key_space(rows.dtype).is_float:
        return (bits(rows) ^ key_space(rows.dtype).zero).view(rows.dtype)
    return ~rows


def _clamped(case: Case, before: Case) -> Case:
    """Keep `k` valid on a changed axis, or invalid by as much as it was."""
    k, valid = case.call.k, case.op.k_range(case.length)
    if before.call.k > before.length:
        return with_call(case, k=case.length + k - before.length)
    return with_call(case, k=valid[-1]) if valid and k > valid[-1] else case


def take(case: Case, dim: int, index: Array) -> Case:
    """Keep, repeat or reorder the slices along one dimension."""
    return _clamped(laid_out(case.x.take(index, dim), case.call, case.layout), case)


def non_empty(case: Case) -> Iterator[Case]:
    """Likenesses of an empty case with elements in them."""
    for size in (1, 3):
        shape = [length or size for length in case.x.shape]
        filled = refilled(case._replace(x=np.zeros(shape, case.x.dtype)), size)
        surplus = case.length - case.call.k
        for k in (case.call.k, filled.length - surplus, 1) if case.op.takes_k else (0,):
            yield with_call(filled, k=k)


def spelt(dim: int, rank: int, like: int | None) -> int:
    return dim - rank if like is None or like < 0 else dim


def dropped(case: Case, dim: int) -> Case:
    """Without a dimension of size 1 that is not the ordered one."""
    x, own = case.x.reshape(case.x.shape[:dim] + case.x.shape[dim + 1 :]), case.dim
    axis = None if own is None else spelt(own - (own > dim), x.ndim, case.call.axis)
    return Case(x, case.call._replace(axis=axis), case.layout.without(dim))


def raised(case: Case) -> Case:
    """With a new leading dimension of size 1."""
    axis, (order, steps, pad, offset) = case.call.axis, case.layout
    layout = CONTIGUOUS._replace(
        order=(0, *(dim + 1 for dim in order)) if order else (),
        steps=(1, *steps) if steps else (),
        pad=pad,
        offset=offset,
    )
    axis = axis if axis is None or axis < 0 else axis + 1
    return Case(case.x[None], case.call._replace(axis=axis), layout)


def relaid(case: Case, kinds: tuple[str, ...]) -> Iterator[Case]:
    """The same values in layouts of these kinds: one for each dimension that could carry them."""
    shape = case.x.shape
    dims = sorted(range(len(shape)), key=lambda dim: (dim != case.dim, -shape[dim]))[:3]
    layouts = []
    for dim in dims or [0]:
        layout = CONTIGUOUS
        for kind in kinds:
            layout = layout.with_kind(kind, shape, dim, Random(dim + 1))
        layouts.append(layout)
    for layout in dict.fromkeys(layouts):
        if set(layout.kinds) == set(kinds):
            yield laid_out(case.x, case.call, layout)


def reframed(case: Case, rows: Array, before: Shape, after: Shape = ()) -> Iterator[Case]:
    """Other rows in another shape, with the same call and the same kinds of layout."""
    shape = (*before, rows.shape[1], *after)
    call = case.call._replace(axis=spelt(len(before), len(shape), case.call.axis))
    moved = _clamped(Case(from_rows(rows, shape, len(before)), call), case)
    return relaid(moved, case.layout.kinds)


def resized(case: Case, dim: int, size: int, focus: int = 0) -> Iterator[Case]:
    """Likenesses of the case with one dimension at `size`. `focus` is the row that matters."""
    now = case.x.shape[dim]
    if not _may_grow(case, dim, size):
        return
    if size == now:
        yield case
    elif now == 0:
        shape = (*case.x.shape[:dim], size, *case.x.shape[dim + 1 :])
        yield case._replace(x=np.ones(shape, case.x.dtype))
    elif dim != case.dim or case.x.size == 0:
        for index in _row_choices(case, dim, size, focus):
            yield take(case, dim, index)
    else:
        yield from _with_length(case, dim, size, focus)


def _may_grow(case: Case, dim: int, size: int) -> bool:
    grown = prod(case.x.shape[:dim]) * size * prod(case.x.shape[dim + 1 :])
    return grown <= max(_FREE_GROWTH, min(3 * case.x.size, case.x.size + 8 * _FREE_GROWTH))


def _row_choices(case: Case, dim: int, size: int, focus: int) -> Iterator[Array]:
    now = case.x.shape[dim]
    yield np.arange(size) % now
    yield np.arange(now - size, now) % now
    if size and case.dim is not None and case.x.size and case.rows > 1:
        others = [1 if d == case.dim else length for d, length in enumerate(case.x.shape)]
        at = int(np.unravel_index(min(focus, case.rows - 1), others)[dim])
        yield np.arange(at + 1 - size, at + 1) % now
        yield np.where(np.arange(size) == size - 1, at, 0)


def _with_length(case: Case, dim: int, size: int, focus: int) -> Iterator[Case]:
    n, k = case.length, case.call.k
    variants = []
    for variant in _other_lengths(case, dim, size, focus):
        variants.append(variant)
        yield variant
    if not case.op.takes_k or size == 0:
        return
    if size < n and k > 1:  # the elements around the cut, whatever came well before it
        start = max(0, min(k - max(1, size // 2), n - size))
        around = np.sort(_ranked(case, focus)[start : start + size])
        yield with_call(take(case, dim, around), k=k - start)
    if 8 * k > n:  # k may matter only beside n
        for other in dict.fromkeys((size - (n - k), -(-k * size // n))):
            if other != variants[0].call.k:
                yield from (with_call(variant, k=other) for variant in variants[::2])


def _ranked(case: Case, focus: int) -> Array:
    """The places in one row, the best first."""
    row = case.matrix()[min(focus, case.rows - 1)]
    return first_indices(order_keys(row[None], case.call.descending), len(row))[0]


def _other_lengths(case: Case, dim: int, size: int, focus: int) -> Iterator[Case]:
    n, places, half = case.length, np.arange(size), size // 2
    yield (head := take(case, dim, places % n))
    yield take(case, dim, (places + n - size) % n)
    yield take(case, dim, places * n // max(size, 1))
    ranked = _ranked(case, focus)
    if size < n:  # both ends of the row, its best elements, its best and its worst
        yield take(case, dim, np.where(places < half, places, places + n - size))
        yield take(case, dim, np.sort(ranked[:size]))
        yield take(case, dim, np.sort(np.concatenate([ranked[:half], ranked[n - size + half :]])))
    else:  # more of the loser behind, in front or in the middle; or more of what stands there
        for at, source in (
            (n, ranked[-1]),
            (0, ranked[-1]),
            (n // 2, ranked[-1]),
            (n // 2, n // 2),
        ):
            yield take(case, dim, np.insert(np.arange(n), at, np.full(size - n, source)))
    ramp = whole_numbers(places + 1, case.x.dtype)
    if ramp is not None and size:
        for row in (ramp, ramp[::-1], ramp[np.random.RandomState(size).permutation(size)]):
            yield with_rows(head, np.tile(row, (case.rows, 1)))
        if size < n and (close := neighbours(ramp[None], case.x.dtype)) is not None:
            close = close if case.call.descending else close[:, ::-1]
            yield with_rows(head, np.tile(close, (case.rows, 1)))


def without_losing_blocks(case: Case, focus: int) -> Iterator[Case]:
    """Only the aligned blocks that hold a winner, so that each keeps its lane."""
    dim, n = case.dim, case.length
    if dim is None or case.x.size == 0 or case.op.picks != "first":
        return
    winners = _ranked(case, focus)[: case.call.k]
    for shift in range(n.bit_length() - 1):
        kept = np.isin(np.arange(n) >> shift, winners >> shift)
        if not kept.all():
            yield take(case, dim, np.flatnonzero(kept))


def with_k(case: Case, k: int, focus: int = 0) -> Iterator[Case]:
    """Likenesses of the case with another `k`: as it stands, then with the cut moved along."""
    yield with_call(case, k=k)
    dim, n, now = case.dim, case.length, case.call.k
    if dim is not None and 0 < n < k and now <= n and _may_grow(case, dim, 2 * k):
        yield with_call(take(case, dim, np.arange(2 * k) % n), k=k)
    if dim is None or case.x.size == 0 or now < 1 or now > n:
        return
    ranked = _ranked(case, focus)
    if k < now:  # the surplus winners become losers, or go
        index = np.arange(n)
        index[ranked[: now - k]] = ranked[-1]
        yield with_call(take(case, dim, index), k=k)
        yield with_call(take(case, dim, np.sort(ranked[now - k :])), k=k)
        for size in (n - now + k, max(k, n * k // now)):
            yield with_call(take(case, dim, np.arange(size) * n // size), k=k)
    elif _may_grow(case, dim, n + k - now):  # the best element comes more often, or every one does
        extra = np.full(k - now, ranked[0])
        for at in (0, n):
            yield with_call(take(case, dim, np.insert(np.arange(n), at, extra)), k=k)
        for size in (-(-n * k // now), n * -(-k // now)):
            if _may_grow(case, dim, size):
                yield with_call(take(case, dim, np.arange(size) * n // size), k=k)
                yield with_call(take(case, dim, np.arange(size) % n), k=k)
