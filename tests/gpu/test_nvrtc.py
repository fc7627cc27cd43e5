"""Every module compiles with NVRTC, under the options that CuPy gives it."""

import ctypes
import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata

import pytest
from gpu.host.machine import KERNEL

from tiebreak.reference_impl.cuda import modules

# CuPy 14's, less its include folders: the kernels include nothing.
OPTIONS = ("--std=c++17", "-ftz=true", "--device-as-default-execution-space")


@pytest.fixture(scope="module")
def nvrtc():
    files = [f for d in metadata.distributions(name="nvidia-cuda-nvrtc") for f in d.files]
    if not files:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("not installed: nvidia-cuda-nvrtc")
    for stem in ("libnvrtc-builtins.so", "libnvrtc.so"):
        library = ctypes.CDLL(str(next(f for f in files if f.name.startswith(stem)).locate()))
    return library


def build(nvrtc, source, architecture):
    """The machine code, empty if it does not compile, and the compiler's log."""
    given = [o.encode() for o in (*OPTIONS, f"-arch=sm_{architecture}", "--ptxas-options=-v")]
    program, size, results = ctypes.c_void_p(), ctypes.c_size_t(), []
    assert not nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"", 0, None, None)
    nvrtc.nvrtcCompileProgram(program, len(given), (ctypes.c_char_p * len(given))(*given))
    for part in ("CUBIN", "ProgramLog"):
        assert not nvrtc[f"nvrtcGet{part}Size"](program, ctypes.byref(size))
        results.append(ctypes.create_string_buffer(size.value))
        nvrtc[f"nvrtcGet{part}"](program, results[-1])
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return results[0].raw, results[1].value.decode()


@pytest.mark.parametrize("architecture", [75, 90])  # The oldest that CUDA 13 has, and the H100.
def test_every_module_compiles_cleanly(nvrtc, architecture):
    with ThreadPoolExecutor(2) as pool:
        built = pool.map(lambda module: build(nvrtc, module.source(), architecture), modules.ALL)
    for module, (code, log) in zip(modules.ALL, built):
        assert code and "warning" not in log, log
        names = KERNEL.findall(module.source())
        assert names and all(f".text.{name}\0".encode() in code for name in names)
        if architecture == 90:  # An array in local memory would take 64 bytes or more.
            assert max(map(int, re.findall(r"(\d+) bytes stack frame", log))) <= 32, log


def test_what_only_a_host_compiler_takes_is_refused(nvrtc):
    code, log = build(nvrtc, modules.ALL[0].source().replace("__popc", "popcount"), 90)
    assert not code and "popcount" in log
