"""How a target behaves where frameworks differ, observed at several sizes."""

from .observer import observe

__all__ = ["observe"]
