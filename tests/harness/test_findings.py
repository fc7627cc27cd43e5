"""Whole runs on kernels with known faults: what is found, how small, and in what words."""

import ast

import pytest
from support import ROOT, WRONG, python, write_kernel

from tiebreak.reference_impl.dtypes import NAMES
from tiebreak.testing import run

SMALL = {"seed": 1, "cases": 4000, "max_elements": 4096}


def findings(tmp_path, fault, contract=None, top="", **options):
    """Each script must fail, and pass once the fault is gone."""
    outcome = run(write_kernel(tmp_path, fault, contract, top), **SMALL | options)
    scripts = [outcome.folder / finding["script"] for finding in outcome.findings]
    for script in scripts:
        assert python(script).returncode != 0, script.read_text()
    write_kernel(tmp_path, "assert 0 <= k <= n", contract)
    for script in scripts:
        ended = python(script)
        assert ended.returncode == 0, ended.stderr
    return outcome.findings


@pytest.mark.parametrize(
    ("condition", "trigger", "elements"),
    [
        ("n >= 137", "axis length >= 137", 137),
        ("40 <= n <= 90", "axis length from 40 to 90", 40),
        ("n > 20 and n % 8", "axis length >= 21, not a multiple of 8", 21),
        ("n >= 48 and n % 16 == 0", "axis length >= 48, a multiple of 16", 48),
        ("k >= 19", "k >= 19", 20),
        ("n and x.size // n >= 23", "rows >= 23", 46),
        ("x.size >= 600", "elements >= 600", 600),
        ("x.dtype == 'int32' and not largest", "int32 only; smallest first", 2),
        ("n > 30 and np.isneginf(x).any()", "float32 only; axis length >= 31; needs -inf", 31),
        ("n >= 16 and n.bit_count() == 1", "axis length >= 16, a power of two", 16),
        ("min(x.strides) < 0", "reversed layout", 2),
    ],
)
def test_the_trigger_is_exact_and_the_input_least(tmp_path, condition, trigger, elements):
    contract = {"dtypes": ["float32", "int32"], "sorted": [False]}
    (finding,) = findings(tmp_path, f"if {condition}: {WRONG}", contract)
    assert finding["trigger"].removeprefix("float32 only; ") == trigger.removeprefix(
        "float32 only; "
    )
    assert finding["elements"] == elements


def test_a_fault_is_looked_for_in_related_ops_that_the_plan_does_not_reach(tmp_path):
    both = """
    def argmax(x, axis): return x.argmax(axis) * (x.shape[axis] < 2)
    def argmin(x, axis): return x.argmin(axis) * (x.shape[axis] < 2)
    __all__ = ["argmax", "argmin"]
    """
    kernel = write_kernel(tmp_path, contract={"lengths": {"min": 2}, "empty": False}, top=both)
    outcomes = (run(kernel, seed=seed, cases=1, jobs=1) for seed in range(20))
    outcome = next(each for each in outcomes if each.findings)
    assert {finding["op"] for finding in outcome.findings} == {"argmax", "argmin"}
    assert len(outcome.tables.results) == 1


def test_a_fault_in_every_dtype_is_one_finding_with_one_id(tmp_path):
    fault, contract = f"if n >= 33 and k < n: {WRONG}", {"dtypes": list(NAMES)}
    ids = set()
    for seed in (1, 2, 3):
        (finding,) = findings(tmp_path, fault, contract, seed=seed)
        assert finding["dtypes"] == list(NAMES)
        ids.add(finding["id"])
    assert len(ids) == 1


def test_a_rare_fault_shows_beside_a_common_one(tmp_path):
    fault = f"if largest or (n > 2000 and x.dtype == 'int64'): {WRONG}"
    found = findings(tmp_path, fault, {"dtypes": ["float32", "int64"], "sorted": [False]})
    common, rare = sorted(found, key=lambda finding: finding["elements"])
    assert common["trigger"] == "largest first"
    assert "int64 only" in rare["trigger"]
    assert "axis length >= 2001" in rare["trigger"]
    assert common["failures"] > 5 * rare["failures"]


@pytest.mark.parametrize(
    ("fault", "contract", "rule"),
    [
        ("if n > 50: os.kill(os.getpid(), signal.SIGSEGV)", {}, "crash"),
        ("if n > 50: os._exit(0)", {}, "crash"),
        ("while n > 50: pass", {}, "timeout"),
        ("if n > 50: raise KeyError(n)", {}, "raises"),
        ("if n > 50: return None", {}, "outputs"),
        ("if n > 50: return x, indices", {}, "shape"),
        ("if n > 50: return np.take_along_axis(x, indices, axis), indices * 1.0", {}, "dtype"),
        ("if n > 50 and x.size: x.flat[0] = 7", {}, "input"),
        ("if n > 50: indices[...] = 0", {}, "indices"),
        ("if n > 50: return np.take_along_axis(x, indices, axis) / 2, indices", {}, "values"),
        ("if n > 50: indices = np.flip(indices, axis)", {}, "order"),
        (
            "if n > 50: indices = n - 1 - best(np.flip(x, axis), k, axis, largest)",
            {"ties": "lower-index-first"},
            "ties",
        ),
        ("if n > 50 and largest: indices = best(-x, k, axis, False)", {"nan": "largest"}, "nan"),
    ],
)
def test_each_rule_has_a_script_and_the_run_goes_on(tmp_path, fault, contract, rule):
    (finding,) = findings(tmp_path, fault, contract, cases=1500, timeout=0.5)
    assert finding["rule"] == rule
    assert "axis length >= 51" in finding["trigger"]


