"""Running one block of the plan on one target."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..suites.case import Case, array_digest, identities
from ..suites.expand import Drawn
from .drawing import draw
from .findings.known import Known, attribute, lethal, resembles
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
_REMEMBERED_BLOCKS = 60


class _Queued(NamedTuple):
    position: int
    drawn: Drawn
    ids: tuple[int, int]


@dataclass
class Runner:
    bench: Bench
    plan: Plan
    domains: Domains
    slowest: float
    """A call expected to take longer than this is not made."""
    recent: deque[Block] = field(default_factory=lambda: deque(maxlen=_REMEMBERED_BLOCKS))

    def run(self, block: Block, known: Sequence[Known], wary: bool, seconds: float) -> BlockDone:
        """Run the block until it ends, the time is up, or the worker dies of something new.

        `wary` says that the target has hung before, so that a short wait is enough to suspect it.
        """
        started = time.monotonic()
        done, reached = BlockDone(block), block.stop
        for batch in self._batches(block, known, done):
            reached = self._run_batch(block, batch, known, wary, done)
            if reached <= batch[-1].position or not self.bench.worker.served:
                break
            if time.monotonic() - started > min(seconds, _SLICE_SECONDS):
                break
        else:
            reached = block.stop
        end = block.number * block.band.block_size + reached
        done.results = [result for result in done.results if result.serial < end]
        done.block, done.seconds = block._replace(stop=reached), time.monotonic() - started
        done.rest = block._replace(start=reached) if reached < block.stop else None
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
            queued = _Queued(position, drawn, identities(case, digested[1]))
            seconds = self.bench.pace.expected(case)
            killer = lethal(case, known) if known else None
            if killer or seconds > self.slowest:
                verdict = Verdict("not-run", killer.rule if killer else "slow")
                result = self._result(block, queued, Trial(case, Reply("declined"), verdict))
                done.results.append(result._replace(finding=killer.id if killer else None))
                continue
            batch.append(queued)
            elements, expected = elements + case.x.size, expected + seconds
            # A process's first calls go in small batches, until their speed is known.
            cold = len(batch) >= 8 and not self.recent
            if elements > _BATCH_ELEMENTS or expected > _BATCH_SECONDS or cold:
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
        trials = self.bench.run([q.drawn.case for q in sent], _WARY_SECONDS if wary else None)
        tried: dict[int, tuple[_Queued, Trial]] = {}
        for queued, trial in zip(sent, trials):
            if queued.position not in tried or trial.verdict.fails:
                tried[queued.position] = queued, trial
        for position, (queued, trial) in tried.items():
            result = self._result(block, queued, trial)
            if trial.verdict.fails:
                finding, _ = attribute(self.bench, trial, known)
                if finding is None:
                    near = resembles(trial, known)
                    history = (*self.recent, block._replace(stop=position))
                    done.suspects.append(
                        Suspect(
                            result,
                            trial,
                            history,
                            confirmed=not wary or trial.verdict.name != "timeout",
                            near=near,
                        )
                    )
                    continue
                result = result._replace(finding=finding)
            done.results.append(result)
        return max(tried) + 1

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
        )

    def history(self, suspect: Suspect) -> Iterator[Case]:
        """The calls that the worker answered before this one, the latest first."""
        for block in reversed(suspect.history):
            if block.start < block.stop:
                cases = [drawn.case for drawn in draw(self.plan, block, self.domains) if drawn]
                yield from reversed(cases)
