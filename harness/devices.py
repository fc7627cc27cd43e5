"""Whether this machine has a GPU to test."""

import json
import os
import subprocess
import sys
from functools import cache
from typing import NamedTuple

from ..adapters import cuda_driver

_SECONDS = 60


class Gpus(NamedTuple):
    names: tuple[str, ...] = ()
    why_none: str | None = None


@cache
def gpus() -> Gpus:
    """Ask the driver from a child, since a process that has started CUDA must not fork."""
    if cuda_driver.driver() is None:
        return Gpus(why_none="no NVIDIA driver was found")
    command = [sys.executable, "-I", "-S", cuda_driver.__file__]
    try:
        said = json.loads(subprocess.run(command, capture_output=True, timeout=_SECONDS).stdout)
    except subprocess.TimeoutExpired:
        return Gpus(why_none=f"the NVIDIA driver did not answer within {_SECONDS} s")
    except ValueError:
        return Gpus(why_none="the NVIDIA driver crashed when asked for its GPUs")
    if said["names"]:
        return Gpus(tuple(said["names"]))
    if said["error"] not in (None, "CUDA_ERROR_NO_DEVICE"):
        return Gpus(why_none=f"the NVIDIA driver did not start: {said['error']}")
    hidden = "; CUDA_VISIBLE_DEVICES may hide it" * ("CUDA_VISIBLE_DEVICES" in os.environ)
    return Gpus(why_none=f"the NVIDIA driver sees no GPU{hidden}")


def why_no_gpu() -> str | None:
    return gpus().why_none
