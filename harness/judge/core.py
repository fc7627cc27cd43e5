"""From a reply to a verdict."""

import numpy as np

from ...reference_impl.dtypes import DTYPES, Array
from ...reference_impl.keys import order_keys
from ...suites.case import Case
from ...suites.cotangents import Cotangent
from ..contract import Terms
from .certificate import flaw_at, out_of_range
from .indices import judge_indices
from .question import Question, violation
from .ranking import nans_of
from .scattered import judge_gradient, judge_mask
from .values import judge_values
from .verdict import PASS, Reply, Verdict

_LIKE_INPUT = ("mask", "gradient")
# Rows are judged in blocks of about this many elements, which bounds memory and stays in cache.
_BLOCK = 1 << 18


def judge(case: Case, terms: Terms, reply: Reply) -> Verdict:
    if reply.status in ("crash", "timeout"):
        return Verdict(reply.status, reply.status)
    if reply.changed:
        return Verdict("violation", "input")
    refused = reply.status in ("error", "declined")
    if terms.domain.refusal_due(case):
        return Verdict("pass", "refused") if refused else Verdict("violation", "accepts")
    if refused:
        excused = reply.status == "declined" or not terms.must_answer(case)
        verdict = Verdict("unsupported") if excused else Verdict("violation", "raises")
    elif rule := _malformed(case, terms, reply):
        verdict = Verdict("violation", rule)
    else:
        return _judge_outputs(case, terms, dict(zip(terms.outputs, reply.outputs)))
    if terms.order.nan == "undefined" and nans_of(case.x.reshape(-1)) is not None:
        return Verdict("unsupported")
    return verdict


def _malformed(case: Case, terms: Terms, reply: Reply) -> str | None:
    if reply.status == "malformed" or len(reply.outputs) != len(terms.outputs):
        return "outputs"
    picked = case.picked_shape
    for kind, output in zip(terms.outputs, reply.outputs):
        due = case.x.shape if kind in _LIKE_INPUT else picked
        # A scalar has no axis, so its one element may come back with or without one.
        if output.shape != due and not (case.x.ndim == 0 and output.shape in ((), (1,))):
            return "shape"
        if kind == "indices":
            promised = terms.index_dtype_of(case)
            if output.dtype != DTYPES[promised] if promised else output.dtype.kind not in "iu":
                return "dtype"
        elif kind != "mask" and output.dtype != case.x.dtype:
            return "dtype"
    return None


def _judge_outputs(case: Case, terms: Terms, outputs: dict[str, Array]) -> Verdict:
    if case.x.size == 0:
        return PASS
    n = case.length
    count = terms.op.count(n, case.call.k)
    matrices = {
        kind: case.to_rows(output, n if kind in _LIKE_INPUT else count)
        for kind, output in outputs.items()
    }
    matrices["x"] = case.to_rows(case.x, n)
    if "gradient" in outputs:
        matrices["row"] = np.arange(case.rows)
    if case.x.size <= _BLOCK:
        return _judge_rows(case, terms, matrices)
    verdict, step = PASS, max(1, _BLOCK // n)
    for start in range(0, case.rows, step):
        part = _judge_rows(case, terms, {k: m[start : start + step] for k, m in matrices.items()})
        if part.fails:
            return part._replace(row=part.row + start)
        if verdict.name == "pass":
            verdict = part._replace(row=part.row + start)
    return verdict


def _whole(indices: Array) -> Array:
    """As int64. A float that is no whole number points nowhere."""
    if indices.dtype.kind == "f":
        indices = indices.astype(np.float64)
        indices[(indices != np.floor(indices)) | (np.abs(indices) > 2**62)] = -1
    return indices.astype(np.int64, copy=False)


def _judge_rows(case: Case, terms: Terms, matrices: dict[str, Array]) -> Verdict:
    x, call = matrices["x"], case.call
    if "indices" in matrices:
        matrices["indices"] = _whole(matrices["indices"])
        if flaw := out_of_range(matrices["indices"], x.shape[1]):
            return violation(flaw)
    question = Question(
        x,
        order_keys(x, call.descending),
        call.descending,
        terms.op.picks,
        call.k,
        call.sorted and "mask" not in matrices,
        terms.ties_of(case),
        terms.order,
    )
    if terms.order.nan != "undefined" or (nans := nans_of(x)) is None:
        return _answer(question, case, terms, matrices)
    defined = np.flatnonzero(~nans.any(axis=1))
    if len(defined):
        kept = {kind: matrix[defined] for kind, matrix in matrices.items()}
        verdict = _answer(question.only(defined), case, terms, kept)
        if verdict.name != "pass":
            return verdict._replace(row=int(defined[verdict.row]))
    as_reference = question._replace(
        order=terms.order._replace(nan="largest"), ties="lower-index-first"
    )
    return (
        PASS
        if _answer(as_reference, case, terms, matrices) == PASS
        else Verdict("divergence", "nan")
    )


def _answer(question: Question, case: Case, terms: Terms, matrices: dict[str, Array]) -> Verdict:
    if "gradient" in matrices:
        return judge_gradient(question, matrices["gradient"], Cotangent(case), matrices["row"])
    if "mask" in matrices:
        return judge_mask(question, matrices["mask"])
    if "indices" not in matrices:
        return judge_values(question, matrices["values"])
    indices = matrices["indices"]
    verdict = judge_indices(question, indices, matrices.get("values"))
    if terms.unsorted_of(case) == "by-index" and not (question.ordered or verdict.fails):
        flaw = flaw_at("order", indices[:, 1:] < indices[:, :-1])
        return verdict if flaw is None else violation(flaw)
    return verdict
