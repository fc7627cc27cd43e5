"""Installed outside the checkout, it holds every file and runs."""

import os
import shutil
import subprocess
import tomllib

import pytest
from support import ROOT, cli, python

FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
PIP = ("--no-deps", "--no-build-isolation", "--no-index")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs(tmp_path, route):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS.values():
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    files = {p.relative_to(source) for f in FOLDERS.values() for p in (source / f).rglob("*.*")}
    if route == "wheel":
        assert python("-m", "pip", "wheel", *PIP, source).returncode == 0
        (requirement,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
            subprocess.run([*git, *command], check=True, capture_output=True)
        requirement = f"git+{source.as_uri()}"
    assert python("-m", "pip", "install", *PIP, "--target", site, requirement).returncode == 0
    assert [file for file in files if not (site / "tiebreak" / file).exists()] == []

    environment = os.environ | {"PYTHONPATH": str(site)}
    where = python("-c", "import tiebreak.harness as h; print(h.__file__)", env=environment)
    assert where.stdout.startswith(str(site))
    kernel = ROOT / "examples/negated_topk.py"
    ended = cli("run", "-t", "numpy", "-t", kernel, "--seed", 1, "--cases", 1000, env=environment)
    assert ended.returncode == 1, ended.stderr
