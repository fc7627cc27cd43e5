"""Other systems' signatures and rules, translated onto the reference's ops."""

from . import cann, mxnet, nd4j, nnapi, popart

__all__ = ["cann", "mxnet", "nd4j", "nnapi", "popart"]
