"""The contracts that a kernel file takes on by naming a dialect."""

from __future__ import annotations

from typing import Any

from .vocabulary import FLOATS, INTEGERS, source

_MXNET = "https://github.com/apache/mxnet/blob/master/src/operator/tensor/ordering_op-inl.h"
_ND4J = (
    "https://github.com/deeplearning4j/deeplearning4j/blob/master/"
    "libnd4j/include/ops/declarable/generic/parity_ops/top_k.cpp"
)
_POPART = "https://github.com/graphcore/popart/blob/master/willow/src/op/sort.cpp"
_CANN = "CANN ops-math, math/top_k_v2"
_NNAPI = "Android NNAPI, ANEURALNETWORKS_TOPK_V2 in NeuralNetworks.h"

_MXNET_DTYPES = ["float32", "float64", "int8", "uint8", "int32", "int64"]
_BAD_K = ["k-above-n", "k-negative"]


def _sources(url: str, result: str, refuses: str, **more: str) -> dict[str, dict[str, str]]:
    said = {"result": result, "inputs": "It takes inputs of this kind.", "refuses": refuses, **more}
    return {topic: source(says, url) for topic, says in said.items()}


DIALECTS: dict[str, dict[str, Any]] = {
    "mxnet": {
        "dtypes": _MXNET_DTYPES,
        "axis_none": True,
        "k": {"min": 1},  # MXNet reads any lower k as n
        "sorted": [True],
        "stable": [False],
        "refuses": ["k-above-n", "axis", "dtype"],
        "ops": {
            op: {"dtypes": [*_MXNET_DTYPES, "float16"]} for op in ("topk", "topk_mask", "topk_grad")
        },
        "sources": _sources(
            _MXNET,
            "MXNet returns the chosen elements in order.",
            "MXNet rejects k > n, an axis out of range and other dtypes.",
        ),
    },
    "nd4j": {
        "dtypes": ["bool", *INTEGERS, *FLOATS],
        "ranks": {"min": 1},
        "axes": "last",
        "directions": ["largest"],
        "k": {"min": 1},
        "unsorted": "by-index",
        "refuses": [*_BAD_K, "k-zero"],
        "sources": _sources(
            _ND4J,
            "ND4J returns the k largest: descending, or if unsorted in index order.",
            "ND4J requires 1 <= k <= n.",
        ),
    },
    "popart": {
        "dtypes": [*INTEGERS, "float16", "float32"],
        "refuses": ["axis", "dtype", "rank"],
        "sources": _sources(
            _POPART,
            "PopART sorts the whole axis.",
            "PopART rejects rank 0, an axis out of range and other dtypes.",
            ties="A stable sort puts the lower index first in both directions.",
        ),
    },
    "cann": {
        "dtypes": [*INTEGERS, "float16", "bfloat16", "float32"],
        "ranks": {"min": 1, "max": 8},
        "refuses": [*_BAD_K, "axis", "dtype", "rank"],
        "sources": _sources(
            _CANN,
            "TopKV2 returns the k largest or smallest, in order if asked.",
            "TopKV2 requires rank 1 to 8, an axis in range, 0 <= k <= n and a listed dtype.",
        ),
    },
    "nnapi": {
        "dtypes": ["float16", "float32", "int32", "uint8", "int8"],
        "axes": "last",
        "directions": ["largest"],
        "sorted": [True],
        "k": {"min": 1},
        "empty": False,
        "ties": "higher-index-first",
        "refuses": [*_BAD_K, "k-zero", "dtype", "rank", "empty"],
        "sources": _sources(
            _NNAPI,
            "TOPK_V2 returns the k largest, descending.",
            "TOPK_V2 requires 1 <= k <= n, rank 1 or more, no empty dimension and a listed dtype.",
            ties="Of two equal elements, the one with the higher index comes first.",
        ),
    },
}
