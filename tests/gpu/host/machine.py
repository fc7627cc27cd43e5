"""A stand-in for `Gpu` that compiles each kernel's own source with g++, and runs it on the host."""

import ctypes
import hashlib
import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from .arrays import Namespace, Resident, Sparse

HERE = Path(__file__).parent
KERNEL = re.compile(r"__global__ void __launch_bounds__\(.*?\)\s+(\w+)\(")
_COMPILE = ("g++", "-std=c++17", "-O1", "-fPIC", "-fno-strict-aliasing", "-U_FORTIFY_SOURCE")
_HOOKS = ("-fsanitize=thread,bounds,shift,alignment", "--param=tsan-instrument-func-entry-exit=0")


class DeviceFault(Exception):
    pass


@cache
def _library(folder, text, hooked):
    """Built once in `folder`, whichever process comes first."""
    path = Path(folder, hashlib.sha256(text.encode()).hexdigest() + ".so")
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            flags = (*_HOOKS, "-Werror=return-type") if hooked else ("-O2",)
            command = [*_COMPILE, *flags, f"-I{HERE}", "-c", "-xc++", "-", "-o", "code.o"]
            subprocess.run(command, input=text, text=True, check=True, cwd=scratch)
            # Linked apart, so that the sanitizers' own libraries stay out.
            subprocess.run(["g++", "-shared", "code.o", "-o", "code.so"], check=True, cwd=scratch)
            os.replace(Path(scratch, "code.so"), path)
    return ctypes.CDLL(str(path), ctypes.RTLD_LOCAL if hooked else ctypes.RTLD_GLOBAL)


class HostGpu:
    def __init__(self, folder, multiprocessors=132, edit=str, slices=1):
        """`edit` changes each module's source. Only the last of a grid's `slices` runs."""
        self.xp = Namespace if slices == 1 else Sparse
        self.multiprocessors, self.launched = multiprocessors, []
        self._folder, self._edit, self._slices = str(folder), edit, slices
        self._modules = {}

    def holding(self, value):
        """What `gpu_of` would say."""
        return self if isinstance(value, Resident) else None

    def launch(self, module, name, blocks, threads, *arguments):
        assert 0 < blocks < 1 << 31 and threads in range(32, 1025, 32)
        scheduler = _library(self._folder, '#include "scheduler.cpp"', False)
        library, kinds = self._load(module), (ctypes.c_int * 32)()
        count = library[f"describe_{name}"](kinds)
        assert count == len(arguments), f"{name} takes {count} arguments"
        words, sizes = ((ctypes.c_uint64 * count)(*a) for a in zip(*map(_pass, arguments, kinds)))
        self.launched.append((module, name))
        first = blocks * (self._slices - 1) // self._slices
        code = (library[f"run_{name}"], library.shared_bound)
        scheduler.host_launch.restype = ctypes.c_char_p
        if fault := scheduler.host_launch(
            *code, first, blocks, threads, count, words, sizes, kinds
        ):
            raise DeviceFault(f"{name}: {fault.decode()}")

    def _load(self, module):
        if module not in self._modules:
            source = self._edit(module.source())
            exports = " ".join(f"EXPORT({name})" for name in KERNEL.findall(source))
            text = f'#include "cuda.h"\n{source}\n{exports} EXPORT_SHARED'
            self._modules[module] = _library(self._folder, text, True)
        return self._modules[module]


def _pass(argument, kind):
    """The word that CuPy would pass, and the bytes behind it. CuPy itself checks none of this."""
    if not kind:
        assert type(argument) is int and 0 <= argument < 1 << 64
        return argument, 0
    if argument is None:
        return 0, 0
    assert type(argument) is Resident and argument.flags.c_contiguous
    assert argument.itemsize == abs(kind)
    return np.asarray(argument).ctypes.data, argument.nbytes
