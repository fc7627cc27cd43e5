import os
import pty
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support import ROOT, WRONG, cli, python, record, write_kernel

FEW = ("--seed", 1, "--cases", 800, "--max-elements", 256)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-t", "troch"], "Did you mean 'torch'"),
        (["-t", "./missing.py"], "no kernel file './missing.py'"),
        (["-t", "./broken.py"], "broken.py: it does not import (line 1)"),
        (
            ["-t", "numpy", "-t", "./kernel.py", "-t", "./broken.py"],
            "broken.py: it does not import",
        ),
        (["--op", "top_k"], "Did you mean 'topk'"),
        (["--dtype", "fp32"], "unknown dtype 'fp32'"),
        (["--profile", "fast"], "quick, nightly"),
        (["--cases", "0"], "--cases must be a whole number of at least 1"),
        (["--time", "nan"], "--time must be"),
        (["--max-elements", 2**40], "--max-elements must be"),
        (["--seeds", "1"], "--seed"),
        (["-t", "numpy", "--op", "topk"], "numpy has nothing to run"),
        (["-t", "numpy", "--out", "kernel.py/run"], "Choose another with --out"),
    ],
)
def test_a_job_that_cannot_be_done_is_exit_2(tmp_path, arguments, said):
    write_kernel(tmp_path)
    (tmp_path / "broken.py").write_text("raise RuntimeError('no device')")
    ended = cli("run", *arguments)
    assert ended.returncode == 2
    assert said in ended.stderr
    assert "Traceback" not in ended.stderr
    assert not (tmp_path / "tiebreak-runs").exists()


def test_an_uninstalled_target_says_how_to_install_it():
    hidden = "import sys; sys.modules['torch'] = None; from tiebreak.cli.app import main; main()"
    ended = python("-c", hidden, "run", "-t", "torch")
    assert ended.returncode == 2
    assert 'pip install ".[torch]"' in ended.stderr
    listed = python("-c", hidden, "targets").stdout.splitlines()
    assert any(line.startswith("torch") and "not installed" in line for line in listed)
    assert any(line.startswith("numpy") and "ready" in line for line in listed)


def test_judging_nothing_is_never_success(tmp_path):
    ended = cli("run", "-t", write_kernel(tmp_path, "raise NotImplementedError"), *FEW)
    assert ended.returncode == 2
    assert "refused every call" in ended.stderr
    assert "100.0%" in ended.stdout


def test_a_run_folder_is_never_overwritten(tmp_path):
    arguments = ("run", "-t", write_kernel(tmp_path), *FEW, "--out", "run")
    assert cli(*arguments).returncode == 0
    assert {path.name for path in tmp_path.iterdir()} <= {"kernel.py", "__pycache__", "run"}
    before = (tmp_path / "run/run.json").read_bytes()
    again = cli(*arguments)
    assert (again.returncode, (tmp_path / "run/run.json").read_bytes()) == (2, before)
    assert "already exists" in again.stderr


def test_the_same_seed_gives_the_same_checks_with_any_number_of_jobs(tmp_path):
    kernel = write_kernel(tmp_path)
    tables = []
    for jobs in (1, 2):
        assert cli("run", "-t", kernel, *FEW, "--jobs", jobs, "--out", jobs).returncode == 0
        table = pd.read_parquet(f"{jobs}/results.parquet")
        assert len(table) == 800
        assert (
            table["check"].sum()
            == table["call"].nunique()
            == record(f"{jobs}")["targets"][0]["checks"]
        )
        table = table.drop(columns=["seconds", "check"])
        tables.append(table.sort_values(["band", "serial"], ignore_index=True))
    pd.testing.assert_frame_equal(*tables)
    assert record("1")["plan"] == record("2")["plan"]


def test_filters(tmp_path):
    arguments = ("--op", "sort", "--op", "argmax", "--dtype", "int8", "--out", "run")
    assert cli("run", "-t", "numpy", *FEW, *arguments).returncode == 0
    table = pd.read_parquet("run/results.parquet")
    assert (set(table["op"]), set(table["dtype"])) == ({"sort", "argmax"}, {"int8"})
    assert (table["length"] * table["rows"]).max() <= 256


def test_from_a_failure_to_its_replay(tmp_path):
    folder = tmp_path / "é x"
    folder.mkdir()
    kernel = write_kernel(folder, f"if n > 4 and x.strides[axis] > 4: {WRONG}", {"sorted": [False]})
    ended = cli("run", "-t", "é x/kernel.py", *FEW, "--fail-fast", "--out", "the run")
    assert ended.returncode == 1
    assert "\x1b" not in ended.stdout + ended.stderr
    lines = dict(re.findall(r"^  (\w+) +(.+)", ended.stdout, re.M))
    assert {"when", "input", "got", "due", "promise"} <= set(lines)
    replay = shlex.split(lines["replay"])[1:]
    assert cli(*replay).returncode == 1
    assert cli("show", "the run").returncode == 1

    identity = record("the run")["findings"][0]["id"]
    shutil.move("the run", "moved")
    unnamed = cli("repro", identity, "--run", "moved")
    assert (unnamed.returncode, "-t ./kernel.py" in unnamed.stderr) == (2, True)
    assert cli("repro", identity, "--run", "moved", "-t", "reference").returncode == 0
    assert "cannot express" in cli("repro", identity, "--run", "moved", "-t", "numpy").stderr
    assert "unknown finding" in cli("repro", "000000", "--run", "moved").stderr
    write_kernel(folder)
    fixed = cli("repro", identity, "--run", "moved", "-t", kernel)
    assert (fixed.returncode, "Not reproduced" in fixed.stdout) == (0, True)

    for name in (f"repro/{identity}.npz", "run.json"):
        (tmp_path / "moved" / name).write_bytes(b"{damaged")
        damaged = cli("repro", identity, "--run", "moved", "-t", kernel)
        assert (damaged.returncode, name in damaged.stderr) == (2, True)


def test_a_terminal_gets_live_progress():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "tiebreak.cli", "run", "-t", ROOT / "examples/numpy_topk.py"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*command, "--time", "1"], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        while b"Stored in" not in shown:
            shown += os.read(ours, 1 << 16)
    os.close(ours)
    assert shown.count(b"cases, 0 sighted") > 1
    assert b"\x1b[" in shown


def test_a_layout_that_no_rank_allows_is_not_called_unreached():
    kernel = write_kernel(".", contract={"ranks": [1]})
    ended = cli("run", "-t", kernel, "--seed", 1, "--cases", 1500, "--max-elements", 64)
    assert ended.returncode == 0 and "Covered" in ended.stdout and "layout" not in ended.stdout
