"""Mistakes planted in the kernels' source are caught, so a pass on the host means something."""

import re

import pytest
from gpu.host.machine import DeviceFault
from gpu.routes import ROUTES, assert_agrees, make_rows

from tiebreak import reference_impl as ops
from tiebreak.reference_impl.cuda import modules

WRONG = "topk"  # How a wrong answer is reported.
MISTAKES = {
    "ties go to the later item": ("warp", "keys[i] <= key", "keys[i] < key || !live", WRONG),
    "a negative zero has its own key": (
        "short block sort",
        "? ~Key(0) : Key(ONES + 1)",
        "? 0 : ONES",
        WRONG,
    ),
    "ties before a part are lost": ("split select", "= earlier[digit];", "= 0;", "race in global"),
    "one tie too many": ("block select", "++ties > cut.need", "ties++ > cut.need", "global|bounds"),
    "a tail is read whole": ("split select", "n % VECTOR == 0 ||", "true ||", "out of bounds"),
    "a padded group is read": (
        "shortlist",
        "at < n ? Key(elements[at])",
        "1 ? Key(elements[at])",
        "bounds",
    ),
    "vectors are loaded from anywhere": (
        "block select",
        "u64(elements) % sizeof(Vector)",
        "0",
        "misal",
    ),
    "a spare warp runs": ("short warp", "job >= jobs", "job > jobs", "out of bounds"),
    "bins start uncleared": ("block select", "bins[digit] = 0;", ";", "unwritten"),
    "bins are cleared too soon": (
        "block select",
        "__syncthreads();  // The next count",
        "//",
        "race",
    ),
    "a tally moves too soon": ("warp sort", "__syncwarp();  // Every", "//", "race"),
    "tallies are read too soon": ("radix sort", "__syncthreads();  // Past", "//", "unwritten"),
    "counts are not atomic": (
        "block select",
        "atomicAdd(&bins[digit_of(key, shift)], 1u)",
        "bins[digit_of(key, shift)]++",
        "race",
    ),
    "lanes vote apart": (
        "warp",
        "while (__any_sync(ALL_LANES, live))",
        "while (live)",
        "do not meet",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_planted_mistake_is_caught(host, on_host, tuned, mistake):
    route, right, wrong, symptom = MISTAKES[mistake]
    assert any(right in module.source() for module in modules.ALL)
    host(edit=lambda source: source.replace(right, wrong))
    rows, n, k = ROUTES[route]
    with pytest.raises((DeviceFault, AssertionError)) as caught:
        for pattern in ("ties", "special", "bits", "rising"):
            assert_agrees(on_host, ops.topk, make_rows("float32", (rows, n), pattern), k)
    assert re.search(symptom, str(caught.value))
