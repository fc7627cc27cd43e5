"""Loading an adapter module or a kernel file, and saying what it offers."""

from __future__ import annotations

import difflib
import functools
import importlib
import importlib.util
import inspect
import json
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .serving import Functions

_LIBRARIES = ("numpy", "cupy", "torch")


class Unusable(Exception):
    """The module imports, but cannot be called as a target."""


def import_kernel(path: Path) -> ModuleType:
    """Import a file as its author would: beside its siblings, and inside its package if any."""
    root, name = path.parent, path.stem
    sys.path.insert(0, str(root))
    while (root / "__init__.py").exists():
        root, name = root.parent, f"{root.name}.{name}"
    sys.path.insert(1, str(root))
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def load(request: dict[str, Any]) -> tuple[dict[str, Any], Functions]:
    """The greeting that describes the requested target, and its function for each op."""
    sys.path += [folder for folder in request["search"] if folder not in sys.path]
    if request["path"]:
        module = import_kernel(Path(request["path"]))
    else:
        module = importlib.import_module(request["module"])
    data = [name for name, value in vars(module).items() if isinstance(value, dict)]
    close = [
        name for name in data if difflib.get_close_matches(name.upper(), ["CONTRACT"], 1, 0.85)
    ]
    if close and not hasattr(module, "CONTRACT"):
        raise Unusable(f"it defines {close[0]} but no CONTRACT. Rename it.")
    contract = json.loads(json.dumps(getattr(module, "CONTRACT", {}), default=_plain))
    if not isinstance(contract, dict):
        raise Unusable(f"CONTRACT must be a dict, not {contract!r}.")
    functions = _functions(module, request["parameters"], contract)
    if contract.get("arrays") in ("torch", "cupy"):
        caller = array_caller(contract["arrays"])
        functions = {op: functools.partial(caller, f) for op, f in functions.items()}
    greeting = {
        "version": str(getattr(module, "VERSION", "")),
        "threads": getattr(module, "THREADS", None),
        "contract": contract,
        "ops": list(functions),
        "file": module.__file__,
    }
    return greeting, functions


def array_caller(arrays: str) -> Any:
    if arrays == "torch":
        from .torch_arrays import call_with_tensors

        return call_with_tensors
    from .cupy_arrays import call_with_cupy

    return call_with_cupy


def _plain(value: Any) -> Any:
    """JSON for the other things that people write in a contract: sets, ranges and dtypes."""
    if isinstance(value, range) and value.step == 1:
        return {"min": value.start, "max": value.stop - 1}
    if isinstance(value, (set, frozenset, range)):
        return list(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, (type, np.dtype)):
        return np.dtype(value).name
    return str(value).removeprefix("torch.")


def _functions(module: ModuleType, parameters: dict[str, list[str]], contract: Any) -> Functions:
    offered = getattr(module, "__all__", None) or dir(module)
    functions = {op: getattr(module, op) for op in parameters if op in offered}
    functions = {op: f for op, f in functions.items() if not _is_bystander(op, f, parameters[op])}
    if not functions:
        own = [name for name, value in vars(module).items() if callable(value)]
        close = [(name, op) for op in parameters for name in difflib.get_close_matches(op, own, 1)]
        hint = " Rename {} to {}, or wrap it.".format(*close[0]) if close else ""
        raise Unusable(f"it defines none of {', '.join(parameters)}.{hint}")
    for op, function in functions.items():
        wanted = ["x", *parameters[op]]
        if not callable(function):
            raise Unusable(f"{op} must be a function {op}({', '.join(wanted)}).")
        _check_signature(op, function, wanted, "options" in json.dumps(contract))
    return functions


def _is_bystander(op: str, function: Any, parameters: list[str]) -> bool:
    """Whether this only shares an op's name: a star import, or quickselect's own `partition`."""
    if any(function is getattr(sys.modules.get(name), op, None) for name in _LIBRARIES):
        return True
    if (
        op in ("topk", "sort", "argsort")
        or op.endswith("_grad")
        or not inspect.isfunction(function)
    ):
        return False
    given = list(inspect.signature(function).parameters.values())[1:]
    usual = {*parameters, "dim", "k"}
    return not any(p.name in usual or p.kind is p.VAR_POSITIONAL for p in given)


def _check_signature(op: str, function: Any, wanted: list[str], has_options: bool) -> None:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # a compiled function need not have one
        return
    try:
        (signature.bind_partial if has_options else signature.bind)(*wanted)
    except TypeError:
        pass
    else:
        given = list(signature.parameters)[: len(wanted)]
        if all(name == due or name not in wanted for name, due in zip(given, wanted)):
            return
    found = ", ".join(str(p.replace(annotation=p.empty)) for p in signature.parameters.values())
    raise Unusable(
        f"wrong signature {op}({found}). It is called by position as {op}({', '.join(wanted)})."
        " If it is only a helper, rename it."
    )
