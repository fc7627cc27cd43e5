"""The choices in a case that are not sizes: how to read each one, and how to change it."""

from collections.abc import Callable, Collection, Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ...reference_impl.dtypes import DTYPES, INFINITY_BITS
from ...suites.case import Case
from ...suites.cotangents import PLAIN_UP_TO
from ...suites.domain import MAX_RANK, Domain
from . import edits
from .features import FEATURES, neighbours, plain, rescaled

_PLAIN_DTYPES = ("float32", "float64", "int32", "int64")


class Facet(NamedTuple):
    read: Callable[[Case], tuple[Any, ...]]
    """The values that a case has. Only a layout may have several."""
    values: Callable[[Domain], Collection[Any]]
    """Those worth trying, the plainest first."""
    change: Callable[[Case, Any], Iterator[Case]]
    """Likenesses of a case with another value. None at all where that makes no sense."""


def _retyped(case: Case, name: str) -> Iterator[Case]:
    dtype, rows = DTYPES[name], case.matrix()
    if rows.size == 0:
        yield edits.with_rows(case, rows.astype(dtype))
        return
    alike = plain(rows, FEATURES, dtype)
    if alike is None:
        return
    yield edits.with_rows(case, alike)
    own = plain(rows, FEATURES)
    if own is None or own.tobytes() != rows.tobytes():  # the very values may matter
        with np.errstate(all="ignore"):
            cast = rows.astype(dtype)
        both_integers = dtype.kind in "iu" and rows.dtype.kind in "iu"
        if both_integers or (dtype in INFINITY_BITS and rows.dtype in INFINITY_BITS):
            yield edits.with_rows(case, cast)
        if both_integers:
            yield edits.with_rows(case, rescaled(rows, dtype))
        if (close := neighbours(rows, dtype)) is not None:
            yield edits.with_rows(case, close)


def _turned(case: Case, descending: bool) -> Iterator[Case]:
    turned = edits.with_call(case, descending=descending)
    yield edits.with_rows(turned, edits.mirrored(case.matrix()))
    yield turned
    if case.x.size and case.dim is not None:
        yield edits.with_rows(turned, case.matrix()[:, ::-1])


def _relaid(case: Case, kind: str) -> Iterator[Case]:
    yield from edits.relaid(case, (kind,))
    if kind not in ("contiguous", "offset") and case.rows == 1 and case.dim is not None:
        # Most layouts need a second row to mean anything.
        plain_case = Case(case.x, case.call)
        for doubled in edits.reframed(plain_case, np.tile(case.matrix(), (2, 1)), (2,)):
            yield from edits.relaid(doubled, (kind,))


def _place(case: Case) -> tuple[str]:
    dim, shape = case.dim, case.x.shape
    if dim is None:
        return ("flat" if case.call.axis is None else "last",)
    if dim == len(shape) - 1:
        return ("last",)
    return ("first" if prod(shape[:dim]) == 1 else "middle",)


def _moved(case: Case, place: str) -> Iterator[Case]:
    rows = case.matrix()
    count, twice = len(rows), np.tile(rows, (2, 1))
    ones = (1,) * max(0, case.x.ndim - 2)
    if place == "flat":
        if count == 1:
            yield edits.with_call(case, axis=None)
    elif place == "last":
        yield from edits.reframed(case, rows, () if count == 1 else (count,))
        yield from edits.reframed(case, rows, (*ones, count))
    elif place == "first":
        yield from edits.reframed(case, rows, (), (*ones, count))
        yield from edits.reframed(case, twice, (), (*ones, 2 * count))
    else:
        yield from edits.reframed(case, twice, (2,), (*ones[1:], count))
        yield from edits.reframed(case, twice, (max(count, 2),), (*ones[1:], min(count, 2)))
        yield from edits.reframed(case, np.tile(twice, (2, 1)), (2,), (*ones[1:], 2 * count))


def _respelt(case: Case, negative: bool) -> Iterator[Case]:
    if case.dim is not None:
        yield edits.with_call(case, axis=case.dim - negative * case.x.ndim)


def _reranked(case: Case, rank: int) -> Iterator[Case]:
    if case.x.ndim == 0:
        case = Case(case.x.reshape(1), case.call)
    while case.x.ndim < rank:
        case = edits.raised(case)
    while case.x.ndim > rank:
        spare = [d for d, size in enumerate(case.x.shape) if size == 1 and d != case.dim]
        if not spare:
            return
        case = edits.dropped(case, spare[0])
    if case.x.ndim == rank:
        yield case


def _cotangent(case: Case, is_plain: bool) -> Iterator[Case]:
    if case.op.is_gradient and prod(case.picked_shape) <= PLAIN_UP_TO:
        yield edits.with_call(case, plain_cotangent=is_plain)


def _flag(name: str) -> Facet:
    return Facet(
        lambda case: (getattr(case.call, name),),
        lambda domain: getattr(domain, name),
        lambda case, value: iter([edits.with_call(case, **{name: value})]),
    )


def _option(name: str) -> Facet:
    def change(case: Case, value: Any) -> Iterator[Case]:
        yield edits.with_call(
            case, options=tuple((dict(case.call.options) | {name: value}).items())
        )

    return Facet(
        lambda case: (dict(case.call.options)[name],),
        lambda domain: dict(domain.options)[name],
        change,
    )


_FACETS = {
    "layout": Facet(lambda case: case.layout.kinds, lambda domain: domain.layouts, _relaid),
    "axis": Facet(_place, lambda domain: ("last", "first", "middle", "flat"), _moved),
    "negative-axis": Facet(
        lambda case: ((case.call.axis or 0) < 0,), lambda domain: (True, False), _respelt
    ),
    "rank": Facet(lambda case: (case.x.ndim,), lambda domain: range(1, MAX_RANK + 1), _reranked),
    "dtype": Facet(
        lambda case: (case.dtype,),
        lambda domain: sorted(domain.dtypes, key=lambda name: (*_PLAIN_DTYPES, name).index(name)),
        _retyped,
    ),
    "descending": Facet(
        lambda case: (case.call.descending,), lambda domain: domain.descending[::-1], _turned
    ),
    "sorted": _flag("sorted"),
    "stable": _flag("stable"),
    "plain-cotangent": Facet(
        lambda case: (case.call.plain_cotangent,), lambda domain: (True, False), _cotangent
    ),
}


def facet(name: str) -> Facet:
    """A facet by name. An option's name is written with `=` after it."""
    return _FACETS.get(name) or _option(name.removesuffix("="))


def facet_names(domain: Domain) -> list[str]:
    return [*_FACETS, *(f"{name}=" for name, _ in domain.options)]
