"""A sound kernel on torch tensors, with a narrow domain, that returns indices alone.

tiebreak run -t examples/torch_topk.py
"""

import torch

CONTRACT = {
    "arrays": "torch",
    "dtypes": ["float32", "bfloat16"],
    "ranks": [2],
    "axes": "last",
    "layouts": ["contiguous", "offset"],
    "directions": ["largest"],
    "k": {"min": 1, "max": 2048},
    "returns": "indices",
}
TILE = 4096


def topk(x: torch.Tensor, k: int, axis: int, largest: bool, sorted: bool) -> torch.Tensor:
    """Take each tile's best k, then the best k of those."""
    tiles = [tile.topk(min(k, tile.shape[1])) for tile in x.split(TILE, dim=1)]
    values = torch.cat([best.values for best in tiles], dim=1)
    indices = torch.cat([best.indices + n * TILE for n, best in enumerate(tiles)], dim=1)
    return indices.gather(1, values.topk(k, sorted=sorted).indices)
