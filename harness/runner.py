"""Running one block of the plan on one target."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..suites.case import Case, array_digest, identities
from ..suites.expand import Drawn
from .drawing import draw
from .findings.example import example
from .findings.known import Known, attribute, lethal, resembles
from .findings.prober import HANG_SECONDS
from .judge import Reply, Verdict
from .plan import Block, Domains, Plan
from .results import Result, answer_digest
from .tasks import BlockDone, Suspect
from .trials import Bench, Trial

_BATCH_ELEMENTS = 1 << 17
_BATCH_SECONDS = 0.1
_SLICE_SECONDS = 1.0
"""After this long, the rest of a block waits its turn behind the other bands."""
_REPEAT_ONE_IN = 24
_WARY_SECONDS = 1.0
_RISKED_SHARE = 0.25
_REMEMBERED_BLOCKS = 60


class _Queued(NamedTuple):
    position: int
    drawn: Drawn
    ids: tuple[int, int]
    killer: Known | None
    """The crash or hang whose trigger takes this case in."""


@dataclass
class Runner:
    bench: Bench
    plan: Plan
    domains: Domains
    slowest: float
    """A call expected to take longer than this is not made."""
    recent: deque[Block] = field(default_factory=lambda: deque(maxlen=_REMEMBERED_BLOCKS))
    _credit: float = 0.0
    """Seconds that may yet be lost to cases inside a lethal trigger."""
    _refused: tuple[object, ...] | None = None
    """The signature of the series at hand, if it would not compile."""

    def run(self, block: Block, known: Sequence[Known], wary: bool, seconds: float) -> BlockDone:
        """Run the block until it ends, the time is up, or the worker dies of something new.

        `wary` says that the target has hung before, so that a short wait is enough to suspect it.
        """
        started = time.monotonic()
        done, reached = BlockDone(block), block.stop
        self._refused = None
        for batch in self._batches(block, known, done):
            before = time.monotonic()
            reached = self._run_batch(block, batch, known, wary, done)
            now, died = time.monotonic(), not self.bench.worker.served
            self._credit += (now - before) * (-1 if died else _RISKED_SHARE)
            if reached <= batch[-1].position or (died and done.suspects):
                break
            in_series = block.band.compile_seconds and reached % block.band.calls
            if now - started > (seconds if in_series else min(seconds, _SLICE_SECONDS)):
                break
        else:
            reached = block.stop
        end = block.number * block.band.block_size + reached
        done.results = [result for result in done.results if result.serial < end]
        done.block, done.seconds = block._replace(stop=reached), time.monotonic() - started
        done.rest = block._replace(start=reached) if reached < block.stop else None
        self._credit = max(self._credit, -_WARY_SECONDS)
        self.recent.append(done.block)
        return done

    def _batches(
        self, block: Block, known: Sequence[Known], done: BlockDone
    ) -> Iterator[list[_Queued]]:
        batch: list[_Queued] = []
        elements, expected, digested = 0, 0.0, (None, 0)
        for position, drawn in enumerate(draw(self.plan, block, self.domains), block.start):
            if drawn is None:
                continue
            case = drawn.case
            if digested[0] is not case.x:
                digested = (case.x, array_digest(case.x))  # type: ignore[assignment]
            killer = lethal(case, self.domains[case.call.op], known) if known else None
            queued = _Queued(position, drawn, identities(case, digested[1]), killer)
            seconds = self.bench.pace.expected(case)
            # A trigger may be wider than its fault, so while deaths are cheap some are risked.
            # With a count of cases the clock has no say, so that shards add up to one run.
            counted = self.plan.cases is not None and killer and killer.rule == "crash"
            risked = killer and (counted or self._credit > 0) and self.bench.worker.greeting.forks
            opens = block.band.compile_seconds and position % block.band.calls == 0
            if seconds > self.slowest or (killer and not risked):
                done.results.append(self._not_run(block, queued))
                continue
            if self._refused and self._refused == case.signature:
                continue
            if risked or opens:
                yield from filter(None, (batch, [queued]))
                batch, elements, expected = [], 0, 0.0
                continue
            batch.append(queued)
            elements, expected = elements + case.x.size, expected + seconds
            # A process's first calls go in small batches, until their speed is known.
            cold = len(batch) >= 8 and not self.recent
            closes = block.band.compile_seconds and (position + 1) % block.band.calls == 0
            if elements > _BATCH_ELEMENTS or expected > _BATCH_SECONDS or cold or closes:
                yield batch
                batch, elements, expected = [], 0, 0.0
        if batch:
            yield batch

    def _run_batch(
        self,
        block: Block,
        batch: list[_Queued],
        known: Sequence[Known],
        wary: bool,
        done: BlockDone,
    ) -> int:
        """Returns the position after the last case that was tried."""
        sent = [q for q in batch for _ in range(2 if q.ids[1] % _REPEAT_ONE_IN == 0 else 1)]
        may_hang = batch[0].killer is not None and batch[0].killer.rule == "timeout"
        brief = HANG_SECONDS if may_hang else _WARY_SECONDS if wary else None
        tried: dict[int, tuple[_Queued, Trial]] = {}
        for queued, trial in zip(sent, self.bench.run([q.drawn.case for q in sent], brief)):
            if queued.position not in tried or trial.verdict.fails:
                tried[queued.position] = queued, trial
        for position, (queued, trial) in tried.items():
            result, hung = self._result(block, queued, trial), trial.verdict.name == "timeout"
            if block.band.compile_seconds and trial.reply.status in ("error", "declined"):
                self._refused = trial.case.signature
            if may_hang and hung:
                result = self._not_run(block, queued)
            elif trial.verdict.fails:
                finding, _ = attribute(self.bench, trial, known)
                if finding is None:
                    history = (*self.recent, block._replace(stop=position))
                    near = resembles(trial, known)
                    done.suspects.append(Suspect(result, trial, history, not (wary and hung), near))
                    continue
                result = result._replace(finding=finding)
            done.results.append(result)
        return max(tried) + 1

    def _not_run(self, block: Block, queued: _Queued) -> Result:
        killer = queued.killer
        verdict = Verdict("not-run", killer.rule if killer else "slow")
        result = self._result(block, queued, Trial(queued.drawn.case, Reply("declined"), verdict))
        return result._replace(finding=killer.id if killer else None)

    def _result(self, block: Block, queued: _Queued, trial: Trial) -> Result:
        case, pattern = queued.drawn
        terms, call = self.bench.contract[case.call.op], case.call
        return Result(
            block.band.name,
            block.number * block.band.block_size + queued.position,
            *queued.ids,
            call.op,
            case.dtype,
            case.x.ndim,
            case.length,
            case.rows,
            call.k,
            call.axis,
            call.descending,
            case.layout.kinds[0],
            terms.index_dtype_of(case),
            pattern.distribution,
            pattern.arrangement,
            pattern.special,
            trial.verdict.name,
            trial.verdict.rule,
            answer_digest(terms, trial.reply),
            trial.reply.seconds,
            example(trial, terms),
        )

    def history(self, suspect: Suspect) -> Iterator[Case]:
        """The calls that the worker answered before this one, the latest first."""
        for block in reversed(suspect.history):
            if block.start < block.stop:
                cases = [drawn.case for drawn in draw(self.plan, block, self.domains) if drawn]
                yield from reversed(cases)
