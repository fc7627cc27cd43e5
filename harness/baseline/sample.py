"""A sample of the calls that a target answers, so that a later run can tell a new refusal.

It does not depend on the seed, and its values are a formula, so the very same calls can be made
again from a few bytes each.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import numpy as np

from ...reference_impl.dtypes import DTYPES, FLOATS
from ...suites.case import Case, laid_out
from ...suites.profiles import BANDS
from ..adapting import adapted
from ..drawing import draw
from ..findings.evidence import show_call
from ..findings.facets import facet, facet_names
from ..findings.known import Known, lethal
from ..findings.prober import HANG_AGAIN_SECONDS
from ..judge.ranking import nans_of
from ..plan import Block, Domains, Plan
from ..stored_case import describe, rebuild
from ..trials import Bench

Spec = dict[str, Any]
"""A case without its values, and whether they include a NaN."""
_SAMPLED_BANDS = BANDS[:6]


def case_of(spec: Spec) -> Case:
    x = np.resize((np.arange(101) * 37 % 101).astype(DTYPES[spec["dtype"]]), prod(spec["shape"]))
    if spec["nan"]:
        x[:1] = np.nan
    return laid_out(*rebuild(spec, x))


def answered(
    bench: Bench, plan: Plan, domains: Domains, known: Sequence[Known], seconds: float
) -> list[Spec]:
    until, specs = time.monotonic() + seconds, []
    for spec in _varied(replace(plan, seed=0), domains):
        if time.monotonic() > until:
            break
        case = case_of(spec)
        if bench.pace.expected(case) > seconds / 8 or lethal(case, domains[case.call.op], known):
            continue
        status = bench.replay(case, brief=HANG_AGAIN_SECONDS).reply.status
        if status == "timeout":
            break
        if status == "ok":
            specs.append(spec)
    return specs


def _varied(plan: Plan, domains: Domains) -> Iterator[Spec]:
    """Those of the plan's opening calls that bring a new trait to their op or to their dtype."""
    met: set[tuple[str, tuple[str, Any]]] = set()
    for band in _SAMPLED_BANDS:
        if 1 << band.octaves[0] > plan.max_elements:
            return
        for drawn in filter(None, draw(plan, Block(band, 0, 0, band.block_size), domains)):
            case, domain = drawn.case, domains[drawn.case.call.op]
            if case not in domain or domain.refusal_due(case):
                continue
            nan = case.dtype in FLOATS and nans_of(case.x.reshape(-1)) is not None
            sizes = {"length": case.length, "k": case.call.k, "rows": case.rows}
            traits: list[tuple[str, Any]] = [("nan", nan)]
            traits += [(name, size.bit_length()) for name, size in sizes.items()]
            traits += [(name, facet(name).read(case)) for name in facet_names(domain)]
            if pairs := set(product((case.call.op, case.dtype), traits)) - met:
                met |= pairs
                yield describe(case) | {"nan": nan}


def refused(bench: Bench, specs: Sequence[Spec], seconds: float) -> list[dict[str, str]]:
    """Those of these calls that the target now declines, the smallest first."""
    until, refusals = time.monotonic() + seconds, []
    for spec in sorted(specs, key=lambda spec: prod(spec["shape"])):
        if time.monotonic() > until:
            break
        case = case_of(spec)
        given = adapted(case, bench.contract)
        if given is None or given.layout != case.layout or not _keeps_options(given, case):
            why = "its contract no longer takes it"
        else:
            trial = bench.replay(given, brief=HANG_AGAIN_SECONDS)
            if trial.verdict.name == "timeout":
                break
            if trial.verdict.name != "unsupported":
                continue
            why = trial.reply.message
        call = in_words(spec, case)
        refusals.append({"op": case.call.op, "dtype": case.dtype, "call": call, "why": why})
    return refusals


def in_words(spec: Spec, case: Case) -> str:
    call = f"{show_call(case)}, x = {case.dtype} of shape {case.x.shape}"
    traits = [kind for kind in case.layout.kinds if kind != "contiguous"]
    return ", ".join([call, *traits, *["with a NaN"] * spec["nan"]])


def _keeps_options(given: Case, case: Case) -> bool:
    return set(case.call.options) <= set(given.call.options)
