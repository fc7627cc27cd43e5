"""A finding's input put to related ops, which often share its code.

A rare fault is then met in all of them in one run, and not as fresh news on some later night.
"""

from collections.abc import Iterator, Sequence

from ..adapting import adapted
from ..trials import Bench, Trial
from . import edits
from .known import PROBE_SECONDS, Known, lethal
from .sighting import Sighting


def failing_relatives(
    bench: Bench, sighting: Sighting, ops: Sequence[str], known: Sequence[Known]
) -> Iterator[Trial]:
    case = sighting.trial.case
    if sighting.nature != "steady" or sighting.known.rule == "timeout":
        return
    for terms in (bench.contract[name] for name in ops if name != case.call.op):
        if terms.op.picks != case.op.picks:
            continue
        likeness = edits.with_call(case, op=terms.op.name)
        if terms.op.descending not in (None, case.call.descending):
            turned = edits.with_call(likeness, descending=terms.op.descending)
            likeness = edits.with_rows(turned, edits.mirrored(case.matrix()))
        relative = adapted(likeness, bench.contract)
        if relative is None or lethal(relative, terms.domain, known):
            continue
        trial = bench.replay(relative, brief=PROBE_SECONDS)
        if trial.verdict.fails and trial.verdict.name != "timeout":
            yield trial
