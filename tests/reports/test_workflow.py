"""The nightly workflow's steps, as it gives them, in a repository with a remote of its own."""

import os
import shlex
import subprocess

import pytest
import yaml
from support import ROOT, WRONG, python, record, write_kernel

JOBS = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())["jobs"]


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout


def steps(job, *options, **variables):
    """Run the job's nox steps, and give each one's exit status."""
    ended = {}
    for step in JOBS[job]["steps"]:
        if step.get("run", "").startswith(".venv/bin/nox "):
            words = [variables.get(word.lstrip("$"), word) for word in shlex.split(step["run"])]
            environment = os.environ | {"GITHUB_STEP_SUMMARY": os.path.abspath("summary.md")}
            nox = ("-m", "nox", "-f", ROOT / "noxfile.py")
            ran = python(*nox, *words[1:], *options, env=environment)
            print(ran.stdout, ran.stderr)
            ended[words[2].removeprefix("nightly_")] = ran.returncode
    return ended


@pytest.fixture
def night(tmp_path, monkeypatch):
    """Each night starts in a fresh checkout, so only the remote can hold history."""
    git("init", "--bare", "remote")

    def run(seed, fault, *shards):
        git("clone", tmp_path / "remote", tmp_path / seed)
        monkeypatch.chdir(tmp_path / seed)
        write_kernel(".", fault)
        (tmp_path / seed / "baseline.toml").touch()
        options = ("-t", "./kernel.py", "--cases", 200, "--max-elements", 32, "--jobs", 1)
        for shard in shards:
            assert steps("shard", *options, SHARD=shard, GITHUB_RUN_ID=seed) == {"shard": 0}
        ended = steps("report")
        assert git("ls-files") == ""
        return ended, (tmp_path / seed / "summary.md").read_text()

    return run


def test_a_quiet_night_passes_and_a_bad_one_is_published_before_it_fails(night, tmp_path):
    published = {"merge": 0, "history": 0, "site": 0}
    ended, summary = night("20000000001", "", "1/1")
    assert ended == published | {"verdict": 0}
    assert summary.startswith("## tiebreak: Nothing new\n")

    ended, summary = night("20000000002", f"if k > 1: {WRONG}", "1/2")
    assert ended == published | {"verdict": 1}
    assert "new finding" in summary and "shard 2/2 is missing" in summary
    assert record("build/nightly/run")["findings"][0]["id"] in summary
    history = (tmp_path / "20000000002/build/nightly/site/history.csv").read_text()
    assert [row.split(",")[1] for row in history.split()[1:]] == ["20000000001", "20000000002"]
    assert git("-C", tmp_path / "remote", "rev-list", "--count", "nightly-history") == "2\n"
