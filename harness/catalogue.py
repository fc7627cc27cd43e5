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


def _mode(framework: Target, mode: str) -> Target:
    name, device = f"{framework.name}:{mode}", "cuda" if mode == "cuda" else framework.device
    return replace(framework, name=name, module=_module(name), device=device)


_NUMPY = _framework("numpy", {"numpy": "numpy"})
_TORCH = _framework("torch", {"torch": "torch"})
_TENSORFLOW = _framework("tensorflow", {"tensorflow": "tensorflow-cpu"}, TF_CPP_MIN_LOG_LEVEL="2")
_ONNXRUNTIME = _framework(
    "onnxruntime", {"onnxruntime": "onnxruntime", "onnx": "onnx"}, ORT_DISABLE_TELEMETRY="1"
)
_CUPY = replace(_framework("cupy", {"cupy": "cupy-cuda12x"}), device="cuda")
_REFERENCE = _framework("reference", {})

FRAMEWORKS = (_NUMPY, _TORCH, _TENSORFLOW, _ONNXRUNTIME)
"""What a run tests when it names no target, as far as they are installed."""
_OTHERS = (
    _CUPY,
    _REFERENCE,
    replace(_mode(_REFERENCE, "cuda"), needs=_CUPY.needs, extra=_CUPY.extra),
)
BUILT_IN = {target.name: target for target in (*FRAMEWORKS, *_OTHERS)}
