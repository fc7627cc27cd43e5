"""Every other runtime that has a CPU build, briefly and for real."""

import os
from pathlib import Path

import pytest
import tomlkit
from support import cli, python, record

from tiebreak.harness.catalogue import BUILT_IN, FRAMEWORKS
from tiebreak.reports.tables import load

CASES = {
    "torch:compile": 150,
    "tensorflow:xla": 1500,
    "tensorflow:litert": 1500,
    "jax": 1000,
    "jax:jit": 1000,
    "openvino": 1500,
    "paddle": 1500,
    "mlx": 1000,
}


def test_no_target_is_left_out():
    on_cpu = {name for name, target in BUILT_IN.items() if target.device == "cpu"}
    elsewhere = {"reference", "mxnet", *(target.name for target in FRAMEWORKS)}
    assert on_cpu - elsewhere == set(CASES)


@pytest.mark.parametrize("name", CASES)
def test_a_runtime_is_judged_and_a_script_confirms_what_it_finds(require, name):
    require(*BUILT_IN[name].needs)
    options = ("--seed", 1, "--cases", CASES[name], "--max-elements", 300, "--fail-fast")
    ended = cli("run", "-t", name, *options, "--out", "run")
    assert ended.returncode in (0, 1), ended.stderr
    tables = load("run")
    verdicts = tables.results["verdict"]
    assert verdicts.isin(["pass", "divergence"]).sum() > max(20, (verdicts == "violation").sum())
    for finding in tables.run.findings[:1]:
        assert finding["promise"]["url"].startswith("https://")
        shown = python(tables.run.folder / finding["script"])
        assert shown.returncode != 0
        assert not any(error in shown.stderr for error in ("NameError", "ImportError"))


def test_openvino_s_narrowed_int64_is_found_by_generation(require):
    require("openvino")
    cli("run", "-t", "openvino", "--dtype", "int64", "--seed", 1, "--cases", 400, "--out", "run",
        "--max-elements", 16)  # fmt: skip
    findings = record("run")["findings"]
    assert any("int64" in each["dtypes"] and each["elements"] <= 5 for each in findings)


def test_torch_compile_does_not_load_if_it_would_run_eagerly(require):
    require("torch")
    eager = os.environ | {"TORCHDYNAMO_DISABLE": "1"}
    ended = cli("run", "-t", "torch:compile", "--cases", 10, env=eager)
    assert ended.returncode == 2 and "eager" in ended.stderr


def test_one_entry_excuses_other_guises_of_a_nan_fault_only_on_its_own_release(require):
    require("openvino")
    plan = ("-t", "openvino", "--dtype", "float32", "--max-elements", 32, "--cases", 1500)
    cli("run", *plan, "--seed", 1, "--out", "one")
    cli("accept", "one", "--baseline", "known.toml")
    document = tomlkit.parse(Path("known.toml").read_text())
    entries = document["finding"]
    assert len(entries) > 1 and all("NaN" in entry["when"] for entry in entries)
    del entries[1:]
    Path("known.toml").write_text(tomlkit.dumps(document))
    assert cli("run", *plan, "--seed", 1, "--baseline", "known.toml").returncode == 0
    entries[0]["seen_in"] = ["2020.1"]
    Path("known.toml").write_text(tomlkit.dumps(document))
    assert cli("run", *plan, "--seed", 1, "--baseline", "known.toml").returncode == 1
