"""The manual's links lead somewhere, and its commands and examples work."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer.main
from safetensors.numpy import save_file
from support import ROOT, WRONG, cli, python, record, write_kernel

from tiebreak.cli.app import app

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
COMMANDS = typer.main.get_command(app).commands
PLACEHOLDERS = re.compile(r"\b(?:ID|89953d|4be1f0)\b")


def commands(text):
    return [line for line in text.splitlines() if line.startswith("tiebreak ")]


def examples(page):
    """Its shell commands and whole Python programs, in order. A GPU's are left out."""
    for language, text in BLOCK.findall(page.read_text()):
        if language == "sh":
            yield from commands(text)
        elif language == "python" and "from tiebreak" in text and "import cupy" not in text:
            yield text


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        path = page.parent / name if name else page
        assert path.exists() and (not anchor or anchor in anchors(path)), link


def test_every_command_shown_has_real_options():
    blocks = (text for page in PAGES for _, text in BLOCK.findall(page.read_text()))
    shown = [line for text in blocks for line in commands(text)]
    assert len(shown) > 20
    for line in shown:
        _, name, *words = shlex.split(line, comments=True)
        options = {spelling for each in COMMANDS[name].params for spelling in each.opts}
        assert {word for word in words if word.startswith("-")} <= options, line


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    for name, command in COMMANDS.items():
        options = [each.opts for each in command.params if each.opts[0].startswith("-")]
        assert re.search(rf"(`|tiebreak ){name}\b", manual)
        assert [opts for opts in options if not any(each in manual for each in opts)] == []


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The files and runs that the pages speak of, with settings that keep runs short."""
    folder = tmp_path_factory.mktemp("project")
    write_kernel(folder, f"if n > 2:\n    {WRONG}", {"dtypes": ["float32"]})
    settings = 'targets = ["kernel.py"]\nseed = 1\ncases = 300\nmax-elements = 64\njobs = 1'
    (folder / "pyproject.toml").write_text(f"[tool.tiebreak]\n{settings}\n")
    (folder / "examples").symlink_to(ROOT / "examples")
    logits = np.random.default_rng(0).standard_normal((2, 500), np.float32)
    np.save(folder / "logits.npy", logits)
    save_file({"logits": logits}, folder / "logits.safetensors")
    assert cli("run", "--out", "DIR", cwd=folder).returncode == 1
    for name in ("monday", "night", "tiebreak-runs/1"):
        shutil.copytree(folder / "DIR", folder / name)
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if list(examples(page))], ids=lambda page: page.name
)
def test_the_examples_run(require, project, page):
    require("torch", "onnxruntime")
    shutil.copytree(project, Path(), symlinks=True, dirs_exist_ok=True)
    found = record("DIR")["findings"][0]["id"]
    path = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in examples(page):
        if commands(example):
            line = PLACEHOLDERS.sub(found, example)
            ended = subprocess.run(line, shell=True, capture_output=True, text=True, env=path)
            allowed = (0,) if "# exits 0" in line else (0, 1)
        else:
            ended, allowed = python("-c", example), (0,)
        assert ended.returncode in allowed, (example, ended.stderr)
