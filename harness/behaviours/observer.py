"""Putting the probes to a target within a time limit: every small one before any large one."""

import time
from collections.abc import Mapping

import numpy as np

from ...reference_impl.ops import OPS
from ...suites.case import Case
from ...suites.domain import Domain
from ...suites.sizes import UNBOUNDED
from ..contract import Terms
from ..findings.evidence import show_call, show_input, show_row
from ..judge import Reply, judge
from ..text import scrub
from ..trials import Bench
from .answer import Answer
from .edges import RAISES, edge_case, promised_at_edge, read_edge
from .probes import PROBES, SIZES, Probe, filled
from .record import TOO_LARGE, Behaviour
from .topics import TOPICS

_HANG_SECONDS = 1.0
_SOURCES = {"ties": "ties", "nan": "nan", "k-above-n": "refuses"}
_OUTSIDE = "outside its domain"


class _Unseen(Exception):
    """Why a size could not be observed."""


def observe(
    bench: Bench, domains: Mapping[str, Domain], seconds: float, max_elements: int = UNBOUNDED
) -> list[Behaviour]:
    """One record for each probe of an op in `domains`, whether or not it could be observed."""
    observer = _Observer(bench, time.monotonic() + seconds, max_elements)
    records = {
        probe: _unobserved(probe, domains[probe.op]) for probe in PROBES if probe.op in domains
    }
    # Calls of one signature stand together, for the targets that compile each.
    in_turn = sorted(records, key=lambda p: (list(OPS).index(p.op), p.variant))
    for step in range(len(SIZES)):
        for probe in in_turn:
            record = records[probe]
            if not record["unseen"] and (step == 0 or probe.topic in TOPICS):
                try:
                    with np.errstate(invalid="ignore", under="ignore"):
                        observer.look(probe, domains[probe.op], step, record)
                except _Unseen as reason:
                    record["unseen"] = str(reason)
    return list(records.values())


def _unobserved(probe: Probe, domain: Domain) -> Behaviour:
    dtype = probe.dtype_in(domain)
    return {
        "topic": probe.topic,
        "op": probe.op,
        "variant": probe.variant,
        "dtype": dtype or "",
        "promised": "",
        "url": "",
        "seen": [],
        "unseen": "" if dtype else "no dtype to show it",
    }


class _Observer:
    def __init__(self, bench: Bench, deadline: float, max_elements: int) -> None:
        self.bench, self.deadline, self.max_elements = bench, deadline, max_elements

    def look(self, probe: Probe, domain: Domain, step: int, record: Behaviour) -> None:
        terms, topic = self.bench.contract[probe.op], TOPICS.get(probe.topic)
        blank = probe.blank(domain, record["dtype"], *SIZES[step])
        if blank is None:
            raise _Unseen(_OUTSIDE)
        if probe.topic in ("ties", "index-dtype") and "indices" not in terms.outputs:
            raise _Unseen("it returns no indices")
        if any((seen["n"], seen["k"]) == (blank.length, blank.call.k) for seen in record["seen"]):
            return
        if topic:
            cases = [filled(blank, row) for row in topic.rows(blank)]
            record["promised"] = topic.promise(blank, terms)
        else:
            cases = [edge_case(probe.topic, blank)]
            record["promised"] = promised_at_edge(probe.topic, cases[0], terms)
        source = terms.sources.get(_SOURCES.get(probe.topic, "")) or terms.sources.get("result")
        record["url"] = source.url if source and record["promised"] else ""
        covered = cases[0] in terms.domain or terms.domain.refusal_due(cases[0]) is not None
        # A framework is asked what its users might ask. A kernel gets only what it says it takes.
        if not (covered or self.bench.worker.target.built_in):
            raise _Unseen(_OUTSIDE)
        replies = self._call(cases)
        saw, shown = _read(probe, cases, terms, replies)
        case, got = cases[shown], _show(cases[shown], terms, replies[shown])
        if probe.topic == "index-dtype":
            got = got.replace("indices [", f"indices {saw} [")
        record["seen"].append(
            {
                "step": step,
                "n": case.length,
                "k": case.call.k,
                "saw": saw,
                "broken": covered and any(judge(c, terms, r).fails for c, r in zip(cases, replies)),
                "call": show_call(case),
                "input": show_input(case),
                "got": got,
            }
        )

    def _call(self, cases: list[Case]) -> list[Reply]:
        pace, left = self.bench.pace, self.deadline - time.monotonic()
        if cases[0].x.size > self.max_elements:
            raise _Unseen(TOO_LARGE)
        if len(cases) * pace.expected(cases[0]) >= left:
            raise _Unseen("out of time")
        limit = min(pace.brief_limit(cases[0], _HANG_SECONDS), max(left, _HANG_SECONDS))
        replies = self.bench.worker.call(cases, lambda _: limit, left)
        if replies[-1].status == "timeout":  # so short a wait does not prove a hang
            raise _Unseen("no reply in time")
        return replies


def _read(probe: Probe, cases: list[Case], terms: Terms, replies: list[Reply]) -> tuple[str, int]:
    """What was seen, and which case shows it."""
    for number, reply in enumerate(replies):
        if reply.status in ("crash", "error", "declined"):
            return "crashes" if reply.status == "crash" else RAISES, number
        if len(reply.outputs) != len(terms.outputs):
            return "malformed result", number
    if probe.topic not in TOPICS:
        return read_edge(probe.topic, cases[0], terms, replies[0]), 0
    answers = [_answer(case, terms, reply) for case, reply in zip(cases, replies)]
    sound = [answer for answer in answers if answer is not None]
    if len(sound) < len(answers):
        return "malformed result", [answer is None for answer in answers].index(True)
    return TOPICS[probe.topic].read(sound)


def _answer(case: Case, terms: Terms, reply: Reply) -> Answer | None:
    """The reply's first row, if it has the form of an answer."""
    gradient = case.op.is_gradient
    width = case.length if gradient else case.op.count(case.length, case.call.k)
    shape = case.x.shape if gradient else case.picked_shape
    if not case.x.size or [o.shape for o in reply.outputs] != [shape] * len(terms.outputs):
        return None
    rows: dict[str, np.ndarray] = {
        kind: case.to_rows(o, width)[0] for kind, o in zip(terms.outputs, reply.outputs)
    }
    if (indices := rows.get("indices")) is not None:
        # MXNet's indices are floats.
        if indices.dtype.kind not in "iuf" or not np.isin(indices, np.arange(case.length)).all():
            return None
        rows["indices"] = indices.astype(np.int64)
    return Answer(case, rows)


def _show(case: Case, terms: Terms, reply: Reply) -> str:
    if reply.status != "ok":
        return scrub(reply.message, 160)
    answer = _answer(case, terms, reply) if case.call.k <= case.length else None
    rows = answer.outputs.items() if answer else zip(terms.outputs, map(np.ravel, reply.outputs))
    return ", ".join(f"{kind} {show_row(row)}" for kind, row in rows)
