"""Judging an answer that says which elements it picked."""

import numpy as np

from ...reference_impl.dtypes import Array, bits
from ...reference_impl.keys import order_keys
from .certificate import Selection, check_best, check_nth, check_split, first_row, flaw_at
from .question import Question, violation
from .ranking import Ranking, flush, rank
from .verdict import PASS, Flaw, Verdict


def judge_indices(
    question: Question, indices: Array, values: Array | None = None, has_order: bool = True
) -> Verdict:
    """Judge in-range indices, and the values beside them. A mask's indices have no order."""
    picks = Selection(indices, question.x.shape[1])
    if flaw := picks.repeated():
        return violation(flaw)
    verdict = PASS if values is None else _judge_values(question, picks.of(question.x), values)
    if verdict.fails:
        return verdict

    reference = Ranking(question.keys)
    if question.picks == "nth":
        unlike = check_nth(reference, picks, question.k, "lower-index-first")
    else:
        unlike = check_best(reference, picks, has_order, "lower-index-first")
    ranking = rank(question.x, question.descending, question.order, question.keys)
    # Most answers are settled by that one pass: the contract is the reference's, or looser.
    settled = ranking.keys is question.keys and (
        question.ties != "higher-index-first"
        if unlike is None
        else (unlike.rule, question.ties) == ("ties", "any")
    )
    if not settled and (flaw := _check(question, ranking, picks)):
        freer = None if flaw.rule == "ties" else question.with_free_nans()
        if freer and not _check(freer, rank(freer.x, freer.descending, freer.order), picks):
            flaw = Flaw("nan", flaw.row)
        return violation(flaw)
    return verdict if unlike is None else question.divergence(unlike)


def _check(question: Question, ranking: Ranking, picks: Selection) -> Flaw | None:
    if question.picks == "nth":
        return check_nth(ranking, picks, question.k, question.ties)
    if question.picks == "pivot":
        keys, *others = ranking
        moved = (None if part is None else picks.of(part) for part in others)
        return check_split(Ranking(picks.of(keys), *moved), question.k)
    return check_best(ranking, picks, question.ordered, question.ties)


def _judge_values(question: Question, due: Array, values: Array) -> Verdict:
    row = first_row(bits(values) != bits(due))
    if row is None:
        return PASS
    keys = order_keys(values)
    wrong = keys != order_keys(due)
    if question.order.subnormals == "flushed":
        wrong = np.logical_and(wrong, keys != order_keys(flush(due)))
    flaw = flaw_at("values", wrong)
    return Verdict("divergence", "bits", row) if flaw is None else violation(flaw)