ABORT = "os.abort()"


@pytest.mark.parametrize(
    ("condition", "contract", "trigger"),
    [
        ("k == 0", {}, "k = 0"),
        ("k == n", {}, "k = axis length"),
        ("x.size == 0", {}, "an empty input"),
        ("n == 0", {}, "axis length = 0"),
        ("n == 17", {}, "axis length = 17"),
        ("k > n", {"refuses": ["k-above-n"]}, "invalid call (k-above-n)"),
    ],
)
def test_a_crash_at_an_edge_hides_no_other_fault(tmp_path, condition, contract, trigger):
    fault = f"if n >= 500 and x.size and 0 < k < n: {ABORT}"
    top = f"""
        inner = topk
        def topk(x, k, axis, *rest):
            n = x.shape[axis]
            if {condition}: {ABORT}
            return inner(x, k, axis, *rest)
    """
    triggers = [finding["trigger"] for finding in findings(tmp_path, fault, contract, top)]
    assert len(triggers) == 2
    assert trigger in triggers
    assert any("axis length >= 500" in words for words in triggers)


def test_a_kernel_that_wears_out(tmp_path):
    fault = f"CALLS.append(1)\nif len(CALLS) > 300: {WRONG}"
    (finding,) = findings(tmp_path, fault, {"sorted": [False]}, "CALLS = []", cases=1500)
    assert (finding["nature"], finding["elements"]) == ("stateful", 2)


def test_where_nan_is_undefined_a_script_asks_only_for_indices_in_range(tmp_path):
    fault = "if k and np.isnan(x).any(): return np.take_along_axis(x, indices, axis), indices + n"
    outcome = run(write_kernel(tmp_path, fault, {"nan": "undefined"}), **SMALL, fail_fast=True)
    script = outcome.folder / outcome.findings[0]["script"]
    assert python(script).returncode == 1
    write_kernel(tmp_path, "return np.ones(indices.shape, x.dtype), indices * 0")
    assert python(script).returncode == 0


def test_a_missing_refusal(tmp_path):
    top = """
        sound = topk
        def topk(x, k, axis, *rest): return sound(x, min(k, x.shape[axis]), axis, *rest)
    """
    (finding,) = findings(tmp_path, "", {"refuses": ["k-above-n"]}, top)
    assert (finding["rule"], finding["trigger"]) == ("accepts", "invalid call (k-above-n)")


def test_a_flaky_failure_is_told_as_such(tmp_path):
    fault = f"if n > 10 and RNG.random() < 0.05: {WRONG}"
    (finding,) = findings(tmp_path, fault, {"sorted": [False]}, "RNG = np.random.default_rng()")
    assert finding["nature"] == "flaky"
    assert finding["elements"] <= 22


def test_a_failure_seen_once_is_never_dropped(tmp_path):
    fault = "if k and x.size and not os.path.exists('once'): open('once', 'w'); return None"
    (finding,) = run(write_kernel(tmp_path, fault), **SMALL, jobs=1).findings
    assert finding["nature"] == "flaky"
    assert "seen once" in finding["trigger"]


def test_a_failure_that_needs_an_earlier_call_is_replayed_with_it(tmp_path):
    fault = """
        if LAST[:1] == [(x.shape, k, axis, largest)]: indices = LAST[1]
        LAST[:] = (x.shape, k, axis, largest), indices
    """
    found = findings(tmp_path, fault, {"sorted": [False]}, "LAST = []")
    assert {(finding["nature"], len(finding["calls"])) for finding in found} == {("stateful", 2)}
    assert min(finding["elements"] for finding in found) == 2


def test_a_target_s_words_stay_text_and_name_no_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "s3cret-token-value")
    message = (
        "[red]\\x1b[2J\\n\\\"\\\"\\\" import os; ' + __file__ + ' ' + os.environ['SOME_TOKEN']"
    )
    kernel = write_kernel(tmp_path, f"if n > 5: raise ValueError('{message})")
    outcome = run(kernel, **SMALL, fail_fast=True)
    script = (outcome.folder / outcome.findings[0]["script"]).read_text()
    shown = outcome.summary.replace(f"-t {kernel}", "")
    for text in (script, shown, (outcome.folder / "run.json").read_text()):
        assert "[red]" in text
        assert not any(secret in text for secret in ("\x1b", str(tmp_path), "s3cret"))
    assert "[red]" not in ast.unparse(ast.parse(script))


@pytest.mark.parametrize(
    "kernel", sorted(ROOT.glob("benchmarks/kernels/sound/[!_]*.py")), ids=lambda path: path.stem
)
def test_a_sound_kernel_raises_no_alarm(kernel):
    outcome = run(kernel, seed=1, cases=3000, max_elements=2048, time=8)
    assert outcome.findings == []


@pytest.mark.parametrize(
    "name",
    [
        "grad_gathers",
        "grad_matches_by_value",
        "kthvalue_mirrored_rank",
        "argmax_signed_compare",
        "integers_through_double",
        "radix_splits_zeros",
        "tail_mask_off_by_one",
    ],
)
def test_faults_in_other_ops_are_found_and_their_scripts_fail(name):
    outcome = run(
        ROOT / f"benchmarks/kernels/faulty/{name}.py", seed=1, cases=20_000, fail_fast=True
    )
    ended = python(outcome.folder / outcome.findings[0]["script"])
    assert "AssertionError" in ended.stderr
