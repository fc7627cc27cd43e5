"""JAX on a CUDA device, op by op."""

import jax

from .jax_ops import *  # noqa: F403

jax.config.update("jax_platforms", "cuda")
jax.devices("cuda")  # raises if there is none
