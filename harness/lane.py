"""A lane: a process that makes cases, drives one worker, and judges. A run has one per core."""

import contextlib
import os
import signal
import socket
import sys
import time
import traceback
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Any

from ..adapters.lifetime import die_with_parent
from . import behaviours, drawing
from .baseline import sample
from .baseline.memory import Memory
from .baseline.recall import recall
from .contract import narrowed
from .errors import TiebreakError
from .findings.inquiry import Inquiry
from .findings.known import Known, attribute
from .findings.nature import is_merely_slow
from .findings.relatives import failing_relatives
from .findings.sighting import Sighting
from .judge import Verdict
from .plan import Block, Plan
from .results import UNPLANNED
from .runner import Runner
from .target import Target
from .tasks import BlockDone, Investigated, Suspect
from .trials import Bench, Trial
from .worker import Greeting, Worker


class Lane:
    """The methods that the engine calls."""

    runner: Runner | None = None

    def open(self, target: Target, plan: Plan, timeout: float | None, slowest: float) -> Greeting:
        self.close()
        worker = Worker(target)
        domains = narrowed(worker.greeting.contract, plan.ops, plan.dtypes)
        self.runner = Runner(Bench(worker, timeout), plan, domains, slowest)
        return worker.greeting

    def close(self) -> None:
        if self.runner is not None:
            self.runner.bench.worker.close()
            self.runner = None

    def digest(self, plan: Plan) -> str:
        return drawing.digest(plan)

    def run(self, block: Block, known: Sequence[Known], wary: bool, seconds: float) -> BlockDone:
        assert self.runner is not None
        return self.runner.run(block, known, wary, seconds)

    def observe(self, seconds: float) -> Sequence[Any]:
        runner = self.runner
        assert runner is not None
        return behaviours.observe(runner.bench, runner.domains, seconds, runner.plan.max_elements)

    def answered(self, known: Sequence[Known], seconds: float) -> list[sample.Spec]:
        runner = self.runner
        assert runner is not None
        return sample.answered(runner.bench, runner.plan, runner.domains, known, seconds)

    def refused(self, specs: Sequence[sample.Spec], seconds: float) -> list[dict[str, str]]:
        assert self.runner is not None
        return sample.refused(self.runner.bench, specs, seconds)

    def recall(
        self, memory: Memory, changed: bool, known: Sequence[Known], seconds: float
    ) -> tuple[str, list[Sighting]]:
        assert self.runner is not None
        return recall(self.runner.bench, memory, changed, known, seconds)

    def investigate(
        self, suspects: list[Suspect], known: list[Known], seconds: float
    ) -> Investigated:
        """Settle the suspects that known findings explain, and inquire into the first other one."""
        assert self.runner is not None
        runner, done = self.runner, Investigated()
        for number, suspect in enumerate(suspects):
            finding, rest = attribute(runner.bench, suspect.trial, known)
            if finding is not None:
                done.results.append(suspect.result._replace(finding=finding))
                continue
            started = time.monotonic()
            rest = self._confirmed(suspect) if rest is suspect.trial else rest
            result = suspect.result._replace(verdict=rest.verdict.name, rule=rest.verdict.rule)
            if rest.verdict.fails:
                inquiry = Inquiry(runner.bench, known, seconds)
                done.sightings = inquiry.run(rest, runner.history(suspect))
                result = result._replace(finding=done.sightings[-1].id)
            done.results.append(result)
            done.left = suspects[number + 1 :] + self._relatives(suspect, done.sightings, known)
            done.inquiry_seconds = time.monotonic() - started
            break
        return done

    def _relatives(
        self, suspect: Suspect, sightings: list[Sighting], known: list[Known]
    ) -> list[Suspect]:
        assert self.runner is not None
        bench, ids = self.runner.bench, {each.id for each in known}
        return [
            Suspect(suspect.result._replace(serial=UNPLANNED), trial, suspect.history, True, False)
            for sighting in sightings
            if sighting.id not in ids
            for trial in failing_relatives(bench, sighting, list(self.runner.domains), known)
        ]

    def _confirmed(self, suspect: Suspect) -> Trial:
        """A timeout stands only after the full wait, and if slowness does not account for it."""
        assert self.runner is not None
        bench, trial = self.runner.bench, suspect.trial
        if trial.verdict.name != "timeout":
            return trial
        if not suspect.confirmed:
            trial = bench.replay(trial.case)
        unlimited = trial.verdict.name == "timeout" and bench.pace.timeout is None
        if unlimited and is_merely_slow(bench, trial):
            bench.pace.charge(trial.case, trial.reply.seconds)
            return trial._replace(verdict=Verdict("not-run", "slow"))
        return trial


def serve(connection: Connection, lane: Lane) -> None:
    while True:
        method, arguments = connection.recv()
        try:
            answer = getattr(lane, method)(*arguments)
        except TiebreakError as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"a lane failed:\n{traceback.format_exc()}")
        connection.send(answer)


def main(link: socket.socket, parent: int) -> None:
    die_with_parent(parent)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Held to the end: a SIGTERM during its finaliser would print a traceback.
    lane, connection = Lane(), Connection(link.detach())
    try:
        with contextlib.suppress(EOFError, ConnectionError):
            serve(connection, lane)
        lane.close()
    finally:
        if lane.runner is not None:
            lane.runner.bench.worker.kill()
        os._exit(0)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]))
