"""Putting one question about a user's own tensor to each target."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..reference_impl import topk_indices
from ..reference_impl.dtypes import INFINITY_BITS, Array
from ..reference_impl.ops import OPS
from ..suites.case import Call, Case
from ..suites.layouts import CONTIGUOUS, Layout
from .adapting import adapted
from .contract import Terms
from .errors import TiebreakError, unknown
from .findings.evidence import evidence, show_call
from .findings.facets import facet
from .findings.prober import Prober
from .findings.promise import broken_promise
from .findings.reducer import Reducer
from .findings.sighting import Sighting
from .findings.survey import needs_of
from .findings.trigger import Trigger
from .judge import Verdict
from .judge.ranking import REFERENCE
from .results import answer_digest
from .targets import Target, resolve_all
from .trials import Bench, Trial
from .worker import Worker

_REDUCE_SECONDS = 10.0


@dataclass(frozen=True)
class Checked:
    target: Target
    verdict: Verdict
    version: str = ""
    note: str = ""
    answer: int = 0
    """Equal for targets whose outputs are."""
    where: dict[str, str] | None = None
    """The first row that differs from the reference or breaks the contract."""
    smallest: dict[str, str] | None = None
    promise: dict[str, str] | None = None
    rows: tuple[int, int] | None = None
    """For top-k: in how many it picks other elements than the reference, and in how many more it
    only orders them differently."""


def make_case(
    x: Array, op_name: str, k: int | None, axis: int | None, descending: bool | None, **flags: bool
) -> Case:
    if op_name not in OPS:
        raise unknown("op", op_name, OPS)
    op = OPS[op_name]
    if axis is not None and not -x.ndim <= axis < x.ndim:
        raise TiebreakError(f"--axis {axis} is out of range for a tensor of shape {x.shape}.")
    if op.is_gradient and x.dtype not in INFINITY_BITS:
        raise TiebreakError(f"{op_name} needs floats, not {x.dtype}. Convert with --dtype.")
    if op.takes_k == (k is None):
        raise TiebreakError(f"{op_name} needs --k." if op.takes_k else f"{op_name} takes no --k.")
    if op.descending is not None and descending not in (None, op.descending):
        raise TiebreakError(f"{op_name} has only one direction.")
    if descending is None:
        descending = op.picks == "first" if op.descending is None else op.descending
    for name, usual, option in (("stable", False, "--stable"), ("sorted", True, "--unsorted")):
        if flags.get(name, usual) != usual and name not in op.parameters:
            raise TiebreakError(f"{op_name} takes no {option}.")
    flags = {name: value for name, value in flags.items() if name in op.parameters}
    fortran = x.flags.f_contiguous and not x.flags.c_contiguous
    layout = Layout(order=tuple(reversed(range(x.ndim)))) if fortran else CONTIGUOUS
    case = Case(np.asarray(x, order="C"), Call(op_name, k or 0, axis, descending, **flags), layout)  # type: ignore[arg-type]
    valid = op.k_range(case.length)
    if not valid:
        raise TiebreakError(f"{op_name} needs an axis with at least one element.")
    if case.call.k not in valid:
        raise TiebreakError(f"--k must be from {valid[0]} to {valid[-1]} on this axis, not {k}.")
    return case


def check(case: Case, specs: Sequence[str | Path], timeout: float | None) -> Iterator[Checked]:
    for target in resolve_all(specs):
        with Worker(target) as worker:
            yield _check_on(Bench(worker, timeout), case)


def _check_on(bench: Bench, case: Case) -> Checked:
    target, version = bench.worker.target, bench.worker.greeting.version
    given = adapted(case, bench.contract)
    if given is None or bench.contract[case.call.op].domain.refusal_due(given):
        lacks = case.call.op not in bench.contract
        note = f"has no {case.call.op}" if lacks else f"cannot take {case.dtype} {show_call(case)}"
        return Checked(target, Verdict("not-run"), version, note)
    terms, trial = bench.contract[case.call.op], _first_answer(bench, given)
    checked = Checked(target, trial.verdict, version, answer=answer_digest(terms, trial.reply))
    if trial.verdict.name == "pass":
        return checked
    if trial.verdict.name == "unsupported":
        return replace(checked, note=evidence(trial, terms)["got"])
    if case.call.op == "topk" and "indices" in terms.outputs and trial.verdict.name == "divergence":
        checked = replace(checked, rows=_rows_that_differ(trial))
    prober = Prober(bench, trial, time.monotonic() + _REDUCE_SECONDS)
    reducer = Reducer(prober, trial, only_parts=True)
    reducer.reduce()
    checked = replace(checked, where=_shown(trial, terms), smallest=_shown(reducer.trial, terms))
    if not trial.verdict.fails:
        return checked
    prober.deadline = float("inf")
    trigger = Trigger(tuple(needs_of(prober, reducer.case)))
    return replace(checked, promise=broken_promise(Sighting("", reducer.trial, trigger), terms))


def _first_answer(bench: Bench, case: Case) -> Trial:
    """If the target refuses, its other options are tried, such as a later opset."""
    domain, first = bench.contract[case.call.op].domain, bench.replay(case)
    if first.verdict.name != "unsupported":
        return first
    for name, values in domain.options:
        for value in values[1:] if name not in ("ties", "unsorted") else ():
            for other in facet(f"{name}=").change(case, value):
                if other in domain and (trial := bench.replay(other)).reply.status == "ok":
                    return trial
    return first


def _rows_that_differ(trial: Trial) -> tuple[int, int]:
    case, k = trial.case, trial.case.call.k
    got = case.to_rows(trial.reply.outputs[-1], k)
    due = topk_indices(case.matrix(), k, largest=case.call.descending)
    other = int((np.sort(got) != np.sort(due)).any(axis=1).sum())
    return other, int((got != due).any(axis=1).sum()) - other


def _shown(trial: Trial, terms: Terms) -> dict[str, str]:
    """For an allowed difference, what is due is the reference's answer."""
    if not trial.verdict.fails:
        terms = replace(terms, order=REFERENCE, ties="lower-index-first", unsorted="any")
    return evidence(trial, terms)
