"""For each topic: the rows that bring it out, how an answer is read, and what is promised.

The rows come from a generator whose stream NumPy has frozen, so they are the same in every run.
"""

from collections.abc import Callable
from typing import NamedTuple

import ml_dtypes
import numpy as np
from numpy.random import RandomState

from ...reference_impl.dtypes import Array
from ...suites.case import Case
from ..contract import Terms
from .answer import Answer

_ROWS = 4
_LOWER, _HIGHER, _LOOSE = "lower index first", "higher index first", "no fixed order"
_ABOVE, _BELOW, _BY_SIGN = "above +inf", "below -inf", "by its sign"
_ORDERED, _EQUAL = "-0 below +0", "equal"
_BY_INDEX = "in index order"
_BEYOND = 1e9


class Topic(NamedTuple):
    row: Callable[[Case, int, RandomState], Array]
    readings: dict[str, Callable[[Answer], bool]]
    """The first that holds for every row is what was seen."""
    otherwise: str
    promise: Callable[[Case, Terms], str]

    def rows(self, blank: Case) -> list[Array]:
        random = RandomState(blank.length)
        return [self.row(blank, number, random) for number in range(_ROWS)]

    def read(self, answers: list[Answer]) -> tuple[str, int]:
        """What was seen, and which answer shows it: the one that rules out most other readings."""
        ruled_out = np.zeros(len(answers), int)
        for words, holds in self.readings.items():
            against = np.array([not holds(answer) for answer in answers])
            if not against.any():
                return words, int(ruled_out.argmax())
            ruled_out += against
        return self.otherwise, int(ruled_out.argmax())


def _spread(blank: Case, number: int, random: RandomState) -> Array:
    """Distinct values. A narrow dtype has too few, so there the ties are kept from both ends."""
    n = blank.length
    ranks = random.permutation(n) + 1.0
    if blank.x.itemsize >= 4 or n <= 120:
        return ranks
    return np.interp(ranks, [0, 40, n - 40, n], [0, 40, 80, 120]).round()


def _tied(blank: Case, number: int, random: RandomState) -> Array:
    return random.permutation(blank.length) % (1, 2, 2, 3)[number] + 1.0


def _with_nans(blank: Case, number: int, random: RandomState) -> Array:
    row, n = _spread(blank, number, random), blank.length
    places = ([n // 4, n // 2], [0], [n - 1], [n // 2])[number]
    row[places] = ([np.nan, -np.nan], np.nan, -np.nan, np.nan)[number]
    return row


def _zeros(blank: Case, number: int, random: RandomState) -> Array:
    signs = np.arange(blank.length) + number if number < 2 else random.permutation(blank.length)
    return np.where(signs % 2, 0.0, -0.0)


def _subnormals(blank: Case, number: int, random: RandomState) -> Array:
    return _spread(blank, number, random) * float(ml_dtypes.finfo(blank.x.dtype).smallest_subnormal)


def _nans_as(positive: float, negative: float) -> Callable[[Answer], bool]:
    def holds(answer: Answer) -> bool:
        x = answer.x
        return answer.ranks_by(
            np.where(np.isnan(x), np.where(np.signbit(x), negative, positive), x)
        )

    return holds


def _numbers_in_order(answer: Answer) -> bool:
    x, got, call = answer.x, answer.values, answer.case.call
    way = -1 if call.descending else 1
    got, due = got[~np.isnan(got)], np.sort(x[~np.isnan(x)])[::way]
    return np.array_equal(got if call.sorted else np.sort(got)[::way], due[: len(got)])


def _signs_in_order(answer: Answer) -> bool:
    negative = np.signbit(answer.x)
    due, got = negative[answer.picks(-1.0 * negative)], np.signbit(answer.values)
    return np.array_equal(got, due) if answer.case.call.sorted else got.sum() == due.sum()


def _signs_kept(answer: Answer) -> bool:
    returned = np.signbit(answer.outputs.get("values", answer.values).astype(np.float64))
    if "indices" in answer.outputs:
        return np.array_equal(returned, np.signbit(answer.values))
    return len(returned) < len(answer.x) or returned.sum() == np.signbit(answer.x).sum()


def _not_flushed(answer: Answer) -> bool:
    return bool(answer.outputs.get("values", answer.values).astype(np.float64).all())


def _shared(answer: Answer) -> bool:
    case = answer.case
    touched = np.count_nonzero(answer.outputs["gradient"].astype(np.float64))
    return int(touched) > case.op.count(case.length, case.call.k)


def _promised_ties(case: Case, terms: Terms) -> str:
    return {"lower-index-first": _LOWER, "higher-index-first": _HIGHER}.get(terms.ties_of(case), "")


def _promised_nan(case: Case, terms: Terms) -> str:
    last = _BELOW if case.call.descending else _ABOVE
    return {"largest": _ABOVE, "last": last, "by-sign": _BY_SIGN}.get(terms.order.nan, "")


_TIE_READINGS: dict[str, Callable[[Answer], bool]] = {
    _LOWER: lambda answer: answer.breaks_ties(True),
    _HIGHER: lambda answer: answer.breaks_ties(False),
}

TOPICS = {
    "ties": Topic(_tied, _TIE_READINGS, _LOOSE, _promised_ties),
    "nan": Topic(
        _with_nans,
        {
            _ABOVE: _nans_as(_BEYOND, _BEYOND),
            _BELOW: _nans_as(-_BEYOND, -_BEYOND),
            _BY_SIGN: _nans_as(_BEYOND, -_BEYOND),
            "no fixed place": _numbers_in_order,
        },
        "upsets the numbers",
        _promised_nan,
    ),
    "zeros": Topic(
        _zeros,
        {_ORDERED: _signs_in_order, _EQUAL: _signs_kept},
        "signs change",
        lambda _, terms: _ORDERED if terms.order.zeros == "ordered" else "",
    ),
    "subnormals": Topic(
        _subnormals,
        {
            "kept": lambda answer: answer.ranks_by(answer.x) and _not_flushed(answer),
            "compared as zero": lambda a: a.ranks_by(0 * a.x) and _not_flushed(a),
            "misranked": _not_flushed,
        },
        "flushed to zero",
        lambda _, terms: "may be flushed" if terms.order.subnormals == "flushed" else "",
    ),
    "unsorted": Topic(
        _spread,
        {
            "sorted anyway": lambda a: np.array_equal(a.values, a.x[a.picks(a.x)]),
            _BY_INDEX: lambda a: "indices" in a.outputs and bool((np.diff(a.indices) > 0).all()),
        },
        _LOOSE,
        lambda _, terms: _BY_INDEX if terms.unsorted == "by-index" else "",
    ),
    "gradient": Topic(
        _tied, {**_TIE_READINGS, "shared among ties": _shared}, _LOOSE, _promised_ties
    ),
}
