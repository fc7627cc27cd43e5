"""An eager TensorFlow call as a graph, for XLA to compile or LiteRT to convert."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf

from .tracing import without_cotangent


def split(x: Any, arguments: Any, named: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """A call's inputs by name, and all the rest of it as a hashable key."""
    arguments, inputs = without_cotangent(arguments, named)
    inputs |= {"x": x, "keep": np.array(True)} if named.pop("fused") else {"x": x}
    forms = tuple((name, array.shape, array.dtype) for name, array in inputs.items())
    return inputs, (arguments, tuple(named.items()), forms)


def trace(op: Any, call: Any, jit_compile: bool) -> Any:
    """A concrete function from those inputs to the op's outputs, both by name."""
    arguments, named, forms = call

    @tf.function(jit_compile=jit_compile, autograph=False)
    def graph(x: Any, keep: Any = None, **cotangent: Any) -> Any:
        if keep is not None:  # changes no value, and cannot be optimised away
            x = tf.where(keep, x, tf.zeros_like(x))
        outputs = tf.nest.flatten(op(x, *arguments, **cotangent, **dict(named)))
        return {f"output_{number}": output for number, output in enumerate(outputs)}

    specs = {name: tf.TensorSpec(shape, dtype, name) for name, shape, dtype in forms}
    return graph.get_concrete_function(**specs)


def in_order(outputs: dict[str, Any]) -> Any:
    values = [np.asarray(outputs[name]) for name in sorted(outputs)]
    return values if len(values) > 1 else values[0]
