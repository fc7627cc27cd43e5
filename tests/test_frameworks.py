"""The real frameworks and the reference, end to end."""

import ast
import sys

import pytest
from support import cli, python, record

from tiebreak.reference_impl.ops import OPS
from tiebreak.reports.coverage import coverage
from tiebreak.reports.tables import load
from tiebreak.testing import run

FRAMEWORKS = ["numpy", "torch", "tensorflow", "onnxruntime"]


@pytest.fixture(scope="module")
def tables(require, tmp_path_factory):
    require(*FRAMEWORKS, "onnx")
    folder = tmp_path_factory.mktemp("run")
    ended = cli("run", "--seed", 7, "--cases", 7000, "--max-elements", 4096, "--out", folder)
    assert ended.returncode == 1, ended.stderr
    return load(folder)


def test_every_op_of_every_framework_is_checked(tables):
    assert [target["name"] for target in record(tables.run.folder)["targets"]] == FRAMEWORKS
    for target in tables.run.targets:
        assert target["checks"] > 5000
        assert (tables.matrix.loc[target["name"]].loc[list(target["dtypes"]), "checks"] > 30).all()
    assert coverage(tables)["missed"].map(len).sum() < 5


def test_tensorflow_s_known_faults_are_found_by_generation(tables):
    found = tables.findings.query("target == 'tensorflow'")
    nan = found[(found["op"] == "sort") & found["trigger"].str.contains("NaN")]
    assert set(nan["promise"]) == {"implied"}
    gradient = found[(found["op"] == "topk_grad") & (found["rule"] == "raises")]
    assert gradient["trigger"].str.contains("index_dtype=.*int64").any()


def test_a_script_for_each_cause_fails_with_its_framework_alone(tables):
    for finding in tables.run.findings:
        script = tables.run.folder / finding["script"]
        imported = {
            (getattr(node, "module", None) or node.names[0].name).split(".")[0]
            for node in ast.walk(ast.parse(script.read_text()))
            if isinstance(node, ast.Import | ast.ImportFrom)
        }
        assert imported - sys.stdlib_module_names <= {
            "numpy",
            "ml_dtypes",
            "onnx",
            finding["target"],
        }
        assert finding["promise"]["url"].startswith("https://")
        if finding["id"] == finding["cause"]:
            ended = python(script)
            error = (
                finding["got"].split(":")[0] if finding["rule"] == "raises" else "AssertionError"
            )
            assert (ended.returncode, error in ended.stderr) == (1, True), ended.stderr


def test_a_finding_replays_on_its_own_target_and_not_on_another(tables):
    found = tables.findings.query("target == 'tensorflow' and op == 'sort'")
    replay = ("repro", found["id"].iloc[0], "--run", tables.run.folder)
    assert cli(*replay).returncode == 1
    assert cli(*replay, "-t", "torch").returncode == 0


def test_targets_are_compared_on_the_same_cases(tables):
    row = tables.differences.set_index(["a", "b", "op"]).loc["torch", "onnxruntime", "topk"]
    assert 0 < row["differ"] < row["shared"]
    assert "ties" in row["reasons"]
    example = tables.results[tables.results["case"] == row["smallest"]]
    assert example[example["target"].isin(["torch", "onnxruntime"])]["answer"].nunique() > 1


def test_the_reference_passes_every_case_of_every_op():
    outcome = run("reference", seed=7, cases=20_000)
    assert outcome.findings == []
    assert set(outcome.tables.results["verdict"]) == {"pass", "unsupported"}
    assert set(outcome.tables.matrix.loc["reference"].index) == set(OPS)
