"""The GPU that is timed: its libraries, and a stopwatch made of CUDA events."""

from collections.abc import Callable
from statistics import median
from typing import Any

_RUNS, _FEWEST_RUNS, _ENOUGH_SECONDS = 15, 3, 0.02
_FILLER_BYTES = 1 << 29


class Rig:
    """CuPy and torch both queue on the default stream, so one pair of events times either."""

    torch_device = "cuda"

    def __init__(self) -> None:
        import cupy
        import torch

        self.xp, self.torch = cupy, torch
        self.title = (
            f"{torch.cuda.get_device_name()}, CuPy {cupy.__version__}, torch {torch.__version__}"
        )
        self._events = cupy.cuda.Event(), cupy.cuda.Event()
        self._filler = cupy.zeros(_FILLER_BYTES // 4, "int32")

    def seconds(self, call: Callable[[], Any]) -> float:
        """The median time from an idle GPU with a cold cache. The host's share is included."""
        (start, end), times = self._events, list[float]()
        call()
        while len(times) < (_RUNS if sum(times) < _ENOUGH_SECONDS else _FEWEST_RUNS):
            self._filler.max().get()
            start.record()
            call()
            end.record()
            end.synchronize()
            times.append(self.xp.cuda.get_elapsed_time(start, end) / 1e3)
        return median(times)

    def copy_bandwidth(self) -> float:
        """Bytes read and written in a second by a copy within the device."""
        source, target = self._filler.data, self.xp.empty_like(self._filler).data
        seconds = self.seconds(lambda: target.copy_from_device_async(source, _FILLER_BYTES))
        return 2 * _FILLER_BYTES / seconds
