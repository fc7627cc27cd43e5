"""Seeded inputs, and comparison bit for bit."""

import numpy as np

from tiebreak import reference_impl as ops
from tiebreak.reference_impl import spec
from tiebreak.reference_impl.dtypes import DTYPES, INFINITY_BITS, UNSIGNED_OF_SIZE, bits

PATTERNS = ("bits", "ties", "special", "close", "rising", "falling", "falling ties", "one lane")


def make(dtype, shape, pattern="bits", seed=0):
    """An array whose pattern runs along its last axis."""
    random, dtype = np.random.default_rng(seed), DTYPES[dtype]
    unsigned, sign = UNSIGNED_OF_SIZE[dtype.itemsize], 1 << (8 * dtype.itemsize - 1)

    def draw(size):
        return random.integers(0, 2 * sign - 1, size, unsigned, endpoint=True)

    infinity = INFINITY_BITS.get(dtype, 2)
    magnitudes = [0, 1, infinity, infinity + 1, sign - 1]
    special = np.array(magnitudes + [sign + m for m in magnitudes], unsigned)
    raw = draw(shape)
    if pattern == "ties":
        raw = random.choice(draw(3), shape)
    elif pattern == "special":
        raw = random.choice(special, shape)
    elif pattern == "close":  # Clusters that differ only in their lowest bits.
        raw = random.choice(draw(1 + raw.shape[-1] // random.choice([4, 200])), shape) ^ (raw & 63)
    elif pattern in ("rising", "falling ties"):
        raw = np.where(random.random(shape) < 0.5, raw, random.choice(special, shape))
    elif pattern == "one lane":  # Both extremes crowd into a few of any interleaved groups.
        raw = (raw >> 4) + sign // 4
        raw[..., ::64] += sign // 2
        raw[..., 1::64] -= sign // 4
    x = (raw & 1).astype(bool) if dtype.kind == "b" else raw.view(dtype)
    if pattern in ("rising", "falling", "falling ties"):
        return spec.sort(x, descending=pattern != "rising")
    return x


def assert_same(actual, expected, note=""):
    if isinstance(expected, tuple):
        assert isinstance(actual, tuple) and len(actual) == len(expected), note
        for pair in zip(actual, expected):
            assert_same(*pair, note)
        return
    expected = np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), note
    assert np.array_equal(bits(actual), bits(expected)), note


def assert_follows_spec(x, ks, axis=-1, note=""):
    """Check both directions and every route to an answer, from one run of the spec for each."""
    for largest in (False, True):
        order = spec.argsort(x, axis, largest)
        values = np.take_along_axis(x, order, axis)
        ranks = np.argsort(order, axis)
        assert_same(ops.argsort(x, axis, largest), order, note)
        assert_same(ops.sort(x, axis, largest), values, note)
        for k in ks:
            where = f"{note} {x.dtype} {x.shape} k={k} largest={largest}"
            first = values.take(range(k), axis), order.take(range(k), axis)
            assert_same(ops.topk(x, k, axis, largest), first, where)
            assert_same(ops.topk_values(x, k, axis, largest), first[0], where)
            assert_same(ops.topk_indices(x, k, axis, largest), first[1], where)
            assert_same(ops.topk_mask(x, k, axis, largest), ranks < k, where)
            if k and not largest:
                nth = values.take(k - 1, axis), order.take(k - 1, axis)
                assert_same(ops.kthvalue(x, k, axis), nth, where)
