"""Judging outputs that have the input's shape, by reading back the selection that made them."""

import numpy as np

from ...reference_impl.dtypes import Array
from ...reference_impl.general import take
from ...suites.cotangents import Cotangent
from .certificate import flaw_at, out_of_range
from .indices import judge_indices
from .question import Question, violation
from .ranking import magnitudes, rank
from .values import certified_best
from .verdict import PASS, Flaw, Verdict


def _marked(marks: Array, count: int, rule: str) -> Array | Flaw:
    """Where the `count` marks of each row are."""
    (rows, n), flat = marks.shape, np.flatnonzero(marks)
    if len(flat) == rows * count:
        places = flat.reshape(rows, count)
        places -= np.arange(rows)[:, None] * n
        if not out_of_range(places, n):
            return places
    return Flaw(rule, int((marks.sum(axis=1) != count).argmax()))


def judge_mask(question: Question, mask: Array) -> Verdict:
    marks = mask != 0
    places = flaw_at("mask", marks & (mask != 1)) or _marked(marks, question.k, "mask")
    if isinstance(places, Flaw):
        return violation(places)
    return judge_indices(question, places, has_order=False)


def judge_gradient(question: Question, dx: Array, code: Cotangent, rows: Array) -> Verdict:
    """`dx` must be the cotangent scattered through some selection that the contract allows."""
    places = _marked(magnitudes(dx) != 0, code.count, "gradient")
    if isinstance(places, Flaw):
        return violation(places)
    if code.count == 0:
        return PASS
    if code.slots < code.count:
        return _judge_shared_slots(question, dx, places, code, rows)
    slots = code.slots_of(take(dx, places), rows).view(np.int64)
    if flaw := flaw_at("gradient", slots >= code.count):
        return violation(flaw)
    slots += np.arange(len(rows))[:, None] * code.count
    indices = np.full(places.shape, -1)
    indices.reshape(-1)[slots] = places
    del slots, places
    flaw = flaw_at("gradient", indices < 0)
    return judge_indices(question, indices) if flaw is None else violation(flaw)


def _judge_shared_slots(
    question: Question, dx: Array, places: Array, code: Cotangent, rows: Array
) -> Verdict:
    """Equal cotangents stand side by side, so the elements that got them may be put in order."""
    if question.ties == "higher-index-first":
        places = places[:, ::-1]
    ranking = rank(question.x, question.descending, question.order, question.keys)
    for keys in (ranking.keys, ranking.flushed):
        if keys is not None:
            ranked = certified_best(take(keys, places), code.count).of(places)
            slots = code.slots_of(take(dx, ranked), rows)
            by_slot = certified_best(slots, code.count)
            if flaw := flaw_at("gradient", by_slot.of(slots) != code.due_slots()):
                return violation(flaw)
            verdict = judge_indices(question, by_slot.of(ranked))
            if not verdict.fails:
                break
    return verdict
