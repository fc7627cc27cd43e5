"""A kernel file: `reference:cuda`, with the host's stand-in for a GPU."""

import functools
import os

import numpy as np

from tiebreak.adapters import reference_adapter
from tiebreak.reference_impl.cuda import device
from tiebreak.reference_impl.ops import OPS

from .arrays import Resident, resident
from .machine import HostGpu

CONTRACT = reference_adapter.CONTRACT
device.gpu_of = HostGpu(os.environ["HOST_BUILDS"]).holding


def _call(function, *arguments, **options):
    result = function(*(resident(a) if type(a) is np.ndarray else a for a in arguments), **options)
    outputs = result if isinstance(result, tuple) else (result,)
    assert all(type(output) is Resident for output in outputs)
    return outputs


globals().update({op: functools.partial(_call, getattr(reference_adapter, op)) for op in OPS})
