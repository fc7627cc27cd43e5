"""Replaying an accepted finding at the start of a run."""

from collections.abc import Sequence
from dataclasses import replace

from ...suites.case import Case
from ..adapting import adapted
from ..findings.edges import edges
from ..findings.inquiry import Inquiry
from ..findings.known import PROBE_SECONDS, Known
from ..findings.nature import MOST_TRIES, is_cheap_to_renew
from ..findings.sighting import Sighting
from ..trials import Bench, Trial
from .memory import Memory


def recall(
    bench: Bench, memory: Memory, changed: bool, known: Sequence[Known], seconds: float
) -> tuple[str, list[Sighting]]:
    """Whether it `passes`, `fails` as it did, or has `moved` past an edge; and what was seen.

    It is `unconfirmed` if the call is now declined, or fails in another way.
    On a target that has not `changed`, the accepted trigger stands. Otherwise it is learnt anew.
    """
    *before, stored = memory.cases
    then, case = memory.seen[0], adapted(stored, bench.contract)
    if case is None:
        return "unconfirmed", []
    earlier = tuple(filter(None, (adapted(each, bench.contract) for each in before)))
    if is_cheap_to_renew(bench):
        bench.worker.renew()
    brief = PROBE_SECONDS if then.rule == "timeout" else None
    trial = bench.replay(case, earlier, min(memory.tries, MOST_TRIES), brief)
    if not trial.verdict.fails:
        return "unconfirmed" if trial.verdict.name == "unsupported" else "passes", []
    same_call = (case.call, case.layout) == (stored.call, stored.layout)
    moved = same_call and _has_moved(bench, case, memory)
    if same_call and then.looks_like(trial) and not (changed or moved):
        sighting = Sighting(then.id, trial, then.trigger, then.nature, earlier, memory.tries)
        return "fails", [replace(sighting, edges=memory.edges, others=memory.seen[1:])]
    *sightings, own = Inquiry(bench, known, seconds).run(trial, reversed(earlier))
    if trial.verdict.rule != then.rule:
        return "unconfirmed", [*sightings, own]
    # It is the same input breaking the same rule, so it keeps its id, whatever its trigger now.
    sightings = [
        replace(each, id=then.id) if each.id == own.id and not own.secondary else each
        for each in (*sightings, own)
    ]
    return "moved" if moved else "fails", sightings


def _has_moved(bench: Bench, case: Case, memory: Memory) -> bool:
    then, domain = memory.seen[0], bench.contract[case.call.op].domain

    def fails(trial: Trial) -> bool:
        return trial.verdict.fails and trial.verdict.rule == then.rule

    return any(
        all(fails(bench.replay(edge, brief=PROBE_SECONDS)) for _ in range(3))
        for key, edge in (edges(case, then.trigger) if memory.edges else {}).items()
        if key in memory.edges and edge in domain
    )
