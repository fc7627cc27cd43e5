"""JAX on the CPU, op by op."""

import jax

from .jax_ops import *  # noqa: F403

jax.config.update("jax_platforms", "cpu")
