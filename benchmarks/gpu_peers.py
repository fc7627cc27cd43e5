"""The ways in which a user of torch or CuPy would get each answer, along the last of two axes.

Top-k takes the smallest, so that CuPy, which only sorts upwards, need not negate its input.
Only `argsort` must be stable.
"""

from collections.abc import Callable
from typing import Any

Ways = dict[str, Callable[[], Any]]


def torch_ways(torch: Any, op: str, x: Any, k: int) -> Ways:
    if op == "sort":
        return {"torch.sort": lambda: torch.sort(x).values}
    if op == "argsort":
        return {"torch.argsort": lambda: torch.argsort(x, stable=True)}
    ways: Ways = {
        "torch.topk": lambda: torch.topk(x, k, largest=False),
        "torch.sort": lambda: [output[:, :k] for output in torch.sort(x)],
    }
    return ways | {"torch.min": lambda: torch.min(x, 1, keepdim=True)} if k == 1 else ways


def cupy_ways(xp: Any, op: str, x: Any, k: int) -> Ways:
    flat = x[0] if len(x) == 1 else x  # CuPy has faster code for one dimension.

    def argsort() -> Any:
        return xp.argsort(flat, kind="stable").reshape(x.shape)

    def with_values(indices: Any) -> tuple[Any, Any]:
        return xp.take_along_axis(x, indices, 1), indices

    def by_partition() -> list[Any]:
        found = with_values(xp.argpartition(flat, k - 1).reshape(x.shape)[:, :k])
        order = xp.argsort(found[0])
        return [xp.take_along_axis(output, order, 1) for output in found]

    def by_argmin() -> tuple[Any, Any]:
        return with_values(xp.argmin(flat, -1).reshape(-1, 1))

    if op == "sort":
        return {"cupy.sort": lambda: xp.sort(flat).reshape(x.shape)}
    if op == "argsort":
        return {"cupy.argsort": argsort}
    ways: Ways = {
        "cupy.argpartition": by_partition,
        "cupy.argsort": lambda: with_values(argsort()[:, :k]),
    }
    return ways | {"cupy.argmin": by_argmin} if k == 1 else ways
