import pytest


@pytest.fixture(autouse=True, scope="module")
def environments(tmp_path_factory):
    """Where these tests' environments are built. They use only the Pythons that are installed."""
    cache = tmp_path_factory.getbasetemp() / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIEBREAK_CACHE", str(cache))
        patch.setenv("UV_PYTHON_DOWNLOADS", "never")
        yield cache / "environments"
