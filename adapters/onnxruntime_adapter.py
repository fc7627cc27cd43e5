"""ONNX Runtime's CPU provider. ONNX has no sort."""

from functools import partial

import onnxruntime

from .onnx_contract import contract
from .onnx_graphs import arg_extreme, top_k

PROVIDER = "CPUExecutionProvider"

VERSION = onnxruntime.__version__
CONTRACT = contract(PROVIDER)

topk = partial(top_k, PROVIDER)
argmax = partial(arg_extreme, PROVIDER, "ArgMax")
argmin = partial(arg_extreme, PROVIDER, "ArgMin")
