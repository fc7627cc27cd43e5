"""The facts about a machine that can decide whether a fault shows. None of them names it."""

import os
import platform
from typing import Any

import numpy as np
import xxhash

DECISIVE = ("architecture", "cpu_features", "cores")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_machine() -> dict[str, Any]:
    simd = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return {
        "system": platform.system(),
        "architecture": platform.machine(),
        "cpu_features": [*simd.get("baseline", []), *simd.get("found", [])],
        "cores": usable_cores(),
        "python": platform.python_version(),
        "numpy": np.__version__,
    }


def machine_kind(machine: dict[str, Any]) -> str:
    """Equal for machines on which the same faults should show."""
    facts = [machine[name] for name in DECISIVE]
    return xxhash.xxh3_64_hexdigest(repr(facts).encode())[:8]
