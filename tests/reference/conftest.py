import pytest

from tiebreak.reference_impl import dispatch, set_threads


@pytest.fixture
def kernels(monkeypatch):
    """Send inputs of every size to the compiled kernels."""
    monkeypatch.setattr(dispatch, "KERNEL_ELEMENTS", 1)


@pytest.fixture(params=["general", "kernels"])
def path(request, monkeypatch):
    """Run a test on each fast path."""
    monkeypatch.setattr(dispatch, "KERNEL_ELEMENTS", 1 if request.param == "kernels" else 1 << 62)


@pytest.fixture
def threads():
    yield set_threads
    set_threads(None)
