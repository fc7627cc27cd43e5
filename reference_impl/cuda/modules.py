"""Every module that NVRTC may be asked to compile: its files, and the constants fixed in it."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("kernels")


class Module(NamedTuple):
    files: tuple[str, ...]
    width: int
    """Bytes in an element."""
    items: int
    """Elements that a thread holds at once."""
    warps: int
    """Warps in a block, where the launch does not choose."""

    @property
    def threads(self) -> int:
        return 32 * self.warps

    @property
    def tile(self) -> int:
        return self.threads * self.items

    def source(self) -> str:
        """One text with no `#include`, because CuPy's cache would miss a change in a header."""
        lines = [f"#define {name.upper()} {getattr(self, name)}" for name in self._fields[1:]]
        for name in ("rows.cuh", *self.files):
            lines += [f'#line 1 "{name}"', (FOLDER / name).read_text(encoding="utf-8")]
        return "\n".join(lines)


class Modules:
    """The modules for one width of element."""

    def __init__(self, width: int) -> None:
        items = 8 if width == 8 else 16  # More would not fit registers and shared memory.
        sort = ("digits.cuh", "tile_sort.cuh")
        self.short_warp_select = Module(("warp_select.cu",), width, 8, 4)
        self.warp_select = self.short_warp_select._replace(items=items)
        self.groups = Module(("groups.cu",), width, 16, 8)
        self.radix_select = Module(("digits.cuh", "radix_select.cu"), width, items, 8)
        self.tiny_sort = Module(("tiny_sort.cu",), width, 8, 8)
        self.warp_sort = Module((*sort, "block_sort.cu"), width, 8, 1)
        self.short_block_sort = self.warp_sort._replace(warps=4)
        self.block_sort = self.warp_sort._replace(items=items, warps=8)
        self.radix_sort = Module((*sort, "radix_sort.cu"), width, items, 8)
        self.scatter = Module(("scatter.cu",), width, 8, 8)


OF_WIDTH = {width: Modules(width) for width in (1, 2, 4, 8)}
ALL: list[Module] = list({m: None for each in OF_WIDTH.values() for m in vars(each).values()})
