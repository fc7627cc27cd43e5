"""Which elements of a failing row are at fault. A free choice among ties or NaNs is not."""

from typing import NamedTuple

import numpy as np

from ...reference_impl.dtypes import Array
from ...reference_impl.keys import order_keys
from ..contract import Terms
from ..judge.ranking import rank
from ..trials import Trial

_NONE = np.empty(0, np.int64)


class Blame(NamedTuple):
    places: Array
    """Where the output is wrong."""
    wrong: Array = _NONE
    """The elements of the input that were wrongly chosen or placed."""
    missed: Array = _NONE
    """Those that should have been chosen, and were not."""


def blame(trial: Trial, terms: Terms, got: dict[str, Array], due: dict[str, Array]) -> Blame:
    """`got` and `due` hold each output's part for the failing row."""
    case, _, (_, rule, row) = trial
    x = case.matrix()[row]
    for kind in ("mask", "gradient"):
        if kind in got:
            return _scattered(got[kind], due[kind], rule)
    picks = got["indices"].astype(np.int64) if "indices" in got else _sources(x, got["values"])
    owed = due["indices"] if "indices" in due else _sources(x, due["values"])
    valid = (picks >= 0) & (picks < len(x))
    if rule == "indices":
        first = np.zeros(len(picks), bool)
        first[np.unique(picks, return_index=True)[1]] = True
        bad = ~(valid & first)
    elif rule == "values":
        bad = order_keys(got["values"]) != order_keys(x[np.where(valid, picks, 0)])
        bad |= ~valid
    elif rule == "ties":
        bad = picks != owed if case.call.sorted else ~np.isin(picks, owed)
    else:
        ranking = rank(x[None], case.call.descending, terms.order)
        free = np.zeros(len(x), bool) if ranking.wild is None else ranking.wild[0]
        keys, picks = ranking.keys[0], np.where(valid, picks, 0)
        if rule == "selection" and terms.op.picks != "nth":
            return _outranked(keys, free, picks)
        bad = _misplaced(keys, free, picks, owed, trial)
    places = np.flatnonzero(bad)
    return Blame(places, picks[bad & valid], np.setdiff1d(owed[places], picks))


def _sources(x: Array, values: Array) -> Array:
    """For each value an index of its own at which `x` has it, or -1."""
    have, want = order_keys(x), order_keys(values)
    by_have, by_want = have.argsort(kind="stable"), want.argsort(kind="stable")
    have, want = have[by_have], want[by_want]
    at = have.searchsorted(want) + np.arange(len(want)) - want.searchsorted(want)
    found = at < have.searchsorted(want, "right")
    sources = np.full(len(want), -1)
    sources[by_want[found]] = by_have[at[found]]
    return sources


def _outranked(keys: Array, free: Array, picks: Array) -> Blame:
    """Pair the worst chosen with the best left out, for as long as swapping them is a gain."""
    left = ~free
    left[picks] = False
    places, rivals = np.flatnonzero(~free[picks]), np.flatnonzero(left)
    places = places[keys[picks[places]].argsort(kind="stable")[::-1]][: len(rivals)]
    rivals = rivals[keys[rivals].argsort(kind="stable")][: len(places)]
    beaten = keys[rivals] < keys[picks[places]]
    places = np.sort(places[beaten])
    return Blame(places, picks[places], rivals[beaten])


def _misplaced(keys: Array, free: Array, picks: Array, owed: Array, trial: Trial) -> Array:
    op, picked = trial.case.op, keys[picks]
    if op.picks == "pivot":
        kth, places = trial.case.call.k, np.arange(len(picks))
        pivot = keys[owed[kth]]
        astray = ((places <= kth) & (picked > pivot)) | ((places >= kth) & (picked < pivot))
        return astray & ~free[picks]
    if trial.verdict.rule != "order":
        return picked != keys[owed]
    numbers = np.flatnonzero(~free[picks])
    back = np.flatnonzero(picked[numbers][1:] < picked[numbers][:-1])
    bad = np.zeros(len(picks), bool)
    bad[numbers[back]] = bad[numbers[back + 1]] = True
    return bad if bad.any() else picks != owed


def _scattered(got: Array, due: Array, rule: str) -> Blame:
    with np.errstate(invalid="ignore"):
        got, due = got.astype(np.float64), due.astype(np.float64)
    differs = (got != 0) != (due != 0) if rule in ("selection", "mask") else got != due
    differs = differs if differs.any() else got != due
    missed = differs & (got == 0)
    return Blame(np.flatnonzero(differs), np.flatnonzero(differs & ~missed), np.flatnonzero(missed))
