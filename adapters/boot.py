"""Starts a worker on another Python, where tiebreak is not installed. It is run as a script."""

import os
import runpy
import sys
import types

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("Error: a worker needs Python 3.9 or later, not " + sys.version.split()[0])
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != here]
    for name, folders in (("tiebreak", []), ("tiebreak.adapters", [here])):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = folders
    runpy.run_module("tiebreak.adapters.worker", run_name="__main__")
