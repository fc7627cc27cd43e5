"""Judging an answer that holds values alone.

With no indices to certify, it is compared with an expected answer. That comes from the reference,
which stands on NumPy, which is also a target: so the reference's indices are certified first.
"""

import numpy as np

from ...reference_impl.dtypes import INFINITY_BITS, Array, bits
from ...reference_impl.general import first_indices
from ...reference_impl.keys import order_keys
from ..errors import TiebreakError
from .certificate import Selection, check_best, check_split, first_row, flaw_at, out_of_range
from .question import Question, violation
from .ranking import FREE_NANS, Ranking, flush, magnitudes, nans_of, negative, rank, subnormals_of
from .verdict import PASS, Flaw, Verdict


def certified_best(keys: Array, count: int) -> Selection:
    """The `count` least keys of each row, in stable order."""
    indices, n = first_indices(keys, count), keys.shape[1]
    if not out_of_range(indices, n):
        picks = Selection(indices, n)
        if not (picks.repeated() or check_best(Ranking(keys), picks, True, "any")):
            return picks
    raise TiebreakError(
        f"the reference missorted {keys.dtype} keys of shape {keys.shape}, so NumPy "
        f"{np.__version__} cannot be trusted on this machine. Install another release of it."
    )


def judge_values(question: Question, values: Array) -> Verdict:
    reference = certified_best(question.keys, values.shape[1]).of(question.x)
    row = first_row(bits(values) != bits(reference))
    ranking = rank(question.x, question.descending, question.order, question.keys)
    alike = ranking.keys is question.keys and ranking.flushed is None
    if row is None and (alike or (ranking.wild is not None and question.order.zeros == "equal")):
        return PASS
    if flaw := _check(question, ranking, values, reference if alike else None):
        if freer := question.with_free_nans():
            ranking = rank(freer.x, freer.descending, freer.order)
            flaw = _check(freer, ranking, values, None) or Flaw("nan", flaw.row)
        return violation(flaw)
    if row is None:
        return PASS
    if np.array_equal(order_keys(values[row]), order_keys(reference[row])):
        return Verdict("divergence", "bits", row)
    return question.divergence(Flaw("order", row))


def _check(question: Question, ranking: Ranking, values: Array, due: Array | None) -> Flaw | None:
    """Compare by value alone: the sign of a zero and the bits of a NaN may change."""
    x, order, descending = question.x, question.order, question.descending
    got = values
    if order.subnormals == "flushed":
        if flaw := _foreign_subnormals(x, values):
            return flaw
        x, got = flush(x), flush(values)
    if due is None:
        keys = ranking.keys if ranking.flushed is None else ranking.flushed
        due = certified_best(keys, values.shape[1]).of(x)
    # In these keys every NaN is last, whatever the contract says of it.
    plain = order._replace(nan="unspecified", zeros="equal", subnormals="kept")
    have, want = rank(got, descending, plain), rank(due, descending, plain).keys
    in_order = question.ordered and question.picks != "pivot"

    if order.nan in FREE_NANS and have.wild is not None:
        # Each NaN returned takes the place of one of the worst numbers that were due.
        taken = have.wild.sum(axis=1)
        there = 0 if ranking.wild is None else ranking.wild.sum(axis=1)
        if flaw := flaw_at("values", taken > there):
            return flaw
        displaced = np.arange(want.shape[1]) >= (want.shape[1] - taken)[:, None]
        want = np.where(displaced, have.keys.max(), want)
        found = certified_best(have.wild.view(np.uint8), want.shape[1]).of(have.keys)
    else:
        found = have.keys
    if not in_order:
        found = _sorted(found)
        if order.nan not in FREE_NANS:
            want = _sorted(want)
    if (row := first_row(found != want)) is not None:
        source = rank(x[row : row + 1], descending, plain).keys[0]
        return Flaw(_broken_rule(source, found[row], want[row]), row)
    if question.picks == "pivot":
        return check_split(have, question.k) or _misplaced_nans(question, got, due)
    return _misordered_zeros(question, got, due) if in_order else None


def _sorted(keys: Array) -> Array:
    return certified_best(keys, keys.shape[1]).of(keys)


def holds_all(source: Array, found: Array) -> bool:
    """Whether `source` holds each key of `found`, at least as often."""
    keys, counts = np.unique(found, return_counts=True)
    source = np.sort(source, axis=None)
    there = source.searchsorted(keys, "right") - source.searchsorted(keys, "left")
    return bool((there >= counts).all())


def _broken_rule(source: Array, found: Array, want: Array) -> str:
    if not holds_all(source, found):
        return "values"
    return "order" if holds_all(want, found) else "selection"


def _foreign_subnormals(x: Array, values: Array) -> Flaw | None:
    """A subnormal may come back as zero, but never as another subnormal."""
    tiny = subnormals_of(values)
    if tiny is None:
        return None
    rows = len(x)
    serial = np.arange(rows)[:, None]
    # Numbering the values makes one key of row and value, so all rows are checked at once.
    _, codes = np.unique(np.concatenate([bits(x), bits(values)], axis=1), return_inverse=True)
    codes = codes.reshape(rows, -1) * rows + serial
    source, found = codes[:, : x.shape[1]], codes[:, x.shape[1] :]
    if holds_all(source.ravel(), found[tiny]):
        return None
    return Flaw(
        "values", next(r for r in range(rows) if not holds_all(source[r], found[r][tiny[r]]))
    )


def _misplaced_nans(question: Question, got: Array, due: Array) -> Flaw | None:
    """A partition has as many NaNs as are due before its pivot, and at it."""
    have, want, kth = nans_of(got), nans_of(due), question.k
    if question.order.nan in FREE_NANS or have is None or want is None:
        return None
    before = have[:, :kth].sum(axis=1) != want[:, :kth].sum(axis=1)
    return flaw_at("nan", before | (have[:, kth] != want[:, kth]))


def _misordered_zeros(question: Question, got: Array, due: Array) -> Flaw | None:
    """Where zeros are ordered: the very zeros that were due, but not in that order."""
    if question.order.zeros != "ordered" or got.dtype not in INFINITY_BITS:
        return None
    zero = magnitudes(got) == 0
    minus, plus = zero & negative(got), zero & ~negative(got)
    first, second = (plus, minus) if question.descending else (minus, plus)
    swapped = (np.logical_or.accumulate(second, axis=1) & first).any(axis=1)
    same = minus.sum(axis=1) == ((magnitudes(due) == 0) & negative(due)).sum(axis=1)
    return flaw_at("order", swapped & same)
