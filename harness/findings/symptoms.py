"""Telling when wrong answers that break different rules come from one fault."""

from collections.abc import Iterator

from ...suites.case import Case
from ..trials import Bench, Trial
from . import edits
from .conditions import INCIDENTAL, Span, measure
from .known import PROBE_SECONDS, Known
from .sighting import Sighting

# The rules that a wrong answer can break, the gravest first.
WRONG_ANSWERS = (
    *("outputs", "shape", "dtype", "indices", "values", "gradient", "mask"),
    *("selection", "order", "nan", "ties"),
)
# What decides which rule a fault breaks, rather than whether it shows.
_DECIDES_THE_RULE = ("k", "large-k", "sorted", "descending", "stable")
_MOST_ELEMENTS = 1 << 21


def _siblings(case: Case) -> Iterator[Case]:
    """The same shape and layout, with other values and another k."""
    valid, k = case.op.k_range(case.length), case.call.k
    wanted = (k, 1, max(k - 1, 1), 2, case.length // 2, case.length - 1, case.length)
    for sibling in (case, *(edits.refilled(case, seed) for seed in range(3))):
        yield from (edits.with_call(sibling, k=k) for k in dict.fromkeys(wanted) if k in valid)


def graver_symptom(bench: Bench, trial: Trial) -> Trial | None:
    """The gravest wrong answer among a reduced case's siblings, if it is graver than its own."""
    case, rule = trial.case, trial.verdict.rule
    if rule not in WRONG_ANSWERS[1:]:
        return None
    domain, gravest, spent = bench.contract[case.call.op].domain, trial, 0
    for sibling in _siblings(case):
        if sibling in domain and (spent := spent + sibling.x.size) <= _MOST_ELEMENTS:
            other = bench.replay(sibling, brief=PROBE_SECONDS)
            if other.verdict.name == "timeout":
                break
            graver = WRONG_ANSWERS[: WRONG_ANSWERS.index(gravest.verdict.rule)]
            if other.verdict.fails and other.verdict.rule in graver:
                gravest = other
    return None if gravest is trial else gravest


def is_symptom_of(sighting: Sighting, fault: Known) -> bool:
    """Whether a reduced failure lies at the very edge of a known fault, and needs nothing more."""
    case = sighting.trial.case
    conditions = [c for c in fault.trigger.conditions if c.name not in _DECIDES_THE_RULE]
    if not all(condition.holds(case) for condition in conditions if condition.kind):
        return False
    spans = [c for c in fault.trigger.conditions if isinstance(c, Span) and c.low > INCIDENTAL]
    if any(span.kind and measure(case, span.name) == span.low for span in spans):
        return True
    rule, own, theirs = sighting.trial.verdict.rule, sighting.trigger.kind, fault.trigger.kind
    more = own - theirs - {{"nan": "nan", "ties": "tie"}.get(rule)}
    if theirs - own - {"k", "large-k"} or any(
        k.split("=")[0] not in _DECIDES_THE_RULE for k in more
    ):
        return False
    # With no condition to share, only a wrong comparison is known to break several rules.
    evident = theirs or (rule in ("order", "nan") and fault.rule in ("selection", "order"))
    near = all(measure(case, span.name) <= 2 * span.low for span in spans)
    return bool(evident) and near and (case.x.size <= 2 * INCIDENTAL or bool(spans))
