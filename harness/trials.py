"""Running cases on one target, and judging what comes back."""

from collections.abc import Sequence
from typing import NamedTuple

from ..suites.case import Case
from ..suites.domain import compile_seconds
from .judge import Reply, Verdict, judge
from .pace import Pace
from .text import gist
from .worker import Worker


class Trial(NamedTuple):
    case: Case
    reply: Reply
    verdict: Verdict

    @property
    def symptom(self) -> tuple[str, ...]:
        """Equal for two trials that went wrong in the same way."""
        name, rule, _ = self.verdict
        return (name, rule, *(gist(self.reply.message) if rule == "raises" else ()))


class Bench:
    def __init__(self, worker: Worker, timeout: float | None = None) -> None:
        self.worker = worker
        self.contract = worker.greeting.contract
        self.compile_seconds = compile_seconds({op: t.domain for op, t in self.contract.items()})
        self.pace = Pace(timeout, self.compile_seconds)
        self._signature: tuple[object, ...] = ()

    def must_compile(self, case: Case) -> bool:
        """Whether the target may have to. It is trusted to keep only its last compilation."""
        return bool(self.compile_seconds) and case.signature != self._signature

    def run(self, cases: Sequence[Case], brief: float | None = None) -> list[Trial]:
        """Try each case, stopping after a crash or hang. `brief` is the floor of a short limit."""

        def limit(case: Case) -> float:
            if brief is not None:
                return self.pace.brief_limit(case, brief)
            return self.pace.limit(case, cold=case.call.op not in self.worker.served)

        trials = []
        expects_hang = brief is not None and brief < 1
        compiling = 0 if expects_hang else self.pace.compile_limit
        for case, reply in zip(cases, self.worker.call(cases, limit, compiling)):
            if reply.status == "timeout" and 0 < compiling < reply.seconds:
                self.pace.compile_limit = 0  # it hangs where compilers are, so that is no excuse
            if self.must_compile(case):  # so its time says little about its size
                self._signature = case.signature
                if reply.status == "ok":
                    self.pace.observe_compiled(case, reply.seconds)
            elif reply.status == "ok":
                self.pace.observe(case, reply.seconds)
            trials.append(Trial(case, reply, judge(case, self.contract[case.call.op], reply)))
        return trials

    def replay(
        self, case: Case, earlier: Sequence[Case] = (), tries: int = 1, brief: float | None = None
    ) -> Trial:
        """The first failing one of `tries` calls, else the last, made after the earlier calls."""
        before = self.run(earlier, brief) if earlier else []
        if before and before[-1].reply.status in ("crash", "timeout"):
            return Trial(case, Reply("declined"), Verdict("unsupported"))
        batch = 1
        while True:
            trials = self.run([case] * min(batch, tries), brief)
            trial = next((each for each in trials if each.verdict.fails), trials[-1])
            tries -= len(trials)
            if trial.verdict.fails or tries <= 0:
                return trial
            batch = min(4 * batch, 256, max(1, (1 << 20) // max(case.x.size, 1)))
