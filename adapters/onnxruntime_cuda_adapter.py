"""ONNX Runtime's CUDA provider. ONNX has no sort."""

from functools import partial

import onnxruntime

from .onnx_contract import contract
from .onnx_graphs import arg_extreme, top_k

PROVIDER = "CUDAExecutionProvider"
if PROVIDER not in onnxruntime.get_available_providers():
    raise RuntimeError("this build of ONNX Runtime has no CUDA provider; onnxruntime-gpu does")

VERSION = onnxruntime.__version__
CONTRACT = contract(PROVIDER)

topk = partial(top_k, PROVIDER)
argmax = partial(arg_extreme, PROVIDER, "ArgMax")
argmin = partial(arg_extreme, PROVIDER, "ArgMin")
