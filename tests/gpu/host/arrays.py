"""NumPy arrays that stand for a GPU's, to run the reference's GPU code as it is.

They show nothing about CuPy. They do refuse what would mix host and device memory, or wait for
the device, so they show that our code does neither.
"""

import mmap

import numpy as np

_NORESERVE = 0x4000


def _waits(*_):
    raise AssertionError("this would wait for the GPU")


class Resident(np.ndarray):
    __bool__ = __int__ = __float__ = __index__ = __iter__ = item = tolist = _waits

    def __array_ufunc__(self, ufunc, method, *inputs, out=(), **options):
        if out:
            options["out"] = tuple(map(_plain, out))
        return resident(getattr(ufunc, method)(*map(_plain, inputs), **options))

    def __getitem__(self, index):
        return super().__getitem__(_without_masks(index))

    def __setitem__(self, index, value):
        super().__setitem__(_without_masks(index), _plain(value))

    def __repr__(self):
        return f"Resident({self.view(np.ndarray)!r})"


def resident(x):
    return np.asarray(x).view(Resident)


def _plain(value):
    assert type(value) is not np.ndarray, "a host array was mixed with a GPU's"
    return value.view(np.ndarray) if isinstance(value, Resident) else value


def _without_masks(index):
    parts = index if isinstance(index, tuple) else (index,)
    return _waits() if any(getattr(p, "dtype", None) == np.bool_ for p in parts) else index


def _on_residents(function):
    return staticmethod(lambda *given: resident(function(*map(_plain, given))))


class Namespace:
    """The functions that the reference may take from CuPy."""

    arange = _on_residents(np.arange)
    ascontiguousarray = _on_residents(np.ascontiguousarray)
    minimum = _on_residents(np.minimum)
    put_along_axis = _on_residents(np.put_along_axis)
    rint = _on_residents(np.rint)
    take_along_axis = _on_residents(np.take_along_axis)
    where = _on_residents(np.where)
    zeros = _on_residents(np.zeros)
    asarray = staticmethod(resident)

    @staticmethod
    def empty(shape, dtype):
        """Never the same twice, so that an output which nothing wrote cannot be right."""
        x = np.empty(shape, dtype)
        Namespace.litter = (Namespace.litter + 37) % 251
        x.reshape(-1).view(np.uint8).fill(Namespace.litter)
        return resident(x)

    litter = 0


class Sparse(Namespace):
    """Arrays of any size, in which only the pages that are written take memory."""

    @staticmethod
    def zeros(shape, dtype):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE | _NORESERVE)
        return resident(np.frombuffer(memory, dtype).reshape(shape))

    empty = zeros
