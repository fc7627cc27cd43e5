"""The static site. It needs no server and no network, and reads without JavaScript."""

from .pages import site

__all__ = ["site"]
