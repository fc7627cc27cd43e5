import os
import resource
import signal
from pathlib import Path

import pandas as pd
import psutil
import pytest
from support import cli, record

SLOW = os.environ | {"PAUSE": "0.004"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_opens_and_resumes_to_the_same_result(plan, number):
    process = plan.start(*plan.options, env=SLOW)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(number)
    assert process.wait() == (-number if number == signal.SIGKILL else 2)
    _, alive = psutil.wait_procs(children, timeout=5)
    assert children and not [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]

    assert not record("run")["complete"] and 0 < len(pd.read_parquet("run/results.parquet")) < 2500
    shown = cli("show", "run")
    assert shown.returncode == 2 and "--resume run" in shown.stderr and "topk" in shown.stdout
    assert cli("run", "--resume", "run", "-t", plan.kernel).returncode == 1
    assert plan.outcome("run") == plan.whole and Path("run/results.parquet").is_file()


def test_a_run_whose_writes_fail_is_kept_and_resumes(plan):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))

    ended = cli("run", *plan.options, "--out", "run", preexec_fn=little_room)
    assert ended.returncode == 2 and "--resume run" in ended.stderr
    assert "Traceback" not in ended.stderr and not record("run")["complete"]
    assert cli("show", "run").returncode == 2
    assert cli("run", "--resume", "run", "-t", plan.kernel).returncode == 1
    assert plan.outcome("run") == plan.whole


def test_what_cannot_be_resumed_is_refused(plan):
    def refusal(*options):
        ended = cli("run", "--resume", *options)
        assert ended.returncode == 2
        return ended.stderr

    process = plan.start(*plan.options, env=os.environ | {"PAUSE": "0.02"})
    assert "still writing" in refusal("run", "-t", plan.kernel)
    process.terminate()
    process.wait()
    assert "name kernel.py again with -t" in refusal("run")
    assert "keeps its own seed" in refusal("run", "--seed", 4)
    Path("kernel.py").write_text(plan.kernel.read_text() + "# changed\n")
    assert "when this run began" in refusal("run", "-t", "kernel.py")
    assert "nothing to resume" in refusal(plan.kernel.parent / "whole")


@pytest.mark.parametrize("room", [100, 4000])
def test_a_run_with_no_room_to_begin_leaves_its_folder_free(plan, room):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    ended = cli("run", "-t", "numpy", "--cases", 10, "--out", "run", preexec_fn=little_room)
    assert ended.returncode == 2 and "Traceback" not in ended.stderr
    assert not list(Path("run").glob("*"))
