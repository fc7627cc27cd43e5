"""Reading a user's tensor from a .npy, .npz or .safetensors file."""

import zipfile
from math import prod
from pathlib import Path

import numpy as np

from ..reference_impl.dtypes import DTYPES, NAME_OF, NAMES, Array
from ..suites.domain import MAX_RANK
from ..suites.profiles import MAX_ELEMENTS
from .errors import TiebreakError, unknown


def load_tensor(path: Path, key: str | None = None, dtype: str | None = None) -> Array:
    """The tensor, converted to `dtype` if one is given."""
    if dtype is not None and dtype not in NAMES:
        raise unknown("dtype", dtype, NAMES)
    readers = {".npy": _npy, ".npz": _npz, ".safetensors": _safetensors}
    if path.suffix.lower() not in readers:
        raise TiebreakError(f"{path} is not a .npy, .npz or .safetensors file. Save it as one.")
    try:
        x = readers[path.suffix.lower()](path, key)
    except OSError as error:
        raise TiebreakError(f"cannot read {path}: {error.strerror or error}.") from None
    except TiebreakError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        raise TiebreakError(f"{path} is damaged, or not what its name says: {error}") from None
    if x.dtype.kind == "V" and x.dtype not in NAME_OF and x.itemsize == 2:
        if dtype != "bfloat16":
            raise TiebreakError(
                f"{path} holds untyped 2-byte values, which is how NumPy saves bfloat16. "
                "If that is what they are, add --dtype bfloat16."
            )
        x = x.view(DTYPES[dtype])
    native = x.dtype if x.dtype in NAME_OF else x.dtype.newbyteorder("=")
    if native not in NAME_OF:
        raise TiebreakError(f"{path} holds {x.dtype}. The ops take {', '.join(NAMES)}.")
    with np.errstate(all="ignore"):
        return np.array(x, DTYPES[dtype] if dtype else native, order="K")


def _check_size(path: Path, shape: tuple[int, ...]) -> None:
    if prod(shape) > MAX_ELEMENTS or len(shape) > MAX_RANK:
        raise TiebreakError(
            f"{path} has shape {shape}, past the limit of {MAX_ELEMENTS} elements and rank "
            f"{MAX_RANK}. Save a part of it."
        )


def _choose(path: Path, key: str | None, names: list[str]) -> str:
    if key is None and len(names) != 1:
        listed = ", ".join(names[:20]) or "none"
        raise TiebreakError(f"{path} holds {len(names)} tensors ({listed}). Choose one with --key.")
    if key is not None and key not in names:
        raise unknown("tensor", key, names)
    return key or names[0]


def _npy(path: Path, key: str | None) -> Array:
    if key is not None:
        raise TiebreakError(f"{path} holds one tensor, without a name. Leave --key out.")
    x = np.lib.format.open_memmap(path, mode="r")
    _check_size(path, x.shape)
    return x


def _npz(path: Path, key: str | None) -> Array:
    with zipfile.ZipFile(path) as archive:
        names = [name.removesuffix(".npy") for name in archive.namelist()]
        with archive.open(f"{_choose(path, key, names)}.npy") as member:
            major, _ = np.lib.format.read_magic(member)
            header = getattr(np.lib.format, f"read_array_header_{min(major, 2)}_0")
            _check_size(path, header(member)[0])
            member.seek(0)
            return np.lib.format.read_array(member, allow_pickle=False)


def _safetensors(path: Path, key: str | None) -> Array:
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        name = _choose(path, key, list(file.keys()))
        _check_size(path, tuple(file.get_slice(name).get_shape()))
        return file.get_tensor(name)
