"""Checking a selection against a ranking, exactly and in linear time. Nothing here sorts."""

import numpy as np

from ...reference_impl.dtypes import Array
from .ranking import Ranking, top_key
from .verdict import Flaw


def first_row(bad: Array) -> int | None:
    """The first row of a matrix that holds a True."""
    if not np.count_nonzero(bad):
        return None
    return int(bad.argmax()) // (bad.size // len(bad))


def flaw_at(rule: str, bad: Array) -> Flaw | None:
    row = first_row(bad)
    return None if row is None else Flaw(rule, row)


def out_of_range(indices: Array, n: int) -> Flaw | None:
    return flaw_at("indices", indices.view(np.uint64) >= n)


class Selection:
    """For each row of length `n`, the int64 indices picked from it, all in range."""

    def __init__(self, indices: Array, n: int) -> None:
        rows = len(indices)
        self.indices = indices
        self.flat = indices if rows == 1 else indices + np.arange(rows)[:, None] * n
        self.chosen = np.zeros((rows, n), bool)
        self.chosen.reshape(-1)[self.flat] = True

    def of(self, matrix: Array) -> Array:
        return matrix.take(self.flat)

    def repeated(self) -> Flaw | None:
        if np.count_nonzero(self.chosen) == self.indices.size:
            return None
        return flaw_at("indices", self.chosen.sum(axis=1) != self.indices.shape[1])


def check_best(ranking: Ranking, picks: Selection, ordered: bool, ties: str) -> Flaw | None:
    """The picks are the best of each row, in order if `ordered`. A tie flaw is found last."""
    if picks.indices.size == 0:
        return None
    flaw = _check_best(ranking, picks, ordered, ties)
    if flaw is None or ranking.flushed is None or ties == "any":
        return flaw
    # If flushing every subnormal would excuse it but for the tie rule, that is the rule it breaks.
    return _check_best(ranking, picks, ordered, "any") or flaw._replace(rule="ties")


def _check_best(ranking: Ranking, picks: Selection, ordered: bool, ties: str) -> Flaw | None:
    keys = _settle(ranking, picks, ordered, ties)
    picked = picks.of(keys)
    cut = _check_cut(ranking, keys, picked, picks, ties)
    if not ordered or (cut is not None and cut.rule == "selection"):
        return cut
    backward, mistied = _steps(ranking, picked, picks, ties)
    if backward is not None and (flaw := flaw_at("order", backward)):
        return flaw
    return cut or (None if mistied is None else flaw_at("ties", mistied))


def _check_cut(
    ranking: Ranking, keys: Array, picked: Array, picks: Selection, ties: str
) -> Flaw | None:
    n = keys.shape[1]
    if picked.shape[1] == n:
        return None
    if ranking.wild is not None:
        picked = np.where(picks.of(ranking.wild), 0, picked)  # below every number's key
    worst = picked if picked.shape[1] == 1 else picked.max(axis=1, keepdims=True)
    rivals = (keys <= worst) > picks.chosen
    if not np.count_nonzero(rivals):
        return None
    if flaw := flaw_at("selection", rivals & (keys < worst)):
        return flaw
    if ties == "any":
        return None
    if ranking.loose is not None:
        rivals &= ~ranking.loose
    at_cut = picked == worst
    if ties == "lower-index-first":
        wronged = rivals.argmax(axis=1) < np.where(at_cut, picks.indices, -1).max(axis=1)
    else:
        last = n - 1 - rivals[:, ::-1].argmax(axis=1)
        wronged = last > np.where(at_cut, picks.indices, n).min(axis=1)
    return flaw_at("ties", wronged & rivals.any(axis=1))


def _steps(
    ranking: Ranking, picked: Array, picks: Selection, ties: str
) -> tuple[Array | None, Array | None]:
    """Which picks, after the first, step back in value; and which break the tie rule."""
    indices = picks.indices
    if ranking.wild is not None:  # each wildcard repeats the number before it, or comes first
        places = np.where(picks.of(ranking.wild), -1, np.arange(picked.shape[1]))
        np.maximum.accumulate(places, axis=1, out=places)
        picked = np.where(places < 0, 0, np.take_along_axis(picked, places, 1))
        indices = np.where(places < 0, -1, np.take_along_axis(indices, places, 1))
    before, after = picked[:, :-1], picked[:, 1:]
    if ties == "any":
        return after < before, None
    if not np.count_nonzero(after <= before):
        return None, None
    lower = ties == "lower-index-first"
    mistied = indices[:, 1:] < indices[:, :-1] if lower else indices[:, 1:] > indices[:, :-1]
    mistied &= after == before
    if ranking.loose is not None:
        mistied &= ~picks.of(ranking.loose)[:, 1:]
    return after < before, mistied


def _settle(ranking: Ranking, picks: Selection, ordered: bool, ties: str) -> Array:
    """Decide for each subnormal whether it counts as zero, in the way kindest to these picks."""
    keys, flushed = ranking.keys, ranking.flushed
    if flushed is None:
        return keys
    if ties == "any":
        return flushed
    early, late = np.minimum(keys, flushed), np.maximum(keys, flushed)
    picked = picks.of(early)
    # Each takes its earlier key until the order would break: on one side of zero, then the other.
    for side in (keys < flushed, keys > flushed) if ordered else ():
        backward, mistied = _steps(ranking, picked, picks, ties)
        if backward is not None and mistied is not None:
            moved = np.logical_or.accumulate(backward | mistied, axis=1) & picks.of(side)[:, 1:]
            np.copyto(picked[:, 1:], picks.of(late)[:, 1:], where=moved)
    late.reshape(-1)[picks.flat] = picked
    return late


def check_nth(ranking: Ranking, picks: Selection, k: int, ties: str) -> Flaw | None:
    """Each pick can stand at rank `k`, counted from 1."""
    keys, flushed = ranking.keys, ranking.flushed
    early = keys if flushed is None else np.minimum(keys, flushed)
    late = keys if flushed is None else np.maximum(keys, flushed)
    others = ~picks.chosen
    for rule in ("selection", "ties")[: 1 + (ties != "any")]:
        # Among equals: which must come before the pick, and which may.
        must: Array | np.bool_ = np.False_
        may: Array | np.bool_ = np.True_
        if rule == "ties":
            must = may = (np.arange(keys.shape[1]) < picks.indices) == (ties == "lower-index-first")
            if ranking.loose is not None:
                must, may = must & ~ranking.loose, may | ranking.loose
        possible = np.zeros(len(keys), bool)
        for own in (early,) if flushed is None else (early, late):
            key = picks.of(own)
            surely = others & ((late < key) | ((late == key) & must))
            maybe = others & ((early < key) | ((early == key) & may))
            if ranking.wild is not None:
                maybe |= ranking.wild
            possible |= (surely.sum(axis=1) < k) & (maybe.sum(axis=1) >= k - 1)
        if ranking.wild is not None:
            possible |= picks.of(ranking.wild)[:, 0]
        if flaw := flaw_at(rule, ~possible):
            return flaw
    return None


def check_split(ranking: Ranking, kth: int) -> Flaw | None:
    """In rows as they were returned, nothing up to `kth` ranks after anything from `kth` on."""
    keys = ranking.keys if ranking.flushed is None else ranking.flushed
    front = keys[:, : kth + 1]
    if ranking.wild is not None:
        front = np.where(ranking.wild[:, : kth + 1], 0, front)
    return flaw_at("order", front.max(axis=1) > keys[:, kth:].min(axis=1, initial=top_key(keys)))
