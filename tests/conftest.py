import os
import signal

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# A background job inherits SIGINT as ignored, and would pass that on to the processes under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def require():
    """Skip without a framework, except in CI, where that is a failure."""
    from importlib.util import find_spec

    def need(*modules):
        if missing := [name for name in modules if find_spec(name) is None]:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not installed: {missing}")

    return need
