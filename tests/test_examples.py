"""The examples, the Python API and the pytest plugin."""

import os
import re
import shutil

import pytest
from support import ROOT, cli, python

from tiebreak.testing import TiebreakError, assert_conforms, run

EXAMPLES = ROOT / "examples"
FEW = {"seed": 1, "cases": 2000, "max_elements": 20_000}


@pytest.mark.parametrize("name", ["numpy", "torch"])
def test_the_sound_examples_conform(require, name):
    require(name)
    outcome = assert_conforms(EXAMPLES / f"{name}_topk.py", **FEW)
    assert outcome.tables.run.targets[0]["checks"] > 1800


def test_the_radix_select_in_c_conforms(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    ended = python("-m", "pytest", EXAMPLES / "radix", "--tiebreak-cases=4000", env=environment)
    assert "1 passed" in ended.stdout, ended.stdout


def test_the_faulty_example_does_not():
    with pytest.raises(AssertionError, match="greatest or least value"):
        assert_conforms(EXAMPLES / "negated_topk.py", **FEW)


def test_the_guide_s_first_kernel_conforms(tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/kernels.md").read_text(), re.S)[1]
    (tmp_path / "kernel.py").write_text(source)
    assert run("kernel.py", **FEW).findings == []


@pytest.mark.parametrize(
    ("target", "options", "said"),
    [
        ("numpy", {"dtype": "int8"}, "Did you mean 'dtypes'"),
        (len, {}, "put the function in a kernel file"),
    ],
)
def test_the_api_names_a_mistake(target, options, said):
    with pytest.raises(TiebreakError, match=said):
        run(target, **options)


def test_a_kernel_imports_what_its_caller_can(tmp_path, monkeypatch):
    (tmp_path / "kernel.py").write_text("from numpy_topk import CONTRACT, topk")
    monkeypatch.syspath_prepend(EXAMPLES)
    assert run("kernel.py", **FEW).findings == []


def test_the_plugin_in_another_project(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    for name in ("numpy_topk.py", "negated_topk.py"):
        shutil.copy(EXAMPLES / name, project)
    (project / "test_kernels.py").write_text(
        "import numpy_topk\n"
        "def test_sound(tiebreak): tiebreak(numpy_topk)\n"
        "def test_faulty(tiebreak): tiebreak('negated_topk.py')\n"
    )
    ended = python("-m", "pytest", project, "--tiebreak-cases=1500", "--tiebreak-seed=3")
    assert "1 failed, 1 passed" in ended.stdout
    assert "tiebreak repro" in ended.stdout
    assert "seed 3" in ended.stdout


def test_an_adapter_from_another_package(tmp_path):
    source = shutil.copytree(EXAMPLES / "adapter", tmp_path / "adapter")
    install = ("-m", "pip", "install", "--no-build-isolation", "--no-index", "--target", "site")
    assert python(*install, source).returncode == 0
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert re.search(r"heapq +1.0", cli("targets", env=environment).stdout)
    ended = cli("run", "-t", "heapq", "--cases", 500, "--max-elements", 999, env=environment)
    assert ended.returncode == 0, ended.stderr
