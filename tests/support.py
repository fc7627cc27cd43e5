"""Writing small kernel files, and running tiebreak and its scripts as a user would."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent

SOUND = """
import os, signal, sys, time
import numpy as np

def best(x, k, axis, largest):
    if largest:
        order = np.argsort(np.flip(x, axis), axis=axis, kind="stable")
        order = np.flip(x.shape[axis] - 1 - order, axis)
    else:
        order = np.argsort(x, axis=axis, kind="stable")
    return order.take(np.arange(k), axis=axis)

def topk(x, k, axis, largest, sorted):
    n = x.shape[axis]
    indices = best(x, k, axis, largest)
{fault}
    return np.take_along_axis(x, indices, axis), indices
"""
# A fault's body that returns the worst elements in place of the best.
WRONG = "indices = best(x, k, axis, not largest)"


def write_kernel(folder, fault="", contract=None, top="", name="kernel.py"):
    """A stable top-k, with `fault` run just before it returns."""
    body = textwrap.indent(textwrap.dedent(fault), "    ")
    path = Path(folder) / name
    text = f"CONTRACT = {contract or {}!r}\n{SOUND.format(fault=body)}\n{textwrap.dedent(top)}"
    path.write_text(text, encoding="utf-8")
    return path


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def cli(*arguments, **options):
    return python("-m", "tiebreak.cli", *arguments, **options)


def record(folder):
    return json.loads((Path(folder) / "run.json").read_text())
