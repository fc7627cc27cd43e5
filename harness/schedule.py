"""Which block of the plan a lane runs next."""

from collections import defaultdict, deque
from collections.abc import Iterator

from ..suites.profiles import Band
from .plan import Block

_LONGEST_CHARGE = 3.0


class Schedule:
    """Takes from the band that has had least of its share of a lane's time.

    So every band is well under way however early a run is stopped, and each lane meets small
    inputs before large ones. The clock sets the order only: the blocks are the plan's.
    """

    def __init__(self, sources: dict[Band, Iterator[Block]]) -> None:
        self._sources = sources
        self._waiting: dict[Band, deque[Block]] = {band: deque() for band in sources}
        self._spent: dict[tuple[int, Band], float] = defaultdict(float)

    def _ready(self) -> list[Band]:
        for band, waiting in self._waiting.items():
            if not waiting and (block := next(self._sources[band], None)):
                waiting.append(block)
        return [band for band, waiting in self._waiting.items() if waiting]

    @property
    def exhausted(self) -> bool:
        return not self._ready()

    def take(self, lane: int) -> Block:
        band = min(self._ready(), key=lambda band: self._spent[lane, band] / band.share)
        return self._waiting[band].popleft()

    def finish(self, lane: int, block: Block, rest: Block | None, seconds: float) -> None:
        self._spent[lane, block.band] += min(seconds, _LONGEST_CHARGE)  # a hang is not work
        if rest is not None:
            self._waiting[block.band].appendleft(rest)
