"""Every answer that a contract allows, by brute force. It shares no code with the judge."""

import itertools
import math


def _ranks(value, descending, nan, zeros, subnormals):
    """The places that one element may take in the order. Lower comes first."""
    if math.isnan(value):
        side = {"largest": 1, "last": -1 if descending else 1}.get(nan, math.copysign(1, value))
        options = [(side, 0.0, 0)]
    else:
        values = [value]
        if subnormals == "flushed" and 0 < abs(value) < 2.0**-126:
            values.append(math.copysign(0.0, value))
        options = [(0, v, math.copysign(1, v) if zeros == "ordered" else 0) for v in values]
    return [tuple(-part for part in option) if descending else option for option in options]


def full_orders(row, descending, ties="any", nan="unspecified", zeros="equal", subnormals="kept"):
    """All permutations of the row's indices that count as sorted."""
    ranks = [_ranks(value, descending, nan, zeros, subnormals) for value in row]
    orders = set()
    for permutation in itertools.permutations(range(len(row))):
        bound = [i for i in permutation if nan != "unspecified" or not math.isnan(row[i])]

        def follows(a, b, rank):
            if rank[a] != rank[b]:
                return rank[a] < rank[b]
            if ties == "any" or (nan == "by-sign" and math.isnan(row[a])):
                return True
            return (a < b) == (ties == "lower-index-first")

        for rank in itertools.product(*ranks):
            if all(follows(a, b, rank) for a, b in itertools.pairwise(bound)):
                orders.add(permutation)
                break
    return orders


def selections(orders, picks, k, ordered=True):
    """The index tuples that an op may return, given the full orders."""
    if picks == "all":
        return orders
    if picks in ("nth", "best"):
        return {(order[k - 1 if picks == "nth" else 0],) for order in orders}
    if picks == "pivot":
        return {
            (*front, order[k], *back)
            for order in orders
            for front in itertools.permutations(order[:k])
            for back in itertools.permutations(order[k + 1 :])
        }
    if ordered:
        return {order[:k] for order in orders}
    return {shuffled for order in orders for shuffled in itertools.permutations(order[:k])}
