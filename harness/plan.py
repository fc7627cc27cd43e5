"""The plan: for each band of sizes, an endless sequence of blocks that the seed fixes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import xxhash

from ..reference_impl.dtypes import Array
from ..suites.domain import Domain, compile_seconds
from ..suites.profiles import BANDS, Band, Profile

Domains = Mapping[str, Domain]
Shard = tuple[int, int]
"""Which one, from 1, and of how many."""


class Block(NamedTuple):
    """The cases from `start` to `stop` in one block of a band."""

    band: Band
    number: int
    start: int
    stop: int


@dataclass(frozen=True)
class Plan:
    seed: int
    profile: Profile
    max_elements: int
    ops: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    cases: int | None = None
    """Cases for each target. None for as many as the profile's cost buys."""
    endless: bool = False

    def asks(self, op: str, dtype: str, elements: int) -> bool:
        """Whether the options take in such a call."""
        wanted = op in (self.ops or [op]) and dtype in (self.dtypes or [dtype])
        return wanted and elements <= self.max_elements

    def bands(self, domains: Domains) -> list[Band]:
        """The bands that these domains reach. Their shares add up to 1."""
        largest = max(1, min(self.max_elements, max(map(_largest, domains.values()))))
        bands = []
        for band in (each.compiled(compile_seconds(domains)) for each in BANDS):
            if octaves := tuple(o for o in band.octaves if 1 << o <= largest):
                share = band.share * len(octaves) / len(band.octaves)
                bands.append(replace(band, octaves=octaves, share=share))
        total = sum(band.share for band in bands)
        return [replace(band, share=band.share / total) for band in bands]

    def quotas(self, domains: Domains) -> dict[Band, int | None]:
        """How many cases each band gets, None for no end."""
        bands = self.bands(domains)
        if self.endless:
            return dict.fromkeys(bands)
        cost = self.profile.cost * self.profile.stretch(compile_seconds(domains))
        bought = {band: cost * band.share / band.cost for band in bands}
        scale = 1 if self.cases is None else self.cases / sum(bought.values())
        quotas = {band: int(cases * scale) for band, cases in bought.items()}
        if self.cases is not None:
            quotas[bands[0]] += self.cases - sum(quotas.values())
        return dict(quotas)


def blocks(band: Band, quota: int | None, shard: Shard | None = None) -> Iterator[Block]:
    """A band's blocks, or one shard's. Too few to go round are cut into as many pieces."""
    which, shards = shard or (1, 1)
    size, turn = band.block_size, band.octaves[0]  # each band starts its round at another shard
    pieces = shards if quota is not None and quota < shards * size else 1
    for number in count() if quota is None else range(-(-quota // size)):
        stop = size if quota is None else min(size, quota - number * size)
        piece = (which - 1 - number - turn) % shards
        start, stop = stop * piece // pieces, stop * (piece + 1) // pieces
        if piece < pieces and start < stop:
            yield Block(band, number, start, stop)


def planned(band: Band, quota: int | None, shard: Shard | None) -> int | None:
    if quota is None or shard is None:
        return quota
    return sum(block.stop - block.start for block in blocks(band, quota, shard))


def without(source: Iterator[Block], done: Array | None) -> Iterator[Block]:
    """The stretches of these blocks whose serials are not among `done`, which is in order."""
    for block in source:
        start, base = block.start, block.number * block.band.block_size
        if done is not None:
            low, high = done.searchsorted([base + block.start, base + block.stop])
            for position in (done[low:high] - base).tolist():
                if position > start:
                    yield block._replace(start=start, stop=position)
                start = position + 1
        if start < block.stop:
            yield block._replace(start=start)


def input_seed(seed: int, band: Band, serial: int) -> int:
    return xxhash.xxh3_64_intdigest(f"{seed} {band.name} {serial}".encode())


def _largest(domain: Domain) -> int:
    rows = 1 if domain.ranks.high == 1 else domain.rows.high
    return min(domain.max_elements, domain.lengths.high * rows)
