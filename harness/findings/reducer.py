"""Making a failing case small and plain. It works on concrete arrays, whatever made them."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from math import prod

import numpy as np

from ...reference_impl.dtypes import bits
from ...suites.case import Case
from ...suites.sizes import SizeSet
from ..judge.values import holds_all
from ..trials import Trial
from . import edits
from .conditions import INCIDENTAL
from .facets import facet, facet_names
from .features import FEATURES, has, of_one_sign, plain, renumberings, stand_ins, without
from .prober import OutOfTime, Prober

_ROUNDS = 6
_FRESH_TRIES = 48
_FRESH_ELEMENTS = 1 << 20
_ONE_BY_ONE = 24
_CUT_INTO = 16


def _ladder(allowed: SizeSet, below: int) -> list[int]:
    """Sizes to try, from the least: all the small ones, then each side of the powers of two."""
    rungs = [*range(10), 12]
    rungs += [(1 << e) + step for e in range(4, below.bit_length()) for step in (0, 1)]
    members = {allowed.at_least(rung) for rung in rungs}
    return sorted(size for size in members if size is not None and size < below)


def _is_part(part: Case, whole: Case) -> bool:
    framing = {"k": 0, "axis": 0}
    same_call = part.call._replace(**framing) == whole.call._replace(**framing)  # type: ignore[arg-type]
    return same_call and part.dtype == whole.dtype and holds_all(bits(whole.x), bits(part.x))


class Reducer:
    def __init__(self, prober: Prober, trial: Trial, only_parts: bool = False) -> None:
        """With `only_parts`, the result is the same call on some of the same elements."""
        self.prober, self.trial, self.only_parts = prober, trial, only_parts
        self.stages = [trial.case]
        """Failing cases from along the way, which are larger than the result."""

    @property
    def case(self) -> Case:
        return self.trial.case

    def reduce(self) -> bool:
        """Reduce as far as time allows. Returns whether it got to the end."""
        with contextlib.suppress(OutOfTime):
            if self.case.x.size == 0:
                self._accept(edits.non_empty(self.case))
            self._plainer_call(("layout",))
            for _ in range(_ROUNDS):
                before = self.case
                self._fewer_rows()
                self._plainer_call(facet_names(self.prober.domain))
                self.stages.append(self.case)
                self._shorter()
                self._smaller_k()
                self._plainer_values()
                if self._size(self.case) == self._size(before) and not self._start_afresh():
                    break
            return True
        return False

    @staticmethod
    def _size(case: Case) -> tuple[object, ...]:
        return case.x.shape, case.call, case.layout, case.dtype

    def _accept(self, cases: Iterable[Case]) -> bool:
        if self.case.x.size:  # an empty input says little about which sizes matter
            cases = (case for case in cases if case.x.size)
        if self.only_parts:
            cases = (case for case in cases if _is_part(case, self.case))
        found = self.prober.find(cases, anew=True)
        if isinstance(found, Trial):
            self.trial = found
        return isinstance(found, Trial)

    def _least(
        self, now: int, allowed: SizeSet, at: Callable[[Case, int, int], Iterator[Case]]
    ) -> None:
        """Find the least size that fails. Going up from 0 makes most calls small, and passing."""
        base, focus = self.case, self.trial.verdict.row
        passing, failing = -1, now
        for size in _ladder(allowed, now):
            if self._accept(at(base, size, focus)):
                failing = size
                break
            passing = size
        while (most := allowed.at_most(failing - 1)) is not None and most > passing:
            size = allowed.at_least(min(most, (passing + failing + 1) // 2)) or most
            if self._accept(
                chain(at(self.case, size, self.trial.verdict.row), at(base, size, focus))
            ):
                failing = size
            else:
                passing = size

    def _plainer_call(self, names: Iterable[str]) -> None:
        for name in names:
            read, values, change = facet(name)
            own = read(self.case)
            for value in list(values(self.prober.domain))[: 2 if name == "dtype" else None]:
                if (value,) == own:
                    break
                if name == "layout" and value not in ("contiguous", *own):
                    continue
                size = self.case.x.size
                if self._accept(c for c in change(self.case, value) if c.x.size <= size):
                    break

    def _fewer_rows(self) -> None:
        case = self.case
        if case.rows > 1 and case.x.size:
            rows = case.matrix()
            row = rows[self.trial.verdict.row][None]
            frames = [
                (row, ()),
                (row, (1,)),
                (rows.reshape(1, -1), ()),
                (rows.reshape(1, -1), (1,)),
            ]
            if not self._accept(c for r, b in frames for c in edits.reframed(case, r, b)):
                self._merge_dimensions()
        for dim in sorted(range(self.case.x.ndim), key=lambda dim: -self.case.x.shape[dim]):
            if dim != self.case.dim and self.case.x.shape[dim] > 1:
                only = self.case.rows == self.case.x.shape[dim]
                self._shrink(dim, self.prober.domain.rows if only else SizeSet())
        for dim in reversed(range(self.case.x.ndim)):
            if dim != self.case.dim and self.case.x.shape[dim] == 1 and self.case.x.ndim > 1:
                self._accept([edits.dropped(self.case, dim)])

    def _merge_dimensions(self) -> None:
        case, dim = self.case, self.case.dim
        if dim is not None and case.x.ndim > 2:
            rows, count = case.matrix(), (case.rows,)
            frames = [(count, ()), ((), count)]
            if case.x.ndim > 3:
                frames.append(((prod(case.x.shape[:dim]),), (prod(case.x.shape[dim + 1 :]),)))
            self._accept(c for frame in frames for c in edits.reframed(case, rows, *frame))

    def _shrink(self, dim: int, allowed: SizeSet) -> None:
        self._least(
            self.case.x.shape[dim],
            allowed,
            lambda case, size, focus: edits.resized(case, dim, size, focus),
        )
        # Cutting pieces out finds what keeping the ends or the best cannot.
        pieces = 2
        while (size := self.case.x.shape[dim]) > 1 and pieces < 2 * min(size, _CUT_INTO):
            case, parts = self.case, np.array_split(np.arange(size), min(pieces, size))
            cuts = (edits.take(case, dim, np.delete(np.arange(size), part)) for part in parts)
            pieces = max(2, pieces // 2) if self._accept(cuts) else 2 * pieces

    def _shorter(self) -> None:
        if self.case.dim is not None:
            self._accept(edits.without_losing_blocks(self.case, self.trial.verdict.row))
            self._shrink(self.case.dim, self.prober.domain.lengths)

    def _smaller_k(self) -> None:
        if self.case.op.takes_k and self.case.call.k > 0:
            self._least(self.case.call.k, self.prober.domain.k, edits.with_k)

    def _start_afresh(self) -> bool:
        """Try new values just below the present length and k, in case these ones held them up."""
        case, domain = self.case, self.prober.domain
        if self.only_parts or case.dim is None or case.x.size == 0 or self.prober.tries > 1:
            return False
        lower = []
        if case.length > INCIDENTAL and (size := domain.lengths.at_most(case.length - 1)):
            lower.append(edits.take(case, case.dim, np.arange(size)))
        if case.call.k > INCIDENTAL and (k := domain.k.at_most(case.call.k - 1)):
            lower.append(edits.with_call(case, k=k))
        tries = min(_FRESH_TRIES, _FRESH_ELEMENTS // case.x.size)
        return self._accept(edits.refilled(each, seed) for seed in range(tries) for each in lower)

    def _with(self, *matrices: np.ndarray | None) -> bool:
        case = self.case
        changed = (edits.with_rows(case, rows) for rows in matrices if rows is not None)
        return self._accept(c for c in changed if c.x.tobytes() != case.x.tobytes())

    def _plainer_values(self) -> None:
        if self.case.x.size == 0 or self.only_parts:
            return
        rows = self.case.matrix()
        if self._with(*renumberings(rows, ())):
            return
        for special in ("nan", "infinity", "extreme", "subnormal"):
            for change in (stand_ins, of_one_sign):
                if has(self.case.matrix(), special):
                    self._with(*change(self.case.matrix(), special))
        rows = self.case.matrix()
        keep = [name for name in FEATURES if name == "tie" or has(rows, name)]
        self._with(plain(rows, keep))
        for name in list(keep):
            rows, fewer = self.case.matrix(), [other for other in keep if other != name]
            if not has(rows, name) or self._with(*renumberings(rows, fewer), without(rows, name)):
                keep = fewer
        if self.case.x.size <= _ONE_BY_ONE:
            self._plainer_elements()

    def _plainer_elements(self) -> None:
        """Where some values must stay as they are, give the others small whole numbers."""
        ones = plain(self.case.matrix(), ())
        if ones is None:
            return
        for place in np.ndindex(ones.shape):
            rows = self.case.matrix().copy()
            if rows[place] not in ones:
                rows[place] = ones[place]
                self._with(rows)
