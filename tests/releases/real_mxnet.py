"""Run by MXNet's own Python: makes the calls in FOLDER, and writes what MXNet answered there."""

import json
import sys
from pathlib import Path

import mxnet as mx
import numpy as np

mx.util.set_np_shape(True)
folder = Path(sys.argv[1])
given, answers = np.load(folder / "given.npz"), {}


def array(name):
    return mx.nd.array(given[name], dtype=given[name].dtype)


def answer(number, op, arguments, req):
    x = array(f"x{number}")
    if req:
        x.attach_grad(req)
        x.grad[:] = array(f"in_grad{number}")
    with mx.autograd.record():
        outputs = getattr(mx.nd, op)(x, **arguments)
    outputs = outputs if isinstance(outputs, list) else [outputs]
    if req:
        outputs[0].backward(array(f"out_grad{number}"))
    return [each.asnumpy() for each in ([x.grad] if req else outputs)]


for number, call in enumerate(json.loads((folder / "calls.json").read_text())):
    try:
        outputs = answer(number, *call)
    except (mx.MXNetError, KeyError):  # KeyError is how it refuses a dtype that it has no name for
        outputs = []
    answers.update({f"{number}-{place}": output for place, output in enumerate(outputs)})
np.savez(folder / "answers.npz", **answers)
