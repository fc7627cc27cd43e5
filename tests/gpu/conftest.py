"""Each test runs on the host's stand-in, and on CuPy where there is a GPU."""

import importlib
import os
import shutil
from typing import Any, NamedTuple

import numpy as np
import pytest
from gpu.host.arrays import Resident, resident
from gpu.host.machine import HostGpu
from support import ROOT

from tiebreak.harness.devices import why_no_gpu
from tiebreak.reference_impl import set_gpu_path
from tiebreak.reference_impl.cuda import device, paths


class Place(NamedTuple):
    kind: type
    send: Any
    fetch: Any

    def call(self, function, *arguments, **options):
        """Call with every NumPy array sent over, and bring the results back."""

        def sent(value):
            return self.send(value) if isinstance(value, np.ndarray) else value

        result = function(*map(sent, arguments), **{k: sent(v) for k, v in options.items()})
        return tuple(map(self.back, result)) if isinstance(result, tuple) else self.back(result)

    def back(self, array):
        assert type(array) is self.kind
        return self.fetch(array)


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    """The folder of compiled code."""
    if not shutil.which("g++"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("not installed: g++")
    return tmp_path_factory.mktemp("builds")


@pytest.fixture
def host(builds, monkeypatch):
    """Makes a stand-in, and has it serve from then on."""

    def install(**options):
        gpu = HostGpu(builds, **options)
        monkeypatch.setattr(device, "gpu_of", gpu.holding)
        return gpu

    return install


@pytest.fixture
def on_host(host):
    host()
    return Place(Resident, lambda x: resident(x.copy()), np.asarray)


@pytest.fixture
def on_cupy():
    if reason := why_no_gpu():
        pytest.skip(reason)
    cupy = pytest.importorskip("cupy")
    return Place(cupy.ndarray, cupy.asarray, cupy.asnumpy)


@pytest.fixture(params=["on_host", "on_cupy"])
def place(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=paths.PATHS)
def gpu_path(request):
    set_gpu_path(request.param)
    yield request.param
    set_gpu_path(None)


@pytest.fixture
def benchmarks(monkeypatch):
    """Imports a module of that folder."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


@pytest.fixture
def tuned():
    set_gpu_path("tuned")
    yield
    set_gpu_path(None)
