"""Telling whether a failure is one that has been explained already."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ...suites.case import Case
from ...suites.domain import Domain
from ..trials import Bench, Trial
from .conditions import Among, Needs
from .trigger import Trigger

PROBE_SECONDS = 1.0


@dataclass(frozen=True)
class Known:
    id: str
    op: str
    symptom: tuple[str, ...]
    trigger: Trigger
    nature: str
    secondary: bool = False

    @property
    def rule(self) -> str:
        return self.symptom[1]

    def takes_in(self, case: Case, domain: Domain) -> bool:
        return self.trigger.invalid == domain.refusal_due(case) and self.trigger.holds(case)

    def looks_like(self, trial: Trial) -> bool:
        return self.op == trial.case.call.op and self.symptom == trial.symptom


def lethal(case: Case, domain: Domain, known: Sequence[Known]) -> Known | None:
    """The confirmed crash or hang that this case would only repeat."""
    for each in known:
        deadly = each.rule in ("crash", "timeout") and each.nature == "steady"
        if deadly and each.op == case.call.op and each.takes_in(case, domain):
            return each
    return None


def resembles(trial: Trial, known: Sequence[Known]) -> bool:
    """Whether a failure meets some finding's conditions, those on size aside."""
    return any(
        each.looks_like(trial)
        and all(
            c.holds(trial.case) for c in each.trigger.conditions if isinstance(c, Among | Needs)
        )
        for each in known
    )


def attribute(
    bench: Bench, trial: Trial, known: Sequence[Known], depth: int = 2
) -> tuple[str | None, Trial]:
    """The id of the finding that explains this failure, or None and what is left to explain.

    A finding explains it only if the case lies inside its trigger, and stops failing once one of
    that trigger's conditions is taken away.
    """
    case = trial.case
    domain = bench.contract[case.call.op].domain
    rest = trial
    for each in known:
        if not each.looks_like(trial):
            continue
        if each.nature != "steady":
            if _is_unsteady(bench, trial, each):
                return each.id, trial
            continue
        if not each.takes_in(case, domain):
            continue
        lifted = (
            c for c in _lifted(case, each.trigger) if c in domain and not lethal(c, domain, known)
        )
        other = next(lifted, None)
        if other is None:
            return each.id, trial
        again = bench.replay(other, brief=PROBE_SECONDS)
        if again.symptom != trial.symptom:
            return each.id, trial
        others = [k for k in known if k is not each]
        found, rest = attribute(bench, again, others, depth - 1) if depth else (None, again)
        if found:
            return found, trial
    return None, rest


def _lifted(case: Case, trigger: Trigger) -> Iterator[Case]:
    """Likenesses outside the trigger. Those that keep the size come first, each in its turn."""
    gentle = [c for c in trigger.conditions if isinstance(c, Among | Needs) and c.kind]
    turn = (case.x.size + case.call.k) % max(len(gentle), 1)
    sizes = [c for c in trigger.conditions if not isinstance(c, Among | Needs)]
    for condition in (*gentle[turn:], *gentle[:turn], *sizes):
        for other in islice(condition.lifted(case), 4):
            if condition.name == "values" or not condition.holds(other):
                yield other


def _is_unsteady(bench: Bench, trial: Trial, finding: Known) -> bool:
    """Whether this failure, like the finding, does not simply come every time."""
    if trial.verdict.rule in ("crash", "timeout"):
        return finding.trigger.holds(trial.case)
    if not bench.replay(trial.case, brief=PROBE_SECONDS).verdict.fails:
        return True
    if finding.nature == "stateful" and bench.worker.greeting.forks:
        bench.worker.renew()
        return not bench.replay(trial.case).verdict.fails
    return finding.trigger.holds(trial.case)
