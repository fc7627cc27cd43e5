"""Which of the two paths serves CuPy arrays."""

import os

from ..arguments import as_choice

PATHS = ("general", "tuned")
"""The default is first."""
VARIABLE = "TIEBREAK_GPU_PATH"

_requested: str | None = None


def set_gpu_path(path: str | None) -> None:
    """Choose "general", on CuPy's own sort, or "tuned" kernels. `None` restores the default."""
    global _requested
    _requested = None if path is None else as_choice("path", path, PATHS)


def get_gpu_path() -> str:
    """The path from `set_gpu_path`, else `TIEBREAK_GPU_PATH`, else "general"."""
    return _requested or as_choice(VARIABLE, os.environ.get(VARIABLE) or PATHS[0], PATHS)
