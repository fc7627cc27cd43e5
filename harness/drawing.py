"""The cases of a block. Only lanes import this, and with it Hypothesis."""

from collections.abc import Iterator
from itertools import chain, islice
from random import Random

import xxhash

from ..suites.dealer import deal
from ..suites.expand import Drawn, expand
from ..suites.profiles import BANDS, DEAR_COMPILATION
from ..suites.recipes import evened, sibling
from .plan import Block, Domains, Plan, input_seed

_DIGESTED = 4


def draw(plan: Plan, block: Block, domains: Domains) -> Iterator[Drawn | None]:
    band = block.band
    first, skipped = divmod(block.number * band.block_size + block.start, band.calls)
    count = block.stop - block.start
    serials = range(first, first + -(-(skipped + count) // band.calls))
    numbers = range(serials[0] // band.inputs, serials[-1] // band.inputs + 1)
    recipes = dict(zip(numbers, deal(plan.seed, band, numbers)))
    own_one_in = 2 if band.compile_seconds >= DEAR_COMPILATION else 4

    def on_input(serial: int) -> Iterator[Drawn | None]:
        recipe, seed = recipes[serial // band.inputs], input_seed(plan.seed, band, serial)
        if serial % band.inputs:
            recipe = sibling(recipe, Random(seed + 1))
        if band.compile_seconds and serial % own_one_in == own_one_in - 1:
            recipe = evened(recipe, domains, Random(seed - 1))
        return expand(recipe, seed, band.calls, domains, plan.max_elements, band.refills)

    return islice(chain.from_iterable(map(on_input, serials)), skipped, skipped + count)


def digest(plan: Plan) -> str:
    """Equal for two runs of one plan: it covers the options and each band's opening recipes."""
    opening = [deal(plan.seed, band, range(_DIGESTED)) for band in BANDS]
    return xxhash.xxh3_64_hexdigest(repr((plan, BANDS, opening)).encode())
