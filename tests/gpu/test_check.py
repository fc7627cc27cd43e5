"""The steps of `nox -s gpu`, as far as they can run with no GPU."""

import os
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, python

IN_CHECKOUT = """
import subprocess, sys
from importlib import util
from gpu_checkout import importable
assert not util.find_spec("tiebreak")
with importable():
    sys.exit(subprocess.run([sys.executable, *sys.argv[1:]]).returncode)
"""


@pytest.fixture
def bare_python(tmp_path):
    """A Python with every installed package but tiebreak."""
    venv.create(tmp_path / "bare", symlinks=True)
    (site,) = (tmp_path / "bare").glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "tiebreak" not in entry.name:
            (site / entry.name).symlink_to(entry)
    return tmp_path / "bare" / "bin" / "python"


def test_conformance_runs_from_a_plain_checkout(bare_python, builds):
    step = [ROOT / "benchmarks" / "gpu_conformance.py", ROOT / "tests/gpu/host/target.py"]
    options = ["--path=general", "--seed=1", "--out=run", "--cases=100", "--max-elements=99"]
    variables = os.environ | {"PYTHONPATH": str(ROOT / "benchmarks"), "HOST_BUILDS": str(builds)}
    command = [bare_python, "-c", IN_CHECKOUT, *step, *options]
    ended = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=600)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "100 cases ran on both the GPU and the CPU. Answers that differ: 0." in ended.stdout


@pytest.mark.parametrize(
    ("verdict", "answer", "same"), [("pass", 7, True), ("pass", 8, False), ("not-run", 0, False)]
)
def test_the_gpus_answers_must_be_the_cpus(benchmarks, verdict, answer, same):
    rows = {"target": ["reference", "gpu"], "verdict": ["pass", verdict], "answer": [7, answer]}
    results = pd.DataFrame(rows | {"band": "tiny", "serial": 0, "call": 5})
    assert benchmarks("gpu_conformance").compare(results)[1] == same


def test_a_skipped_test_fails_its_step(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    ended = python(ROOT / "benchmarks" / "gpu_equality.py", "test_index_dtypes and uint8")
    assert (ended.returncode, "2 passed, 2 skipped" in ended.stdout) == (1, True)


def test_a_step_that_fails_or_hangs_spares_the_others(benchmarks, tmp_path):
    import psutil

    run_together = benchmarks("gpu_steps").run_together
    steps = {"fails": ["-c", "exit(3)"], "passes": ["-c", "print('said')"]}
    endings = run_together(steps, time.monotonic() + 60, tmp_path)
    assert endings == {"fails": "FAILED with status 3", "passes": "passed"}
    assert (tmp_path / "passes.log").read_text() == "said\n"
    before = set(psutil.Process().children())
    endings = run_together({"hangs": ["-c", "import time; time.sleep(60)"]}, 0, tmp_path)
    assert endings == {"hangs": "FAILED: out of time"}
    assert set(psutil.Process().children()) <= before


def test_the_check_fails_if_a_chosen_step_does(benchmarks, monkeypatch, capsys):
    check = benchmarks("gpu_check")
    assert check.stages(Path(), 1)[-1].until < 8 * 60
    stages = [check.Stage(60, {"good": ["-c", ""]}), check.Stage(90, {"bad": ["-c", "exit(1)"]})]
    monkeypatch.setattr(check, "stages", lambda *_: stages)
    monkeypatch.setattr(check, "obstacle", lambda: None)
    for status, steps in enumerate((["go"], [])):
        monkeypatch.setattr(sys, "argv", ["gpu_check.py", *steps, f"--out=out{status}"])
        assert check.main() == status
    with pytest.raises(SystemExit):
        check.main()
    assert "cannot make the folder out1" in capsys.readouterr().err
