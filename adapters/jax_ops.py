"""JAX's ordering ops and its promises, whatever the device. Gradients come from `jax.vjp`."""

from __future__ import annotations

import inspect
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from .transforms import along, pulled_back, with_transforms
from .vocabulary import ALL_DTYPES, ALL_RANKS, EXTREMES, FLOATS, INTEGERS, NO_ANSWER, sources

jax.config.update("jax_enable_x64", True)

VERSION = jax.__version__


def _sources(page: str, **said: str) -> dict[str, dict[str, str]]:
    return sources(f"https://docs.jax.dev/en/latest/_autosummary/jax.{page}.html", **said)


_TOP_K = {
    "axes": "any" if "axis" in inspect.signature(jax.lax.top_k).parameters else [-1],
    "directions": ["largest"],
    "sorted": [True],
    "ties": "lower-index-first",
    "sources": _sources(
        "lax.top_k",
        result="Entry i of the result is the i-th largest along the axis.",
        ties="Of two equal elements, the one with the lower index comes first.",
        inputs="It takes an array of any dtype that is not complex.",
    ),
}


def _sorting(page: str, result: str) -> dict[str, Any]:
    # That is lax.sort's promise. jax.numpy stands for NumPy here, which makes it too, ascending.
    ties = "With stable=True, equal elements keep their order."
    cited = _sources(f"numpy.{page}", result=result, ties=ties)
    cited |= _sources("lax.sort", nan="NaNs are sorted to the end.")
    return {"axis_none": True, "nan": "largest", "sources": cited}


def _partitioning(page: str) -> dict[str, Any]:
    result = "Entries before kth are smaller than the one at kth, and those after it are larger."
    nan = "NaNs are placed as in NumPy, but those with the sign bit set come first."
    cited = _sources(f"numpy.{page}", result=result, nan=nan)
    return {"dtypes": [*INTEGERS, *FLOATS], "nan": "by-sign", "sources": cited}


_SORT = _sorting("sort", "The result is a sorted copy.")
_PROMISES = {
    "dtypes": ALL_DTYPES,
    "layouts": ["contiguous"],  # an array is always a dense copy
    # Documented in https://docs.jax.dev/en/latest/notebooks/Common_Gotchas_in_JAX.html
    "subnormals": "flushed",
    "refuses": NO_ANSWER,
    "also_try": {"dtypes": ALL_DTYPES, "ranks": ALL_RANKS},
    "compile_seconds": 0.04,  # even without jit, each op is compiled for each shape
    "ops": {
        "topk": _TOP_K,
        "topk_grad": _TOP_K,
        "sort": _SORT,
        "sort_grad": _SORT,
        "argsort": _sorting("argsort", "The indices sort the array."),
        "partition": _partitioning("partition"),
        "partition_grad": _partitioning("partition"),
        "argpartition": _partitioning("argpartition"),
        **{
            op: {
                "axis_none": True,
                "ties": "lower-index-first",
                "sources": _sources(
                    f"numpy.{op}",
                    result=f"The index is that of the {which} value.",
                    ties="Of several equal extremes, the smallest index is returned.",
                ),
            }
            for op, which in EXTREMES
        },
    },
}
CONTRACT = with_transforms(_PROMISES)


def _top_k(x: Any, k: int, axis: int) -> Any:
    return jax.lax.top_k(x, k) if axis == -1 else jax.lax.top_k(x, k, axis=axis)


def topk(x: Any, k: int, axis: int, largest: bool, sorted: bool, mapped: bool) -> Any:
    return along(jax.vmap, lambda a, dim: _top_k(a, k, dim), x, axis, mapped)


def sort(x: Any, axis: int | None, descending: bool, stable: bool, mapped: bool) -> Any:
    op = partial(jnp.sort, stable=stable, descending=descending)
    return along(jax.vmap, op, x, axis, mapped)


def argsort(x: Any, axis: int | None, descending: bool, stable: bool, mapped: bool) -> Any:
    op = partial(jnp.argsort, stable=stable, descending=descending)
    return along(jax.vmap, op, x, axis, mapped)


def partition(x: Any, kth: int, axis: int, mapped: bool) -> Any:
    return along(jax.vmap, lambda a, dim: jnp.partition(a, kth, dim), x, axis, mapped)


def argpartition(x: Any, kth: int, axis: int, mapped: bool) -> Any:
    return along(jax.vmap, lambda a, dim: jnp.argpartition(a, kth, dim), x, axis, mapped)


def argmax(x: Any, axis: int | None, mapped: bool) -> Any:
    return along(jax.vmap, jnp.argmax, x, axis, mapped, drops_axis=True)


def argmin(x: Any, axis: int | None, mapped: bool) -> Any:
    return along(jax.vmap, jnp.argmin, x, axis, mapped, drops_axis=True)


def _vjp(forward: Any, x: Any, cotangent: Any) -> Any:
    return jax.vjp(forward, x)[1](cotangent)[0]


def _gradient(forward: Any, x: Any, cotangent: Any, twice: bool) -> Any:
    return pulled_back(_vjp, forward, x, cotangent, jnp.ones_like(x) if twice else None)


def topk_grad(x: Any, k: int, axis: int, largest: bool, cotangent: Any, twice: bool) -> Any:
    return _gradient(lambda a: _top_k(a, k, axis)[0], x, cotangent, twice)


def sort_grad(
    x: Any, axis: int | None, descending: bool, stable: bool, cotangent: Any, twice: bool
) -> Any:
    forward = partial(jnp.sort, axis=axis, stable=stable, descending=descending)
    return _gradient(forward, x, cotangent, twice)


def partition_grad(x: Any, kth: int, axis: int, cotangent: Any, twice: bool) -> Any:
    return _gradient(lambda a: jnp.partition(a, kth, axis), x, cotangent, twice)
