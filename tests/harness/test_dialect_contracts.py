"""A kernel file that names a dialect is held to that system's rules."""

import pytest
from support import write_kernel

from tiebreak.testing import run

OPTIONS = {"seed": 1, "cases": 3000, "max_elements": 512}
# Each dialect's own reference, behind a kernel file's signatures.
WRAPPED = {
    "nnapi": "def topk(x, k, axis, largest, sorted): return nnapi.topk_v2(x, k)",
    "cann": """
def topk(x, k, axis, largest, sorted): return cann.top_k_v2(x, k, sorted, axis, largest)
""",
    "nd4j": "def topk(x, k, axis, largest, sorted): return nd4j.top_k(x, k, sorted)",
    "popart": """
def sort(x, axis, descending, stable): return popart.sort(x, axis, descending, stable)[0]
def argsort(x, axis, descending, stable): return popart.sort(x, axis, descending, stable)[1]
def sort_grad(x, axis, descending, stable, cotangent):
    return popart.sort_grad(x, cotangent, axis, descending, stable)
""",
    "mxnet": """
def topk(x, k, axis, largest, sorted): return mxnet.topk(x, axis, k, "both", not largest, "int64")
def topk_mask(x, k, axis, largest): return mxnet.topk(x, axis, k, "mask", not largest)
def sort(x, axis, descending, stable): return mxnet.sort(x, axis, not descending)
""",
}


@pytest.mark.parametrize("dialect", WRAPPED)
def test_each_dialect_keeps_its_own_contract(tmp_path, dialect):
    kernel = tmp_path / "kernel.py"
    kernel.write_text(
        f"from tiebreak.reference_impl.dialects import {dialect}\n"
        f"CONTRACT = {{'dialect': {dialect!r}}}\n{WRAPPED[dialect]}"
    )
    outcome = run(kernel, **OPTIONS)
    assert outcome.findings == []
    assert (outcome.tables.results["rule"] == "refused").any()


def test_an_ordinary_kernel_is_not_nnapi(tmp_path):
    found = run(write_kernel(tmp_path, contract={"dialect": "nnapi"}), **OPTIONS).findings
    assert "ties" in {finding["rule"] for finding in found}
    triggers = {finding["trigger"] for finding in found}
    assert {f"invalid call ({kind})" for kind in ("k-zero", "dtype", "empty")} <= triggers
    assert all("NNAPI" in finding["promise"]["url"] for finding in found)
