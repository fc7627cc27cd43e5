"""The plan: for each band of sizes, an endless sequence of blocks that the seed fixes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import xxhash

from ..suites.domain import Domain
from ..suites.profiles import BANDS, Band, Profile

Domains = Mapping[str, Domain]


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

    def bands(self, domains: Domains) -> list[Band]:
        """The bands that these domains reach. Their shares add up to 1."""
        largest = max(1, min(self.max_elements, max(map(_largest, domains.values()))))
        bands = []
        for band in BANDS:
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
        bought = {band: self.profile.cost * band.share / band.cost for band in bands}
        scale = 1 if self.cases is None else self.cases / sum(bought.values())
        quotas = {band: int(count * scale) for band, count in bought.items()}
        if self.cases is not None:
            quotas[bands[0]] += self.cases - sum(quotas.values())
        return dict(quotas)


def blocks(band: Band, quota: int | None) -> Iterator[Block]:
    number = 0
    while quota is None or number * band.block_size < quota:
        left = band.block_size if quota is None else quota - number * band.block_size
        yield Block(band, number, 0, min(left, band.block_size))
        number += 1


def input_seed(seed: int, band: Band, serial: int) -> int:
    return xxhash.xxh3_64_intdigest(f"{seed} {band.name} {serial}".encode())


def _largest(domain: Domain) -> int:
    rows = 1 if domain.ranks.high == 1 else domain.rows.high
    return min(domain.max_elements, domain.lengths.high * rows)
