"""The built-in targets. `NAME:MODE` is served by `adapters/NAME_MODE_adapter.py`."""

from dataclasses import replace

from .target import Target


def _module(name: str) -> str:
    return f"tiebreak.adapters.{name.replace(':', '_')}_adapter"


def _framework(name: str, packages: dict[str, str], **environment: str) -> Target:
    """`packages` gives the distribution of each module that it needs, its own first."""
    needs, names = tuple(packages), tuple(packages.values())
    settings = tuple(environment.items())
    return Target(name, _module(name), None, needs, names, extra=name, environment=settings)


def _mode(framework: Target, mode: str, **environment: str) -> Target:
    name, device = f"{framework.name}:{mode}", "cuda" if mode == "cuda" else framework.device
    settings = (*framework.environment, *environment.items())
    return replace(framework, name=name, module=_module(name), device=device, environment=settings)


_NUMPY = _framework("numpy", {"numpy": "numpy"})
_TORCH = _framework("torch", {"torch": "torch"})
_TENSORFLOW = _framework("tensorflow", {"tensorflow": "tensorflow-cpu"}, TF_CPP_MIN_LOG_LEVEL="2")
_ONNXRUNTIME = _framework(
    "onnxruntime", {"onnxruntime": "onnxruntime", "onnx": "onnx"}, ORT_DISABLE_TELEMETRY="1"
)
_JAX = _framework("jax", {"jax": "jax"})
_CUPY = replace(_framework("cupy", {"cupy": "cupy-cuda13x"}), device="cuda")
_REFERENCE = _framework("reference", {})

FRAMEWORKS = (_NUMPY, _TORCH, _TENSORFLOW, _ONNXRUNTIME)
"""What a run tests when it names no target, as far as they are installed."""
_OTHERS = (
    _mode(_TORCH, "compile", TORCHINDUCTOR_COMPILE_THREADS="1"),
    _mode(_TORCH, "cuda"),
    _mode(_TENSORFLOW, "xla"),
    replace(
        _mode(_TENSORFLOW, "litert"),
        needs=(*_TENSORFLOW.needs, "ai_edge_litert"),
        packages=(*_TENSORFLOW.packages, "ai-edge-litert"),
        extra="litert",
    ),
    replace(_mode(_ONNXRUNTIME, "cuda"), packages=("onnxruntime-gpu", "onnx")),
    _JAX,
    _mode(_JAX, "jit"),
    # Each worker would otherwise take three quarters of the GPU's memory.
    _mode(_JAX, "cuda", XLA_PYTHON_CLIENT_PREALLOCATE="false"),
    _framework("openvino", {"openvino": "openvino"}),
    _framework("paddle", {"paddle": "paddlepaddle"}),
    _framework("mlx", {"mlx": "mlx"}),
    replace(_framework("mxnet", {"mxnet": "mxnet"}), release="1.9.1"),
    _CUPY,
    _REFERENCE,
    replace(_mode(_REFERENCE, "cuda"), needs=_CUPY.needs, extra=_CUPY.extra),
)
BUILT_IN = {target.name: target for target in (*FRAMEWORKS, *_OTHERS)}
