"""Judging outputs that have the input's shape, by reading back the selection that made them."""

import numpy as np

from ...reference_impl.dtypes import Array, bits
from ...reference_impl.general import take
from .certificate import flaw_at
from .indices import judge_indices
from .question import Question, violation
from .ranking import magnitudes, rank
from .values import certified_best
from .verdict import Verdict


def _marked(marks: Array, count: int) -> Array:
    return (np.flatnonzero(marks) % marks.shape[1]).reshape(len(marks), count)


def judge_mask(question: Question, mask: Array) -> Verdict:
    marks = mask != 0
    wrong = (marks.sum(axis=1) != question.k) | (marks & (mask != 1)).any(axis=1)
    if flaw := flaw_at("mask", wrong):
        return violation(flaw)
    return judge_indices(question, _marked(marks, question.k), has_order=False)


def judge_gradient(question: Question, dx: Array, cotangent: Array) -> Verdict:
    """`dx` must be the cotangent scattered through some selection that the contract allows."""
    count, marks = cotangent.shape[1], magnitudes(dx) != 0
    if flaw := flaw_at("gradient", marks.sum(axis=1) != count):
        return violation(flaw)
    places = _marked(marks, count)
    slots = certified_best(bits(cotangent), count)
    due = slots.of(bits(cotangent))

    def read_back(places: Array) -> Verdict:
        landed = take(bits(dx), places)
        by_value = certified_best(landed, count)
        if flaw := flaw_at("gradient", by_value.of(landed) != due):
            return violation(flaw)
        indices = np.empty_like(places)
        indices.reshape(-1)[slots.flat] = by_value.of(places)
        return judge_indices(question, indices)

    if not np.count_nonzero(due[:, 1:] == due[:, :-1]):
        return read_back(places)
    # Equal cotangents stand side by side, so the elements that got them may be put in order.
    if question.ties == "higher-index-first":
        places = places[:, ::-1]
    ranking = rank(question.x, question.descending, question.order, question.keys)
    for keys in (ranking.keys, ranking.flushed):
        if keys is not None:
            verdict = read_back(certified_best(take(keys, places), count).of(places))
            if not verdict.fails:
                break
    return verdict
