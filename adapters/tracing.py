"""What adapters that trace a call into a graph share."""

from __future__ import annotations

from typing import Any


def without_cotangent(arguments: Any, named: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Take the cotangent out of a call's constants, whether it came by position or by name."""
    if "cotangent" in named:
        return arguments, {"cotangent": named.pop("cotangent")}
    if arguments and hasattr(arguments[-1], "shape"):
        return arguments[:-1], {"cotangent": arguments[-1]}
    return arguments, {}
