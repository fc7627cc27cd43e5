"""`bisect`: on real releases, and its search on every small history."""

from itertools import product

import pytest
from support import cli, record

from tiebreak.harness.releases.bisection import Step, narrow


@pytest.mark.parametrize("came", [True, False])
def test_the_search_brackets_the_change_whichever_releases_cannot_tell(came):
    for change, tells in product(range(1, 8), product((True, False), repeat=6)):
        tells, tried = (True, *tells, True), []
        steps = [Step(str(n), (n >= change) == came if tells[n] else None, "") for n in range(8)]

        def step(version, steps=steps, tried=tried):
            tried.append(version)
            return steps[int(version)]

        before, after, passed_over = narrow(steps[0], list("123456"), steps[7], step)
        last = max(n for n in range(change) if tells[n])
        first = min(n for n in range(change, 8) if tells[n])
        assert (before, after) == (steps[last], steps[first])
        assert passed_over == [str(n) for n in range(last + 1, first)]
        assert len(tried) == len(set(tried)) <= 3 + tells.count(False)


@pytest.fixture(scope="module")
def crash(tmp_path_factory, environments):
    """The arguments that name ONNX Runtime's crash on an empty batch, found by generation."""
    folder = tmp_path_factory.mktemp("crash") / "run"
    options = ("--op", "topk", "--dtype", "int64", "--cases", 1500, "--max-elements", 16)
    cli("run", "-t", "onnxruntime@1.30.0", *options, "--seed", 1, "--out", folder)
    (finding,) = (each for each in record(folder)["findings"] if each["verdict"] == "crash")
    assert finding["elements"] == 0
    return finding["id"], "--run", folder


def test_it_names_the_release_that_fixed_a_crash(crash):
    done = cli("bisect", *crash, "--bad", "1.30.0", "--good", "1.31.1")
    assert done.returncode == 0
    assert f"onnxruntime 1.31.0 is the first release without {crash[0]}." in done.stdout


def test_it_passes_over_a_release_that_cannot_be_installed(crash, environments, monkeypatch):
    cli("repro", *crash, "-t", "onnxruntime@1.31.1")
    for built in environments.glob("onnxruntime@1.31+*"):
        built.rename(environments / "set aside")
    (forbidden := environments / "constraints.txt").write_text("onnxruntime!=1.31.0")
    monkeypatch.setenv("UV_CONSTRAINT", str(forbidden))
    done = cli("bisect", *crash, "--bad", "1.30.0", "--good", "1.31.1")
    assert "passed over: cannot install onnxruntime 1.31.0" in done.stdout
    assert "1.31.1 is the first release that could be tried without" in done.stdout
    assert "It may have gone earlier, in 1.31.0." in done.stdout


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ("1.30.0", "1.31.1", "--bad 1.31.1 does not show the finding"),
        ("1.30", "1.30.0", "the same release"),
        ("./venv", "1.30.0", "--good must be one release"),
        ("1.31.1", "1.30.99", "--bad 1.30.99 cannot be used: cannot install"),
    ],
)
def test_ends_that_are_not_what_they_claim_are_refused(crash, good, bad, said):
    done = cli("bisect", *crash, "--good", good, "--bad", bad)
    assert done.returncode == 2
    assert said in done.stderr
